"""Which column of a table holds what."""

from dataclasses import dataclass
from typing import Any

from corpuscope.corpus import values
from corpuscope.corpus.cells import split_cells
from corpuscope.corpus.tables import USUAL, Table, has_usual_name, is_usual_header
from corpuscope.corpus.values import as_text, key_of
from corpuscope.utils.checks import some, unknown
from corpuscope.utils.typing import Id

YES = {"1", "true", "yes", "y", "x"}
NO = {"0", "false", "no", "n", ""}


@dataclass(frozen=True)
class Source:
    """A table, read as documents. Columns are known by position."""

    table: Table
    texts: tuple[str, ...]
    labels: list[list[str]]
    ids: tuple[Id, ...]
    #: The titles and the split.
    extras: tuple[Any, Any]
    label_columns: list[int]
    #: Whether each label has a 0/1 column of its own.
    flags: bool
    separator: str | None
    notes: list[str]


def interpret(table: Table, names: dict[str, Any], separator: str | None) -> Source:
    """Find the named columns, choose the others where that is plain, and say so."""
    if not len(table.frame):
        raise ValueError(f"{table.path or 'The frame'} holds no documents.")
    if not table.has_header_row:
        if names["text"] is None:
            _check_no_header_below(table)
        # Without ids a row's position names it, so then even an empty one stays.
        trimmed = table.without_empty_rows()
        if trimmed is not table and (names["id"] or _Columns(trimmed).guess("id")):
            table = trimmed
    columns = _Columns(table)
    chosen = {role: columns.named(name) for role, name in names.items()}
    columns.taken = {column for found in chosen.values() for column in found}
    guesses = []
    for role in ("id", "split", "text", "title", "labels"):
        if names[role] is None and (found := columns.guess(role)):
            chosen[role] = found
            columns.taken.update(found)
            guesses.append(f"{role} from {some(columns.headers[i] for i in found)}")
    if len(chosen["text"]) != 1:
        raise columns.question("text")
    if table.has_header_row and all(name is None for name in names.values()):
        columns.check_header(chosen["text"][0], chosen["labels"])
    notes = list(table.notes)
    if guesses and not (table.path and table.path.is_dir()):
        notes.append(f"Took {', '.join(guesses)}. Name the columns to choose others.")
    if names["labels"] is None and not chosen["labels"] and columns.repetitive():
        if table.path is not None:
            raise columns.question("labels")
        notes.append(f"The corpus is unlabelled. {columns.question('labels')}")

    first = {
        role: columns.cells(found[0]) if found else None
        for role, found in chosen.items()
    }
    flags = len(chosen["labels"]) > 1
    if flags:
        labels = columns.flagged(chosen["labels"])
    else:
        cells = first["labels"] or [None] * len(table.frame)
        labels, separator = split_cells(cells, separator, notes)
    ids = first["id"]
    if ids is not None and table.path is not None:
        ids = [as_text(id_).strip() for id_ in ids]
    return Source(
        table,
        values.clean_texts(first["text"]),
        labels,
        values.clean_ids(ids, len(labels)),
        (first["title"], first["split"]),
        chosen["labels"],
        flags,
        separator,
        notes,
    )


def _check_no_header_below(table: Table) -> None:
    """Refuse a frame that took a title for its header, as `pandas.read_csv` does."""
    if has_usual_name(table.frame.columns):
        return
    for number, row in enumerate(table.frame.head(30).to_numpy(object), 1):
        if is_usual_header(row):
            raise ValueError(
                f"{table.path or 'The frame'} seems to have its header in row {number}"
                f": {some(map(as_text, row))}. Give the original file to `read`, which "
                "passes over titles. If that row is a document, name the texts' column "
                "with text= or --text."
            )


class _Columns:
    def __init__(self, table: Table) -> None:
        self.table = table
        self.headers = [as_text(name).strip() for name in table.frame.columns]
        self.keys = [key_of(name) for name in self.headers]
        self.taken: set[int] = set()

    def cells(self, column: int) -> list[Any]:
        return list(self.table.frame.iloc[:, column].tolist())

    def sample(self, column: int) -> list[str]:
        stride = 1 + len(self.table.frame) // 2000
        return [
            key_of(cell) for cell in self.table.frame.iloc[::stride, column].tolist()
        ]

    def free(self) -> list[int]:
        return [i for i, key in enumerate(self.keys) if key and i not in self.taken]

    def named(self, names: Any) -> list[int]:
        found = []
        for name in (
            [] if names is None else names if values.is_list(names) else [names]
        ):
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
        free, usual = self.free(), USUAL.get(role, (role,))
        found = [i for i in free if self.keys[i] == usual[0]]
        found = found or [i for i in free if self.keys[i] in usual]
        if role == "split":
            found = [
                i
                for i in found
                if set(map(key_of, self.cells(i))) <= values.SPLITS.keys()
            ]
        elif role == "id" and not found:
            found = [i for i in free if self.keys[i].endswith(("_id", " id"))]
            n = len(self.table.frame)
            found = [
                i for i in found if len(set(map(key_of, self.cells(i))) - {""}) == n
            ]
        elif role == "text" and not found:
            words = {i: sum(map(len, self.sample(i))) for i in free}
            found = [i for i in free if 2 * words[i] > max(words.values())]
        elif role == "labels" and not found:
            found = self.repetitive()
            if len(found) > 1 and all(set(self.sample(i)) <= YES | NO for i in found):
                return found
        return found if len(found) == 1 else []

    def repetitive(self) -> list[int]:
        """Return the free columns whose values repeat, as labels do."""
        samples = {i: self.sample(i) for i in self.free()}
        return [i for i, s in samples.items() if any(s) and len(set(s)) < len(s)]

    def question(self, role: str) -> ValueError:
        none = " (labels=[] for none)" if role == "labels" else ""
        return ValueError(
            f"Which column holds the {role}? The columns are {some(self.headers, 30)}. "
            f"Name it with {role}={none}, or --{role} on the command line."
        )

    def check_header(self, text: int, labels: list[int]) -> None:
        """Refuse a file whose first document would be lost as its header."""
        is_sentence = len(self.keys[text].split()) > 3
        is_label = len(labels) == 1 and self.keys[labels[0]] in self.sample(labels[0])
        if (is_sentence or is_label) and not has_usual_name(self.keys):
            raise ValueError(
                f"{self.table.path} seems to have no header: its first row is "
                f"{some(self.headers)}. Add a row that names the columns. If that is "
                "the header, name the texts' column with text= or --text."
            )

    def flagged(self, columns: list[int]) -> list[list[str]]:
        labels: list[list[str]] = [[] for _ in range(len(self.table.frame))]
        for column in columns:
            for row, key in enumerate(map(key_of, self.cells(column))):
                if key in YES:
                    labels[row].append(self.headers[column])
                elif key not in NO:
                    raise ValueError(
                        f"Several label columns must hold 0 or 1, but document number "
                        f"{row + 1} has {key!r:.40} under {self.headers[column]!r}."
                    )
        return labels
