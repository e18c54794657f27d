"""The list of categories."""

from collections.abc import Callable
from typing import Any

import numpy as np

from corpuscope.state.category import CategoryState
from corpuscope.state.search import SearchState
from corpuscope.state.status import Status
from corpuscope.utils.typing import Ints
from corpuscope.views.channel import Scene
from corpuscope.views.table import TableView


class CategoriesView(TableView):
    """Every category with its size. F1 is computed only for the page in view."""

    _sort = ("size", True)

    def __init__(
        self,
        search: SearchState,
        plane: CategoryState | None,
        status: Status,
        open_category: Callable[[str], None],
    ) -> None:
        self._search, self._plane, self._open = search, plane, open_category
        self._names, self._sizes = (
            search.corpus.categories,
            search.corpus._sizes,
        )
        super().__init__(
            "categories",
            status,
            (search, "result"),
            (plane, "result line"),
        )

    def _keys(self) -> Ints:
        wanted = self._query.strip().casefold()
        return np.flatnonzero([wanted in name.casefold() for name in self._names])

    def _describe(self) -> Scene:
        columns = {"category": "main", "size": "short"}
        if self._plane:
            part = "test" if self._search.corpus._is_test.any() else "train"
            columns[f"{part} F1"] = "short"
        guide = (
            "No category has that in its name."
            if self._names
            else "The documents have no labels."
        )
        return self._listing(columns, title="", hint="Find a category", guide=guide)

    def _values(self, column: str, keys: Ints) -> Any:
        names = [self._names[key] for key in keys]
        if column.endswith("F1") and self._plane:
            return [
                (
                    self._plane.f1_of
                    if len(keys) <= self._page_size
                    else self._plane.known_f1
                )(name)
                for name in names
            ]
        return self._sizes[keys] if column == "size" else names

    def _state_of(self, key: int) -> str:
        return (
            "cs-open"
            if self._names[key] == self._search.result.settings.category
            else ""
        )

    def _on_open(self, key: int, **_: object) -> None:
        self._open(self._names[key])
