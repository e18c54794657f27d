"""Writing JSON: a copy that keeps every other character, or a new file."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from corpuscope.files.cells import is_list, is_missing
from corpuscope.files.json_text import (
    Span,
    dumps,
    items_in,
    members_in,
    patched,
    values_in,
)
from corpuscope.files.names import distinct
from corpuscope.files.raw import encode, suffix_of
from corpuscope.files.table import Edits, Writing
from corpuscope.files.tools.documents import Amend, Record
from corpuscope.utils.progress import track

RECORD_FILES = (".json", ".jsonl", ".ndjson")


@dataclass(frozen=True)
class RecordFile:
    """The text of a JSON file. A row is known by the position of its first record."""

    text: str
    encoding: str
    path: Path
    #: The keys that lead to the list of records; None if they stand one a line.
    inside: tuple[str, ...] | None
    headers: list[str]
    groups: dict[int, list[int]]
    amend: Amend

    def fits(self, suffix: str) -> bool:
        """Tell whether the ending is one of JSON's."""
        return suffix in RECORD_FILES

    def copy(self, edits: Edits, writing: Writing) -> bytes:
        """Change the edited values, and leave out the dropped records."""
        spans = self._spans()
        changed = self._changed(spans, edits)
        gone = {at for row in edits.dropped for at in self.groups.get(row, [row])}
        order = [at for at in edits.arranged(range(len(spans))) if at not in gone]
        records = {at: changed.get(at) or [spans[at].value] for at in order}
        if writing.suffix != suffix_of(self.path):
            return _spell([r for same in records.values() for r in same], writing)

        text = self.text
        usual_gap = "\n" if self.inside is None else ",\n"
        pieces: list[str] = []
        for at in track(order, "Writing", len(order)):
            span = spans[at]
            gap = text[spans[at - 1].stop : span.start] if at else usual_gap
            if at in changed:
                first, *new = changed[at]
                pieces += [gap, patched(text, span, first)]
                pieces += [usual_gap + dumps(record) for record in new]
            else:
                pieces += [gap, text[span.start : span.stop]]
        whole = [text[: spans[0].start], *pieces[1:], text[spans[-1].stop :]]
        return encode("".join(whole), self.encoding, writing.notes)

    def _spans(self) -> list[Span]:
        if self.inside is None:
            return list(values_in(self.text))
        start = len(self.text) - len(self.text.lstrip())
        for key in self.inside:
            start = members_in(self.text, start)[key].start
        return items_in(self.text, start)

    def _changed(self, spans: list[Span], edits: Edits) -> dict[int, list[Record]]:
        """Return what stands for each changed record: itself, and any new ones."""
        headers = dict(enumerate(self.headers)) | edits.added
        changed: dict[int, list[Record]] = {}
        for row, cells in edits.by_row.items():
            group = self.groups.get(row, [row])
            named = {headers[column]: _plain(cell) for column, cell in cells.items()}
            records = self.amend([spans[at].value for at in group], named)
            changed |= {at: [r] for at, r in zip(group, records, strict=False)}
            changed[group[-1]] += records[len(group) :]
        return changed


def write_records(frame: pd.DataFrame, writing: Writing) -> bytes:
    """Write a new file with one object a row."""
    names = distinct(frame.columns)
    rows = frame.astype(object).itertuples(index=False, name=None)
    records = [dict(zip(names, map(_plain, row), strict=True)) for row in rows]
    return _spell(records, writing)


def _spell(records: list[Record], writing: Writing) -> bytes:
    lines = list(map(dumps, track(records, "Writing", len(records))))
    if writing.suffix == ".json":
        text = "[\n" + ",\n".join(lines) + "\n]\n"
    else:
        text = "".join(f"{line}\n" for line in lines)
    return text.encode(errors="backslashreplace")


def _plain(cell: Any) -> Any:
    """Turn NumPy's and pandas' values into Python's."""
    if is_missing(cell):
        return None
    if hasattr(cell, "tolist"):
        return cell.tolist()
    if is_list(cell) and not isinstance(cell, dict):
        return [_plain(part) for part in cell]
    return cell
