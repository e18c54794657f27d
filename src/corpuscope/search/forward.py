"""Starting a Forward Search (Turchi, Perrotta, Riani and Cerioli, 2013)."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from corpuscope.corpus.corpus import Corpus, indexed, vectors_of
from corpuscope.search.batched import batch_steps, grow_in_batches
from corpuscope.search.exact import grow_exactly
from corpuscope.search.results import Bundle, Search
from corpuscope.utils.checks import MAX_STARTS, check_integer, check_memory, count
from corpuscope.utils.matrices import (
    blocks,
    filled_units,
    norms,
    products,
    used_columns,
)
from corpuscope.utils.progress import busy, track
from corpuscope.utils.sampling import generator, sample
from corpuscope.utils.typing import Ints, Matrix, Seed

#: By default the search is exact up to this many documents, and batched beyond.
MAX_EXACT = 10_000
#: A batch's share of the subset. The entry order then stays close to the exact one.
GROWTH = 0.04
_MOST_COMPARED = 300  # Documents, which give a median similarity well enough.


@busy("Searching")
def forward_search(
    data: Any,
    start: Sequence[int] | Ints | None = None,
    *,
    m0: int = 5,
    weighting: str = "tfidf",
    growth: float | None = None,
    random_state: Seed = None,
) -> Search:
    """Order documents from the most typical to the oddest.

    At each step the subset of m documents is replaced by the m + 1 that are nearest
    its centroid by cosine. The lower row wins a tie, and empty documents enter last.

    Parameters
    ----------
    data : Corpus or matrix
        A matrix's rows are used as they are.
    start : sequence of int, optional
        Row positions of the first subset. By default, the `m0` documents with the
        highest median similarity to the others, which outliers cannot sway.
    m0 : int, default=5
        The size of the first subset, if `start` is not given.
    weighting : {"tfidf", "tf", "binary"}, default="tfidf"
        How a corpus's counts become vectors. The paper uses "tf".
    growth : float, optional
        0 adds one document a step. A share such as 0.05 grows the subset in batches
        of that share. By default the search is exact up to 10,000 documents.
    random_state : int or None
        Seeds the sample that medians are taken over, beyond 300 documents.

    Returns
    -------
    Search
    """
    vectors, ids = vectors_of(data, weighting)
    if start is None:
        rows = robust_start(vectors, _check_m0(vectors, m0), generator(random_state))
    else:
        rows = _check_start(start, len(ids))
        _check_m0(vectors, len(rows), least_filled=1)
    bundle = grow(vectors, ids, rows[None], growth)
    return with_weighting(bundle, data, weighting).search(0)


@busy("Searching")
def random_starts(
    data: Any,
    n_starts: int = 500,
    *,
    m0: int = 5,
    weighting: str = "tfidf",
    growth: float | None = None,
    random_state: Seed = None,
) -> Bundle:
    """Run the Forward Search from many random subsets.

    Runs that start in one group of documents converge, so groups show as bunches.

    Parameters
    ----------
    data : Corpus or matrix
        A matrix's rows are used as they are.
    n_starts : int, default=500
        The number of runs, at most 10,000.
    m0 : int, default=5
        The size of each start. Empty documents are never drawn.
    weighting, growth
        As in `forward_search`.
    random_state : int or None
        Seeds the starts.

    Returns
    -------
    Bundle
    """
    vectors, ids = vectors_of(data, weighting)
    starts = draw_starts(vectors, n_starts, m0, generator(random_state))
    return with_weighting(grow(vectors, ids, starts, growth), data, weighting)


def with_weighting(bundle: Bundle, data: Any, weighting: str) -> Bundle:
    """Note how a corpus's counts became the bundle's vectors."""
    if not isinstance(data, Corpus):
        return bundle
    return replace(bundle, weighting=weighting if indexed(data).counted else "none")


def draw_starts(
    vectors: Matrix, n_starts: int, m0: int, rng: np.random.Generator
) -> Ints:
    """Draw subsets of the documents that have words, by Floyd's algorithm."""
    check_integer("n_starts", n_starts, 1, MAX_STARTS)
    _check_m0(vectors, m0)
    filled = np.flatnonzero(norms(vectors) > 0)
    starts = np.empty((n_starts, m0), dtype=int)
    for column, top in enumerate(range(len(filled) - m0, len(filled))):
        drawn = rng.integers(top + 1, size=n_starts)
        taken = (starts[:, :column] == drawn[:, None]).any(axis=1)
        starts[:, column] = np.where(taken, top, drawn)
    return np.asarray(filled[np.sort(starts, axis=1)])


def robust_start(vectors: Matrix, m0: int, rng: np.random.Generator) -> Ints:
    """Return the rows with the highest median cosine to the others."""
    filled, units = filled_units(vectors)
    others = units[sample(len(filled), _MOST_COMPARED, rng)]
    parts = blocks(len(filled), others.shape[0])
    medians = np.concatenate(
        [
            np.median(products(units[p], others), axis=1)
            for p in track(parts, "Choosing a start", len(parts))
        ]
    )
    return filled[np.argsort(-medians.round(12), kind="stable")[:m0]]


@busy("Searching")
def grow(
    vectors: Matrix,
    ids: pd.Index,
    starts: Ints,
    growth: float | None,
    last: int | None = None,
) -> Bundle:
    """Run the search from each row of `starts`. An exact one may stop at a step."""
    n = len(ids)
    m0 = starts.shape[1]
    if growth is None:
        growth = GROWTH if n > MAX_EXACT else 0
    if not 0 <= growth <= 1:
        raise ValueError(f"growth must be from 0 to 1, not {growth!r}.")
    used, _ = used_columns(vectors)
    check_room(len(starts), used.shape, growth)
    if growth:
        history = grow_in_batches(used, starts, batch_steps(m0, n, growth))
    else:
        history = grow_exactly(used, starts, last or n - 1)
    starts.flags.writeable = history.steps.flags.writeable = False
    statistics = history.nearest_outside, history.farthest_inside
    return Bundle(ids, history.steps, *statistics, vectors, starts, history)


def check_room(n_starts: int, shape: tuple[int, int], growth: float) -> None:
    """Refuse a search of a matrix that would not fit in the memory."""
    n, width = shape
    size = n_starts * (20 * n + 16 * width if growth else 48 * n)
    check_memory(f"{n_starts:,} starts on {n:,} documents", size, "Use fewer starts.")


def _check_m0(vectors: Matrix, m0: int, least_filled: int | None = None) -> int:
    check_integer("m0", m0, 1)
    n = vectors.shape[0]
    filled = int(np.count_nonzero(norms(vectors)))
    if n <= m0 or filled < (least_filled or m0):
        empty = f", {n - filled:,} of them empty" if filled < n else ""
        raise ValueError(
            f"A search from m0={m0} needs more than {count(m0, 'document')} with "
            "words, "
            f"but got {n:,}{empty}. Lower m0, or choose a larger category."
        )
    return m0


def _check_start(start: Any, n: int) -> Ints:
    rows = np.array(list(start))
    whole = rows.ndim == 1 and rows.dtype.kind in "iu"
    if not whole or rows.min() < 0 or rows.max() >= n or len(set(rows)) < len(rows):
        raise ValueError(
            f"start must be distinct row positions from 0 to {n - 1:,}, not "
            f"{start!r:.60}."
        )
    return rows.astype(int)
