"""How well each document fits its own labels and their nearest rivals."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from corpuscope.utils.typing import Bools, Floats, Ints

#: Smaller categories are not judged.
MIN_SIZE = 8
# A margin of one stands for odds of about twenty to one.
_LOG_ODDS = 3


class Shape(NamedTuple):
    """What the Forward Search says of one category. Arrays follow `rows`."""

    rows: Ints
    core: Ints
    similarity: Floats
    oddness: Floats
    outlier: Bools
    groups: Ints


@dataclass
class Margins:
    """One entry for each pair of a document and a label or a rival, by category."""

    shapes: dict[int, Shape]
    row: Ints
    category: Ints
    own: Bools
    #: Out-of-fold margins of the model on all documents, and on the trusted ones.
    plain: Floats
    trusting: Floats
    #: The number of labels of each document.
    n_labels: Ints

    def highest(self, values: Floats, among: Bools) -> tuple[Floats, Ints]:
        """Return each document's highest value among some entries, and its category."""
        best = np.full(len(self.n_labels), -np.inf)
        which = np.full(len(self.n_labels), -1)
        np.maximum.at(best, self.row[among], values[among])
        winners = among & (values == best[self.row])
        which[self.row[winners]] = self.category[winners]
        return best, which

    def best_rival(self, values: Floats) -> tuple[Floats, Ints]:
        """Return each document's highest value among its rivals, and which that is."""
        return self.highest(values, ~self.own)

    def deficit(self, margins: Floats) -> Floats:
        """Return how far each entry falls behind its document's best alternative."""
        return self._behind(self.best_rival(margins)[0], margins)

    def pooled_deficit(self, margins: Floats) -> Floats:
        """Return the same against all rivals together, whose odds add up."""
        odds = np.exp(_LOG_ODDS * margins[~self.own])
        pooled = np.bincount(self.row[~self.own], odds, len(self.n_labels))
        with np.errstate(divide="ignore"):
            return self._behind(np.log(pooled) / _LOG_ODDS, margins)

    def _behind(self, rivals: Floats, margins: Floats) -> Floats:
        # Beside other labels a strong rival is a missing label, and no case against
        # this one. The alternative there is to do without it, at a margin of zero.
        optional = (self.n_labels > 1) | np.isinf(rivals)
        return np.asarray(np.where(optional, 0, rivals)[self.row] - margins)

    def by_category(self) -> list[tuple[int, slice]]:
        """Return each category with the slice of its entries."""
        names, starts, sizes = np.unique(
            self.category, return_index=True, return_counts=True
        )
        return [
            (int(c), slice(a, a + n))
            for c, a, n in zip(names, starts, sizes, strict=True)
        ]
