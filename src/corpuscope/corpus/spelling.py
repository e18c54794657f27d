"""How a column spells its labels: reading them, and writing new ones the same way."""

import ast
import re
from collections import Counter
from contextlib import suppress
from numbers import Real
from typing import Any

from corpuscope.corpus.values import labels_in
from corpuscope.files.cells import cell_of, flat, is_blank, is_list, key_of, parts_of
from corpuscope.files.json_text import dumps
from corpuscope.utils.progress import track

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
    tracked = track(cells, "Reading the labels", len(cells))
    return [_split(cell, separator) for cell in tracked], separator


class Speller:
    """Spells labels as a column spells its others.

    `separator` is what `split_cells` returned: "" keeps cells whole, and None means
    that no cell had several labels. An `exact` format spells a list in its own way.
    """

    def __init__(self, cells: list[Any], separator: str | None, exact: bool) -> None:
        self._separator = separator
        self._exact = exact and not separator
        filled = [cell for cell in cells if not is_blank(cell)]
        self._lists = (all if exact else any)(map(is_list, filled)) and bool(filled)
        texts = {cell for cell in cells if isinstance(cell, str)}
        self._printed = {text for text in texts if is_list(printed_list(text))}
        parts = [part for cell in cells for part in parts_of(printed_list(cell))]
        self._known = {key_of(p): p for p in parts if not isinstance(p, str)}
        self._numbers = bool(parts) and all(map(_is_number, parts))

    def is_misfit(self, labels: tuple[str, ...]) -> bool:
        """Tell whether labels would be text in a column of numbers."""
        spelled = parts_of(printed_list(self.cell(labels)))
        return self._numbers and not all(map(_is_number, spelled))

    def cell(self, labels: tuple[str, ...]) -> Any:
        """Return the cell that holds some labels."""
        values = [self._typed(label) for label in labels]
        if self._lists:
            return values
        if self._exact:
            return cell_of(values)
        if self._printed:
            as_json = any(text.startswith('["') for text in self._printed)
            return dumps(values) if as_json else repr(values)
        separator = self._separator
        # A printed list is read as one whatever the separator, and splits no name.
        if separator and any(separator in label for label in labels):
            return repr(values)
        if len(values) < 2:
            return cell_of(values)
        if separator is None:
            return flat(values)
        return separator.join(labels) if separator else repr(values)

    def _typed(self, label: str) -> Any:
        key = key_of(label)
        if key in self._known:
            return self._known[key]
        if self._numbers and re.fullmatch(r"-?(0|[1-9]\d*)(\.\d*[1-9])?", key):
            floats = any(isinstance(known, float) for known in self._known.values())
            return float(key) if floats or "." in key else int(key)
        if self._known.keys() & {"true", "false"} and key in ("true", "false"):
            return key == "true"
        return label


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def printed_list(cell: Any) -> Any:
    """Read a list, set or NumPy array that was printed into a text cell."""
    if not isinstance(cell, str):
        return cell
    ends = cell[:1] + cell[-1:]
    inside = cell[1:-1]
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
