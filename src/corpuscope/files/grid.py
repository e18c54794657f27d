"""Finding the table among rows of cells, as CSV files and workbooks hold them."""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from itertools import pairwise
from operator import eq
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import pandas as pd

from corpuscope.files.cells import as_text, filled, is_blank, key_of
from corpuscope.files.names import USUAL, has_usual_name, is_usual_header
from corpuscope.files.table import Place, Reading, Table
from corpuscope.files.tools import orange
from corpuscope.utils.checks import count, some
from corpuscope.utils.progress import track

#: The cells of each row, by the number of its line.
Grid: TypeAlias = dict[int, list[Any]]

#: How far down a header is looked for.
TOP_ROWS = 30
#: A row of totals, with a line for each filled cell: that word, and then only amounts.
_TOTALS = re.compile(r"(grand )?(totals?|sum|count)( ?:)?( [\d.,]+)?(\n[-+$€£]?\d.*)*")
#: Columns that stand apart are the table's if they share this part of its rows.
_SAME_ROWS = 0.9


class Outline(NamedTuple):
    """What a workbook says about its rows and columns, beyond their cells."""

    #: The rows of totals, each with a column that holds one.
    totals: Mapping[int, int] = {}
    #: The rows into which a merged cell reaches from above.
    merged: Collection[int] = ()
    #: The columns at whose left a table or a dropdown's list starts or ends.
    edges: Collection[int] = ()


def table_in(grid: Grid, path: Path, reading: Reading, outline: Outline) -> Table:
    """Pass over titles, empty rows, totals and repeats of the header, and say so."""
    rows = track(grid.items(), "Finding the table", len(grid))
    numbers = [number for number, row in rows if not all(map(is_blank, row))]
    if not numbers:
        raise ValueError(f"{path} is empty. It needs a header and some documents.")
    if reading.header is False:
        width = max(used_width(grid[number]) for number in numbers)
        headers = [str(column) for column in range(1, width + 1)]
        table = Table(_frame(grid, numbers, headers, path), header_rows=[])
    else:
        table = _under_header(grid, numbers, path, reading, outline)
        orange.adapt(table, path)
        _pass_over_side(table, reading, outline)
    _pass_over_totals(table, outline)
    table.places = _by_number
    return table


def _by_number(rows: list[int]) -> list[Place]:
    return [Place(row) for row in rows]


def _under_header(
    grid: Grid, numbers: list[int], path: Path, reading: Reading, outline: Outline
) -> Table:
    at = _header_position([grid[n] for n in numbers[:TOP_ROWS]], reading.named)
    header_rows = numbers[at : at + 1]
    headers = [as_text(cell) for cell in grid[numbers[at]]]
    roles: dict[str, list[str]] = {}
    for number in numbers[at + 1 : TOP_ROWS]:
        lower = [as_text(cell) for cell in grid[number]]
        if number not in outline.merged and not _divides(headers, lower):
            break
        header_rows.append(number)
        roles = _roles_above(headers, lower)
        headers = [own or upper for upper, own in zip(headers, lower, strict=True)]
    below = numbers[at + len(header_rows) :]
    # Files that were joined end to end each bring their header.
    repeats = _repeats(grid, below, headers)
    frame = _frame(grid, [n for n in below if n not in repeats], headers, path)
    table = Table(frame, header_rows=[*header_rows, *repeats], roles=roles)
    if len(header_rows) > 1:
        table.notes.append(
            f"The header fills rows {header_rows[0]} to {header_rows[-1]}. A column "
            "goes by its lowest name."
        )
    if repeats:
        table.notes.append(
            f"The header is repeated in {count(len(repeats), 'row')}, first in row "
            f"{min(repeats)}. A repeat does not count as a document."
        )
    if at:
        table.preamble = [grid[number] for number in numbers[:at]]
        table.notes.append(
            f"The header is row {header_rows[0]}; "
            f"{count(at, 'row')} above it did not count as documents."
        )
    return table


