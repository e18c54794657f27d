"""A corpus by row numbers, as the other layers use it."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse

from corpuscope.corpus import values
from corpuscope.corpus.preprocess import Preprocessor
from corpuscope.corpus.source import Source
from corpuscope.corpus.weighting import weigh
from corpuscope.files.cells import key_of
from corpuscope.utils.checks import some, unknown
from corpuscope.utils.matrices import unit_rows
from corpuscope.utils.typing import Bools, Floats, Id, Ints, Labels, Matrix

_NEEDS_COUNTS = (
    "This needs term counts, but the corpus holds other vectors, such as embeddings. "
    'Make it from texts, or use space="evidence" for a plane.'
)
_COLUMNS = ("ids", "texts", "titles", "split", "labels")
_SHARED = ("vocabulary", "preprocessor", "kind", "idf")
_HEADING_LENGTH = 120


@dataclass
class Origin:
    """Where a corpus came from."""

    source: Source | None = None
    #: Whether its ids are mere positions, which an inserted row would shift.
    numbered: bool = False
    #: The call that makes it again, for exported notebooks.
    recipe: tuple[str, dict[str, Any]] | None = None
    #: The corpus that it was cut from.
    whole: Rows | None = None
    #: The corpus that `with_vectors` made it from.
    base: Rows | None = None
    #: The name or the folder of the model that `embed` used for that.
    model: str | None = None

    @property
    def digests(self) -> dict[Path, bytes]:
        """The files that were read, which no write may replace unawares."""
        return self.source.table.digests if self.source else {}

    @property
    def aliases(self) -> dict[str, list[str]]:
        """The labels that the source's own values stand for, by their keys."""
        return self.source.aliases if self.source else {}


