"""Whether a collection is really several groups, and which."""

from collections.abc import Iterator
from functools import cache
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from corpuscope.corpus.corpus import Corpus, indexed, vectors_of
from corpuscope.search.forward import draw_starts, grow
from corpuscope.utils.matrices import filled_units, products, row_sum, unit_rows
from corpuscope.utils.progress import busy
from corpuscope.utils.sampling import generator, sample
from corpuscope.utils.typing import Floats, Ints, Matrix, Seed

#: Fewer documents always count as one group.
MIN_DOCUMENTS = 12
_SEARCHED = 500  # Documents. A larger collection is sampled down to this.
_MOST_GROUPS = 10
_FEWEST_MEMBERS = 3
_MOST_TYPICAL = 3  # Documents that are named for each group.
# Modularity's resolution. Below one it favours few groups, and a single group,
# which scores 1 - resolution, competes with every split.
_RESOLUTION = 0.6
# A document is linked to a sixth of the others, within these limits.
_FEWEST_LINKS = 3
_MOST_LINKS = 15
# Below this many documents, the searches start smaller and are read from their start.
_SMALL = 30
_N_STEPS = 12  # The steps at which the bunches are tried as groups.
_MOST_BUNCHES = 3 * _MOST_GROUPS  # Several bunches may lie in one group.
_LEAST_FREE = 0.75  # The least share of a new core that lies in no other core.
_MOST_ROUNDS = 10
# The best cut of pure noise is some 3 / sqrt(n) deviations wide; a group needs more.
_DEVIATIONS = 6
# The halves of one cloud differ by more than chance, but point the same way. Groups
# this alike count as two only if nearly all links stay within them.
_SAME_WAY = 0.75
_ISOLATED = 0.99
_ROUNDING = 1e-9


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
    documents = indexed(corpus)
    if not groups.index.equals(documents.id_index):
        documents = indexed(corpus.take(groups.index))
    units = unit_rows(documents.vectors())
    described = {}
    for group in sorted(set(groups) - {-1}):
        rows = np.flatnonzero(groups == group)
        nearness = units[rows] @ row_sum(units[rows])
        nearest_first = rows[np.argsort(-nearness, kind="stable")]
        typical = documents.ids_at(nearest_first[:_MOST_TYPICAL])
        described[group] = (len(rows), documents.distinctive_words(rows), typical)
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
    best = np.zeros(len(cosines), dtype=int)
    best_score = 1 - _RESOLUTION
    for cores in _cores(part, n_starts, rng):
        groups = _settle(cosines, cores)
        # Modularity: the share of links kept within groups, less what chance keeps.
        kept = np.mean(groups[ends[0]] == groups[ends[1]])
        shares = np.bincount(groups[ends].ravel()) / ends.size
        score = kept - _RESOLUTION * shares @ shares
        is_better = score > best_score + _ROUNDING
        if is_better and _distinct(cosines, groups, isolated=kept > _ISOLATED):
            best = groups
            best_score = score
    if n > _SEARCHED:
        centroids = unit_rows(np.eye(best.max() + 1)[best].T @ part)
        best = (units @ centroids.T).argmax(axis=1)
    return np.argsort(np.argsort(-np.bincount(best), kind="stable"))[best]


def _neighbours(cosines: Floats) -> Ints:
    """Return the two ends of each link from a document to one of its nearest."""
    k = int(np.clip(len(cosines) // 6, _FEWEST_LINKS, _MOST_LINKS))
    others = cosines.round(12)
    np.fill_diagonal(others, -np.inf)
    # Ties are all linked, or the order of the rows would look like structure.
    return np.array(np.nonzero(others >= np.partition(others, -k, axis=1)[:, [-k]]))


def _cores(units: Matrix, n_starts: int, rng: np.random.Generator) -> Iterator[Ints]:
    """Yield two or more nearly disjoint subsets, as group numbers with -1 between."""
    n = units.shape[0]
    m0, first_step = (3, 3) if n < _SMALL else (5, 8)
    starts = draw_starts(units, n_starts, m0, rng)
    bundle = grow(units, pd.RangeIndex(n), starts, growth=0)
    search = cache(bundle.search)
    steps = np.geomspace(first_step, n // 2, _N_STEPS).round().astype(int)
    seen = set()
    for m in np.unique(steps):
        cores = np.full(n, -1)
        for runs in bundle.bunches(m)[:_MOST_BUNCHES]:
            subset = search(runs[0]).subset(m)
            free = subset[cores[subset] < 0]
            if len(free) >= _LEAST_FREE * m and cores.max() + 1 < _MOST_GROUPS:
                cores[free] = cores.max() + 1
                if cores.max() > 0 and cores.tobytes() not in seen:
                    seen.add(cores.tobytes())
                    yield cores.copy()


def _settle(cosines: Floats, groups: Ints) -> Ints:
    """Move each document to the nearest centroid that it has no part in."""
    inside = sums = np.zeros((len(groups), 0))
    for _ in range(_MOST_ROUNDS):
        was = inside
        inside = (groups[:, None] == np.arange(groups.max() + 1)) * 1.0
        if was.shape != inside.shape:
            was = sums = np.zeros_like(inside)
        # Few documents move after the first round.
        moved = np.flatnonzero((inside != was).any(axis=1))
        sums = sums + cosines[moved].T @ (inside - was)[moved]
        # Without one of its unit vectors u, a sum s has the squared length
        # |s|^2 - 2 u.s + 1, and the product u.s - 1 with u.
        squared = (sums * inside).sum(axis=0) - inside * (2 * sums - 1)
        lengths = np.sqrt(np.maximum(squared, _ROUNDING))
        nearest = ((sums - inside) / lengths).argmax(axis=1)
        before = groups
        groups = np.unique(nearest, return_inverse=True)[1]
        if np.array_equal(before, groups):
            break
    return groups


def _distinct(cosines: Floats, groups: Ints, *, isolated: bool) -> bool:
    """Tell whether every two groups are further apart than parts of one cloud."""
    sets = [np.flatnonzero(groups == group) for group in range(groups.max() + 1)]
    if min(map(len, sets)) < _FEWEST_MEMBERS:
        return False
    within = [
        (cosines[np.ix_(s, s)].sum() - len(s)) / (len(s) * (len(s) - 1)) for s in sets
    ]
    for a, b in combinations(range(len(sets)), 2):
        between = cosines[np.ix_(sets[a], sets[b])]
        inside = np.sqrt(max(within[a], 0) * max(within[b], 0))
        chance = _DEVIATIONS * between.std() / np.sqrt(len(sets[a]) + len(sets[b]))
        is_chance = inside - between.mean() <= chance
        is_one_cloud = between.mean() > _SAME_WAY * inside and not isolated
        if is_chance or is_one_cloud:
            return False
    return True
