"""Where a click in the overview leads."""

from collections.abc import Callable, Iterable

from corpuscope.findings.survey import Proposal
from corpuscope.review.queue import FINDINGS
from corpuscope.state.category import CategoryState
from corpuscope.state.desk import DeskState
from corpuscope.state.overview import OverviewState


class Routes:
    """Each method prepares a tab and opens it. The audit runs only if it is needed."""

    def __init__(
        self,
        plane: CategoryState,
        overview: Callable[[], OverviewState],
        desk: Callable[[], DeskState],
        open_tab: Callable[[str], None],
    ) -> None:
        self._plane = plane
        self._workspace = plane.workspace
        self._overview = overview
        self._desk = desk
        self._open_tab = open_tab

    def to_category(self, name: str) -> None:
        """Open a category against the rest."""
        self._workspace.open(name)
        self._leave_pair()
        self._open_tab("category")

    def to_documents(self, category: str | None, rows: Iterable[int]) -> None:
        """Select some documents, and show them in a category's plots."""
        self._workspace.visit(category, rows)
        self._leave_pair()
        self._open_tab("category")

    def to_pair(self, label: str, other: str) -> None:
        """Open two categories, and select the first's that were taken for the other."""
        self._plane.show_pair(label, other)
        confusions = self._overview().survey.confusions
        first, second = map(confusions.corpus.categories.index, (label, other))
        self._workspace.visit(label, confusions.rows(first, second))
        self._open_tab("category")

    def to_proposal(self, proposal: Proposal) -> None:
        """Show what a merge or a split is about."""
        if proposal.action == "merge":
            self.to_pair(*proposal.labels)
        else:
            self.to_documents(proposal.labels[0], proposal.rows)

    def to_list(self, listing: str) -> None:
        """Review one of the queue's lists, whole."""
        self._review(listing, self._desk().column, None)

    def to_group(self) -> None:
        """Review the findings in the group that is chosen in the overview."""
        self._review(FINDINGS, self._overview().column, self._overview().group)

    def _review(self, listing: str, column: str, group: int | None) -> None:
        desk = self._desk()
        desk.confine(column, group)
        desk.narrow(listing, "")
        self._open_tab("review")

    def _leave_pair(self) -> None:
        if self._plane.against:
            self._plane.show_pair(self._workspace.category, None)
