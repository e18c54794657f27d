"""The choice among the queue's lists, and the way to a spot check."""

from typing import Any

from corpuscope.review.queue import FINDINGS, LISTS, REST
from corpuscope.state.desk import DeskState
from corpuscope.state.status import Status
from corpuscope.views.controls.base import Toolbar


class FilterControls(Toolbar):
    """A menu of the lists that hold something."""

    def __init__(self, desk: DeskState, status: Status) -> None:
        self._desk = desk
        super().__init__("filter", status, workspace=desk.workspace)
        self._put_off(desk, "listing")

    def _build(self) -> list[Any]:
        spot = self._button(
            "spot",
            self._desk.spot_check,
            "Spot check",
            tooltip="Read documents drawn at random, to estimate the errors left",
        )
        return [
            self._row([*self._captioned_menu("show", self._choose), spot], "cs-row")
        ]

    def _show(self) -> None:
        desk = self._desk
        # With no counts in it, the menu is seldom sent, and stays open under the hand.
        offered = {
            name: "the rest, most doubtful first" if name == REST else name
            for name in LISTS
            if name in (FINDINGS, desk.listing) or len(desk.queue.listed(name))
        }
        self._offer("show", offered, desk.listing)

    def _choose(self, listing: str) -> None:
        self._desk.narrow(listing, self._desk.query)
