"""Deciding about documents, and taking the result away."""

import html
from functools import partial
from typing import Any

import ipywidgets
from ipywidgets import Combobox, Dropdown

from corpuscope.files.writing import copy_name
from corpuscope.state.category import CategoryState
from corpuscope.state.review import ReviewState
from corpuscope.state.search import SearchState
from corpuscope.state.status import Status
from corpuscope.utils.checks import count
from corpuscope.utils.typing import Id
from corpuscope.views.channel import Scene
from corpuscope.views.controls.base import Toolbar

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


class ReviewControls(Toolbar):
    """Decisions apply to the document in the reader, or to the whole selection."""

    def __init__(
        self,
        review: ReviewState,
        search: SearchState,
        plane: CategoryState | None,
        status: Status,
    ) -> None:
        self._review, self._search, self._plane = review, search, plane
        self._target = "one"
        #: The label that was last put into the field, and for which finding.
        self._proposed: tuple[str, int | None] = ("", None)
        followed = (
            (review, "report position revision effect confirmation"),
            (review.selection, "ids focus"),
        )
        super().__init__("review", status, *followed)

    def _describe(self) -> Scene:
        return {"seen": {"subject": self._subject()}}

    def _subject(self) -> str:
        """Stand for the documents that a click would decide on."""
        return str(hash(self._ids()))

    def _build(self) -> list[Any]:
        review = self._review
        keep, relabel, add, remove, drop = (
            self._button(name, partial(self._decide, name), words, tooltip=hint)
            for name, (words, hint) in _ACTIONS.items()
        )
        labels = _suggestions(review.corpus.categories)
        refit = self._button(
            "refit",
            self._refit,
            "Refit",
            disabled=self._plane is None,
            tooltip="Train before and after the decisions, and compare",
        )
        more, folded = self._fold([add, remove, refit], "Add or remove a label; refit")
        deciding = [
            self._button("next", review.open_next, "", button_style="primary"),
            self._input(Dropdown, "target", self._aim, ""),
            self._draft("label", None, Combobox, placeholder="A label", options=labels),
            keep,
            relabel,
            drop,
            self._button("undo", review.decisions.undo, "Undo"),
            more,
        ]
        saving = [
            self._draft("copy", "write", value=self._copy_name()),
            self._button("write", self._write, "Write corrected copy"),
            self._draft("path", "save", value="decisions.jsonl"),
            self._button("save", self._save, "Save decisions"),
            self._note("saved"),
        ]
        notes = [self._note(name) for name in ("confirmation", "problems", "effect")]
        return [
            self._row(deciding, "cs-row"),
            folded,
            self._row(saving + notes, "cs-row"),
        ]

    def _show(self) -> None:
        review, controls = self._review, self.controls
        audited = review.report is not None
        controls["next"].description = "Next suspect" if audited else "Run the audit"
        selected = f"For all {len(review.selection.ids):,} selected"
        self._offer(
            "target", {"one": "For this document", "all": selected}, self._target
        )
        finding = review.finding
        proposal = (finding and (finding.suggested or finding.label)) or ""
        # The field is the user's to edit until there is something new to propose.
        if (proposal, review.position) != self._proposed:
            self._proposed = proposal, review.position
            controls["label"].value = proposal
        for name in _ACTIONS:
            controls[name].disabled = not self._ids()
        controls["undo"].disabled = not len(review.decisions)
        self._show_saving()
        self._say("confirmation", review.confirmation)
        self._say("problems", " ".join(review.decisions._problems()), "error")
        self._say("effect", self._effect(), "strong")

    def _show_saving(self) -> None:
        decisions = self._review.decisions
        decided = f"{count(len(decisions), 'document')} decided"
        self._reveal(["path", "save"], decisions.path is None)
        if decisions.path is None:
            tone = "error" if len(decisions) else "faint"
            self._say("saved", f"{decided}, unsaved.", tone)
        else:
            words = f"{decided}, saved in {decisions.path.name}."
            self._say("saved", words, hint=str(decisions.path))

    def _effect(self) -> str:
        if (effect := self._review.effect) is None:
            return ""
        averages = ", ".join(
            f"{name} {before:.3f} → {after:.3f}"
            for name, (before, after) in effect.tail(2).iterrows()
        )
        scope = (
            f"{effect.attrs['test_documents']:,} untouched test documents, "
            f"{count(len(effect) - 2, 'category', 'categories')}"
        )
        return f"F1 before → after: {averages} ({scope})."

    def _copy_name(self) -> str:
        source = self._review.corpus._source
        return copy_name(source.table if source else None)

    def _ids(self) -> tuple[Id, ...]:
        selection = self._review.selection
        return tuple(
            selection.ids if self._target == "all" else {selection.focus} - {None}
        )

    def _decide(self, action: str) -> None:
        if self._seen.get("subject") not in (None, self._subject()):
            raise ValueError(
                "Another document opened before the click arrived, so nothing was "
                "decided."
            )
        category = self._search.result.settings.category
        self._review.decide(action, self._ids(), self._typed("label"), category)

    def _aim(self, target: str) -> None:
        self._target = target

    def _save(self) -> None:
        self._review.decisions.save(self._typed("path"))

    def _write(self) -> None:
        self._review.write_copy(self._typed("copy"))

    def _refit(self) -> None:
        self._review.refit(self._plane.result.space if self._plane else "evidence")


def _suggestions(labels: tuple[str, ...]) -> list[str]:
    """Return a combo box's options, which ipywidgets 7 pastes into the page as HTML."""
    pasted = ipywidgets.__version__.startswith("7.")
    return [html.escape(label) if pasted else label for label in labels]
