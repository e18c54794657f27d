"""The colours of a map's dots: by category, region, suspicion, novelty or a column."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import cycle, islice
from typing import NamedTuple

import numpy as np
import pandas as pd

from corpuscope.corpus.indexed import IndexedCorpus
from corpuscope.corpus.strata import Strata
from corpuscope.figures.legends import Key
from corpuscope.figures.map_marks import Dots, Level
from corpuscope.figures.name_marks import Name, by_zoom
from corpuscope.figures.palette import (
    NEW_COLOURS,
    PALETTE,
    STATUS_COLOURS,
    VALUE_COLOURS,
    commonest_first,
)
from corpuscope.findings.maps.layout import Layout
from corpuscope.findings.maps.regions import Regions, grid_cells
from corpuscope.findings.summary import Summary
from corpuscope.utils.matrices import highest_columns, sums_by, with_data
from corpuscope.utils.typing import Bools, Floats, Ints, Labels

_MOST_COLOURED = 150  # Values. Any rarer ones share the grey.
_GRID = 20  # A value's place is the cell that holds most of its documents.
# Cells across the map, at each doubling of the zoom. Each may name its commonest value.
_TAG_GRIDS = (10, 20, 40)
_LEAST_TAGGED = 3  # Documents of that value in the cell.
_MOST_COUNTED = 50_000
_RAMP_STEPS = 12
_RAMP_ENDS = (0.9, 0.15)  # Of viridis. Its own ends vanish on a light or a dark page.
_DOUBTFUL = 0.5  # From this score on, the audit leans against a label.
_MILD = ("doubtful", "decided", "familiar")  # These statuses need no attention.
_GREY = PALETTE["rest"]


class Value(NamedTuple):
    """An entry of a colour scheme."""

    name: str
    colour: str = _GREY
    level: Level = Level.BEHIND


class Scheme(NamedTuple):
    """A value for each of a layout's own documents. Any earlier ones are faint."""

    #: For each document, a position in `values`.
    codes: Ints
    values: Sequence[Value]
    #: Written on the map, where colours repeat and so a legend cannot tell them apart.
    names: Sequence[Name] = ()

    @property
    def used(self) -> list[int]:
        """The positions of the values that some document has."""
        return list(np.flatnonzero(np.bincount(self.codes)).tolist())

    def keys(self, layout: Layout) -> list[Key]:
        """Return a legend: an entry for each of `used`, and any earlier documents'."""
        keys = [Key(*self.values[code][:2], "●") for code in self.used]
        if len(layout.points) > layout.n_own:
            keys.append(Key("earlier documents", f"{_GREY}55", "●"))
        return keys

    def dots(
        self, x: Floats, y: Floats, lit: Ints | None = None, *, fades: bool = False
    ) -> Dots:
        """Return the documents as dots. Some may be `lit`, while the rest `fades`."""
        colours = list(dict.fromkeys([_GREY, *(own.colour for own in self.values)]))
        colour_of = np.array([colours.index(own.colour) for own in self.values])
        layers, levels = np.zeros((2, len(x)), dtype=np.uint8)
        layers[: len(self.codes)] = colour_of[self.codes]
        if not fades:
            level_of = np.array([own.level for own in self.values])
            levels[: len(self.codes)] = level_of[self.codes]
        if lit is not None:
            levels[lit] = Level.STRONG
        return Dots(x, y, layers, colours, levels)


def main_label(corpus: IndexedCorpus, row: int, labels: Labels) -> str | None:
    """Return the label that colours a row: one that was added, or else the largest."""
    if added := [own for own in labels if own not in corpus.labels[row]]:
        return added[0]
    sizes = corpus.sizes
    column_of = partial(bisect_left, corpus.categories)
    return max(sorted(labels), key=lambda own: sizes[column_of(own)], default=None)


def by_category(
    corpus: IndexedCorpus, outcomes: Mapping[int, Labels | None], layout: Layout
) -> Scheme:
    """Colour by `main_label`, after some rows' `outcomes`, which change no colour."""
    code_of = {name: code for code, name in enumerate(corpus.categories)}
    labels = corpus.indicator_by_row
    given = highest_columns(with_data(labels, corpus.sizes[labels.indices]))
    codes = given.copy()
    for row, outcome in outcomes.items():
        label = main_label(corpus, row, outcome or ())
        codes[row] = -1 if label is None else code_of.setdefault(label, len(code_of))
    sizes = np.bincount(given[given >= 0], minlength=len(corpus.categories))
    known = commonest_first(sizes)[:_MOST_COLOURED]
    new = range(len(sizes), len(code_of))
    order = [*known, *new]
    colours = _distinct_colours(_places(given, known, layout))
    colours += islice(cycle(NEW_COLOURS), len(new))
    is_dropped = np.zeros(len(codes), dtype=bool)
    is_dropped[[row for row, own in outcomes.items() if own is None]] = True
    rest = [
        Value("other categories"),
        Value("no label"),
        Value("dropped", level=Level.FAINT),
    ]
    scheme = _nominal(codes, list(code_of), order, colours, layout, rest)
    scheme.codes[codes < 0] = len(order) + 1
    scheme.codes[is_dropped] = len(order) + 2
    return scheme


def by_region(regions: Regions, layout: Layout) -> Scheme:
    """Colour the largest regions, for documents that have no labels."""
    apart, *titles = regions.titles
    coloured = zip(titles, VALUE_COLOURS, strict=False)
    values = [Value(apart), *(Value(*each, Level.PLAIN) for each in coloured)]
    return Scheme(regions.codes[: layout.n_own], values)


