"""The plots of the Forward Search: their marks, and their static figures."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from corpuscope.category.lines import Line
from corpuscope.figures import palette
from corpuscope.figures.marks import Band, Curves, Mark, Polyline, Rule, draw_marks
from corpuscope.search.results import STATISTICS, Bundle, Search, thinned
from corpuscope.search.streams import COMMON, MOST_BUNCHES, Streams
from corpuscope.utils.checks import check_option
from corpuscope.utils.typing import Floats, Id, Ints

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# The widths, in pixels, of a curve with next to none of the runs, and with all.
_THINNEST = 0.5
_THICKEST = 4.0
# A thinner curve is drawn one pixel wide, which a canvas does much faster.
_HAIRLINE = 1.3
_HALO = 3  # What a picked curve adds to its width, to be seen behind its stream.
_GREY = palette.PALETTE["rest"]
_SELECTED = palette.PALETTE["selected"]


class BundleMarks:
    """The marks of a bundle. Each distinct stretch of a trajectory is drawn once.

    Attributes
    ----------
    steps, values, offsets : ndarray
        The data of all its `Curves`. A run's values end where it joins another run.
    """

    def __init__(self, streams: Streams, statistic: str) -> None:
        self._streams = streams
        self._statistic = statistic
        bundle = streams.bundle
        lengths = np.zeros(len(bundle), dtype=int)
        np.maximum.at(lengths, streams.pieces[:, 0], streams.pieces[:, 2] + 1)
        runs = zip(getattr(bundle, statistic), lengths, strict=True)
        self.steps = bundle.steps
        self.values = np.concatenate([values[:length] for values, length in runs])
        self.offsets = np.cumsum(lengths) - lengths

    def background(self, coloured: Collection[int] = ()) -> list[Mark]:
        """Return the band of 98% of the runs, their median, and the minor streams."""
        bands = self._streams.bundle.bands(statistic=self._statistic)
        low, median, high = bands.to_numpy().T
        stream = self._streams.stream
        is_minor = (stream >= MOST_BUNCHES) & ~np.isin(stream, list(coloured))
        minor = self._streams.pieces[is_minor]
        return [
            Band(
                self.steps, low, high, colour=_GREY, opacity=0.14, label="1–99% of runs"
            ),
            self._curves(minor, colour=_GREY, opacity=0.3, role="run"),
            Polyline(self.steps, median, colour=_GREY, dashes="dotted"),
        ]

    def foreground(self, colours: Mapping[int, str], runs: Sequence[int]) -> list[Mark]:
        """Return the other streams, some of them in `colours`, and the picked runs."""
        streams = self._streams
        # The larger a stream, the later it is drawn.
        numbers = sorted({COMMON, *range(MOST_BUNCHES), *colours}, reverse=True)
        major = [
            self._curves(pieces, colour=colours.get(number, _GREY), role="run")
            for number in numbers
            if len(pieces := streams.pieces[streams.stream == number])
        ]
        if not len(runs):
            return [*major]
        picked = streams.taken_by(np.array(runs))
        is_heavy = self._widths(picked) >= _HAIRLINE
        look: dict[str, Any] = {"colour": _SELECTED, "opacity": 0.7}
        # A heavy stream would hide the halo of a few runs, so those go on top.
        halo = self._curves(picked[is_heavy], _HALO, **look)
        return [halo, *major, self._curves(picked[~is_heavy], **look)]

    def _widths(self, pieces: Ints) -> Floats:
        share = pieces[:, 3] / len(self._streams.bundle)
        return np.asarray(_THINNEST + (_THICKEST - _THINNEST) * np.sqrt(share))

    def _curves(self, pieces: Ints, wider: float = 0, **look: Any) -> Curves:
        widths = self._widths(pieces)
        widths = np.where(widths < _HAIRLINE, 1, widths) + wider
        run, first, last, _ = pieces.T
        data = self.steps, self.values, self.offsets
        return Curves(*data, run, first, last, width=widths, **look)


def envelope_marks(envelopes: pd.DataFrame) -> list[Mark]:
    """Return simulated envelopes, as dashed curves with one label."""
    steps = envelopes.index.to_numpy()
    return [
        Polyline(steps, curve, dashes="dashed", label=None if at else "envelopes")
        for at, curve in enumerate(envelopes.to_numpy().T)
    ]


def cursor_at(step: float) -> Rule:
    """Return the mark of a step."""
    return Rule(Line(math.inf, step), role="cursor")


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
    axes = palette.titled(ax, step_title(bundle), palette.STATISTIC_TITLES[statistic])
    streams = Streams.of(bundle)
    colours = {}
    largest = () if step is None else streams.at(step)
    for piece, colour in zip(largest, palette.BUNCH_COLOURS, strict=False):
        colours[int(streams.stream[piece])] = colour
        axes.plot([], color=colour, label=f"bunch of {streams.pieces[piece, 3]}")
    if len(runs):
        axes.plot([], color=_SELECTED, label="picked runs")
    curves = BundleMarks(streams, statistic)
    marks = curves.background(colours) + curves.foreground(colours, runs)
    if envelopes is not None:
        marks += envelope_marks(envelopes)
    if step is not None:
        marks.append(cursor_at(step))
    draw_marks(axes, marks)
    axes.autoscale_view()
    palette.add_legend(axes)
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
    axes = palette.titled(ax, step_title(search), palette.TRACE)
    steps = thinned(search.steps, 60)
    traces = search.dissimilarities(steps)
    data = steps, traces.ravel(), len(steps) * np.arange(len(traces))
    named = [
        (name, ids, palette.group_colour(i))
        for i, (name, ids) in enumerate((groups or {}).items())
    ]
    layers = [
        (name, search.ids.isin(list(ids)), colour)
        for name, ids, colour in [*named, ("selected", selection, _SELECTED)]
    ]
    rest = ~np.any([mask for _, mask, _ in layers], axis=0)
    for name, mask, colour in [("documents", rest, _GREY), *layers]:
        if len(rows := np.flatnonzero(mask)):
            drawn = rows[:: -(-len(rows) // most)]
            label = f" {name}" + (
                f" ({len(drawn)} of {len(rows):,})" if len(drawn) < len(rows) else ""
            )
            Curves(*data, drawn, colour=colour, opacity=0.6, label=label).draw(axes)
    if step is not None:
        cursor_at(step).draw(axes)
    axes.autoscale_view()
    palette.add_legend(axes)
    return axes


def step_title(result: Bundle | Search) -> str:
    """Return the title of the axis of steps."""
    return palette.STEP + ("" if result.exact else " (grown in batches)")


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
