"""Both papers and the review, on one workspace."""

from functools import cached_property
from typing import Any

import pandas as pd

from corpuscope.corpus.corpus import Corpus
from corpuscope.explorers.category import PlaneMixin
from corpuscope.explorers.live import Live
from corpuscope.explorers.picture import is_ever_seen
from corpuscope.explorers.routes import Routes
from corpuscope.explorers.search import SearchMixin
from corpuscope.explorers.tabs import TABS, Tabs
from corpuscope.findings.report import Report
from corpuscope.review.decisions import Decisions
from corpuscope.review.effect import f1_before_and_after
from corpuscope.review.review import Review
from corpuscope.state.category import CategoryState
from corpuscope.state.desk import DeskState
from corpuscope.state.overview import OverviewState
from corpuscope.state.search import SearchState
from corpuscope.state.selection import Selection
from corpuscope.state.workspace import Workspace
from corpuscope.utils.checks import check_option
from corpuscope.utils.progress import busy
from corpuscope.utils.sampling import draw_seed
from corpuscope.utils.typing import FilePath, Seed
from corpuscope.views.arrivals import ArrivalsView
from corpuscope.views.base import View
from corpuscope.views.categories import CategoriesView
from corpuscope.views.confusion import ConfusionView
from corpuscope.views.controls.filter import FilterControls
from corpuscope.views.controls.header import HeaderControls
from corpuscope.views.controls.overview import AcceptControls, SourceControls
from corpuscope.views.controls.regroup import RegroupControls
from corpuscope.views.controls.review import ReviewControls
from corpuscope.views.controls.status import StatusBar
from corpuscope.views.desk import DeskView
from corpuscope.views.documents import DocumentsView
from corpuscope.views.kinds import KindsView
from corpuscope.views.pairs import PairsView, ProposalsView
from corpuscope.views.place import PlaceView
from corpuscope.views.preload import preloading
from corpuscope.views.progress import ProgressView
from corpuscope.views.queue import QueueView
from corpuscope.views.reader import ReaderView
from corpuscope.views.sources import SourcesView


