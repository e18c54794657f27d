"""The forward plots."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from corpuscope.figures import style
from corpuscope.search.results import STATISTICS, Bundle, Search, thinned
from corpuscope.search.streams import MOST_BUNCHES, Streams
from corpuscope.utils.checks import check_option
from corpuscope.utils.typing import Floats, Id, Ints

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# The widths, in pixels, of a curve with next to none of the runs, and with all.
_THINNEST = 0.5
_THICKEST = 4.0
# Picked runs get a halo of this width from a hairline on, as on the canvas.
_HALO = 1.5
_HAIRLINE = 1.3
_POINTS_A_PIXEL = 0.6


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
        The result of `envelopes`, drawn dashed. Those of another statistic, weighting
        or number of documents are refused.
    ax : Axes, optional
        Where to draw.

    Returns
    -------
    Axes
    """
    check_option("statistic", statistic, STATISTICS)
    if envelopes is not None:
        _check_envelopes(envelopes, bundle, statistic)
    growth = "" if bundle.exact else " (grown in batches)"
    axes = style.titled(ax, style.STEP + growth, style.STATISTIC_TITLES[statistic])
    streams = Streams.of(bundle)
    values = getattr(bundle, statistic)
    draw_band(axes, bundle, statistic)
    draw_picked(axes, streams, values, runs)
    colours = {}
    largest = () if step is None else streams.at(step)
    for piece, colour in zip(largest, style.BUNCH_COLOURS, strict=False):
        colours[int(streams.stream[piece])] = colour
        axes.plot([], color=colour, label=f"bunch of {streams.pieces[piece, 3]}")
    draw_streams(axes, streams, values, colours)
    if step is not None:
        draw_cursor(axes, step)
    if envelopes is not None:
        draw_envelopes(axes, envelopes)
    axes.autoscale_view()
    style.add_legend(axes)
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
    steps = thinned(search.steps, 60)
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
            label = f" {name}" + (
                f" ({len(drawn)} of {len(rows):,})" if len(drawn) < len(rows) else ""
            )
            draw_traces(axes, steps, traces[drawn], colour, label)
    if step is not None:
        draw_cursor(axes, step)
    axes.autoscale_view()
    style.add_legend(axes)
    return axes


def _check_envelopes(envelopes: pd.DataFrame, bundle: Bundle, statistic: str) -> None:
    made_for = envelopes.attrs.get("statistic", "min_dissimilarity")
    if made_for != statistic:
        raise ValueError(
            f"The envelopes are of {made_for!r}, and say nothing of {statistic!r}. "
            "Draw that statistic, or leave them out."
        )
    weighting = envelopes.attrs.get("weighting")
    if weighting and bundle.weighting not in (None, weighting):
        raise ValueError(
            f"The envelopes have weighting={weighting!r}, and the bundle "
            f"{bundle.weighting!r}. Make both with the same."
        )
    n_documents = envelopes.attrs.get("documents", len(bundle.ids))
    if n_documents != len(bundle.ids):
        raise ValueError(
            f"The envelopes are for {n_documents:,} documents, and the bundle has "
            f"{len(bundle.ids):,}. Make both from the same corpus."
        )


def stream_colour(stream: int, colours: Mapping[int, str]) -> str:
    """Return a stream's colour, or grey if it has none."""
    return colours.get(stream, style.PALETTE["rest"])


def widths(pieces: Ints, n_runs: int) -> Floats:
    """Return the pieces' line widths, in pixels, which grow with their runs."""
    share = pieces[:, 3] / n_runs
    return np.asarray(_THINNEST + (_THICKEST - _THINNEST) * np.sqrt(share))


def draw_band(axes: Axes, bundle: Bundle, statistic: str) -> None:
    """Draw the band that holds 98% of the runs, and their median."""
    low, median, high = bundle.bands(statistic=statistic).to_numpy().T
    grey = style.PALETTE["rest"]
    axes.fill_between(
        bundle.steps, low, high, color=grey, alpha=0.15, lw=0, label="1–99% of runs"
    )
    axes.plot(bundle.steps, median, color=grey, ls=":", lw=0.7, zorder=1)


def draw_streams(
    axes: Axes, streams: Streams, values: Floats, colours: Mapping[int, str]
) -> None:
    """Draw each distinct trajectory once, with some streams in `colours`."""
    # The larger a stream, the later it is drawn.
    order = np.argsort(-streams.stream, kind="stable")
    lesser = streams.stream[order] >= MOST_BUNCHES
    lesser &= ~np.isin(streams.stream[order], list(colours))
    for chosen, alpha, depth in ((order[lesser], 0.35, 1), (order[~lesser], 1, 2)):
        pieces = streams.pieces[chosen]
        _add_lines(
            axes,
            _curves(streams, values, pieces),
            colors=[stream_colour(n, colours) for n in streams.stream[chosen]],
            linewidths=_POINTS_A_PIXEL * widths(pieces, len(values)),
            alpha=alpha,
            zorder=depth,
        )


def draw_picked(
    axes: Axes, streams: Streams, values: Floats, runs: Sequence[int]
) -> None:
    """Highlight some runs: as a halo where they are many, and on top where few."""
    pieces = streams.taken_by(np.array(runs))
    width = widths(pieces, len(values))
    heavy = width >= _HAIRLINE
    looks = {"colors": style.PALETTE["selected"], "alpha": 0.7}
    _add_lines(
        axes,
        _curves(streams, values, pieces[heavy]),
        linewidths=_POINTS_A_PIXEL * (width[heavy] + 2 * _HALO),
        zorder=1.5,
        **looks,
    )
    _add_lines(
        axes, _curves(streams, values, pieces[~heavy]), lw=0.8, zorder=2.5, **looks
    )
    if len(runs):
        axes.plot([], color=style.PALETTE["selected"], label="picked runs")


def draw_envelopes(axes: Axes, envelopes: pd.DataFrame) -> None:
    """Draw simulated envelopes, dashed."""
    axes.plot(envelopes, color="black", ls="--", lw=0.7)[0].set_label("envelopes")


def draw_traces(
    axes: Axes, steps: Ints, traces: Floats, colour: str, label: str | None = None
) -> None:
    """Draw some documents' traces in one colour."""
    lines = [np.column_stack([steps, trace]) for trace in traces]
    _add_lines(axes, lines, colors=colour, linewidths=0.6, alpha=0.6, label=label)


def draw_cursor(axes: Axes, step: int) -> None:
    """Mark a step."""
    axes.axvline(step, color="black", lw=0.8)


def _curves(streams: Streams, values: Floats, pieces: Ints) -> list[Floats]:
    steps = streams.bundle.steps
    return [
        np.column_stack([steps[first : last + 1], values[run, first : last + 1]])
        for run, first, last, _ in pieces
    ]


def _add_lines(axes: Axes, lines: list[Floats], **looks: Any) -> None:
    from matplotlib.collections import LineCollection  # Slow, and live views need none.

    if lines:
        axes.add_collection(LineCollection(lines, **looks))
