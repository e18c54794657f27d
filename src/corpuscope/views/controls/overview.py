"""The controls above two lists of the overview."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from corpuscope.review.arrivals import are_sure, are_waiting
from corpuscope.state.overview import OverviewState
from corpuscope.state.status import Status
from corpuscope.utils.checks import count
from corpuscope.views.controls.base import Toolbar, choices

_LEVELS = {level: f"{level:.0%}" for level in (0.99, 0.95, 0.9, 0.8, 0.7, 0.5)}


class SourceControls(Toolbar):
    """The column by which errors are counted, and the way to one group's suspects."""

    def __init__(
        self, overview: OverviewState, status: Status, review_group: Callable[[], None]
    ) -> None:
        self._overview = overview
        self._review_group = review_group
        super().__init__("source", status, (overview, "column group"))

    def _build(self) -> list[Any]:
        overview = self._overview
        menu = self._captioned_menu("column", overview.count_by)
        hint = "Open the Review tab on the chosen row's findings alone"
        review = self._button(
            "review", self._review_group, "Review these", tooltip=hint
        )
        return [self._row([*menu, review], "cs-row")]

    def _show(self) -> None:
        overview = self._overview
        columns = {name: name for name in overview.workspace.columns()}
        self._offer("column", columns or {"": "none"}, overview.column)
        self.controls["review"].disabled = overview.group is None


class AcceptControls(Toolbar):
    """Accepting all suggestions from some confidence on."""

    def __init__(self, overview: OverviewState, status: Status) -> None:
        self._overview = overview
        followed = (overview, "level")
        super().__init__("accept", status, followed, workspace=overview.workspace)

    def _build(self) -> list[Any]:
        choose = partial(setattr, self._overview, "level")
        hint = "Label them unread, as one step that can be undone"
        controls = [
            *self._captioned_menu("confidence", choose, choices(_LEVELS)),
            self._button("accept", self._accept, "", tooltip=hint),
            self._note("waiting", "cs-faint"),
        ]
        return [self._row(controls, "cs-row")]

    def _show(self) -> None:
        overview = self._overview
        arrivals = overview.review.report.basis.arrivals
        ledger = overview.workspace.ledger
        n_sure = np.count_nonzero(are_sure(arrivals, ledger, overview.level))
        n_waiting = np.count_nonzero(are_waiting(arrivals, ledger))
        self._set({"confidence": overview.level})
        self.controls["accept"].description = f"Accept {n_sure:,}"
        self.controls["accept"].disabled = not n_sure
        self._say("waiting", f"of {n_waiting:,} waiting for a label")

    def _accept(self) -> None:
        ids = self._overview.review.accept(self._overview.level)
        self._status.news = f"Labelled {count(len(ids), 'document')} as suggested."