def _divides(upper: list[str], lower: list[str]) -> bool:
    """Tell whether a row names the columns under a wide header, and no others."""
    if len(upper) != len(lower) or all(upper):
        return False
    columns = list(zip(upper, [*upper[1:], "end"], lower, strict=True))
    narrow = [own for name, following, own in columns if name and following]
    wide = [own for name, following, own in columns if not (name and following)]
    return bool(narrow) and not any(narrow) and all(wide[:2])


def _roles_above(upper: list[str], lower: list[str]) -> dict[str, list[str]]:
    """Return the lower names that stand under a usual name, such as "labels"."""
    roles: dict[str, list[str]] = {}
    above = ""
    for name, own in zip(upper, lower, strict=True):
        above = key_of(name) or above
        for role, names in USUAL.items():
            if above in names and own and own != name:
                roles.setdefault(role, []).append(own)
    return roles


def _pass_over_totals(table: Table, outline: Outline) -> None:
    frame = table.frame
    stated = outline.totals.items()
    totals = [row for row, c in stated if row in frame.index and c not in table.beside]
    own = [column for column in range(frame.shape[1]) if column not in table.beside]
    last = frame.tail(1).to_numpy()[:, own].ravel()
    has_word = _TOTALS.fullmatch("\n".join(filter(None, map(key_of, last))))
    # The word "total" with the label 1 is a document, if others have that label too.
    if has_word and len(frame) > 1 and frame.iloc[:-1, own].ne(last).all().sum() > 1:
        totals.append(frame.index[-1])
    if totals := sorted(set(map(int, totals))):
        table.frame = frame.drop(totals)
        table.notes.append(f"Passed over the totals in row {some(totals)}.")


def _pass_over_side(table: Table, reading: Reading, outline: Outline) -> None:
    """Find columns that stand apart and have rows of their own, as a legend has."""
    frame = table.frame
    keys = table.header_keys()
    gaps = {c for c, key in enumerate(keys) if not key and not filled(table.cells(c))}
    edges = {0, len(keys), *gaps, *(gap + 1 for gap in gaps), *outline.edges}
    spans = pairwise(sorted(edge for edge in edges if edge <= len(keys)))
    blocks = [range(*span) for span in spans if span[0] not in gaps]
    if len(blocks) < 2:
        return
    sizes = frame.map(lambda cell: len(as_text(cell).strip()))
    lengths = sizes.to_numpy(int, copy=True)
    main = max(blocks, key=lambda block: lengths[:, block].sum())
    main_rows = lengths[:, main].any(axis=1)
    named = set(map(key_of, reading.named)) - {keys[column] for column in main}
    if len(main) == 1:  # One column is no table, so the others belong to it.
        named.update(USUAL["labels"])

    def repeats(column: int) -> bool:
        cells = frame.iloc[lengths[:, column] > 0, column]
        return bool(keys[column]) and (cells.empty or cells.duplicated().any())

    def belongs(block: range) -> bool:
        rows = lengths[:, block].any(axis=1)
        alike = (rows & main_rows).sum() >= _SAME_ROWS * (rows | main_rows).sum()
        is_named = any(keys[column] in named for column in block)
        return alike or is_named or all(map(repeats, block))

    if beside := [c for block in blocks if not belongs(block) for c in block]:
        table.beside = frozenset(beside)
        lengths[:, beside] = 0
        table.frame = frame.loc[lengths.any(axis=1)]
        table.notes.append(
            f"Column {some(frame.columns[c] or c + 1 for c in beside)} stands beside "
            "the table, so it makes no documents, and stays when one is dropped."
        )


def used_width(row: list[Any]) -> int:
    """Count the cells of a row, up to the last that holds something."""
    return next((n for n in range(len(row), 0, -1) if not is_blank(row[n - 1])), 0)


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
    wide = (number for number in body if len(grid[number]) == len(keys))
    return {n for n in wide if all(map(eq, map(key_of, grid[n]), keys))}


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
