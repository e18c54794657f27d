"""Finding the table among rows of cells, as CSV files and workbooks hold them."""

from collections import Counter
from collections.abc import Collection
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from corpuscope.files.cells import as_text, filled, is_blank, key_of
from corpuscope.files.names import has_usual_name, is_usual_header
from corpuscope.files.table import Reading, Table
from corpuscope.files.tools import orange
from corpuscope.utils.checks import count
from corpuscope.utils.progress import track

#: The cells of each row, by the number of its line.
Grid: TypeAlias = dict[int, list[Any]]

#: How far down a header is looked for.
TOP_ROWS = 30


def table_in(grid: Grid, path: Path, reading: Reading) -> Table:
    """Pass over titles, empty rows and repeats of the header, and say so."""
    rows = track(grid.items(), "Finding the table", len(grid))
    numbers = [number for number, row in rows if not all(map(is_blank, row))]
    if not numbers:
        raise ValueError(f"{path} is empty. It needs a header and some documents.")
    if reading.header is False:
        width = max(used_width(grid[number]) for number in numbers)
        headers = [str(column) for column in range(1, width + 1)]
        return Table(_frame(grid, numbers, headers, path), header_rows=[])

    at = _header_position([grid[n] for n in numbers[:TOP_ROWS]], reading.named)
    first = numbers[at]
    headers = [as_text(cell) for cell in grid[first]]
    # Files that were joined end to end each bring their header.
    repeats = _repeats(grid, numbers[at + 1 :], headers)
    body = [number for number in numbers[at + 1 :] if number not in repeats]
    table = Table(_frame(grid, body, headers, path), header_rows=[first, *repeats])
    if repeats:
        table.notes.append(
            f"The header is repeated in {count(len(repeats), 'row')}, first in row "
            f"{min(repeats)}. A repeat does not count as a document."
        )
    if at:
        table.preamble = [grid[number] for number in numbers[:at]]
        table.notes.append(
            f"The header is row {first}; "
            f"{count(at, 'row')} above it did not count as documents."
        )
    orange.adapt(table, path)
    return table


def used_width(row: list[Any]) -> int:
    """Count the cells of a row, up to the last that holds something."""
    used = (
        column for column in range(len(row), 0, -1) if not is_blank(row[column - 1])
    )
    return next(used, 0)


def _frame(grid: Grid, body: list[int], headers: list[str], path: Path) -> pd.DataFrame:
    width = len(headers)
    rows = []
    for number in body:
        row = grid[number]
        if len(row) != width:
            if filled(row[width:]):
                raise ValueError(
                    f"{path}, line {number}: {len(row)} cells under a header of "
                    f"{width}. Put quotes around any text that holds the separator."
                )
            row = (row + [""] * width)[:width]
        rows.append(row)
    return pd.DataFrame(rows, body, headers, dtype=object)


def _repeats(grid: Grid, body: list[int], headers: list[str]) -> set[int]:
    if filled(headers) < 2:
        return set()
    keys = [key_of(header) for header in headers]

    def matches(cell: Any, key: str) -> bool:
        return key_of(as_text(cell).removeprefix("\ufeff")) == key

    return {
        number
        for number in body
        if len(grid[number]) == len(keys) and all(map(matches, grid[number], keys))
    }


def _header_position(rows: list[list[Any]], named: Collection[str]) -> int:
    wanted = {key_of(name) for name in named}
    for at, row in enumerate(rows):
        keys = {key_of(cell) for cell in row}
        if wanted and wanted <= keys and filled(row) > 1:
            return at
        if is_usual_header(row):
            return at
    widths = Counter(map(filled, rows))
    usual = max(widths, key=lambda width: (widths[width], width))

    def is_wide(row: list[Any]) -> bool:
        # A title fills fewer cells than the rows of the table do. A header may
        # leave one unnamed, as pandas does for its index.
        spare = has_usual_name(row) or not filled(row[:1])
        return filled(row) >= max(min(max(widths), 2), usual - spare)

    return next(at for at, row in enumerate(rows) if is_wide(row))
