"""The bundle of trajectories."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import ipywidgets
import numpy as np
import pandas as pd

from corpuscope.figures import search as static
from corpuscope.figures.style import INK, PALETTE, STATISTIC_TITLES, Key
from corpuscope.search.results import arrivals
from corpuscope.search.streams import COMMON, MOST_BUNCHES
from corpuscope.state.search import SearchState
from corpuscope.state.status import Status
from corpuscope.utils.checks import count
from corpuscope.utils.typing import Floats, Ints
from corpuscope.views.base import LOCAL
from corpuscope.views.bunches import Likeness, colours_of
from corpuscope.views.channel import Scene, binary
from corpuscope.views.forward import ForwardPlot, limits

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# The plot opens on the steps where bunches differ, and this share more, to show that
# they merge. It opens on all steps if that is most of them anyway, or very few.
_OVERRUN = 0.12
_MOSTLY_ALL = 0.7
_FEWEST_STEPS = 10
# In this first share of those steps the curves swing widely, and may leave the plot.
_UNSETTLED = 0.1
# Play goes step by step, unless that would take over a minute.
_MOST_FRAMES = 600
_MOST_NAMED = 4  # Ids that fit in the caption, for each of In and Out.


class BundleView(ForwardPlot):
    """Every run's trajectory, with the band, the bunches and the step cursor."""

    _module = "bundle.js"

    def __init__(
        self, state: SearchState, status: Status, *, whole: bool = False
    ) -> None:
        #: Whether all steps are shown, and not only those where bunches differ.
        self._whole = whole
        state.refresh()
        self._seen = state.result, state.step
        followed = (state, "runs statistic since"), (state.selection, "groups")
        super().__init__("bundle", state, status, *followed)

    def _sources(self) -> tuple[object, ...]:
        return self._state.result, self._state.statistic

    def _values(self) -> Floats:
        return np.asarray(getattr(self._state.bundle, self._state.statistic))

    def _envelopes(self) -> pd.DataFrame | None:
        state = self._state
        simulated = state.statistic == "min_dissimilarity"
        return state.result.envelopes if simulated else None

    def _describe(self) -> Scene:
        state = self._state
        if (streams := state.result.streams) is None:
            return {"guide": state.result.obstacle}
        bundle = streams.bundle
        values = self._values()
        self._likeness = Likeness(streams, state.result.rows)
        # A run is sent only up to the step where it joins another.
        lengths = np.zeros(len(bundle), dtype=int)
        np.maximum.at(lengths, streams.pieces[:, 0], streams.pieces[:, 2] + 1)
        own = np.concatenate([row[:n] for row, n in zip(values, lengths, strict=True)])
        envelopes = self._envelopes()
        curves = [] if envelopes is None else [curve for _, curve in envelopes.items()]
        bands = bundle.bands(statistic=state.statistic)
        title = STATISTIC_TITLES[state.statistic]
        return self._axes(np.concatenate([own, *curves]), title) | {
            "opening": self._opening(values, curves),
            "steps": binary(bundle.steps, "i4"),
            "values": binary(own, "f4"),
            "offsets": binary(np.cumsum(lengths) - lengths, "i4"),
            "pieces": binary(streams.pieces, "i4"),
            "widths": binary(static.widths(streams.pieces, len(bundle)), "f4"),
            "streams": binary(streams.stream, "i4"),
            "bands": [binary(band, "f4") for _, band in bands.items()],
            "envelopes": [[binary(c.index, "f4"), binary(c, "f4")] for c in curves],
        }

    def _opening(
        self, values: Floats, envelopes: list[pd.Series]
    ) -> list[float] | None:
        """Return the limits of the steps where bunches differ; None for all steps."""
        steps = self._state.bundle.steps
        parted = self._state.streams.parted_until
        end = parted + _OVERRUN * (parted - steps[0])
        n_steps = int(np.searchsorted(steps, end)) + 1
        if n_steps < _FEWEST_STEPS or end > _MOSTLY_ALL * steps[-1]:
            return None
        settled = values[:, int(_UNSETTLED * n_steps) : n_steps]
        shown = [settled.ravel(), *(curve.loc[:end] for curve in envelopes)]
        return limits(steps[:n_steps], np.concatenate(shown))

    def _home(self) -> list[float]:
        opening = self.scene.get("opening")
        return super()._home() if self._whole or opening is None else list(opening)

    def _compose(self) -> None:
        state = self._state
        result, step = self._seen
        opening = self.scene.get("opening")
        if state.result is not result:
            self._whole = False
        elif opening and state.step != step and state.step > opening[1]:
            # The cursor must not leave the plot, but a user's own zoom is kept.
            self._whole = self._whole or self._frame.limits == opening
        self._seen = state.result, state.step
        super()._compose()

    def _emphasise(self) -> Scene:
        state = self._state
        if (streams := state.result.streams) is None:
            return {"title": "Searches"}
        bundle = streams.bundle
        search = state.traces.search
        matches = self._likeness.groups_at(state.step, state.selection.kept)
        colours = colours_of(matches)
        by_stream = dict(enumerate(colours))
        pieces = streams.at(state.step)
        names = {stream: group.name for stream, group in enumerate(matches) if group}
        bunches = [
            {
                "run": int(streams.pieces[piece, 0]),
                "size": int(streams.pieces[piece, 3]),
                "colour": static.stream_colour(streams.stream[piece], by_stream),
                "group": names.get(streams.stream[piece]),
            }
            for piece in pieces[:MOST_BUNCHES]
        ]
        picked = streams.taken_by(np.array(state.runs))
        own = search.steps, getattr(search, state.statistic)
        return {
            "title": count(len(bundle), "search", "searches"),
            "step": state.step,
            "legend": self._legend(),
            "caption": self._caption(len(pieces)),
            "colours": colours,
            "bunches": bunches,
            "picked": binary(picked, "i4"),
            "pickedWidths": binary(static.widths(picked, len(bundle)), "f4"),
            "own": [binary(v, "f4") for v in own] if state.traces.run is None else None,
        }

    def _legend(self) -> list[Key]:
        state = self._state
        grey = PALETTE["rest"]
        streams = state.streams.stream
        entries = (
            ((streams >= MOST_BUNCHES).any(), Key("few runs", grey, "—")),
            ((streams == COMMON).any(), Key("all runs", grey, "▬")),
            (True, Key("1–99% of runs", f"{grey}55", "■")),
            (state.runs, Key(f"{len(state.runs)} picked", PALETTE["selected"], "▬")),
            (self._envelopes() is not None, Key("envelopes", INK, "╌")),
            (state.traces.run is None, Key("your search", INK, "—")),
        )
        return [key for wanted, key in entries if wanted]

    def _caption(self, n_bunches: int) -> str:
        state = self._state
        entered, left = state.changes()
        parts = [f"{count(n_bunches, 'bunch', 'bunches')} at m = {state.step:,}."]
        if state.since is not None:
            parts.append(f"Since m = {state.since:,}:")
        if len(left):
            parts.append(f"Out: {self._listed(left)}.")
        if len(entered) == 1:
            parts.append(f"In: {self._name_of(entered[0])}")
        elif len(entered):
            parts.append(f"In: {self._listed(entered)}.")
        return " ".join(parts)

    def _listed(self, rows: Ints) -> str:
        named = self._state.result.documents.ids_at(rows[:_MOST_NAMED])
        more = f" and {len(rows) - len(named):,} more" if len(rows) > len(named) else ""
        return ", ".join(map(str, named)) + more

    def _buttons(self) -> list[Any]:
        play = self._control(
            ipywidgets.Button,
            "play",
            LOCAL,
            description="play",
            tooltip="Move the cursor step by step",
        )
        whole = self._control(
            ipywidgets.ToggleButton,
            "whole",
            description="all steps",
            tooltip="Also show the steps after the bunches have merged",
        )
        whole.observe(self._toggled, "value")
        return [play, whole]

    def _refresh(self) -> None:
        super()._refresh()
        whole = self.controls["whole"]
        whole.disabled = self.scene.get("opening") is None
        whole.value = self._whole

    def _toggled(self, change: Any) -> None:
        if change.new != self._whole:
            with self._answering():
                self._whole = change.new
                self._changed()

    def _keys(self) -> list[Key]:
        bunches = [
            Key(count(bunch["size"], "run"), bunch["colour"], "▬")
            for bunch in self.emphasis["bunches"]
        ]
        return bunches + super()._keys()

    def _heading(self) -> str:
        return f"{super()._heading()}, with the bunches at m = {self._state.step:,}"

    def _draw(self, ax: Axes, sketch: bool) -> None:
        state = self._state
        values = self._values()
        streams = state.streams
        search = state.traces.search
        static.draw_band(ax, state.bundle, state.statistic)
        static.draw_streams(
            ax, streams, values, dict(enumerate(self.emphasis["colours"]))
        )
        static.draw_picked(ax, streams, values, state.runs)
        if (envelopes := self._envelopes()) is not None:
            static.draw_envelopes(ax, envelopes)
        if state.traces.run is None:
            own = getattr(search, state.statistic)
            ax.plot(search.steps, own, color="black", lw=1.2, label="your search")
        static.draw_cursor(ax, state.step)

    def _bunch(self, run: int, step: int) -> Ints:
        return next(bunch for bunch in self._state.bundle.bunches(step) if run in bunch)

    def _on_play(self) -> bool:
        """Go on by one frame, and tell whether a document left the subset."""
        state = self._state
        state.advance(math.ceil(len(state.bundle.steps) / _MOST_FRAMES))
        _, left = state.changes()
        return bool(len(left))

    def _on_brush(self, path: list[list[float]], mode: str) -> None:
        self._state.brush_runs(np.array(path), mode)

    def _on_click(self, mode: str, run: int | None = None, step: int = 0) -> None:
        self._state.pick(
            () if run is None else self._bunch(run, step).tolist(), step, mode
        )

    def _on_hover(self, run: int, step: int) -> str:
        entered, _ = arrivals(self._state.bundle.search(run), step)
        who = f"\nEnters here: {self._name_of(entered[0])}" if len(entered) else ""
        size = count(len(self._bunch(run, step)), "run")
        return f"A bunch of {size} at m = {step:,}{who}"
