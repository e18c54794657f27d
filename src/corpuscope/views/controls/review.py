"""Deciding about documents, and taking the result away."""

from functools import partialmethod

from corpuscope.corpus.writing import SUFFIXES
from corpuscope.state.category import CategoryState
from corpuscope.state.review import ReviewState
from corpuscope.state.search import SearchState
from corpuscope.state.status import Status
from corpuscope.utils.checks import count
from corpuscope.utils.typing import Id
from corpuscope.views.base import Scene
from corpuscope.views.controls.base import Controls, item, menu

_ACTIONS = {
    "keep": ("Keep", "Confirm the original labels"),
    "relabel": (
        "Relabel",
        "Put this label in place of the open category, or else of all labels",
    ),
    "add": ("Add label", "Add this label to the others"),
    "remove": ("Remove label", "Take this label away"),
    "drop": ("Drop", "Leave out of the corrected corpus"),
}


class ReviewControls(Controls):
    """Decisions apply to the document in the reader, or to the whole selection."""

    def __init__(
        self,
        review: ReviewState,
        search: SearchState,
        plane: CategoryState | None,
        status: Status,
    ) -> None:
        self._review, self._search, self._plane, self._target = (
            review,
            search,
            plane,
            "one",
        )
        followed = (
            (review, "report position revision effect confirmation"),
            (review.selection, "ids focus"),
        )
        super().__init__("review", status, *followed)

    def _describe(self) -> Scene:
        return super()._describe() | {"seen": {"subject": self._subject()}}

    def _subject(self) -> str:
        """Stand for the documents that a click would decide on."""
        return str(hash(self._ids()))

    def _rows(self) -> list[list[Scene]]:
        review, selection, decisions = (
            self._review,
            self._review.selection,
            self._review.decisions,
        )
        finding, audited = review.finding, review.report is not None
        proposal = finding and (finding.suggested or finding.label)
        targets = {
            "one": "this document",
            "all": f"all {len(selection.ids):,} selected",
        }
        labels = [(name, name) for name in review.corpus.categories]
        start = item(
            "button",
            "next",
            "Next suspect" if audited else "Run the audit",
            tone="primary",
        )
        actions = [
            item("button", name, words, help=help_, disabled=not self._ids())
            for name, (words, help_) in _ACTIONS.items()
        ]
        return [
            [
                start,
                menu("target", "For", self._target, targets),
                item(
                    "draft",
                    "label",
                    value=proposal or "",
                    hint="A label",
                    options=labels,
                    key=review.position,
                ),
                *actions,
                item("button", "undo", "Undo", disabled=not len(decisions)),
            ],
            [
                item(
                    "button",
                    "refit",
                    "Refit",
                    disabled=self._plane is None,
                    help="Train before and after the decisions, and compare",
                ),
                item("draft", "copy", value=self._copy_name()),
                item("button", "write", "Write corrected copy"),
                *self._saving(),
            ],
            [
                item("note", f"note {i}", words, tone=tone)
                for i, (words, tone) in enumerate(self._notes())
                if words
            ],
        ]

    def _saving(self) -> list[Scene]:
        decisions = self._review.decisions
        decided = f"{count(len(decisions), 'document')} decided"
        if decisions.path is not None:
            return [
                item(
                    "note",
                    "saved",
                    f"{decided}, saved in {decisions.path.name}.",
                    help=str(decisions.path),
                )
            ]
        return [
            item("draft", "path", value="decisions.jsonl"),
            item("button", "save", "Save decisions"),
            item(
                "note",
                "saved",
                f"{decided}, unsaved.",
                tone="error" if len(decisions) else "faint",
            ),
        ]

    def _notes(self) -> list[tuple[str, str]]:
        review = self._review
        notes = [
            (review.confirmation, "plain"),
            *((problem, "error") for problem in review.decisions._problems()),
        ]
        if (effect := review.effect) is not None:
            averages = ", ".join(
                f"{name} {before:.3f} → {after:.3f}"
                for name, (before, after) in effect.tail(2).iterrows()
            )
            scope = (
                f"{effect.attrs['test_documents']:,} untouched test documents, "
                f"{count(len(effect) - 2, 'category', 'categories')}"
            )
            notes.append((f"F1 before → after: {averages} ({scope}).", "strong"))
        return notes

    def _copy_name(self) -> str:
        source = self._review.corpus._source
        path = source and source.table.path
        return (
            f"{path.stem}-corrected{path.suffix}"
            if path and path.suffix.lower() in SUFFIXES
            else "corrected.csv"
        )

    def _ids(self) -> tuple[Id, ...]:
        selection = self._review.selection
        return tuple(
            selection.ids if self._target == "all" else {selection.focus} - {None}
        )

    def _decide(self, action: str, label: str, subject: str, **_: str) -> None:
        if subject != self._subject():
            raise ValueError(
                "Another document opened before the click arrived, so nothing was "
                "decided."
            )
        self._review.decide(
            action, self._ids(), label, self._search.result.settings.category
        )

    _on_keep = partialmethod(_decide, "keep")
    _on_relabel = partialmethod(_decide, "relabel")
    _on_add = partialmethod(_decide, "add")
    _on_remove = partialmethod(_decide, "remove")
    _on_drop = partialmethod(_decide, "drop")

    def _on_target(self, value: str) -> None:
        self._target = value
        self._changed()

    def _on_next(self, **_: str) -> None:
        self._review.open_next()

    def _on_undo(self, **_: str) -> None:
        self._review.decisions.undo()

    def _on_save(self, path: str, **_: str) -> None:
        self._review.decisions.save(path)

    def _on_write(self, copy: str, **_: str) -> None:
        self._review.write_copy(copy)

    def _on_refit(self, **_: str) -> None:
        self._review.refit(self._plane.result.space if self._plane else "evidence")
