"""A table, read as documents."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import pandas as pd

from corpuscope.corpus import values
from corpuscope.corpus.column import NO, YES
from corpuscope.corpus.headers import check_header, check_no_header_below
from corpuscope.corpus.meta import other_columns
from corpuscope.corpus.roles import Names, Roles
from corpuscope.corpus.spelling import split_cells
from corpuscope.files.cells import Formula, as_text, is_blank, key_of
from corpuscope.files.table import Table
from corpuscope.files.tools import huggingface
from corpuscope.utils.checks import count
from corpuscope.utils.typing import Id


@dataclass(frozen=True)
class Source:
    """Where a corpus came from. Columns are known by position."""

    table: Table
    columns: dict[str, list[int]]
    labels: list[list[str]]
    ids: tuple[Id, ...]
    #: What separates the labels in a cell, as `split_cells` returned it.
    separator: str | None
    notes: list[str]

    @cached_property
    def row_of(self) -> dict[Id, int]:
        """The position of each document in the table."""
        return {id_: row for row, id_ in enumerate(self.ids)}

    @cached_property
    def meta(self) -> pd.DataFrame:
        """The columns that have no role."""
        used = {column for own in self.columns.values() for column in own}
        return other_columns(self.table, used)

    @property
    def aliases(self) -> dict[str, list[str]]:
        """The labels that the file's own values stand for, such as a class's number."""
        headers = self.table.frame.columns[self.columns["labels"]]
        return self.table.aliases.get(headers[0], {}) if len(headers) == 1 else {}

    def cells(self, role: str) -> list[Any] | None:
        """Return the cells of a role's column, if it has one."""
        own = self.columns[role]
        return self.table.cells(own[0]) if own else None

    def texts(self) -> tuple[str, ...]:
        """Return each document's text. Several columns make a paragraph each."""
        parts = [values.clean_texts(self.table.cells(c)) for c in self.columns["text"]]
        if len(parts) < 2:
            return parts[0] if parts else ("",) * len(self.ids)
        rows = zip(*parts, strict=True)
        return values.clean_texts("\n\n".join(filter(str.strip, row)) for row in rows)


def interpret(
    table: Table, names: Names, separator: str | None, header: bool | None = None
) -> Source:
    """Find the named columns, choose the others where that is plain, and say so."""
    if not len(table.frame):
        raise ValueError(f"{table.path or 'The frame'} holds no documents.")
    if table.header_rows is None:
        if "text" not in names:
            check_no_header_below(table)
        # Without ids a row's position names it, so then even an empty one stays.
        trimmed = _without_empty_rows(table)
        if trimmed is not table and Roles(trimmed, names).chosen["id"]:
            table = trimmed
    roles = Roles(table, names)
    notes = [*table.notes, *roles.notes]
    if table.header_rows and header is None:
        notes += check_header(roles)
    notes += _check_complete(roles, names)
    chosen = roles.positions()
    if len(chosen["labels"]) > 1:
        labels = _flagged(table, chosen["labels"])
    else:
        cells = _label_cells(table, chosen["labels"], notes)
        if table.exact_labels and not separator:
            labels = [values.labels_in(cell) for cell in cells]
        else:
            labels, separator = split_cells(cells, separator, notes)
            notes += huggingface.doubt({label for own in labels for label in own})
    ids = _ids(table, chosen["id"], notes)
    return Source(table, chosen, labels, ids, separator, notes)


def _check_complete(roles: Roles, names: Names) -> list[str]:
    """Ask for a column that is needed. Return notes on any that may be missed."""
    table = roles.table
    chosen = roles.chosen
    notes = []
    if not chosen["text"]:
        if not chosen["vectors"]:
            raise ValueError(roles.question("text"))
        if "text" not in names and any(c.has_letters() for c in roles.free()):
            notes.append(f"The corpus has no texts. {roles.question('text')}")
    for column in chosen["text"] + chosen["labels"]:
        if file := table.lacking.get(column.position):
            lack = f"{file} has no column {column.header!r}"
            if column in chosen["text"]:
                raise ValueError(f"{lack}. Name it alike in all files, or omit that.")
            notes.append(f"{lack}, so its documents lack those labels.")
    if "labels" not in names and not chosen["labels"]:
        candidates = roles.label_candidates()
        if candidates and table.path is not None:
            raise ValueError(roles.question("labels"))
        if candidates or not all(column.holds_scalars for column in roles.free()):
            notes.append(f"The corpus is unlabelled. {roles.question('labels')}")
    return notes


def _without_empty_rows(table: Table) -> Table:
    """Return the table less its rows of blank cells, with a note of them."""
    frame = empty = table.frame
    # Where several tables are joined, the split and the file follow their own columns.
    width = len(table.parts.headers) if table.parts else frame.shape[1]
    for column in range(width):
        empty = empty.loc[_blanks(empty.iloc[:, column])]
    if len(empty) in (0, len(frame)):
        return table
    note = f"Passed over {count(len(empty), 'empty row')}."
    return replace(table, frame=frame.drop(empty.index), notes=[*table.notes, note])


def _blanks(cells: pd.Series) -> pd.Series:
    return (
        cells.map(is_blank).astype(bool) if cells.dtype.kind in "OU" else cells.isna()
    )


def _label_cells(table: Table, columns: list[int], notes: list[str]) -> list[Any]:
    cells = table.cells(columns[0]) if columns else [None] * len(table.frame)
    if formulas := [cell for cell in cells if isinstance(cell, Formula)]:
        notes.append(
            f"{count(len(formulas), 'formula')} among the labels, such as "
            f"{formulas[0]!r:.60}, never got a result, and gave no label. Open the "
            "workbook in a spreadsheet and save it."
        )
    return [None if isinstance(cell, Formula) else cell for cell in cells]


def _flagged(table: Table, columns: list[int]) -> list[list[str]]:
    labels: list[list[str]] = [[] for _ in range(len(table.frame))]
    for column in columns:
        header = as_text(table.frame.columns[column]).strip()
        for row, key in enumerate(map(key_of, table.cells(column))):
            if key in YES:
                labels[row].append(header)
            elif key not in NO:
                raise ValueError(
                    f"Several label columns must hold 0 or 1, but document number "
                    f"{row + 1} has {key!r:.40} under {header!r}."
                )
    return labels


def _ids(table: Table, columns: list[int], notes: list[str]) -> tuple[Id, ...]:
    n = len(table.frame)
    if not columns:
        return values.clean_ids(table.numbers, n)
    ids = table.cells(columns[0])
    if table.path is not None:
        ids = [as_text(id_).strip() for id_ in ids]
    if table.file_column is not None and len(set(ids)) < n:
        files = table.cells(table.file_column)
        ids = [f"{file}:{as_text(id_)}" for file, id_ in zip(files, ids, strict=True)]
        notes.append(
            f"The files share ids, so each is led by its file, as in {ids[0]!r}."
        )
    return values.clean_ids(ids, n)
