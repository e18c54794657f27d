"""Reading a workbook: the values that its cells show."""

import io
import re
import warnings
import zipfile
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.cell.cell import ERROR_CODES
from openpyxl.utils.escape import unescape
from openpyxl.worksheet.cell_range import CellRange

from corpuscope.files.cells import Formula, filled, key_of
from corpuscope.files.grid import Grid, table_in
from corpuscope.files.raw import DAMAGE, check_room, suffix_of
from corpuscope.files.table import Reading, Table
from corpuscope.files.workbooks.copying import WorkbookFile
from corpuscope.files.workbooks.package import MAIN, Package
from corpuscope.utils.checks import check_option, some
from corpuscope.utils.progress import track

_BROKEN = (*DAMAGE, zipfile.BadZipFile, KeyError, SyntaxError)
#: openpyxl finds merges only by building every cell of the workbook.
_MERGED = re.compile(rb"<(?:\w+:)?mergeCell\s+ref=[\"']([A-Z\d:]+)")


def parse_workbook(raw: bytes, path: Path, reading: Reading) -> Table:
    """Read the named sheet, or else the one with most rows."""
    try:
        package = Package(raw)
        _check_package(package, path)
        values = _load(raw, data_only=True)
        sizes = {sheet.title: sheet.max_row or 0 for sheet in values.worksheets}
        if reading.sheet is not None:
            check_option("sheet", reading.sheet, sizes)
        names = list(sizes) if reading.sheet is None else [reading.sheet]
        grids = {name: _values(values[name], sizes[name]) for name in names}
        used = {n: sum(map(bool, map(filled, g.values()))) for n, g in grids.items()}
        name = max(used, key=used.__getitem__)
        grid = grids[name]
        part = package.sheets()[name]
        formulas = _add_formulas(raw, name, grid) if package.has_formulas(part) else []
        merged = [CellRange(ref.decode()) for ref in _MERGED.findall(package.raw(part))]
    except _BROKEN as error:
        raise ValueError(
            f"{path} is cut short or is not an .xlsx workbook ({error}). Save it again."
        ) from None
    _complete(grid, merged)
    table = table_in(grid, path, reading)
    table.original = WorkbookFile(
        raw, name, table.frame, table.header_rows or [], suffix_of(path)
    )
    no_labels: dict[str, list[str]] = {key_of(t): [] for t in (*ERROR_CODES, *formulas)}
    for header in table.frame.columns:
        table.aliases[header] = no_labels | table.aliases.get(header, {})
    if others := [other for other in used if used[other] and other != name]:
        table.notes.append(
            f"Read the sheet {name!r} and not {some(others)}; sheet= names another."
        )
    return table


def _check_package(package: Package, path: Path) -> None:
    if not package.tree(package.book).tag.startswith(MAIN):
        raise ValueError(
            f"{path} is a Strict Open XML workbook, which cannot be read. Save it as "
            "an ordinary Excel Workbook (.xlsx)."
        )
    check_room(path, package.size())


def _load(raw: bytes, data_only: bool) -> Any:
    # It warns of what it would lose on saving, which it is never asked to do.
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        return openpyxl.load_workbook(
            io.BytesIO(raw), read_only=True, data_only=data_only
        )


def _rows(sheet: Any, size: int) -> list[tuple[Any, ...]]:
    sheet.reset_dimensions()  # Some programs state them wrongly, which would hide rows.
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        return list(track(sheet.rows, "Reading rows", size))


def _values(sheet: Any, size: int) -> Grid:
    rows = enumerate(_rows(sheet, size), 1)
    return {number: list(map(_value, row)) for number, row in rows}


def _value(cell: Any) -> Any:
    """Return what a cell shows. An error or an empty result is "", and not None."""
    if cell.data_type == "e" or (cell.data_type == "str" and cell.value is None):
        return ""
    return unescape(cell.value) if isinstance(cell.value, str) else cell.value


def _add_formulas(raw: bytes, name: str, grid: Grid) -> list[str]:
    """Show the formulas that no program has computed. Return all without a value."""
    formulas = []
    for number, row in enumerate(
        _rows(_load(raw, data_only=False)[name], len(grid)), 1
    ):
        values = grid[number]
        for column, cell in enumerate(row):
            if cell.data_type == "f" and values[column] in (None, ""):
                formulas.append(text := str(getattr(cell.value, "text", cell.value)))
                if values[column] is None:
                    values[column] = Formula(unescape(text))
    return formulas


def _complete(grid: Grid, merged: list[Any]) -> None:
    """Give all rows one width, and a merged cell to each filled row that it spans."""
    width = max(map(len, grid.values()), default=0)
    for row in grid.values():
        row.extend([None] * (width - len(row)))
    for span in merged:
        column = span.min_col - 1
        rows = [grid[n] for n in range(span.min_row, min(span.max_row, len(grid)) + 1)]
        for row in filter(filled, rows[1:] if column < width else []):
            row[column] = rows[0][column]
