"""Excel workbooks. In a copy, only the XML of what was decided on changes.

openpyxl would lose the results of formulas, rich text, charts and some dropdowns.
"""

import io
import re
import warnings
import zipfile
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

import openpyxl
import pandas as pd
from lxml import etree
from openpyxl.cell.cell import ERROR_CODES
from openpyxl.utils import get_column_letter
from openpyxl.utils.escape import unescape
from openpyxl.worksheet._writer import WorksheetWriter
from openpyxl.worksheet.cell_range import CellRange
from openpyxl.writer.excel import ExcelWriter

from corpuscope.files.cells import Formula, filled, key_of
from corpuscope.files.grid import Grid, Outline, table_in
from corpuscope.files.ooxml import MAIN, REMEDY, Package, Sheet, remove, storable
from corpuscope.files.raw import DAMAGE, check_room, suffix_of
from corpuscope.files.references import REFERENCE, is_on, obstacle, remove_rows, unshare
from corpuscope.files.table import Edits, Reading, Table, Writing, edited
from corpuscope.utils.checks import check_limit, check_option, count, quoted, some
from corpuscope.utils.progress import track

_BROKEN = (*DAMAGE, zipfile.BadZipFile, KeyError, SyntaxError)
_MOST_ROWS = 1_048_000
#: openpyxl finds merges and dropdowns only by building every cell of the workbook.
_MERGED = re.compile(rb"<(?:\w+:)?mergeCell\s+ref=[\"']([A-Z\d:]+)")
_DROPDOWN = re.compile(rb"formula1>([^<]+)<")
#: A cell's place, and then its formula, which adds up the cells above it.
_TOTAL = re.compile(
    r"([A-Z]+)\d+=(SUM|SUBTOTAL|COUNTA?|AVERAGE)\((\d+,)?\$?\1\$?\d+:\$?\1\$?\d+\)"
)


def read(content: bytes, path: Path, reading: Reading) -> Table:
    """Read the named sheet, or else the one with most rows among those not hidden."""
    try:
        package = Package(content)
        _check_package(package, path)
        sheets = {sheet.title: sheet for sheet in _load(content, True).worksheets}
        if reading.sheet is not None:
            check_option("sheet", reading.sheet, sheets)
        shown = [name for name in sheets if sheets[name].sheet_state == "visible"]
        names = shown or list(sheets) if reading.sheet is None else [reading.sheet]
        grids = {name: _values(sheets[name]) for name in names}
        used = {n: sum(map(bool, map(filled, g.values()))) for n, g in grids.items()}
        name = max(used, key=used.__getitem__)
        grid = grids[name]
        has_formulas = package.has_formulas(package.sheets()[name])
        cells = _formula_cells(content, name) if has_formulas else {}
        outline = _outline(package, name, grid, cells)
    except _BROKEN as error:
        raise ValueError(
            f"{path} is cut short or is not an .xlsx workbook ({error}). Save it again."
        ) from None
    others = [n for n in sheets if n != name and used.get(n, 1) and not reading.sheet]
    if others and not used[name]:
        raise ValueError(
            f"{path} shows no cells. sheet= names a hidden sheet: {some(others)}."
        )
    no_labels: dict[str, list[str]] = {key_of(code): [] for code in ERROR_CODES}
    for (row, column), text in cells.items():
        if grid[row][column - 1] in (None, ""):
            no_labels[key_of(text)] = []
        if grid[row][column - 1] is None:  # No program has computed it.
            grid[row][column - 1] = Formula(unescape(text))
    table = table_in(grid, path, reading, outline)
    table.copy = _Original(content, name, table, suffix_of(path)).copy
    table.suffixes = (".xlsx",)
    for header in table.frame.columns:
        table.aliases[header] = no_labels | table.aliases.get(header, {})
    if others:
        table.notes.append(
            f"Read the sheet {quoted(name)} and not {some(others)}; sheet= names "
            "another."
        )
    return table


