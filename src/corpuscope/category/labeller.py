"""A fitted classifier for raw texts."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from corpuscope.category.classifier import PlaneClassifier
from corpuscope.category.lines import Line
from corpuscope.category.suggester import Suggester
from corpuscope.corpus.corpus import Corpus
from corpuscope.utils.checks import count
from corpuscope.utils.progress import busy
from corpuscope.utils.typing import Labels


class Labeller:
    """Labels new documents. It can be pickled.

    `suggest` is the more accurate. `predict` goes by an explorer's planes and lines.

    Attributes
    ----------
    categories : tuple of str
        The labels that it can give.
    classifier : PlaneClassifier
        Its columns follow `categories`.
    preprocessor : Preprocessor or None
        None if the corpus was made from a matrix, or works on vectors.
    """

    _suggester: Suggester | None = None  # Older pickles have none.

    def __init__(
        self, corpus: Corpus, space: str, lines: Mapping[str, Line], seed: int
    ) -> None:
        self.categories = corpus.categories
        self.preprocessor = corpus.preprocessor if corpus.counted else None
        rows = np.flatnonzero(~corpus.is_test & corpus.is_labelled)
        self.classifier = PlaneClassifier(space, random_state=seed)
        self.classifier._fit(
            corpus.matrix[rows], corpus.indicator[rows], corpus.counted
        )
        for category, line in lines.items():
            self.classifier.lines_[self.categories.index(category)] = line
        self._suggester = Suggester(corpus, rows, seed)

    def __repr__(self) -> str:
        return (
            f"<Labeller: {count(len(self.categories), 'line')} in the "
            f"{self.classifier.space} space>"
        )

    @busy("Classifying")
    def predict(self, documents: Any) -> list[Labels]:
        """Return the categories whose line accepts each document: none, one or several.

        Parameters
        ----------
        documents : iterable of str, or matrix
            Raw texts, or rows of vectors if there is no `preprocessor`.

        Returns
        -------
        list of tuple of str
        """
        matrix = (
            documents
            if self.preprocessor is None
            else self.preprocessor.transform(documents)
        )
        accepted = sparse.lil_matrix(self.classifier.predict(matrix))
        return [
            tuple(self.categories[column] for column in row) for row in accepted.rows
        ]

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
        if self._suggester is None:
            raise ValueError("This labeller can only predict. Make a new one.")
        return self._suggester.of_documents(documents).to_frame(self.categories)
