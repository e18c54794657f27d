"""Comma-, semicolon- and tab-separated files. A copy keeps every other character."""

import codecs
import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice, pairwise, starmap
from pathlib import Path
from typing import Any

import pandas as pd

from corpuscope.files.cells import filled, flat, is_blank
from corpuscope.files.grid import Outline, table_in, used_width
from corpuscope.files.guard import could_run, guard, unguard
from corpuscope.files.raw import Text, decode, joined, lines_of, suffix_of
from corpuscope.files.table import Edits, Reading, Table, Writing
from corpuscope.utils.checks import MAX_DOCUMENTS, check_size, count, quoted
from corpuscope.utils.progress import track

#: The separator of a file with one column. No text holds it.
NO_DELIMITER = "\0"
DELIMITERS = {".csv": ",", ".tsv": "\t", ".tab": "\t"}
#: The rows, and at most the characters, by which the separator is chosen.
_SAMPLE_ROWS = 200
_SAMPLE_CHARACTERS = 5_000_000
#: Lines of one text that must each look like a row before a CSV file is doubted. Two
#: lines with a comma each are an ordinary letter.
_DOUBTFUL_LINES = 3
#: The share of them that must, since a typed row may lack its last, empty cells.
_DOUBTFUL_SHARE = 0.8


def read(content: bytes, path: Path, reading: Reading) -> Table:
    """Parse a table, whatever its separator. A broken row is an error."""
    file = decode(content, path, reading.encoding)
    text = file.content
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise ValueError(
            f"{path}, line {line}: a NUL character. The file is damaged or is not "
            "text; if it is UTF-16 without a byte-order mark, name the encoding."
        )
    csv.field_size_limit(max(csv.field_size_limit(), 2**31 - 1))
    delimiter = _delimiter(text, path)
    spaced = _is_spaced(text, delimiter)
    _check_rows(text, Dialect(delimiter, True, spaced), reading)

    # Many programs write tabs with no quoting at all. A text that opens with a quote
    # then breaks the usual reading, or takes in the rows up to the next quote.
    unquoted = Dialect(delimiter, False, spaced)
    try:
        table, lines = _parse(file, Dialect(delimiter, True, spaced), reading)
    except ValueError as error:
        if delimiter == "\t":
            with suppress(ValueError):
                return _parse(file, unquoted, reading)[0]
        raise error
    if lines and delimiter == "\t" and not re.match('"[^"\t\r\n]*"\t', text):
        with suppress(ValueError):
            return _parse(file, unquoted, reading)[0]
    if len(lines) >= _DOUBTFUL_LINES:
        table.notes.append(
            f"The quoted text in lines {lines[0]} to {lines[-1]} is one document, "
            "though they look like rows. If they are rows, a quote is astray."
        )
    return table


def write(frame: pd.DataFrame, table: Table, writing: Writing) -> bytes:
    """Write a new file."""
    top = [*table.preamble, *table.header(frame)]
    delimiter = DELIMITERS[writing.suffix]
    cells = frame.astype(object).itertuples(index=False, name=None)
    rows = [[flat(cell) for cell in row] for row in (*top, *cells)]
    # Such a text looks like two rows, unless the file plainly uses quotes.
    tabbed = (cell for row in rows for cell in row if "\t" in cell)
    doubtful = delimiter == "\t" and any(
        "\n" in cell or "\r" in cell for cell in tabbed
    )
    quoting: Any = csv.QUOTE_ALL if doubtful else csv.QUOTE_MINIMAL
    file = io.StringIO(newline="")
    writer = csv.writer(file, delimiter=delimiter, quoting=quoting)
    for row in track(rows, "Writing", len(rows)):
        writer.writerow(map(guard, row) if writing.escape else row)
    # Excel reads UTF-8 only behind a byte-order mark.
    return file.getvalue().encode("utf-8-sig" if table.marked else "utf-8")


