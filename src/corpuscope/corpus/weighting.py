"""Term weights, and the terms that set some documents apart."""

import numpy as np
from scipy import sparse

from corpuscope.utils.checks import check_option
from corpuscope.utils.matrices import row_sum, unit_rows, with_data
from corpuscope.utils.typing import Floats, Ints, Matrix

WEIGHTINGS = ("tfidf", "tf", "binary")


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


def strongest(weights: Floats, most: int) -> Ints:
    """Return the positions of the largest positive weights, largest first."""
    positive = np.flatnonzero(weights > 0)
    return positive[np.argsort(-weights[positive], kind="stable")[:most]]


def contrast(vectors: Matrix, rows: Ints) -> Floats:
    """Return the mean of some rows minus the mean of the others."""
    inside = row_sum(vectors[rows])
    others = vectors.shape[0] - len(rows)
    return inside / max(len(rows), 1) - (row_sum(vectors) - inside) / max(others, 1)
