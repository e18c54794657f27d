"""The map: a dot for each document, near those that are like it."""

from typing import Any

import numpy as np

from corpuscope.figures.legends import Key
from corpuscope.figures.marks import Points
from corpuscope.figures.name_marks import Names
from corpuscope.figures.palette import PALETTE
from corpuscope.review.step import spelled
from corpuscope.state.map_state import MapState
from corpuscope.state.selection import inside_polygon
from corpuscope.state.workspace import Workspace
from corpuscope.utils.bidi import embedded
from corpuscope.utils.checks import count
from corpuscope.views.core.channel import Scene
from corpuscope.views.core.plot import Plot, padded
from corpuscope.views.core.scatter import MOST_RINGS

_MARGIN = dict.fromkeys(("left", "right", "top", "bottom"), 2)
_RING: Scene = {
    "radius": 8,
    "edge": PALETTE["selected"],
    "colour": "none",
    "width": 3,
}
_REFINING_SECONDS = 0.1  # At a time, so that a gesture never waits much longer.
_EXCERPT = 320  # Characters in a tooltip.


class MapView(Plot):
    """All documents. While it is on screen, its script has the layout refined."""

    name = "map"
    _script = "map"
    _tools = ("lasso", "box", "pan")

    def __init__(self, workspace: Workspace) -> None:
        self._state = state = workspace.state(MapState)
        followed = (
            (state, "version colour growth step"),
            (workspace.selection, "ids"),
            (workspace, "column"),
        )
        super().__init__(workspace, *followed)

    def _sources(self) -> tuple[Any, ...]:
        return self._state.version, self._state.scheme.names

    def _subject(self) -> object:
        return self._state

    def _describe(self) -> Scene:
        layout = self._state.result
        # Single precision halves the message, and is finer than any zoom.
        x, y = layout.points.T.astype(np.float32, order="C")
        extent = padded(x, 0.03) + padded(y, 0.03)
        names = [*self._state.regions.names, *self._state.scheme.names]
        return {
            "extent": extent,
            "x": x,
            "y": y,
            "names": Names(names, extent[1] - extent[0]),
        }

    def _emphasise(self) -> Scene:
        state = self._state
        scheme = state.scheme
        lit = state.selection.rows if state.growth is None else state.subset
        fades = state.growth is not None or len(lit) > MOST_RINGS
        x, y = self.scene["x"], self.scene["y"]
        marks = [scheme.dots(x, y, lit, fades=fades), self.scene["names"]]
        if not fades:
            marks.append(Points(x[lit], y[lit], **_RING))
        return {
            "title": self._title(),
            "legend": scheme.keys(state.result),
            "codes": scheme.used,
            "is_lit": fades,
            "is_unfinished": not state.result.is_final,
            "marks": marks,
        }

    def _title(self) -> str:
        layout = self._state.result
        title = count(layout.n_own, "document")
        if n_earlier := len(layout.points) - layout.n_own:
            title += f" on the map of {n_earlier:,}"
        if n_selected := len(self._state.selection.ids):
            title += f", {n_selected:,} selected"
        return title

    def _build(self) -> list[Any]:
        parts = super()._build()
        self._frame.hide_axes(_MARGIN)
        return parts

    def _set_ticks(self, ax: Any) -> None:
        ax.set_axis_off()

    def _keys(self) -> list[Key]:
        """Return no legend where colours repeat, since the names are on the map."""
        return [] if self._state.scheme.names else super()._keys()

    def _on_refine(self) -> str:
        self._state.refine(_REFINING_SECONDS)
        return f"Refining the map: {self._state.result.done:.0%}"

    def _on_brush(self, path: list[list[float]], mode: str) -> None:
        layout = self._state.result
        x, y = layout.points[: layout.n_own].T
        self._state.pick(np.flatnonzero(inside_polygon(x, y, np.array(path))), mode)

    def _on_click(self, mode: str, point: int | None = None) -> None:
        if point is not None and point >= self._state.result.n_own:
            self._status.news = (
                "That is an earlier document, which is not under review."
            )
        else:
            self._state.pick(np.array([] if point is None else [point], int), mode)

    def _on_key(self, code: int, mode: str) -> None:
        self._state.pick(np.flatnonzero(self._state.scheme.codes == code), mode)

    def _on_hover(self, point: int) -> str:
        layout = self._state.result
        documents = layout.documents
        if point < layout.n_own:
            labels = self._workspace.shown.outcome(point)
            scheme = self._state.scheme
            value = scheme.values[scheme.codes[point]].name
        else:
            labels, value = documents.labels[point], "an earlier document"
        facts = spelled(labels)
        if value not in (*(labels or ()), facts):
            facts += f" ({value})"
        excerpt = embedded(documents.excerpt(point, _EXCERPT))
        return f"{documents.ids[point]}: {facts}\n{excerpt}"
