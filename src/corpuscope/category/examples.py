"""Labelled documents as vectors to learn from, and new documents in the same space."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import clone

from corpuscope.corpus.indexed import IndexedCorpus
from corpuscope.corpus.phrases import are_short, phrase_reader
from corpuscope.corpus.preprocess import Preprocessor
from corpuscope.corpus.values import as_matrix, clean_texts
from corpuscope.corpus.weighting import tidy, weigh
from corpuscope.utils.matrices import members, reciprocal, scaled_rows, unit_rows
from corpuscope.utils.sampling import sample
from corpuscope.utils.typing import Ints, Matrix

# The documents to learn from, shared among the categories.
_MOST_EXAMPLES = 100_000
_ENOUGH_EXAMPLES = 1500  # No category is cut below this.


class Examples:
    """Some labelled rows of a corpus. It can be pickled, and holds no texts.

    Attributes
    ----------
    units : matrix
        One row of length one for each example.
    indicator : sparse matrix
        Their categories.
    """

    def __init__(self, corpus: IndexedCorpus, rows: Ints, seed: int) -> None:
        rows = rows[_sampled(corpus.indicator[rows], np.random.default_rng(seed))]
        self.indicator = corpus.indicator[rows]
        self._idf = corpus.idf if corpus.counted else None
        self._preprocessor = corpus.preprocessor if corpus.counted else None
        self._phrases = None
        counts = corpus.matrix[rows]
        if self._preprocessor is not None:
            vocabulary = self._preprocessor.vocabulary_
            self._terms = {vocabulary[column] for column in np.unique(counts.indices)}
        if self._preprocessor is not None and counts.nnz and are_short(counts):
            self._phrases = phrase_reader(self._preprocessor)
            self.units = self._phrases.fit_transform([corpus.texts[r] for r in rows])
        else:
            self.units = self._weighed(counts)

    def transform_rows(self, corpus: IndexedCorpus, rows: Ints) -> Matrix:
        """Return unit vectors for other documents of the examples' corpus."""
        if self._phrases is None:
            return self._weighed(corpus.matrix[rows])
        return self.transform([corpus.texts[row] for row in rows])

    def transform(self, documents: Any) -> Matrix:
        """Return unit vectors for texts, or for rows if there is no preprocessor.

        Texts get extra columns for the words that no example has.
        """
        if self._preprocessor is not None:
            return self._transform_texts(clean_texts(documents), self._preprocessor)
        matrix = as_matrix(documents)
        if (width := matrix.shape[1]) != self.units.shape[1]:
            raise ValueError(
                f"The rows have {width:,} columns, and the corpus had "
                f"{self.units.shape[1]:,}."
            )
        return self._weighed(matrix)

    def known_columns(self, units: Matrix) -> Matrix:
        """Leave out the extra columns that `transform` adds for unseen words."""
        return units[:, : self.units.shape[1]]

    def _transform_texts(self, texts: Sequence[str], fitted: Preprocessor) -> Matrix:
        if not texts:
            return self.units[:0]
        if self._phrases is None:
            units = self._weighed(fitted.transform(texts))
        else:
            units = self._phrases.transform(texts)

        # Unseen words tell new topics apart. They get their share of a squared length.
        reader = clone(fitted)
        counts = reader.fit_transform(texts)
        columns = [c for c, t in enumerate(reader.vocabulary_) if t not in self._terms]
        unseen = counts[:, columns]
        share = unseen.getnnz(axis=1) * reciprocal(counts.getnnz(axis=1))
        old = scaled_rows(units, np.sqrt(1 - share))
        new = scaled_rows(unit_rows(weigh(unseen, "binary")), np.sqrt(share))
        return sparse.hstack([old, new], format="csr")

    def _weighed(self, matrix: Matrix) -> Matrix:
        if self._idf is None:
            return unit_rows(matrix)
        return weigh(tidy(matrix), "tfidf", self._idf)


def _sampled(indicator: Matrix, rng: np.random.Generator) -> Ints:
    """Return the rows to learn from: all, unless some categories are very large."""
    n_categories = indicator.shape[1]
    most = max(_MOST_EXAMPLES // n_categories, _ENOUGH_EXAMPLES)
    rows_of = (members(indicator, column) for column in range(n_categories))
    kept = [rows[sample(len(rows), most, rng)] for rows in rows_of]
    return np.unique(np.concatenate(kept))
