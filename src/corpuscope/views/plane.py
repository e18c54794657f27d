"""The documents in a category's plane, with the line and its scores."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from corpuscope.category.angular import region_of
from corpuscope.figures.category import plot_plane
from corpuscope.figures.style import AXIS_TITLES, PALETTE
from corpuscope.state.category import CategoryState
from corpuscope.state.status import Status
from corpuscope.views.base import Scene, binary, source
from corpuscope.views.plot import Plot, colouring, padded

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class PlaneView(Plot):
    """The points, the diagonal, and a line that the browser scores as it is dragged."""

    _esm = source("common.js", "raster.js", "plot.js", "plane.js")

    def __init__(self, state: CategoryState, status: Status) -> None:
        self._state = state
        super().__init__(
            "plane",
            status,
            (state, "result part line history fold region"),
            (state.selection, "ids groups"),
        )

    def _sources(self) -> tuple[object, ...]:
        return self._state.result, self._state.part

    def _describe(self) -> Scene:
        result, rows = self._state.result, self._state.rows()
        if not len(rows):
            return {
                "guide": "This corpus has no labelled test documents. Show the others."
            }
        is_test = self._state.corpus._is_test[rows]
        return {
            "extent": padded(result.x[rows]) + padded(result.y[rows]),
            "titles": AXIS_TITLES[result.space],
            "x": binary(result.x[rows], "f8"),
            "y": binary(result.y[rows], "f8"),
            "flags": binary(result.positive[rows] + 2 * is_test, "u1"),
            "parts": [
                part
                for part, has in (("train", ~is_test), ("test", is_test))
                if has.any()
            ],
        }

    def _emphasis(self) -> Scene:
        state, result, rows = self._state, self._state.result, self._state.rows()
        layers, selected, colours, legend = colouring(state.selection, rows, 2)
        positive = result.positive[rows]
        legend = [
            (result.category, PALETTE["category"], "●"),
            ("the rest", PALETTE["rest"], "●"),
            ("error", "inherit", "✕"),
            ("diagonal", PALETTE["rest"], "┄"),
            *(entry for entry in legend if entry[0] != "selected"),
            *(
                [
                    (
                        "selected",
                        PALETTE["selected"],
                        "○" if selected.sum() <= 40 else "●",
                    )
                ]
                if selected.any()
                else []
            ),
        ]
        if (positive & (layers == 0)).sum() == 0 < positive.sum():
            legend[0] = (f"{result.category}, in its groups' colours", "inherit", "●")
        tried, region = [], None
        if state.fold is not None:
            fold = state.history.folds[state.fold - 1]
            tried = [
                (slope, fold.intercepts[i])
                for (i, _), slope in np.ndenumerate(fold.slopes)
            ]
            legend.append((f"{len(tried)} lines tried", "#7f5fc7", "—"))
        if (vertex := self._vertex()) is not None:
            x, y, inside = result.at(state.training)
            region = region_of(x, y, inside, vertex)
            legend.append(
                ("angular region, between the fitted lines", "#e69f0066", "■")
            )
        left_out = np.count_nonzero(~state.labelled)
        return {
            "title": f"{len(rows):,} documents"
            + (f", and {left_out:,} unlabelled not shown" if left_out else ""),
            "line": [repr(value).replace("inf", "Infinity") for value in state.line],
            "layers": binary(
                np.where(layers > 0, layers, positive) + 128 * selected, "u1"
            ),
            "colours": [PALETTE["rest"], PALETTE["category"], *colours],
            "legend": legend,
            "region": region,
            "tried": tried,
        }

    def _vertex(self) -> float | None:
        line = self._state.line
        return (
            (0.0 if np.isinf(line.slope) else line.intercept)
            if self._state.region
            else None
        )

    def _draw(self, ax: Axes) -> None:
        state = self._state
        plot_plane(
            state.points(),
            state.line,
            space=state.result.space,
            vertex=self._vertex(),
            selection=state.selection.ids,
            ax=ax,
        )

    def _on_line(self, line: list[str]) -> None:
        self._state.place(line)

    def _on_brush(self, path: list[list[float]], mode: str) -> None:
        self._state.lasso(np.array(path), mode)

    def _on_count(self, name: str, part: str, mode: str) -> None:
        self._state.select_count(name, part, mode)

    def _on_click(self, mode: str, point: int | None = None) -> None:
        state = self._state
        state.selection.update(
            state.corpus._ids_at([] if point is None else state.rows()[[point]]), mode
        )

    def _on_hover(self, point: int) -> str:
        corpus, row = self._state.corpus, self._state.rows()[point]
        return (
            f"{corpus.ids[row]}: "
            f"{corpus._heading(row)}\n{', '.join(corpus.labels[row])} "
            f"({corpus.split[row]})"
        )
