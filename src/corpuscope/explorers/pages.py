"""Pages behind tabs, each laid out when it is first opened."""

from collections.abc import Callable, Mapping
from typing import Any

import ipywidgets
import traitlets

from corpuscope.explorers.panels import Panels
from corpuscope.state.status import Status
from corpuscope.views.base import taking_turn


class Pages(traitlets.HasTraits):
    """The open page's name, and the widget that shows it."""

    name = traitlets.Unicode()

    def __init__(
        self,
        contents: Mapping[str, Callable[[], list[Any]]],
        style: str,
        views: Panels,
        status: Status,
        box: Callable[..., Any],
    ) -> None:
        """`contents` makes each page's widgets, and `style` is the tabs' CSS class."""
        super().__init__()
        self._views = views
        self._status = status
        self._names = tuple(contents)
        self._unmade = dict(contents)
        self._pages = {
            name: box([], "page", f"page-{name.replace(' ', '-')}") for name in contents
        }
        self.widget = box(list(self._pages.values()), style, kind=ipywidgets.Tab)
        for index, name in enumerate(contents):
            self.widget.set_title(index, name.capitalize())
        self.widget.observe(self._clicked, "selected_index")

    def open(self, name: str) -> None:
        """Show a page."""
        self._fill(name)
        self._enter(name)

    def _clicked(self, change: Any) -> None:
        if change.new is not None and self._names[change.new] != self.name:
            pulse = self._views["status"].pulse
            with taking_turn(self._status.answering(pulse)):
                self._enter(self._names[change.new])
                self._fill(self.name)

    def _enter(self, name: str) -> None:
        self.name = name
        self.widget.selected_index = self._names.index(name)

    def _fill(self, name: str) -> None:
        if name in self._unmade:
            self._pages[name].children = self._unmade[name]()
            del self._unmade[name]
