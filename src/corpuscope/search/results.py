"""One search, and a bundle of them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from corpuscope.corpus.corpus import Corpus, indexed
from corpuscope.corpus.indexed import IndexedCorpus
from corpuscope.corpus.weighting import weigh
from corpuscope.search.history import History, Moves
from corpuscope.utils.checks import check_integer, check_memory, check_option, count
from corpuscope.utils.matrices import (
    blocks,
    dense,
    norms,
    row_sum,
    unit_rows,
    used_columns,
)
from corpuscope.utils.progress import busy
from corpuscope.utils.typing import Floats, Ints, Matrix

STATISTICS = ("min_dissimilarity", "max_dissimilarity", "gap")
_MOST_STRANGERS = 1000  # Enough for their lowest twentieth.


@dataclass(frozen=True, eq=False, repr=False)
class _Monitored:
    ids: pd.Index
    steps: Ints
    min_dissimilarity: Floats
    max_dissimilarity: Floats
    _vectors: Matrix
    weighting: str | None = field(default=None, kw_only=True)

    @property
    def gap(self) -> Floats:
        """The minimum dissimilarity outside, minus the largest inside."""
        return self.min_dissimilarity - self.max_dissimilarity

    @property
    def exact(self) -> bool:
        """Whether the subset grew by one document a step, and not in batches."""
        return bool(len(self.steps) == len(self.ids) - self.steps[0])

    def _position(self, m: int) -> int:
        """Return where `m` is among the steps; the full set comes after them."""
        check_integer("The step", m, int(self.steps[0]), len(self.ids))
        at = int(np.searchsorted(self.steps, m))
        if m < len(self.ids) and self.steps[at] != m:
            raise ValueError(
                f"This search grew in batches and has no step {m}. "
                f"The nearest are {self.steps[at - 1]} and {self.steps[at]}."
            )
        return at

    def _span(self) -> str:
        growth = "" if self.exact else " in batches"
        return (
            f"{count(len(self.ids), 'document')}, m = {self.steps[0]} to "
            f"{self.steps[-1]:,}{growth}"
        )


@dataclass(frozen=True, eq=False, repr=False)
class Search(_Monitored):
    """One Forward Search. Documents are given as row positions.

    Attributes
    ----------
    ids : pandas.Index
        The id of each row.
    start : ndarray
        The first subset.
    steps : ndarray
        The subset sizes m, from m0 to n - 1.
    min_dissimilarity, max_dissimilarity, gap : ndarray
        At each step: the smallest dissimilarity outside the subset, the largest
        inside it, and the first minus the second.
    exact : bool
        False if the subset grew in batches.
    weighting : str or None
        As in `Bundle`.
    """

    start: Ints
    _moves: Moves

    def __repr__(self) -> str:
        swaps = count(int(self.interchanges.sum()), "interchange")
        return f"<Search: {self._span()}, {swaps}>"

    @property
    def entry_step(self) -> Ints:
        """For each row, the step from which it stays in the subset for good."""
        after = np.append(self.steps[1:], len(self.ids))[self._moves.at]
        return np.append(np.full(len(self.start), self.steps[0]), after)[
            self._last_move
        ]

    @property
    def order(self) -> Ints:
        """The rows in the order of their last entry. Outliers come last."""
        return np.argsort(self._last_move)

    @property
    def interchanges(self) -> Ints:
        """For each step, how many members leave on the way to the next."""
        return np.bincount(
            self._moves.at[~self._moves.enters], minlength=len(self.steps)
        )

    def subset(self, m: int) -> Ints:
        """Return the rows in the subset at step `m`, in ascending order."""
        done = np.searchsorted(self._moves.at, self._position(m))
        rows = np.append(self.start, self._moves.row[:done])
        # Entries and exits alternate, so a member has moved an odd number of times.
        return np.flatnonzero(np.bincount(rows) % 2)

    def centroid(self, m: int) -> Floats:
        """Return the mean of the subset's vectors at step `m`."""
        return row_sum(self._vectors[self.subset(m)]) / m

    @busy("Tracing documents")
    def dissimilarities(self, steps: Sequence[int] | Ints | None = None) -> Floats:
        """Compute each document's dissimilarity from the centroid.

        Parameters
        ----------
        steps : sequence of int, optional
            By default, all of them.

        Returns
        -------
        ndarray of shape (n_documents, n_steps)
        """
        return self._dissimilarities(self._vectors, steps)

    @busy("Tracing strangers")
    def band(
        self,
        strangers: Any,
        quantiles: Sequence[float] = (0.05, 0.5, 1.0),
        *,
        steps: Sequence[int] | Ints | None = None,
    ) -> pd.DataFrame:
        """Return where documents of other categories lie, at each step.

        This is an empirical envelope. A document whose trace runs above its lowest
        quantile is as unlike the subset as a stranger is.

        Parameters
        ----------
        strangers : Corpus or matrix
            The corpus that the searched category was cut from: up to 1,000 of its other
            labelled documents are used. Or rows in the space of the searched ones.
        quantiles : sequence of float, default=(0.05, 0.5, 1.0)
            Between 0 and 1.
        steps : sequence of int, optional
            By default, all of them.

        Returns
        -------
        DataFrame
            The strangers' dissimilarity: one row a step and one column a quantile.
        """
        if isinstance(strangers, Corpus) and self.weighting is not None:
            corpus = indexed(strangers)
            searched = np.flatnonzero(corpus.id_index.isin(self.ids))
            strangers = strangers_in(corpus, searched, self.weighting)
        if isinstance(strangers, Corpus) or (
            np.shape(strangers)[1:] != self._vectors.shape[1:]
        ):
            raise ValueError(
                "The strangers must have the terms of the searched documents. Search "
                "corpus.category(name), and give that corpus."
            )
        if not strangers.shape[0]:
            raise ValueError("There is no labelled document beyond the searched ones.")
        steps = self.steps if steps is None else np.asarray(steps)
        return quantile_frame(self._dissimilarities(strangers, steps), quantiles, steps)

    def _dissimilarities(
        self, rows: Matrix, steps: Sequence[int] | Ints | None
    ) -> Floats:
        wanted = [self._position(m) for m in (self.steps if steps is None else steps)]
        n = rows.shape[0]
        check_memory("These traces", 16 * n * len(wanted), "Pass fewer steps.")
        distinct, inverse = np.unique(np.array(wanted, dtype=int), return_inverse=True)
        # Row k of `changes` takes the subset from one wanted step to the next.
        first_use = np.searchsorted(distinct, self._moves.at, side="right")
        cells = (
            np.append(np.zeros_like(self.start), first_use),
            np.append(self.start, self._moves.row),
        )
        signs = np.append(np.ones(len(self.start)), 2.0 * self._moves.enters - 1)
        changes = sparse.csr_matrix((signs, cells), (len(distinct) + 1, len(self.ids)))
        vectors, used = used_columns(self._vectors)
        units = (
            unit_rows(vectors) if rows is self._vectors else unit_rows(rows)[:, used]
        )
        total = np.zeros(vectors.shape[1])
        cosines = np.empty((n, len(distinct)))
        for part in blocks(len(distinct), max(n, vectors.shape[1])):
            totals = dense(changes[part] @ vectors)
            for row in totals:
                row += total
                total = row
            cosines[:, part] = units @ unit_rows(totals).T
        return np.asarray(np.clip(1 - cosines, 0, 2)[:, inverse])

    def to_frame(self) -> pd.DataFrame:
        """Return the statistics and the interchanges, indexed by step."""
        columns = {name: getattr(self, name) for name in (*STATISTICS, "interchanges")}
        return pd.DataFrame(columns, pd.Index(self.steps, name="m"))

    @cached_property
    def _last_move(self) -> Ints:
        rows = np.append(self.start, self._moves.row)
        last = np.zeros(len(self.ids), dtype=int)
        np.maximum.at(last, rows, np.arange(len(rows)))
        return last


