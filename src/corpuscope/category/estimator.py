"""The classifiers' base class: input checks, and targets of one label or several."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets, type_of_target
from sklearn.utils.validation import (
    check_is_fitted,
    check_non_negative,
    column_or_1d,
    validate_data,
)

from corpuscope.category.presence import check_categories
from corpuscope.corpus.weighting import tidy
from corpuscope.utils.typing import Floats, Matrix


class CategoryClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A classifier with one model for each category."""

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.input_tags.positive_only = self._needs_counts()
        tags.classifier_tags.multi_label = True
        # scikit-learn scores on two Gaussian columns, which are nothing like words.
        tags.classifier_tags.poor_score = True
        return tags

    def _needs_counts(self) -> bool:
        return True

    def _read_training(self, X: Any, y: Any) -> tuple[Matrix, Matrix]:
        """Return the matrix, and the target as a sparse 0/1 matrix."""
        X, y = validate_data(
            self, X, y, accept_sparse="csr", dtype=float, multi_output=True
        )
        self._multilabel = type_of_target(y) == "multilabel-indicator"
        if not self._multilabel:
            check_classification_targets(y)
        self._sparse_target = sparse.issparse(y)
        self._target_type = y.dtype
        if self._multilabel:
            self.classes_ = np.arange(y.shape[1])
            indicator = tidy(y).astype(bool).tocsc()
        else:
            self.classes_, columns = np.unique(
                column_or_1d(y, warn=True), return_inverse=True
            )
            cells = (
                np.ones(len(columns), dtype=bool),
                (np.arange(len(columns)), columns),
            )
            indicator = sparse.csc_matrix(cells)
        check_categories(tuple(self.classes_.tolist()))
        return self._tidy(X), indicator

    def _read(self, X: Any) -> Matrix:
        check_is_fitted(self)
        return self._tidy(
            validate_data(self, X, accept_sparse="csr", dtype=float, reset=False)
        )

    def _tidy(self, X: Matrix) -> Matrix:
        if self._needs_counts():
            check_non_negative(
                X, f"{type(self).__name__}, which needs term counts here"
            )
        return tidy(X) if self._needs_counts() or sparse.issparse(X) else X

    def _decision(self, scores: Floats) -> Floats:
        """Follow scikit-learn in giving two classes a single column."""
        binary = len(self.classes_) == 2 and not self._multilabel
        return scores[:, 1] - scores[:, 0] if binary else scores

    def _like_target(self, accepted: Matrix) -> Matrix:
        accepted = accepted.tocsr().astype(self._target_type)
        return accepted if self._sparse_target else accepted.toarray()
