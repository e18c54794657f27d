"""The documents in a category's plane, with the line and its scores."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from corpuscope.category.angular import region_of
from corpuscope.category.lines import DIAGONAL, Line
from corpuscope.figures import category as static
from corpuscope.figures.style import (
    AXIS_TITLES,
    INK,
    PALETTE,
    REGION_COLOUR,
    TRIED_COLOUR,
    Key,
)
from corpuscope.state.category import CategoryState
from corpuscope.state.status import Status
from corpuscope.views.channel import Scene, binary
from corpuscope.views.plot import Colouring, Plot, colouring, padded

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# The bits of a point's flags and of its layer, as cloud.js reads them.
_POSITIVE = 1
_TEST = 2
_SELECTED = 128
_MOST_RINGS = 40  # More would blur, so they take the selection's colour instead.


class PlaneView(Plot):
    """The points, the diagonal, and a line that the browser scores as it is dragged."""

    _module = "plane.js"
    _tools = ("box", "lasso", "pan")

    def __init__(self, state: CategoryState, status: Status) -> None:
        self._state = state
        super().__init__(
            "plane",
            status,
            (state, "result part line history fold region"),
            (state.selection, "ids groups"),
            workspace=state.workspace,
        )

    def _sources(self) -> tuple[object, ...]:
        return self._state.result, self._state.part

    def _subject(self) -> object:
        result = self._state.result
        return result and (result.category, result.space, self._state.part)

    def _describe(self) -> Scene:
        if (result := self._state.result) is None:
            return {"guide": self._state.obstacle}
        if not len(rows := self._state.rows()):
            return {
                "guide": "This corpus has no labelled test documents. Show the others."
            }
        is_test = self._state.corpus.is_test[rows]
        return {
            "extent": padded(result.x[rows]) + padded(result.y[rows]),
            "titles": AXIS_TITLES[result.space],
            "x": binary(result.x[rows], "f8"),
            "y": binary(result.y[rows], "f8"),
            "flags": binary(_POSITIVE * result.positive[rows] + _TEST * is_test, "u1"),
            "parts": [
                part
                for part, has in (("train", ~is_test), ("test", is_test))
                if has.any()
            ],
        }

    def _emphasise(self) -> Scene:
        state = self._state
        if state.result is None:
            return {"title": "Category space"}
        coloured = self._colouring()
        tried = self._tried()
        dropped = state.workspace.shown.dropped
        n_left_out = np.count_nonzero(~state.result.corpus.is_labelled & ~dropped)
        unlabelled = f", and {n_left_out:,} unlabelled not shown" if n_left_out else ""
        return {
            "title": f"{len(coloured.layers):,} documents{unlabelled}",
            # JSON has no infinity.
            "line": [repr(value).replace("inf", "Infinity") for value in state.line],
            "layers": binary(coloured.layers + _SELECTED * coloured.selected, "u1"),
            "ringed": _ringed(coloured),
            "colours": coloured.colours,
            "legend": self._legend(coloured, tried),
            "region": self._region(),
            "tried": tried,
        }

    def _colouring(self) -> Colouring:
        state = self._state
        rows = state.rows()
        return colouring(state.selection, rows, state.placement.positive[rows])

    def _legend(self, coloured: Colouring, tried: list[Line]) -> list[Key]:
        state = self._state
        category = state.placement.category
        own = Key(category, PALETTE["category"], "●")
        if coloured.keys and not (coloured.layers == 1).any():
            own = Key(f"{category}, in its groups' colours", INK, "●")
        legend = [
            own,
            Key("the rest", PALETTE["rest"], "●"),
            Key("error", INK, "✕"),
            Key("diagonal", PALETTE["rest"], "┄"),
            *coloured.keys,
        ]
        if coloured.selected.any():
            sign = "○" if _ringed(coloured) else "●"
            legend.append(Key("selected", PALETTE["selected"], sign))
        if tried:
            legend.append(Key(f"{len(tried)} lines tried", TRIED_COLOUR, "—"))
        if state.region:
            legend.append(Key("angular region", f"{REGION_COLOUR}66", "■"))
        return legend

    def _tried(self) -> list[Line]:
        """Return the lines of the fold that is shown."""
        state = self._state
        if state.history is None or state.fold is None:
            return []
        fold = state.history.folds[state.fold - 1]
        return [
            Line(float(slope), float(fold.intercepts[vertex]))
            for (vertex, _), slope in np.ndenumerate(fold.slopes)
        ]

    def _region(self) -> list[Line] | None:
        """Return the edges of the angular region, if it is shown."""
        state = self._state
        line = state.line
        if not state.region:
            return None
        vertex = 0.0 if np.isinf(line.slope) else line.intercept
        x, y, positive = state.placement.at(state.rows("train"))
        return region_of(x, y, positive, vertex)

    def _heading(self) -> str:
        scores = (f"{p} {self._state.scores(p).f1:.3f}" for p in self.scene["parts"])
        return f"{super()._heading()}. F1: {', '.join(scores)}"

    def _draw(self, ax: Axes, sketch: bool) -> None:
        state = self._state
        coloured = self._colouring()
        x, y, positive = state.placement.at(state.rows())
        wrong = state.line.accepts(x, y) != positive
        layers = coloured.layers
        selected = coloured.selected
        if _ringed(coloured):
            static.draw_rings(ax, x[selected], y[selected])
        else:
            layers[selected] = len(coloured.colours) - 1
        for layer, colour in enumerate(coloured.colours):
            own = layers == layer
            static.draw_points(ax, x[own], y[own], wrong[own], colour)
        static.draw_line(ax, DIAGONAL, PALETTE["rest"], ":")
        if (region := self.emphasis["region"]) is not None:
            static.draw_region(ax, region)
        for line in self.emphasis["tried"]:
            static.draw_line(ax, line, f"{TRIED_COLOUR}99", "-")
        static.draw_line(ax, state.line, "black", "-")

    def _on_line(self, line: list[str]) -> None:
        self._state.place(line)

    def _on_brush(self, path: list[list[float]], mode: str) -> None:
        self._state.lasso(np.array(path), mode)

    def _on_count(self, name: str, part: str, mode: str) -> None:
        self._state.select_count(name, part, mode)

    def _on_click(self, mode: str, point: int | None = None) -> None:
        state = self._state
        state.selection.update(
            state.corpus.ids_at([] if point is None else state.rows()[[point]]), mode
        )

    def _on_hover(self, point: int) -> str:
        corpus = self._state.placement.corpus
        row = self._state.rows()[point]
        return (
            f"{corpus.ids[row]}: "
            f"{corpus.heading(row)}\n{', '.join(corpus.labels[row])} "
            f"({corpus.split[row]})"
        )


def _ringed(coloured: Colouring) -> bool:
    return bool(np.count_nonzero(coloured.selected) <= _MOST_RINGS)
