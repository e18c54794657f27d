"""Which categories the out-of-fold models take for which."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from corpuscope.corpus.corpus import Corpus
from corpuscope.findings.margins import MIN_SIZE, Margins
from corpuscope.utils.intervals import wilson
from corpuscope.utils.typing import Ints

# Two categories cannot be told apart if the choice between them errs nearly as often
# as a coin, on enough documents to rule out that it is right three times in four.
_COIN_LIKE = 0.4
_RULED_OUT = 0.25


class Confusions:
    """An audit's margins, held against the labels that a corpus has now.

    Categories are known by their columns in that corpus. `heirs` gives today's name
    for each of the audit's categories, and a merged one has its parts' best margin.
    """

    def __init__(self, margins: Margins, heirs: Sequence[str], corpus: Corpus) -> None:
        self.corpus = corpus
        columns = pd.Index(corpus.categories, dtype=object).get_indexer(list(heirs))
        entries = pd.DataFrame(
            {
                "row": margins.row,
                "category": columns[margins.category],
                "margin": margins.plain,
            }
        )
        entries = entries[entries.category >= 0].sort_values("margin", ascending=False)
        entries = entries.drop_duplicates(["row", "category"])
        rows, categories = corpus.indicator.nonzero()
        width = np.int64(len(corpus.categories))
        is_own = np.isin(
            entries.row * width + entries.category, rows * width + categories
        )
        self._own = entries[is_own].rename(columns={"category": "label"})
        #: The strongest come first.
        self._rivals = entries[~is_own].rename(
            columns={"category": "other", "margin": "rival"}
        )

    @cached_property
    def cases(self) -> pd.DataFrame:
        """The `row`, `label` and `other` of each label that lost, the worst first."""
        duels = self._own.merge(self._rivals.drop_duplicates("row"), on="row")
        is_sole = self.corpus.indicator.getnnz(axis=1)[duels.row] == 1
        # Among several labels, a good one may well come second to a missing one.
        is_swapped = (duels.margin < 0) & (duels.rival > 0)
        duels["loss"] = duels.rival - duels.margin
        lost = duels[(duels.loss > 0) & (is_sole | is_swapped)]
        return lost.sort_values(["loss", "row"], ascending=[False, True])

    @cached_property
    def pairs(self) -> pd.DataFrame:
        """The `count` and `share` of each `label` and `other`, the worst first."""
        pairs = self.cases.groupby(["label", "other"]).size().reset_index(name="count")
        pairs["share"] = pairs["count"] / self.corpus.sizes[pairs.label]
        pairs = pairs.sort_values(["count", "share"], ascending=False, kind="stable")
        return pairs.reset_index(drop=True)

    def to_frame(self) -> pd.DataFrame:
        """Return `pairs` with the categories' names."""
        names = np.array(self.corpus.categories, dtype=object)
        pairs = self.pairs
        return pairs.assign(label=names[pairs.label], other=names[pairs.other])

    def rows(self, label: int, other: int) -> Ints:
        """Return the documents of one category that were taken for another."""
        cases = self.cases
        return np.asarray(cases.row[(cases.label == label) & (cases.other == other)])

    def indistinct(self) -> list[tuple[int, int, float]]:
        """Return the pairs that cannot be told apart, each with its balanced error."""
        duels = self._own.merge(self._rivals, on="row")
        lost = duels[duels.rival > duels.margin].groupby(["label", "other"]).size()
        ways = lost.reset_index(name="lost")
        back = ways.rename(columns={"label": "other", "other": "label", "lost": "won"})
        pairs = ways[ways.label < ways.other].merge(back, on=["label", "other"])
        if pairs.empty:
            return []
        first, second = pairs.label.to_numpy(), pairs.other.to_numpy()
        indicator = self.corpus.indicator
        n_shared = np.asarray((indicator.T @ indicator)[first, second]).ravel()
        n_first = self.corpus.sizes[first] - n_shared
        n_second = self.corpus.sizes[second] - n_shared
        error = (pairs.lost / n_first + pairs.won / n_second).to_numpy() / 2
        # The mean of two shares is as sure as one share of this many documents.
        worth = 4 / (1 / n_first + 1 / n_second)
        found = (
            (error >= _COIN_LIKE)
            & (wilson(error * worth, worth)[0] > _RULED_OUT)
            & (np.minimum(n_first, n_second) >= MIN_SIZE)
        )
        order = [at for at in np.argsort(-worth, kind="stable") if found[at]]
        return [(int(first[at]), int(second[at]), float(error[at])) for at in order]