@dataclass(frozen=True, eq=False, repr=False)
class Bundle(_Monitored):
    """Forward Searches from many starts.

    Attributes
    ----------
    ids : pandas.Index
        The id of each row.
    starts : ndarray of shape (n_starts, m0)
        The row positions that each run starts from.
    steps : ndarray
        The subset sizes m, from m0 to n - 1.
    min_dissimilarity, max_dissimilarity, gap : ndarray of shape (n_starts, n_steps)
        As in `Search`, one row for each run.
    exact : bool
        False if the subsets grew in batches.
    weighting : str or None
        How the counts were weighted. It is "none" for a corpus of other vectors, and
        None for a bare matrix, of which nothing is known.
    """

    starts: Ints
    _history: History

    def __len__(self) -> int:
        return len(self.starts)

    def __repr__(self) -> str:
        return f"<Bundle: {count(len(self), 'start')}, {self._span()}>"

    def search(self, run: int) -> Search:
        """Return one run. Nothing is searched again."""
        run = check_integer("The run", run, -len(self), len(self) - 1) % len(self)
        return Search(
            self.ids,
            self.steps,
            self.min_dissimilarity[run],
            self.max_dissimilarity[run],
            self._vectors,
            self.starts[run],
            self._history.moves_of(run),
            weighting=self.weighting,
        )

    def bunches(self, m: int) -> list[Ints]:
        """Return the sets of runs that share a subset at step `m`, largest first."""
        if self._position(m) == len(self.steps):
            return [np.arange(len(self))]
        leaders = leaders_at(self, m)
        runs = np.argsort(leaders, kind="stable")
        bunches = np.split(runs, np.flatnonzero(np.diff(leaders[runs])) + 1)
        return sorted(bunches, key=len, reverse=True)

    def bands(
        self,
        quantiles: Sequence[float] = (0.01, 0.5, 0.99),
        *,
        statistic: str = "min_dissimilarity",
    ) -> pd.DataFrame:
        """Return quantiles of a statistic over the runs.

        They show how much the start matters, and are no test of significance.

        Parameters
        ----------
        quantiles : sequence of float, default=(0.01, 0.5, 0.99)
            Between 0 and 1.
        statistic : {"min_dissimilarity", "max_dissimilarity", "gap"}
            What to summarise.

        Returns
        -------
        DataFrame
            One row a step and one column a quantile.
        """
        check_option("statistic", statistic, STATISTICS)
        bands = quantile_frame(getattr(self, statistic), quantiles, self.steps)
        bands.attrs = {"statistic": statistic, "weighting": self.weighting}
        return bands

    def to_frame(self) -> pd.DataFrame:
        """Return the minimum dissimilarity: one row a step, one column a run."""
        index = pd.Index(self.steps, name="m")
        runs = pd.RangeIndex(len(self), name="run")
        return pd.DataFrame(self.min_dissimilarity.T, index, runs, copy=True)


