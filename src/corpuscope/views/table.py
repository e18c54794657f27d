"""What the lists share: searching, sorting and paging."""

from typing import Any

import numpy as np
import pandas as pd

from corpuscope.utils.typing import Ints
from corpuscope.views.base import View
from corpuscope.views.channel import Scene


class TableView(View):
    """One page of a list. Rows are known by an integer key."""

    _module = "table.js"
    _kind = "table"
    _page_size = 25
    _page, _query = 0, ""
    #: The column to sort by, and whether downward.
    _sort: tuple[str, bool] = ("", False)

    def _keys(self) -> Ints:
        """Return the keys of all rows, in their natural order."""
        raise NotImplementedError

    def _values(self, column: str, keys: Ints) -> Any:
        """Return a column's values for some rows."""
        raise NotImplementedError

    def _state_of(self, key: int) -> str:
        """Return a row's CSS class."""
        raise NotImplementedError

    def _listing(self, columns: dict[str, str], **words: str) -> Scene:
        """Describe the current page.

        `columns` maps each name to its claim on the width: "main" takes what is left,
        "short" is never cut, "name" may be, and "minor" is left out of a narrow list.
        """
        keys, (column, downward) = self._keys(), self._sort
        if column in columns:
            values = pd.Series(self._values(column, keys))
            folded = (
                (lambda v: v)
                if pd.api.types.is_numeric_dtype(values)
                else (lambda v: v.astype(str).str.casefold())
            )
            keys = keys[
                values.sort_values(
                    ascending=not downward, kind="stable", key=folded
                ).index
            ]
        self._page = int(
            np.clip(self._page, 0, max(len(keys) - 1, 0) // self._page_size)
        )
        first = self._page * self._page_size
        shown = keys[first : first + self._page_size]
        cells = zip(
            *(map(_spelled, self._values(name, shown)) for name in columns), strict=True
        )
        rows = [
            {"key": key, "cells": row, "state": self._state_of(key)}
            for key, row in zip(shown.tolist(), cells, strict=True)
        ]
        place = {
            "first": first,
            "total": len(keys),
            "sort": self._sort,
            "query": self._query,
        }
        return (
            {"columns": list(columns.items()), "rows": rows, "note": ""} | place | words
        )

    def _on_search(self, query: str) -> None:
        self._query, self._page = query, 0
        self._changed()

    def _on_sort(self, column: str) -> None:
        self._sort, self._page = (column, self._sort == (column, False)), 0
        self._changed()

    def _on_page(self, by: int) -> None:
        self._page += by
        self._changed()


def _spelled(value: object) -> str:
    if value is None or value != value:
        return ""
    return f"{value:.3f}" if isinstance(value, float) else str(value)
