"""Every document's nearest neighbours, in time that grows linearly with their number.

Among few documents the search is exact. Many are first sorted into overlapping cells
by k-means, and each is compared only with those in its own cell: an inverted file.
"""

from collections.abc import Generator
from typing import NamedTuple

import numpy as np
from scipy import sparse

from corpuscope.utils.matrices import blocks, products, top_columns, unit_rows
from corpuscope.utils.sampling import sample
from corpuscope.utils.typing import Ints, Matrix

#: In place of a neighbour, where fewer documents than wanted have a positive cosine.
NONE = -1

_MOST_EXACT = 500_000_000  # Pairs, which take several seconds to compare.
_CELL_SIZE = 4000  # On average. No cell may have more than three times as many.
_CELLS_EACH = 4  # A document is in so many, since its neighbours may be over a border.
_ROUNDS = 4  # Of k-means. The cells need not be good clusters.
_MOST_CLUSTERED = 15_000
_BLOCK_CELLS = 8_000_000  # Each block of cosines costs a pass over all candidates.


class Cell(NamedTuple):
    """Some rows of the queries, and the rows of the base to compare them with."""

    queries: Ints
    candidates: Ints


def nearest(
    queries: Matrix, base: Matrix, k: int, rng: np.random.Generator, *, are_first: bool
) -> Generator[float, None, Ints]:
    """Yield the share that is done, and return `k` rows of `base` for each query.

    Both have rows of length one, and the nearest comes first. If the queries
    `are_first` in `base`, none is its own neighbour.
    """
    n_queries, n_base = queries.shape[0], base.shape[0]
    cells = [Cell(np.arange(n_queries), np.arange(n_base))]
    if n_queries * n_base > _MOST_EXACT and n_base > _CELL_SIZE:
        cells = yield from _cells(queries, base, rng)
    found = np.full((n_queries, k), NONE)
    n_done = 0
    for rows, candidates in cells:
        if not len(candidates):
            continue
        others = base[candidates]
        for part in blocks(len(rows), len(candidates), _BLOCK_CELLS):
            cosines = products(queries[rows[part]], others)
            if are_first:
                cosines[rows[part, None] == candidates] = 0
            best = top_columns(cosines, k)
            is_near = np.take_along_axis(cosines, best, axis=1) > 0
            neighbours = np.where(is_near, candidates[best], NONE)
            found[rows[part], : best.shape[1]] = neighbours
            n_done += len(best)
            yield n_done / n_queries
    return found


def graph_of(neighbours: Ints, n_base: int) -> Matrix:
    """Return a 0/1 matrix with a row for each query, and a column for each base row."""
    is_found = neighbours != NONE
    ends = np.append(0, np.cumsum(is_found.sum(axis=1)))
    parts = np.ones(ends[-1]), neighbours[is_found], ends
    return sparse.csr_matrix(parts, (len(neighbours), n_base))


def _cells(
    queries: Matrix, base: Matrix, rng: np.random.Generator
) -> Generator[float, None, list[Cell]]:
    n_base = base.shape[0]
    n_cells = _CELLS_EACH * n_base // _CELL_SIZE
    clustered = base[sample(n_base, _MOST_CLUSTERED, rng)]
    assigned: Ints = rng.integers(n_cells, size=(clustered.shape[0], 1))
    for _ in range(_ROUNDS):
        centroids = unit_rows(graph_of(assigned, n_cells).T.tocsr() @ clustered)
        centroids = centroids.astype(base.dtype)
        assigned = yield from _nearest_cells(clustered, centroids, 1)
    of_base = yield from _nearest_cells(base, centroids, _CELLS_EACH)
    of_queries = yield from _nearest_cells(queries, centroids, 1)
    cells = []
    for cell in range(n_cells):
        # Those for which it is the nearest cell come first, and so are left out last.
        _, candidates = np.nonzero(np.equal(of_base.T, cell))
        kept = np.sort(candidates[: 3 * _CELL_SIZE])
        cells.append(Cell(np.flatnonzero(of_queries == cell), kept))
    return cells


def _nearest_cells(
    units: Matrix, centroids: Matrix, k: int
) -> Generator[float, None, Ints]:
    found = []
    for part in blocks(units.shape[0], centroids.shape[0], _BLOCK_CELLS // 8):
        found.append(top_columns(products(units[part], centroids), k))
        yield 0
    return np.vstack(found)
