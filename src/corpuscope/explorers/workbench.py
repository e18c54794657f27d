"""Both papers and the review, on one workspace."""

from typing import Any

import pandas as pd

from corpuscope.corpus.corpus import Corpus
from corpuscope.explorers.category_explorer import PlaneMixin
from corpuscope.explorers.display import may_be_saved, preloading
from corpuscope.explorers.explorer import Live
from corpuscope.explorers.map_explorer import MapMixin
from corpuscope.explorers.notebook import write_notebook
from corpuscope.explorers.search_explorer import SearchMixin
from corpuscope.explorers.tabs import AUDITING, TABS, Tabs
from corpuscope.findings.report import Report
from corpuscope.review.decisions import Decisions
from corpuscope.review.review import Review
from corpuscope.state.map_state import MapState
from corpuscope.state.plane_state import PlaneState
from corpuscope.state.search_state import SearchState
from corpuscope.state.selection import Selection
from corpuscope.state.workspace import Workspace
from corpuscope.utils.checks import check_option
from corpuscope.utils.progress import busy
from corpuscope.utils.sampling import draw_seed
from corpuscope.utils.typing import FilePath, Seed
from corpuscope.views.core.header import HeaderControls
from corpuscope.views.core.view import View


class Workbench(SearchMixin, PlaneMixin, MapMixin):
    """What `explore` returns: it has the attributes of the three explorers, and these.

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

    tab = Live(
        lambda self: self._workspace.tab, lambda self, name: self._tabs.open(name)
    )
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
        order: str | None = None,
        split: str | None = None,
    ) -> None:
        if tab is not None:
            check_option("tab", tab, TABS)
        seed = draw_seed(random_state)
        self.review = Review(corpus, report, decisions, reviewer, seed)
        self.decisions = self.review.decisions
        chosen = self.decisions.store.bookkeeping.settings(self.decisions.reviewer)
        self.review.order = order or chosen.order or self.review.order
        self.review.split = split or chosen.split
        workspace = Workspace(corpus, category, seed, selection, self.review)
        if tab is None and report is not None and category is None:
            tab = "review" if workspace.categories() else "overview"
        tab = tab or "category"
        self._plane = PlaneState(workspace)
        self._search = SearchState(workspace, lenient=True)
        self._map = MapState(
            workspace, None if report is None else report.audit.trusted
        )
        self._begin(corpus, workspace, "")
        self.views.offer(HeaderControls)
        self._tabs = Tabs(workspace, self.views, self._box)
        # Voilà shows nothing until this returns, and so no progress of an audit.
        if tab != "category" and not self.review.is_audited and not may_be_saved():
            self._tabs.open_soon(tab, AUDITING)
        else:
            self._tabs.open(tab)
        self._show([*self.views.named("header status"), self._tabs.widget])

    @property
    def report(self) -> Report:
        """The audit behind the queue. It is run the first time that it is needed."""
        with self._working():
            return self.review.report

    def corrected(self, *, changed_by: str | None = None) -> Corpus:
        """Return `Decisions.corrected`, a new corpus that its `write` saves."""
        return self.decisions.corrected(changed_by=changed_by)

    def refit(self, estimator: Any = None) -> pd.DataFrame:
        """Train before and after the decisions, and compare on true test labels.

        Parameters
        ----------
        estimator : scikit-learn classifier or pipeline, optional
            As in `Review.refit`.

        Returns
        -------
        DataFrame
            As from `Review.refit`.
        """
        with self._working():
            return self.review.refit(estimator)

    @busy("Writing the notebook")
    def to_notebook(self, path: FilePath) -> None:
        """Write a notebook that opens this workbench again, as it stands.

        It holds the source, settings, seed, selections, lines and decisions. A file is
        named by its path from the notebook, so move the two together. A corpus that
        came from no file or data set is written into the notebook.
        """
        self._refreshed(self._search)
        self._refreshed(self._plane)
        write_notebook(path, self._workspace)

    def _pictured(self) -> list[View]:
        if self.tab == "category":
            return self.views.named("plane") if self.against else super()._pictured()
        return self.views.named("place" if self.tab == "review" else "map")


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
    order: str | None = None,
    split: str | None = None,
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
        The one to open first. By default "category". With a report and no category it
        is "review", or "overview" if there are no labels. The others compute nothing
        until they are opened.
    order : {"errors", "informative"}, optional
        As in `Review`. By default, what you last chose at the desk, or else "errors".
    split : {"train", "test"}, optional
        As in `Review`. By default, what you last chose at the desk, or else both.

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
        order=order,
        split=split,
    )
