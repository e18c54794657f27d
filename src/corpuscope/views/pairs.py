"""The pairs of categories that clash most, and the regroupings that are suggested."""

from collections.abc import Callable
from typing import Any

import numpy as np

from corpuscope.findings import wording
from corpuscope.findings.survey import Proposal
from corpuscope.state.overview import OverviewState
from corpuscope.state.status import Status
from corpuscope.utils.typing import Ints
from corpuscope.views.channel import Scene
from corpuscope.views.table import TableView

_COLUMNS = {"label": "label", "taken for": "other", "count": "count", "share": "share"}


class PairsView(TableView):
    """`Review.confusions` as a list."""

    def __init__(
        self,
        overview: OverviewState,
        status: Status,
        open_pair: Callable[[str, str], None],
    ) -> None:
        self._overview = overview
        self._open = open_pair
        super().__init__("pairs", status, workspace=overview.workspace)

    def _keys(self) -> Ints:
        if not (wanted := self._query.strip().casefold()):
            return np.arange(len(self._pairs))
        names = zip(self._pairs.label, self._pairs.other, strict=True)
        return np.flatnonzero([wanted in f"{a}\n{b}".casefold() for a, b in names])

    def _describe(self) -> Scene:
        survey = self._overview.survey
        self._pairs = survey.confusions.to_frame()
        note = "Click a pair to see one against the other."
        alike = (own for own in survey.proposals if not own.is_misspelt)
        if merges := [own.labels for own in alike if own.action == "merge"]:
            note += " Those in bold cannot be told apart."
        self._indistinct = {frozenset(labels) for labels in merges}
        no_pairs = survey.basis.why_unjudged or wording.NO_CONFUSION
        return self._listing(
            {"label": "half", "taken for": "half", "count": "short", "share": "short"},
            title="",
            hint="Find a category",
            guide="No pair has that name." if self._query else no_pairs,
            note=note if len(self._pairs) else "",
        )

    def _values(self, column: str, keys: Ints) -> Any:
        return self._pairs[_COLUMNS[column]].iloc[keys].tolist()

    def _cells(self, column: str, keys: Ints) -> list[Any]:
        if column == "share":
            return [f"{share:.1%}" for share in self._values(column, keys)]
        return super()._cells(column, keys)

    def _classes_of(self, key: int) -> dict[str, object]:
        return {"cs-strong": frozenset(self._named(key)) in self._indistinct}

    def _on_open(self, key: int, **_: object) -> None:
        self._open(*self._named(key))

    def _named(self, key: int) -> tuple[str, str]:
        return self._pairs.label[key], self._pairs.other[key]


class ProposalsView(TableView):
    """`Review.regroupings` as a list."""

    _is_sortable = False

    def __init__(
        self,
        overview: OverviewState,
        status: Status,
        open_proposal: Callable[[Proposal], None],
    ) -> None:
        self._overview = overview
        self._open = open_proposal
        super().__init__("proposals", status, workspace=overview.workspace)

    def _keys(self) -> Ints:
        return np.arange(len(self._proposals))

    def _describe(self) -> Scene:
        survey = self._overview.survey
        self._proposals = survey.proposals
        return self._listing(
            {"suggestion": "short", "why": "long"},
            title="",
            hint="",
            guide=survey.basis.why_unjudged
            or "Every pair can be told apart, and no group stands well apart.",
            note="Click one to look before you decide." if self._proposals else "",
        )

    def _values(self, column: str, keys: Ints) -> Any:
        proposals = [self._proposals[key] for key in keys]
        return [own.reason if column == "why" else own.action for own in proposals]

    def _on_open(self, key: int, **_: object) -> None:
        self._open(self._proposals[key])
