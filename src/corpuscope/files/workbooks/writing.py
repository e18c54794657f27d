"""Writing a new workbook."""

import datetime
import io
import re
from numbers import Number
from typing import Any

import openpyxl
import pandas as pd

from corpuscope.files.cells import flat, is_missing
from corpuscope.utils.checks import check_limit
from corpuscope.utils.progress import track

_NEEDS_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_REMEDY = "Excel cannot hold that: write .csv, .jsonl or .parquet instead."
_MOST_ROWS = 1_048_000
_MOST_CHARACTERS = 32_767
#: Excel keeps fifteen digits, so longer numbers go as text.
_LARGEST_NUMBER = 1e15


def write_workbook(frame: pd.DataFrame, top: list[list[Any]]) -> bytes:
    """Write the rows `top`, such as the header, and then the frame's."""
    check_limit("rows", len(frame), _MOST_ROWS, _REMEDY)
    book = openpyxl.Workbook()
    rows = [*top, *frame.to_numpy(object)]
    for number, row in enumerate(track(rows, "Writing", len(rows)), 1):
        for column, value in enumerate(row, 1):
            cell = book.active.cell(number, column)
            cell.value = storable(value, cell.coordinate)
            if cell.data_type in ("f", "e"):  # Such as "=1" or "#N/A", which are text.
                cell.data_type = "s"
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def storable(value: Any, place: str) -> Any:
    """Return a value as a cell can hold it: nothing, a time, a number or a text."""
    if is_missing(value):
        return None
    timed = isinstance(value, datetime.date | datetime.time | datetime.timedelta)
    if timed and getattr(value, "tzinfo", None) is None:
        return value
    if isinstance(value, Number) and abs(value) < _LARGEST_NUMBER:  # type: ignore[arg-type]
        return value
    text = _NEEDS_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", flat(value))
    check_limit(f"characters in cell {place}", len(text), _MOST_CHARACTERS, _REMEDY)
    return text or None
