"""Finding duplicates and twins by hashing, without comparing all pairs."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from corpuscope.corpus.indexed import IndexedCorpus
from corpuscope.findings.features import Features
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
_LOOKING = "Looking for duplicates"
# A row is compared with so many before it in a bucket, and as many after it. That keeps
# the pairs few where one text is repeated thousands of times.
_REACH = 8
# Twins are a fact about the texts, so the same ones are found under every seed.
_TWIN_SEED = 0
_COSINE_DIGITS = 6


class Copies(NamedTuple):
    """Rows in order, with the least cosine between the first and another."""

    rows: tuple[int, ...]
    cosine: float
    exact: bool


class Twins(NamedTuple):
    """Pairs with nearly the same words in any order, the most similar first."""

    rows: Ints
    others: Ints
    cosines: Floats

    @classmethod
    def none(cls) -> "Twins":
        """Return no pairs."""
        return cls(np.empty(0, dtype=int), np.empty(0, dtype=int), np.empty(0))

    @property
    def n_rows(self) -> int:
        """How many rows have a twin."""
        return len(np.unique(self.rows))

    def without(self, is_gone: Bools) -> "Twins":
        """Return the pairs of which neither row is gone."""
        return self.take(~is_gone[self.rows] & ~is_gone[self.others])

    def take(self, chosen: Ints | Bools) -> "Twins":
        """Return some of the pairs."""
        return Twins(self.rows[chosen], self.others[chosen], self.cosines[chosen])


def find_copies(
    corpus: IndexedCorpus, wordings: Sequence[Matrix], rng: np.random.Generator
) -> list[Copies]:
    """Return the sets of exact copies, and those of near copies among the rest."""
    distinct = norms(wordings[0]) > 0
    exact = _exact_copies(corpus, wordings[0], distinct)
    distinct[[row for own in exact for row in own.rows[1:]]] = False
    rows = np.flatnonzero(distinct)
    if len(rows) < 2:
        return exact
    first, least, keys = _hashed(wordings[0], rows, rng)
    wordings = [first, *wordings[1:]]
    left, right = (rows[side] for side in _neighbours(keys, len(rows)))
    for units in wordings:
        near = _cosines(units, left, right) >= least
        left = left[near]
        right = right[near]
    return exact + _near_copies(wordings, left, right, least)


def find_leaks(corpus: IndexedCorpus, features: Features) -> Twins:
    """Pair test documents with their twins among the training documents."""
    return find_twins(features.wordings[0], corpus.is_test)


def find_twins(units: Matrix, is_first: Bools) -> Twins:
    """Pair some rows with their twins among the others."""
    rows = np.flatnonzero(norms(units) > 0)
    side = is_first[rows]
    if side.all() or not side.any():
        return Twins.none()
    units, least, keys = _hashed(units, rows, np.random.default_rng(_TWIN_SEED))
    codes = []
    for candidates in _across(keys, side):  # Key by key, since most are no twins.
        left, right = np.divmod(candidates, len(rows))
        codes.append(candidates[_cosines(units, rows[left], rows[right]) >= least])
    left, right = (rows[own] for own in _distinct_pairs(codes, len(rows)))
    # Rounding makes equal texts have a cosine of exactly one.
    cosines = _cosines(units, left, right).round(_COSINE_DIGITS)
    return Twins(left, right, cosines).take(np.argsort(-cosines, kind="stable"))


def _hashed(
    units: Matrix, rows: Ints, rng: np.random.Generator
) -> tuple[Matrix, float, Iterator[Ints]]:
    """Return the vectors to compare, the cosine of near copies, and some rows' keys."""
    vectors = units[rows]
    if sparse.issparse(vectors):
        keys = track(_min_hashes(vectors, rng), _LOOKING, _WORD_BANDS)
        return units, _NEAR_IN_WORDS, keys
    # Embeddings all share one direction, which says nothing of a pair.
    units = unit_rows(units - vectors.mean(axis=0))
    keys = track(_sign_hashes(units[rows], rng), _LOOKING, _EMBEDDING_BANDS)
    return units, _NEAR_IN_EMBEDDINGS, keys


def _exact_copies(corpus: IndexedCorpus, units: Matrix, filled: Bools) -> list[Copies]:
    # Texts that came beside a user's matrix may be equal where its rows are not.
    rows_tell = corpus.preprocessor is not None or not any(corpus.texts)
    if sparse.issparse(units) and rows_tell:
        # Copies have equal counts, so a row with a sum of its own needs no digest.
        sums = pd.Series(units @ np.sqrt(np.arange(units.shape[1])))
        filled = filled & sums.duplicated(keep=False).to_numpy()
    rows_with = defaultdict(list)
    for row in np.flatnonzero(filled).tolist():
        rows_with[corpus.fingerprint(row)].append(row)
    return [Copies(tuple(own), 1.0, True) for own in rows_with.values() if len(own) > 1]


def _near_copies(
    wordings: Sequence[Matrix], left: Ints, right: Ints, least: float
) -> list[Copies]:
    """Gather close pairs into sets, whose every member is close to their first.

    A chain of small changes may end far from where it began, so it is no set.
    """
    sets = []
    while len(left):
        # A row's set is found by following earliest partners until a row has none.
        first = np.arange(right.max() + 1)
        np.minimum.at(first, right, left)
        while (first[first] != first).any():
            first = first[first]
        later = np.unique(right)
        cosines = np.min([_cosines(own, first[later], later) for own in wordings], 0)
        close = pd.DataFrame({"row": later, "cosine": cosines})[cosines >= least]
        for head, own in close.groupby(first[close.row]):
            sets.append(Copies((int(head), *own.row), own.cosine.min(), False))
        taken = np.append(close.row, first[close.row])
        free = ~np.isin(left, taken) & ~np.isin(right, taken)
        left = left[free]
        right = right[free]
    return sets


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
    for key, order in _buckets(keys, n):
        same = key[order[1:]] == key[order[:-1]]
        a = order[:-1][same]
        b = order[1:][same]
        codes.append(np.minimum(a, b) * n + np.maximum(a, b))
    return _distinct_pairs(codes, n)


def _across(keys: Iterator[Ints], is_first: Bools) -> Iterator[Ints]:
    """Yield each key's pairs, as codes: rows with the nearest of the other side."""
    n = len(is_first)
    for key, order in _buckets(keys, n):
        codes = []
        for is_own in (is_first[order], ~is_first[order]):
            others = order[~is_own]
            at = np.cumsum(~is_own)[is_own, None] + np.arange(-_REACH, _REACH)
            own, steps = np.nonzero((at >= 0) & (at < len(others)))
            a = order[is_own][own]
            b = others[at[own, steps]]
            pairs = np.where(is_first[a], a * n + b, b * n + a)
            codes.append(pairs[key[a] == key[b]])
        yield pd.unique(np.concatenate(codes))


def _buckets(keys: Iterator[Ints], n: int) -> Iterator[tuple[Ints, Ints]]:
    """Yield each key, and the rows that share theirs. Similar rows are adjacent."""
    previous: Ints = np.zeros(n, dtype=np.int64)
    for key in keys:
        shared = np.flatnonzero(pd.Series(key).duplicated(keep=False))
        yield key, shared[np.lexsort((previous[shared], key[shared]))]
        previous = key


def _distinct_pairs(codes: list[Ints], n: int) -> tuple[Ints, Ints]:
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
