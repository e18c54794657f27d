"""The words that tell two sets of documents apart."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.base import clone

from corpuscope.category.presence import presence_of
from corpuscope.corpus.indexed import IndexedCorpus
from corpuscope.corpus.phrases import are_short
from corpuscope.corpus.weighting import strongest
from corpuscope.utils.matrices import reciprocal, row_sum
from corpuscope.utils.typing import Floats, Ints, Matrix

_MOST_WORDS = 15  # For each side.
_LEAST_Z = 3  # Among hundreds of words, chance alone gives some a smaller one.
_MOST_REREAD = 20_000  # Short texts that can be counted again in under a second.


class Word(NamedTuple):
    """A word, with the shares of each side's documents that have it."""

    word: str
    here: float
    there: float
    rows: Ints


def telling_words(
    corpus: IndexedCorpus, first: Ints, second: Ints
) -> tuple[list[Word], list[Word]]:
    """Return each side's words, by the z score of the difference in their shares."""
    if not (corpus.has_terms and len(first) and len(second)):
        return [], []
    rows = np.append(first, second)
    counts, spellings = _counted(corpus, rows)
    present = presence_of(counts)
    here = row_sum(present[: len(first)]) / len(first)
    there = row_sum(present[len(first) :]) / len(second)
    pooled = row_sum(present) / len(rows)
    variance = pooled * (1 - pooled) * (1 / len(first) + 1 / len(second))
    z = (here - there) * reciprocal(np.sqrt(variance))

    def words(scores: Floats) -> list[Word]:
        return [
            Word(spellings[t], here[t], there[t], rows[present[:, t].nonzero()[0]])
            for t in strongest(scores - _LEAST_Z, _MOST_WORDS)
        ]

    return words(z), words(-z)


def frame_of(sides: tuple[list[Word], list[Word]]) -> pd.DataFrame:
    """Return both sides' words, from the most telling of one to that of the other."""
    words = [word[:3] for word in (*sides[0], *reversed(sides[1]))]
    return pd.DataFrame(words, columns=["word", "here", "there"]).set_index("word")


def _counted(corpus: IndexedCorpus, rows: Ints) -> tuple[Matrix, tuple[str, ...]]:
    """Count short texts with their stop words, since they may differ only in those."""
    counts = corpus.counts[rows]
    reader = corpus.preprocessor
    if reader is None:
        return counts, corpus.vocabulary
    has_own_list = not isinstance(reader.stop_words, str)
    if has_own_list or len(rows) > _MOST_REREAD or not are_short(counts):
        return counts, reader.spellings_
    reader = clone(reader).set_params(stop_words=None)
    return reader.fit_transform([corpus.texts[row] for row in rows]), reader.spellings_
