"""The searches of one category, with their traces and their verdict."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from corpuscope.corpus.corpus import as_corpus
from corpuscope.corpus.indexed import IndexedCorpus
from corpuscope.search.forward import GROWTH, random_starts
from corpuscope.search.groups import describe_groups, find_groups
from corpuscope.search.outliers import MIN_DOCUMENTS, envelopes, find_outliers
from corpuscope.search.results import Search, thinned
from corpuscope.search.streams import Streams
from corpuscope.utils.checks import check_integer, count
from corpuscope.utils.typing import Floats, Id, Ints

MOST_EXACT = 5000  # Beyond this many documents, an exact search does not feel live.
# Each start costs more in a large category, so that gets fewer.
_LARGE = 1000
_STARTS = 500
_STARTS_IF_LARGE = 100
# The steps at which traces are computed, by the number of documents. Fewer steps in a
# large category keep the message to the browser small.
_TRACE_STEPS = {1000: 90, 3000: 45, 100_000: 30, 300_000: 12}


@dataclass(frozen=True)
class Verdict:
    """The outliers, oddest first, and the groups if there are several."""

    sentence: str = ""
    outliers: tuple[Id, ...] = ()
    groups: dict[str, tuple[Id, ...]] = field(default_factory=dict)


def verdict_on(documents: IndexedCorpus, weighting: str, random_state: int) -> Verdict:
    """Find a category's outliers and groups, and put them into a sentence."""
    if len(documents) - len(documents.empty) < MIN_DOCUMENTS:
        return Verdict("There are too few documents for a verdict.")
    corpus = as_corpus(documents)
    odd = find_outliers(corpus, weighting=weighting, random_state=random_state)
    oddest_first = odd.score[odd.outlier].sort_values(ascending=False, kind="stable")
    outliers = tuple(oddest_first.index.tolist())
    found = find_groups(corpus, weighting=weighting, random_state=random_state)
    groups = {}
    shape = "one group"
    if found.max() > 0:
        for number, terms in describe_groups(corpus, found).terms.items():
            words = ", ".join(terms[:2])
            name = f"{number + 1}: {words}" if words else f"Group {number + 1}"
            groups[name] = tuple(found.index[found == number].tolist())
        shape = f"{len(groups)} groups"
    strays = count(len(outliers), "outlier") if outliers else "no outliers"
    empty = f" ({len(documents.empty):,} with no words)" if documents.empty else ""
    return Verdict(
        f"These {len(documents):,} documents form {shape}, with {strays}{empty}.",
        outliers,
        groups,
    )


@dataclass(frozen=True)
class Settings:
    """How a category is searched."""

    weighting: str = "tfidf"
    m0: int = 5
    n_starts: int | None = None
    envelopes: bool = False


@dataclass(frozen=True, eq=False)
class Searches:
    """A bundle with all that follows from it, or the reason why there is none."""

    category: str
    settings: Settings
    documents: IndexedCorpus
    #: The row of each document in the whole corpus.
    rows: Ints
    streams: Streams | None = None
    verdict: Verdict = field(default_factory=Verdict)
    envelopes: pd.DataFrame | None = None
    obstacle: str = ""

    def run(self, seed: int, *, lenient: bool) -> Self:
        """Search the documents. If `lenient`, too few are reported and not raised."""
        documents = as_corpus(self.documents)
        settings = self.settings
        n = len(documents)
        m0 = check_integer("m0", settings.m0, 1)
        if lenient and (n <= m0 or n - len(documents.empty) < m0):
            obstacle = (
                f"Too few documents with words to search from m0={m0}. Lower m0, or "
                "choose a larger category."
            )
            return replace(self, obstacle=obstacle)
        n_starts = settings.n_starts
        if n_starts is None:
            n_starts = _STARTS if n <= _LARGE else _STARTS_IF_LARGE
        growth = GROWTH if n > MOST_EXACT else 0
        shared: dict[str, Any] = {
            "m0": m0,
            "weighting": settings.weighting,
            "random_state": seed,
        }
        bundle = random_starts(documents, n_starts, growth=growth, **shared)
        simulated = envelopes(documents, **shared) if settings.envelopes else None
        return replace(self, streams=Streams.of(bundle), envelopes=simulated)


@dataclass(frozen=True, eq=False)
class Traces:
    """The documents' traces in one run, at a bounded number of steps."""

    search: Search
    #: None for a search that the user started from a selection.
    run: int | None
    steps: Ints
    values: Floats

    @classmethod
    def of(cls, search: Search, run: int | None) -> Self:
        """Compute the traces."""
        sizes, n_steps = zip(*_TRACE_STEPS.items(), strict=True)
        steps = thinned(search.steps, int(np.interp(len(search.ids), sizes, n_steps)))
        return cls(search, run, steps, search.dissimilarities(steps))


def nearest_step(steps: Ints, m: float) -> int:
    """Return the step that is closest to `m`."""
    return int(steps[np.abs(steps - m).argmin()])


def step_after(steps: Ints, m: int, by: int) -> int:
    """Return the step that lies some places after `m`, or before it if negative."""
    return int(steps[np.clip(np.searchsorted(steps, m) + by, 0, len(steps) - 1)])
