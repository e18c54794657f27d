"""Products between rows as integers, so that sums do not depend on their order."""

import numpy as np
from scipy import sparse

from corpuscope.utils.matrices import blocks, dense, norms, products, reciprocal
from corpuscope.utils.typing import Floats, Ints, Matrix

#: The most products to hold at once: 200 MB, or all those of 5,000 documents.
MAX_CELLS = 25_000_000


class Gram:
    """Row j holds the product of vector j with every unit vector, in fixed point.

    Summed over a subset, the rows rank all documents by cosine with its centroid.
    Column i is lowered by i times `handicap`, a little more than rounding can add,
    so that the lower row wins a true tie. Empty documents rank below all others.
    """

    def __init__(self, vectors: Matrix) -> None:
        n = vectors.shape[0]
        self.lengths = norms(vectors)
        self.scale = 2.0**60 / self.lengths.sum()
        self.handicap = 2 + int(self.scale * self.lengths.max() * 2.0**-49)
        self._vectors = vectors
        self._slot: Ints | None = None
        if n * n <= MAX_CELLS:
            self._held = self._fixed(products(vectors, vectors), np.arange(n))
            return
        self._held = np.empty((max(MAX_CELLS // n, 1), n), dtype=np.int64)
        self._slot = np.full(n, -1)
        self._owner = np.full(len(self._held), -1)
        self._next = 0
        transposed = vectors.T
        self._transposed = (
            transposed.tocsr() if sparse.issparse(vectors) else transposed
        )

    def rows(self, wanted: Ints) -> Ints:
        """Return a copy of some rows, computing those that are not held."""
        if self._slot is None:
            return self._held.take(wanted, axis=0)
        slots = self._slot[wanted]
        found = self._held.take(slots, axis=0)
        if (absent := slots < 0).any():
            missing, inverse = np.unique(wanted[absent], return_inverse=True)
            fresh = self._fixed(
                dense(self._vectors[missing] @ self._transposed), missing
            )
            found[absent] = fresh[inverse]
            self._hold(self._slot, missing[: len(self._held)], fresh[: len(self._held)])
        return found

    def product(self, sums: Ints, columns: Ints, m: int | Ints) -> Floats:
        """Turn sums over `m` rows, taken at some columns, back into products."""
        return np.asarray((sums + columns * (self.handicap * m)) / self.scale)

    def _hold(self, slot: Ints, rows: Ints, values: Ints) -> None:
        """Cache new rows in place of the oldest, since runs need the same rows."""
        places = (self._next + np.arange(len(rows))) % len(self._held)
        self._next += len(rows)
        evicted = self._owner[places]
        slot[evicted[evicted >= 0]] = -1
        self._held[places] = values
        self._owner[places] = rows
        slot[rows] = places

    def _fixed(self, values: Floats, rows: Ints) -> Ints:
        """Convert in place, so that the matrix is never held twice."""
        n = len(self.lengths)
        values[:, self.lengths == 0] = -self.lengths[rows, None]
        factors = self.scale * np.where(self.lengths > 0, reciprocal(self.lengths), 1)
        lowered = self.handicap * (np.arange(n) + n * (self.lengths == 0))
        fixed = values.view(np.int64)
        for part in blocks(len(rows), n, 50_000):
            scaled = (values[part] * factors).astype(np.int64)
            np.subtract(scaled, lowered, out=fixed[part])
        return fixed
