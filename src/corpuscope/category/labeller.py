"""A fitted classifier for raw texts."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from corpuscope.category.classifier import PlaneClassifier
from corpuscope.category.examples import Examples
from corpuscope.category.lines import Line
from corpuscope.category.suggester import Suggester
from corpuscope.corpus.indexed import IndexedCorpus
from corpuscope.corpus.values import clean_texts
from corpuscope.utils.checks import count
from corpuscope.utils.progress import busy
from corpuscope.utils.typing import Labels, Matrix


class Labeller:
    """Labels new documents. It can be pickled, for the same version to load.

    Attributes
    ----------
    categories : tuple of str
        The labels that it can give.
    classifier : PlaneClassifier
        Its columns follow `categories`.
    preprocessor : Preprocessor or None
        None if the corpus was made from a matrix, or works on vectors.
    """

    #: The lines before anyone moved them. None if documents have several labels.
    _best_lines: tuple[Line, ...] | None = None

    def __init__(
        self, corpus: IndexedCorpus, space: str, lines: Mapping[str, Line], seed: int
    ) -> None:
        self.categories = corpus.categories
        self.preprocessor = corpus.preprocessor if corpus.counted else None
        rows = np.flatnonzero(~corpus.is_test & corpus.is_labelled)
        self.classifier = PlaneClassifier(space, random_state=seed)
        self.classifier._fit(
            corpus.matrix[rows], corpus.indicator[rows], corpus.counted
        )
        if corpus.indicator[rows].nnz == len(rows):
            self._best_lines = tuple(self.classifier.lines_)
        for category, line in lines.items():
            self.classifier.lines_[self.categories.index(category)] = line
        self._suggester = Suggester(Examples(corpus, rows, seed), seed)

    def __repr__(self) -> str:
        return (
            f"<Labeller: {count(len(self.categories), 'line')} in the "
            f"{self.classifier.space} space>"
        )

    @busy("Classifying")
    def predict(self, documents: Any) -> list[Labels]:
        """Return each document's labels.

        If every document that it learnt from had one label, each gets the one best,
        as from `suggest`. A line that was moved overrules that: its category takes the
        documents that it accepts, and no others while any category is left.

        Otherwise a document gets each category whose line accepts it: none, one or
        several.

        Parameters
        ----------
        documents : iterable of str, or matrix
            Raw texts, or rows of vectors if there is no `preprocessor`.

        Returns
        -------
        list of tuple of str
        """
        if self._best_lines is None:
            accepted = self._accepted(documents).tolil().rows
            return [tuple(self.categories[c] for c in columns) for columns in accepted]
        if self.preprocessor is not None:
            documents = clean_texts(documents)  # An iterator can be read only once.
        lines = zip(self.classifier.lines_, self._best_lines, strict=True)
        moved = [
            column for column, (now, best) in enumerate(lines) if tuple(now) != best
        ]
        by_line = self._accepted(documents)[:, moved] if moved else None
        units = self._suggester.examples.transform(documents)
        winners = self._suggester.likeliest(units, moved, by_line)
        return [(self.categories[column],) for column in winners]

    @busy("Suggesting labels")
    def suggest(self, documents: Any) -> pd.DataFrame:
        """Return each document's likeliest label, and tell which fit no category.

        Parameters
        ----------
        documents : iterable of str, or matrix
            As in `predict`. Give a whole batch at once, since a new topic shows in
            documents that are like each other.

        Returns
        -------
        DataFrame
            A row for each document, in the columns of `Report.unlabelled`.
        """
        units = self._suggester.examples.transform(documents)
        return self._suggester.suggest(units).to_frame(self.categories)

    def _accepted(self, documents: Any) -> Matrix:
        """Tell which categories' lines accept each document."""
        if self.preprocessor is not None:
            documents = self.preprocessor.transform(documents)
        return sparse.csr_matrix(self.classifier.predict(documents))
