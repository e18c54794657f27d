"""The features that the audit uses. Short texts get finer ones than long texts."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from corpuscope.corpus.indexed import IndexedCorpus
from corpuscope.corpus.phrases import Phrases, are_short
from corpuscope.corpus.weighting import weigh
from corpuscope.utils.matrices import unit_rows
from corpuscope.utils.progress import busy
from corpuscope.utils.typing import Matrix

# Words in all, up to which texts get pairs of words, and pieces of words too. Each
# step multiplies the time and the memory, for less gain than the one before.
_MOST_PAIRED = 10_000_000
_MOST_CUT = 2_000_000


class Features(NamedTuple):
    """Rows of length one, or of zeros for a document with nothing to read."""

    #: What the searches and the models work on.
    units: Matrix
    #: For finding near duplicates, which are close in each. The first is hashed.
    wordings: tuple[Matrix, ...]
    name: str


@busy("Choosing features")
def choose_features(corpus: IndexedCorpus) -> Features:
    """Return the features of the words, with any vectors beside them."""
    if not corpus.has_terms:
        return Features(corpus.units, (corpus.units,), "the vectors")
    words = _of_words(corpus)
    if corpus.counted:
        return words
    # Both have rows of length one, so they weigh the same.
    both = sparse.hstack([sparse.csr_matrix(corpus.units), words.units], format="csr")
    return Features(unit_rows(both), words.wordings, f"the vectors beside {words.name}")


def _of_words(corpus: IndexedCorpus) -> Features:
    if corpus.preprocessor is None or not are_short(corpus.counts):
        return Features(corpus.word_units, (corpus.word_units,), "the counted words")
    phrases = Phrases(corpus.texts, corpus.preprocessor)
    words = phrases.words()
    wordings = [_joined(words)]
    units = wordings[0]
    name = "all words"
    if len(phrases) <= _MOST_PAIRED:
        finer = [phrases.pairs()]
        wordings.append(_joined(words, *finer))
        name = "all words and word pairs"
        if len(phrases) <= _MOST_CUT:
            finer.append(phrases.pieces())
            name = "all words, word pairs and pieces of words"
        units = _joined(words, *map(_shared, finer))
    return Features(units, tuple(wordings), f"{name}, since the texts are short")


def _shared(counts: Matrix) -> Matrix:
    """Leave out what only one document has, since no model can learn from it."""
    return counts[:, np.bincount(counts.indices, minlength=counts.shape[1]) > 1]


def _joined(*counts: Matrix) -> Matrix:
    return weigh(sparse.hstack(counts, format="csr"), "tfidf")
