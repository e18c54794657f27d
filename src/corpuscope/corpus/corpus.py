"""A collection of documents with their labels and vectors."""

import hashlib
import warnings
from collections.abc import Iterable, Mapping, Sequence, Set
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import clone

from corpuscope.corpus import values
from corpuscope.corpus.columns import Source, interpret
from corpuscope.corpus.preprocess import Preprocessor
from corpuscope.corpus.tables import Table
from corpuscope.corpus.weighting import (
    WEIGHTINGS,
    as_matrix,
    holds_counts,
    inverse_frequency,
    tidy,
    weigh,
)
from corpuscope.corpus.writing import corrected_table, write_table
from corpuscope.utils.checks import check_option, count, some, unknown
from corpuscope.utils.matrices import norms
from corpuscope.utils.progress import busy
from corpuscope.utils.typing import FilePath, Floats, Id, Ints, Labels, Matrix


class Corpus:
    """Documents with their labels, ids and term counts.

    A corpus never changes. Parts cut from it share its vocabulary and its idf.

    Parameters
    ----------
    texts : iterable of str
        The documents. A missing text is an empty document, and keeps its row.
    labels : iterable, optional
        For each document one label, a list of labels, or None. Labels become
        strings; those that differ only in case or surrounding space are merged.
    ids : iterable of str or int, optional
        Distinct names for the documents. By default, their positions.
    titles : iterable of str, optional
        Shown in tables and tooltips. Their words are not counted.
    split : iterable of {"train", "test"}, optional
        By default every document is for training.
    preprocessor : Preprocessor, optional
        How texts become counts. A copy of it is fitted.

    Attributes
    ----------
    ids, texts, titles, split : tuple
        One entry for each document.
    labels : tuple of tuple of str
        The labels of each document.
    vocabulary : tuple of str
        The term of each column of `counts`.
    preprocessor : Preprocessor or None
        The fitted preprocessor; None for a corpus made from a matrix.
    notes : tuple of str
        What was chosen, merged or found empty when the corpus was made.
    """

    def __init__(
        self,
        texts: Iterable[Any],
        labels: Iterable[Any] | None = None,
        *,
        ids: Iterable[Any] | None = None,
        titles: Iterable[Any] | None = None,
        split: Iterable[Any] | None = None,
        preprocessor: Preprocessor | None = None,
    ) -> None:
        with busy("Reading"):
            self._describe(values.clean_texts(texts), labels, ids, titles, split)
            self._count(preprocessor)
        self._announce()

    @classmethod
    def from_frame(
        cls,
        frame: Any,
        *,
        text: str | None = None,
        labels: str | Sequence[str] | None = None,
        id: str | None = None,
        title: str | None = None,
        split: str | None = None,
        label_separator: str | None = None,
        preprocessor: Preprocessor | None = None,
    ) -> Self:
        """Make a corpus from a pandas or polars frame. The index is ignored.

        Parameters
        ----------
        frame : DataFrame
            One document a row.
        text, labels, id, title, split, label_separator, preprocessor
            As in `read`.

        Returns
        -------
        Corpus
        """
        names = {"text": text, "labels": labels, "id": id, "title": title}
        names |= {"split": split}
        with busy("Reading"):
            source = interpret(Table.of(frame), names, label_separator)
            self = cls._from_source(source, preprocessor)
        return self._announce()

    @classmethod
    def from_matrix(
        cls,
        matrix: Any,
        labels: Iterable[Any] | None = None,
        *,
        ids: Iterable[Any] | None = None,
        texts: Iterable[Any] | None = None,
        titles: Iterable[Any] | None = None,
        split: Iterable[Any] | None = None,
        vocabulary: Iterable[str] | None = None,
    ) -> Self:
        """Make a corpus from term counts or from embeddings.

        Parameters
        ----------
        matrix : array-like or sparse matrix
            One row a document. Whole numbers that are not negative are term counts;
            other vectors are used as they are, whatever the weighting.
        labels, ids, texts, titles, split
            As in `Corpus`. The texts are only for reading.
        vocabulary : iterable of str, optional
            The term of each column of counts.

        Returns
        -------
        Corpus
        """
        self, matrix = cls.__new__(cls), as_matrix(matrix)
        n, width = matrix.shape
        texts = values.clean_texts([""] * n if texts is None else texts, n)
        self._describe(texts, labels, ids, titles, split)
        counted = holds_counts(matrix)
        terms = (
            (f"term {i}" for i in range(width)) if vocabulary is None else vocabulary
        )
        self.vocabulary = tuple(map(str, terms)) if counted else ()
        if counted and len(self.vocabulary) != width:
            raise ValueError(
                f"The matrix has {width:,} columns but the vocabulary has "
                f"{len(self.vocabulary):,} terms. Give one term for each column."
            )
        self.preprocessor = None
        self._matrix = tidy(matrix).astype(np.int64) if counted else matrix.copy()
        self._idf = inverse_frequency(self._matrix) if counted else None
        return self._announce()

    def __len__(self) -> int:
        return len(self.ids)

    def __repr__(self) -> str:
        width = count(self._matrix.shape[1], "term" if self._counted else "dimension")
        tests = self.split.count("test")
        return (
            f"<Corpus: {count(len(self), 'document')}"
            + (f" ({tests:,} for testing)" if tests else "")
            + f", {count(len(self.categories), 'category', 'categories')}, {width}"
            + (f", {len(self.empty):,} empty>" if self.empty else ">")
        )

    @property
    def counts(self) -> Matrix:
        """CSR matrix of term counts, one row for each document."""
        if not self._counted:
            raise ValueError(
                "This needs term counts, but the corpus holds other vectors, such as "
                'embeddings. Make it from texts, or use space="evidence" for a plane.'
            )
        return self._matrix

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
    def empty(self) -> tuple[Id, ...]:
        """Ids of the documents that have no terms."""
        lengths = norms(self._matrix.astype(float, copy=False))
        return self._ids_at(np.flatnonzero(lengths == 0))

    @property
    def train(self) -> Self:
        """The training documents."""
        return self._rows(np.flatnonzero(~self._is_test))

    @property
    def test(self) -> Self:
        """The test documents."""
        return self._rows(np.flatnonzero(self._is_test))

    def category(self, name: str | int) -> Self:
        """Return the documents that carry a label, in order."""
        column = self.categories.index(self._category_named(name))
        return self._rows(self.indicator[:, column].indices)

    def take(self, ids: Iterable[Id]) -> Self:
        """Return the documents with these ids, in the order given."""
        rows = self._positions(ids)
        values.clean_ids(self._ids_at(rows), len(rows))
        return self._rows(rows)

    def vectors(self, weighting: str = "tfidf") -> Matrix:
        """Return one row for each document: weighted counts, or the embeddings.

        Parameters
        ----------
        weighting : {"tfidf", "tf", "binary"}, default="tfidf"
            "tfidf" is sublinear and gives rows of length one.

        Returns
        -------
        sparse matrix or ndarray
        """
        check_option("weighting", weighting, WEIGHTINGS)
        return (
            weigh(self._matrix, weighting, self._idf) if self._counted else self._matrix
        )

    def to_frame(self) -> pd.DataFrame:
        """Return title, text, labels and split, indexed by id."""
        columns = {"title": self.titles, "text": self.texts, "labels": self.labels}
        return pd.DataFrame(columns | {"split": self.split}, index=self._index)

    @busy("Writing")
    def write(self, path: FilePath, *, overwrite: bool = False) -> None:
        """Write the documents and their labels to a file, atomically.

        A corpus from a file or a frame is written as a copy of that table, with all
        its columns. Only the label cells that changed are touched.

        Parameters
        ----------
        path : path-like
            Ends in .csv, .tsv, .xlsx, .json, .jsonl or .parquet.
        overwrite : bool, default=False
            Allow `path` to be the file that the corpus was read from.
        """
        if self._source is None:
            frame = self.to_frame().reset_index()
            table = Table(frame.assign(labels=[list(own) for own in self.labels]))
        else:
            table = corrected_table(self._source, self.ids, self.labels)
        write_table(table, path, self._source, overwrite)

    # What follows serves the other layers, and is not public.

    @classmethod
    def _from_source(cls, source: Source, preprocessor: Preprocessor | None) -> Self:
        self = cls.__new__(cls)
        self._describe(source.texts, source.labels, source.ids, *source.extras)
        self._source, self.notes = source, (*source.notes, *self.notes)
        self._count(preprocessor)
        return self

    def _describe(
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
        self._source: Source | None = None
        #: The call that makes this corpus again, for exported notebooks.
        self._recipe: tuple[str, dict[str, Any]] | None = None
        #: The corpus that this one was cut from.
        self._whole: Corpus | None = None

    def _count(self, preprocessor: Preprocessor | None) -> None:
        fitted = Preprocessor() if preprocessor is None else clone(preprocessor)
        self._matrix: Matrix = fitted.fit_transform(self.texts)
        self._idf: Floats | None = inverse_frequency(self._matrix)
        self.preprocessor: Preprocessor | None = fitted
        self.vocabulary: tuple[str, ...] = fitted.vocabulary_

    def _announce(self) -> Self:
        if self.empty:
            self.notes += (
                f"{count(len(self.empty), 'document is', 'documents are')} empty, with "
                f"no words left: {some(self.empty)}. Such documents keep their row.",
            )
        for note in self.notes:
            warnings.warn(note, stacklevel=3)
        return self

    @property
    def _counted(self) -> bool:
        return self._idf is not None

    @cached_property
    def _is_test(self) -> Any:
        return np.array([part == "test" for part in self.split], dtype=bool)

    @cached_property
    def _is_labelled(self) -> Any:
        return np.array([bool(own) for own in self.labels], dtype=bool)

    @property
    def _sizes(self) -> Ints:
        """The number of documents in each of `categories`."""
        return np.asarray(np.diff(self.indicator.indptr))

    @cached_property
    def _index(self) -> pd.Index:
        return pd.Index(self.ids, name="id")

    @cached_property
    def _row_of(self) -> dict[Id, int]:
        return {id_: row for row, id_ in enumerate(self.ids)}

    @cached_property
    def _name_of(self) -> dict[str, str]:
        return {values.key_of(name): name for name in self.categories}

    def _category_named(self, name: object) -> str:
        if (found := self._name_of.get(values.key_of(name))) is None:
            raise unknown("category", name, self.categories)
        return found

    def _ids_at(self, rows: Any) -> tuple[Id, ...]:
        return tuple(self.ids[row] for row in np.asarray(rows).tolist())

    def _positions(self, ids: Iterable[Id]) -> Ints:
        if isinstance(
            ids, Set | Mapping
        ):  # They have no order, so they get the corpus's.
            ids = sorted(ids, key=lambda id_: self._row_of.get(id_, -1))
        ids = values.per_document("ids", ids)
        if missing := [id_ for id_ in ids if id_ not in self._row_of]:
            raise ValueError(
                f"No document has the id {some(missing)}. "
                f"Ids in this corpus look like {some(self.ids[:3])}."
            )
        return np.array([self._row_of[id_] for id_ in ids], dtype=int)

    def _rows(self, rows: Ints, labels: Mapping[Id, Labels] | None = None) -> Self:
        """Return some rows as a corpus, with other labels for some of the ids."""
        part, listed = type(self).__new__(type(self)), rows.tolist()
        for name in ("ids", "texts", "titles", "split", "labels"):
            column = getattr(self, name)
            setattr(part, name, tuple(column[row] for row in listed))
        if labels:
            part.labels = tuple(map(labels.get, part.ids, part.labels))
        for name in ("vocabulary", "preprocessor", "_idf", "_source"):
            setattr(part, name, getattr(self, name))
        part._matrix, part.notes = self._matrix[rows], ()
        part._recipe, part._whole = None, self._whole or self
        return part

    def _words(self, columns: Iterable[int]) -> tuple[str, ...]:
        """Return the most frequent spelling of some terms."""
        fitted = self.preprocessor
        names = self.vocabulary if fitted is None else fitted.spellings_
        return tuple(names[column] for column in columns) if names else ()

    def _fingerprint(self, row: int) -> bytes:
        """Return a digest of a document's text, or of its vector if it has none.

        Decision files store it, so what goes in must never change.
        """
        content = " ".join(self.texts[row].split()).encode(errors="backslashreplace")
        if not content and self.preprocessor is None:
            if sparse.issparse(matrix := self._matrix):
                cells = slice(*matrix.indptr[row : row + 2])
                vector = np.append(matrix.indices[cells], matrix.data[cells])
            else:
                vector = matrix[row]
            content = vector.astype("<f8").tobytes()
        return hashlib.sha256(content).digest()[:8]

    def _heading(self, row: int) -> str:
        """Return a document's title, or else the start of its text."""
        return " ".join((self.titles[row] or self.texts[row])[:200].split())[:120]


def check_corpus(value: object) -> None:
    """Refuse anything but a corpus, and say how to make one."""
    if not isinstance(value, Corpus):
        raise TypeError(
            f"Expected a Corpus, not a {type(value).__name__}. "
            "Make one with read, Corpus.from_frame or Corpus.from_matrix."
        )


def vectors_of(data: Any, weighting: str) -> tuple[Matrix, pd.Index]:
    """Return the rows and ids of a corpus, or of a matrix as it is given."""
    if isinstance(data, Corpus):
        return data.vectors(weighting), data._index
    matrix = as_matrix(data)
    return matrix, pd.RangeIndex(matrix.shape[0], name="id")
