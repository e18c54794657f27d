"""The planes of one set of labels."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from corpuscope.category.keywords import Word, telling_words
from corpuscope.category.lines import Line, best_line
from corpuscope.category.planes import Plane, Planes
from corpuscope.category.presence import check_categories
from corpuscope.category.scores import Scores, score
from corpuscope.corpus.indexed import IndexedCorpus
from corpuscope.utils.checks import quoted
from corpuscope.utils.matrices import members
from corpuscope.utils.typing import Bools, Floats, Ints, Matrix

PARTS = ("all", "train", "test")


@dataclass(frozen=True, eq=False)
class Placement:
    """Every document's place in one category's plane."""

    corpus: IndexedCorpus
    category: str
    #: The one other category that stands in the place of the rest, if any.
    against: str
    space: str
    seed: int
    plane: Plane
    x: Floats
    y: Floats
    positive: Bools
    #: Which documents are on one side or the other.
    sided: Bools

    @cached_property
    def best(self) -> Line:
        """The line with the highest training F1."""
        return best_line(*self.at(self.rows("train")))

    @cached_property
    def words(self) -> tuple[list[Word], list[Word]]:
        """The words that speak for the category, and those that speak against it."""
        rows = self.rows("all")
        positive = self.positive[rows]
        return telling_words(self.corpus, rows[positive], rows[~positive])

    def rows(self, part: str) -> Ints:
        """Return the rows of a part that are on either side."""
        return rows_in(self.corpus, part, self.sided)

    def at(self, rows: Ints) -> tuple[Floats, Floats, Bools]:
        """Return the x, the y and the membership of some rows."""
        return self.x[rows], self.y[rows], self.positive[rows]

    def score(self, line: Line, part: str) -> Scores:
        """Score a line on a part."""
        x, y, positive = self.at(self.rows(part))
        return score(positive, line.accepts(x, y))

    def generator(self) -> np.random.Generator:
        """Return the random numbers for fitting a line."""
        return _generator(self.corpus, self.category, self.seed)


class Placer:
    """Learns planes in one space from the labelled training documents."""

    def __init__(self, corpus: IndexedCorpus, space: str, seed: int) -> None:
        self.corpus = corpus
        self.space = space
        self._seed = seed

    def place(self, category: str, against: str = "") -> Placement:
        """Place every document in a category's plane, against one other or the rest."""
        corpus = self.corpus
        positive = _holders(corpus, category)
        rng = _generator(corpus, category, self._seed)
        if against:
            sided = positive ^ _holders(corpus, against)
            training = rows_in(corpus, "train", sided)
            sides = np.column_stack([positive, ~positive])[training]
            fitted = self._learn(training, sparse.csc_matrix(sides, dtype=int))
            plane, *trained = fitted.fit(0, rng)
        else:
            sided = corpus.is_labelled
            training = rows_in(corpus, "train", sided)
            plane, *trained = self._planes.fit(corpus.categories.index(category), rng)
        x, y = plane.place(corpus.matrix)
        x[training], y[training] = trained
        named = category, against, self.space, self._seed
        return Placement(corpus, *named, plane, x, y, positive, sided)

    @cached_property
    def _planes(self) -> Planes:
        training = rows_in(self.corpus, "train", self.corpus.is_labelled)
        return self._learn(training, self.corpus.indicator[training])

    def _learn(self, rows: Ints, indicator: Matrix) -> Planes:
        corpus = self.corpus
        matrix = corpus.matrix if self.space == "evidence" else corpus.own_counts()
        return Planes(self.space, matrix[rows], indicator, corpus.counted)


def obstacle_in(corpus: IndexedCorpus) -> str:
    """Say why a corpus can have no plane; nothing if it can."""
    try:
        check_categories(corpus.categories)
    except ValueError as error:
        return str(error)
    if not len(rows_in(corpus, "train", corpus.is_labelled)):
        return (
            "A plane is learned from labelled training documents, and there are none."
        )
    return ""


def obstacle_between(corpus: IndexedCorpus, category: str, against: str) -> str:
    """Say why two categories can have no plane of their own; nothing if they can."""
    if category == against:
        return f"Choose a category other than {quoted(category)} to set it against."
    for one, other in ((category, against), (against, category)):
        alone = _holders(corpus, one) & ~_holders(corpus, other)
        if not len(rows_in(corpus, "train", alone)):
            return (
                f"No training document has {quoted(one)} without {quoted(other)}, so "
                "there is no line to draw between them."
            )
    return ""


def rows_in(corpus: IndexedCorpus, part: str, among: Bools) -> Ints:
    """Return those of some documents that are in one of `PARTS`."""
    if part == "all":
        return np.flatnonzero(among)
    return np.flatnonzero(among & (corpus.is_test == (part == "test")))


def _holders(corpus: IndexedCorpus, category: str) -> Bools:
    found = np.zeros(len(corpus), dtype=bool)
    found[members(corpus.indicator, corpus.categories.index(category))] = True
    return found


def _generator(corpus: IndexedCorpus, category: str, seed: int) -> np.random.Generator:
    # As in PlaneClassifier, so that one seed gives one line in both.
    return np.random.default_rng([seed, corpus.categories.index(category)])
