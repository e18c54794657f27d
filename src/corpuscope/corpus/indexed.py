"""A corpus with its documents addressed by row, as the other layers use it."""

from __future__ import annotations

import hashlib
import warnings
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import clone

from corpuscope.corpus import values
from corpuscope.corpus.corrections import NewColumn
from corpuscope.corpus.preprocess import Preprocessor
from corpuscope.corpus.source import Source
from corpuscope.corpus.votes import Consensus, Votes
from corpuscope.corpus.weighting import (
    WEIGHTINGS,
    contrast,
    inverse_frequency,
    strongest,
    weigh,
)
from corpuscope.files.cells import key_of
from corpuscope.utils.checks import check_option, count, some, unknown
from corpuscope.utils.matrices import norms, unit_rows
from corpuscope.utils.typing import Bools, Floats, Id, Ints, Labels, Matrix

#: Each split, with the word for its documents.
SPLITS = {"train": "training", "test": "test"}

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
    whole: IndexedCorpus | None = None
    #: The corpus that `with_vectors` made it from.
    base: IndexedCorpus | None = None
    #: The name or the folder of the model that `embed` used for that.
    model: str | None = None
    #: The corpus of votes whose labels were the majority's, and are now the consensus.
    by_majority: IndexedCorpus | None = None
    #: A column for a written copy to have besides.
    column: NewColumn | None = None

    @property
    def digests(self) -> dict[Path, bytes]:
        """The digests of the files that were read, to protect them from writes."""
        return self.source.table.digests if self.source else {}

    @property
    def aliases(self) -> dict[str, list[str]]:
        """The labels that the source's own values stand for, by their keys."""
        return self.source.aliases if self.source else {}


