"""The words that set some documents apart from others."""

import numpy as np

from corpuscope.corpus.corpus import Corpus
from corpuscope.utils.matrices import row_sum
from corpuscope.utils.typing import Floats, Ints, Matrix


def strongest(weights: Floats, most: int) -> Ints:
    """Return the positions of the largest positive weights, largest first."""
    positive = np.flatnonzero(weights > 0)
    return positive[np.argsort(-weights[positive], kind="stable")[:most]]


def contrast(vectors: Matrix, rows: Ints) -> Floats:
    """Return the mean of some rows minus the mean of the others."""
    inside = row_sum(vectors[rows])
    others = vectors.shape[0] - len(rows)
    return inside / max(len(rows), 1) - (row_sum(vectors) - inside) / max(others, 1)


def distinctive_words(corpus: Corpus, rows: Ints, most: int = 8) -> tuple[str, ...]:
    """Return the words that weigh more in some rows than in the others."""
    if not corpus.has_terms:
        return ()
    return corpus.words(strongest(contrast(corpus.word_units, rows), most))
