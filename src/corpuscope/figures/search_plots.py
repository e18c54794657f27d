"""The static figures of the Forward Search."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from string import ascii_uppercase
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from corpuscope.corpus.corpus import Corpus, indexed
from corpuscope.figures import palette
from corpuscope.figures.group_names import colour_numbers, numbered_name, short_name
from corpuscope.figures.legends import add_legend, label_ends, lay_out, titled
from corpuscope.figures.marks import DASHES, Curves, Mark, Polyline, draw_marks
from corpuscope.figures.name_marks import Name, Names
from corpuscope.figures.search_marks import (
    PEAK_ROOM,
    BundleMarks,
    cursor_at,
    dashes_of,
    envelope_marks,
    median_marks,
    named_peaks,
    peak_marks,
    step_title,
    stranger_marks,
)
from corpuscope.search.groups import describe_groups, group_numbers
from corpuscope.search.results import STATISTICS, Bundle, Search, thinned
from corpuscope.search.streams import Streams
from corpuscope.utils.checks import check_option
from corpuscope.utils.typing import Bools, Id

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_N_STEPS = 60  # Through which a trace is drawn.
_MOST_LABELLED = 10  # Selected traces. The ids of more would not fit beside the plot.
_GREY = palette.PALETTE["rest"]
_SELECTED = palette.PALETTE["selected"]


def plot_bundle(
    bundle: Bundle,
    *,
    statistic: str = "min_dissimilarity",
    runs: Sequence[int] = (),
    step: int | None = None,
    envelopes: pd.DataFrame | None = None,
    corpus: Corpus | None = None,
    peaks: bool = True,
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
        Colour, letter and count the largest bunches at this step.
    envelopes : DataFrame, optional
        The result of `envelopes`, drawn dashed. Those of another statistic, weighting
        or number of documents are refused.
    corpus : Corpus, optional
        The one that the category was cut from. Its words then name the peaks, and its
        other documents are drawn as a band, for the run that most share at `step`.
    peaks : bool, default=True
        Whether to say at each peak of the minimum how many documents enter.
    ax : Axes, optional
        Where to draw.

    Returns
    -------
    Axes
    """
    check_option("statistic", statistic, STATISTICS)
    if envelopes is not None:
        _check_envelopes(envelopes, bundle, statistic)
    axes = titled(ax, step_title(bundle), palette.STATISTIC_TITLES[statistic])
    streams = Streams.of(bundle)
    colours = {}
    dashes = {}
    letters = []
    largest = () if step is None else streams.at(step)
    styles = palette.BUNCH_COLOURS, DASHES, ascii_uppercase
    for piece, colour, dash, letter in zip(largest, *styles, strict=False):
        run, _, _, size = streams.pieces[piece]
        colours[stream := int(streams.stream[piece])] = colour
        dashes[stream] = dash
        height = np.interp(step or 0, bundle.steps, getattr(bundle, statistic)[run])
        letters.append(Name(letter, step or 0, float(height), colour=colour))
        _add_key(axes, f"{letter}: bunch of {size}", colour, dash)
    if len(runs):
        _add_key(axes, "picked runs", _SELECTED)

    marks: list[Mark] = []
    if corpus is not None and statistic != "gap":
        run = bundle.bunches(step or streams.telling_step)[0][0]
        marks += _band_marks(bundle.search(run), corpus)
    curves = BundleMarks(streams, statistic)
    marks += curves.background(colours) + curves.foreground(colours, runs, dashes)
    if envelopes is not None:
        marks += envelope_marks(envelopes)
    if step is not None:
        marks.append(cursor_at(step))
    found = []
    if peaks and statistic == "min_dissimilarity":
        documents = None if corpus is None else indexed(corpus.take(bundle.ids))
        found = named_peaks(streams, documents)
    rings, names = peak_marks(found, colours)
    draw_marks(axes, [*marks, rings])
    axes.autoscale_view()
    if names:
        bottom, top = axes.get_ylim()
        highest = max(name.y for name in names)
        axes.set_ylim(bottom, max(top, highest + PEAK_ROOM * (top - bottom)))
    add_legend(axes)
    lay_out(axes)
    letters.sort(key=lambda name: -name.y)
    Names([*names, *letters], has_leaders=True).draw(axes)
    return axes


