"""The workbench's three tabs, each laid out when it is first opened."""

from collections.abc import Callable
from functools import partial
from typing import Any

import ipywidgets
import traitlets

from corpuscope.explorers.panels import Panels
from corpuscope.state.category import CategoryState
from corpuscope.state.status import Status
from corpuscope.utils.checks import check_option
from corpuscope.views.base import taking_turn
from corpuscope.views.controls.starter import Starter

_HINTS = {
    "overview": "Where is the trouble? Click a row to go there.",
    "category": (
        "Select in any plot or list, and the others follow. Shift adds, Alt subtracts, "
        "the wheel zooms."
    ),
    "review": "Is this label right? One key decides, and the next suspect appears.",
}
TABS = tuple(_HINTS)


class Tabs(traitlets.HasTraits):
    """The open tab, and the widget that shows it."""

    name = traitlets.Unicode()

    def __init__(
        self,
        views: Panels,
        plane: CategoryState,
        status: Status,
        box: Callable[..., Any],
    ) -> None:
        super().__init__()
        self._views = views
        self._plane = plane
        self._status = status
        self._box = box
        self._pages = {tab: box([], "page", f"page-{tab}") for tab in TABS}
        self._laid_out: set[str] = set()
        self.widget = ipywidgets.Tab(
            list(self._pages.values()),
            _dom_classes=["cs-tabs"],
        )
        for index, tab in enumerate(TABS):
            self.widget.set_title(index, tab.capitalize())
        self.widget.observe(self._clicked, "selected_index")

    def open(self, name: str) -> None:
        """Show a tab."""
        check_option("tab", name, TABS)
        self._fill(name)
        self._enter(name)

    def open_soon(self, name: str, words: str) -> None:
        """Show a tab with only some words in it, and fill it once the page is up."""
        fill = partial(self._fill, name)
        self._views.offer(starter=lambda: Starter(self._status, words, fill))
        self._pages[name].children = [self._views["starter"]]
        self._enter(name)

    def _clicked(self, change: Any) -> None:
        if change.new is not None and TABS[change.new] != self.name:
            pulse = self._views["status"].pulse
            with taking_turn(self._status.answering(pulse)):
                self._enter(TABS[change.new])
                self._fill(self.name)

    def _enter(self, name: str) -> None:
        self.name = name
        self._status.hint = _HINTS[name]
        self.widget.selected_index = TABS.index(name)

    def _fill(self, name: str) -> None:
        if name not in self._laid_out:
            self._pages[name].children = getattr(self, f"_{name}")()
            self._laid_out.add(name)

    def _overview(self) -> list[Any]:
        return self._views.named("categories kinds")

    def _category(self) -> list[Any]:
        views = self._views
        self._plots = self._box([], "plots")
        self._place_plots()
        self._plane.observe(self._place_plots, "heat_map")
        return [
            self._box(views.named("search line"), "bars"),
            self._plots,
            self._box(views.named("groups review"), "pair"),
            self._box(views.named("documents reader"), "pair", "reading"),
            # In a narrow window the tab is tall, and the top line out of sight.
            views["footer"],
        ]

    def _place_plots(self, change: object = None) -> None:
        surface = " surface" if self._plane.heat_map else ""
        self._plots.children = self._views.named(f"bundle traces plane{surface}")

    def _review(self) -> list[Any]:
        return self._views.named("desk filter queue place progress")
