"""The Forward Search of each category: its core, its outliers and its groups."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from corpuscope.search import outliers, partitions
from corpuscope.utils.matrices import (
    membership,
    norms,
    products,
    reciprocal,
    used_columns,
)
from corpuscope.utils.sampling import sample
from corpuscope.utils.typing import Bools, Floats, Ints, Matrix

#: Smaller categories are not judged.
MIN_SIZE = 8
_MIN_SIZE_FOR_GROUPS = 24  # Smaller ones would split into groups too small to trust.
# Stricter than in `find_outliers`, or chance alone would fill a large corpus's report.
_OUTLIER_ALPHA = 0.001
_GROUP_STARTS = 50  # Few, since each category costs as many.
_MOST_COMPARED = 50  # Other categories. Their median needs no more.


class CategorySearch(NamedTuple):
    """What the Forward Search says of one category. Arrays follow `rows`."""

    rows: Ints
    core: Ints
    similarity: Floats
    outlier: Bools
    groups: Ints

    @property
    def far_groups(self) -> Bools:
        """Which groups consist mostly of outliers. The largest holds the core."""
        far = np.bincount(self.groups, self.outlier) > np.bincount(self.groups) / 2
        far[0] = False
        return far


def search_category(units: Matrix, rows: Ints, seed: tuple[int, int]) -> CategorySearch:
    """Search the documents of one category."""
    part, _ = used_columns(units[rows])
    rng = np.random.default_rng(seed)
    core, similarity, outlier = outliers.judge(part, _OUTLIER_ALPHA, rng)
    found = np.zeros(len(rows), dtype=int)
    if len(rows) >= _MIN_SIZE_FOR_GROUPS:
        found = partitions.split(part, rng, n_starts=_GROUP_STARTS)
    return CategorySearch(rows, rows[core], similarity, outlier, found)


def well_separated(
    units: Matrix, searches: dict[int, CategorySearch], rng: np.random.Generator
) -> dict[int, CategorySearch]:
    """Merge each group into its category's largest, unless it is well separated.

    Short texts fall into groups by mere wording. A group is well separated if it is
    less like the largest than its category is like a typical other category.
    """
    names = np.array(list(searches), dtype=int)
    if len(names) < 2:
        return searches
    compared = names[sample(len(names), _MOST_COMPARED, rng)]
    others = _directions(units, [searches[category].rows for category in compared])
    found = dict(searches)
    for category, search in searches.items():
        sizes = np.bincount(search.groups)
        if len(sizes) == 1:
            continue
        parts = [search.rows[search.groups == group] for group in range(len(sizes))]
        own = _directions(units, [*parts, search.rows])
        typical = np.median(products(others, own[-1:])[compared != category])
        likeness = products(own[:-1], own[:1])[:, 0]
        is_apart = (likeness < typical) & (sizes >= MIN_SIZE)
        is_apart[0] = False
        renumbered = np.cumsum(is_apart) * is_apart
        found[category] = search._replace(groups=renumbered[search.groups])
    return found


def _directions(units: Matrix, sets: list[Ints]) -> Matrix:
    """Return rows whose products are the cosines between the sets' true means.

    A sum's squared length holds each member's product with itself, which is one and
    mostly noise. Left in, it would make small sets look unlike everything.
    """
    sizes = np.array([len(rows) for rows in sets])
    sums = membership(sets, units.shape[0]) @ units
    between_members = norms(sums) ** 2 - sizes
    squared = np.maximum(between_members, 0) * sizes / np.maximum(sizes - 1, 1)
    return sparse.diags(reciprocal(np.sqrt(squared)), format="csr") @ sums
