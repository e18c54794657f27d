"""The words of new texts that no labelled text has, which tell new topics apart."""

from collections.abc import Iterable

import numpy as np
from scipy import sparse
from sklearn.base import clone

from corpuscope.corpus.preprocess import Preprocessor
from corpuscope.corpus.weighting import weigh
from corpuscope.utils.matrices import reciprocal, scaled_rows, unit_rows
from corpuscope.utils.typing import Matrix


class UnseenWords:
    """Made from a fitted preprocessor, and its counts of the labelled texts."""

    def __init__(self, preprocessor: Preprocessor, counts: Matrix) -> None:
        self._preprocessor = preprocessor
        self._seen = {preprocessor.vocabulary_[c] for c in np.unique(counts.indices)}

    def beside(self, units: Matrix, texts: Iterable[str]) -> Matrix:
        """Add columns for them, which get their share of each text's squared length."""
        reader = clone(self._preprocessor)
        counts = reader.fit_transform(texts)
        columns = [c for c, t in enumerate(reader.vocabulary_) if t not in self._seen]
        unseen = counts[:, columns]
        share = unseen.getnnz(axis=1) * reciprocal(counts.getnnz(axis=1))
        old = scaled_rows(units, np.sqrt(1 - share))
        new = scaled_rows(unit_rows(weigh(unseen, "binary")), np.sqrt(share))
        return sparse.hstack([old, new], format="csr")
