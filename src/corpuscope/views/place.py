"""The suspect's dot in a small plane."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from corpuscope.category.lines import DIAGONAL
from corpuscope.category.planes import default_space
from corpuscope.figures import category as static
from corpuscope.figures.style import GROUP_COLOURS, PALETTE, Key
from corpuscope.findings.finding import SPOT
from corpuscope.review.context import Place, place
from corpuscope.state.desk import DeskState
from corpuscope.state.status import Status
from corpuscope.views.channel import Scene, binary
from corpuscope.views.plot import Plot, padded

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_COLOURS = (PALETTE["category"], GROUP_COLOURS[0])
_ROOM = 0.08  # Of the range, so that the ring is whole.
# Labels are in the legend, since an axis has no room for a long one.
_TITLES = {
    "energy": ("Energy in the blue label", "In the green"),
    "evidence": ("Evidence for the blue label", "For the green"),
}


class PlaceView(Plot):
    """A sample of the suspect's label against a sample of its nearest rival."""

    _module = "place.js"
    _tools = ()

    def __init__(self, desk: DeskState, status: Status) -> None:
        self._desk = desk
        self._place: Place | None = None
        self._sides: list[str] = []
        super().__init__("place", status, workspace=desk.workspace)
        self._put_off(desk, "seat listing")

    def _sources(self) -> tuple[object, ...]:
        case = self._desk.case
        sizes = case and [case.ledger.size(label) for label in case.sides()]
        return self._desk.seat, self._desk.listing == SPOT, sizes

    def _describe(self) -> Scene:
        self._place = None
        if (case := self._desk.case) is None:
            return {"guide": "No suspect is open."}
        if case.finding.kind == SPOT:
            return {"guide": "Hidden in a spot check, where it would sway you."}
        self._sides = case.sides()
        sides = [case.witnesses(label) for label in self._sides]
        if len(sides) < len(_COLOURS) or not len(sides[0]) or not len(sides[1]):
            return {"guide": "There are no two labels to place it between."}
        workspace = self._desk.workspace
        found = place(workspace.corpus, case.finding.row, *sides, seed=workspace.seed)
        self._place = found
        x, y = found.suspect
        limits = padded(np.concatenate([found.x, found.y, found.suspect]), _ROOM)
        return {
            "extent": limits + limits,
            "titles": _TITLES[default_space(workspace.corpus.counted)],
            "x": binary(found.x, "f8"),
            "y": binary(found.y, "f8"),
            "first": binary(found.first, "u1"),
            "colours": _COLOURS,
            "suspect": [x, y],
        }

    def _emphasise(self) -> Scene:
        title = {"title": "Its place in the plane"}
        if self._place is None:
            return title
        keys = [Key(*side, "●") for side in zip(self._sides, _COLOURS, strict=True)]
        return title | {"legend": [*keys, Key("the suspect", PALETTE["selected"], "○")]}

    def _draw(self, ax: Axes, sketch: bool) -> None:
        if (found := self._place) is None:
            return
        for own, colour in zip((found.first, ~found.first), _COLOURS, strict=True):
            ax.plot(found.x[own], found.y[own], ".", ms=4, color=colour)
        static.draw_line(ax, DIAGONAL, PALETTE["rest"], ":")
        static.draw_rings(ax, *np.array(found.suspect)[:, None])

    def _on_hover(self, point: int) -> str:
        corpus = self._desk.workspace.corpus
        if self._place is None or point >= len(self._place.rows):
            return ""
        row = self._place.rows[point]
        return f"{corpus.ids[row]}: {corpus.heading(row)}"
