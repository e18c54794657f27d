"""One category's bundle, with the runs and the step being looked at."""

from dataclasses import replace
from typing import Any

import numpy as np
import traitlets

from corpuscope.corpus.corpus import as_corpus
from corpuscope.corpus.weighting import WEIGHTINGS
from corpuscope.search.forward import GROWTH, forward_search
from corpuscope.search.peaks import Peak
from corpuscope.search.results import (
    STATISTICS,
    Bundle,
    arrivals,
    leaders_at,
    strangers_in,
)
from corpuscope.search.streams import Streams
from corpuscope.state.searches import (
    MOST_EXACT,
    Searches,
    Settings,
    Traces,
    nearest_step,
    step_after,
)
from corpuscope.state.selection import crossing_box
from corpuscope.state.verdicts import Verdict, audited_verdict
from corpuscope.state.workspace import PerCategory, Workspace
from corpuscope.utils.background import Task
from corpuscope.utils.checks import check_integer, check_option
from corpuscope.utils.matrices import with_data
from corpuscope.utils.progress import busy
from corpuscope.utils.typing import Floats, Id, Ints, Matrix


class SearchState(PerCategory[Searches]):
    """The searches of the open category, with the members that are shown."""

    is_slow = True

    result = traitlets.Instance(Searches)
    #: The run whose traces are drawn. None while there is no bundle.
    shown = traitlets.Instance(Traces, allow_none=True)
    runs = traitlets.Tuple()
    step = traitlets.Int(0)
    #: Where the cursor came from, if it went forward by several steps at once.
    since = traitlets.Int(None, allow_none=True)
    statistic = traitlets.Unicode(STATISTICS[0])
    #: The work on the stages that the result lacks, if any.
    task = traitlets.Instance(Task, allow_none=True)

    def __init__(
        self,
        workspace: Workspace,
        settings: Settings | None = None,
        *,
        lenient: bool = False,
        verdicts: bool = True,
    ) -> None:
        super().__init__(workspace)
        self._lenient = lenient
        self._verdicts = verdicts
        #: The verdict whose groups the selection has.
        self._offered = Verdict()
        #: The selection that the next verdict's outliers may replace, if any.
        self._replaceable: tuple[Id, ...] | None = None
        #: The step to return to when the next bundle comes, if any.
        self._kept_step: int | None = None
        no_rows = np.empty(0, dtype=int)
        self.result = Searches("", settings or Settings(), self.corpus, no_rows)

    @property
    def has_begun(self) -> bool:
        """Whether any category has been searched yet."""
        return bool(self.result.category)

    @property
    def is_unfinished(self) -> bool:
        """Whether more runs or the verdict are yet to come."""
        return self.task is not None

    @property
    def obstacle(self) -> str:
        """Why there is no bundle, where there is none."""
        n = len(self.result.documents)
        return (
            self.result.obstacle
            or f"The first searches of {n:,} documents are running."
        )

    @property
    def verdict(self) -> Verdict:
        """The outliers and the groups. There are none until they have been found."""
        return self.result.verdict or Verdict()

    @property
    def streams(self) -> Streams:
        """The current bundle's streams."""
        if self.result.streams is None:
            raise ValueError(self.obstacle)
        return self.result.streams

    @property
    def bundle(self) -> Bundle:
        """The current bundle."""
        return self.streams.bundle

    @property
    def traces(self) -> Traces:
        """The shown run. If there is none, the obstacle is raised."""
        if self.shown is None:
            raise ValueError(self.obstacle)
        return self.shown

    @property
    def n_starts(self) -> int | None:
        """The number of runs, or else what was asked for."""
        return self.result.n_starts or self.result.settings.n_starts

    @property
    def outdated(self) -> bool:
        """Whether the open category, or its documents, have changed."""
        category = self.workspace.category
        return not self._is_of(category, self.workspace.members(category))

    def configure(self, **changes: Any) -> None:
        """Recompute with some settings changed."""
        settings = replace(self.result.settings, **changes)
        if settings != self.result.settings:
            self.commit(self.prepare(self.workspace.category, settings), asked=True)

    def prepare(self, category: str, settings: Settings | None = None) -> Searches:
        """Compute what is quick of a result, without showing it."""
        settings = settings or self.result.settings
        check_option("weighting", settings.weighting, WEIGHTINGS)
        rows = self.workspace.members(category)
        is_whole = len(rows) == len(self.corpus)
        documents = self.corpus if is_whole else self.corpus.cut(rows)
        strangers = strangers_in(
            self.workspace.shown.relabelled(), rows, settings.weighting
        )
        result = Searches(category, settings, documents, rows, strangers)
        result = replace(result, verdict=self._known_verdict(result))
        return result.begin(self.workspace.seed, lenient=self._lenient)

    def commit(self, result: Searches, *, asked: bool) -> None:
        """Show a prepared result. A new category starts from its verdict."""
        same_category = self.result.category == result.category
        # A result that nobody asked for must not replace the user's selection.
        may_select = asked or not (self.has_begun or self.selection.ids)
        if same_category:
            may_select &= self.selection.ids == self._offered.outliers
        self._replaceable = self.selection.ids if may_select else None
        keeps_step = same_category and self.shown and not asked
        self._kept_step = self.step if keeps_step else None
        self._cancel()
        with self.hold_trait_notifications():
            self.task = None if result.stages is None else Task(result.stages)
            self.result = result
            self._show_opening()
        if result.verdict is not None or not same_category:
            self._offer(self.verdict)

    def refine(self, *, wait: bool = False) -> None:
        """Let the remaining stages go on, and show the next if it has come."""
        if (task := self.task) is None:
            return
        try:
            fuller = task.wait() if wait else task.poll()
        except Exception as error:
            self.result = replace(
                self.result, obstacle=str(error), verdict=self.verdict
            )
            raise
        finally:
            self.task = None if task.is_done else task
        if fuller is None:
            return
        before = self.result
        opened_at = before.streams and before.streams.telling_step
        is_untouched = self.shown is before.opening and not self.runs
        with self.hold_trait_notifications():
            self.result = fuller
            if self.shown is None or (is_untouched and self.step == opened_at):
                self._show_opening()
        if fuller.verdict is not None:
            self._offer(fuller.verdict)

    def await_verdict(self) -> None:
        """Wait until the outliers and the groups are known."""
        while self.task is not None and self.result.verdict is None:
            with busy("Searching"):
                self.refine(wait=True)

    def complete(self) -> None:
        """Wait for every stage."""
        while self.task is not None:
            with busy("Searching"):
                self.refine(wait=True)

    def close(self) -> None:
        """End the work on the remaining stages."""
        self._cancel()
        super().close()

    def show_statistic(self, statistic: str) -> None:
        """Switch between the three monitored values."""
        check_option("statistic", statistic, STATISTICS)
        self.statistic = statistic

    def move(self, step: int, since: int | None = None) -> None:
        """Go to a step. A selection that was a run's subset stays its subset."""
        steps = self.bundle.steps
        step = check_integer("step", step, int(steps[0]), int(steps[-1]))
        # The start of the user's own search stays selected, to show what becomes of it.
        follows = self.traces.run is not None and self.selection.ids == self._subset()
        with self.hold_trait_notifications():
            self.step = self.nearest_step(step)
            self.since = since
        if follows:
            self.selection.ids = self._subset()

    def advance(self, by: int) -> None:
        """Go some steps forward, or back if `by` is negative."""
        step = step_after(self.bundle.steps, self.step, by)
        self.move(step, self.step if by > 1 and step > self.step else None)

    def changes(self) -> tuple[Ints, Ints]:
        """Return the rows that entered and left the shown run in the last move."""
        search = self.traces.search
        since = self.since
        if self.step == self.bundle.steps[0]:
            since = search.steps[0]  # The user's own search may start earlier.
        if since is not None:
            since = nearest_step(search.steps, since)
        return arrivals(search, self.shown_step(), since)

    def pick(self, runs: Any, step: int | None = None, mode: str = "replace") -> None:
        """Choose runs, show the one that most of them share, and select its subset."""
        bundle = self.bundle
        step = self.step if step is None else step
        chosen = sorted({check_integer("A run", r, 0, len(bundle) - 1) for r in runs})
        if not chosen:
            self.runs = () if mode == "replace" else self.runs
            self.selection.update((), mode)
            return
        leaders = leaders_at(bundle, step)[chosen]
        run = chosen[int(np.argmax(np.bincount(leaders)[leaders]))]
        shown = self.traces
        if shown.run != run:
            shown = self.result.traces(bundle.search(run), run)
        both = {"add": {*self.runs, *chosen}, "subtract": {*self.runs} - {*chosen}}
        self._show(shown, tuple(sorted(both.get(mode, chosen))), step)
        self.selection.update(self._subset(), mode)

    def pick_peak(self, number: int, mode: str = "replace") -> None:
        """Go to a peak in its run, and select the documents that enter there."""
        peak = self.result.peaks[number].peak
        shown = self.traces
        if shown.run is None or not self._share_a_subset(shown.run, peak):
            shown = self.result.traces(self.bundle.search(peak.run), peak.run)
        self._show(shown, (), peak.step)
        self.selection.update_rows(self.result.rows[peak.rows], mode)

    def brush_runs(self, corners: Floats, mode: str) -> None:
        """Pick the runs that cross a box, at the step in its middle."""
        curves = getattr(self.bundle, self.statistic)
        runs = np.flatnonzero(crossing_box(self.bundle.steps, curves, corners))
        self.pick(runs.tolist(), self.nearest_step(float(corners[:, 0].mean())), mode)

    def brush_traces(self, corners: Floats, mode: str) -> None:
        """Select the documents whose traces cross a box."""
        caught = crossing_box(self.traces.steps, self.traces.values, corners)
        self.selection.update_rows(self.result.rows[caught], mode)

    def start_from(self, ids: Any) -> None:
        """Run one more search, from some documents, and go back to its start."""
        documents = self.result.documents
        row_of = documents.row_of
        rows = [row_of[id_] for id_ in self.selection.known(ids) if id_ in row_of]
        if not 0 < len(rows) < len(documents):
            raise ValueError(
                "Select some, but not all, of this category's documents to start from."
            )
        growth = 0 if self.bundle.exact else GROWTH
        weighting = self.result.settings.weighting
        search = forward_search(
            as_corpus(documents), rows, weighting=weighting, growth=growth
        )
        self._show(self.result.traces(search, None), (), self.nearest_step(len(rows)))

    def pulls(self, row: int) -> Matrix:
        """Weigh a document's terms by how usual they are in the category."""
        vector = self.corpus.units[[row]]
        documents = self.result.documents
        if not vector.nnz or not len(documents):
            return vector
        n_holders = np.bincount(documents.counts.indices, minlength=vector.shape[1])
        usualness = np.sqrt(n_holders[vector.indices] / len(documents))
        return with_data(vector, vector.data * (usualness - usualness.mean()))

    def nearest_step(self, m: float) -> int:
        """Return the bundle's step that is closest to `m`."""
        return nearest_step(self.bundle.steps, m)

    def shown_step(self) -> int:
        """Return the step in the shown run, which may start later than the bundle."""
        return nearest_step(self.traces.search.steps, self.step)

    def _share_a_subset(self, run: int, peak: Peak) -> bool:
        leaders = leaders_at(self.bundle, peak.step)
        return bool(leaders[run] == leaders[peak.run])

    def _selected(self, change: object) -> None:
        if not self.selection.ids:
            self.runs = ()

    def _is_of(self, category: str, rows: Ints) -> bool:
        result = self.result
        return result.category == category and np.array_equal(result.rows, rows)

    def _show(self, shown: Traces | None, runs: tuple[int, ...], step: int) -> None:
        with self.hold_trait_notifications():
            self.shown = shown
            self.runs = runs
            self.step = step
            self.since = None

    def _show_opening(self) -> None:
        step = 0
        if (streams := self.result.streams) is not None:
            wanted = self._kept_step or streams.telling_step
            step = nearest_step(streams.bundle.steps, wanted)
        self._show(self.result.opening, (), step)

    def _cancel(self) -> None:
        if self.task is not None:
            self.task.cancel()

    def _known_verdict(self, new: Searches) -> Verdict | None:
        """Return the verdict on some documents, if it need not be computed."""
        if not self._verdicts:
            return Verdict()
        weighting = new.settings.weighting
        same_weights = weighting == self.result.settings.weighting
        if self.shown and same_weights and self._is_of(new.category, new.rows):
            return self.result.verdict  # It does not depend on the starts.
        review = self.workspace.review
        if review.is_audited and len(new.rows) > MOST_EXACT and weighting == "tfidf":
            audit = review.report.audit
            return audited_verdict(audit, new.category, new.rows, new.documents)
        return None

    def _offer(self, verdict: Verdict) -> None:
        """Replace the last verdict's groups with another's, and keep the user's own."""
        old, self._offered = self._offered, verdict
        if verdict is old:
            return
        selection = self.selection
        groups = selection.groups.items()
        own = {name: ids for name, ids in groups if old.groups.get(name) != ids}
        with selection.hold_trait_notifications():
            selection.groups = verdict.groups | own
            if selection.ids == self._replaceable:
                selection.ids = self._replaceable = verdict.outliers
                selection.focus = next(iter(verdict.outliers), None)

    def _subset(self) -> tuple[Id, ...]:
        rows = self.traces.search.subset(self.shown_step())
        return self.result.documents.ids_at(rows)
