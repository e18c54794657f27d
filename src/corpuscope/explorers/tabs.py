"""What the workbench's three tabs hold."""

from collections.abc import Callable
from functools import partial
from typing import Any

from corpuscope.explorers.pages import Pages
from corpuscope.explorers.panels import Panels
from corpuscope.state.category import CategoryState
from corpuscope.state.status import Status
from corpuscope.utils.checks import check_option
from corpuscope.views.controls.starter import Starter

_HINTS = {
    "overview": "Where is the trouble? Click a cell or a row to go there.",
    "category": (
        "Select in any plot or list, and the others follow. Shift adds, Alt subtracts, "
        "the wheel zooms."
    ),
    "review": "Is this label right? One key decides, and the next suspect appears.",
}
TABS = tuple(_HINTS)


class Tabs(Pages):
    """The overview, one category or a pair, and the review."""

    def __init__(
        self,
        views: Panels,
        plane: CategoryState,
        status: Status,
        box: Callable[..., Any],
    ) -> None:
        self._plane = plane
        self._box = box
        contents = dict(
            zip(TABS, (self._overview, self._category, self._review), strict=True)
        )
        super().__init__(contents, "tabs", views, status, box)

    def open(self, name: str) -> None:
        """Show a tab."""
        check_option("tab", name, TABS)
        super().open(name)

    def open_soon(self, name: str, words: str) -> None:
        """Show a tab with only some words in it, and fill it once the page is up."""
        fill = partial(self._fill, name)
        self._views.offer(starter=lambda: Starter(self._status, words, fill))
        self._pages[name].children = [self._views["starter"]]
        self._enter(name)

    def _enter(self, name: str) -> None:
        self._status.hint = _HINTS[name]
        super()._enter(name)

    def _overview(self) -> list[Any]:
        workspace = self._plane.workspace
        below = {"categories": "categories", "findings": "kinds"}
        if workspace.columns():
            below["by column"] = "source sources"
        if not workspace.corpus.is_labelled.all():
            below["unlabelled"] = "accept arrivals"
        above = {"worst pairs": "pairs", "merge or split": "proposals"}
        return [self._views["confusion"], self._shelf(above), self._shelf(below)]

    def _shelf(self, names: dict[str, str]) -> Any:
        """Put some views behind small tabs of their own, and open the first."""
        views = self._views
        contents = {title: partial(views.named, own) for title, own in names.items()}
        shelf = Pages(contents, "shelf", views, self._status, self._box)
        shelf.open(next(iter(contents)))
        return shelf.widget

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
            # In a narrow window the tab is tall, and the top line out of sight.
            views["footer"],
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
            self._bars.children = views.named("search line regroup")
            self._plots.children = views.named(f"bundle traces plane{surface}")
            self._reading.children = views.named("documents reader")

    def _review(self) -> list[Any]:
        return self._views.named("desk filter queue place progress")
