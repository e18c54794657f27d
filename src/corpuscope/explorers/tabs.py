"""The workbench's three tabs, and the views that each holds."""

from collections.abc import Callable
from functools import partial
from typing import Any

from corpuscope.explorers.explorer import Views
from corpuscope.explorers.map_explorer import BESIDE_MAP, MAP, turn_with_map
from corpuscope.explorers.pages import Pages
from corpuscope.state.map_state import MapState
from corpuscope.state.overview_state import OverviewState
from corpuscope.state.plane_state import PlaneState
from corpuscope.state.workspace import Workspace
from corpuscope.utils.checks import check_option
from corpuscope.views.category.category_lists import (
    DocumentsView,
    PairDocumentsView,
    WordsView,
)
from corpuscope.views.category.decision_controls import ReviewControls
from corpuscope.views.category.plane import PlaneView
from corpuscope.views.category.plane_controls import PlaneControls, RegroupControls
from corpuscope.views.category.reader import MapReaderView, PairReaderView, ReaderView
from corpuscope.views.category.surface import SurfaceView
from corpuscope.views.core.toolbar import Starter
from corpuscope.views.core.view import View
from corpuscope.views.desk.desk import DeskView
from corpuscope.views.desk.desk_plots import PlaceView, ProgressView
from corpuscope.views.desk.finish_controls import FinishControls
from corpuscope.views.desk.queue_list import FilterControls, QueueView
from corpuscope.views.desk.refit_controls import RefitControls
from corpuscope.views.overview.by_column import SourceControls, SourcesView
from corpuscope.views.overview.confusion import ConfusionView
from corpuscope.views.overview.leaks import LeakControls, LeaksView
from corpuscope.views.overview.overview_lists import (
    CategoriesView,
    KindsView,
    PairsView,
    ProposalsView,
)
from corpuscope.views.overview.suggestions import AcceptControls, UnlabelledView
from corpuscope.views.overview.vote_lists import (
    AgreementControls,
    AgreementView,
    AnnotatorsView,
)
from corpuscope.views.search.bundle import BundleView
from corpuscope.views.search.search_controls import SearchControls
from corpuscope.views.search.traces import TracesView

_HINTS = {
    "overview": (
        "What is here, and where is the trouble? Lasso a part of the map, or click a "
        "row to go there."
    ),
    "category": (
        "Click a peak, or select in any plot or list. Shift adds, Alt subtracts, the "
        "wheel zooms."
    ),
    "review": "Is this label right? One key decides, and the next suspect appears.",
}
TABS = tuple(_HINTS)
AUDITING = "The findings appear when the audit is done."
#: The overview's sets of small tabs: the title of each, and its views. A corpus gets
#: those that apply to it.
_LARGE: dict[str, list[type[View]]] = {
    "map": MAP,
    "votes": [AnnotatorsView, AgreementControls, AgreementView],
    "confusions": [ConfusionView],
}
_UPPER: dict[str, list[type[View]]] = {
    "worst pairs": [PairsView],
    "merge or split": [ProposalsView],
    "leaks": [LeakControls, LeaksView],
    **BESIDE_MAP,
}
_LOWER: dict[str, list[type[View]]] = {
    "categories": [CategoriesView],
    "findings": [KindsView],
    "by column": [SourceControls, SourcesView],
    "unlabelled": [AcceptControls, UnlabelledView],
    "reader": [MapReaderView],
}
#: The views of the Category tab, which `Tabs._arrange` chooses from.
_CATEGORY: list[type[View]] = [
    *(SearchControls, BundleView, TracesView),
    *(PlaneControls, PlaneView, SurfaceView, WordsView),
    *(RegroupControls, ReviewControls),
    *(DocumentsView, ReaderView, PairDocumentsView, PairReaderView),
]
#: The views of the Review tab, which `desk.css` lays out. The first two share a line.
_REVIEW: list[type[View]] = [
    FinishControls,
    RefitControls,
    DeskView,
    FilterControls,
    QueueView,
    PlaceView,
    ProgressView,
]


