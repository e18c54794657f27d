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

_BANDS = 16


class Pair(NamedTuple):
    """Two rows, the earlier first."""

    first: int
    second: int
    cosine: float
    exact: bool


def find_duplicates(
    corpus: Corpus, units: Matrix, rng: np.random.Generator
) -> list[Pair]:
    """Pair each copy with its original, and near copies with each other."""
    distinct = norms(units) > 0
    pairs = list(_copies(corpus, units, distinct))
    distinct[[pair.second for pair in pairs]] = False
    rows = np.flatnonzero(distinct)
    if len(rows) < 2:
        return pairs
    if sparse.issparse(units):
        vectors, least = units[rows], 0.9
        keys = _min_hashes(vectors, rng)
    else:
        # Embeddings share a direction, and put mere relatives at a high cosine.
        vectors, least = unit_rows(units[rows] - units[rows].mean(axis=0)), 0.98
        keys = _sign_hashes(vectors, rng)
    left, right = _neighbours(keys, len(rows))
    cosines = _cosines(vectors, left, right)
    near = np.flatnonzero(cosines >= least)
    found = (
        rows[left[near]].tolist(),
        rows[right[near]].tolist(),
        cosines[near].tolist(),
    )
    return pairs + [
        Pair(a, b, cosine, False) for a, b, cosine in zip(*found, strict=True)
    ]


def _copies(corpus: Corpus, units: Matrix, filled: Bools) -> Iterator[Pair]:
    """Pair each exact copy with the first document like it."""
    # Texts that came beside a user's matrix may be equal where its rows are not.
    from_texts = corpus.preprocessor is not None and corpus._counted
    rows_tell = from_texts or not any(corpus.texts)
    if sparse.issparse(units) and rows_tell:
        # Copies have equal counts, so a row with a sum of its own needs no digest.
        sums = pd.Series(units @ np.sqrt(np.arange(units.shape[1])))
        filled = filled & sums.duplicated(keep=False).to_numpy()
    first_with: dict[bytes, int] = {}
    for row in np.flatnonzero(filled).tolist():
        if (first := first_with.setdefault(corpus._fingerprint(row), row)) != row:
            yield Pair(first, row, 1.0, True)


def _min_hashes(vectors: Matrix, rng: np.random.Generator) -> Iterator[Ints]:
    """Yield keys on which rows agree as often as they share their rarer terms."""
    n, width = vectors.shape
    rarity = np.log1p(n / np.maximum(np.bincount(vectors.indices, minlength=width), 1))
    terms = vectors.indices.astype(np.intp)
    for _ in range(_BANDS):
        key = np.zeros(n, dtype=np.int64)
        for _ in range(3):
            arrival = (rng.exponential(size=width) / rarity).astype(np.float32)
            first = np.minimum.reduceat(arrival[terms], vectors.indptr[:-1])
            key = key * 1_000_003 + first.view(np.int32)
        yield key


def _sign_hashes(vectors: Floats, rng: np.random.Generator) -> Iterator[Ints]:
    """Yield keys that say on which side of some random planes each row lies."""
    for _ in range(2 * _BANDS):
        yield (vectors @ rng.normal(size=(vectors.shape[1], 20)) > 0) @ 2 ** np.arange(
            20
        )


def _neighbours(keys: Iterator[Ints], n: int) -> tuple[Ints, Ints]:
    """Pair rows that are next to each other in a bucket: at most n pairs a key."""
    codes = []
    previous: Ints = np.zeros(n, dtype=np.int64)
    for key in track(keys, "Looking for duplicates", 2 * _BANDS):
        order = np.lexsort((previous, key))
        same = key[order[1:]] == key[order[:-1]]
        a, b = order[:-1][same], order[1:][same]
        codes.append(np.minimum(a, b) * n + np.maximum(a, b))
        previous = key
    # np.unique is several times slower on this many distinct integers.
    return np.divmod(np.sort(pd.unique(np.concatenate(codes))), n)


def _cosines(units: Matrix, left: Ints, right: Ints) -> Floats:
    cosines = np.empty(len(left))
    for part in blocks(len(left), units.size // units.shape[0]):
        a, b = units[left[part]], units[right[part]]
        cosines[part] = (a.multiply(b) if sparse.issparse(a) else a * b) @ np.ones(
            a.shape[1]
        )
    return np.minimum(cosines, 1)