class Workbench(SearchMixin, PlaneMixin):
    """What `explore` returns: it has the attributes of both explorers, and these.

    Plots, scores and lists follow the decisions. `corpus` stays as it was given.

    Attributes
    ----------
    review : Review
        The queue of the Review tab.
    decisions : Decisions
        What was kept, relabelled or dropped. The widgets follow its methods.
    tab : {"overview", "category", "review"}
        The open tab. It can be set and observed.
    original_labels : bool
        Set it to see plots, scores and lists as they were before any decision.
    """

    tab = Live(lambda self: self._tabs.name, lambda self, name: self._tabs.open(name))
    original_labels = Live(
        lambda self: self._workspace.original_labels,
        lambda self, on: setattr(self._workspace, "original_labels", on),
    )

    @busy("Opening the workbench")
    @preloading()
    def __init__(
        self,
        corpus: Corpus,
        category: str | None = None,
        *,
        decisions: FilePath | Decisions | None = None,
        report: Report | None = None,
        selection: Selection | None = None,
        random_state: Seed = 0,
        reviewer: str | None = None,
        tab: str | None = None,
    ) -> None:
        if tab is None:
            tab = "review" if report is not None and category is None else "category"
        check_option("tab", tab, TABS)
        seed = draw_seed(random_state)
        self.review = Review(corpus, report, decisions, reviewer, seed)
        self.decisions = self.review.decisions
        workspace = Workspace(corpus, category, seed, selection, self.decisions)
        self._plane = CategoryState(workspace)
        self._search = SearchState(workspace, lenient=True)
        self._begin(workspace, "")
        self._offer_views()
        self._tabs = Tabs(self.views, self._plane, self._status, self._box)
        # Voilà shows nothing until this returns, and so no progress of an audit.
        if tab != "category" and not self.review.is_audited and not is_ever_seen():
            self._tabs.open_soon(tab, "The findings appear when the audit is done.")
        else:
            self._tabs.open(tab)
        self._show([*self.views.named("header status"), self._tabs.widget], self._tabs)

    @property
    def report(self) -> Report:
        """The audit behind the queue. It is run the first time that it is needed."""
        with self._working():
            return self.review.report

    def corrected(self) -> Corpus:
        """Return a new corpus with the decisions applied. Its `write` saves it."""
        return self.decisions.corrected()

    def refit(self, estimator: Any = None) -> pd.DataFrame:
        """Train before and after the decisions, and score both on one test set.

        Parameters
        ----------
        estimator : scikit-learn classifier or pipeline, optional
            By default, each category gets a plane in the current space.

        Returns
        -------
        DataFrame
            F1 `before` and `after`, as from `Review.refit`. With an estimator, it has
            that method's `low` and `high` too.
        """
        effect = self._effect(estimator)
        return effect[["before", "after"]] if estimator is None else effect

    @busy("Writing the notebook")
    def to_notebook(self, path: FilePath) -> None:
        """Write a notebook that opens this workbench again, as it stands.

        It holds the source, settings, seed, selections, lines and decisions. A file is
        named by its path from the notebook, so move the two together. A corpus that
        came from no file or data set is written into the notebook.
        """
        from corpuscope.explorers.export import write_notebook  # Slow to import.

        states = self._refreshed(self._search), self._refreshed(self._plane)
        write_notebook(path, *states, self.review, self.tab)

    @cached_property
    def _desk(self) -> DeskState:
        return DeskState(self._workspace, self.review)

    @cached_property
    def _overview(self) -> OverviewState:
        return OverviewState(self._workspace, self.review)

    def _effect(self, estimator: Any = None) -> pd.DataFrame:
        ledger = self._workspace.log.sync()
        space = self._plane.space
        with self._working():
            return f1_before_and_after(ledger, estimator, space, self._workspace.seed)

    def _offer_views(self) -> None:
        workspace = self._workspace
        status = self._status
        linked = workspace, status, self._search, self._plane
        alone = workspace, status, None, self._plane
        go = Routes(
            self._plane,
            lambda: self._overview,
            lambda: self._desk,
            lambda name: self._tabs.open(name),
        )
        self._offer_search()
        self._offer_plane(alone=False)
        self._offer_overview(go)
        self.views.offer(
            header=lambda: HeaderControls(
                self.review, workspace, status, self._effect, go.to_list
            ),
            regroup=lambda: RegroupControls(self._plane, self.review, status),
            review=lambda: ReviewControls(self._plane, status),
            documents=lambda: DocumentsView(*linked),
            reader=lambda: ReaderView(*linked),
            pair_documents=lambda: DocumentsView(*alone, "pair_documents"),
            pair_reader=lambda: ReaderView(*alone, "pair_reader"),
            footer=lambda: StatusBar(status, "footer"),
            filter=lambda: FilterControls(self._desk, status),
            queue=lambda: QueueView(self._desk, status),
            desk=lambda: DeskView(self._desk, status),
            place=lambda: PlaceView(self._desk, status),
            progress=lambda: ProgressView(self._desk, status),
        )

    def _offer_overview(self, go: Routes) -> None:
        status = self._status
        review = self.review
        self.views.offer(
            confusion=lambda: ConfusionView(self._overview, status, go.to_pair),
            pairs=lambda: PairsView(self._overview, status, go.to_pair),
            proposals=lambda: ProposalsView(self._overview, status, go.to_proposal),
            categories=lambda: CategoriesView(self._overview, status, go.to_category),
            kinds=lambda: KindsView(self._workspace, review, status, go.to_list),
            source=lambda: SourceControls(self._overview, status, go.to_group),
            sources=lambda: SourcesView(self._overview, status, go.to_group),
            accept=lambda: AcceptControls(self._overview, status),
            arrivals=lambda: ArrivalsView(self._overview, status, go.to_documents),
        )

    def _pictured(self) -> list[View]:
        if self.tab == "category":
            return self.views.named("plane") if self.against else super()._pictured()
        return self.views.named("place" if self.tab == "review" else "confusion")


def explore(
    corpus: Corpus,
    category: str | None = None,
    *,
    decisions: FilePath | Decisions | None = None,
    report: Report | None = None,
    selection: Selection | None = None,
    random_state: Seed = 0,
    reviewer: str | None = None,
    tab: str | None = None,
) -> Workbench:
    """Open the workbench: an overview, one category's plots, and the review desk.

    Parameters
    ----------
    corpus : Corpus
        It is never changed.
    category : str, optional
        The one to open first; by default the largest. Others are computed when opened.
    decisions : path-like or Decisions, optional
        A file that keeps each decision as it is made, and is loaded if it exists; or
        decisions about this corpus to go on with.
    report : Report, optional
        An audit of this corpus, to fill the queue. Otherwise one is run when the
        Overview or the Review tab is opened.
    selection : Selection, optional
        One to share with other explorers.
    random_state : int or None, default=0
        Seeds the starts, the folds and the audit.
    reviewer : str, optional
        Your name, as in `Decisions`.
    tab : {"overview", "category", "review"}, optional
        The one to open first. By default "category", or "review" if a report is given
        and no category. The others compute nothing until they are opened.

    Returns
    -------
    Workbench
    """
    return Workbench(
        corpus,
        category,
        decisions=decisions,
        report=report,
        selection=selection,
        random_state=random_state,
        reviewer=reviewer,
        tab=tab,
    )
