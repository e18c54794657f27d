"""Each document's nearest neighbours, found on demand and then kept."""

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from corpuscope.utils.matrices import blocks, products, top_columns
from corpuscope.utils.progress import track
from corpuscope.utils.typing import Floats, Ints, Matrix

_N_NEIGHBOURS = 10  # Twenty or forty proposed no better labels.
# In a larger corpus they come from a sample, so that the time for one is bounded.
_MOST_COMPARED = 15_000
_BLOCK_CELLS = 8_000_000  # Each block of cosines costs a pass over the whole sample.


class Neighbours:
    """The neighbours by cosine among some rows of length one."""

    def __init__(self, units: Matrix) -> None:
        self._units = units
        n = units.shape[0]
        self._compared = np.arange(0, n, 1 + (n - 1) // _MOST_COMPARED)
        self._k = min(_N_NEIGHBOURS, len(self._compared))
        #: By row, the nearest rows and the cosines with them.
        self._found: dict[int, tuple[Ints, Floats]] = {}

    def weights(self, rows: Ints) -> Matrix:
        """Return `rows` by all documents: the neighbours' cosines, which sum to one."""
        self._find(np.setdiff1d(rows, list(self._found)))
        nearest, cosines = zip(
            *map(self._found.__getitem__, rows.tolist()), strict=True
        )
        ends = np.arange(len(rows) + 1) * self._k
        parts = np.concatenate(cosines), np.concatenate(nearest), ends
        table = sparse.csr_matrix(parts, (len(rows), self._units.shape[0]))
        return normalize(table, "l1")

    def _find(self, rows: Ints) -> None:
        if not len(rows):
            return
        others = self._units[self._compared]
        parts = blocks(len(rows), len(self._compared), _BLOCK_CELLS)
        for part in track(parts, "Finding neighbours", len(parts)):
            cosines = products(self._units[rows[part]], others)
            cosines[rows[part, None] == self._compared] = 0
            best = top_columns(cosines, self._k)
            values = np.maximum(np.take_along_axis(cosines, best, axis=1), 0)
            found = zip(self._compared[best], values, strict=True)
            self._found.update(zip(rows[part].tolist(), found, strict=True))
