"""Pages behind tabs, each of which is made when it is first opened."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, Self

import ipywidgets

from corpuscope.explorers.explorer import Views
from corpuscope.state.status import Status
from corpuscope.views.core.view import View, changing_state


class Pages:
    """Pages behind tabs. Each is laid out when it is first opened."""

    def __init__(
        self,
        contents: Mapping[str, Callable[[], list[Any]]],
        style: str,
        views: Views,
        status: Status,
        box: Callable[..., Any],
    ) -> None:
        """`contents` makes each page's widgets, and `style` is the tabs' CSS class."""
        #: The open page.
        self.name = ""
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

    @classmethod
    def of_views(
        cls,
        pages: Mapping[str, list[type[View]]],
        views: Views,
        status: Status,
        box: Callable[..., Any],
    ) -> Self:
        """Put some views behind small tabs, by their titles, and open the first."""
        contents = {title: partial(views.made, own) for title, own in pages.items()}
        subtabs = cls(contents, "subtabs", views, status, box)
        subtabs.open(next(iter(contents)))
        return subtabs

    def open(self, name: str) -> None:
        """Show a page."""
        self._fill(name)
        self._enter(name)

    def retitle(self, name: str, title: str) -> None:
        """Give a page's tab other words."""
        self.widget.set_title(self._names.index(name), title)

    def _clicked(self, change: Any) -> None:
        if change.new is not None and self._names[change.new] != self.name:
            pulse = self._views["status"].pulse
            with changing_state(self._status.answering(pulse)):
                self._enter(self._names[change.new])
                self._fill(self.name)

    def _enter(self, name: str) -> None:
        self.name = name
        self.widget.selected_index = self._names.index(name)

    def _fill(self, name: str) -> None:
        if name in self._unmade:
            self._pages[name].children = self._unmade[name]()
            del self._unmade[name]
