"""The bundle of trajectories, whose streams take the colours of similar groups."""

from __future__ import annotations

import math
from typing import Any

import ipywidgets
import numpy as np
import pandas as pd

from corpuscope.figures.legends import Key
from corpuscope.figures.marks import Mark, Points, Polyline
from corpuscope.figures.name_marks import Name, Names
from corpuscope.figures.palette import (
    INK,
    PALETTE,
    PAPER,
    STATISTIC_TITLES,
)
from corpuscope.figures.search_marks import (
    PEAK_ROOM,
    STRANGERS_KEY,
    BundleMarks,
    cursor_at,
    envelope_marks,
    peak_marks,
    stranger_marks,
)
from corpuscope.search.results import arrivals, leaders_at
from corpuscope.search.streams import COMMON, MOST_BUNCHES
from corpuscope.state.search_state import SearchState
from corpuscope.state.selection import Group
from corpuscope.state.workspace import Workspace
from corpuscope.utils.bidi import embedded
from corpuscope.utils.checks import count
from corpuscope.utils.typing import Floats, Ints
from corpuscope.views.core.channel import Scene
from corpuscope.views.core.view import LOCAL
from corpuscope.views.search.bunch_looks import GroupMatcher, Look
from corpuscope.views.search.forward_plot import ForwardPlot, limits

# The plot opens on the steps where bunches differ, and this share more, to show that
# they merge. It opens on all steps if that is most of them anyway, or very few.
_OVERRUN = 0.12
_MOSTLY_ALL = 0.7
_FEWEST_STEPS = 10
# In this first share of those steps the curves swing widely, and may leave the plot.
_UNSETTLED = 0.1
# Play goes step by step, unless that would take over a minute.
_MOST_FRAMES = 600
_UNNAMED = Look(PALETTE["rest"], "")
_MOST_NAMED = 4  # Ids that fit in the caption, for each of In and Out.


