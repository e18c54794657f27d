"""The profile classifier, and the committee that the first paper proposes."""

from typing import Any, Self

import numpy as np
from scipy import sparse, special

from corpuscope.category.estimator import CategoryClassifier
from corpuscope.corpus.weighting import weigh
from corpuscope.search import outliers, partitions
from corpuscope.utils.checks import check_integer, check_memory
from corpuscope.utils.matrices import (
    blocks,
    filled_units,
    members,
    membership,
    products,
    row_sum,
    unit_rows,
    with_data,
)
from corpuscope.utils.progress import busy, quietly, track
from corpuscope.utils.sampling import draw_seed
from corpuscope.utils.typing import Floats, Ints, Matrix, Seed

_ALPHA = 0.01  # As in `find_outliers`.


class ProfileClassifier(CategoryClassifier):
    """Rank categories by the cosine between their profile and a document's counts.

    A profile holds the terms that are more frequent in the category than in the
    other training documents, each weighted by its log-likelihood ratio (G squared).
    `y` is one label for each row, or a 0/1 matrix with a column for each category.

    Parameters
    ----------
    n_labels : int, optional
        With a 0/1 target, how many categories `predict` gives each document. By
        default, the mean number in training.
    drop_outliers : bool, default=False
        Leave out of each profile the documents that `find_outliers` flags.
    random_state : int or None
        Seeds the searches.

    Attributes
    ----------
    classes_ : ndarray
        The labels, or the column numbers of a 0/1 matrix.
    profiles_ : sparse matrix of shape (n_profiles, n_terms)
        Rows of length one.
    profile_classes_ : ndarray of shape (n_profiles,)
        The class of each profile.
    """

    def __init__(
        self,
        *,
        n_labels: int | None = None,
        drop_outliers: bool = False,
        random_state: Seed = None,
    ) -> None:
        self.n_labels = n_labels
        self.drop_outliers = drop_outliers
        self.random_state = random_state

    @busy("Profiling")
    def fit(self, X: Any, y: Any) -> Self:
        """Build the profiles from the counts `X`."""
        X, indicator = self._read_training(X, y)
        if self.n_labels is None:
            self._n_labels = max(1, round(indicator.nnz / X.shape[0]))
        else:
            self._n_labels = check_integer("n_labels", self.n_labels, 1)
        vectors = weigh(X, "tfidf")
        seed = draw_seed(self.random_state)
        n_categories = indicator.shape[1]
        teams = []
        for category in track(range(n_categories), "Profiling", n_categories):
            rng = np.random.default_rng([seed, category])
            rows = members(indicator, category)
            with quietly():
                if self.drop_outliers:
                    rows = _without_outliers(vectors, rows, rng)
                teams.append(self._members(vectors, rows, rng))
        parts = [rows for team in teams for rows in team]
        sizes = [len(team) for team in teams]
        totals = membership(parts, X.shape[0]) @ X
        self.profiles_ = unit_rows(log_likelihood(totals, row_sum(X)))
        self.profile_classes_ = np.repeat(self.classes_, sizes)
        self._first = np.cumsum([0, *sizes[:-1]])
        return self

    @busy("Classifying")
    def decision_function(self, X: Any) -> Floats:
        """Return each row's cosine with each category; sort a row to rank them."""
        X = self._read(X)
        check_memory(
            "The cosines",
            24 * X.shape[0] * len(self.profile_classes_),
            "Pass fewer rows.",
        )
        return self._decision(self._cosines(X))

    @busy("Classifying")
    def predict(self, X: Any) -> Any:
        """Return a label for each row, or a 0/1 matrix if `fit` was given one."""
        X = self._read(X)
        parts = blocks(X.shape[0], len(self.profile_classes_))
        cosines = (self._cosines(X[part]) for part in parts)
        if self._multilabel:
            return self._like_target(sparse.vstack(list(map(self._top, cosines))))
        return self.classes_[np.concatenate([own.argmax(axis=1) for own in cosines])]

    def _top(self, cosines: Floats) -> Matrix:
        """Mark each row's best categories, as far as they share a term with it."""
        top = np.argsort(-cosines, axis=1, kind="stable")[:, : self._n_labels]
        accepted = np.zeros(cosines.shape, dtype=bool)
        np.put_along_axis(accepted, top, True, axis=1)
        return sparse.csr_matrix(accepted & (cosines > 0))

    def _members(
        self, vectors: Matrix, rows: Ints, rng: np.random.Generator
    ) -> list[Ints]:
        """Return the documents behind each of a category's profiles."""
        return [rows]

    def _cosines(self, X: Matrix) -> Floats:
        return np.maximum.reduceat(
            products(unit_rows(X), self.profiles_), self._first, axis=1
        )


class CommitteeClassifier(ProfileClassifier):
    """A `ProfileClassifier` with one profile for each group found in a category.

    A category is as near to a document as its nearest member. The parameters and
    attributes are those of `ProfileClassifier`.
    """

    def _members(
        self, vectors: Matrix, rows: Ints, rng: np.random.Generator
    ) -> list[Ints]:
        if len(rows) < partitions.MIN_DOCUMENTS:
            return [rows]
        filled, units = filled_units(vectors[rows])
        found = partitions.split(units, rng)
        return [rows[filled[found == group]] for group in np.unique(found)] or [rows]


def log_likelihood(totals: Matrix, reference: Floats) -> Matrix:
    """Return G squared for the terms that each row uses more than the rest does."""
    size = np.repeat(row_sum(totals.T), np.diff(totals.indptr))
    here = totals.data
    everywhere = reference[totals.indices]
    total = reference.sum()
    # The two-by-two table of this term or another, in this row or the rest.
    cells = (
        (here, everywhere * size),
        (everywhere - here, everywhere * (total - size)),
        (size - here, (total - everywhere) * size),
        (total - size - everywhere + here, (total - everywhere) * (total - size)),
    )
    g2 = 2 * sum(
        special.rel_entr(seen * (margins > 0) * (seen > 0), margins / total)
        for seen, margins in cells
    )
    overused = here * total > everywhere * size * (1 + 1e-12)
    profiles = with_data(totals, np.where(overused, g2, 0)).copy()
    profiles.eliminate_zeros()
    return profiles


def _without_outliers(vectors: Matrix, rows: Ints, rng: np.random.Generator) -> Ints:
    filled, units = filled_units(vectors[rows])
    if len(filled) < outliers.MIN_DOCUMENTS:
        return rows
    flagged = outliers.judge(units, _ALPHA, rng).outlier
    return np.asarray(rows[filled[~flagged]])