@dataclass(frozen=True)
class Dialect:
    """How a file marks its cells."""

    delimiter: str
    #: Whether quotes enclose a cell, or are characters like any other.
    quoted: bool
    #: Whether spaces after a separator are layout.
    spaced: bool

    def reader(self, text: str) -> Any:
        """Return the standard library's reader of a text."""
        return csv.reader(
            io.StringIO(text, newline=None),
            delimiter=self.delimiter,
            strict=True,
            quoting=csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE,
            skipinitialspace=self.spaced,
        )

    def fields(self, record: str) -> list["_Field"]:
        """Cut a record that `reader` accepts into its cells, as they are written."""
        space = " *" if self.spaced else ""
        enclosed = '"((?:[^"]++|"")*+)"' if self.quoted else "((?!))"
        delimiter = re.escape(self.delimiter)
        cell = f"{delimiter}({space})(?:{enclosed}|([^{delimiter}]*))"
        matches = re.finditer(cell, self.delimiter + record)
        return [
            _Field(lead, bare or (inside or "").replace('""', '"'), inside is not None)
            for lead, inside, bare in map(re.Match.groups, matches)
        ]


@dataclass
class _Field:
    lead: str = ""
    text: str = ""
    quoted: bool = False

    def __str__(self) -> str:
        if not self.quoted:
            return self.lead + self.text
        return self.lead + '"' + self.text.replace('"', '""') + '"'


@dataclass(frozen=True)
class _Original:
    """The file that was read. A row is known by the line at which it starts."""

    text: Text
    dialect: Dialect
    starts: list[int]
    header_rows: list[int]
    beside: frozenset[int]

    def copy(self, edits: Edits, writing: Writing) -> bytes:
        """Change the edited cells, and guard those that could run."""
        lines = lines_of(self.text.content)
        stops = dict(pairwise([*self.starts, len(lines) + 1]))

        def record_of(row: int) -> str:
            return "".join(lines[row - 1 : stops[row] - 1])

        # A dropped row that holds something beside the table is only emptied.
        blanks = {row: self._emptied(record_of(row)) for row in edits.dropped}
        emptied = {row: cells for row, cells in blanks.items() if cells}
        changes = edits.by_row | dict.fromkeys(self.header_rows, edits.added) | emptied
        edits = replace(edits, dropped=edits.dropped.difference(emptied))
        separator = re.escape(self.dialect.delimiter)
        opens_formula = re.compile(rf'(?:^|{separator})[\s"]*[=+\-@]')
        records = []
        guarded = 0
        for row in track(edits.arranged(self.starts), "Writing", len(self.starts)):
            record = record_of(edits.origin(row))
            suspect = writing.escape and opens_formula.search(record)
            if suspect or changes.get(row):
                body = record.rstrip("\r\n")
                fields = self.dialect.fields(body)
                for column, value in changes.get(row, {}).items():
                    self._set(fields, column, flat(value))
                guarded += _guard(fields) if writing.escape else 0
                record = self._joined(fields, writing) + record[len(body) :]
            records.append(record)
        if guarded:
            writing.notes.append(
                f"Put an apostrophe before {count(guarded, 'cell')} that a spreadsheet "
                "could run as a formula. escape=False leaves such cells as they are."
            )
        return self.text.encode(joined(records, self.text.content))

    def _emptied(self, record: str) -> dict[int, str]:
        """Return blanks for a record's own cells, if it has others beside them."""
        fields = self.dialect.fields(record.rstrip("\r\n")) if self.beside else []
        used = {column for column, own in enumerate(fields) if not is_blank(own.text)}
        return dict.fromkeys(used - self.beside, "") if used & self.beside else {}

    def _joined(self, fields: list[_Field], writing: Writing) -> str:
        delimiter = self.dialect.delimiter
        if delimiter == NO_DELIMITER and len(fields) > 1:  # It gains a column.
            delimiter = DELIMITERS.get(writing.suffix, ",")
            for field in fields:
                field.quoted |= delimiter in field.text or '"' in field.text
        return delimiter.join(map(str, fields))

    def _set(self, fields: list[_Field], column: int, text: str) -> None:
        fields.extend(_Field() for _ in range(len(fields), column + 1))
        field = fields[column]
        # Reading strips one guarding apostrophe, so a text with its own gets two.
        field.text = text if unguard(text) == text else f"'{text}"
        breaks_row = any(mark in text for mark in (self.dialect.delimiter, "\r", "\n"))
        if self.dialect.quoted:
            field.quoted |= breaks_row or '"' in text
        elif breaks_row:
            raise ValueError(
                f"{self.text.path} uses no quotes, so a cell of its copy cannot hold "
                f"{quoted(text)}. Change that label, or write .csv."
            )


def _guard(fields: list[_Field]) -> int:
    """Put an apostrophe before the cells that could run, and count them."""
    running = [field for field in fields if could_run(field.text)]
    for field in running:
        field.text = f"'{field.text}"
    return len(running)


