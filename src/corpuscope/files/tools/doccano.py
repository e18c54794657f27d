"""doccano: CSV joins labels with "#", and an intent project lists them under "cats".

Its other JSON is plain. It also writes a kind of `fasttext`, and zips a file for each
annotator.
"""

from dataclasses import replace

from corpuscope.files.cells import as_text, cell_of, key_of, parts_of
from corpuscope.files.table import Edits, Table

_JOIN = "#"


def adapt(table: Table) -> None:
    """Find the labels of a table that has doccano's columns."""
    headers = table.frame.columns.tolist()
    if {"text", "entities", "cats"} <= set(headers):
        table.roles["labels"] = ["cats"]
    if not ({"id", "label"} <= set(headers) and {"text", "data"} & set(headers)):
        return
    if "Comments" in headers:
        table.aside.add("comments")
    if not table.untyped or table.special:
        return
    column = headers.index("label")
    cells = [as_text(cell) for cell in table.cells(column)]
    parts = {cell: _split(cell) for cell in dict.fromkeys(cells)}
    joined = {cell: names for cell, names in parts.items() if len(names) > 1}
    # Older versions write no comments. Then a name such as FOOD#PRICE is told from
    # two labels by whether those also stand alone.
    known = any(all(name in parts for name in names) for names in joined.values())
    if known or "Comments" in headers:
        table.replace_cells(column, [cell_of(parts[cell]) for cell in cells])
        table.aliases["label"] = {key_of(cell): names for cell, names in joined.items()}
        table.exact_labels = bool(joined)
        table.translate = _joined
        table.special = "doccano's spelling of several labels"
        if joined:
            table.notes.append(f"Split labels such as {min(joined)!r} at '#'.")


def _split(cell: str) -> list[str]:
    names = cell.split(_JOIN)
    return names if all(names) else parts_of(cell)  # C# is one label.


def _joined(edits: Edits) -> Edits:
    cells = {
        at: _JOIN.join(map(as_text, parts_of(cell))) for at, cell in edits.cells.items()
    }
    return replace(edits, cells=cells)
