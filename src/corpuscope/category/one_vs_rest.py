"""One linear SVM for each category, of which the highest margin wins."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse
from sklearn import config_context
from sklearn.svm import LinearSVC

from corpuscope.utils.matrices import blocks, members, products, used_columns
from corpuscope.utils.progress import track
from corpuscope.utils.sampling import sample
from corpuscope.utils.svm import fit_locked
from corpuscope.utils.typing import Floats, Ints, Matrix

# The stored values that all the models together may read, in some ten seconds. In a
# larger corpus, each model sees only a sample of the documents outside its category.
_WORK = 200_000_000
_FEWEST_OTHERS = 200  # The smallest such sample.
_MOST_WEIGHTS = 20_000_000  # In all. Each model keeps its share of the largest.
_TOLERANCE = 0.1  # A finer one takes longer and picks the same winners.
_REJECTED = -1.0  # The margin of a category that had nothing to learn from.


class OneVsRest:
    """Linear SVMs, fitted on rows of length one and a 0/1 matrix of categories."""

    def __init__(
        self, units: Matrix, indicator: Matrix, seed: int, work: int = _WORK
    ) -> None:
        n_categories = indicator.shape[1]
        self._biases = np.full(n_categories, _REJECTED)
        weights = [sparse.csr_matrix((1, units.shape[1]))] * n_categories
        training = _training_rows(units, indicator, work, np.random.default_rng(seed))
        svm = LinearSVC(dual=True, tol=_TOLERANCE, random_state=0)
        for column, rows in enumerate(track(training, "Learning labels", n_categories)):
            positive = np.isin(rows, members(indicator, column))
            if positive.all() or not positive.any():
                continue
            vectors, used = used_columns(units[rows])
            with config_context(assume_finite=True, skip_parameter_validation=True):
                fit_locked(svm, vectors, positive)
            most = _MOST_WEIGHTS // n_categories
            weights[column] = _largest(svm.coef_[0], used, most, units.shape[1])
            self._biases[column] = svm.intercept_[0]
        self._weights = sparse.vstack(weights, format="csr")

    def margins(self, units: Matrix) -> Floats:
        """Return each row's margin in each category."""
        return np.asarray(products(units, self._weights) + self._biases)

    def winners(self, units: Matrix) -> tuple[Ints, Floats]:
        """Return each row's category, and two columns: its margin, and its lead."""
        best = np.empty(units.shape[0], dtype=int)
        found = np.empty((units.shape[0], 2))
        for part in blocks(len(best), len(self._biases)):
            margins = self.margins(units[part])
            best[part] = margins.argmax(axis=1)
            second, first = np.partition(margins, -2, axis=1)[:, -2:].T
            found[part] = np.column_stack([first, first - second])
        return best, found


def _training_rows(
    units: Matrix, indicator: Matrix, work: int, rng: np.random.Generator
) -> Iterator[Ints]:
    """Yield each category's rows, with the nearest others and some random ones."""
    n, n_categories = indicator.shape
    n_others = max(work * n // max(n_categories * units.size, 1), _FEWEST_OTHERS)
    if n_others >= n:
        yield from [np.arange(n)] * n_categories
        return
    half = n_others // 2
    for part in blocks(n_categories, n):
        nearness = products(indicator[:, part].T.tocsr() @ units, units)
        for column, near in enumerate(nearness, part.start):
            own = members(indicator, column)
            near[own] = -np.inf
            nearest = np.argpartition(near, -half)[-half:]
            yield np.unique(np.concatenate([own, nearest, sample(n, half, rng)]))


def _largest(weights: Floats, columns: Ints, most: int, width: int) -> Matrix:
    kept = np.flatnonzero(weights)
    if len(kept) > most:
        kept = np.sort(np.argpartition(np.abs(weights), -most)[-most:])
    return sparse.csr_matrix((weights[kept], columns[kept], [0, len(kept)]), (1, width))