def strangers_in(corpus: IndexedCorpus, members: Ints, weighting: str) -> Matrix:
    """Return the vectors of an even sample of the labelled documents beyond some."""
    is_stranger = corpus.is_labelled.copy()
    is_stranger[members] = False
    rows = np.flatnonzero(is_stranger)
    vectors = corpus.matrix[rows[:: 1 + len(rows) // _MOST_STRANGERS]]
    if corpus.counted and weighting != "none":
        vectors = weigh(vectors, weighting, corpus.idf)
    return vectors[norms(vectors) > 0]


def arrivals(search: Search, m: int, since: int | None = None) -> tuple[Ints, Ints]:
    """Return the rows that entered and left from `since`, or from the step before."""
    moves = search._moves
    end = search._position(m)
    start = end - 1 if since is None else search._position(since)
    between = (moves.at >= start) & (moves.at < end)
    rows = moves.row[between]
    enters = moves.enters[between]
    return rows[enters], rows[~enters]


def leaders_at(bundle: Bundle, m: int) -> Ints:
    """Return, for each run, the run that represents its bunch at step `m`."""
    return bundle._history.runs.leaders(bundle._position(m))


def thinned(steps: Ints, most: int) -> Ints:
    """Thin steps for drawing, least at the start, where traces move most."""
    if len(steps) <= most:
        return steps
    at = np.linspace(0, 1, most) ** 1.5 * (len(steps) - 1)
    return np.asarray(steps[np.unique(at.round().astype(int))])


def quantile_frame(
    values: Floats, quantiles: Sequence[float], steps: Ints
) -> pd.DataFrame:
    """Summarise a runs-by-steps array by its quantiles at each step."""
    levels = np.quantile(values, quantiles, axis=0).T
    return pd.DataFrame(levels, pd.Index(steps, name="m"), list(quantiles))
