"""Comma-, semicolon- and tab-separated files."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from corpuscope.corpus.tables import Table, filled, table_in
from corpuscope.corpus.values import as_text, is_list

# A spreadsheet runs a cell that starts like this, unless an apostrophe comes first.
_FORMULA = re.compile(r"'*[=+\-@\t\r].", re.DOTALL)
_NUMBER = re.compile(r"[+-][\d.,]+(e[+-]?\d+)?%?", re.IGNORECASE)


def parse_delimited(text: str, path: Path, named: Collection[str]) -> Table:
    """Parse a table, whatever its separator. A broken row is an error."""
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise ValueError(
            f"{path}, line {line}: a NUL character. The file is damaged or is not "
            "text; if it is UTF-16 without a byte-order mark, name the encoding."
        )
    csv.field_size_limit(max(csv.field_size_limit(), 2**31 - 1))
    delimiter = _delimiter(text)
    try:
        rows = list(_rows(text, delimiter, path, quoted=True))
    except ValueError as error:
        # Many programs write tab-separated files with no quoting at all.
        if delimiter != "\t" or "expected after" not in str(error):
            raise
        rows = list(_rows(text, delimiter, path, quoted=False))
    table, width = table_in(rows, path, named)
    in_body = set(table.frame.index)
    for line, row in rows:
        if len(row) < width and line in in_body:
            raise ValueError(
                f"{path}, line {line}: only {len(row)} of {width} cells. The file may "
                "be cut short, or a text with a line break may lack its quotes."
            )
    table.delimiter = None if delimiter == "\0" else delimiter
    return table


def write_delimited(table: Table, path: Path, delimiter: str) -> None:
    """Write a table so that no cell runs as a formula."""
    plain = table.encoding in ("utf-8", "utf_8")
    # Excel reads UTF-8 only behind a byte-order mark.
    with path.open("w", encoding="utf-8" if plain else "utf-8-sig", newline="") as file:
        writer = csv.writer(file, delimiter=delimiter)
        writer.writerows(map(_escape, row) for row in table.preamble)
        writer.writerow(map(_escape, table.frame.columns))
        rows = table.frame.astype(object).itertuples(index=False, name=None)
        writer.writerows(map(_escape, row) for row in rows)


def flat(cell: object) -> str:
    """Spell a cell for a format that has no lists."""
    if isinstance(cell, dict) or not is_list(cell):
        return as_text(cell)
    parts = [as_text(part) for part in cell]  # type: ignore[attr-defined]
    ambiguous = any(re.search(r"[;|\[]", part) for part in parts)
    return repr(parts) if ambiguous else ";".join(parts)


def _escape(cell: object) -> str:
    text = flat(cell)
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def _unescape(cell: str) -> str:
    escaped = cell.startswith("'") and _escape(cell[1:]) == cell
    return cell[1:] if escaped else cell


def _rows(
    text: str, delimiter: str, path: Path, quoted: bool
) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(
        io.StringIO(text, newline=None),
        delimiter=delimiter,
        strict=True,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        # A space after every separator is layout. Otherwise it belongs to the text.
        skipinitialspace=(
            delimiter != "\0"
            and not re.search(f'[{delimiter}][^\\s"{delimiter}]', text)
        )
        or (f'{delimiter} "' in text and f'{delimiter}"' not in text),
    )
    line = 1
    try:
        for row in reader:
            yield line, [_unescape(cell) for cell in row]
            line = reader.line_num + 1
    except csv.Error as error:
        raise ValueError(
            f"{path}, line {line}: a quoted text does not end properly ({error}). "
            "The file may be cut short, or a quote inside a text is not doubled."
        ) from None


def _delimiter(text: str) -> str:
    """Choose the separator that gives most rows one width; NUL for one column."""
    best, best_share = "\0", 0.5
    for delimiter in "\t;,|":
        reader = csv.reader(
            io.StringIO(text[:5_000_000], newline=None), delimiter=delimiter
        )
        widths: list[int] = []
        with suppress(csv.Error):
            widths.extend(len(row) for row in islice(reader, 200) if filled(row))
        uses = Counter(width for width in widths if width > 1)
        if uses:
            width, rows = uses.most_common(1)[0]
            # Every text may hold a comma, but then the header has none.
            share = (rows + 0.5 * (widths[0] == width)) / len(widths)
            if share > best_share:
                best, best_share = delimiter, share
    return best
