"""Which categories the out-of-fold models take for which."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import cut_tree, leaves_list, linkage
from scipy.spatial.distance import squareform
from scipy.special import ndtr

from corpuscope.corpus.indexed import IndexedCorpus
from corpuscope.findings.category_searches import MIN_SIZE
from corpuscope.findings.evidence import Margins
from corpuscope.utils.typing import Floats, Ints

# Two categories cannot be told apart if the choice between them errs nearly as often
# as a coin, on enough documents to rule out that it is right three times in four.
_COIN_LIKE = 0.4
_RULED_OUT = 0.25
_TAIL = 0.025  # The chance of ruling that out wrongly.
#: More rows would leave no room for their names, on a screen or on a page.
MOST_PICTURED = 80


class ConfusionMatrix(NamedTuple):
    """A row for each label, and a column for each category that it was taken for."""

    #: The categories' columns in the corpus, in the order of the rows and the columns.
    categories: Ints
    names: tuple[str, ...]
    counts: Ints
    shares: Floats
    #: The first row of each block of several categories, and the row after its last.
    blocks: list[tuple[int, int]]

    @property
    def shades(self) -> Floats:
        """How dark to draw each cell, from 0 to 1. A root keeps small ones visible."""
        return np.sqrt(self.shares / (self.shares.max(initial=0) or 1))


class Confusions:
    """The confusions that an audit's margins show, under a corpus's present labels.

    Categories are known by their columns in that corpus. `current_names` has a name
    for each of the audit's categories. A merged one has its parts' best margin.
    """

    def __init__(
        self, margins: Margins, current_names: Sequence[str], corpus: IndexedCorpus
    ) -> None:
        self.corpus = corpus
        columns = pd.Index(corpus.categories, dtype=object).get_indexer(
            list(current_names)
        )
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
    def n_judged(self) -> Ints:
        """For each category, the number of its documents that have a margin there."""
        return np.bincount(self._own.label, minlength=len(self.corpus.categories))

    @cached_property
    def cases(self) -> pd.DataFrame:
        """The `row`, `label` and `other` of each label that lost, the worst first."""
        compared = self._own.merge(self._rivals.drop_duplicates("row"), on="row")
        is_sole = self.corpus.indicator.getnnz(axis=1)[compared.row] == 1
        # Among several labels, a good one may well come second to a missing one.
        is_swapped = (compared.margin < 0) & (compared.rival > 0)
        compared["loss"] = compared.rival - compared.margin
        lost = compared[(compared.loss > 0) & (is_sole | is_swapped)]
        return lost.sort_values(["loss", "row"], ascending=[False, True])

    @cached_property
    def pairs(self) -> pd.DataFrame:
        """The `count` and `share` of each `label` and `other`, the worst first."""
        pairs = self.cases.groupby(["label", "other"]).size().reset_index(name="count")
        pairs["share"] = pairs["count"] / self.corpus.sizes[pairs.label]
        pairs = pairs.sort_values(["count", "share"], ascending=False, kind="stable")
        return pairs.reset_index(drop=True)

    @cached_property
    def matrix(self) -> ConfusionMatrix:
        """The worst pairs as a square, in which related categories are adjacent."""
        return _arranged_matrix(self)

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
        compared = self._own.merge(self._rivals, on="row")
        lost = (
            compared[compared.rival > compared.margin]
            .groupby(["label", "other"])
            .size()
        )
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
        # The mean of two shares has the variance of one share of this many documents.
        n_effective = 4 / (1 / n_first + 1 / n_second)
        z = (error - _RULED_OUT) / np.sqrt(_RULED_OUT * (1 - _RULED_OUT) / n_effective)
        found = (
            (error >= _COIN_LIKE)
            & (ndtr(-z) < _TAIL)
            & (np.minimum(n_first, n_second) >= MIN_SIZE)
        )
        order = [at for at in np.argsort(-n_effective, kind="stable") if found[at]]
        return [(int(first[at]), int(second[at]), float(error[at])) for at in order]


def _arranged_matrix(confusions: Confusions) -> ConfusionMatrix:
    """Arrange the categories of the worst pairs, as many as can be named."""
    pairs = confusions.pairs
    worst = pd.unique(pairs[["label", "other"]].to_numpy().ravel())[:MOST_PICTURED]
    place = pd.Index(worst)
    shown = pairs[pairs.label.isin(worst) & pairs.other.isin(worst)]
    counts = np.zeros((len(worst), len(worst)), dtype=int)
    cells = place.get_indexer(shown.label), place.get_indexer(shown.other)
    counts[cells] = shown["count"]
    # A batch may have no document of a category that others are taken for.
    shares = counts / np.maximum(confusions.corpus.sizes[worst], 1)[:, None]
    order, blocks = _arranged(shares + shares.T)
    names = tuple(confusions.corpus.categories[column] for column in worst[order])
    grid = np.ix_(order, order)
    return ConfusionMatrix(worst[order], names, counts[grid], shares[grid], blocks)


def _arranged(ties: Floats) -> tuple[Ints, list[tuple[int, int]]]:
    """Order by average linkage, and cut the tree where its modularity is highest."""
    if len(ties) < 3:
        return np.arange(len(ties)), []
    distances = squareform(1 - np.sqrt(ties / ties.max()), checks=False)
    tree = linkage(distances, "average", optimal_ordering=True)
    order = leaves_list(tree)
    degrees = ties.sum(axis=1)
    excess = ties - np.outer(degrees, degrees) / degrees.sum()
    cut = max(cut_tree(tree).T, key=lambda own: excess[own[:, None] == own].sum())
    edges = [0, *(np.flatnonzero(np.diff(cut[order])) + 1).tolist(), len(ties)]
    spans = pairwise(edges)
    return order, [(start, end) for start, end in spans if 1 < end - start < len(ties)]
