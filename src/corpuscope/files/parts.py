"""Several tables as one, such as the files for training and for testing."""

from bisect import bisect
from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Any

import pandas as pd

from corpuscope.files.cells import key_of
from corpuscope.files.formats import write_file
from corpuscope.files.names import distinct, split_named_in
from corpuscope.files.table import Edits, Place, Table, Writing
from corpuscope.utils.checks import count, some


@dataclass(frozen=True)
class Part:
    """One of the tables. Its rows follow each other in the whole, from `first` on."""

    table: Table
    first: int
    #: Its own position for each column of the whole that it has.
    columns: dict[int, int]


@dataclass(frozen=True)
class Parts:
    """The tables by the names of their files."""

    parts: dict[str, Part]
    headers: list[Any]

    def copy_files(self, edits: Edits, writing: Writing) -> dict[str, bytes]:
        """Return each table's file, with its share of the edits to the whole."""
        firsts = [part.first for part in self.parts.values()]
        kept = defaultdict(list)
        for row in edits.kept:
            kept[bisect(firsts, row) - 1].append(row)
        files = {}
        for at, (name, part) in enumerate(self.parts.items()):
            share = self._share(part, kept[at], edits)
            files[name] = write_file(part.table, share, writing, name)
        return files

    def copy_only(self, edits: Edits, writing: Writing) -> bytes:
        """Return the only table as a file of its own."""
        [part] = self.parts.values()
        share = self._share(part, edits.kept, edits)
        return write_file(part.table, share, writing, f"copy{writing.suffix}")

    def places(self, rows: list[int]) -> list[Place]:
        """Return the file of each of some rows, and its line there."""
        every = [
            Place(place.line, name)
            for name, part in self.parts.items()
            for place in part.table.places(part.table.frame.index.tolist())
        ]
        return [every[row] for row in rows]

    def _share(self, part: Part, kept: list[int], edits: Edits) -> Edits:
        own_row = dict(enumerate(part.table.frame.index.tolist(), part.first))
        repeats = {n: own_row[of] for n, of in edits.repeats.items() if of in own_row}
        own_row |= {new: new for new in repeats}
        headers = dict(enumerate(self.headers)) | edits.added
        columns = dict(part.columns)
        added = {}
        cells = {}
        for row in sorted(own_row.keys() & edits.by_row.keys()):
            for column, value in edits.by_row[row].items():
                if column not in columns:
                    columns[column] = len(columns)
                    added[columns[column]] = headers[column]
                cells[own_row[row], columns[column]] = value
        dropped = frozenset(own_row[row] for row in edits.dropped & own_row.keys())
        # Every row of a file has a cell in a new column.
        left = [row for row in own_row.values() if row not in dropped]
        return replace(
            edits,
            kept=[own_row[row] for row in kept],
            dropped=dropped,
            cells={(row, column): None for column in added for row in left} | cells,
            added=added,
            repeats=repeats,
            column=None if edits.column is None else columns.get(edits.column),
        )


def join_tables(tables: dict[str, Table]) -> Table:
    """Put tables under each other. Columns are matched by name, in any case."""
    position: dict[str, int] = {}
    headers: list[Any] = []
    parts = {}
    firsts = accumulate((len(table.frame) for table in tables.values()), initial=0)
    for (name, table), first in zip(tables.items(), firsts, strict=False):
        columns = {}
        for column, key in enumerate(distinct(table.header_keys())):
            if key not in position:
                position[key] = len(headers)
                headers.append(table.frame.columns[column])
            columns[position[key]] = column
        parts[name] = Part(table, first, columns)
    frames = [p.table.frame.set_axis(list(p.columns), axis=1) for p in parts.values()]
    frame = pd.concat([f for f in frames if len(f)] or frames, ignore_index=True)
    whole = _merged(frame.reindex(columns=range(len(headers))), list(tables.values()))
    whole.frame.columns = headers
    joined = Parts(parts, headers)
    whole.copy_files = joined.copy_files
    whole.places = joined.places
    whole.notes = _notes(tables)
    for name, part in parts.items():
        whole.lacking |= {c: name for c in position.values() if c not in part.columns}
    if len(tables) > 1:
        _add_files(whole, tables)
    else:
        [table] = tables.values()
        whole.copy = joined.copy_only
        whole.suffixes, whole.numbers = table.suffixes, table.numbers
        whole.beside = table.beside
    return whole


def _merged(frame: pd.DataFrame, tables: list[Table]) -> Table:
    """Gather what the formats say about the columns."""
    first = tables[0]
    whole = Table(frame, special=first.special, marked=first.marked)
    whole.header_rows = first.header_rows
    for table in reversed(tables):
        whole.untyped |= table.untyped
        whole.exact_labels |= table.exact_labels
        for role, offered in table.roles.items():
            whole.roles[role] = [*dict.fromkeys([*offered, *whole.roles.get(role, ())])]
        whole.aside |= table.aside
        for header, aliases in table.aliases.items():
            whole.aliases.setdefault(header, {}).update(aliases)
    return whole


def _notes(tables: dict[str, Table]) -> list[str]:
    """Give each note once, with the files that it is about."""
    files: dict[str, list[str]] = {}
    for name, table in tables.items():
        for note in table.notes:
            files.setdefault(note, []).append(name)
    return [f"{some(names)}: {note}" for note, names in files.items()]


def _add_files(whole: Table, tables: dict[str, Table]) -> None:
    """Add columns for the file that each row is from, and for the split in its name."""

    def add(header: str, values: list[str]) -> str:
        header = distinct([*whole.header_keys(), header])[-1]
        sizes = [len(table.frame) for table in tables.values()]
        whole.frame[header] = pd.Series(values, dtype=object).repeat(sizes).to_numpy()
        return header

    note = f"Read {count(len(tables), 'table')}: {some(tables)}."
    splits = [split_named_in(name) for name in tables]
    if any(splits) and "split" not in whole.header_keys():
        whole.roles["split"] = [add("split", [split or "train" for split in splits])]
        note += " Their names give the split."
    whole.file_column = whole.frame.shape[1]
    whole.aside.add(key_of(add("file", list(tables))))
    whole.notes.insert(0, note)
