"""The confusions as a square, in which related categories lie side by side."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import cut_tree, leaves_list, linkage
from scipy.spatial.distance import squareform

from corpuscope.findings.confusions import Confusions
from corpuscope.utils.typing import Floats, Ints

#: More rows would leave no room for their names, on a screen or on a page.
MOST_PICTURED = 80


class Square(NamedTuple):
    """A row for each label, and a column for each category that it was taken for."""

    #: The categories' columns in the corpus, in the order of the rows and the columns.
    categories: Ints
    names: tuple[str, ...]
    counts: Ints
    shares: Floats
    #: The first row of each block of several categories, and the row after its last.
    blocks: list[tuple[int, int]]

    @property
    def depths(self) -> Floats:
        """How dark to draw each cell, from 0 to 1. The root keeps slight ones seen."""
        return np.sqrt(self.shares / (self.shares.max(initial=0) or 1))


def square_of(confusions: Confusions) -> Square:
    """Arrange the categories of the worst pairs, as many as can be named."""
    pairs = confusions.pairs
    worst = pd.unique(pairs[["label", "other"]].to_numpy().ravel())[:MOST_PICTURED]
    place = pd.Index(worst)
    shown = pairs[pairs.label.isin(worst) & pairs.other.isin(worst)]
    counts = np.zeros((len(worst), len(worst)), dtype=int)
    cells = place.get_indexer(shown.label), place.get_indexer(shown.other)
    counts[cells] = shown["count"]
    shares = counts / confusions.corpus.sizes[worst][:, None]
    order, blocks = _arranged(shares + shares.T)
    names = tuple(confusions.corpus.categories[column] for column in worst[order])
    grid = np.ix_(order, order)
    return Square(worst[order], names, counts[grid], shares[grid], blocks)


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
