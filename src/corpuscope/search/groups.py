"""Whether a collection is really several groups, which, and how stable they are."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.metrics.cluster import contingency_matrix

from corpuscope.corpus.corpus import Corpus, indexed, vectors_of
from corpuscope.search.partitions import (
    MIN_DOCUMENTS,
    MOST_SEARCHED,
    Splitter,
    largest_first,
    nearest_groups,
)
from corpuscope.utils.checks import check_integer
from corpuscope.utils.matrices import filled_units, row_sum, unit_rows
from corpuscope.utils.progress import busy, quietly, track
from corpuscope.utils.sampling import generator, sample
from corpuscope.utils.typing import Floats, Ints, Matrix, Seed

_MOST_TYPICAL = 3  # Documents that are named for each group.
_N_RESAMPLES = 20
_RESAMPLED_SHARE = 0.8
# A group near the limit of stability must not come and go with the user's seed.
_RESAMPLING_SEED = 0


class _Grouping(NamedTuple):
    """Each document's group, each group's stability, and each document's membership."""

    groups: Ints
    stability: Floats
    membership: Floats


@busy("Finding groups")
def find_groups(
    data: Any,
    *,
    n_groups: int | None = None,
    min_stability: float = 0.75,
    as_frame: bool = False,
    weighting: str = "tfidf",
    random_state: Seed = None,
) -> Any:
    """Split a collection into the groups that its Forward Searches converge on.

    The subsets of the largest bunches seed the groups. Of the splits whose groups are
    all stable, the one that best keeps documents with their nearest neighbours wins.

    To judge a split, the grouping is repeated on twenty samples of four fifths of the
    documents. A group's *stability* is its mean Jaccard index with the closest group of
    each repeat. A document's *membership* is the share of repeats that put it there.

    Parameters
    ----------
    data : Corpus or matrix
        Usually one category. Fewer than twelve documents make one group.
    n_groups : int, optional
        Make exactly so many, stable or not. By default the documents decide.
    min_stability : float, default=0.75
        From 0 to 1. With 0, the best split is taken however unstable it is.
    as_frame : bool, default=False
        Return `stability` and `membership` too.
    weighting : {"tfidf", "tf", "binary"}, default="tfidf"
        How a corpus's counts become vectors.
    random_state : int or None
        Seeds the sample that stands for over 500 documents. Fewer need no seed.

    Returns
    -------
    Series or DataFrame
        By id, the `group`: 0 for the largest, 1 for the next, and -1 for empty
        documents. Its ``attrs["stability"]`` lists each group's. A frame also has the
        columns `stability`, of the document's group, and `membership`.
    """
    if n_groups is not None:
        check_integer("n_groups", n_groups, 1)
    if not 0 <= min_stability <= 1:
        raise ValueError(f"min_stability must be from 0 to 1, not {min_stability!r}.")
    vectors, ids = vectors_of(data, weighting)
    filled, units = filled_units(vectors)
    found = _grouping(units, n_groups, min_stability, generator(random_state))
    columns = {
        "group": found.groups,
        "stability": found.stability[found.groups],
        "membership": found.membership,
    }
    frame = pd.DataFrame(columns, filled).reindex(range(len(ids))).set_axis(ids)
    frame["group"] = frame["group"].fillna(-1).astype(int)
    result = frame if as_frame else frame["group"]
    result.attrs["stability"] = tuple(found.stability.tolist())
    return result


@busy("Describing groups")
def describe_groups(corpus: Corpus, groups: pd.Series | pd.DataFrame) -> pd.DataFrame:
    """Say what each group is about.

    Parameters
    ----------
    corpus : Corpus
        The documents that were grouped.
    groups : Series or DataFrame
        The result of `find_groups`.

    Returns
    -------
    DataFrame
        By group: its `size`, the `terms` that set it apart (none without texts), the
        ids of its most `typical` documents, and its `stability`, if that is known.
    """
    stability = dict(enumerate(groups.attrs.get("stability", ())))
    numbers = group_numbers(groups)
    documents = indexed(corpus)
    if not numbers.index.equals(documents.id_index):
        documents = indexed(corpus.take(numbers.index))
    units = unit_rows(documents.vectors())
    described = {}
    for group in sorted(set(numbers) - {-1}):
        rows = np.flatnonzero(numbers == group)
        nearness = units[rows] @ row_sum(units[rows])
        nearest_first = rows[np.argsort(-nearness, kind="stable")]
        typical = documents.ids_at(nearest_first[:_MOST_TYPICAL])
        words = documents.distinctive_words(rows)
        described[group] = len(rows), words, typical, stability.get(group, np.nan)
    columns = ["size", "terms", "typical", "stability"]
    table = pd.DataFrame.from_dict(described, "index", columns=columns)
    return table.rename_axis("group")


