"""Operations that treat sparse counts and dense embeddings alike."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import row_norms

from corpuscope.utils.typing import Bools, Floats, Ints, Matrix


def dense(matrix: Matrix) -> Floats:
    """Return a matrix as an array."""
    return np.asarray(matrix.toarray() if sparse.issparse(matrix) else matrix)


def norms(matrix: Matrix) -> Floats:
    """Return the length of each row."""
    return np.asarray(row_norms(matrix) if matrix.shape[0] else [], dtype=float)


def reciprocal(values: Floats) -> Floats:
    """Return ``1 / values``, with zero where a value is not positive."""
    return np.asarray(1 / np.where(values > 0, values, np.inf))


def with_data(matrix: Matrix, data: Floats) -> Matrix:
    """Return a CSR matrix with the pattern of `matrix` and other values."""
    return sparse.csr_matrix((data, matrix.indices, matrix.indptr), matrix.shape)


def entry_rows(matrix: Matrix) -> Ints:
    """Return the row of each stored value of a CSR matrix."""
    return np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))


def highest_entries(matrix: Matrix, *values: Floats) -> Ints:
    """Return the entry with the highest value in each row of a CSR matrix that has any.

    Further values break ties, and then the first entry wins.
    """
    sizes = np.diff(matrix.indptr)
    starts, sizes = matrix.indptr[:-1][sizes > 0], sizes[sizes > 0]
    is_best = np.ones(matrix.nnz, dtype=bool)
    for own in values:
        rivals = np.where(is_best, own, -np.inf)
        is_best &= rivals == np.repeat(np.maximum.reduceat(rivals, starts), sizes)
    entries = np.flatnonzero(is_best)
    return np.asarray(entries[np.searchsorted(entries, starts)])


def highest_columns(matrix: Matrix, *tiebreaks: Floats) -> Ints:
    """Return the column of each row's highest stored value, or -1 if it has none."""
    columns = np.full(matrix.shape[0], -1)
    entries = highest_entries(matrix, matrix.data, *tiebreaks)
    columns[np.diff(matrix.indptr) > 0] = matrix.indices[entries]
    return columns


def top_columns(values: Floats, k: int) -> Ints:
    """Return the columns of up to `k` highest values in each row, the highest first."""
    k = min(k, values.shape[1])
    # From the other end, numpy takes six times as long for rows that are mostly zeros.
    negated = -values
    top = np.argpartition(negated, k - 1, axis=1)[:, :k]
    order = np.argsort(np.take_along_axis(negated, top, axis=1), axis=1, kind="stable")
    return np.take_along_axis(top, order, axis=1)


def cells_of(matrix: Matrix, rows: Ints, columns: Ints) -> Floats:
    """Return the value of a sparse matrix at each pair of a row and a column."""
    # SciPy fails on positions that were unpickled, and so do not own their memory.
    return dense(matrix[rows.copy(), columns.copy()]).ravel()


def only(matrix: Matrix, kept: Bools) -> Matrix:
    """Return a CSR matrix with some of its stored values, zeros among them."""
    ends = np.append(0, np.cumsum(kept))[matrix.indptr]
    parts = matrix.data[kept], matrix.indices[kept], ends
    return sparse.csr_matrix(parts, matrix.shape)


def sums_by(group: Ints, values: Floats | Bools, n_groups: int = 0) -> Floats:
    """Add up the values of each group, which is a number from zero."""
    return np.bincount(group, values, n_groups).astype(float, copy=False)


def softmax_by(log_odds: Floats, group: Ints) -> Floats:
    """Return chances that sum to one in each group. A group's values are neighbours."""
    starts = np.flatnonzero(np.diff(group, prepend=-1))
    sizes = np.diff(starts, append=len(group))
    odds = np.exp(log_odds - np.repeat(np.maximum.reduceat(log_odds, starts), sizes))
    return np.asarray(odds / np.repeat(np.add.reduceat(odds, starts), sizes))


def scaled_rows(matrix: Matrix, scale: Floats) -> Matrix:
    """Multiply each row of an array or a CSR matrix by its own number."""
    if sparse.issparse(matrix):
        return with_data(matrix, matrix.data * np.repeat(scale, np.diff(matrix.indptr)))
    return matrix * scale[:, None]


def unit_rows(matrix: Matrix) -> Matrix:
    """Scale each row to length one. Rows of zeros stay as they are."""
    return scaled_rows(matrix, reciprocal(norms(matrix)))


def used_columns(matrix: Matrix) -> tuple[Matrix, Ints]:
    """Drop the columns of zeros. Also return the positions of those that stay."""
    if not sparse.issparse(matrix) or matrix.nnz == 0:
        return matrix, np.arange(matrix.shape[1])
    used = np.zeros(matrix.shape[1], dtype=bool)
    used[matrix.indices] = True
    columns = np.flatnonzero(used)
    position = np.empty(len(used), dtype=matrix.indices.dtype)
    position[columns] = np.arange(len(columns))
    parts = (matrix.data, position[matrix.indices], matrix.indptr)
    return sparse.csr_matrix(parts, (matrix.shape[0], len(columns))), columns


def products(left: Matrix, right: Matrix) -> Floats:
    """Return ``left @ right.T`` as an array.

    Most multiplications between texts come from a few frequent terms, so those
    columns go through BLAS and only the rest through the sparse product.
    """
    if not sparse.issparse(left) or left.nnz * right.nnz < 1e7:
        return dense(left @ right.T)
    width = left.shape[1]
    if right.shape[0] * width <= left.nnz:  # A few rows, such as centroids.
        return np.asarray(left @ dense(right.T))
    pairs = np.bincount(left.indices, minlength=width) * np.bincount(
        right.indices, minlength=width
    )
    frequent = pairs > left.shape[0] * right.shape[0] / 200
    common = dense(left[:, frequent])
    # BLAS does half the work when it sees the same array twice.
    result = common @ (common if right is left else dense(right[:, frequent])).T
    rare_left = left[:, ~frequent]
    rare_right = right[:, ~frequent].T.tocsr()
    for part in blocks(len(result), result.shape[1], 500_000):
        result[part] += dense(rare_left[part] @ rare_right)
    return result


def row_sum(matrix: Matrix) -> Floats:
    """Add the rows together."""
    return np.asarray(matrix.sum(axis=0), dtype=float).ravel()


def members(indicator: Matrix, column: int) -> Ints:
    """Return the rows that are set in one column of a CSC matrix."""
    start, stop = indicator.indptr[column : column + 2]
    return np.asarray(indicator.indices[start:stop])


def blocks(total: int, width: int, cells: int = 4_000_000) -> list[slice]:
    """Cut `total` rows of `width` cells into slices of bounded size."""
    size = max(1, cells // max(width, 1))
    return [slice(start, min(start + size, total)) for start in range(0, total, size)]


def membership(sets: Sequence[Ints], n: int) -> Matrix:
    """Return a 0/1 matrix with one row for each set of positions below `n`."""
    ends = np.cumsum([0, *map(len, sets)])
    return sparse.csr_matrix(
        (np.ones(ends[-1]), np.concatenate(sets), ends), (len(sets), n)
    )


def filled_units(vectors: Matrix) -> tuple[Ints, Matrix]:
    """Return the rows that are not empty, and their unit vectors."""
    filled = np.flatnonzero(norms(vectors) > 0)
    return filled, unit_rows(used_columns(vectors[filled])[0])
