"""The choice among the queue's lists, and the way to a spot check."""

from typing import Any

import numpy as np
from ipywidgets import Dropdown

from corpuscope.findings.finding import SPOT
from corpuscope.review.queue import FINDINGS, LISTS, REST
from corpuscope.state.desk import DeskState
from corpuscope.state.status import Status
from corpuscope.views.controls.base import Toolbar

_ANY = -1  # A menu whose value is None shows no words.
_MOST_OFFERED = 500  # Values of a column, those with the most findings.


class FilterControls(Toolbar):
    """A menu of the lists that hold something, and of the values of a column."""

    def __init__(self, desk: DeskState, status: Status) -> None:
        self._desk = desk
        super().__init__("filter", status, workspace=desk.workspace)
        self._put_off(desk, "listing column group")

    def _build(self) -> list[Any]:
        spot = self._button(
            "spot",
            self._desk.spot_check,
            "Spot check",
            tooltip="Read documents drawn at random, to estimate the errors left",
        )
        rows = [[*self._captioned_menu("show", self._choose), spot]]
        if self._desk.workspace.columns():
            where = self._captioned_menu("where", self._choose_column)
            rows.append(
                [*where, self._input(Dropdown, "group", self._choose_group, "")]
            )
        return [self._row(controls, "cs-row") for controls in rows]

    def _show(self) -> None:
        desk = self._desk
        # With no counts in it, the menu is seldom sent, and stays open under the hand.
        offered = {
            name: "the rest, most doubtful first" if name == REST else name
            for name in LISTS
            if name in (FINDINGS, desk.listing) or len(desk.queue.listed(name))
        }
        self._offer("show", offered, desk.listing)
        if "where" in self.controls:
            self._show_groups()

    def _show_groups(self) -> None:
        desk = self._desk
        columns = {name: name for name in desk.workspace.columns()}
        self._offer("where", {"": "any column"} | columns, desk.column)
        groups = {_ANY: "is anything"}
        if desk.column:
            strata = desk.workspace.strata(desk.column)
            sizes = np.bincount(strata.codes[desk.queue.rows[: desk.queue.n_findings]])
            commonest = np.argsort(-sizes, kind="stable")[:_MOST_OFFERED].tolist()
            codes = sorted({*commonest, desk.group or 0})
            groups |= {code: f"is {strata.values[code]}" for code in codes}
        self._offer("group", groups, _ANY if desk.group is None else desk.group)
        self.controls["group"].disabled = not desk.column or desk.listing == SPOT

    def _choose_column(self, column: str) -> None:
        self._desk.confine(column, None)
        self._choose(self._desk.listing)

    def _choose_group(self, group: int) -> None:
        self._desk.confine(self._desk.column, None if group == _ANY else group)
        self._choose(self._desk.listing)

    def _choose(self, listing: str) -> None:
        self._desk.narrow(listing, self._desk.query)