def group_numbers(groups: pd.Series | pd.DataFrame) -> pd.Series:
    """Return each document's group, from either form of `find_groups`' result."""
    return groups["group"] if isinstance(groups, pd.DataFrame) else groups


def _grouping(
    units: Matrix, n_groups: int | None, min_stability: float, rng: np.random.Generator
) -> _Grouping:
    n = units.shape[0]
    if n >= MIN_DOCUMENTS and n_groups != 1:
        rows = sample(n, MOST_SEARCHED, rng)
        splitter = Splitter(units[rows], n_groups=n_groups)
        splits = splitter.best_first() if n_groups else splitter.real()
        repeats = _Repeats(units, n_groups)
        most = n
        for partition in splits:
            if partition.n_groups > most:  # Finer splits are seldom more stable.
                continue
            most = partition.n_groups
            groups = largest_first(_extended(units, rows, partition.groups))
            found = _judged(groups, repeats.into(partition.n_groups))
            if n_groups or found.stability.min() >= min_stability:
                return found
    if n_groups not in (None, 1):
        raise ValueError(
            f"These {n:,} documents with words do not fall into {n_groups} groups. "
            "Ask for fewer, or leave n_groups out."
        )
    return _Grouping(np.zeros(n, dtype=int), np.ones(1), np.ones(n))


class _Repeats:
    """The grouping, as each of some samples of the documents alone would have it."""

    def __init__(self, units: Matrix, n_groups: int | None) -> None:
        self._units = units
        self._n_groups = n_groups
        self._samples: list[tuple[Ints, Splitter]] = []
        self._found: dict[int, list[Ints]] = {}

    def into(self, n_groups: int) -> list[Ints]:
        """Return every document's group in each repeat, of about so many groups."""
        self._samples = self._samples or self._searched_samples()
        if n_groups not in self._found:
            self._found[n_groups] = [
                _extended(self._units, rows, splitter.closest_to(n_groups))
                for rows, splitter in self._samples
            ]
        return self._found[n_groups]

    def _searched_samples(self) -> list[tuple[Ints, Splitter]]:
        n = self._units.shape[0]
        size = round(_RESAMPLED_SHARE * min(n, MOST_SEARCHED))
        rng = np.random.default_rng(_RESAMPLING_SEED)
        samples = []
        for _ in track(range(_N_RESAMPLES), "Testing the groups", _N_RESAMPLES):
            rows = sample(n, size, rng)
            with quietly():
                splitter = Splitter(self._units[rows], n_groups=self._n_groups)
            samples.append((rows, splitter))
        return samples


def _extended(units: Matrix, rows: Ints, groups: Ints) -> Ints:
    """Give the documents beyond some grouped rows the group that is the nearest."""
    extended = nearest_groups(units, units[rows], groups)
    extended[rows] = groups
    return extended


def _judged(groups: Ints, repeats: list[Ints]) -> _Grouping:
    """Measure how well some repeats of a grouping agree with it."""
    overlaps = []
    stays = []
    for repeat in repeats:
        shared = contingency_matrix(groups, repeat)
        either = shared.sum(axis=1, keepdims=True) + shared.sum(axis=0) - shared
        jaccard = shared / either
        overlaps.append(jaccard.max(axis=1))
        stays.append(jaccard.argmax(axis=1)[groups] == repeat)
    return _Grouping(groups, np.mean(overlaps, axis=0), np.mean(stays, axis=0))
