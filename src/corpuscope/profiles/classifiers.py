"""The profile classifier, and the committee that the first paper proposes."""

from typing import Any, Self

import numpy as np
from scipy import sparse, special

from corpuscope.category.base import CategoryClassifier
from corpuscope.corpus.weighting import weigh
from corpuscope.search import groups, outliers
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
        The class that each profile speaks for.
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
        usual = max(1, round(indicator.nnz / X.shape[0]))
        self._n_labels = (
            usual
            if self.n_labels is None
            else check_integer("n_labels", self.n_labels, 1)
        )
        vectors, seed, teams = weigh(X, "tfidf"), draw_seed(self.random_state), []
        for category in track(
            range(indicator.shape[1]), "Profiling", indicator.shape[1]
        ):
            rng, rows = (
                np.random.default_rng([seed, category]),
                members(indicator, category),
            )
            with quietly():
                kept = (
                    _without_outliers(vectors, rows, rng)
                    if self.drop_outliers
                    else rows
                )
                teams.append(self._members(vectors, kept, rng))
        parts, sizes = (
            [rows for team in teams for rows in team],
            [len(team) for team in teams],
        )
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
        X, k = self._read(X), len(self.classes_)
        parts = (
            self._cosines(X[part])
            for part in blocks(X.shape[0], len(self.profile_classes_))
        )
        if not self._multilabel:
            return self.classes_[
                np.concatenate([cosines.argmax(axis=1) for cosines in parts])
            ]
        accepted = []
        for cosines in parts:
            top = np.argsort(-cosines, axis=1, kind="stable")[:, : self._n_labels]
            related = np.take_along_axis(cosines, top, axis=1) > 0
            ends = np.arange(len(top) + 1) * top.shape[1]
            accepted.append(
                sparse.csr_matrix((related.ravel(), top.ravel(), ends), (len(top), k))
            )
        stacked = sparse.vstack(accepted, format="csr")
        stacked.eliminate_zeros()
        return self._like_target(stacked)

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
        if len(rows) < groups.MIN_DOCUMENTS:
            return [rows]
        filled, units = filled_units(vectors[rows])
        found = groups.split(units, rng)
        return [rows[filled[found == group]] for group in np.unique(found)] or [rows]


def log_likelihood(totals: Matrix, reference: Floats) -> Matrix:
    """Return G squared for the terms that each row uses more than the rest does."""
    size = np.repeat(row_sum(totals.T), np.diff(totals.indptr))
    here, everywhere, total = totals.data, reference[totals.indices], reference.sum()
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
    flagged = outliers.judge(units, 0.01, rng).outlier
    return np.asarray(rows[filled[~flagged]])