def plot_traces(
    search: Search,
    *,
    groups: Mapping[str, Iterable[Id]] | pd.Series | pd.DataFrame | None = None,
    selection: Iterable[Id] = (),
    step: int | None = None,
    most: int = 2000,
    corpus: Corpus | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw each document's dissimilarity as one search goes on.

    Each group has a heavy median trace with its own dashes, and a label at its end.
    So the figure can be read in greyscale.

    Parameters
    ----------
    search : Search
        One run.
    groups : Series, DataFrame, or mapping of str to ids, optional
        The result of `find_groups`, or any documents to colour and name.
    selection : iterable of ids
        Documents to highlight. Up to ten are labelled with their ids.
    step : int, optional
        Where to draw a vertical rule.
    most : int, default=2000
        Draw an even sample of this many of each colour; the legend then says so.
    corpus : Corpus, optional
        The one that the category was cut from. Its words then name the groups of
        `find_groups`, and its other documents are drawn as a band.
    ax : Axes, optional
        Where to draw.

    Returns
    -------
    Axes
    """
    named = _named_groups({} if groups is None else groups, corpus)
    masks = {name: search.ids.isin(list(ids)) for name, ids in named.items()}
    masks = {name: mask for name, mask in masks.items() if mask.any()}
    is_selected = search.ids.isin(list(selection))
    axes = titled(ax, step_title(search), palette.TRACE)
    steps = thinned(search.steps, _N_STEPS)
    traces = search.dissimilarities(steps)
    data = steps, traces.ravel(), len(steps) * np.arange(len(traces))

    def draw(mask: Bools, name: str, colour: str, opacity: float, dashes: str) -> None:
        if len(rows := np.flatnonzero(mask)):
            drawn = rows[:: -(-len(rows) // most)]
            Curves(*data, drawn, colour=colour, opacity=opacity).draw(axes)
            part = f"{len(drawn):,} of " if len(drawn) < len(rows) else ""
            _add_key(axes, f" {name} ({part}{len(rows):,})", colour, dashes)

    if corpus is not None:
        draw_marks(axes, _band_marks(search, corpus))
    draw(
        ~np.any([*masks.values(), is_selected], axis=0),
        "documents",
        _GREY,
        0.4,
        "solid",
    )
    medians: list[Mark] = []
    ends = []
    numbers = colour_numbers(named)
    for name, mask in masks.items():
        number = numbers[name]
        draw(mask, name, palette.group_colour(number), 0.3, dashes_of(number))
        median = np.median(traces[mask], axis=0)
        medians += median_marks(steps, median, number)
        ends.append((median[-1], short_name(name)))
    draw_marks(axes, medians)
    draw(is_selected, "selected", _SELECTED, 0.9, "solid")
    if is_selected.sum() <= _MOST_LABELLED:
        ids = map(str, search.ids[is_selected])
        ends += zip(traces[is_selected, -1], ids, strict=True)
    if step is not None:
        cursor_at(step).draw(axes)
    axes.margins(x=0)
    axes.autoscale_view()
    add_legend(axes)
    label_ends(axes, ends)
    return axes


def _add_key(axes: Axes, label: str, colour: str, dashes: str = "solid") -> None:
    """Add an entry to the legend, by a curve with no points."""
    nothing = np.empty(0)
    look = {"colour": colour, "dashes": dashes, "label": label}
    Polyline(nothing, nothing, width=2.5, **look).draw(axes)


def _band_marks(search: Search, corpus: Corpus) -> list[Mark]:
    """Return the strangers' band, if the corpus has any."""
    documents = indexed(corpus)
    if documents.id_index[documents.is_labelled].isin(search.ids).all():
        return []
    return stranger_marks(search.band(corpus, steps=thinned(search.steps, _N_STEPS)))


def _named_groups(
    groups: Mapping[str, Iterable[Id]] | pd.Series | pd.DataFrame, corpus: Corpus | None
) -> Mapping[str, Iterable[Id]]:
    """Return the ids of each group, under the name that it has in the widgets."""
    if not isinstance(groups, pd.Series | pd.DataFrame):
        return groups
    numbers = group_numbers(groups)
    terms = {} if corpus is None else describe_groups(corpus, groups).terms
    return {
        numbered_name(number, terms.get(number, ())): ids
        for number, ids in numbers.groupby(numbers).groups.items()
        if number != -1
    }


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
