"""The documents in a category's plane, with the line and its scores."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from corpuscope.category.angular import region_of
from corpuscope.category.lines import DIAGONAL, Line
from corpuscope.category.scores import spelled_score
from corpuscope.figures import category as static
from corpuscope.figures.style import (
    AXIS_TITLES,
    GROUP_COLOURS,
    INK,
    PAIR_TITLES,
    PALETTE,
    REGION_COLOUR,
    TRIED_COLOUR,
    UNLABELLED_COLOUR,
    Key,
)
from corpuscope.review.wording import spelled
from corpuscope.state.category import CategoryState
from corpuscope.state.status import Status
from corpuscope.utils.checks import count
from corpuscope.views.channel import Scene, binary
from corpuscope.views.colouring import Colouring, colouring, colouring_by
from corpuscope.views.plot import Plot, padded

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# The bits of a point's flags and of its layer, as cloud.js reads them.
_POSITIVE = 1
_TEST = 2
_SELECTED = 128
_MOST_RINGS = 40  # More would blur, so they take the selection's colour instead.
_MOST_RINGS_IN_A_PAIR = 150  # Its plot is larger, and its colours matter more.
# By layer: the other side, the category, and the documents with no label.
_COLOURS = (PALETTE["rest"], PALETTE["category"], UNLABELLED_COLOUR)
_PAIR_COLOURS = (GROUP_COLOURS[0], *_COLOURS[1:])
_UNLABELLED = 2


class PlaneView(Plot):
    """The points, the diagonal, and a line that the browser scores as it is dragged."""

    _module = "plane.js"
    _tools = ("box", "lasso", "pan")

    def __init__(self, state: CategoryState, status: Status) -> None:
        self._state = state
        super().__init__(
            "plane",
            status,
            (state, "result part line history fold region unlabelled"),
            (state.workspace, "column"),
            (state.selection, "ids groups"),
            workspace=state.workspace,
        )

    def _sources(self) -> tuple[object, ...]:
        return self._state.result, self._state.part, self._state.unlabelled

    def _subject(self) -> object:
        result = self._state.result
        return result and (
            result.category,
            result.against,
            result.space,
            self._state.part,
        )

    def _describe(self) -> Scene:
        if (result := self._state.result) is None:
            return {"guide": self._state.obstacle}
        if not len(rows := self._state.rows()):
            return {
                "guide": "This corpus has no labelled test documents. Show the others."
            }
        is_test = self._state.corpus.is_test[rows]
        x, y, _ = result.at(self._state.dots())
        return {
            "extent": padded(x) + padded(y),
            "titles": self._axis_titles(),
            "x": binary(x, "f8"),
            "y": binary(y, "f8"),
            # Unlabelled documents come last, and have no flags and no part in a score.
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
        return {
            "title": self._title(),
            # JSON has no infinity.
            "line": [repr(value).replace("inf", "Infinity") for value in state.line],
            "layers": binary(coloured.layers + _SELECTED * coloured.selected, "u1"),
            "ringed": self._ringed(coloured),
            "colours": coloured.colours,
            "legend": self._legend(coloured, tried),
            "region": self._region(),
            "tried": tried,
        }

    def _axis_titles(self) -> tuple[str, str]:
        result = self._state.placement
        if not result.against:
            return AXIS_TITLES[result.space]
        x, y = PAIR_TITLES[result.space]
        return x.format(result.category), y.format(result.against)

    def _title(self) -> str:
        state = self._state
        result = state.placement
        n = len(state.rows())
        if n_unlabelled := len(state.unlabelled_rows()):
            return f"{n:,} + {n_unlabelled:,} unlabelled"
        if n_both := np.count_nonzero(result.positive & ~result.sided):
            return f"{count(n, 'document')}, without {n_both:,} that have both labels"
        return count(n, "document")

    def _colouring(self) -> Colouring:
        state = self._state
        result = state.placement
        rows = state.dots()
        if column := state.workspace.column:
            return colouring_by(state.selection, rows, state.workspace.strata(column))
        base = np.where(result.sided[rows], result.positive[rows], _UNLABELLED)
        colours = _PAIR_COLOURS if result.against else _COLOURS
        # Groups would hide which of the two a document is in.
        return colouring(
            state.selection, rows, base, colours, grouped=not result.against
        )

    def _sides(self, coloured: Colouring) -> list[Key]:
        """Name the colours that stand for labels, unless a column has taken them."""
        if self._state.workspace.column:
            return []
        result = self._state.placement
        rest, own, unlabelled = coloured.colours[: len(_COLOURS)]
        keys = [
            Key(result.category, own, "●"),
            Key(result.against or "the rest", rest, "●"),
        ]
        if coloured.keys and not (coloured.layers == _POSITIVE).any():
            keys[0] = Key(f"{result.category}, in its groups' colours", INK, "●")
        if (coloured.layers == _UNLABELLED).any():
            keys.append(Key("unlabelled", unlabelled, "●"))
        return keys

    def _legend(self, coloured: Colouring, tried: list[Line]) -> list[Key]:
        state = self._state
        legend = [
            *self._sides(coloured),
            Key("error", INK, "✕"),
            Key("diagonal", PALETTE["rest"], "┄"),
            *coloured.keys,
        ]
        if coloured.selected.any():
            sign = "○" if self._ringed(coloured) else "●"
            legend.append(Key("selected", PALETTE["selected"], sign))
        if tried:
            legend.append(Key(f"{len(tried)} lines tried", TRIED_COLOUR, "—"))
        if state.region:
            legend.append(Key("angular region", f"{REGION_COLOUR}66", "■"))
        return legend

    def _ringed(self, coloured: Colouring) -> bool:
        most = _MOST_RINGS_IN_A_PAIR if self._state.placement.against else _MOST_RINGS
        return bool(np.count_nonzero(coloured.selected) <= most)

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
        scores = (
            f"{p} {spelled_score(self._state.scores(p).f1)}"
            for p in self.scene["parts"]
        )
        return f"{super()._heading()}. F1: {', '.join(scores)}"

    def _draw(self, ax: Axes, sketch: bool) -> None:
        state = self._state
        coloured = self._colouring()
        rows = state.dots()
        x, y, positive = state.placement.at(rows)
        wrong = (state.line.accepts(x, y) != positive) & state.placement.sided[rows]
        layers = coloured.layers
        selected = coloured.selected
        if self._ringed(coloured):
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
            state.corpus.ids_at([] if point is None else state.dots()[[point]]), mode
        )

    def _on_hover(self, point: int) -> str:
        corpus = self._state.placement.corpus
        row = self._state.dots()[point]
        return (
            f"{corpus.ids[row]}: "
            f"{corpus.heading(row)}\n{spelled(corpus.labels[row])} "
            f"({corpus.split[row]})"
        )
