"""A new batch and the trusted documents as one corpus, with the same columns."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import clone

from corpuscope.corpus.indexed import IndexedCorpus
from corpuscope.files.cells import key_of
from corpuscope.utils.matrices import dense, entry_rows
from corpuscope.utils.typing import Matrix


def combine(batch: IndexedCorpus, trusted: IndexedCorpus) -> IndexedCorpus:
    """Return the batch's rows and then the trusted ones, which alone keep their split.

    Texts are counted as the trusted ones were, and labels spelled as the batch's are.
    Each document keeps its id, so an id may occur twice.
    """
    _check_alike(batch, trusted)
    both = IndexedCorpus(batch.texts + trusted.texts, None, None, None, None)
    own = {key_of(name): name for name in batch.categories}
    spelling = {name: own.get(key_of(name), name) for name in trusted.categories}
    respelled = (tuple(spelling[name] for name in each) for each in trusted.labels)
    both.labels = (*batch.labels, *respelled)
    both.ids = batch.ids + trusted.ids
    both.titles = batch.titles + trusted.titles
    both.split = ("train",) * len(batch) + trusted.split
    if batch.has_terms and trusted.has_terms:
        _set_terms(both, batch, trusted)
    if not trusted.counted:
        parts = batch.matrix, trusted.matrix
        if sparse.issparse(trusted.matrix):
            both.set_vectors(sparse.vstack(parts, format="csr"))
        else:
            both.set_vectors(np.vstack([dense(part) for part in parts]))
    return both


def places_of(corpus: IndexedCorpus, rows: list[int]) -> list[tuple[str, int]] | None:
    """Return some documents' files and lines, or None if they came from no file.

    A path leads from the working folder, if it lies within that.
    """
    source = corpus.origin.source
    if source is None or source.table.path is None:
        return None
    here = Path.cwd()
    return [
        (
            (file.relative_to(here) if file.is_relative_to(here) else file).as_posix(),
            line,
        )
        for file, line in source.places(corpus.ids_at(rows))
    ]


def _check_alike(batch: IndexedCorpus, trusted: IndexedCorpus) -> None:
    if batch.kind != trusted.kind:
        raise ValueError(
            f"The batch works on {batch.kind}, and the trusted documents on "
            f"{trusted.kind}. Make both in the same way: embed both, or neither."
        )
    widths = batch.matrix.shape[1], trusted.matrix.shape[1]
    if not trusted.counted and widths[0] != widths[1]:
        raise ValueError(
            f"The batch's vectors have {widths[0]:,} numbers, and the trusted ones "
            f"{widths[1]:,}. Make both with one model."
        )


def _set_terms(
    both: IndexedCorpus, batch: IndexedCorpus, trusted: IndexedCorpus
) -> None:
    """Give the batch's new terms columns after the others, which are not recounted."""
    counts, terms = batch.counts, batch.vocabulary
    if trusted.preprocessor is not None and batch.preprocessor is not None:
        counter = clone(trusted.preprocessor)
        counts, terms = counter.fit_transform(batch.texts), counter.vocabulary_
        both.preprocessor = trusted.preprocessor._extended(counter)
    vocabulary = tuple(dict.fromkeys((*trusted.vocabulary, *terms)))
    parts = (
        _in_columns(counts, terms, vocabulary),
        _in_columns(trusted.counts, trusted.vocabulary, vocabulary),
    )
    both.set_counts(sparse.vstack(parts, format="csr"), vocabulary)


def _in_columns(
    counts: Matrix, terms: tuple[str, ...], vocabulary: tuple[str, ...]
) -> Matrix:
    columns = pd.Index(vocabulary).get_indexer(pd.Index(terms))
    cells = entry_rows(counts), columns[counts.indices]
    return sparse.csr_matrix((counts.data, cells), (counts.shape[0], len(vocabulary)))
