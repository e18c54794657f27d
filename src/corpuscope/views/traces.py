"""The documents' traces in one run."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from corpuscope.figures.search import draw_cursor, draw_traces
from corpuscope.figures.style import PALETTE, TRACE, Key
from corpuscope.state.search import SearchState
from corpuscope.state.status import Status
from corpuscope.utils.typing import Ints
from corpuscope.views.channel import Scene, binary
from corpuscope.views.colouring import colouring
from corpuscope.views.forward import ForwardPlot

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST = 4000  # More traces than this only darken the picture.
_LAST_ENTRANTS = 200  # A sample has these too, since outliers are among them.
_MOST_SKETCHED = 100  # Of each colour.
_RESOLUTION = 32_000  # Levels for each unit of dissimilarity, which is at most 2.


class TracesView(ForwardPlot):
    """Each document's dissimilarity from the centroid, in the run being shown."""

    _module = "traces.js"

    def __init__(self, state: SearchState, status: Status) -> None:
        super().__init__("traces", state, status, (state.selection, "ids groups"))

    def _sources(self) -> tuple[object, ...]:
        sampled = len(self._state.result.rows) > _MOST
        return self._state.shown, sampled and self._state.selection.ids

    def _sample(self) -> Ints:
        """Choose the traces to draw: a sample, the last entrants and the selected."""
        state = self._state
        if (n := len(state.result.rows)) <= _MOST:
            return np.arange(n)
        selected = np.flatnonzero(np.isin(state.result.rows, state.selection.rows))
        parts = [
            rows[:: 1 + 2 * len(rows) // _MOST] for rows in (np.arange(n), selected)
        ]
        late = state.traces.search.order[-_LAST_ENTRANTS:]
        return np.unique(np.concatenate([*parts, late]))

    def _describe(self) -> Scene:
        if (shown := self._state.shown) is None:
            return {
                "guide": "Each document's trace appears here once there is a search."
            }
        self._rows = self._sample()
        # One range for all runs, so that switching between them keeps the zoom.
        low = np.floor(10 * shown.values.min()) / 10
        high = np.ceil(10 * shown.values.max() - 1e-6) / 10
        return self._axes(np.array([low, high]), TRACE) | {
            "steps": binary(shown.steps, "i4"),
            "rows": binary(self._rows, "i4"),
            "levels": binary(shown.values[self._rows] * _RESOLUTION + 0.5, "u2"),
            "resolution": _RESOLUTION,
        }

    def _emphasise(self) -> Scene:
        state = self._state
        if (shown := state.shown) is None:
            return {"title": "Documents"}
        members = np.isin(self._rows, shown.search.subset(state.shown_step()))
        layers, selected, colours, groups = colouring(
            state.selection, state.result.rows[self._rows], members
        )
        layers[selected] = len(colours) - 1
        legend = [Key("in the subset", PALETTE["category"], "●")]
        if (layers == 0).any():
            legend.append(Key("outside", PALETTE["rest"], "—"))
        legend += groups
        if selected.any():
            legend.append(Key("selected", PALETTE["selected"], "■"))
        drawn = len(self._rows)
        n = len(state.result.rows)
        sample = f"{drawn:,} of {n:,} are drawn; a brush reaches all."
        run = "your search" if shown.run is None else f"run {shown.run}"
        return {
            "title": f"Documents in {run}",
            "step": state.shown_step(),
            "layers": binary(layers, "u1"),
            "members": binary(members, "u1"),
            "colours": colours,
            "legend": legend,
            "caption": sample if drawn < n else "",
        }

    def _heading(self) -> str:
        drawn = len(self._rows)
        n = len(self._state.result.rows)
        return super()._heading() + (f" ({drawn:,} of {n:,})" if drawn < n else "")

    def _draw(self, ax: Axes, sketch: bool) -> None:
        shown = self._state.traces
        step = self.emphasis["step"]
        layers = np.frombuffer(self.emphasis["layers"], np.uint8)
        for layer, colour in enumerate(self.emphasis["colours"]):
            rows = self._rows[layers == layer]
            if sketch:
                rows = rows[:: 1 + len(rows) // _MOST_SKETCHED]
            draw_traces(ax, shown.steps, shown.values[rows], colour)
        draw_cursor(ax, step)
        members = self._rows[np.frombuffer(self.emphasis["members"], bool)]
        heights = [np.interp(step, shown.steps, row) for row in shown.values[members]]
        ax.plot([step] * len(heights), heights, ".", ms=4, color=PALETTE["category"])

    def _on_brush(self, path: list[list[float]], mode: str) -> None:
        self._state.brush_traces(np.array(path), mode)

    def _on_click(self, mode: str, row: int | None = None) -> None:
        self._state.selection.update(
            [] if row is None else [self._state.result.documents.ids[row]], mode
        )

    def _on_hover(self, row: int) -> str:
        return (
            f"{self._name_of(row)}\nEnters for good at m = "
            f"{self._state.traces.search.entry_step[row]:,}"
        )