def by_column(strata: Strata, layout: Layout) -> Scheme:
    """Colour months and ranges from light to dark, and other values as categories."""
    names = [str(value) for value in strata.values]
    other = Value(f"other {strata.column}")
    if n := strata.n_ordered:
        ramp = [
            Value(*each, Level.PLAIN) for each in zip(names[:n], _ramp(n), strict=True)
        ]
        return Scheme(np.minimum(strata.codes, n), [*ramp, other])
    order = commonest_first(np.bincount(strata.codes))[:_MOST_COLOURED]
    colours = _distinct_colours(_places(strata.codes, order, layout))
    return _nominal(strata.codes, names, order, colours, layout, [other])


def by_suspicion(summary: Summary, scores: Floats) -> Scheme:
    """Colour the open suspects, and the other labels that the audit leans against."""
    is_doubtful = (scores >= _DOUBTFUL) & ~summary.is_decided
    return by_status(
        "unsuspected",
        {
            "suspect": summary.is_suspect,
            "doubtful": is_doubtful,
            "decided": summary.is_decided,
        },
    )


def by_novelty(layout: Layout) -> Scheme:
    """Colour a batch by whether its documents are like the earlier ones."""
    is_novel = (layout.is_novel | layout.is_apart)[: layout.n_own]
    return by_status("", {"new topic": is_novel, "familiar": ~is_novel})


def by_status(otherwise: str, statuses: Mapping[str, Bools]) -> Scheme:
    """Colour each document by the first of some statuses that holds for it."""
    codes = np.select(list(statuses.values()), range(len(statuses)), len(statuses))
    values = [
        Value(
            name, STATUS_COLOURS[name], Level.PLAIN if name in _MILD else Level.STRONG
        )
        for name in statuses
    ]
    return Scheme(codes, [*values, Value(otherwise)])


def _nominal(
    codes: Ints,
    names: Sequence[str],
    order: Sequence[int],
    colours: Sequence[str],
    layout: Layout,
    rest: Sequence[Value],
) -> Scheme:
    """Colour the values in `order`. All others get the first value of `rest`."""
    values = [
        Value(names[code], colour, Level.PLAIN)
        for code, colour in zip(order, colours, strict=True)
    ]
    positions = _positions(codes, order)
    is_ambiguous = len(set(colours)) < len(colours)
    tags = _tags(positions, values, layout) if is_ambiguous else []
    return Scheme(positions, [*values, *rest], tags)


def _tags(codes: Ints, values: Sequence[Value], layout: Layout) -> list[Name]:
    """Name the commonest value in each part of the map, in finer parts as it zooms."""
    rows = np.arange(0, len(codes), 1 + len(codes) // _MOST_COUNTED)
    rows = rows[codes[rows] < len(values)]
    points = layout.points[rows]
    levels = []
    for grid in _TAG_GRIDS if len(rows) else ():
        groups = pd.DataFrame(points).groupby([grid_cells(points, grid), codes[rows]])
        sizes = groups.size().sort_values(ascending=False, kind="stable")
        commonest = sizes[sizes >= _LEAST_TAGGED].groupby(level=0).head(1)
        centres = groups.median().loc[commonest.index]
        names = [
            Name(values[code].name, x, y, colour=values[code].colour)
            for (_, code), x, y in centres.itertuples()
        ]
        levels.append(names)
    return by_zoom([names for names in levels if names])


def _positions(codes: Ints, order: Sequence[int]) -> Ints:
    """Return each code's position in `order`, or else the length of that."""
    position_of = np.full(max([codes.max(), *order]) + 2, len(order))
    position_of[list(order)] = np.arange(len(order))
    return position_of[codes]


def _places(codes: Ints, order: Sequence[int], layout: Layout) -> Floats:
    """Return where the documents of each code in `order` are densest; NaN if none."""
    points = layout.points[: layout.n_own]
    pairs = _positions(codes, order) * _GRID**2 + grid_cells(points, _GRID)
    n_pairs = (len(order) + 1) * _GRID**2
    sizes = np.bincount(pairs, minlength=n_pairs)
    fullest = sizes.reshape(-1, _GRID**2).argmax(axis=1)[:-1]
    best = np.arange(len(order)) * _GRID**2 + fullest
    sums = np.column_stack([sums_by(pairs, own, n_pairs)[best] for own in points.T])
    return np.asarray(sums / np.where(sizes[best], sizes[best], np.nan)[:, None])


def _distinct_colours(places: Floats) -> list[str]:
    """Give each place in turn the colour whose nearest use so far is farthest away."""
    points = np.nan_to_num(places)
    nearest = np.full((len(points), len(VALUE_COLOURS)), np.inf)
    colours = []
    for at, point in enumerate(points):
        chosen = nearest[at].argmax()
        distances = np.linalg.norm(points - point, axis=1)
        nearest[:, chosen] = np.minimum(nearest[:, chosen], distances)
        colours.append(VALUE_COLOURS[chosen])
    return colours


def _ramp(n: int) -> list[str]:
    """Return colours from light to dark. Of many, neighbours share one."""
    from matplotlib import colormaps, colors  # Slow to import.

    steps = colormaps["viridis"](np.linspace(*_RAMP_ENDS, _RAMP_STEPS))
    chosen = np.linspace(0, _RAMP_STEPS - 1, n).round().astype(int)
    return [colors.to_hex(step) for step in steps[chosen]]
