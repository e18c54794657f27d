"""Whether a collection is really several groups, and which."""

from collections.abc import Iterator
from functools import cache
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from corpuscope.corpus.corpus import Corpus, vectors_of
from corpuscope.corpus.terms import distinctive_words
from corpuscope.search.forward import draw_starts, grow
from corpuscope.utils.matrices import filled_units, products, row_sum, unit_rows
from corpuscope.utils.progress import busy
from corpuscope.utils.sampling import generator, sample
from corpuscope.utils.typing import Floats, Ints, Matrix, Seed

MIN_DOCUMENTS = 12
_SEARCHED = 500
_MOST_GROUPS = 10
# Modularity's resolution. Below one it favours few groups, and a single group,
# which scores 1 - resolution, competes with every split.
_RESOLUTION = 0.6


@busy("Finding groups")
def find_groups(
    data: Any, *, weighting: str = "tfidf", random_state: Seed = None
) -> pd.Series:
    """Split a collection into the groups that its Forward Searches converge on.

    The subsets of the largest bunches seed the groups. The step and the number of
    groups are those that best keep each document with its nearest neighbours.

    Parameters
    ----------
    data : Corpus or matrix
        Usually one category. Fewer than twelve documents make one group.
    weighting : {"tfidf", "tf", "binary"}, default="tfidf"
        How a corpus's counts become vectors.
    random_state : int or None
        Seeds the starts, and the sample that stands for over 500 documents.

    Returns
    -------
    Series
        By id: 0 for the largest group, 1 for the next, and -1 for empty documents.
    """
    vectors, ids = vectors_of(data, weighting)
    filled, units = filled_units(vectors)
    groups = np.full(len(ids), -1)
    groups[filled] = split(units, generator(random_state))
    return pd.Series(groups, ids, name="group")


@busy("Describing groups")
def describe_groups(corpus: Corpus, groups: pd.Series) -> pd.DataFrame:
    """Say what each group is about.

    Parameters
    ----------
    corpus : Corpus
        The documents that were grouped.
    groups : Series
        The result of `find_groups`.

    Returns
    -------
    DataFrame
        By group: its `size`, the `terms` that set it apart (none without texts),
        and the ids of its most `typical` documents.
    """
    if not groups.index.equals(corpus.id_index):
        corpus = corpus.take(groups.index)
    units, described = unit_rows(corpus.vectors()), {}
    for group in sorted(set(groups) - {-1}):
        rows = np.flatnonzero(groups == group)
        nearness = units[rows] @ row_sum(units[rows])
        typical = corpus.ids_at(rows[np.argsort(-nearness, kind="stable")[:3]])
        described[group] = (len(rows), distinctive_words(corpus, rows), typical)
    columns = ["size", "terms", "typical"]
    return pd.DataFrame.from_dict(described, "index", columns=columns).rename_axis(
        "group"
    )


def split(units: Matrix, rng: np.random.Generator, n_starts: int = 200) -> Ints:
    """Return a group for each unit vector, numbered from the largest."""
    n = units.shape[0]
    if n < MIN_DOCUMENTS:
        return np.zeros(n, dtype=int)
    part = units if n <= _SEARCHED else units[sample(n, _SEARCHED, rng)]
    cosines = products(part, part)
    ends = _neighbours(cosines)
    best, best_score = np.zeros(len(cosines), dtype=int), 1 - _RESOLUTION
    for cores in _cores(part, n_starts, rng):
        groups = _settle(cosines, cores)
        kept = np.mean(groups[ends[0]] == groups[ends[1]])
        shares = np.bincount(groups[ends].ravel()) / ends.size
        score = kept - _RESOLUTION * shares @ shares
        if score > best_score + 1e-9 and _distinct(cosines, groups, kept > 0.99):
            best, best_score = groups, score
    if n > _SEARCHED:
        centroids = unit_rows(np.eye(best.max() + 1)[best].T @ part)
        best = (units @ centroids.T).argmax(axis=1)
    return np.argsort(np.argsort(-np.bincount(best), kind="stable"))[best]


def _neighbours(cosines: Floats) -> Ints:
    """Return the two ends of each link from a document to one of its nearest."""
    k = int(np.clip(len(cosines) // 6, 3, 15))
    others = cosines.round(12) - 3 * np.eye(len(cosines))
    # Ties are all linked, or the order of the rows would look like structure.
    return np.array(np.nonzero(others >= np.partition(others, -k, axis=1)[:, [-k]]))


def _cores(units: Matrix, n_starts: int, rng: np.random.Generator) -> Iterator[Ints]:
    """Yield two or more nearly disjoint subsets, as group numbers with -1 between."""
    n = units.shape[0]
    m0 = 5 if n >= 30 else 3
    bundle = grow(
        units, pd.RangeIndex(n), draw_starts(units, n_starts, m0, rng), growth=0
    )
    seen, search = set(), cache(bundle.search)
    for m in np.unique(
        np.geomspace(m0 + 3 * (n >= 30), n // 2, 12).round().astype(int)
    ):
        cores = np.full(n, -1)
        for runs in bundle.bunches(m)[: 3 * _MOST_GROUPS]:
            subset = search(runs[0]).subset(m)
            free = subset[cores[subset] < 0]
            if len(free) >= 0.75 * m and cores.max() + 1 < _MOST_GROUPS:
                cores[free] = cores.max() + 1
                if cores.max() > 0 and cores.tobytes() not in seen:
                    seen.add(cores.tobytes())
                    yield cores.copy()


def _settle(cosines: Floats, groups: Ints) -> Ints:
    """Move each document to the nearest centroid that it has no part in."""
    inside = sums = np.zeros((len(groups), 0))
    for _ in range(10):
        was, inside = inside, (groups[:, None] == np.arange(groups.max() + 1)) * 1.0
        if was.shape != inside.shape:
            was = sums = np.zeros_like(inside)
        # Few documents move after the first round.
        moved = np.flatnonzero((inside != was).any(axis=1))
        sums = sums + cosines[moved].T @ (inside - was)[moved]
        squared = (sums * inside).sum(axis=0) - inside * (2 * sums - 1)
        nearest = ((sums - inside) / np.sqrt(np.maximum(squared, 1e-9))).argmax(axis=1)
        before, groups = groups, np.unique(nearest, return_inverse=True)[1]
        if np.array_equal(before, groups):
            break
    return groups


def _distinct(cosines: Floats, groups: Ints, isolated: bool) -> bool:
    """Tell whether every two groups are further apart than parts of one cloud."""
    sets = [np.flatnonzero(groups == group) for group in range(groups.max() + 1)]
    if min(map(len, sets)) < 3:
        return False
    within = [
        (cosines[np.ix_(s, s)].sum() - len(s)) / (len(s) * (len(s) - 1)) for s in sets
    ]
    for a, b in combinations(range(len(sets)), 2):
        between = cosines[np.ix_(sets[a], sets[b])]
        inside = np.sqrt(max(within[a], 0) * max(within[b], 0))
        # The best cut of pure noise gains some three deviations over the root of n.
        chance = 6 * between.std() / np.sqrt(len(sets[a]) + len(sets[b]))
        # The halves of one cloud differ by more than chance, but point the same way.
        if inside - between.mean() <= chance or (
            between.mean() > 0.75 * inside and not isolated
        ):
            return False
    return True
