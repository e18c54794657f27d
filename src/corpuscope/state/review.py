"""The audit as a queue, and the decisions taken on it."""

import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import traitlets

from corpuscope.review.decisions import Decisions
from corpuscope.review.effect import f1_before_and_after
from corpuscope.review.findings import Finding
from corpuscope.review.report import Report, audit
from corpuscope.state.selection import Selection
from corpuscope.utils.typing import Id


class ReviewState(traitlets.HasTraits):
    """`open_category` shows a finding's category in the plots."""

    report: Any = traitlets.Any(None)
    #: The position of the open finding.
    position: Any = traitlets.Any(None)
    #: Counts changes to the decisions, so that views can follow them.
    revision = traitlets.Int(0)
    effect: Any = traitlets.Any(None)
    confirmation = traitlets.Unicode("")

    def __init__(
        self,
        selection: Selection,
        decisions: Decisions,
        report: Report | None,
        seed: int,
        open_category: Callable[[str], None],
    ) -> None:
        if report is not None and report._corpus.ids != selection.corpus.ids:
            raise ValueError("The report is of other documents. Audit this corpus.")
        super().__init__(report=report)
        self.selection, self.corpus, self.seed = selection, selection.corpus, seed
        self.decisions, self._open_category = decisions, open_category
        self._written: set[Path] = set()
        decisions._on_change = self._changed

    @property
    def finding(self) -> Finding | None:
        """The open finding, as long as the reader shows one of its documents."""
        if self.position is None:
            return None
        finding: Finding = self.report._findings[self.position]
        row = self.corpus._row_of.get(self.selection.focus)
        return finding if row in (finding.row, *finding.others) else None

    def audited(self) -> Report:
        """Return the report, running the audit the first time."""
        if self.report is None:
            self.report = audit(self.corpus, random_state=self.seed)
        return self.report  # type: ignore[no-any-return]

    def open(self, position: int) -> None:
        """Show a finding's documents in the plots and the reader."""
        finding = self.audited()._findings[position]
        missing = finding.kind == "missing label"
        if category := (missing and finding.suggested) or finding.label:
            self._open_category(category)
        with self.selection.hold_trait_notifications():
            self.selection.ids = self.corpus._ids_at([finding.row, *finding.others])
            self.selection.focus = self.corpus.ids[finding.row]
        self.position = position

    def open_next(self) -> None:
        """Open the next finding whose document has no decision."""
        findings, decided = self.audited()._findings, self.decisions._current()
        for position in range(
            0 if self.position is None else self.position + 1, len(findings)
        ):
            if self.corpus.ids[findings[position].row] not in decided:
                return self.open(position)
        raise ValueError("That was the last finding.")

    def decide(
        self, action: str, ids: tuple[Id, ...], label: str, category: str
    ) -> None:
        """Decide. Relabelling replaces `category` if all the documents have it."""
        if action in ("keep", "drop"):
            getattr(self.decisions, action)(ids)
        elif action == "relabel":
            shared = all(category in self.decisions._labels_of(id_) for id_ in ids)
            self.decisions.relabel(ids, label, old=category if shared else None)
        elif action == "add":
            self.decisions.add(ids, label)
        elif ids and not any(
            self.decisions._name(label) in self.decisions._labels_of(id_) for id_ in ids
        ):
            raise ValueError(f"None of these documents has the label {label!r}.")
        else:
            self.decisions.remove(ids, label)

    def refit(self, space: str) -> None:
        """Compare classifiers trained before and after the decisions."""
        self.effect = f1_before_and_after(self.corpus, self.decisions, space, self.seed)

    def write_copy(self, name: str) -> None:
        """Write the corrected corpus, never over a file from elsewhere."""
        path = Path(name).expanduser().resolve()
        if path.exists() and path not in self._written:
            raise FileExistsError(f"{name} exists already. Choose another name.")
        with warnings.catch_warnings(record=True, action="always") as notes:
            self.decisions.corrected().write(path)
        self._written.add(path)
        self.confirmation = " ".join(
            [f"Wrote {name}.", *(str(n.message) for n in notes)]
        )

    def _changed(self) -> None:
        with self.hold_trait_notifications():
            self.effect, self.confirmation, self.revision = None, "", self.revision + 1
