"""The synthetic collection of Turchi, Perrotta, Riani and Cerioli (2013)."""

import numpy as np
from scipy import sparse

from corpuscope.corpus.corpus import Corpus, indexed
from corpuscope.utils.checks import MAX_DOCUMENTS, check_integer
from corpuscope.utils.progress import busy
from corpuscope.utils.sampling import generator
from corpuscope.utils.typing import Seed

_COSINE = 0.8


@busy("Drawing words")
def make_zipf(
    shuffled: int = 0,
    *,
    n_documents: int = 100,
    n_terms: int = 119_112,
    random_state: Seed = 0,
) -> Corpus:
    """Draw documents from one Zipf distribution, with outliers if you wish.

    The documents are just long enough for two of them to have a cosine near 0.8
    on raw counts.

    Parameters
    ----------
    shuffled : int, default=0
        The last so many documents have their columns shuffled.
    n_documents : int, default=100
        The number of rows.
    n_terms : int, default=119112
        The number of columns.
    random_state : int or None, default=0
        The seed.

    Returns
    -------
    Corpus
        One category, "zipf". The titles say which documents were shuffled.
    """
    check_integer("n_documents", n_documents, 1, MAX_DOCUMENTS)
    check_integer("n_terms", n_terms, 2, 10_000_000)
    check_integer("shuffled", shuffled, 0, n_documents)
    rng = generator(random_state)
    frequency = 1 / np.arange(1, n_terms + 1)
    frequency /= frequency.sum()
    # Two draws of length L have a cosine near L s / (L s + 1 - s), with s = sum p^2.
    s = float(frequency @ frequency)
    length = round(_COSINE / (1 - _COSINE) * (1 - s) / s)
    words = rng.choice(n_terms, (n_documents, length), p=frequency)
    first = n_documents - shuffled
    for row in range(first, n_documents):
        words[row] = rng.permutation(n_terms)[words[row]]
    parts = (np.ones(words.size), words.ravel(), np.arange(n_documents + 1) * length)
    corpus = Corpus.from_matrix(
        sparse.csr_matrix(parts, (n_documents, n_terms)),
        ["zipf"] * n_documents,
        titles=["ordinary unit"] * first + ["shuffled unit"] * shuffled,
        kind="counts",
    )
    if isinstance(random_state, int):
        sizes = {"shuffled": shuffled, "n_documents": n_documents, "n_terms": n_terms}
        indexed(corpus).origin.recipe = (
            "datasets.make_zipf",
            sizes | {"random_state": random_state},
        )
    return corpus
