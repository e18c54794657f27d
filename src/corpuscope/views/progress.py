"""Errors found against documents read, and the spot check."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from corpuscope.figures.style import PALETTE
from corpuscope.review.spot import described, draw_in_force, read_part
from corpuscope.review.wording import harvest
from corpuscope.state.desk import DeskState
from corpuscope.state.status import Status
from corpuscope.views.channel import Scene, binary
from corpuscope.views.plot import Plot

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_POINTS = 400  # More than the plot has pixels.
# The axes grow by doubling from here, so that they seldom change under a reviewer.
_SHORTEST_AXIS = 20


class ProgressView(Plot):
    """A curve that flattens when reading on no longer pays."""

    _module = "progress.js"
    _tools = ()

    def __init__(self, desk: DeskState, status: Status) -> None:
        self._desk = desk
        #: The number of errors after each document, from none on.
        self._found = np.zeros(1, dtype=int)
        super().__init__("progress", status, workspace=desk.workspace)

    def _sources(self) -> tuple[Any, ...]:
        ledger = self._desk.workspace.ledger
        return ledger, ledger.revision, len(self._desk.workspace.log.draws)

    def _describe(self) -> Scene:
        self._found = np.append(0, self._desk.queue.errors_found())
        n_read = len(self._found) - 1
        read = np.unique(np.linspace(0, n_read, _MOST_POINTS).round().astype(int))
        return {
            "extent": [0, _room_for(n_read), 0, _room_for(self._found[-1])],
            "titles": ("Suspects read", "Wrong"),
            "x": binary(read, "f8"),
            "y": binary(self._found[read], "f8"),
        }

    def _emphasise(self) -> Scene:
        log = self._desk.workspace.log
        estimate = self._desk.queue.estimate()
        words = harvest(self._found) if estimate is None else described(estimate)
        if log.draws and draw_in_force(log.draws, log.ledger) is not log.draws[-1]:
            n_read = len(read_part(log.draws[-1], log.ledger))
            words += f" The next has {n_read:,} read."
        return {"title": "When can I stop?", "caption": words}

    def _draw(self, ax: Axes, sketch: bool) -> None:
        ax.plot(self._found, color=PALETTE["selected"])


def _room_for(number: int) -> float:
    doublings = np.ceil(np.log2(max((number + 1) / _SHORTEST_AXIS, 1)))
    return float(_SHORTEST_AXIS * 2**doublings)
