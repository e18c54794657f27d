"""How often each term occurs in each category, and the weights that follow."""

import numpy as np
import pandas as pd
from scipy import sparse

from corpuscope.corpus.corpus import Corpus
from corpuscope.utils.checks import some
from corpuscope.utils.matrices import row_sum, with_data
from corpuscope.utils.typing import Floats, Matrix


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
    column = corpus.categories.index(corpus.category_named(category))
    training = ~corpus.is_test
    here, there = Occurrences(
        corpus.counts[training], corpus.indicator[training]
    ).presence(column)
    columns = {}
    for side, own, other in (("local", here, there), ("global", there, here)):
        columns[f"{side}_presence"] = own
        columns[f"{side}_expressiveness"] = 1 - other
        columns[f"{side}_weight"] = own * (1 - other)
    return pd.DataFrame(columns, pd.Index(corpus.vocabulary, name="term"))
