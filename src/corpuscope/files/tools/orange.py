"""Orange: a header that gives each column's type and role, in three rows or in one.

The three rows hold names, types and flags. The one row has names such as "cD#topic".
"""

import re
from dataclasses import replace
from functools import partial
from pathlib import Path

from corpuscope.files.cells import as_text, key_of, parts_of
from corpuscope.files.raw import suffix_of
from corpuscope.files.table import Edits, Table
from corpuscope.utils.checks import some

_STRING = {"s", "string", "text"}
_DISCRETE = {"d", "discrete", "categorical"}
_NUMERIC = {"c", "continuous", "n", "numeric", "t", "time"}
_TYPES = _STRING | _DISCRETE | _NUMERIC | {"", "basket"}
_FLAG = re.compile(r"class|meta|ignore|weight|[cmiw]|.+=.*")
_PREFIXED = re.compile(r"^([cmiw][CNDST]?|[CNDST][cmiw]?)#(.+)")
#: What stands for an unknown value of a class.
_UNKNOWN = {"?", ".", "~", "nan", "NA"}


def adapt(table: Table, path: Path) -> None:
    """Read Orange's header rows as types and roles, and not as documents."""
    top = table.frame.head(2)
    rows = [[as_text(cell).strip() for cell in row] for row in top.to_numpy(object)]
    blank = [""] * top.shape[1]
    types, flag_cells = [*rows, blank, blank][:2]
    flags = [set(_words(cell)) for cell in flag_cells]
    if not all(_FLAG.fullmatch(flag) for own in flags for flag in own):
        flags = [set() for _ in types]  # An empty row of flags was passed over.
    if _are_types(types) and (any(flags) or suffix_of(path) == ".tab"):
        table.frame = table.frame.iloc[1 + any(flags) :].copy()
        flags_row = top.index[1] if any(flags) else top.index[0] + 1
        table.translations.append(partial(_declared, (top.index[0], flags_row), types))
    elif prefixes := _take_prefixes(table):
        types = ["s" if "S" in prefix else "" for prefix in prefixes]
        flags = [set(prefix) for prefix in prefixes]
        table.translations.append(partial(_declared, None, types))
    else:
        if _declare_a_class(types, flag_cells):
            table.notes.append(
                f"Rows {top.index[0]} and {top.index[1]} count as documents. If they "
                "are Orange's types and flags, some column has one that Orange lacks."
            )
        return
    table.special = "Orange's header"
    table.takes_remarks = False
    table.exact_labels = True
    _give_roles(table, types, flags)


def _words(cell: str) -> list[str]:
    """Split at spaces, of which one behind a backslash is part of a word."""
    return [word.replace("\\ ", " ") for word in re.split(r"(?<!\\) +", cell) if word]


def _are_types(cells: list[str]) -> bool:
    typed = all(cell in _TYPES or len(_words(cell)) > 1 for cell in cells)
    return typed and not _STRING.isdisjoint(cells)


def _declare_a_class(types: list[str], flags: list[str]) -> bool:
    columns = zip(types, flags, strict=True)
    return any(kind in _DISCRETE and flag == "class" for kind, flag in columns)


def _take_prefixes(table: Table) -> list[str]:
    """Take the prefixes off the names, if any marks a class or a text."""
    headers = table.frame.columns
    matches = [_PREFIXED.fullmatch(header) for header in headers]
    prefixes = [match[1] if match else "" for match in matches]
    if not {"c", "S"} & set("".join(prefixes)):
        return []
    table.frame.columns = [_PREFIXED.sub(r"\2", header) for header in headers]
    return prefixes


def _give_roles(table: Table, types: list[str], flags: list[set[str]]) -> None:
    def having(*wanted: str) -> list[int]:
        return [column for column, own in enumerate(flags) if own.intersection(wanted)]

    headers = table.frame.columns.tolist()
    table.aside |= {key_of(headers[c]) for c in having("i", "ignore", "w", "weight")}
    classes = having("c", "class")
    table.roles["labels"] = [headers[column] for column in classes]
    for column in classes:
        cells = table.cells(column)
        unknown = _UNKNOWN - set(_words(types[column]))
        table.replace_cells(column, [None if c in unknown else c for c in cells])
        table.aliases[headers[column]] = {key_of(mark): [] for mark in unknown}
    # The text add-on marks the columns that it reads, and the one that it shows.
    for role, flag in (("text", "include=True"), ("title", "title=True")):
        table.roles[role] = [headers[column] for column in having(flag)]
    strings = [h for h, kind in zip(headers, types, strict=True) if kind in _STRING]
    if len(strings) == 1 and not table.roles["text"]:
        table.roles["text"] = strings


def _declared(rows: tuple[int, int] | None, types: list[str], edits: Edits) -> Edits:
    """Check that Orange can hold the new labels, and list them in the row of types."""
    cells = dict(edits.cells)
    for cell in cells.values():
        if len(parts_of(cell)) > 1:
            raise ValueError(
                f"Orange holds one class a document, not {some(cell)}. Remove one, or "
                "write .jsonl."
            )
    if rows is None:
        return replace(edits, added={c: f"cD#{own}" for c, own in edits.added.items()})
    types_row, flags_row = rows
    for column in edits.added:
        cells[types_row, column] = "discrete"
        cells[flags_row, column] = "class"
    if edits.column is not None and edits.column < len(types):
        declared = types[edits.column]
        listed = _words(declared)
        new = [label for label in edits.labels if label not in listed]
        if len(listed) > 1 and new:
            escaped = (label.replace(" ", "\\ ") for label in new)
            cells[types_row, edits.column] = " ".join([declared, *escaped])
    return replace(edits, cells=cells)
