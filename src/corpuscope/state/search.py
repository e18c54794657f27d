"""One category's bundle, with the runs and the step being looked at."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
import traitlets

from corpuscope.corpus.corpus import Corpus
from corpuscope.corpus.weighting import weigh
from corpuscope.search.forward import GROWTH, forward_search, random_starts
from corpuscope.search.outliers import envelopes
from corpuscope.search.results import STATISTICS, Bundle, Search
from corpuscope.search.streams import Streams
from corpuscope.state.geometry import crossing_box
from corpuscope.state.selection import Selection
from corpuscope.state.verdict import Verdict, verdict_on
from corpuscope.utils.checks import check_integer, check_option
from corpuscope.utils.matrices import with_data
from corpuscope.utils.typing import Floats, Id, Ints, Matrix

EVERYTHING = "*"
_LIVE = 5000  # Beyond this, an exact search is too slow to feel live.


@dataclass(frozen=True)
class Settings:
    """What a bundle is computed from."""

    category: str
    weighting: str = "tfidf"
    m0: int = 5
    n_starts: int | None = None
    envelopes: bool = False


@dataclass(frozen=True, eq=False)
class Searched:
    """A bundle with all that follows from it, or the reason why there is none."""

    settings: Settings
    documents: Corpus
    #: The row of each document in the whole corpus.
    rows: Ints
    bundle: Bundle | None = None
    streams: Streams | None = None
    verdict: Verdict = field(default_factory=Verdict)
    envelopes: pd.DataFrame | None = None
    obstacle: str = ""


@dataclass(frozen=True, eq=False)
class Shown:
    """The run whose traces are drawn, at a bounded number of steps."""

    search: Search
    #: None for a search that the user started from a selection.
    run: int | None
    steps: Ints
    traces: Floats

    @classmethod
    def of(cls, search: Search, run: int | None) -> "Shown":
        """Compute the traces."""
        most = np.interp(
            len(search.ids), [1000, 3000, 100_000, 300_000], [90, 45, 30, 12]
        )
        steps = search._some_steps(int(most))
        return cls(search, run, steps, search.dissimilarities(steps))


class SearchState(traitlets.HasTraits):
    """A change computes first and commits after, so a failure changes nothing."""

    result: Any = traitlets.Any(None)
    shown: Any = traitlets.Any(None)
    runs: Any = traitlets.Any(())
    step: Any = traitlets.Any(None)
    #: Where the cursor came from, if it went forward by several steps at once.
    since: Any = traitlets.Any(None)
    statistic = traitlets.Unicode(STATISTICS[0])

    def __init__(
        self,
        selection: Selection,
        settings: Settings,
        seed: int,
        *,
        lenient: bool = False,
        verdicts: bool = True,
    ) -> None:
        super().__init__()
        self.selection, self.corpus, self.seed = selection, selection.corpus, seed
        self._lenient, self._verdicts = lenient, verdicts
        self.commit(self.prepare(settings), select=not selection.ids)

    @property
    def bundle(self) -> Bundle:
        """The current bundle."""
        if self.result.bundle is None:
            raise ValueError(self.result.obstacle)
        return self.result.bundle  # type: ignore[no-any-return]

    def configure(self, **changes: Any) -> None:
        """Recompute with some settings changed."""
        if (
            settings := replace(self.result.settings, **changes)
        ) != self.result.settings:
            self.commit(self.prepare(settings))

    def prepare(self, settings: Settings) -> Searched:
        """Compute a result without showing it."""
        documents = self.corpus
        if settings.category != EVERYTHING:
            settings = replace(
                settings, category=documents._category_named(settings.category)
            )
            documents = documents.category(settings.category)
        n, result = (
            len(documents),
            Searched(settings, documents, self.corpus._positions(documents.ids)),
        )
        m0 = check_integer("m0", settings.m0, 1)
        if self._lenient and (n <= m0 or n - len(documents.empty) < m0):
            return replace(
                result,
                obstacle=(
                    f"Too few documents with words to search from m0={m0}. Lower m0, "
                    "or choose a larger category."
                ),
            )
        n_starts = (
            (500 if n <= 1000 else 100)
            if settings.n_starts is None
            else settings.n_starts
        )
        shared: dict[str, Any] = {
            "weighting": settings.weighting,
            "random_state": self.seed,
        }
        bundle = random_starts(
            documents, n_starts, m0=m0, growth=GROWTH * (n > _LIVE), **shared
        )
        result = replace(result, bundle=bundle, streams=Streams.of(bundle))
        if settings.envelopes:
            result = replace(result, envelopes=envelopes(documents, m0=m0, **shared))
        if not self._verdicts:
            return result
        if self._judged(settings):
            return replace(result, verdict=self.result.verdict)
        return replace(result, verdict=verdict_on(documents, **shared))

    def commit(self, result: Searched, select: bool = True) -> None:
        """Show a prepared result. A new category starts from its verdict."""
        before, shown, step = self.result, None, None
        if result.bundle is not None and result.streams is not None:
            step = result.streams.telling_step
            run = int(result.bundle.bunches(step)[0][0])
            shown = Shown.of(result.bundle.search(run), run)
        with self.hold_trait_notifications():
            self.result, self.shown, self.runs = result, shown, ()
            self.step, self.since = step, None

        old = Verdict() if before is None else before.verdict
        same = (
            before is not None and before.settings.category == result.settings.category
        )
        if not same:
            self._offer(old, result.verdict, select)
        elif result.verdict is not old:
            self._offer(old, result.verdict, self.selection.ids == old.outliers)

    def _judged(self, settings: Settings) -> bool:
        """Tell whether the present verdict holds. The starts have no part in it."""
        if self.result is None or self.result.bundle is None:
            return False
        now = self.result.settings
        return (now.category, now.weighting) == (settings.category, settings.weighting)

    def _offer(self, old: Verdict, new: Verdict, select: bool) -> None:
        """Replace one verdict's groups with another's. The user's own stay on top."""
        selection = self.selection
        own = {
            name: ids
            for name, ids in selection.groups.items()
            if old.groups.get(name) != ids
        }
        with selection.hold_trait_notifications():
            selection.groups = new.groups | own
            if select:
                selection.focus, selection.ids = None, new.outliers

    def show_statistic(self, statistic: str) -> None:
        """Switch between the three monitored values."""
        check_option("statistic", statistic, STATISTICS)
        self.statistic = statistic

    def move(self, step: int, since: int | None = None) -> None:
        """Go to a step. A selection that was a run's subset stays its subset."""
        steps = self.bundle.steps
        step = self.nearest_step(
            check_integer("step", step, int(steps[0]), int(steps[-1]))
        )
        # The start of the user's own search stays selected, to show what becomes of it.
        follows = self.shown.run is not None and self.selection.ids == self._subset()
        with self.hold_trait_notifications():
            self.step, self.since = step, since
        if follows:
            self.selection.ids = self._subset()

    def advance(self, by: int) -> None:
        """Go some steps forward, or back if `by` is negative."""
        steps = self.bundle.steps
        position = np.clip(np.searchsorted(steps, self.step) + by, 0, len(steps) - 1)
        step = int(steps[position])
        self.move(step, self.step if by > 1 and step > self.step else None)

    def changes(self) -> tuple[Ints, Ints]:
        """Return the rows that entered and left the shown run on the way here."""
        search: Search = self.shown.search
        since = self.since
        if self.step == self.bundle.steps[0]:
            since = search.steps[0]  # The user's own search may start earlier.
        if since is not None:
            since = _nearest(search.steps, since)
        return search._arrivals(self.shown_step(), since)

    def pick(self, runs: Any, step: int | None = None, mode: str = "replace") -> None:
        """Choose runs, show the one that most of them share, and select its subset."""
        bundle, step = self.bundle, self.step if step is None else step
        chosen = tuple(
            sorted({check_integer("A run", run, 0, len(bundle) - 1) for run in runs})
        )
        if not chosen:
            self.runs = () if mode == "replace" else self.runs
            self.selection.update((), mode)
            return
        leaders = bundle._trails.runs.leaders(bundle._position(step))[list(chosen)]
        run = chosen[int(np.argmax(np.bincount(leaders)[leaders]))]
        shown = (
            self.shown if self.shown.run == run else Shown.of(bundle.search(run), run)
        )
        both = {"add": {*self.runs, *chosen}, "subtract": {*self.runs} - {*chosen}}
        with self.hold_trait_notifications():
            self.runs, self.step, self.shown = (
                tuple(sorted(both.get(mode, chosen))),
                step,
                shown,
            )
            self.since = None
        self.selection.update(self._subset(), mode)

    def brush_runs(self, corners: Floats, mode: str) -> None:
        """Pick the runs that cross a box, at the step in its middle."""
        bundle = self.bundle
        runs = np.flatnonzero(
            crossing_box(bundle.steps, getattr(bundle, self.statistic), corners)
        )
        self.pick(runs.tolist(), self.nearest_step(float(corners[:, 0].mean())), mode)

    def brush_traces(self, corners: Floats, mode: str) -> None:
        """Select the documents whose traces cross a box."""
        caught = crossing_box(self.shown.steps, self.shown.traces, corners)
        self.selection.update(
            self.result.documents._ids_at(np.flatnonzero(caught)), mode
        )

    def start_from(self, ids: Any) -> None:
        """Run one more search, from some documents, and go back to its start."""
        documents = self.result.documents
        rows = [
            documents._row_of[id_]
            for id_ in self.selection._known(ids)
            if id_ in documents._row_of
        ]
        if not 0 < len(rows) < len(documents):
            raise ValueError(
                "Select some, but not all, of this category's documents to start from."
            )
        growth = 0 if self.bundle.exact else GROWTH
        search = forward_search(
            documents, rows, weighting=self.result.settings.weighting, growth=growth
        )
        shown = Shown.of(search, None)
        with self.hold_trait_notifications():
            self.shown, self.runs = shown, ()
            self.step, self.since = self.nearest_step(len(rows)), None

    def pulls(self, row: int) -> Matrix:
        """Weigh a document's terms by how usual they are in the category."""
        vector, documents = (
            weigh(self.corpus.counts[[row]], "tfidf", self.corpus._idf),
            self.result.documents,
        )
        share = np.bincount(documents.counts.indices, minlength=vector.shape[1])[
            vector.indices
        ] / len(documents)
        return (
            with_data(vector, vector.data * (np.sqrt(share) - np.sqrt(share).mean()))
            if vector.nnz
            else vector
        )

    def nearest_step(self, m: float) -> int:
        """Return the bundle's step that is closest to `m`."""
        return _nearest(self.bundle.steps, m)

    def shown_step(self) -> int:
        """Return the step in the shown run, which may start later than the bundle."""
        return _nearest(self.shown.search.steps, self.step)

    def _subset(self) -> tuple[Id, ...]:
        documents: Corpus = self.result.documents
        return documents._ids_at(self.shown.search.subset(self.shown_step()))


def _nearest(steps: Ints, m: float) -> int:
    return int(steps[np.abs(steps - m).argmin()])


def largest_category(corpus: Corpus) -> str:
    """Return the category that an explorer opens by default."""
    if not corpus.categories:
        return EVERYTHING
    return corpus.categories[int(corpus._sizes.argmax())]
