"""Features finer than stems: words as spelled, their pairs, and their pieces."""

import re
from collections.abc import Iterable
from itertools import pairwise

import numpy as np
import pandas as pd
import regex
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.pipeline import Pipeline, make_pipeline, make_union
from sklearn.preprocessing import FunctionTransformer

from corpuscope.corpus.preprocess import Preprocessor
from corpuscope.utils.matrices import entry_rows
from corpuscope.utils.typing import Floats, Ints, Matrix

# Letters in a piece of a word: enough to mean something, and to survive a typo.
_PIECE = 4
# Counted words in the mean text. Beyond a paragraph its topic words are enough.
_SHORT = 50


def are_short(counts: Matrix) -> bool:
    """Tell whether texts have so few counted words that finer features help."""
    return bool(counts.sum() <= _SHORT * counts.shape[0])


class _EveryWord(Preprocessor):
    """Takes numbers and emoji for words too."""

    _word = regex.compile(r"\p{L}[\p{L}\p{M}]*|\p{N}+|\p{So}")
    _ascii_word = re.compile("[a-z]+|[0-9]+")


class Phrases:
    """Texts as sequences of words, read as a preprocessor would.

    With `every_word`, numbers and the language's stop words are kept too. A list of
    stop words that the user gave is still dropped.
    """

    def __init__(
        self, texts: Iterable[str], reader: Preprocessor, *, every_word: bool = True
    ) -> None:
        if every_word:
            reader = _EveryWord(**reader.get_params(deep=False))
            if isinstance(reader.stop_words, str) and reader.stop_words == "auto":
                reader.stop_words = None
        sequences, self._spellings = reader._count_words(texts)
        terms = np.array(reader._terms(self._spellings), dtype=object)
        kept = (terms != "")[sequences.indices]
        self._n_texts = sequences.shape[0]
        self._rows = entry_rows(sequences)[kept].astype(np.int32)
        self._words = sequences.indices[kept]
        numbers, self._stems = pd.factorize(terms)
        self._terms = numbers.astype(np.int32)[self._words]

    def __len__(self) -> int:
        return len(self._words)

    def spelled(self) -> list[str]:
        """Return each text as its words, with one space between them."""
        words = np.array(self._spellings, dtype=object)[self._words]
        edges = np.searchsorted(self._rows, np.arange(self._n_texts + 1))
        return [" ".join(words[start:end]) for start, end in pairwise(edges)]

    def words(self) -> Matrix:
        """Count the stems."""
        return self._counts(self._rows, self._terms)

    def unstemmed(self) -> Matrix:
        """Count the words as they are spelled."""
        return self._counts(self._rows, self._words)

    def pairs(self) -> Matrix:
        """Count each two stems in a row."""
        rows, columns, _ = self._pairs()
        return self._counts(rows, columns)

    def inherited(self, weights: pd.Series) -> tuple[Floats, Floats]:
        """Turn weights by stem into weights for the columns of `unstemmed` and `pairs`.

        A pair gets the geometric mean of its two.
        """
        by_stem = weights.reindex(self._stems, fill_value=1).to_numpy()
        by_word = np.ones(self._words.max(initial=0) + 1)
        by_word[self._words] = by_stem[self._terms]
        _, _, (first, second) = self._pairs()
        by_pair = np.sqrt(by_stem[first] * by_stem[second])
        return by_word, by_pair if len(by_pair) else np.ones(1)

    def pieces(self) -> Matrix:
        """Count the runs of a few letters within words, whose ends count as letters."""
        if not len(self):
            return self.words()
        pieces_of = _cutter().fit_transform(self._spellings)
        by_word = self.unstemmed()
        return by_word @ pieces_of[: by_word.shape[1]]

    def _pairs(self) -> tuple[Ints, Ints, tuple[Ints, Ints]]:
        """Return each pair's row and column, and each column's two stems."""
        follows = self._rows[1:] == self._rows[:-1]
        first = self._terms[:-1][follows].astype(np.int64)
        second = self._terms[1:][follows]
        columns, codes = pd.factorize(first * len(self._stems) + second)
        return self._rows[1:][follows], columns, np.divmod(codes, len(self._stems))

    def _counts(self, rows: Ints, columns: Ints) -> Matrix:
        ones = np.ones(len(rows), dtype=np.int32)
        shape = (self._n_texts, columns.max(initial=0) + 1)
        return sparse.csr_matrix((ones, (rows, columns)), shape)


def phrase_reader(preprocessor: Preprocessor) -> Pipeline:
    """Return a transformer to the tf-idf of words, pairs and pieces.

    It is slower than `Phrases`, but can go on to texts that it was not fitted on.
    """
    speller = FunctionTransformer(_spelled, kw_args={"preprocessor": preprocessor})
    words = CountVectorizer(token_pattern=r"\S+", ngram_range=(1, 2))
    weights = TfidfTransformer(sublinear_tf=True)
    return make_pipeline(speller, make_union(words, _cutter()), weights)


def _spelled(texts: Iterable[str], preprocessor: Preprocessor) -> list[str]:
    return Phrases(texts, preprocessor).spelled()


def _cutter() -> CountVectorizer:
    return CountVectorizer(analyzer="char_wb", ngram_range=(_PIECE, _PIECE))