def _parse(file: Text, dialect: Dialect, reading: Reading) -> tuple[Table, range]:
    """Return the table, and any rows that a stray quote may have put in one cell."""
    grid = dict(_rows(file.content, dialect, file.path))
    table = table_in(grid, file.path, reading, Outline())
    width = used_width(table.frame.columns.tolist())
    for line in table.frame.index.tolist():
        if len(grid[line]) < min(table.beside, default=width):
            raise ValueError(
                f"{file.path}, line {line}: only {len(grid[line])} of {width} cells. "
                "The file may be cut short, or a text with a line break may lack its "
                "quotes."
            )
    if not dialect.quoted:
        table.notes.append(
            "Read each line as a row, and quotes as part of its text. If they should "
            "enclose texts, check that each is closed, and put the first cell in "
            "quotes."
        )
    original = _Original(file, dialect, [*grid], table.header_rows or [], table.beside)
    table.copy = original.copy
    table.suffixes = tuple(s for s in DELIMITERS if DELIMITERS[s] == dialect.delimiter)
    table.untyped = True
    table.marked = bool(file.mark) or codecs.lookup(file.encoding).name != "utf-8"
    return table, _swallowed_lines(original, table)


def _swallowed_lines(file: _Original, table: Table) -> range:
    """Find the longest row whose lines mostly have the cells of a whole row."""
    separators = table.frame.shape[1] - 1
    if not separators or '"' not in file.text.content:
        return range(0)
    lines = lines_of(file.text.content)

    def are_rows(span: range) -> bool:
        own = [line for line in lines[span.start - 1 : span.stop - 1] if line.strip()]
        whole = sum(line.count(file.dialect.delimiter) == separators for line in own)
        return len(own) > 1 and whole >= _DOUBTFUL_SHARE * len(own)

    spans = starmap(range, pairwise([*file.starts, len(lines) + 1]))
    doubtful = (span for span in spans if len(span) > 1 and are_rows(span))
    return max(doubtful, key=len, default=range(0))


def _check_rows(text: str, dialect: Dialect, reading: Reading) -> None:
    """Refuse too many rows by counting them, which is far quicker than keeping them."""
    if max(text.count("\n"), text.count("\r")) >= MAX_DOCUMENTS:
        with suppress(csv.Error):  # The real reading says where.
            rows = sum(map(any, dialect.reader(text)))
            check_size(rows if reading.header is False else rows - 1)


def _rows(text: str, dialect: Dialect, path: Path) -> Iterator[tuple[int, list[str]]]:
    reader = dialect.reader(text)
    guarded = re.search(r"'[=+\-@\t\r\n]", text) is not None
    line = 1
    try:
        for row in track(reader, "Reading rows", text.count("\n")):
            yield line, list(map(unguard, row)) if guarded else row
            line = reader.line_num + 1
    except csv.Error as error:
        raise ValueError(
            f"{path}, line {line}: a quoted text does not end properly ({error}). "
            "The file may be cut short, or a quote inside a text is not doubled."
        ) from None


def _is_spaced(text: str, delimiter: str) -> bool:
    """Tell whether a space after a separator is layout, or belongs to the text."""
    if delimiter == NO_DELIMITER:
        return False
    always = not re.search(f'[{delimiter}][^\\s"{delimiter}]', text)
    return always or (f'{delimiter} "' in text and f'{delimiter}"' not in text)


def _delimiter(text: str, path: Path) -> str:
    """Choose the separator that gives most rows one width."""
    sample = text[:_SAMPLE_CHARACTERS]
    # A stray quote can spoil the count of rows, so the file's ending counts too.
    if DELIMITERS.get(suffix_of(path)) == "\t" and "\t" in sample.partition("\n")[0]:
        return "\t"
    best = NO_DELIMITER
    best_share = 0.5
    for delimiter in "\t;,|":
        reader = csv.reader(io.StringIO(sample, newline=None), delimiter=delimiter)
        widths: list[int] = []
        with suppress(csv.Error):
            rows = filter(filled, islice(reader, _SAMPLE_ROWS))
            widths.extend(map(len, rows))
        if uses := Counter(width for width in widths if width > 1):
            width, agreeing = uses.most_common(1)[0]
            # Every text may hold a comma, but then the header has none.
            share = (agreeing + 0.5 * (widths[0] == width)) / len(widths)
            if share > best_share:
                best = delimiter
                best_share = share
    return best
