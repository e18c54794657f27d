"""A matrix as the user gives it: its shape, and what it holds."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils import check_array

from corpuscope.corpus.weighting import holds_counts, tidy
from corpuscope.utils.checks import check_option
from corpuscope.utils.typing import Floats, Matrix

KINDS = ("counts", "vectors")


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


def kind_of(
    matrix: Matrix, told: str | None, has_terms: bool
) -> tuple[str, tuple[str, ...]]:
    """Check what a matrix was said to hold, or else judge that. Return any note too."""
    whole = holds_counts(matrix)
    if told is not None:
        check_option("kind", told, KINDS)
        if told == "counts" and not whole:
            raise ValueError(
                "Term counts are whole numbers and not negative. For weighted terms "
                'or embeddings, pass kind="vectors".'
            )
        return told, ()
    if whole and not has_terms:
        return "counts", (
            "Took the matrix for term counts, since it holds whole numbers. Pass "
            'kind="counts" to confirm that, or kind="vectors".',
        )
    if has_terms and not whole:
        return "vectors", (
            "Took the matrix for vectors and left the vocabulary unused, since it "
            "holds fractions or negative numbers. Term counts would give words.",
        )
    return "counts" if whole else "vectors", ()


def terms_of(vocabulary: Iterable[str] | None, width: int) -> tuple[str, ...]:
    """Return the term of each column of counts."""
    if vocabulary is None:
        return tuple(f"term {column}" for column in range(width))
    if len(terms := tuple(map(str, vocabulary))) != width:
        raise ValueError(
            f"The matrix has {width:,} columns but the vocabulary has "
            f"{len(terms):,} terms. Give one term for each column."
        )
    return terms
