"""Each term's Presence in each category, and the weights and energies that follow."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy import sparse

from corpuscope.corpus.corpus import Corpus, indexed
from corpuscope.utils.checks import some
from corpuscope.utils.matrices import blocks, dense, entry_rows, row_sum, with_data
from corpuscope.utils.typing import Floats, Matrix

# For a term in a larger share of the documents, BLAS is quicker than a sparse product.
_FREQUENT_SHARE = 0.05


class Occurrences:
    """The number of each category's documents that hold each term, kept sparse."""

    def __init__(self, counts: Matrix, indicator: Matrix) -> None:
        present = presence_of(counts)
        self.by_category = sparse.csr_matrix(indicator.T, dtype=float) @ present
        self.sizes = row_sum(indicator)
        self.total = row_sum(present)
        self.n_documents = counts.shape[0]
        #: Each term's local Presence, added up over all categories.
        self.summed = self.by_category.T @ (1 / np.maximum(self.sizes, 1))

    def inside(self, category: int) -> Floats:
        """Return the number of the category's documents with each term."""
        matrix = self.by_category
        entries = slice(*matrix.indptr[category : category + 2])
        return np.bincount(
            matrix.indices[entries], matrix.data[entries], matrix.shape[1]
        ).astype(float)

    def presence(self, category: int) -> tuple[Floats, Floats]:
        """Return the local Presence, and its mean over the other categories."""
        local = self.inside(category) / max(self.sizes[category], 1)
        others = np.count_nonzero(self.sizes) - (self.sizes[category] > 0)
        return local, np.maximum(self.summed - local, 0) / max(others, 1)


def presence_of(counts: Matrix) -> Matrix:
    """Return 1 where a document holds a term, however often."""
    return with_data(counts, (counts.data > 0).astype(float))


def check_categories(names: tuple[object, ...]) -> None:
    """Refuse fewer than two categories."""
    if len(names) < 2:
        found = f"only one class, {some(names)}" if names else "no labels"
        raise ValueError(
            f"This needs at least two categories, to set one against the rest, but the "
            f"documents have {found}. Add documents of another category."
        )


def term_weights(corpus: Corpus, category: str) -> pd.DataFrame:
    """Return each term's Presence, Expressiveness and weight for one category.

    These are Table 1 and equations 1 and 2 of Di Nunzio and Micarelli (2004). The
    sums of the two weight columns are the local and the global energy.

    Parameters
    ----------
    corpus : Corpus
        Only its training documents count.
    category : str
        The category of interest. "Global" means the other categories.

    Returns
    -------
    DataFrame
        By term: `local_presence`, `local_expressiveness`, `local_weight`, and the
        three `global_` counterparts.
    """
    check_categories(corpus.categories)
    column = corpus.categories.index(indexed(corpus).category_named(category))
    training = ~indexed(corpus).is_test
    here, there = Occurrences(
        corpus.counts[training], corpus.indicator[training]
    ).presence(column)
    columns = {}
    for side, own, other in (("local", here, there), ("global", there, here)):
        columns[f"{side}_presence"] = own
        columns[f"{side}_expressiveness"] = 1 - other
        columns[f"{side}_weight"] = own * (1 - other)
    return pd.DataFrame(columns, pd.Index(corpus.vocabulary, name="term"))


def energy_coordinates(
    occurrences: Occurrences, present: Matrix
) -> Iterator[tuple[Floats, Floats]]:
    """Yield the documents' x and y in each category's energy plane.

    This costs less than a pass over the counts for each category. A category's local
    weights are zero outside its own terms. So are the amounts by which its global
    weights fall short of weights that all categories share.
    """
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
    """Return by category the local weights, and the shared less the global ones."""
    counts = occurrences.by_category
    here = counts.data / occurrences.sizes[entry_rows(counts)]
    summed = occurrences.summed[counts.indices]
    n_others = max(np.count_nonzero(occurrences.sizes) - 1, 1)
    there = np.maximum(summed - here, 0) / n_others
    # n_others * there * (1 - here) = summed - here * (summed + 1 - here)
    shortfall = here * (summed + 1 - here)
    return with_data(counts, here * (1 - there)), with_data(counts, shortfall)
