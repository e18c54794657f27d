"""A collection of documents with their labels and vectors."""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import clone

from corpuscope.corpus import values
from corpuscope.corpus.corrections import edits_for
from corpuscope.corpus.matrix import as_matrix, kind_of, stacked, terms_of
from corpuscope.corpus.preprocess import Preprocessor
from corpuscope.corpus.roles import names_given
from corpuscope.corpus.rows import Origin, Rows
from corpuscope.corpus.source import Source, interpret
from corpuscope.corpus.weighting import (
    WEIGHTINGS,
    inverse_frequency,
    tidy,
    weigh,
)
from corpuscope.files.reading import from_object
from corpuscope.files.table import Table
from corpuscope.files.writing import write_table
from corpuscope.utils.checks import check_option, count, some
from corpuscope.utils.matrices import norms
from corpuscope.utils.progress import busy
from corpuscope.utils.typing import FilePath, Id, Matrix


class Corpus(Rows):
    """Documents with their labels, ids and term counts.

    A corpus never changes. Parts cut from it share its vocabulary and its idf.

    Parameters
    ----------
    texts : iterable of str
        The documents. A missing text is an empty document, and keeps its row.
    labels : iterable, optional
        For each document one label, a list of labels, or None. Labels become
        strings; those that differ only in case, space or invisible marks are merged.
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
    kind : {"counts", "vectors"}
        What `vectors` returns, and so what the methods work on: weighted term counts,
        or vectors such as embeddings.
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
        text: str | Sequence[str] | None = None,
        labels: str | Sequence[str] | None = None,
        id: str | None = None,
        title: str | None = None,
        split: str | None = None,
        vectors: str | None = None,
        label_separator: str | None = None,
        preprocessor: Preprocessor | None = None,
    ) -> Self:
        """Make a corpus from a table in memory. An index without a name is ignored.

        Parameters
        ----------
        frame : DataFrame, Arrow table or Dataset, or dict of them
            From pandas, polars, Arrow or Hugging Face, with one document a row. The
            keys of a dict or a `DatasetDict`, such as "test", give the split.
        text, labels, id, title, split, vectors, label_separator, preprocessor
            As in `read`.

        Returns
        -------
        Corpus
        """
        names = names_given(
            text=text, labels=labels, id=id, title=title, split=split, vectors=vectors
        )
        with busy("Reading"):
            source = interpret(from_object(frame), names, label_separator)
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
        kind: str | None = None,
    ) -> Self:
        """Make a corpus from term counts or from embeddings.

        Parameters
        ----------
        matrix : array-like, sparse matrix, or column of vectors
            One row a document.
        labels, ids, texts, titles, split
            As in `Corpus`. The texts are only for reading.
        vocabulary : iterable of str, optional
            The term of each column of counts.
        kind : {"counts", "vectors"}, optional
            Counts are weighted, and vectors are used as they are. By default, whole
            numbers that are not negative are taken for counts, and a note says so.

        Returns
        -------
        Corpus
        """
        self = cls.__new__(cls)
        matrix = as_matrix(matrix)
        n = matrix.shape[0]
        texts = values.clean_texts([""] * n if texts is None else texts, n)
        self._describe(texts, labels, ids, titles, split)
        self.preprocessor = None
        kind, notes = kind_of(matrix, kind, has_terms=vocabulary is not None)
        self.notes += notes
        if kind == "counts":
            self.vocabulary = terms_of(vocabulary, matrix.shape[1])
            self._set_counts(tidy(matrix).astype(np.int64))
        else:
            self._set_no_counts()
            self._set_vectors(matrix)
        return self._announce()

    def __repr__(self) -> str:
        width = count(self.matrix.shape[1], "term" if self.counted else "dimension")
        tests = self.split.count("test")
        return (
            f"<Corpus: {count(len(self), 'document')}"
            + (f" ({tests:,} for testing)" if tests else "")
            + f", {count(len(self.categories), 'category', 'categories')}, {width}"
            + (f", {len(self.empty):,} empty>" if self.empty else ">")
        )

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
    def train(self) -> Self:
        """The training documents."""
        return self.cut(np.flatnonzero(~self.is_test))

    @property
    def test(self) -> Self:
        """The test documents."""
        return self.cut(np.flatnonzero(self.is_test))

    def category(self, name: str | int) -> Self:
        """Return the documents that carry a label, in order."""
        column = self.categories.index(self.category_named(name))
        return self.cut(self.indicator[:, column].indices)

    def take(self, ids: Iterable[Id]) -> Self:
        """Return the documents with these ids, in the order given."""
        rows = self.rows_of(ids)
        values.clean_ids(self.ids_at(rows), len(rows))
        return self.cut(rows)

    def with_vectors(self, matrix: Any) -> Self:
        """Return a corpus that works on other vectors, such as embeddings.

        It keeps its texts, `counts` and `meta`, and can be written as a corrected copy.

        Parameters
        ----------
        matrix : array-like, sparse matrix, or column of vectors
            One row for each document, in order.

        Returns
        -------
        Corpus
        """
        embedded = self.cut(np.arange(len(self)))
        embedded._set_vectors(as_matrix(matrix))
        embedded.origin = replace(embedded.origin, whole=None, base=self)
        return embedded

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
        return weigh(self.matrix, weighting, self.idf) if self.counted else self.matrix

    def to_frame(self) -> pd.DataFrame:
        """Return title, text, labels and split, indexed by id."""
        columns = {"title": self.titles, "text": self.texts, "labels": self.labels}
        return pd.DataFrame(columns | {"split": self.split}, index=self.id_index)

    def write(
        self, path: FilePath, *, overwrite: bool = False, escape: bool = True
    ) -> None:
        """Write the documents and their labels, atomically.

        With its source's ending, the file is a copy in which only the changed labels
        and the dropped documents differ. A warning tells of anything else. If the
        source has changed since it was read, the copy is refused: it would lack that.

        Parameters
        ----------
        path : path-like
            Has the source's ending, or .csv, .tsv, .xlsx, .json, .jsonl or .parquet,
            with .gz after it if you like. Several files go back into a .zip, or into a
            new folder if there is no ending.
        overwrite : bool, default=False
            Allow `path` to be what the corpus was read from, unless that has changed.
        escape : bool, default=True
            In CSV and TSV, put an apostrophe before a cell that a spreadsheet could
            run as a formula.
        """
        notes: list[str] = []
        with busy("Writing"):
            if (source := self.origin.source) is None:
                frame = self.to_frame().reset_index()
                table = Table(frame.assign(labels=[list(own) for own in self.labels]))
                edits = None
            else:
                table = source.table
                edits = edits_for(source, self.ids, self.labels, notes)
            notes += write_table(
                table,
                edits,
                path,
                sources=table.digests,
                overwrite=overwrite,
                escape=escape,
            )
        for note in notes:
            warnings.warn(note, stacklevel=2)

    @classmethod
    def _from_source(cls, source: Source, preprocessor: Preprocessor | None) -> Self:
        self = cls.__new__(cls)
        titles = source.cells("title")
        self._describe(
            source.texts, source.labels, source.ids, titles, source.cells("split")
        )
        self.origin = Origin(source, numbered=source.numbered)
        self.notes = (*source.notes, *self.notes)
        if source.columns["text"]:
            self._count(preprocessor)
        else:
            self._set_no_counts()
        if (cells := source.cells("vectors")) is not None:
            self._set_vectors(as_matrix(stacked(cells)))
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
        self.origin = Origin(numbered=ids is None)

    def _count(self, preprocessor: Preprocessor | None) -> None:
        fitted = Preprocessor() if preprocessor is None else clone(preprocessor)
        self._set_counts(fitted.fit_transform(self.texts))
        self.preprocessor = fitted
        self.vocabulary = fitted.vocabulary_

    def _set_counts(self, counts: Matrix) -> None:
        self.kind = "counts"
        self._counts = counts
        self.matrix = counts
        self.idf = inverse_frequency(counts)

    def _set_no_counts(self) -> None:
        self.preprocessor = None
        self.vocabulary = ()
        self._counts = None
        self.idf = None

    def _set_vectors(self, matrix: Matrix) -> None:
        if matrix.shape[0] != len(self):
            raise ValueError(
                f"There are {len(self):,} documents but {matrix.shape[0]:,} vectors. "
                "Give one for each document, in the same order."
            )
        self.kind = "vectors"
        self.matrix = matrix.copy()

    def _announce(self) -> Self:
        if self.empty:
            self.notes += (
                f"{count(len(self.empty), 'document is', 'documents are')} empty, with "
                f"no words left: {some(self.empty)}. Such documents keep their row.",
            )
        for note in self.notes:
            warnings.warn(note, stacklevel=3)
        return self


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
        return data.vectors(weighting), data.id_index
    matrix = as_matrix(data)
    return matrix, pd.RangeIndex(matrix.shape[0], name="id")
