"""Writing delimited files: a copy that keeps every other character, or a new one."""

import csv
import io
import re
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import pandas as pd

from corpuscope.files.cells import flat
from corpuscope.files.guard import could_run, guard, unguard
from corpuscope.files.raw import encode, joined, lines_of, suffix_of
from corpuscope.files.table import Edits, Writing
from corpuscope.utils.checks import count
from corpuscope.utils.progress import track

#: The separator of a file with one column. No text holds it.
NO_DELIMITER = "\0"
DELIMITERS = {".csv": ",", ".tsv": "\t", ".tab": "\t"}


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
        quoted = '"((?:[^"]++|"")*+)"' if self.quoted else "((?!))"
        delimiter = re.escape(self.delimiter)
        cell = f"{delimiter}({space})(?:{quoted}|([^{delimiter}]*))"
        matches = re.finditer(cell, self.delimiter + record)
        return [
            _Field(lead, bare, False)
            if inside is None
            else _Field(lead, inside.replace('""', '"'), True)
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
class DelimitedFile:
    """The text of a delimited file. A row is known by the line at which it starts."""

    text: str
    encoding: str
    dialect: Dialect
    starts: list[int]
    header_rows: list[int]
    path: Path

    def fits(self, suffix: str) -> bool:
        """Tell whether the ending is the file's own, or names its separator."""
        named = DELIMITERS.get(suffix) == self.dialect.delimiter
        return named or suffix == suffix_of(self.path)

    def copy(self, edits: Edits, writing: Writing) -> bytes:
        """Change the edited cells, and guard those that could run."""
        lines = lines_of(self.text)
        stops = dict(pairwise([*self.starts, len(lines) + 1]))
        changes = edits.by_row | dict.fromkeys(self.header_rows, edits.added)
        opens_formula = re.compile(
            rf'(?:^|{re.escape(self.dialect.delimiter)})[\s"]*[=+\-@]'
        )
        records = []
        guarded = 0
        for row in track(edits.arranged(self.starts), "Writing", len(self.starts)):
            record = "".join(lines[row - 1 : stops[row] - 1])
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
        text = joined(records, self.text)
        return encode(text, self.encoding, writing.notes, mark=True)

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
        # Reading takes off an apostrophe that looks like a guard, so it needs its own.
        field.text = text if unguard(text) == text else f"'{text}"
        breaks_row = any(mark in text for mark in (self.dialect.delimiter, "\r", "\n"))
        if self.dialect.quoted:
            field.quoted |= breaks_row or '"' in text
        elif breaks_row:
            raise ValueError(
                f"{self.path} uses no quotes, so a cell of its copy cannot hold "
                f"{text!r}. Change that label, or write .csv."
            )


def _guard(fields: list[_Field]) -> int:
    """Put an apostrophe before the cells that could run, and count them."""
    running = [field for field in fields if could_run(field.text)]
    for field in running:
        field.text = f"'{field.text}"
    return len(running)


def write_delimited(
    frame: pd.DataFrame, top: list[list[Any]], writing: Writing
) -> bytes:
    """Write a new file of the rows `top`, such as the header, and then the frame's."""
    delimiter = DELIMITERS[writing.suffix]
    cells = frame.astype(object).itertuples(index=False, name=None)
    rows = [[flat(cell) for cell in row] for row in (*top, *cells)]
    # Such a text looks like two rows, unless the file plainly uses quotes.
    doubtful = delimiter == "\t" and any(
        "\t" in cell and ("\n" in cell or "\r" in cell) for row in rows for cell in row
    )
    quoting: Any = csv.QUOTE_ALL if doubtful else csv.QUOTE_MINIMAL
    file = io.StringIO(newline="")
    writer = csv.writer(file, delimiter=delimiter, quoting=quoting)
    for row in track(rows, "Writing", len(rows)):
        writer.writerow(map(guard, row) if writing.escape else row)
    return file.getvalue().encode()
