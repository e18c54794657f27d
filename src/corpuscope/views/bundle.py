"""The bundle of trajectories."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from corpuscope.figures.search import plot_bundle
from corpuscope.figures.style import (
    GROUP_COLOURS,
    MOST_BUNCHES,
    PALETTE,
    STATISTIC_TITLES,
)
from corpuscope.state.search import SearchState
from corpuscope.state.status import Status
from corpuscope.utils.checks import count
from corpuscope.utils.typing import Ints
from corpuscope.views.base import Scene, binary, source
from corpuscope.views.forward import ForwardPlot

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class BundleView(ForwardPlot):
    """Every run's trajectory, with bands, bunches and the step cursor."""

    _esm = source("common.js", "plot.js", "forward.js", "bundle.js")

    def __init__(self, state: SearchState, status: Status) -> None:
        super().__init__(
            "bundle",
            state,
            status,
            (state, "runs statistic"),
            (state.selection, "groups"),
        )

    def _sources(self) -> tuple[object, ...]:
        return self._state.result, self._state.statistic

    def _envelopes(self) -> object:
        state = self._state
        return (
            state.result.envelopes if state.statistic == "min_dissimilarity" else None
        )

    def _describe(self) -> Scene:
        state = self._state
        if (bundle := state.result.bundle) is None:
            return {"guide": state.result.obstacle}
        values, runs = getattr(bundle, state.statistic), bundle._trails.runs
        # A run is sent up to the step where it joins another.
        own = [values[run, : at + 1] for run, at in enumerate(runs.joined_at)]
        envelopes = (
            []
            if self._envelopes() is None
            else [c for _, c in state.result.envelopes.items()]
        )
        return self._frame(
            np.concatenate(own + envelopes), STATISTIC_TITLES[state.statistic]
        ) | {
            "runs": len(bundle),
            "steps": binary(bundle.steps, "i4"),
            "values": binary(np.concatenate(own), "f4"),
            "offsets": binary(np.cumsum([0, *map(len, own)]), "i4"),
            "pieces": binary(
                runs.pieces(np.arange(len(bundle)), len(bundle.steps) - 1), "i4"
            ),
            "bands": [
                binary(band, "f4")
                for _, band in bundle.bands(statistic=state.statistic).items()
            ],
            "envelopes": [
                [binary(curve.index, "f4"), binary(curve, "f4")] for curve in envelopes
            ],
        }

    def _emphasis(self) -> Scene:
        state = self._state
        if (bundle := state.result.bundle) is None:
            return {"title": "Searches"}
        runs, at, search = (
            bundle._trails.runs,
            bundle._position(state.step),
            state.shown.search,
        )
        values, bunches = getattr(bundle, state.statistic), bundle.bunches(state.step)
        legend = [
            ("runs", PALETTE["rest"], "—"),
            ("1–99% band and median", PALETTE["category"] + "77", "■"),
        ]
        extras = (
            (state.runs, (f"{len(state.runs)} picked", PALETTE["selected"], "—")),
            (self._envelopes() is not None, ("envelopes", "inherit", "╌")),
            (state.shown.run is None, ("your search", "inherit", "—")),
        )
        moves = [
            self._listed(verb, rows)
            for verb, rows in zip(
                ("In", "Out"), search._arrivals(state.shown_step()), strict=True
            )
        ]
        return {
            "title": count(len(bundle), "search", "searches"),
            "step": state.step,
            "legend": legend + [entry for wanted, entry in extras if wanted],
            "caption": (
                f"{count(len(bunches), 'bunch', 'bunches')} at m = "
                f"{state.step:,}.{moves[1]}{moves[0]}"
            ),
            "picked": binary(
                runs.pieces(np.array(state.runs), len(bundle.steps) - 1), "i4"
            ),
            "own": state.shown.run is None
            and [
                binary(v, "f4")
                for v in (search.steps, getattr(search, state.statistic))
            ],
            "bunches": [
                {
                    "run": int(bunch[0]),
                    "size": len(bunch),
                    "covered": bool(np.isin(bunch, state.runs).all()),
                    "value": float(values[bunch[0], at]),
                    "colour": colour,
                    "pieces": binary(runs.pieces(bunch, at), "i4"),
                }
                for bunch, colour in zip(
                    bunches, self._colours(bunches[:MOST_BUNCHES]), strict=False
                )
            ],
        }

    def _colours(self, bunches: list[Ints]) -> list[str]:
        """Give a bunch the colour of the group that it grows in, or a free one."""
        state, colours = self._state, list[str]()
        groups = dict(
            zip(GROUP_COLOURS, state.selection._group_rows.values(), strict=False)
        )
        for bunch in bunches:
            homes = []
            if groups and state.bundle.exact:
                rows = state.result.rows[
                    state.bundle.search(bunch[0]).subset(state.step)
                ]
                homes = [
                    c
                    for c, own in groups.items()
                    if len(own) and np.isin(rows, own, kind="table").mean() > 0.6
                ]
            choices = (*homes, *GROUP_COLOURS[len(groups) :], *GROUP_COLOURS)
            colours.append(next(colour for colour in choices if colour not in colours))
        return colours

    def _listed(self, verb: str, rows: Ints) -> str:
        if len(rows) == 1 and verb == "In":
            return f" In: {self._name_of(rows[0])}"
        ids = ", ".join(map(str, self._state.result.documents._ids_at(rows[:2])))
        return (
            f" {verb}: {ids}{f' and {len(rows) - 2:,} more' if len(rows) > 2 else ''}."
            if len(rows)
            else ""
        )

    def _bunch(self, run: int, step: int) -> Ints:
        return next(bunch for bunch in self._state.bundle.bunches(step) if run in bunch)

    def _draw(self, ax: Axes) -> None:
        state = self._state
        plot_bundle(
            state.bundle,
            statistic=state.statistic,
            runs=state.runs,
            step=state.step,
            envelopes=self._envelopes(),
            ax=ax,
        )

    def _on_brush(self, path: list[list[float]], mode: str) -> None:
        self._state.brush_runs(np.array(path), mode)

    def _on_click(self, mode: str, run: int | None = None, step: int = 0) -> None:
        self._state.pick(
            () if run is None else self._bunch(run, step).tolist(), step, mode
        )

    def _on_hover(self, run: int, step: int) -> str:
        entered, _ = self._state.bundle.search(run)._arrivals(step)
        who = f"\nEnters here: {self._name_of(entered[0])}" if len(entered) else ""
        return (
            f"A bunch of {count(len(self._bunch(run, step)), 'run')} at m = "
            f"{step:,}{who}"
        )
