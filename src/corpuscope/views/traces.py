"""The documents' traces in one run."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from corpuscope.figures.search import plot_traces
from corpuscope.figures.style import PALETTE, TRACE
from corpuscope.state.search import SearchState
from corpuscope.state.status import Status
from corpuscope.utils.typing import Ints
from corpuscope.views.base import Scene, binary, source
from corpuscope.views.forward import ForwardPlot
from corpuscope.views.plot import colouring

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST = 4000
_RESOLUTION = 32_000  # Levels for each unit of dissimilarity, which is at most 2.


class TracesView(ForwardPlot):
    """Each document's dissimilarity from the centroid, in the run being shown."""

    _esm = source("common.js", "raster.js", "plot.js", "forward.js", "traces.js")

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
        selected = np.flatnonzero(np.isin(state.result.rows, state.selection._rows))
        parts = [
            rows[:: 1 + 2 * len(rows) // _MOST] for rows in (np.arange(n), selected)
        ]
        return np.unique(np.concatenate([*parts, state.shown.search.order[-200:]]))

    def _describe(self) -> Scene:
        if (shown := self._state.shown) is None:
            return {
                "guide": "Each document's trace appears here once there is a search."
            }
        self._rows = self._sample()
        # One range for all runs, so that switching between them keeps the zoom.
        span = (
            np.array(
                [
                    np.floor(10 * shown.traces.min()),
                    np.ceil(10 * shown.traces.max() - 1e-6),
                ]
            )
            / 10
        )
        return self._frame(span, TRACE) | {
            "steps": binary(shown.steps, "i4"),
            "rows": binary(self._rows, "i4"),
            "levels": binary(shown.traces[self._rows] * _RESOLUTION + 0.5, "u2"),
            "resolution": _RESOLUTION,
        }

    def _emphasis(self) -> Scene:
        state = self._state
        if (shown := state.shown) is None:
            return {"title": "Documents"}
        layers, selected, colours, legend = colouring(
            state.selection, state.result.rows[self._rows], 2
        )
        members, n = (
            np.isin(self._rows, shown.search.subset(state.shown_step())),
            len(state.result.rows),
        )
        layers = np.where(
            selected, len(colours) + 1, np.where(layers > 0, layers, members)
        )
        sampled = (
            f"{len(self._rows):,} of {n:,} are drawn; a brush reaches all."
            if len(self._rows) < n
            else ""
        )
        rest = [("outside", PALETTE["rest"], "—")] if (layers == 0).any() else []
        return {
            "title": "Documents in your search"
            if shown.run is None
            else f"Documents in run {shown.run}",
            "step": state.shown_step(),
            "layers": binary(layers, "u1"),
            "members": binary(members, "u1"),
            "colours": [PALETTE["rest"], PALETTE["category"], *colours],
            "legend": [("in the subset", PALETTE["category"], "●"), *rest, *legend],
            "caption": sampled,
        }

    def _draw(self, ax: Axes, most: int = 2000) -> None:
        state, selection = self._state, self._state.selection
        if state.shown is None:
            raise ValueError(state.result.obstacle)
        plot_traces(
            state.shown.search,
            groups=selection.groups,
            selection=selection.ids,
            step=state.shown_step(),
            most=most,
            ax=ax,
        )

    def _sketch(self, ax: Axes) -> None:
        self._draw(ax, most=100)

    def _on_brush(self, path: list[list[float]], mode: str) -> None:
        self._state.brush_traces(np.array(path), mode)

    def _on_click(self, mode: str, row: int | None = None) -> None:
        self._state.selection.update(
            [] if row is None else [self._state.result.documents.ids[row]], mode
        )

    def _on_hover(self, row: int) -> str:
        return (
            f"{self._name_of(row)}\nEnters for good at m = "
            f"{self._state.shown.search.entry_step[row]:,}"
        )
