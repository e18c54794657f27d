"""The forward plots."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from corpuscope.figures import style
from corpuscope.search.results import STATISTICS, Bundle, Search
from corpuscope.utils.checks import check_option
from corpuscope.utils.typing import Floats, Id

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def plot_bundle(
    bundle: Bundle,
    *,
    statistic: str = "min_dissimilarity",
    runs: Sequence[int] = (),
    step: int | None = None,
    envelopes: pd.DataFrame | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw every run's trajectory, with the 1% to 99% band.

    Parameters
    ----------
    bundle : Bundle
        The result of `random_starts`.
    statistic : {"min_dissimilarity", "max_dissimilarity", "gap"}
        What to draw.
    runs : sequence of int
        Runs to highlight.
    step : int, optional
        Colour and count the largest bunches at this step.
    envelopes : DataFrame, optional
        The result of `envelopes`, drawn dashed.
    ax : Axes, optional
        Where to draw.

    Returns
    -------
    Axes
    """
    check_option("statistic", statistic, STATISTICS)
    growth = "" if bundle.exact else " (grown in batches)"
    axes = style.titled(ax, style.STEP + growth, style.STATISTIC_TITLES[statistic])
    values, steps, last = (
        getattr(bundle, statistic),
        bundle.steps,
        len(bundle.steps) - 1,
    )

    def draw(chosen: Iterable[int], until: int, colour: str, label: str | None) -> None:
        pieces = bundle._trails.runs.pieces(np.array(list(chosen)), until)
        lines = [
            np.column_stack([steps[a : b + 1], values[run, a : b + 1]])
            for run, a, b, _ in pieces
        ]
        widths = 0.4 + 1.6 * np.sqrt(pieces[:, 3] / len(bundle))
        _add_lines(axes, lines, colors=colour, linewidths=widths, label=label)

    low, high = bundle.bands((0.01, 0.99), statistic=statistic).to_numpy().T
    axes.fill_between(
        steps,
        low,
        high,
        color=style.PALETTE["category"],
        alpha=0.15,
        lw=0,
        label="1–99% of runs",
    )
    draw(range(len(bundle)), last, style.PALETTE["rest"], None)
    if step is not None:
        for number, bunch in enumerate(bundle.bunches(step)[: style.MOST_BUNCHES]):
            draw(
                bunch,
                min(bundle._position(step), last),
                style.group_colour(number),
                f"bunch of {len(bunch)}",
            )
        axes.axvline(step, color="black", lw=0.8)
    if len(runs):
        draw(runs, last, style.PALETTE["selected"], "picked runs")
    if envelopes is not None:
        axes.plot(envelopes, color="black", ls="--", lw=0.7)[0].set_label("envelopes")
    axes.autoscale_view()
    late = np.median(values[:, 3 * last // 4])
    style.add_legend(
        axes, "lower right" if late > np.mean(axes.get_ylim()) else "upper center"
    )
    return axes


def plot_traces(
    search: Search,
    *,
    groups: Mapping[str, Iterable[Id]] | None = None,
    selection: Iterable[Id] = (),
    step: int | None = None,
    most: int = 2000,
    ax: Axes | None = None,
) -> Axes:
    """Draw each document's dissimilarity as one search goes on.

    Parameters
    ----------
    search : Search
        One run.
    groups : mapping of str to ids, optional
        Documents to colour and name.
    selection : iterable of ids
        Documents to highlight.
    step : int, optional
        Where to draw a vertical rule.
    most : int, default=2000
        Draw an even sample of this many of each colour; the legend then says so.
    ax : Axes, optional
        Where to draw.

    Returns
    -------
    Axes
    """
    axes = style.titled(
        ax, style.STEP + ("" if search.exact else " (grown in batches)"), style.TRACE
    )
    steps = search._some_steps(60)
    traces = search.dissimilarities(steps)
    named = [
        (name, ids, style.group_colour(i))
        for i, (name, ids) in enumerate((groups or {}).items())
    ]
    layers = [
        (name, search.ids.isin(list(ids)), colour)
        for name, ids, colour in [
            *named,
            ("selected", selection, style.PALETTE["selected"]),
        ]
    ]
    rest = ~np.any([mask for _, mask, _ in layers], axis=0)
    for name, mask, colour in [("documents", rest, style.PALETTE["rest"]), *layers]:
        if len(rows := np.flatnonzero(mask)):
            drawn = rows[:: -(-len(rows) // most)]
            lines = [np.column_stack([steps, trace]) for trace in traces[drawn]]
            label = f" {name}" + (
                f" ({len(drawn)} of {len(rows):,})" if len(drawn) < len(rows) else ""
            )
            _add_lines(
                axes, lines, colors=colour, linewidths=0.6, alpha=0.6, label=label
            )
    if step is not None:
        axes.axvline(step, color="black", lw=0.8)
    axes.autoscale_view()
    style.add_legend(axes, "lower right")
    return axes


def _add_lines(axes: Axes, lines: list[Floats], **looks: Any) -> None:
    from matplotlib.collections import LineCollection  # Slow, and live views need none.

    if lines:  # At the first step there are none yet.
        axes.add_collection(LineCollection(lines, **looks))
