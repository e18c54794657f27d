"""Which column of a table holds what."""

import re
from collections.abc import Iterable
from statistics import median
from typing import Any

import numpy as np

from corpuscope.files.cells import as_text, flat, is_list, key_of, parts_of
from corpuscope.files.names import SPLITS, USUAL
from corpuscope.files.table import Table
from corpuscope.utils.checks import some, unknown

YES = {"1", "true", "yes", "y", "x"}
NO = {"0", "false", "no", "n", ""}

#: About how many cells of a column are looked at to judge it.
_SAMPLE = 2000
#: The words from which a cell reads as a sentence, and no longer as a name.
SENTENCE = 4
#: Labels repeat. Among this many cells or more, nearly all differing rules them out.
_ENOUGH_CELLS = 20
_NEARLY_ALL = 0.9


class Columns:
    """The columns of a table, by position, and the roles that they could have."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.headers = [as_text(name).strip() for name in table.frame.columns]
        self.keys = table.header_keys()
        #: The columns that have a role already.
        self.taken: set[int] = set()
        #: Why a column with a usual name was passed over, or is doubtful.
        self.notes: list[str] = []
        self._samples: dict[int, list[Any]] = {}

    def named(self, names: Iterable[Any]) -> list[int]:
        """Return the columns that the user named."""
        found = []
        for name in names:
            exact = [i for i, header in enumerate(self.headers) if header == name]
            same = exact or [
                i for i, key in enumerate(self.keys) if key == key_of(name)
            ]
            if not same:
                raise unknown("column", name, self.headers)
            if len(same) > 1:
                raise ValueError(
                    f"{len(same)} columns are called {name!r}. Rename one."
                )
            found += same
        return found

    def guess(self, role: str) -> list[int]:
        """Return the column for a role if the choice is plain, or several of 0/1."""
        if offered := self._offered(role):
            if role == "text":
                return offered
            found = self._usual(role, offered) if len(offered) > 1 else offered
        elif role == "text":
            found = self._texts()
        elif role == "labels":
            found = self._labels()
            if len(found) > 1 and all(map(self._holds_flags, found)):
                return found
        elif role == "id":
            found = self._ids()
        else:
            fits = self._holds_splits if role == "split" else self._holds_scalars
            found = list(filter(fits, self._usual(role, self._free())))
        return found if len(found) == 1 else []

    def may_hold_labels(self) -> bool:
        """Tell whether any column that is left could be meant for the labels."""
        return bool(self._offered("labels") or self._repetitive())

    def question(self, role: str) -> ValueError:
        """Build the error that asks for a role's column."""
        none = " (labels=[] for none)" if role == "labels" else ""
        headless = " If the file has no header, pass header=False or --no-header."
        return ValueError(
            f"Which column holds the {role}? The columns are {some(self.headers, 30)}. "
            f"Name it with {role}={none}, or --{role} on the command line."
            + (headless if self.table.header_rows else "")
        )

    def recurs(self, column: int) -> bool:
        """Tell whether a column's header is also among its values."""
        return self.keys[column] in self._spellings(column)

    def _free(self) -> list[int]:
        return [
            column
            for column, key in enumerate(self.keys)
            if key and column not in self.taken and key not in self.table.aside
        ]

    def _offered(self, role: str) -> list[int]:
        keys = set(map(key_of, self.table.roles.get(role, ())))
        columns = range(len(self.keys))
        return [c for c in columns if self.keys[c] in keys and c not in self.taken]

    def _usual(self, role: str, columns: list[int]) -> list[int]:
        usual = USUAL.get(role, (role,))
        first = [column for column in columns if self.keys[column] == usual[0]]
        return first or [column for column in columns if self.keys[column] in usual]

    def _passed_over(self, columns: list[int], why: str) -> None:
        if columns:
            names = some(self.headers[column] for column in columns)
            self.notes.append(f"Passed over the column {names}: {why}.")

    def _ids(self) -> list[int]:
        free = self._free()
        usual = self._usual("id", free)
        if usual and not any(map(self._holds_ids, usual)):
            why = "ids cannot repeat or be blank, so the documents are numbered from 0"
            self._passed_over(usual, why)
        ending = [
            column for column in free if self.keys[column].endswith(("_id", " id"))
        ]
        return list(filter(self._holds_ids, usual or ending))

    def _texts(self) -> list[int]:
        free = list(filter(self._holds_scalars, self._free()))
        worded = list(filter(self._has_letters, free)) or free
        if any(map(self._holds_sentences, worded)):
            fitting = [column for column in worded if not self._holds_codes(column)]
        else:
            fitting = worded
        misfits = set(self._usual("text", self._free())) - set(fitting)
        self._passed_over(sorted(misfits), "its values are no texts")
        if usual := self._usual("text", fitting):
            return usual
        length = {column: sum(map(len, self._spellings(column))) for column in worded}
        return [
            column for column in worded if 2 * length[column] > max(length.values())
        ]

    def _labels(self) -> list[int]:
        free = self._free()
        named = self._usual("labels", free)
        fitting = list(filter(self._could_be_labels, free))
        if named and (set(named) <= set(fitting)):
            return named
        others = self._usual("labels", fitting)
        # A blank column of labels waits to be filled, unless one beside it is so named.
        if not others and any(self._spellings(column) for column in named or free):
            others = self._repetitive()
        misfits = [column for column in named if column not in fitting]
        if others or not all(map(self._holds_names, named)):
            self._passed_over(misfits, "its values are no labels")
            return others
        if any(map(self._spellings, named)):
            self.notes.append(
                f"Nearly every value under {self.headers[named[0]]!r} is different. "
                "Check that these are the labels."
            )
        return named

    def _repetitive(self) -> list[int]:
        """Return the free columns whose values repeat, as labels do."""

        def repeats(column: int) -> bool:
            cells = [key_of(cell) for cell in self._sample(column)]
            return len(set(cells)) < len(cells) and self.keys[column] != "id"

        return [c for c in self._free() if self._could_be_labels(c) and repeats(c)]

    def _sample(self, column: int) -> list[Any]:
        if column not in self._samples:
            cells = self.table.frame.iloc[
                :: 1 + len(self.table.frame) // _SAMPLE, column
            ]
            try:
                self._samples[column] = cells.tolist()
            except (OverflowError, ValueError):  # Python has no value for these cells.
                self._samples[column] = [{}]
        return self._samples[column]

    def _spellings(self, column: int) -> list[str]:
        """Return the sampled cells that are not blank."""
        return list(filter(None, map(key_of, self._sample(column))))

    def _holds_scalars(self, column: int) -> bool:
        return not any(map(_is_opaque, self._sample(column)))

    def _holds_names(self, column: int) -> bool:
        """Tell whether each cell is a value, or a list of names and not a vector."""
        return not any(
            isinstance(cell, dict)
            or any(
                _is_opaque(p) or (is_list(cell) and _is_fraction(p))
                for p in parts_of(cell)
            )
            for cell in self._sample(column)
        )

    def _has_letters(self, column: int) -> bool:
        cells = self._spellings(column)
        # The e of 1e-05 and the T of a time stand between digits.
        worded = sum(re.search(r"(?<!\d)[^\W\d_]", cell) is not None for cell in cells)
        return 2 * worded > len(cells)

    def _words(self, column: int) -> float:
        return median([len(cell.split()) for cell in self._spellings(column)] or [0])

    def _holds_sentences(self, column: int) -> bool:
        return self._words(column) >= SENTENCE

    def _holds_codes(self, column: int) -> bool:
        """Tell short answers that repeat, and single words such as files' names."""
        cells = self._spellings(column)
        if self._holds_sentences(column):
            return False
        single = self._words(column) == 1 and all(map(str.isascii, cells))
        return 2 * len(set(cells)) <= len(cells) or (
            single and self.keys[column] != "text"
        )

    def _could_be_labels(self, column: int) -> bool:
        if not self._holds_names(column) or not (cells := self._spellings(column)):
            return False
        if len(cells) < _ENOUGH_CELLS:
            return True
        # Sets of labels may all differ, while the labels in them repeat.
        parts = [
            part
            for cell in cells
            for part in re.split(r"\s*[][|;,'\"]+\s*", cell)
            if part
        ]
        return len(set(parts)) < _NEARLY_ALL * len(parts)

    def _holds_flags(self, column: int) -> bool:
        return set(self._spellings(column)) <= YES | NO

    def _holds_splits(self, column: int) -> bool:
        if not self._holds_scalars(column):
            return False
        return set(map(key_of, self.table.cells(column))) <= SPLITS.keys()

    def _holds_ids(self, column: int) -> bool:
        if not self._holds_scalars(column):
            return False
        ids: list[Any] = [flat(cell).strip() for cell in self.table.cells(column)]
        if not all(ids):
            return False
        if (files := self.table.file_column) is not None:
            ids = list(zip(self.table.cells(files), ids, strict=True))
        return len(set(ids)) == len(ids)


def _is_fraction(value: object) -> bool:
    return isinstance(value, float | np.floating) and not float(value).is_integer()


def _is_opaque(value: object) -> bool:
    """Tell a list, an object, or bytes that are no text, such as a picture."""
    if isinstance(value, bytes):
        return value.decode(errors="replace").encode() != value
    return is_list(value)
