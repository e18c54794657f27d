"""The documents in a category's plane, with the line and its scores."""

from dataclasses import replace

import numpy as np

from corpuscope.category.lines import Line
from corpuscope.category.scores import spelled_score
from corpuscope.figures.group_names import short_name
from corpuscope.figures.legends import Key
from corpuscope.figures.marks import POSITIVE, TEST, Cloud, Mark, Rule
from corpuscope.figures.name_marks import Name, Names
from corpuscope.figures.palette import (
    AXIS_TITLES,
    GROUP_COLOURS,
    INK,
    PAIR_TITLES,
    PALETTE,
    REGION_COLOUR,
    TRIED_COLOUR,
    UNLABELLED_COLOUR,
)
from corpuscope.figures.plane_plots import (
    DIAGONAL_MARK,
    line_mark,
    region_marks,
    ring_mark,
)
from corpuscope.state.plane_state import PlaneState
from corpuscope.state.workspace import Workspace
from corpuscope.utils.checks import count
from corpuscope.views.core.channel import Scene
from corpuscope.views.core.plot import padded
from corpuscope.views.core.scatter import (
    MOST_RINGS,
    Colouring,
    Scatter,
    colouring,
    colouring_by,
)

_MOST_RINGS_IN_A_PAIR = 150  # More than elsewhere, since its colours matter more.
_MOST_LARGE_RINGS = 8  # So few selected dots get a second ring, to be found at once.
# By layer: the other side, the category, and the documents with no label.
_COLOURS = (PALETTE["rest"], PALETTE["category"], UNLABELLED_COLOUR)
_PAIR_COLOURS = (GROUP_COLOURS[0], *_COLOURS[1:])
_UNLABELLED = 2


class PlaneView(Scatter):
    """The points, the diagonal, and a line that the browser scores as it is dragged."""

    name = "plane"
    _script = "plane"

    def __init__(self, workspace: Workspace) -> None:
        self._state = workspace.state(PlaneState)
        super().__init__(
            workspace,
            (self._state, "result part line history fold region unlabelled"),
            (workspace, "column"),
            (workspace.selection, "ids groups"),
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
        self._rows = self._state.dots()
        x, y, _ = result.at(self._rows)
        return {
            "extent": padded(x) + padded(y),
            "titles": self._axis_titles(),
            "x": x.astype(float, copy=False),
            "y": y.astype(float, copy=False),
            # Unlabelled documents come last, and have no side and no part in a score.
            "sides": (POSITIVE * result.positive[rows] + TEST * is_test).astype(
                np.uint8
            ),
            "parts": [
                part
                for part, has in (("train", ~is_test), ("test", is_test))
                if has.any()
            ],
        }

    def _emphasise(self) -> Scene:
        state = self._state
        if "guide" in self.scene:
            return {"title": "Category space"}
        coloured = self._colouring()
        most_rings = _MOST_RINGS_IN_A_PAIR if state.placement.against else MOST_RINGS
        cloud = coloured.cloud(self.scene["x"], self.scene["y"], most_rings)
        cloud = replace(cloud, line=state.line, sides=self.scene["sides"])
        tried = self._tried()
        marks = [cloud, DIAGONAL_MARK, *self._region(), *tried, line_mark(state.line)]
        if 0 < np.count_nonzero(selected := coloured.selected) <= _MOST_LARGE_RINGS:
            marks.append(ring_mark(cloud.x[selected], cloud.y[selected], radius=10))
        if not state.workspace.column:
            marks.append(_group_tags(cloud, coloured.keys))
        legend = self._legend(coloured, cloud, len(tried))
        return {"title": self._title(), "legend": legend, "marks": marks}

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
        rows = self._rows
        if column := state.workspace.column:
            return colouring_by(state.selection, rows, state.workspace.strata(column))
        base = np.where(result.sided[rows], result.positive[rows], _UNLABELLED)
        colours = _PAIR_COLOURS if result.against else _COLOURS
        # Groups would hide which of the two a document is in.
        return colouring(
            state.selection, rows, base, colours, grouped=not result.against
        )

    def _sides(self, coloured: Colouring) -> list[Key]:
        """Return the keys of the labels' colours, unless a column colours the dots."""
        if self._state.workspace.column:
            return []
        result = self._state.placement
        rest, own, unlabelled = coloured.colours[: len(_COLOURS)]
        keys = [
            Key(result.category, own, "●"),
            Key(result.against or "the rest", rest, "●"),
        ]
        if coloured.keys and not (coloured.layers == POSITIVE).any():
            del keys[0]  # All its documents are in their groups' colours.
        if (coloured.layers == _UNLABELLED).any():
            keys.append(Key("unlabelled", unlabelled, "●"))
        return keys

    def _legend(self, coloured: Colouring, cloud: Cloud, n_tried: int) -> list[Key]:
        state = self._state
        legend = [
            *self._sides(coloured),
            Key("error", INK, "✕"),
            Key("diagonal", PALETTE["rest"], "┄"),
            *coloured.legend(cloud),
        ]
        if n_tried:
            legend.append(Key(f"{n_tried} lines tried", TRIED_COLOUR, "—"))
        if state.region:
            legend.append(Key("angular region", f"{REGION_COLOUR}66", "■"))
        return legend

    def _tried(self) -> list[Mark]:
        """Return the lines of the fold that is shown."""
        state = self._state
        if state.history is None or state.fold is None:
            return []
        fold = state.history.folds[state.fold - 1]
        lines = (
            Line(float(slope), float(fold.intercepts[vertex]))
            for (vertex, _), slope in np.ndenumerate(fold.slopes)
        )
        return [
            Rule(own, colour=TRIED_COLOUR, opacity=0.6, role="tried") for own in lines
        ]

    def _region(self) -> list[Mark]:
        """Return the angular region, if it is shown."""
        state = self._state
        if not state.region:
            return []
        vertex = 0.0 if np.isinf(state.line.slope) else state.line.intercept
        return region_marks(*state.placement.at(state.rows("train")), vertex)

    def _heading(self) -> str:
        scores = (
            f"{p} {spelled_score(self._state.scores(p).f1)}"
            for p in self.scene["parts"]
        )
        return f"{super()._heading()}. F1: {', '.join(scores)}"

    def _on_line(self, line: list[str]) -> None:
        self._state.place(line)

    def _on_count(self, name: str, part: str, mode: str) -> None:
        self._state.select_count(name, part, mode)


def _group_tags(cloud: Cloud, groups: list[Key]) -> Names:
    """Return each group's number or name at its median, for those who see no colour."""
    tags = []
    for layer, (label, colour, _) in enumerate(groups, len(_COLOURS)):
        if (own := cloud.layers == layer).any():
            x, y = np.median([cloud.x[own], cloud.y[own]], axis=1)
            tags.append(Name(short_name(label), x, y, colour=colour))
    return Names(tags, has_leaders=True)
