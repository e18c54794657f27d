"""Term weights."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils import check_array

from corpuscope.utils.checks import check_option
from corpuscope.utils.matrices import unit_rows, with_data
from corpuscope.utils.typing import Floats, Matrix

WEIGHTINGS = ("tfidf", "tf", "binary")


def as_matrix(values: Any) -> Matrix:
    """Check a user's matrix, and return it as tidy CSR or as an array of floats."""
    if hasattr(values, "to_numpy") and np.ndim(column := np.asarray(values)) == 1:
        values = column
    if isinstance(values, np.ndarray) and values.ndim == 1 and values.dtype == object:
        values = stacked(values)
    matrix = check_array(values, accept_sparse="csr", dtype=float, input_name="matrix")
    return tidy(matrix) if sparse.issparse(matrix) else matrix


def stacked(cells: Iterable[Any]) -> Floats:
    """Return a column of vectors as a matrix. A vector may be printed, as in CSV."""
    rows: list[Floats] = []
    for number, cell in enumerate(cells, 1):
        parts = re.findall(r"[^][(),;\s]+", cell) if isinstance(cell, str) else cell
        try:
            row = np.asarray(parts, dtype=float)
        except (TypeError, ValueError):
            row = np.empty(0)
        if row.ndim != 1 or not row.size or (rows and row.size != rows[0].size):
            wanted = (
                f"{rows[0].size:,} numbers, as the first has" if rows else "numbers"
            )
            raise ValueError(
                f"Document number {number:,} needs a vector of {wanted}, not "
                f"{cell!r:.60}."
            )
        rows.append(row)
    return np.array(rows)


def tidy(matrix: Matrix) -> Matrix:
    """Return a CSR copy that stores each non-zero cell exactly once."""
    matrix = sparse.csr_matrix(matrix, copy=True)
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    return matrix


def holds_counts(matrix: Matrix) -> bool:
    """Tell term counts from other vectors: counts are whole and not negative."""
    values = matrix.data if sparse.issparse(matrix) else matrix
    return bool((values >= 0).all() and (values == np.floor(values)).all())


def inverse_frequency(counts: Matrix) -> Floats:
    """Return the smoothed inverse document frequency of each term."""
    frequency = np.bincount(counts.indices, minlength=counts.shape[1])
    return np.asarray(1 + np.log((1 + counts.shape[0]) / (1 + frequency)))


def weigh(counts: Matrix, weighting: str, idf: Floats | None = None) -> Matrix:
    """Weight counts as "tf", "binary", or sublinear "tfidf" with unit rows."""
    check_option("weighting", weighting, WEIGHTINGS)
    if weighting == "tf":
        return with_data(counts, counts.data.astype(float))
    if weighting == "binary":
        return with_data(counts, np.ones(counts.nnz))
    idf = inverse_frequency(counts) if idf is None else idf
    damped = np.where(counts.data >= 1, 1 + np.log(counts.data), counts.data)
    return unit_rows(with_data(counts, damped * idf[counts.indices]))