class Rows:
    """The base of `Corpus`. Only what the manual lists of it is public."""

    ids: tuple[Id, ...]
    texts: tuple[str, ...]
    titles: tuple[str, ...]
    split: tuple[str, ...]
    labels: tuple[Labels, ...]
    vocabulary: tuple[str, ...]
    preprocessor: Preprocessor | None
    kind: str
    notes: tuple[str, ...]
    origin: Origin
    #: What the methods work on: the counts, unless there are other vectors.
    matrix: Matrix
    idf: Floats | None
    _counts: Matrix | None

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def counts(self) -> Matrix:
        """CSR matrix of term counts, one row for each document."""
        if self._counts is None:
            raise ValueError(_NEEDS_COUNTS)
        return self._counts

    @cached_property
    def categories(self) -> tuple[str, ...]:
        """The distinct labels, in alphabetical order."""
        return tuple(sorted({label for own in self.labels for label in own}))

    @cached_property
    def indicator(self) -> Matrix:
        """Sparse 0/1 matrix of documents by `categories`: a classifier's target."""
        column = {name: i for i, name in enumerate(self.categories)}
        columns = [column[label] for own in self.labels for label in own]
        ends = np.cumsum([0, *map(len, self.labels)])
        parts = (np.ones(len(columns), dtype=int), columns, ends)
        return sparse.csr_matrix(parts, (len(self), len(column))).tocsc()

    @property
    def counted(self) -> bool:
        """Whether the methods work on term counts."""
        return self.kind == "counts"

    @property
    def has_terms(self) -> bool:
        """Whether there are term counts, also beside other vectors."""
        return self._counts is not None

    @cached_property
    def is_test(self) -> Bools:
        """Which documents are for testing."""
        return np.array([part == "test" for part in self.split], dtype=bool)

    @cached_property
    def is_labelled(self) -> Bools:
        """Which documents have a label."""
        return np.array([bool(own) for own in self.labels], dtype=bool)

    @property
    def sizes(self) -> Ints:
        """The number of documents in each of `categories`."""
        return np.asarray(np.diff(self.indicator.indptr))

    @cached_property
    def units(self) -> Matrix:
        """Rows of length one, whose products are cosines: tf-idf, or the vectors."""
        return self.word_units if self.counted else unit_rows(self.matrix)

    @cached_property
    def word_units(self) -> Matrix:
        """The terms' tf-idf, in rows of length one."""
        return weigh(self.counts, "tfidf", self.idf)

    @cached_property
    def id_index(self) -> pd.Index:
        """The ids, for a frame."""
        return pd.Index(self.ids, name="id")

    @cached_property
    def row_of(self) -> dict[Id, int]:
        """The position of each id."""
        return {id_: row for row, id_ in enumerate(self.ids)}

    @cached_property
    def name_of(self) -> dict[str, str]:
        """Each category by its key, and by a class's number in the source."""
        names = {key_of(name): name for name in self.categories}
        aliases = self.origin.aliases
        meant = {key: key_of(own[0]) for key, own in aliases.items() if len(own) == 1}
        return {key: names[own] for key, own in meant.items() if own in names} | names

    def own_counts(self) -> Matrix:
        """Return the counts for a method that cannot work on other vectors."""
        if not self.counted:
            raise ValueError(_NEEDS_COUNTS)
        return self.matrix

    def category_named(self, name: object) -> str:
        """Spell a category as the corpus does, and refuse an unknown one."""
        if (found := self.name_of.get(key_of(name))) is None:
            raise unknown("category", name, self.categories)
        return found

    def ids_at(self, rows: Any) -> tuple[Id, ...]:
        """Return the ids at some positions."""
        return tuple(self.ids[row] for row in np.asarray(rows).tolist())

    def rows_of(self, ids: Iterable[Id]) -> Ints:
        """Return the positions of some ids, and refuse unknown ones."""
        # These have no order, so they get the corpus's.
        if isinstance(ids, Set | Mapping):
            ids = sorted(ids, key=lambda id_: self.row_of.get(id_, -1))
        ids = values.per_document("ids", ids)
        if missing := [id_ for id_ in ids if id_ not in self.row_of]:
            raise ValueError(
                f"No document has the id {some(missing)}. "
                f"Ids in this corpus look like {some(self.ids[:3])}."
            )
        return np.array([self.row_of[id_] for id_ in ids], dtype=int)

    def cut(self, rows: Ints) -> Self:
        """Return some rows as a corpus."""
        part = self._derived()
        listed = rows.tolist()
        for name in _COLUMNS:
            column = getattr(self, name)
            setattr(part, name, tuple(column[row] for row in listed))
        part._counts = None if self._counts is None else self._counts[rows]
        part.matrix = part._counts if self.counted else self.matrix[rows]
        return part

    def relabelled(self, labels: Mapping[int, Labels]) -> Self:
        """Return the same documents, with other labels in some rows."""
        twin = self._derived()
        for name in (*_COLUMNS, "_counts", "matrix", "is_test"):
            setattr(twin, name, getattr(self, name))
        column = list(self.labels)
        for row, own in labels.items():
            column[row] = own
        twin.labels = tuple(column)
        return twin

    def words(self, columns: Iterable[int]) -> tuple[str, ...]:
        """Return the most frequent spelling of some terms."""
        fitted = self.preprocessor
        names = self.vocabulary if fitted is None else fitted.spellings_
        return tuple(names[column] for column in columns)

    def locate(self, text: str) -> list[tuple[int, int, int]]:
        """Return the start, end and column of each counted word of a text."""
        return [] if self.preprocessor is None else self.preprocessor._locate(text)

    def fingerprint(self, row: int) -> bytes:
        """Return a digest of a document's text, or of its vector if it has none.

        Decision files store it, so what goes in must never change.
        """
        content = " ".join(self.texts[row].split()).encode(errors="backslashreplace")
        if not content and self.preprocessor is None:
            matrix = self.matrix if self._counts is None else self._counts
            if sparse.issparse(matrix):
                cells = slice(*matrix.indptr[row : row + 2])
                vector = np.append(matrix.indices[cells], matrix.data[cells])
            else:
                vector = matrix[row]
            content = vector.astype("<f8").tobytes()
        return hashlib.sha256(content).digest()[:8]

    def heading(self, row: int) -> str:
        """Return a document's title, or else the start of its text."""
        start = (self.titles[row] or self.texts[row])[: 2 * _HEADING_LENGTH]
        return " ".join(start.split())[:_HEADING_LENGTH]

    def _derived(self) -> Self:
        """Begin a corpus that shares this one's vocabulary and source."""
        part = type(self).__new__(type(self))
        for name in _SHARED:
            setattr(part, name, getattr(self, name))
        part.notes = ()
        whole = self.origin.whole or self
        part.origin = replace(
            self.origin, recipe=None, whole=whole, base=None, model=None
        )
        return part
