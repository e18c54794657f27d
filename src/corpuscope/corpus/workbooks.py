"""Excel workbooks."""

import datetime
import io
import re
from bisect import bisect
from collections.abc import Collection
from itertools import chain, pairwise, zip_longest
from numbers import Number
from pathlib import Path
from typing import Any
from zipfile import BadZipFile
from zlib import error as ZlibError

import openpyxl
import pandas as pd
from openpyxl.utils import get_column_letter
from openpyxl.utils.escape import unescape

from corpuscope.corpus.delimited import flat
from corpuscope.corpus.tables import Table, filled, table_in
from corpuscope.corpus.values import is_missing
from corpuscope.utils.checks import check_limit, check_option, some
from corpuscope.utils.progress import track

_NEEDS_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_REMEDY = "Excel cannot hold that: write .csv, .jsonl or .parquet instead."


def read_workbook(path: Path, sheet: str | None, named: Collection[str]) -> Table:
    """Read the named sheet, or else the one with most rows."""
    raw = path.read_bytes()
    try:
        sheets = _sheets(raw)
    except (BadZipFile, KeyError, SyntaxError, ZlibError, EOFError, OSError) as error:
        raise ValueError(
            f"{path} is cut short or is not an .xlsx workbook ({error}). Save it again."
        ) from None
    used = {name: sum(map(bool, map(filled, rows))) for name, rows in sheets.items()}
    name = max(used, key=used.__getitem__) if sheet is None else sheet
    check_option("sheet", name, sheets)
    width = max(map(len, sheets[name]), default=0)
    rows = [row + [None] * (width - len(row)) for row in sheets[name]]
    table, _ = table_in(list(enumerate(rows, 1)), path, named)
    table.workbook = (raw, name)
    if sheet is None and (others := [s for s in used if used[s] and s != name]):
        table.notes.append(
            f"Read the sheet {name!r} and not {some(others)}; sheet= names another."
        )
    return table


def write_workbook(table: Table, path: Path, original: Table | None) -> None:
    """Write a table: into a copy of its own workbook, if it came from one."""
    check_limit("rows", len(table.frame), 1_048_000, _REMEDY)
    if table.workbook and original and table.frame.index.is_monotonic_increasing:
        book = _load(table.workbook[0])
        _amend(book[table.workbook[1]], table.frame, original.frame)
    else:
        book = openpyxl.Workbook()
        for number, row in enumerate(
            [table.frame.columns, *table.frame.to_numpy(object)], 1
        ):
            for column, value in enumerate(row, 1):
                _put(book.active.cell(number, column), value)
    book.save(path)


def _amend(sheet: Any, frame: pd.DataFrame, original: pd.DataFrame) -> None:
    """Touch only the cells that changed, so that formulas and formats stay."""
    header, width = min(original.index) - 1, original.shape[1]
    while not filled([cell.value for cell in sheet[header]]):
        header -= 1
    changes = {
        (header, column): name
        for column, name in enumerate(frame.columns[width:], width + 1)
    }
    before = original.loc[frame.index].to_numpy(object)
    for number, old, new in zip(
        frame.index, before, frame.to_numpy(object), strict=True
    ):
        for column, (was, value) in enumerate(zip_longest(old, new), 1):
            if flat(was) != flat(value):
                changes[number, column] = value
    dropped = original.index.difference(frame.index)
    for span in list(sheet.merged_cells.ranges):
        if any(at in changes or at[0] in dropped for at in span.cells):
            _unmerge(sheet, span, original.index)
    for at, value in changes.items():
        _put(sheet.cell(*at), value)
    if len(dropped):
        _drop_rows(sheet, dropped.tolist())


def _unmerge(sheet: Any, span: Any, documents: Collection[int]) -> None:
    """Give each document its own copy of a cell that several shared."""
    sheet.unmerge_cells(span.coord)
    for row, column in span.left[1:]:
        if row in documents:
            _put(sheet.cell(row, column), _value(span.start_cell.value))


def _drop_rows(sheet: Any, dropped: list[int]) -> None:
    """Close the gaps. openpyxl moves cells, but not their merges, links or heights."""
    last, edge = sheet.max_row, get_column_letter(sheet.max_column)
    for gone, (first, stop) in enumerate(pairwise([*dropped, last + 1]), 1):
        if first + 1 < stop:
            sheet.move_range(
                f"A{first + 1}:{edge}{stop - 1}", rows=-gone, translate=True
            )
        for row in range(first + 1, stop):
            old, new = sheet.row_dimensions[row], sheet.row_dimensions[row - gone]
            new.height, new.hidden = old.height, old.hidden
    sheet.delete_rows(last + 1 - len(dropped), len(dropped))
    for span in sheet.merged_cells.ranges:
        span.shift(row_shift=-bisect(dropped, span.min_row))
    for cell in chain.from_iterable(sheet.iter_rows(dropped[0])):
        if cell.hyperlink:
            cell.hyperlink.ref = cell.coordinate


def _load(raw: bytes) -> Any:
    return openpyxl.load_workbook(io.BytesIO(raw))


def _sheets(raw: bytes) -> dict[str, list[list[Any]]]:
    """Return each cell's value, or its formula where no program computed it."""
    written, sheets = _load(raw), {}
    computed = openpyxl.load_workbook(io.BytesIO(raw), read_only=True, data_only=True)
    for sheet, results in zip(written.worksheets, computed.worksheets, strict=True):
        # Some programs state a sheet's size wrongly, which would hide rows.
        results.reset_dimensions()
        lines = track(results.values, "Reading rows", sheet.max_row)
        rows = sheets[sheet.title] = [
            [
                _value(sheet.cell(number, column).value if value is None else value)
                for column, value in enumerate(row, 1)
            ]
            for number, row in enumerate(lines, 1)
        ]
        for span in sheet.merged_cells.ranges:
            _fill_down(rows[span.min_row - 1 : span.max_row], span.min_col - 1)
    return sheets


def _fill_down(rows: list[list[Any]], column: int) -> None:
    """Repeat a merged cell in each row that it spans, unless that row is empty."""
    for row in filter(filled, rows[1:]):
        if column < len(rows[0]):
            row.extend([None] * (column + 1 - len(row)))
            row[column] = rows[0][column]


def _value(cell: Any) -> Any:
    return unescape(cell) if isinstance(cell, str) else cell


def _put(cell: Any, value: Any) -> None:
    timed = isinstance(value, datetime.date | datetime.time | datetime.timedelta)
    if is_missing(value):
        cell.value = None
    elif timed and getattr(value, "tzinfo", None) is None:
        cell.value = value
    elif isinstance(value, Number) and abs(value) < 1e15:  # type: ignore[arg-type]
        cell.value = value  # Longer numbers lose digits, so they go as text.
    else:
        text = _NEEDS_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", flat(value))
        check_limit(f"characters in cell {cell.coordinate}", len(text), 32_767, _REMEDY)
        cell.value = text or None
        if text:
            cell.data_type = "s"  # Text, even when it starts with "=".
