"""The base class of the lists: searching, sorting and paging."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from corpuscope.utils.typing import Ints
from corpuscope.views.core.channel import Scene
from corpuscope.views.core.view import View


class ListView(View):
    """One page of a list. Rows are known by an integer key."""

    _script = "list"
    _kind = "table"
    _page_size = 25
    _is_sortable = True
    #: Whether the arrow keys open rows. Where that leads away, they move the focus.
    _steps_open = False
    #: Gets a row's `key`, and the click's `mode`, `twice` and `column`.
    _on_open: Callable[..., None]
    _page = 0
    _query = ""
    #: The key of a row whose page is to be shown next.
    _sought: int | None = None
    #: The column to sort by, and whether downward.
    _sort: tuple[str, bool] = ("", False)

    def _keys(self) -> Ints:
        """Return the keys of all rows, in their natural order."""
        raise NotImplementedError

    def _values(self, column: str, keys: Ints) -> Any:
        """Return a column's values for some rows."""
        raise NotImplementedError

    def _opened(self) -> int | None:
        """Return the key of the open row, from which the arrow keys step."""
        return None

    def _classes_of(self, key: int) -> dict[str, object]:
        """Tell which CSS classes a row has."""
        return {}

    def _cells(self, column: str, keys: Ints) -> list[Any]:
        """Spell a column's values for some rows."""
        return [_spelled(value) for value in self._values(column, keys)]

    def _listing(self, columns: dict[str, str], **words: str) -> Scene:
        """Describe the current page.

        `columns` maps each name to how it is sized: "main" takes what is left,
        "short" is never cut, "name" may be, and "minor" is left out of a narrow list.
        """
        keys = self._keys()
        if self._sort[0] in columns:
            keys = self._sorted(keys)
        self._order = keys
        if len(at := np.flatnonzero(keys == self._sought)):
            self._page = int(at[0]) // self._page_size
        self._sought = None
        last_page = max(len(keys) - 1, 0) // self._page_size
        self._page = min(max(self._page, 0), last_page)
        first = self._page * self._page_size
        shown = keys[first : first + self._page_size]
        cells = zip(*(self._cells(name, shown) for name in columns), strict=True)
        rows = [
            {"key": key, "cells": row, "state": _joined(self._classes_of(key))}
            for key, row in zip(shown.tolist(), cells, strict=True)
        ]
        return {
            "columns": list(columns.items()),
            "rows": rows,
            "note": "",
            "first": first,
            "total": len(keys),
            "sort": self._sort if self._is_sortable else None,
            "query": self._query,
            "steps_open": self._steps_open,
        } | words

    def _sorted(self, keys: Ints) -> Ints:
        column, downward = self._sort
        values = pd.Series(self._values(column, keys))
        if not pd.api.types.is_numeric_dtype(values):
            values = values.astype(str).str.casefold()
        order = values.sort_values(ascending=not downward, kind="stable").index
        return np.asarray(keys[order])

    def _on_search(self, query: str) -> None:
        self._query = query
        self._page = 0
        self._changed()

    def _on_sort(self, column: str) -> None:
        self._sort = (column, self._sort == (column, False))
        self._page = 0
        self._changed()

    def _on_step(self, by: int) -> None:
        """Open the row below the open one or above it, on whichever page that is."""
        if len(order := self._order):
            at = np.flatnonzero(order == self._opened())
            key = order[np.clip(at[0] + by, 0, len(order) - 1) if len(at) else 0]
            self._on_open(key=int(key), mode="replace", twice=False, column=0)
            self._sought = int(key)
            self._changed()

    def _on_page(self, by: int) -> None:
        self._page += by
        self._changed()


def header_of(column: str) -> str:
    """Name a user's column in a list. The space keeps it apart from the list's own."""
    return f"{column} "


def interval_cell(
    value: float, low: float, high: float, spelling: str, start: float, end: float
) -> Scene | str:
    """Describe a value with its interval, on a track from `start` to `end`."""
    if np.isnan(value):
        return ""
    left, dot, right = np.interp([low, value, high], [start, end], [0, 1]).tolist()
    return {
        "words": f"{value:{spelling}}",
        "hint": f"95% interval: {low:{spelling}} to {high:{spelling}}",
        "low": left,
        "share": dot,
        "high": right,
    }


def _joined(classes: dict[str, object]) -> str:
    return " ".join(name for name, holds in classes.items() if holds)


def _spelled(value: object) -> str:
    if value is None or value != value:
        return ""
    return f"{value:.3f}" if isinstance(value, float) else str(value)
