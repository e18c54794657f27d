"""A table as the user had it, and the edits that make its corrected copy."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

import pandas as pd

from corpuscope.files.cells import is_list, key_of

if TYPE_CHECKING:
    from corpuscope.files.parts import Parts
    from corpuscope.files.texts import TextFolder


@dataclass(frozen=True)
class Reading:
    """What the user said about how to read a file."""

    #: The columns that were named, for any role.
    named: tuple[str, ...] = ()
    #: Those of them that hold the labels, if the user spoke of the labels at all.
    labels: list[str] | None = None
    label_separator: str | None = None
    header: bool | None = None
    encoding: str | None = None
    sheet: str | None = None


@dataclass(frozen=True)
class Writing:
    """How to write one file, and where to put what the user should know about it."""

    suffix: str
    escape: bool
    notes: list[str]


@dataclass(frozen=True)
class Edits:
    """Changes to a table. A row is known by its index, and a column by its position.

    A row of the file that is neither kept nor dropped is no document, and stays.
    """

    kept: list[int]
    dropped: frozenset[int] = frozenset()
    cells: dict[tuple[int, int], Any] = field(default_factory=dict)
    #: The headers of new columns, by their positions.
    added: dict[int, str] = field(default_factory=dict)
    #: For formats that list their classes: the column of labels, if there is one, and
    #: every label of the changed documents.
    column: int | None = None
    labels: tuple[str, ...] = ()

    @cached_property
    def by_row(self) -> dict[int, dict[int, Any]]:
        """The new cells of each changed row."""
        return _nested(self.cells.items())

    @cached_property
    def by_column(self) -> dict[int, dict[int, Any]]:
        """The new cells of each changed column."""
        cells = self.cells.items()
        return _nested(((column, row), value) for (row, column), value in cells)

    def arranged(self, rows: Iterable[int]) -> Iterator[int]:
        """Go through a file's rows, with the kept ones in their new order."""
        documents = set(self.kept)
        following = iter(self.kept)
        for row in rows:
            if row not in self.dropped:
                yield next(following) if row in documents else row


def _nested(cells: Iterable[tuple[tuple[int, int], Any]]) -> dict[int, dict[int, Any]]:
    nested: dict[int, dict[int, Any]] = defaultdict(dict)
    for (outer, inner), value in cells:
        nested[outer][inner] = value
    return dict(nested)


class Original(Protocol):
    """A file as it was read, which can be copied with nothing but some edits."""

    def fits(self, suffix: str) -> bool:
        """Tell whether a file with this ending can have the original's form."""

    def copy(self, edits: Edits, writing: Writing) -> bytes:
        """Return the edited file."""


@dataclass
class Table:
    """Cells under their headers, with what the format says about them."""

    frame: pd.DataFrame
    notes: list[str] = field(default_factory=list)
    path: Path | None = None
    #: The ending of the file, without that of any compression.
    suffix: str = ""
    #: A digest of each file that was read, to notice that it has changed.
    digests: dict[Path, bytes] = field(default_factory=dict)

    original: Original | None = None
    #: Spells edits to `frame` as the original spells its cells.
    translate: Callable[[Edits], Edits] | None = None
    #: What a copy in another format loses, such as "Orange's header".
    special: str = ""

    #: The rows that hold the header, if the format has nothing but rows.
    header_rows: list[int] | None = None
    #: The rows above the header.
    preamble: list[list[Any]] = field(default_factory=list)
    #: Whether a new CSV file of this table starts with a byte-order mark.
    marked: bool = False
    #: Whether every cell is text, numbers too.
    untyped: bool = False

    #: The headers that the format offers for a role, such as "labels".
    roles: dict[str, list[str]] = field(default_factory=dict)
    #: The `header_keys` of bookkeeping columns, which get a role only by being named.
    aside: set[str] = field(default_factory=set)
    #: Whether the format has its own way to give several labels, so none are split.
    exact_labels: bool = False
    #: By header, the labels that a stored value stands for, such as a class's number.
    aliases: dict[str, dict[str, list[str]]] = field(default_factory=dict)
    #: What to number the documents by, where that is not their position.
    numbers: list[int] | None = None

    #: The tables that this one joins, if it comes from a folder or several files.
    parts: "Parts | None" = None
    #: The files of a folder that holds one document in each.
    texts: "TextFolder | None" = None
    #: Other files that a copy of a folder or an archive needs.
    companions: dict[str, bytes] = field(default_factory=dict)
    #: The column that names each row's file, if there are several.
    file_column: int | None = None
    #: For each column that some file lacks, such a file.
    lacking: dict[int, str] = field(default_factory=dict)

    def cells(self, column: int) -> list[Any]:
        """Return the cells of a column."""
        cells = self.frame.iloc[:, column]
        if isinstance(cells.dtype, pd.ArrowDtype):  # pandas would go cell by cell.
            return list(cells.array.__arrow_array__().to_pylist())
        return list(cells.tolist())

    def replace_cells(self, column: int, cells: list[Any]) -> None:
        """Show other cells in a column, such as names for the file's numbers."""
        self.frame.isetitem(column, pd.Series(cells, self.frame.index, dtype=object))

    def header_keys(self) -> list[str]:
        """Return the headers, without their case and surrounding space."""
        return [key_of(header) for header in self.frame.columns]

    def copy(self, edits: Edits, writing: Writing) -> bytes | None:
        """Return the edited original, or None if the ending asks for another form."""
        if self.original is None or not self.original.fits(writing.suffix):
            return None
        if self.translate is not None:
            edits = self.translate(edits)
        return self.original.copy(edits, writing)


def edited(frame: pd.DataFrame, edits: Edits) -> pd.DataFrame:
    """Return the kept rows of a frame, with their new cells."""
    frame = frame.loc[edits.kept].copy()
    for column, header in edits.added.items():
        frame.insert(column, header, None, allow_duplicates=True)
    for column, changes in edits.by_column.items():
        old = frame.iloc[:, column]
        cells = list(map(changes.get, edits.kept, old.tolist()))
        new = pd.Series(cells, frame.index, dtype=object)
        frame.isetitem(column, _with_type_of(old, new))
    return frame


def _with_type_of(old: pd.Series, new: pd.Series) -> pd.Series:
    """Give a column its old type, if that can hold all its cells."""
    if any(map(is_list, new)):
        return new
    if isinstance(old.dtype, pd.CategoricalDtype):
        known = old.cat.categories.tolist()
        categories = dict.fromkeys([*known, *new.dropna()])
        return new.astype(pd.CategoricalDtype(list(categories), old.cat.ordered))
    try:
        typed = new.astype(old.dtype)
    except (ValueError, TypeError, OverflowError):
        return new
    return typed if list(map(key_of, typed)) == list(map(key_of, new)) else new
