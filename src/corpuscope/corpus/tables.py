"""A table as the user had it, and how to find it among rows of cells."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

import charset_normalizer
import pandas as pd

from corpuscope.corpus.values import as_text, check_size, key_of
from corpuscope.utils.checks import count, unknown

#: Headers that leave no doubt about a column's role. The first wins a tie.
USUAL = {
    "text": (
        "text", "texts", "body", "content", "document", "message", "abstract",
        "description", "comment", "answer", "response", "review", "sentence",
    ),
    "labels": (
        "label", "labels", "category", "categories", "class", "topic", "topics", "tag",
        "tags", "target",
    ),
}  # fmt: skip
_USUAL_NAMES = {"id"}.union(*USUAL.values())


@dataclass
class Table:
    """Cells under their headers, with what a faithful copy needs to know."""

    frame: pd.DataFrame
    notes: list[str] = field(default_factory=list)
    path: Path | None = None
    #: The rows above the header.
    preamble: list[list[Any]] = field(default_factory=list)
    delimiter: str | None = None
    encoding: str = "utf-8"
    #: A workbook's bytes and the sheet's name. The frame's index holds row numbers.
    workbook: tuple[bytes, str] | None = None
    #: The JSON object around the records, and the key that holds them.
    wrapper: tuple[dict[str, Any], str] | None = None
    #: Whether the headers were a row like any other, which might be a document.
    has_header_row: bool = False

    @classmethod
    def of(cls, frame: Any, keep_index: bool = False) -> Self:
        """Copy a pandas or polars frame. An index with a name becomes a column."""
        if not isinstance(frame, pd.DataFrame):
            if not hasattr(frame, "to_arrow"):
                raise TypeError(
                    f"Expected a pandas or polars frame, not a {type(frame).__name__}."
                )
            frame = frame.to_arrow().to_pandas(types_mapper=pd.ArrowDtype)
        if keep_index and frame.index.names == [None]:
            numbered = list(map(str, frame.index)) == list(map(str, range(len(frame))))
            frame = frame.rename_axis(None if numbered else "index")
        named = any(name not in (None, *frame.columns) for name in frame.index.names)
        return cls(frame.reset_index(drop=not named).copy())

    def without_empty_rows(self) -> Self:
        """Return the table less its rows of blank cells, with a note of them."""
        frame = self.frame.reset_index(drop=True)
        empty = frame
        for column in range(frame.shape[1]):
            cells = empty.iloc[:, column].tolist()
            empty = empty.loc[[not as_text(cell).strip() for cell in cells]]
        if len(empty) in (0, len(frame)):
            return self
        note = f"Passed over {count(len(empty), 'empty row')}."
        return replace(self, frame=frame.drop(empty.index), notes=[*self.notes, note])

    def distinct_headers(self) -> list[str]:
        """Return the headers with repeats numbered, for formats that need keys."""
        headers = [as_text(name) for name in self.frame.columns]
        distinct: list[str] = []
        for header in headers:
            name, number = header, 1
            while name in distinct or (name != header and name in headers):
                number += 1
                name = f"{header} {number}".lstrip()
            distinct.append(name)
        return distinct


def decode(raw: bytes, path: Path, encoding: str | None) -> tuple[str, str]:
    """Return the text of a file, and the encoding that it was read with."""
    if encoding is not None:
        try:
            return raw.decode(encoding).removeprefix("\ufeff"), encoding
        except LookupError:
            raise unknown("encoding", encoding, ["utf-8", "utf-16", "cp1252"]) from None
        except UnicodeError as error:
            raise ValueError(f"{path} is not {encoding}: {error}.") from None
    match = charset_normalizer.from_bytes(
        raw,
        cp_isolation=["utf_8", "utf_16", "cp1252"],
        # Judging how natural the text looks misreads short UTF-8 files. With next to
        # nothing to judge, the first encoding that fits the whole file wins.
        steps=1,
        chunk_size=1,
        threshold=10,
        preemptive_behaviour=False,
    ).best()
    if match is None:
        raise ValueError(
            f"{path} is not UTF-8, UTF-16 or Windows-1252 text. Name its encoding."
        )
    return str(match), "utf-8-sig" if match.bom else match.encoding


def filled(row: Sequence[Any]) -> int:
    """Count the cells of a row that hold something."""
    return sum(bool(as_text(cell).strip()) for cell in row)


def has_usual_name(row: Collection[Any]) -> bool:
    """Tell whether a row has a cell that usually heads the ids, texts or labels."""
    return not _USUAL_NAMES.isdisjoint(map(key_of, row))


def is_usual_header(row: Collection[Any]) -> bool:
    """Tell whether a row has usual names for both the texts and the labels."""
    keys = {key_of(cell) for cell in row}
    return all(keys.intersection(names) for names in USUAL.values())


def table_in(
    rows: list[tuple[int, list[Any]]], path: Path, named: Collection[str]
) -> tuple[Table, int]:
    """Find the header among numbered rows. Return the table and its least width."""
    rows = [(number, row) for number, row in rows if filled(row)]
    if not rows:
        raise ValueError(f"{path} is empty. It needs a header and some documents.")
    check_size(len(rows) - 1)
    at = _header_position([row for _, row in rows[:30]], named)
    header, body = [as_text(cell) for cell in rows[at][1]], rows[at + 1 :]
    width, keys = len(header), [key_of(name) for name in header]
    # Files that were joined end to end each bring their header.
    again = {number for number, row in body if _repeats(row, keys)}
    body = [(number, row) for number, row in body if number not in again]
    cells = [(row + [""] * width)[:width] for _, row in body]
    index = [number for number, _ in body]
    table = Table(pd.DataFrame(cells, index, header, dtype=object), path=path)
    table.has_header_row = True
    if again:
        table.notes.append(
            f"The header is repeated in {count(len(again), 'row')}, first in row "
            f"{min(again)}. A repeat does not count as a document."
        )
    if at:
        table.preamble = [row for _, row in rows[:at]]
        table.notes.append(
            f"The header is row {rows[at][0]}; "
            f"{count(at, 'row')} above it did not count as documents."
        )
    for number, row in body:
        if filled(row[width:]):
            raise ValueError(
                f"{path}, line {number}: {len(row)} cells under a header of {width}. "
                "Put quotes around any text that holds the separator."
            )
    return table, max(i for i, name in enumerate(header) if name.strip()) + 1


def _repeats(row: list[Any], header: list[str]) -> bool:
    same = (
        key_of(as_text(cell).removeprefix("\ufeff")) == key
        for cell, key in zip(row, header, strict=True)
    )
    return len(row) == len(header) and all(same) and filled(row) > 1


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
