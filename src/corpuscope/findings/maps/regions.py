"""The regions of a map, from a few large ones to many small, named by their words."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import fcluster, ward
from sklearn.preprocessing import normalize

from corpuscope.corpus.weighting import strongest
from corpuscope.figures.name_marks import Name, by_zoom
from corpuscope.findings.maps.layout import Layout
from corpuscope.findings.maps.neighbour_graph import graph_of
from corpuscope.utils.matrices import cells_of, entry_rows, row_sum, sums_by
from corpuscope.utils.typing import Floats, Ints, Matrix

#: The most regions at each level. Twice the zoom shows a quarter of the map.
_LEVELS = (10, 40, 160, 640)
_GRID = 48  # Cells along a side. Regions are made of cells, so their time is bounded.
_MEAN_SIZE = 12  # Documents in a region, at least.
_LEAST_NAMED = 4  # Fewer documents have no words that are typical of them.
_MOST_READ = 40_000  # Documents whose words are counted.
_MOST_WORDS = 3
_MOST_LETTERS = 24  # A name takes a third word only if it stays this short.
_MOST_NOVEL = 5  # Named new topics.
_NOVEL_GRID = 16  # Coarser, so that one new topic is not cut into several.


class Regions(NamedTuple):
    """The names on a map, the most important first, and its largest regions."""

    names: list[Name]
    #: For each document, a position in `titles`.
    codes: Ints
    titles: list[str]


def regions_of(layout: Layout) -> Regions:
    """Divide a map by Ward's clustering, and name each part."""
    points = layout.points
    codes = np.zeros(len(points), dtype=int)
    titles = ["like no other"]
    names = []
    if layout.is_apart.any():
        x, _ = _centre(points[layout.is_apart])
        names.append(Name(titles[0], x, 0))  # Just above their strip.
    if len(rows := np.flatnonzero(layout.is_novel)):
        [topics] = _named(
            layout, rows, _partitions(points[rows], (_MOST_NOVEL,), _NOVEL_GRID)
        )
        names += [name._replace(text=f"new: {name.text}") for name in topics.values()]
    rows = np.flatnonzero(~layout.is_apart)
    levels = list(_partitions(points[rows], _LEVELS, _GRID))
    named = list(_named(layout, rows, levels))
    if levels:
        codes[rows] = levels[0] + 1
        titles += [
            named[0][part].text if part in named[0] else f"region {part + 1}"
            for part in range(levels[0].max() + 1)
        ]
    return Regions(
        names + by_zoom([list(own.values()) for own in named]), codes, titles
    )


def grid_cells(points: Floats, n_across: int) -> Ints:
    """Return the number of each point's cell, in a square grid over all of them."""
    sides = np.ptp(points, axis=0)
    shares = (points - points.min(axis=0)) / np.where(sides > 0, sides, 1)
    column, row = np.minimum(shares * n_across, n_across - 1).astype(int).T
    return np.asarray(row * n_across + column)


def _partitions(points: Floats, counts: tuple[int, ...], grid: int) -> Iterator[Ints]:
    """Yield each point's region, for ever more regions while the points suffice."""
    if not len(points):
        return
    cells = grid_cells(points, grid)
    sizes = np.bincount(cells)
    used = np.flatnonzero(sizes)
    if len(used) == 1:
        yield np.zeros(len(points), dtype=int)
        return
    centres = [sums_by(cells, values)[used] / sizes[used] for values in points.T]
    tree = ward(np.column_stack(centres))
    most = max(len(points) // _MEAN_SIZE, 1)
    for n_regions in counts:
        region_of = np.zeros(len(sizes), dtype=int)
        region_of[used] = fcluster(tree, min(n_regions, most), "maxclust") - 1
        yield region_of[cells]
        if n_regions >= most:
            return


def _named(
    layout: Layout, rows: Ints, levels: Iterable[Ints]
) -> Iterator[dict[int, Name]]:
    """Yield for each level the name of each region that has words, largest first.

    A word scores by its mean tf-idf in the region, less its mean around: in the whole
    map and in the region's parent, so that a finer name says something new.
    """
    documents = layout.documents
    if not documents.has_terms:
        yield from ({} for _ in levels)
        return
    read = slice(None, None, 1 + len(rows) // _MOST_READ)
    units, points = documents.word_units[rows[read]], layout.points[rows[read]]
    whole = documents.word_units[:: 1 + len(documents) // _MOST_READ]
    everywhere = row_sum(whole) / whole.shape[0]
    above = None
    for parts in (own[read] for own in levels):
        means = _means(units, parts)
        around = everywhere[means.indices]
        if above is not None:
            parent_of = np.zeros(means.shape[0], dtype=int)
            parent_of[parts], parent_means = above
            parents = parent_of[entry_rows(means)]
            around = (around + cells_of(parent_means, parents, means.indices)) / 2
        sizes = np.bincount(parts)
        named = {}
        for part in np.argsort(-sizes, kind="stable")[: (sizes >= _LEAST_NAMED).sum()]:
            own = slice(*means.indptr[part : part + 2])
            best = strongest(means.data[own] - around[own], _MOST_WORDS)
            if words := documents.words(means.indices[own][best]):
                if len(", ".join(words)) > _MOST_LETTERS:
                    words = words[: _MOST_WORDS - 1]
                named[int(part)] = Name(
                    ", ".join(words), *_centre(points[parts == part])
                )
        yield named
        above = parts, means


def _means(units: Matrix, parts: Ints) -> Matrix:
    members = graph_of(parts[:, None], parts.max() + 1).T.tocsr()
    return (normalize(members, "l1") @ units).sorted_indices()


def _centre(points: Floats) -> tuple[float, float]:
    """Return the point nearest the median, which itself may be in an empty place."""
    x, y = points[np.abs(points - np.median(points, axis=0)).sum(axis=1).argmin()]
    return float(x), float(y)
