"""The energy planes of many categories, at less than a pass over the counts each.

A category's local weights are zero outside its own terms. So are the amounts by which
its global weights fall short of weights that all categories share.
"""

from collections.abc import Iterator

import numpy as np

from corpuscope.category.presence import Occurrences
from corpuscope.utils.matrices import blocks, dense, entry_rows, with_data
from corpuscope.utils.typing import Floats, Matrix

# Of the documents. For a term in more, BLAS over all is quicker than a sparse product.
_FREQUENT_SHARE = 0.05


def energy_coordinates(
    occurrences: Occurrences, present: Matrix
) -> Iterator[tuple[Floats, Floats]]:
    """Yield the x and y of the documents in each category's plane."""
    local, shortfall = _weights(occurrences)
    shared_y = present @ occurrences.summed
    shared_energy = occurrences.summed.sum()
    by_term = present.tocsc()
    is_frequent = np.diff(by_term.indptr) > _FREQUENT_SHARE * present.shape[0]
    frequent = dense(by_term[:, is_frequent]).T
    for part in blocks(local.shape[0], present.shape[0]):
        xs = dense(local[part][:, is_frequent]) @ frequent
        shortfalls = dense(shortfall[part][:, is_frequent]) @ frequent
        for category, x, less in zip(
            range(part.stop)[part], xs, shortfalls, strict=True
        ):
            cells = slice(*local.indptr[category : category + 2])
            is_rare = ~is_frequent[local.indices[cells]]
            rare = by_term[:, local.indices[cells][is_rare]]
            x += rare @ local.data[cells][is_rare]
            less += rare @ shortfall.data[cells][is_rare]
            local_energy = local.data[cells].sum()
            global_energy = shared_energy - shortfall.data[cells].sum()
            yield x / (local_energy or 1), (shared_y - less) / (global_energy or 1)


def _weights(occurrences: Occurrences) -> tuple[Matrix, Matrix]:
    """Return the local weights, and the global ones' shortfall, by category."""
    counts = occurrences.by_category
    here = counts.data / occurrences.sizes[entry_rows(counts)]
    summed = occurrences.summed[counts.indices]
    n_others = max(np.count_nonzero(occurrences.sizes) - 1, 1)
    there = np.maximum(summed - here, 0) / n_others
    # n_others * there * (1 - here) = summed - here * (summed + 1 - here)
    shortfall = here * (summed + 1 - here)
    return with_data(counts, here * (1 - there)), with_data(counts, shortfall)