class Tabs(Pages):
    """The overview, one category or a pair, and the review."""

    def __init__(
        self, workspace: Workspace, views: Views, box: Callable[..., Any]
    ) -> None:
        self._workspace = workspace
        self._plane = workspace.state(PlaneState)
        self._box = box
        status = workspace.status
        if workspace.corpus.consensus is not None:
            views.offer(*_LARGE["votes"])
        for kinds in (MAP, *_UPPER.values(), *_LOWER.values(), _CATEGORY, _REVIEW):
            views.offer(*kinds)
        views.offer(ConfusionView)
        contents = dict(
            zip(TABS, (self._overview, self._category, self._review), strict=True)
        )
        super().__init__(contents, "tabs", views, status, box)
        workspace.observe(self._follow, "tab")

    def open(self, name: str) -> None:
        """Show a tab."""
        check_option("tab", name, TABS)
        super().open(name)

    def open_soon(self, name: str, words: str) -> None:
        """Show a tab with a placeholder, and fill it once the page is up."""
        fill = partial(self._fill, name)
        self._views.offer(starter=lambda: Starter(self._status, words, fill))
        self._pages[name].children = [self._views["starter"]]
        self._enter(name)

    def _enter(self, name: str) -> None:
        self._status.hint = _HINTS[name]
        super()._enter(name)
        self._workspace.tab = name

    def _follow(self, change: Any) -> None:
        if change.new != self.name:
            self._enter(change.new)
            self._fill(change.new)

    def _overview(self) -> list[Any]:
        """Show the map, which need not wait for the audit that the lists need."""
        workspace = self._workspace
        large = dict(_LARGE)
        if workspace.corpus.consensus is None:
            del large["votes"]
        if not workspace.corpus.categories:
            del large["confusions"]
        self._large = self._subtabs(large).widget
        self._large.add_class("cs-large")
        if workspace.review.is_audited:
            return [self._large, *self._lists()]
        auditor = partial(Starter, self._status, AUDITING, self._add_lists, "auditor")
        self._views.offer(auditor=auditor)
        return [self._large, self._views["auditor"]]

    def _add_lists(self) -> None:
        page = self._pages["overview"]
        if len(page.children) == 2:  # Each showing of the page asks.
            page.children = [self._large, *self._lists()]

    def _lists(self) -> list[Any]:
        workspace = self._workspace
        lower = dict(_LOWER)
        if not workspace.columns():
            del lower["by column"]
        if workspace.corpus.is_labelled.all():
            del lower["unlabelled"]
        upper = dict(_UPPER)
        if not workspace.corpus.is_test.any():
            del upper["leaks"]
        if not workspace.corpus.categories:
            upper = dict(BESIDE_MAP)
            lower = {"reader": lower["reader"]} | lower
        first, second = self._subtabs(upper), self._subtabs(lower)
        turn_with_map(workspace.state(MapState), first, second)
        if "leaks" in upper:
            self._count_leaks(first)
            workspace.observe(partial(self._count_leaks, first), "revision")
        return [first.widget, second.widget]

    def _count_leaks(self, subtabs: Pages, change: object = None) -> None:
        """Put their number on the small tab, so that it shows unasked."""
        n = self._workspace.state(OverviewState).leaks.n_rows
        subtabs.retitle("leaks", f"Leaks: {n:,}")

    def _subtabs(self, pages: dict[str, list[type[View]]]) -> Pages:
        return Pages.of_views(pages, self._views, self._status, self._box)

    def _category(self) -> list[Any]:
        views = self._views
        self._bars = self._box([], "bars")
        self._plots = self._box([], "plots")
        self._reading = self._box([], "pair", "reading")
        self._arrange()
        self._plane.observe(self._arrange, ["heat_map", "against"])
        return [
            self._bars,
            self._plots,
            self._box(views.named("groups review"), "pair"),
            self._reading,
        ]

    def _arrange(self, change: object = None) -> None:
        """Lay out one category, or a pair, which needs no search."""
        views = self._views
        surface = " surface" if self._plane.heat_map else ""
        if self._plane.against:
            self._bars.children = views.named("regroup line")
            self._plots.children = views.named(f"plane words{surface}")
            self._reading.children = views.named("pair_documents pair_reader")
        else:
            self._bars.children = views.named("search regroup line")
            self._plots.children = views.named(f"bundle traces plane{surface}")
            self._reading.children = views.named("documents reader")

    def _review(self) -> list[Any]:
        views = self._views.made(_REVIEW)
        return [self._box(views[:2], "above-desk"), *views[2:]]
