"""Splitting documents into groups, from the bunches of their Forward Searches."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import combinations, compress
from typing import NamedTuple

import numpy as np
import pandas as pd

from corpuscope.search.forward import draw_starts, grow
from corpuscope.utils.matrices import products, unit_rows
from corpuscope.utils.sampling import sample
from corpuscope.utils.typing import Floats, Ints, Matrix

#: Fewer documents always count as one group.
MIN_DOCUMENTS = 12
#: A larger collection is sampled down to so many documents.
MOST_SEARCHED = 500
_MOST_GROUPS = 10
_MOST_STARTS = 150
_FEWEST_MEMBERS = 3
# Modularity's resolution. Below one it favours few groups, and a single group,
# which scores 1 - resolution, competes with every split.
_RESOLUTION = 0.7
_CAUTIOUS_RESOLUTION = 0.6  # For a split whose stability will not be tested.
# A document is linked to a sixth of the others, within these limits.
_FEWEST_LINKS = 3
_MOST_LINKS = 15
# Below this many documents, the searches start smaller and are read from their start.
_SMALL = 30
_N_STEPS = 12  # The steps at which the bunches are tried as groups.
_BUNCHES_A_GROUP = 3  # Several bunches may lie in one group.
_LEAST_FREE = 0.75  # The least share of a new core that lies in no other core.
_MOST_ROUNDS = 10
# The best cut of pure noise is some 3 / sqrt(n) deviations wide; a group needs more.
_DEVIATIONS = 6
# The halves of one cloud differ by more than chance, but point the same way. Groups
# this alike count as two only if nearly all links stay within them.
_SAME_WAY = 0.75
_ISOLATED = 0.99
_ROUNDING = 1e-9
_DIGITS = 9  # Splits whose modularity agrees to so many are tied.


class Partition(NamedTuple):
    """Two or more groups, and how well they keep documents with their neighbours."""

    groups: Ints
    #: Its modularity, less that of a single group.
    gain: float
    #: Whether next to no links run between the groups.
    is_isolated: bool

    @property
    def n_groups(self) -> int:
        """The number of groups."""
        return int(self.groups.max()) + 1


class Splitter:
    """The splits of some unit vectors that their Forward Searches suggest."""

    def __init__(
        self,
        units: Matrix,
        starts: Ints | None = None,
        n_groups: int | None = None,
        resolution: float = _RESOLUTION,
    ) -> None:
        """Search from some starts, or else from documents with their nearest few.

        With `n_groups`, splits into so many are made even where they are poor.
        """
        self._units = units
        self._resolution = resolution
        self._is_forced = n_groups is not None
        self._cosines = products(units, units)
        self._links = _neighbours(self._cosines)
        starts = _neighbourhoods(self._cosines) if starts is None else starts
        self._cores = list(_cores(units, starts, n_groups))

    def best_first(self) -> list[Partition]:
        """Return every split."""
        return self._settled(self._cores)

    def real(self) -> Iterator[Partition]:
        """Yield the splits that beat one group, and whose groups truly differ."""
        for own in self.best_first():
            if own.gain > 0 and _distinct(self._cosines, own.groups, own.is_isolated):
                yield own

    def closest_to(self, n_groups: int) -> Ints:
        """Return the best split into as nearly so many groups as there is."""
        misses = [abs(cores.max() + 1 - n_groups) for cores in self._cores]
        least = min(misses, default=0)
        found = self._settled(compress(self._cores, np.equal(misses, least)))
        best = min(found, key=lambda own: abs(own.n_groups - n_groups), default=None)
        return np.zeros(len(self._cosines), dtype=int) if best is None else best.groups

    def _settled(self, seeds: Iterable[Ints]) -> list[Partition]:
        distinct = {}
        for cores in seeds:
            groups = _settle(self._cosines, cores)
            if self._is_forced and groups.max() < cores.max():  # One was emptied.
                is_core = cores >= 0
                groups = nearest_groups(
                    self._units, self._units[is_core], cores[is_core]
                )
                groups[is_core] = cores[is_core]
            distinct[groups.tobytes()] = groups
        found = [self._scored(groups) for groups in distinct.values() if groups.any()]
        return sorted(found, key=lambda own: -own.gain)

    def _scored(self, groups: Ints) -> Partition:
        # Modularity: the share of links kept within groups, less what chance keeps.
        ends = groups[self._links]
        kept = np.mean(ends[0] == ends[1])
        shares = np.bincount(ends.ravel()) / ends.size
        gain = kept - 1 + self._resolution * (1 - shares @ shares)
        return Partition(groups, round(gain, _DIGITS), kept > _ISOLATED)


def split(units: Matrix, rng: np.random.Generator, n_starts: int = 200) -> Ints:
    """Return a group for each unit vector, from one bundle of random starts."""
    n = units.shape[0]
    if n < MIN_DOCUMENTS:
        return np.zeros(n, dtype=int)
    part = units if n <= MOST_SEARCHED else units[sample(n, MOST_SEARCHED, rng)]
    starts = draw_starts(part, n_starts, _start_size(n), rng)
    splitter = Splitter(part, starts, resolution=_CAUTIOUS_RESOLUTION)
    if (best := next(splitter.real(), None)) is None:
        return np.zeros(n, dtype=int)
    if n <= MOST_SEARCHED:
        return largest_first(best.groups)
    return largest_first(nearest_groups(units, part, best.groups))


def nearest_groups(units: Matrix, members: Matrix, groups: Ints) -> Ints:
    """Give unit vectors the group of some members whose centroid is the nearest."""
    centroids = unit_rows(np.eye(groups.max() + 1)[groups].T @ members)
    return np.asarray((units @ centroids.T).argmax(axis=1))


def largest_first(groups: Ints) -> Ints:
    """Return the same groups, numbered from the largest."""
    return np.argsort(np.argsort(-np.bincount(groups), kind="stable"))[groups]


def _start_size(n: int) -> int:
    return 3 if n < _SMALL else 5


def _neighbourhoods(cosines: Floats) -> Ints:
    """Return starts, each a document with its nearest neighbours."""
    spread = cosines[:: -(-len(cosines) // _MOST_STARTS)]
    nearest_first = np.argsort(-spread.round(12), axis=1, kind="stable")
    return nearest_first[:, : _start_size(len(cosines))].copy()


def _neighbours(cosines: Floats) -> Ints:
    """Return the two ends of each link from a document to one of its nearest."""
    k = int(np.clip(len(cosines) // 6, _FEWEST_LINKS, _MOST_LINKS))
    others = cosines.round(12)
    np.fill_diagonal(others, -np.inf)
    # Ties are all linked, or the order of the rows would look like structure.
    return np.array(np.nonzero(others >= np.partition(others, -k, axis=1)[:, [-k]]))


def _cores(units: Matrix, starts: Ints, n_groups: int | None) -> Iterator[Ints]:
    """Yield two or more nearly disjoint subsets, as group numbers with -1 between."""
    n = units.shape[0]
    bundle = grow(units, pd.RangeIndex(n), starts, growth=0, last=n // 2)
    search = cache(bundle.search)
    first_step = 3 if n < _SMALL else 8
    steps = np.geomspace(first_step, n // 2, _N_STEPS).round().astype(int)
    most = n_groups or _MOST_GROUPS
    seen = set()
    if n_groups:  # The searches may merge before they show so many.
        steps = np.append(steps, starts.shape[1])
    for m in np.unique(steps):
        cores = np.full(n, -1)
        for runs in bundle.bunches(m)[: _BUNCHES_A_GROUP * max(most, _MOST_GROUPS)]:
            subset = search(runs[0]).subset(m)
            free = subset[cores[subset] < 0]
            if len(free) < _LEAST_FREE * m:
                continue
            n_cores = cores.max() + 2
            cores[free] = n_cores - 1
            if n_cores >= (n_groups or 2) and cores.tobytes() not in seen:
                seen.add(cores.tobytes())
                yield cores.copy()
            if n_cores == most:
                break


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


def _distinct(cosines: Floats, groups: Ints, isolated: bool) -> bool:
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
