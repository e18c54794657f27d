"""How one cell of a table spells several labels."""

import ast
import re
from collections import Counter
from contextlib import suppress
from typing import Any

from corpuscope.corpus.values import key_of, labels_in

_ITEM = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|-?\d+(?:\.\d*)?|None|True|False"""
_ITEMS = re.compile(rf"\s*(?:(?:{_ITEM})(?:[\s,]+|\Z))*")


def split_cells(
    cells: list[Any], separator: str | None, notes: list[str]
) -> tuple[list[list[str]], str | None]:
    """Return each cell's labels and what separates them, and note any choice."""
    cells = [printed_list(cell) for cell in cells]
    if separator in (None, ","):
        cells = _unquoted_lists(cells)
    separator = _separator(cells, notes) if separator is None else separator
    return [_split(cell, separator) for cell in cells], separator or None


def printed_list(cell: Any) -> Any:
    """Read a list, set or NumPy array that was printed into a text cell."""
    if not isinstance(cell, str):
        return cell
    ends, inside = cell[:1] + cell[-1:], cell[1:-1]
    is_tuple = ends == "()" and ("," in inside or not inside)
    if (is_tuple or ends in ("[]", "{}")) and _ITEMS.fullmatch(inside):
        with suppress(ValueError, SyntaxError):
            # Item by item, since Python would join NumPy's ['a' 'b'] into one string.
            return [ast.literal_eval(item) for item in re.findall(_ITEM, inside)]
    return cell


def _unquoted_lists(cells: list[Any]) -> list[Any]:
    """Read [a, b] as a list if all cells are so, since [draft] may be a name."""
    texts = {cell for cell in cells if isinstance(cell, str) and cell.strip()}
    if not all(re.fullmatch(r"\[[^][]*\]", text) for text in texts):
        return cells
    if not any("," in text for text in texts):
        return cells
    return [_split(c[1:-1], ",") if isinstance(c, str) else c for c in cells]


def _split(cell: Any, separator: str | None) -> list[str]:
    if separator and isinstance(cell, str) and separator in cell:
        cell = [part.strip() for part in cell.split(separator)]
    return labels_in(cell)


def _separator(cells: list[Any], notes: list[str]) -> str | None:
    """Find what separates the labels in a cell, and say what was done."""
    distinct = {key_of(cell) for cell in cells if isinstance(cell, str)}
    for separator in "|;,":
        if not (joined := sorted(cell for cell in distinct if separator in cell)):
            continue
        uses = Counter(
            part for cell in distinct for part in set(_split(cell, separator))
        )
        parts = {part for cell in joined for part in _split(cell, separator)}
        # Names hold commas too, so a comma needs its parts to recur elsewhere.
        if separator != "," or 2 * sum(uses[part] > 1 for part in parts) > len(parts):
            notes.append(
                f"Split labels such as {joined[0]!r} at {separator!r}. "
                'Pass label_separator="" to keep them whole.'
            )
            return separator
        notes.append(
            f"Kept labels such as {joined[0]!r} whole. "
            'Pass label_separator="," to split them.'
        )
    return None