class BundleView(ForwardPlot):
    """Every run's trajectory, with the band, the bunches and the step cursor."""

    name = "bundle"
    _script = "bundle"

    def __init__(self, workspace: Workspace, *, whole: bool = False) -> None:
        #: Whether all steps are shown, and not only those where bunches differ.
        self._whole = whole
        state = workspace.state(SearchState)
        state.refresh()
        self._seen: tuple[object, int] = (None, state.step)
        followed = (state, "runs statistic since"), (state.selection, "ids groups")
        super().__init__(workspace, *followed)

    def _sources(self) -> tuple[object, ...]:
        state = self._state
        return state.result.streams or state.obstacle, state.statistic

    def _subject(self) -> object:
        return super()._subject(), self._state.statistic, self._whole

    def _envelopes(self) -> pd.DataFrame | None:
        state = self._state
        simulated = state.statistic == "min_dissimilarity"
        return state.result.envelopes if simulated else None

    def _band(self) -> pd.DataFrame | None:
        state = self._state
        return None if state.statistic == "gap" else state.traces.band

    def _describe(self) -> Scene:
        state = self._state
        if (streams := state.result.streams) is None:
            return {"guide": state.obstacle}
        self._values: Floats = getattr(streams.bundle, state.statistic)
        self._matcher = GroupMatcher(streams, state.result.rows)
        #: The groups that were last matched, and the streams' looks by them.
        self._looks: tuple[object, dict[int, Look]] = (None, {})
        self._marks = marks = BundleMarks(streams, state.statistic)
        envelopes = self._envelopes()
        curves = [] if envelopes is None else [curve for _, curve in envelopes.items()]
        title = STATISTIC_TITLES[state.statistic]
        edge = [] if (band := self._band()) is None else [band.iloc[:, 0]]
        extent = self._axes(
            np.concatenate([marks.values, *curves, *edge]), title, PEAK_ROOM
        )
        # Single precision halves the message, and is finer than any zoom.
        marks.values = marks.values.astype(np.float32)
        return extent | {
            "opening": self._opening(self._values, curves),
            "steps": marks.steps,
            "values": marks.values,
            "offsets": marks.offsets,
            "marks": marks.background(),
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
        return limits(steps[:n_steps], np.concatenate(shown), PEAK_ROOM)

    def _home(self) -> list[float]:
        opening = self.scene.get("opening")
        return super()._home() if self._whole or opening is None else list(opening)

    def _compose(self) -> None:
        state = self._state
        subject = super()._subject()
        seen_subject, step = self._seen
        opening = self.scene.get("opening")
        if seen_subject not in (None, subject):
            self._whole = False
        elif opening and state.step != step and state.step > opening[1]:
            # The cursor must not leave the plot, but a user's own zoom is kept.
            self._whole = self._whole or self._frame.limits == opening
        self._seen = subject, state.step
        super()._compose()

    def _emphasise(self) -> Scene:
        state = self._state
        if (streams := state.result.streams) is None:
            return {"title": "Searches"}
        if self._looks[0] is not (groups := state.selection.kept):
            self._looks = groups, self._matcher.looks(groups)
        looks = self._looks[1]
        colours = {stream: look.colour for stream, look in looks.items()}
        pieces = streams.at(state.step)
        alike = () if state.runs else self._like_selection()
        bunches = [
            {
                "run": int(streams.pieces[piece, 0]),
                "size": int(streams.pieces[piece, 3]),
            }
            | looks.get(streams.stream[piece], _UNNAMED)._asdict()
            for piece in pieces[:MOST_BUNCHES]
        ]
        band = self._band()
        return {
            "title": self._title(),
            "step": state.step,
            "legend": self._legend(bool(alike)),
            "caption": self._caption(len(pieces)),
            "bunches": bunches,
            "marks": [
                *(() if band is None else stranger_marks(band)),
                *self._marks.foreground(colours, state.runs or alike),
                *self._comparisons(),
                cursor_at(state.step),
                *self._labels(bunches, colours),
            ],
        }

    def _title(self) -> str:
        state = self._state
        if (n := len(state.bundle)) == state.n_starts:
            return count(n, "search", "searches")
        return f"{n:,} of {state.n_starts:,} searches"

    def _labels(self, bunches: list[Scene], colours: dict[int, str]) -> list[Mark]:
        """Return the peaks with their words, and the bunches' dots with their signs."""
        state = self._state
        has_peaks = state.statistic == "min_dissimilarity"
        rings, names = peak_marks(state.result.peaks if has_peaks else (), colours)
        dots = list(map(self._dot, bunches))
        signs = [
            Name(bunch["sign"], dot.x[0], dot.y[0], colour=dot.colour)
            for bunch, dot in zip(bunches, dots, strict=True)
            if bunch["sign"]
        ]
        names += sorted(signs, key=lambda name: -name.y)
        return [*reversed(dots), rings, Names(names, has_leaders=True)]

    def _like_selection(self) -> tuple[int, ...]:
        """Return the runs of the bunch whose subset is like the selection, if any."""
        state = self._state
        selected = Group("", state.selection.rows, 0)
        for stream in self._matcher.match([selected] if len(selected.rows) else []):
            _, run, step = self._matcher.closest(stream, selected)
            leaders = leaders_at(state.bundle, step)
            return tuple(np.flatnonzero(leaders == leaders[run]).tolist())
        return ()

    def _comparisons(self) -> list[Mark]:
        """Return the user's own search and the envelopes, as far as there are any."""
        state = self._state
        marks: list[Mark] = []
        if state.traces.run is None:
            search = state.traces.search
            values = getattr(search, state.statistic)
            marks.append(Polyline(search.steps, values, width=1.8))
        if (envelopes := self._envelopes()) is not None:
            marks += envelope_marks(envelopes)
        return marks

    def _dot(self, bunch: dict[str, Any]) -> Points:
        """Return the dot on the cursor that ties a bunch's label to its curve."""
        steps = self._state.bundle.steps
        at = np.searchsorted(steps, [self._state.step])
        height = self._values[bunch["run"], at]
        return Points(steps[at], height, 4, PAPER, colour=bunch["colour"], width=1.5)

    def _legend(self, is_any_alike: bool) -> list[Key]:
        state = self._state
        grey = PALETTE["rest"]
        streams = state.streams.stream
        band = self._band()
        entries = (
            ((streams >= MOST_BUNCHES).any(), Key("few runs", grey, "—")),
            ((streams == COMMON).any(), Key("all runs", grey, "▬")),
            (True, Key("1–99% of runs", f"{grey}55", "■")),
            (band is not None and band.min().min() < self._home()[3], STRANGERS_KEY),
            (state.runs, Key(f"{len(state.runs)} picked", PALETTE["selected"], "▬")),
            (is_any_alike, Key("like the selection", PALETTE["selected"], "▬")),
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
            Key(
                f"{bunch['sign']} ({count(bunch['size'], 'run')})", bunch["colour"], "▬"
            )
            for bunch in self.emphasis["bunches"]
            if bunch["sign"]
        ]
        return bunches + super()._keys()

    def _heading(self) -> str:
        return f"{super()._heading()}, bunches at m = {self._state.step:,}"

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

    def _on_click(
        self, mode: str, run: int | None = None, step: int = 0, peak: int | None = None
    ) -> None:
        if peak is not None:
            return self._state.pick_peak(peak, mode)
        self._state.pick(
            () if run is None else self._bunch(run, step).tolist(), step, mode
        )

    def _on_hover(self, run: int = 0, step: int = 0, peak: int | None = None) -> str:
        if peak is not None:
            named = self._state.result.peaks[peak]
            label = embedded(named.label(len(named.words)))
            return f"A peak at m = {named.peak.step:,}\n{label}\nClick to select them."
        entered, _ = arrivals(self._state.bundle.search(run), step)
        who = f"\nEnters here: {self._name_of(entered[0])}" if len(entered) else ""
        size = count(len(self._bunch(run, step)), "run")
        return f"A bunch of {size} at m = {step:,}{who}"
