"""The Forward Search as the paper states it, with no thought for speed."""

from fractions import Fraction

import numpy as np


def textbook_search(vectors, start):
    """Yield each step's subset and dissimilarities, for a sparse matrix."""
    lengths = np.sqrt(np.asarray(vectors.multiply(vectors).sum(axis=1)).ravel())
    subset = np.array(start)
    for m in range(len(start), vectors.shape[0]):
        centroid = np.asarray(vectors[subset].sum(axis=0)).ravel() / m
        d = 1 - vectors @ centroid / (lengths * np.linalg.norm(centroid))
        yield subset, d
        subset = np.argsort(d.round(12), kind="stable")[: m + 1]


def rational_subsets(counts, start):
    """Yield each step's subset in exact arithmetic, where a tie is truly a tie."""
    subset = sorted(start)
    for m in range(len(start), len(counts)):
        yield subset
        products = counts @ counts[subset].sum(axis=0)
        keys = [
            (not row.any(), -Fraction(int(p * abs(p)), int(row @ row) or 1), i)
            for i, (row, p) in enumerate(zip(counts, products, strict=True))
        ]
        subset = sorted(i for *_, i in sorted(keys)[: m + 1])
