"""The documents' traces in one run."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from corpuscope.figures.group_names import short_name
from corpuscope.figures.legends import Key
from corpuscope.figures.marks import Curves, Mark, Points
from corpuscope.figures.name_marks import Name, Names
from corpuscope.figures.palette import GROUP_COLOURS, PALETTE, TRACE, group_colour
from corpuscope.figures.search_marks import (
    STRANGERS_KEY,
    cursor_at,
    median_marks,
    stranger_marks,
)
from corpuscope.state.workspace import Workspace
from corpuscope.utils.typing import Bools, Ints
from corpuscope.views.core.channel import Scene
from corpuscope.views.core.scatter import colouring
from corpuscope.views.search.forward_plot import ForwardPlot

_MOST = 4000  # More traces than this only darken the picture.
_LAST_ENTRANTS = 200  # A sample has these too, since outliers are among them.
_RESOLUTION = 32_000  # Levels for each unit of dissimilarity, which is at most 2.
# Traces fade with the root of their number, so that a crowd shows its density. These
# are the opacities before that, and the limits after it.
_PLAIN_INK = 5
_SELECTED_INK = 5
_OPACITIES = (0.1, 0.8)
# Factors on the opacity, for traces inside the subset and outside it.
_INSIDE = 1.5
_OUTSIDE = 0.6
_MOST_SOLID = 40  # Up to this many selected traces are drawn as solid lines.


class TracesView(ForwardPlot):
    """Each document's dissimilarity from the centroid, in the run being shown."""

    name = "traces"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, (workspace.selection, "ids groups"))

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
        # In tenths, so that switching between runs seldom moves the axis.
        top = max(
            shown.values.max(), 0 if shown.band is None else shown.band.max().max()
        )
        low = np.floor(10 * shown.values.min()) / 10
        high = np.ceil(10 * top - 1e-6) / 10
        return self._axes(np.array([low, high]), TRACE) | {
            "steps": shown.steps,
            "rows": self._rows,
            "levels": (shown.values[self._rows].ravel() * _RESOLUTION + 0.5).astype(
                np.uint16
            ),
            "offsets": len(shown.steps) * np.arange(len(self._rows)),
            "marks": [] if shown.band is None else stranger_marks(shown.band),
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
            legend.append(Key("selected", PALETTE["selected"], "—"))
        captions = []
        if shown.band is not None:
            legend.append(STRANGERS_KEY)
            captions.append("A trace in the shaded band behaves like a stranger.")
        if (drawn := len(self._rows)) < (n := len(state.result.rows)):
            captions.append(f"{drawn:,} of {n:,} are drawn; a brush reaches all.")
        run = "your search" if shown.run is None else f"run {shown.run}"
        return {
            "title": f"Documents in {run}",
            "step": state.shown_step(),
            "marks": list(self._marks(layers, colours, members)),
            "legend": legend,
            "caption": " ".join(captions),
        }

    def _medians(self) -> tuple[list[Mark], Names]:
        """Return each group's median trace, and its number at the end of that."""
        state = self._state
        traces = state.traces
        marks = []
        names = []
        for group in state.selection.kept[: len(GROUP_COLOURS)]:
            is_member = np.isin(state.result.rows[self._rows], group.rows)
            if is_member.any():
                median = np.median(traces.values[self._rows[is_member]], axis=0)
                marks += median_marks(traces.steps, median, group.number)
                place = traces.steps[-1], median[-1]
                colour = group_colour(group.number)
                names.append(Name(short_name(group.name), *place, colour=colour))
        names.sort(key=lambda name: -name.y)
        return marks, Names(names, has_leaders=True)

    def _marks(
        self, layers: Ints, colours: list[str], members: Bools
    ) -> Iterator[Mark]:
        """Yield the traces by colour, the medians, the subset's dots and the cursor."""
        data = self.scene["steps"], self.scene["levels"], self.scene["offsets"]
        curves = partial(Curves, *data, scale=1 / _RESOLUTION, role="run")
        rows = np.arange(len(layers), dtype=np.uint16)
        is_selected = layers == len(colours) - 1
        are_few = np.count_nonzero(is_selected) <= _MOST_SOLID
        for layer, colour in enumerate(colours[:-1] if are_few else colours):
            is_plain = layer < len(colours) - 1
            ink = _PLAIN_INK if is_plain else _SELECTED_INK
            n = len(rows) if is_plain else is_selected.sum()
            opacity = float(np.clip(ink / np.sqrt(n), *_OPACITIES))
            sides = (~members, _OUTSIDE if is_plain else 1), (members, _INSIDE)
            for side, factor in sides:
                if len(own := rows[side & (layers == layer)]):
                    shade = min(factor * opacity, 1)
                    yield curves(own, colour=colour, opacity=shade, is_dense=True)
        medians, names = self._medians()
        yield from medians
        step = self._state.shown_step()
        yield self._dots(self._rows[members], step)
        if are_few:
            yield curves(rows[is_selected], colour=colours[-1], width=1.2, opacity=0.85)
        yield cursor_at(step)
        yield names

    def _dots(self, rows: Ints, step: int) -> Points:
        """Return dots where some traces cross a step."""
        traces = self._state.traces
        position = np.interp(step, traces.steps, np.arange(len(traces.steps)))
        before = traces.values[rows, int(position)]
        after = traces.values[rows, int(np.ceil(position))]
        heights = (before + position % 1 * (after - before)).astype(np.float32)
        steps = np.full(len(rows), step)
        return Points(steps, heights, 2.2, colour=PALETTE["category"], opacity=0.9)

    def _heading(self) -> str:
        drawn = len(self._rows)
        n = len(self._state.result.rows)
        return super()._heading() + (f" ({drawn:,} of {n:,})" if drawn < n else "")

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
