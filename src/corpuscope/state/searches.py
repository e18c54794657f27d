"""The searches of one category, with their traces and their verdict."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from corpuscope.corpus.corpus import as_corpus
from corpuscope.corpus.indexed import IndexedCorpus
from corpuscope.figures.search_marks import NamedPeak, named_peaks
from corpuscope.search.forward import (
    GROWTH,
    check_room,
    draw_starts,
    grow,
    with_weighting,
)
from corpuscope.search.outliers import envelopes
from corpuscope.search.results import Search, thinned
from corpuscope.search.streams import Streams
from corpuscope.state.verdicts import Verdict, verdict_on
from corpuscope.utils.checks import check_integer
from corpuscope.utils.matrices import used_columns
from corpuscope.utils.sampling import generator
from corpuscope.utils.typing import Floats, Ints, Matrix

MOST_EXACT = 5000  # Beyond this many documents, an exact search does not feel live.
# Each start costs more in a large category, so that gets fewer.
_LARGE = 1000
_STARTS = 500
_STARTS_IF_LARGE = 100
# A search in batches shows so many of its runs first. Each lot repeats the one before.
_FIRST_RUNS = (2, 16)
_QUICK_VERDICT = 150  # Documents, up to which a verdict is not worth a second picture.
# The steps at which traces are computed, by the number of documents. Fewer steps in a
# large category keep the message to the browser small.
_TRACE_STEPS = {1000: 90, 3000: 45, 100_000: 30, 300_000: 12}


@dataclass(frozen=True)
class Settings:
    """How a category is searched."""

    weighting: str = "tfidf"
    m0: int = 5
    n_starts: int | None = None
    envelopes: bool = False


@dataclass(frozen=True, eq=False)
class Traces:
    """The documents' traces in one run, at a bounded number of steps."""

    search: Search
    #: None for a search that the user started from a selection.
    run: int | None
    steps: Ints
    values: Floats
    #: Where other categories' documents lie, if there are any.
    band: pd.DataFrame | None


@dataclass(frozen=True, eq=False)
class Searches:
    """A bundle with all that follows from it, as far as that is computed."""

    category: str
    settings: Settings
    documents: IndexedCorpus
    #: The row of each document in the whole corpus.
    rows: Ints
    #: The vectors of some documents of other categories.
    strangers: Matrix | None = None
    #: The number of runs in the end.
    n_starts: int | None = None
    streams: Streams | None = None
    peaks: tuple[NamedPeak, ...] = ()
    #: The traces of the largest bunch, which are shown first.
    opening: Traces | None = None
    verdict: Verdict | None = None
    envelopes: pd.DataFrame | None = None
    #: Why there is no bundle, if none will come.
    obstacle: str = ""
    #: Yields the same with more computed. None if nothing is left.
    stages: Iterator[Self] | None = None

    def begin(self, seed: int, *, lenient: bool) -> Self:
        """Check the settings, and compute what is quick.

        If `lenient`, too few documents are reported and not raised.
        """
        settings = self.settings
        n = len(self.documents)
        m0 = check_integer("m0", settings.m0, 1)
        if lenient and (n <= m0 or n - len(self.documents.empty) < m0):
            obstacle = (
                f"Too few documents with words to search from m0={m0}. Lower m0, or "
                "choose a larger category."
            )
            return replace(self, obstacle=obstacle, verdict=Verdict())
        n_starts = settings.n_starts
        if n_starts is None:
            n_starts = _STARTS if n <= _LARGE else _STARTS_IF_LARGE
        vectors = self.documents.vectors(settings.weighting)
        starts = draw_starts(vectors, n_starts, m0, generator(seed))
        check_room(n_starts, used_columns(vectors)[0].shape, self._growth)
        if settings.envelopes:
            self.documents.own_counts()  # It refuses other vectors.
        planned = replace(self, n_starts=n_starts)
        stages = planned._stages(vectors, starts, seed)
        if n > MOST_EXACT:
            return replace(planned, stages=stages)
        first = next(stages)
        if first.verdict is not None:
            return first
        return next(stages) if n <= _QUICK_VERDICT else replace(first, stages=stages)

    def traces(self, search: Search, run: int | None) -> Traces:
        """Compute the traces of a search of these documents."""
        sizes, n_steps = zip(*_TRACE_STEPS.items(), strict=True)
        steps = thinned(search.steps, int(np.interp(len(search.ids), sizes, n_steps)))
        band = None
        if self.strangers is not None and self.strangers.shape[0]:
            band = search.band(self.strangers, steps=steps)
        return Traces(search, run, steps, search.dissimilarities(steps), band)

    @property
    def _growth(self) -> float:
        return GROWTH if len(self.documents) > MOST_EXACT else 0

    def _stages(self, vectors: Matrix, starts: Ints, seed: int) -> Iterator[Self]:
        """Yield the first runs, then any verdict that is lacking, then more runs."""
        settings = self.settings
        sizes = [size for size in _FIRST_RUNS if self._growth and size < len(starts)]
        result = self
        for size in (*sizes, len(starts)):
            result = result._searched(vectors, starts[:size])
            if settings.envelopes and size == len(starts):
                simulated = envelopes(
                    as_corpus(self.documents),
                    m0=settings.m0,
                    weighting=settings.weighting,
                    random_state=seed,
                )
                result = replace(result, envelopes=simulated)
            yield result
            if result.verdict is None:
                verdict = verdict_on(self.documents, settings.weighting, seed)
                yield (result := replace(result, verdict=verdict))

    def _searched(self, vectors: Matrix, starts: Ints) -> Self:
        documents = self.documents
        bundle = grow(vectors, documents.id_index, starts, self._growth)
        bundle = with_weighting(bundle, as_corpus(documents), self.settings.weighting)
        streams = Streams.of(bundle)
        run = int(bundle.bunches(streams.telling_step)[0][0])
        opening = self.opening
        if opening is None or opening.run != run:
            opening = self.traces(bundle.search(run), run)
        peaks = tuple(named_peaks(streams, documents))
        return replace(self, streams=streams, peaks=peaks, opening=opening)


def nearest_step(steps: Ints, m: float) -> int:
    """Return the step that is closest to `m`."""
    return int(steps[np.abs(steps - m).argmin()])


def step_after(steps: Ints, m: int, by: int) -> int:
    """Return the step that lies some places after `m`, or before it if negative."""
    return int(steps[np.clip(np.searchsorted(steps, m) + by, 0, len(steps) - 1)])