def write(frame: pd.DataFrame, table: Table, writing: Writing) -> bytes:
    """Write a new workbook."""
    check_limit("rows", len(frame), _MOST_ROWS, REMEDY)
    book = openpyxl.Workbook()
    rows = [*table.header(frame), *frame.to_numpy(object)]
    for number, row in enumerate(track(rows, "Writing", len(rows)), 1):
        for column, value in enumerate(row, 1):
            cell = book.active.cell(number, column)
            cell.value = storable(value, cell.coordinate)
            if cell.data_type in ("f", "e"):  # Such as "=1" or "#N/A", which are text.
                cell.data_type = "s"
    file = io.BytesIO()
    _InMemory(book, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED)).save()
    return file.getvalue()


class _InMemory(ExcelWriter):  # type: ignore[misc]
    """Saves a plain workbook without the temporary file that openpyxl would use."""

    def write_worksheet(self, sheet: Any) -> None:
        WorksheetWriter(sheet, xml := io.BytesIO()).write()
        self._archive.writestr(sheet.path.lstrip("/"), xml.getvalue())
        self.manifest.append(sheet)


@dataclass(frozen=True)
class _Original:
    """The workbook that was read. A row is known by its number in the sheet."""

    content: bytes
    name: str
    table: Table
    suffix: str

    def copy(self, edits: Edits, writing: Writing) -> bytes:
        """Change the edited cells, and remove or empty the dropped rows."""
        if edits.repeats:
            raise ValueError(
                "A further label needs a row of its own, which a workbook's copy "
                "cannot gain. Write .csv."
            )
        if edits.kept != sorted(edits.kept):
            return self._reordered(edits, writing)
        package = Package(self.content)
        if writing.suffix != self.suffix:
            package.remove_macros()
            writing.notes.append("The copy has no macros. Write .xlsm to keep them.")
        if edits.cells or edits.dropped:
            self._edit(package, edits, writing.notes)
        return package.save()

    def _reordered(self, edits: Edits, writing: Writing) -> bytes:
        if writing.suffix != ".xlsx":
            raise ValueError("Rows in another order make a new workbook. Write .xlsx.")
        writing.notes.append(
            "The rows are in another order, so the copy is a new workbook, without "
            "the original's formulas, formats and other sheets."
        )
        return write(edited(self.table.frame, edits), self.table, writing)

    def _edit(self, package: Package, edits: Edits, notes: list[str]) -> None:
        sheet = Sheet(package, self.name)
        cells = {(row, column + 1): cell for (row, column), cell in edits.cells.items()}
        for row in self.table.header_rows or []:
            cells |= {(row, column + 1): name for column, name in edits.added.items()}
        beside = {column + 1 for column in self.table.beside}
        own = [c for c in range(1, self.table.frame.shape[1] + 1) if c not in beside]
        touched = {*cells, *product(edits.dropped, own)}
        for span in sheet.arrays():
            if not touched.isdisjoint(span.cells):
                raise ValueError(
                    f"One formula fills {span.coord}, so no cell of it can change "
                    "alone. Write .csv, or paste that range as values and read the "
                    "workbook again."
                )
        unshare(sheet)
        self._unmerge(sheet, touched)
        for (row, column), value in cells.items():
            sheet.put(row, column, value)
        if edits.dropped:
            sheet.erase(edits.dropped, beside)
            self._close_gaps(sheet, edits, notes)
            package.forget_unused_texts()
        if edits.added:
            # The stated size is optional, and readers trust it.
            etree.strip_elements(sheet.root, f"{MAIN}dimension", with_tail=False)
        if package.recalculate_on_opening():
            notes.append(
                "Formulas keep their stored results until a spreadsheet recalculates "
                "them."
            )
        if any("pivotCacheRecords" in name for name in package.names):
            notes.append("A pivot table keeps the old rows until it is refreshed.")

    def _unmerge(self, sheet: Sheet, touched: Collection[tuple[int, int]]) -> None:
        """Split the merges that an edit touches. Each document gets its own cell."""
        for merge in list(sheet.root.iter(f"{MAIN}mergeCell")):
            span = CellRange(merge.get("ref"))
            if any(cell in touched for cell in span.cells):
                remove(merge)
                for row, column in span.left[1:]:
                    if row in self.table.frame.index:
                        sheet.repeat(span.min_row, row, column)

    def _close_gaps(self, sheet: Sheet, edits: Edits, notes: list[str]) -> None:
        """Remove the emptied rows, unless that harms something else."""
        dropped = sorted(edits.dropped)
        if not edits.kept:
            why: str | None = "a table needs a row"
        elif any(len(cell) for row in dropped for cell in sheet.cells(row).values()):
            why = "other cells stand beside the table"
        else:
            why = obstacle(sheet, dropped[0])
        if why is None:
            remove_rows(sheet, dropped)
        else:
            notes.append(
                f"Emptied {count(len(dropped), 'dropped row')} ({some(dropped)}) and "
                f"moved none of the rows below, since {why}."
            )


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
        file = io.BytesIO(raw)
        return openpyxl.load_workbook(file, read_only=True, data_only=data_only)


