"""What the audit reads in a document: it depends on how much a text has to give."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from corpuscope.corpus.corpus import Corpus
from corpuscope.corpus.phrases import Phrases
from corpuscope.corpus.weighting import weigh
from corpuscope.utils.matrices import unit_rows
from corpuscope.utils.progress import track
from corpuscope.utils.typing import Matrix

# Counted words in the mean text. Beyond a paragraph its topic words are enough.
_SHORT = 50
# Words in all. Pieces take several times the memory and the time of the words.
_MOST_CUT = 2_000_000


class Features(NamedTuple):
    """Rows of length one, or of zeros for a document with nothing to read."""

    #: What the searches and the models work on.
    units: Matrix
    #: Near copies are close in each of these. They are looked for in the first.
    wordings: tuple[Matrix, ...]
    name: str


def choose_features(corpus: Corpus) -> Features:
    """Read short texts closely, and put any vectors beside the words."""
    if not corpus.has_terms:
        return Features(corpus.units, (corpus.units,), "the vectors")
    words = _of_words(corpus)
    if corpus.counted:
        return words
    # Both have rows of length one, so each has half the say.
    both = sparse.hstack([sparse.csr_matrix(corpus.units), words.units], format="csr")
    return Features(unit_rows(both), words.wordings, f"the vectors beside {words.name}")


def _of_words(corpus: Corpus) -> Features:
    if corpus.preprocessor is None or corpus.counts.sum() > _SHORT * len(corpus):
        return Features(corpus.word_units, (corpus.word_units,), "the counted words")
    phrases = Phrases(corpus.texts, corpus.preprocessor)
    kinds = [phrases.words, phrases.pairs]
    name = "all words and word pairs"
    if len(phrases) <= _MOST_CUT:
        kinds.append(phrases.pieces)
        name = "all words, word pairs and pieces of words"
    words, *finer = (count() for count in track(kinds, "Reading closely", len(kinds)))
    return Features(
        _joined(words, *map(_shared, finer)),
        (_joined(words), _joined(words, finer[0])),
        f"{name}, since the texts are short",
    )


def _shared(counts: Matrix) -> Matrix:
    """Leave out what only one document has, since no model can learn from it."""
    return counts[:, np.bincount(counts.indices, minlength=counts.shape[1]) > 1]


def _joined(*counts: Matrix) -> Matrix:
    return weigh(sparse.hstack(counts, format="csr"), "tfidf")
