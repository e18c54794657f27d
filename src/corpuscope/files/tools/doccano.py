"""doccano: CSV joins labels with "#", and an intent project lists them under "cats".

Its other JSON is plain. It also writes a kind of `fasttext`, and zips a file for each
annotator.
"""

import re
from dataclasses import replace

from corpuscope.files.cells import as_text, cell_of, key_of, parts_of
from corpuscope.files.table import Edits, Table

_JOIN = "#"


def adapt(table: Table) -> None:
    """Find the labels of a table that has doccano's columns."""
    if {"text", "entities", "cats"} <= set(table.header_keys()):
        table.roles["labels"] = ["cats"]


def split_labels(table: Table) -> None:
    """Split the labels of a CSV file that has doccano's columns."""
    headers = table.header_keys()
    fits = {"id", "label"} <= set(headers) and {"text", "data"} & set(headers)
    if not fits or not table.untyped or table.special:
        return
    column = headers.index("label")
    cells = [as_text(cell) for cell in table.cells(column)]
    parts = {cell: _split(cell) for cell in dict.fromkeys(cells)}
    joined = {cell: names for cell, names in parts.items() if len(names) > 1}
    if "comments" in headers:
        # A file that joins labels in another way only looks like doccano's.
        is_doccanos = bool(joined) or not re.search(r"[|;,\[]", "".join(parts))
    else:
        # Older versions write no comments. A name such as FOOD#PRICE is then told
        # from two labels by whether those also stand alone.
        is_doccanos = any(parts.keys() >= set(names) for names in joined.values())
    if not is_doccanos:
        return
    table.replace_cells(column, [cell_of(parts[cell]) for cell in cells])
    aliases = {key_of(cell): names for cell, names in joined.items()}
    table.aliases[table.frame.columns[column]] = aliases
    table.exact_labels = True
    table.translate = _joined
    if joined:
        table.notes.append(
            f"Split labels such as {min(joined)!r} at '#'. "
            'Pass label_separator="" to keep them whole.'
        )


def _split(cell: str) -> list[str]:
    names = cell.split(_JOIN)
    return names if all(names) else parts_of(cell)  # C# is one label.


def _joined(edits: Edits) -> Edits:
    cells = {
        at: _JOIN.join(map(as_text, parts_of(cell))) for at, cell in edits.cells.items()
    }
    return replace(edits, cells=cells)
