"""Reading comma-, semicolon- and tab-separated files."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, pairwise, starmap
from pathlib import Path

from corpuscope.files.cells import filled
from corpuscope.files.delimited_copy import NO_DELIMITER, DelimitedFile, Dialect
from corpuscope.files.grid import Grid, table_in, used_width
from corpuscope.files.guard import unguard
from corpuscope.files.raw import lines_of, suffix_of
from corpuscope.files.table import Reading, Table
from corpuscope.utils.checks import MAX_DOCUMENTS, check_size
from corpuscope.utils.progress import track

#: The rows, and at most the characters, by which the separator is chosen.
_SAMPLE_ROWS = 200
_SAMPLE_CHARACTERS = 5_000_000
#: Lines of one text that must each look like a row before a CSV file is doubted. Two
#: lines with a comma each are an ordinary letter.
_DOUBTFUL_LINES = 3
#: The share of them that must, since a typed row may lack its last, empty cells.
_DOUBTFUL_SHARE = 0.8


def parse_delimited(text: str, encoding: str, path: Path, reading: Reading) -> Table:
    """Parse a table, whatever its separator. A broken row is an error."""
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

    def parse(quoted: bool) -> tuple[Table, DelimitedFile]:
        dialect = Dialect(delimiter, quoted, spaced)
        grid = dict(_rows(text, dialect, path))
        table = table_in(grid, path, reading)
        _check_whole(grid, table, path)
        headers = table.header_rows or []
        file = DelimitedFile(text, encoding, dialect, list(grid), headers, path)
        table.original = file
        table.untyped = True
        return table, file

    # Many programs write tabs with no quoting at all. A text that opens with a quote
    # then breaks the usual reading, or takes in the rows up to the next quote.
    try:
        table, file = parse(quoted=True)
    except ValueError as error:
        if delimiter == "\t":
            with suppress(ValueError):
                return _said_unquoted(parse(quoted=False)[0])
        raise error
    lines = _swallowed_lines(file, table)
    if lines and delimiter == "\t" and not re.match('"[^"\t\r\n]*"\t', text):
        with suppress(ValueError):
            return _said_unquoted(parse(quoted=False)[0])
    if len(lines) >= _DOUBTFUL_LINES:
        table.notes.append(
            f"The quoted text in lines {lines[0]} to {lines[-1]} is one document, "
            "though they look like rows. If they are rows, a quote is astray."
        )
    return table


def _said_unquoted(table: Table) -> Table:
    table.notes.append(
        "Read each line as a row, and quotes as part of its text. If they should "
        "enclose texts, check that each is closed, and put the first cell in quotes."
    )
    return table


def _swallowed_lines(file: DelimitedFile, table: Table) -> range:
    """Find the longest row whose lines mostly have the cells of a whole row."""
    separators = table.frame.shape[1] - 1
    if not separators or '"' not in file.text:
        return range(0)
    lines = lines_of(file.text)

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


def _check_whole(grid: Grid, table: Table, path: Path) -> None:
    width = used_width(table.frame.columns.tolist())
    for line in table.frame.index.tolist():
        if len(grid[line]) < width:
            raise ValueError(
                f"{path}, line {line}: only {len(grid[line])} of {width} cells. The "
                "file may be cut short, or a text with a line break may lack its "
                "quotes."
            )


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
    # A stray quote can hide the rows, but not the name of the file.
    tabbed = suffix_of(path) in (".tsv", ".tab") and "\t" in sample.partition("\n")[0]
    if tabbed:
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