def _rows(sheet: Any) -> list[tuple[Any, ...]]:
    size = sheet.max_row or 0
    sheet.reset_dimensions()  # Some programs state them wrongly, which would hide rows.
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        return list(track(sheet.rows, "Reading rows", size))


def _values(sheet: Any) -> Grid:
    """Return rows of one width."""
    rows = _rows(sheet)
    width = max(map(len, rows), default=0)
    padded = ([*map(_value, row), *[None] * (width - len(row))] for row in rows)
    return dict(enumerate(padded, 1))


def _value(cell: Any) -> Any:
    """Return what a cell shows. An error or an empty result is "", and not None."""
    if cell.data_type == "e" or (cell.data_type == "str" and cell.value is None):
        return ""
    return unescape(cell.value) if isinstance(cell.value, str) else cell.value


def _formula_cells(content: bytes, name: str) -> dict[tuple[int, int], str]:
    """Return the formulas by their row and column."""
    cells = (cell for row in _rows(_load(content, False)[name]) for cell in row)
    return {
        (cell.row, cell.column): str(getattr(cell.value, "text", cell.value))
        for cell in cells
        if cell.data_type == "f"
    }


def _outline(
    package: Package, name: str, grid: Grid, formulas: dict[tuple[int, int], str]
) -> Outline:
    """Find totals, merges, tables and lists. Copy a merged cell into its rows."""
    part = package.sheets()[name]
    xml = package.raw(part)
    merged = set()
    for span in (CellRange(ref.decode()) for ref in _MERGED.findall(xml)):
        below = range(span.min_row + 1, min(span.max_row, len(grid)) + 1)
        for row in (row for row in below if filled(grid[row])):
            merged.add(row)
            if span.min_col <= len(grid[row]):
                grid[row][span.min_col - 1] = grid[span.min_row][span.min_col - 1]
    totals = {
        row: column - 1
        for (row, column), text in formulas.items()
        if _TOTAL.fullmatch(f"{get_column_letter(column)}{row}{text}")
    }
    spans = list(_lists(package, name, xml))
    for table in map(package.tree, package.related(part, "table")):
        spans.append(span := CellRange(table.get("ref")))
        if table.get("totalsRowCount", "0") != "0":
            totals[span.max_row] = span.min_col - 1
    edges = {edge for span in spans for edge in (span.min_col - 1, span.max_col)}
    return Outline(totals, merged, edges)


def _lists(package: Package, name: str, xml: bytes) -> Iterator[Any]:
    """Yield the ranges of a sheet from which its own dropdowns take their lists."""
    defined = package.tree(package.book).iter(f"{MAIN}definedName")
    meanings = {own.get("name"): own.text or "" for own in defined}
    for source in map(bytes.decode, _DROPDOWN.findall(xml)):
        match = REFERENCE.fullmatch(meanings.get(source, source))
        if match and is_on(match, name, name):
            with suppress(TypeError):  # It has whole columns or rows.
                yield CellRange(match["area"])