class IndexedCorpus:
    """The data behind a `Corpus`, with the lookups that the methods need.

    It begins with texts and labels alone. Its maker then gives it counts or vectors.
    """

    kind: str
    #: What the methods work on: the counts, unless there are other vectors.
    matrix: Matrix
    vocabulary: tuple[str, ...] = ()
    preprocessor: Preprocessor | None = None
    idf: Floats | None = None
    #: As they were cast, if the documents were read with several annotators' labels.
    votes: Votes | None = None
    #: None while the labels are only those with the most votes.
    consensus: Consensus | None = None
    #: What `findings.consensus.with_consensus` has made of this corpus, once it has.
    by_consensus: IndexedCorpus | None = None
    _counts: Matrix | None = None

    def __init__(
        self, texts: tuple[str, ...], labels: Any, ids: Any, titles: Any, split: Any
    ) -> None:
        if not (n := len(texts)):
            raise ValueError("There are no documents. Give at least one.")
        self.texts = texts
        self.labels, notes = values.clean_labels(labels, n)
        self.ids = values.clean_ids(ids, n)
        self.titles = values.clean_texts(
            [""] * n if titles is None else titles, n, "titles"
        )
        self.split = values.clean_split(split, n)
        self.notes = tuple(notes)
        self.origin = Origin(numbered=ids is None)

    @classmethod
    def from_source(cls, source: Source, preprocessor: Preprocessor | None) -> Self:
        """Make the corpus of a table that was read."""
        titles = source.cells("title")
        split = source.cells("split")
        self = cls(source.texts, source.labels, source.ids, titles, split)
        self.origin = Origin(source, numbered=source.numbered)
        self.votes = source.votes
        self.notes = (*source.notes, *self.notes)
        if source.columns["text"]:
            self.count_terms(preprocessor)
        if (cells := source.cells("vectors")) is not None:
            self.set_vectors(values.as_matrix(values.stacked(cells)))
        return self

    def count_terms(self, preprocessor: Preprocessor | None) -> None:
        """Fit a copy of a preprocessor to the texts, and work on its counts."""
        fitted = Preprocessor() if preprocessor is None else clone(preprocessor)
        counts = fitted.fit_transform(self.texts)
        self.set_counts(counts, fitted.vocabulary_)
        self.preprocessor = fitted

    def set_counts(self, counts: Matrix, vocabulary: tuple[str, ...]) -> None:
        """Work on term counts."""
        self.kind = "counts"
        self._counts = counts
        self.matrix = counts
        self.vocabulary = vocabulary
        self.idf = inverse_frequency(counts)

    def set_vectors(self, matrix: Matrix) -> None:
        """Work on other vectors. Any term counts stay beside them."""
        if matrix.shape[0] != len(self):
            raise ValueError(
                f"There are {len(self):,} documents but {matrix.shape[0]:,} vectors. "
                "Give one for each document, in the same order."
            )
        self.kind = "vectors"
        self.matrix = matrix.copy()

    def announce(self) -> Self:
        """Note any empty documents, and give each note as a warning."""
        if self.empty:
            self.notes += (
                f"{count(len(self.empty), 'document is', 'documents are')} empty, with "
                f"no words left: {some(self.empty)}. Such documents keep their row.",
            )
        for note in self.notes:
            warnings.warn(note, stacklevel=3)
        return self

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

    @cached_property
    def indicator_by_row(self) -> Matrix:
        """`indicator` as a CSR matrix, from which rows are quick to take."""
        return self.indicator.tocsr()

    @cached_property
    def meta(self) -> pd.DataFrame:
        """The source's other columns, with their types, indexed by id."""
        if (source := self.origin.source) is None:
            return pd.DataFrame(index=self.id_index)
        rows = [source.row_of[id_] for id_ in self.ids]
        return source.meta.take(rows).set_axis(self.id_index)

    @cached_property
    def empty(self) -> tuple[Id, ...]:
        """Ids of the documents that have no terms."""
        lengths = norms(self.matrix.astype(float, copy=False))
        return self.ids_at(np.flatnonzero(lengths == 0))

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

    def indicator_of(self, names: list[str]) -> Matrix:
        """Return `indicator_by_row` with a column for each of some names."""
        own = pd.Index(self.categories, dtype=object).get_indexer(names)
        cells = own[own >= 0], np.flatnonzero(own >= 0)
        shape = len(self.categories), len(names)
        chosen = sparse.csr_matrix((np.ones(len(cells[0]), dtype=int), cells), shape)
        return self.indicator_by_row @ chosen

    def columns_named(self, table: Floats, names: Sequence[str]) -> Floats:
        """Turn a column for each category into one for each name, or else zeros."""
        own = pd.Index(self.categories, dtype=object).get_indexer(names)
        return np.where(own >= 0, table[:, own], 0)

    def in_split(self, split: str | None) -> Bools:
        """Tell which documents are in one of `SPLITS`. With None, all are."""
        if split is None:
            return np.ones(len(self), dtype=bool)
        check_option("split", split, SPLITS)
        if not (found := self.is_test == (split == "test")).any():
            raise ValueError(
                f"No document is in the split {split!r}. Name the column that says "
                "train or test, with split= or --split, when you read the documents."
            )
        return np.asarray(found)

    def vectors(self, weighting: str = "tfidf") -> Matrix:
        """Return the weighted counts, or the other vectors as they are."""
        check_option("weighting", weighting, WEIGHTINGS)
        return weigh(self.matrix, weighting, self.idf) if self.counted else self.matrix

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
        # A set or a mapping has no order, so it gets the corpus's.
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
        part.votes = None if self.votes is None else self.votes.cut(rows)
        part.consensus = self.consensus and self.consensus.cut(rows)
        return part

    def relabelled(self, labels: Mapping[int, Labels]) -> Self:
        """Return the same documents, with other labels in some rows."""
        copy = self._derived()
        for name in (*_COLUMNS, "_counts", "matrix", "is_test", "votes", "consensus"):
            setattr(copy, name, getattr(self, name))
        column = list(self.labels)
        for row, own in labels.items():
            column[row] = own
        copy.labels = tuple(column)
        return copy

    def words(self, columns: Iterable[int]) -> tuple[str, ...]:
        """Return the most frequent spelling of some terms."""
        fitted = self.preprocessor
        names = self.vocabulary if fitted is None else fitted.spellings_
        return tuple(names[column] for column in columns)

    def distinctive_words(self, rows: Ints, most: int = 8) -> tuple[str, ...]:
        """Return the words that weigh more in some rows than in the others."""
        if not self.has_terms:
            return ()
        return self.words(strongest(contrast(self.word_units, rows), most))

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

    def excerpt(self, row: int, length: int) -> str:
        """Return a document's title and first words, up to so many characters."""
        title = self.titles[row].strip()
        text = self.texts[row][: 4 * length].strip()
        if title and not text.startswith(title):
            text = f"{title}: {text}"
        text = " ".join(text.split())
        return text if len(text) <= length else f"{text[:length]}…"

    def _derived(self) -> Self:
        """Begin a corpus that shares this one's vocabulary and source."""
        part = type(self).__new__(type(self))
        for name in _SHARED:
            setattr(part, name, getattr(self, name))
        part.notes = ()
        whole = self.origin.whole or self
        part.origin = replace(
            self.origin,
            recipe=None,
            whole=whole,
            base=None,
            model=None,
            by_majority=None,
        )
        return part
