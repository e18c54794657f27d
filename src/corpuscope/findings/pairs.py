"""Documents that say the same, found without comparing all pairs."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from corpuscope.corpus.corpus import Corpus
from corpuscope.utils.matrices import blocks, norms, unit_rows
from corpuscope.utils.progress import track
from corpuscope.utils.typing import Bools, Floats, Ints, Matrix

# The cosine of near copies. Embeddings put mere relatives higher than words do.
_NEAR_IN_WORDS = 0.9
_NEAR_IN_EMBEDDINGS = 0.98
# Each band is one more chance for a pair to share a key. A key joins several hashes,
# so that unrelated documents seldom do.
_WORD_BANDS = 16
_MIN_HASHES = 3
_EMBEDDING_BANDS = 32
_PLANES = 20
_MIXING_PRIME = 1_000_003


class Pair(NamedTuple):
    """Two rows, the earlier first."""

    first: int
    second: int
    cosine: float
    exact: bool


def find_pairs(corpus: Corpus, units: Matrix, rng: np.random.Generator) -> list[Pair]:
    """Pair each copy with its original, and near copies with each other."""
    distinct = norms(units) > 0
    pairs = list(_copies(corpus, units, distinct))
    distinct[[pair.second for pair in pairs]] = False
    rows = np.flatnonzero(distinct)
    if len(rows) < 2:
        return pairs
    if sparse.issparse(units):
        vectors = units[rows]
        least = _NEAR_IN_WORDS
        keys = _min_hashes(vectors, rng)
    else:
        # Embeddings all share one direction, which says nothing of a pair.
        vectors = unit_rows(units[rows] - units[rows].mean(axis=0))
        least = _NEAR_IN_EMBEDDINGS
        keys = _sign_hashes(vectors, rng)
    left, right = _neighbours(keys, len(rows))
    cosines = _cosines(vectors, left, right)
    near = np.flatnonzero(cosines >= least)
    firsts = rows[left[near]].tolist()
    seconds = rows[right[near]].tolist()
    found = zip(firsts, seconds, cosines[near].tolist(), strict=True)
    return pairs + [Pair(*pair, exact=False) for pair in found]


def _copies(corpus: Corpus, units: Matrix, filled: Bools) -> Iterator[Pair]:
    """Pair each exact copy with the first document like it."""
    # Texts that came beside a user's matrix may be equal where its rows are not.
    from_texts = corpus.preprocessor is not None and corpus.counted
    rows_tell = from_texts or not any(corpus.texts)
    if sparse.issparse(units) and rows_tell:
        # Copies have equal counts, so a row with a sum of its own needs no digest.
        sums = pd.Series(units @ np.sqrt(np.arange(units.shape[1])))
        filled = filled & sums.duplicated(keep=False).to_numpy()
    first_with: dict[bytes, int] = {}
    for row in np.flatnonzero(filled).tolist():
        if (first := first_with.setdefault(corpus.fingerprint(row), row)) != row:
            yield Pair(first, row, 1.0, True)


def _min_hashes(vectors: Matrix, rng: np.random.Generator) -> Iterator[Ints]:
    """Yield keys on which rows agree as often as they share their rarer terms."""
    n, width = vectors.shape
    rarity = np.log1p(n / np.maximum(np.bincount(vectors.indices, minlength=width), 1))
    terms = vectors.indices.astype(np.intp)
    for _ in range(_WORD_BANDS):
        key = np.zeros(n, dtype=np.int64)
        for _ in range(_MIN_HASHES):
            arrival = (rng.exponential(size=width) / rarity).astype(np.float32)
            first = np.minimum.reduceat(arrival[terms], vectors.indptr[:-1])
            key = key * _MIXING_PRIME + first.view(np.int32)
        yield key


def _sign_hashes(vectors: Floats, rng: np.random.Generator) -> Iterator[Ints]:
    """Yield keys that say on which side of some random planes each row lies."""
    for _ in range(_EMBEDDING_BANDS):
        sides = vectors @ rng.normal(size=(vectors.shape[1], _PLANES)) > 0
        yield sides @ 2 ** np.arange(_PLANES)


def _neighbours(keys: Iterator[Ints], n: int) -> tuple[Ints, Ints]:
    """Pair rows that are next to each other in a bucket: at most n pairs a key."""
    codes = []
    previous: Ints = np.zeros(n, dtype=np.int64)
    for key in track(keys, "Looking for duplicates", _EMBEDDING_BANDS):
        order = np.lexsort((previous, key))
        same = key[order[1:]] == key[order[:-1]]
        a = order[:-1][same]
        b = order[1:][same]
        codes.append(np.minimum(a, b) * n + np.maximum(a, b))
        previous = key
    # np.unique is several times slower on this many distinct integers.
    return np.divmod(np.sort(pd.unique(np.concatenate(codes))), n)


def _cosines(units: Matrix, left: Ints, right: Ints) -> Floats:
    cosines = np.empty(len(left))
    for part in blocks(len(left), units.size // units.shape[0]):
        a = units[left[part]]
        b = units[right[part]]
        cells = a.multiply(b) if sparse.issparse(a) else a * b
        cosines[part] = cells @ np.ones(units.shape[1])
    return np.minimum(cosines, 1)
