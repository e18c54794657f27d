"""The planes of one set of labels."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from corpuscope.category.lines import Line, best_line
from corpuscope.category.planes import Plane, Planes
from corpuscope.category.presence import check_categories
from corpuscope.category.scores import Scores, score
from corpuscope.corpus.corpus import Corpus
from corpuscope.utils.matrices import members
from corpuscope.utils.typing import Bools, Floats, Ints

PARTS = ("all", "train", "test")


@dataclass(frozen=True, eq=False)
class Placement:
    """Every document's place in one category's plane."""

    corpus: Corpus
    category: str
    space: str
    seed: int
    plane: Plane
    x: Floats
    y: Floats
    positive: Bools

    @cached_property
    def best(self) -> Line:
        """The line with the highest training F1."""
        return best_line(*self.at(self.rows("train")))

    def rows(self, part: str) -> Ints:
        """Return the labelled rows of a part."""
        return _labelled_rows(self.corpus, part)

    def at(self, rows: Ints) -> tuple[Floats, Floats, Bools]:
        """Return the x, the y and the membership of some rows."""
        return self.x[rows], self.y[rows], self.positive[rows]

    def score(self, line: Line, part: str) -> Scores:
        """Score a line on a part."""
        x, y, positive = self.at(self.rows(part))
        return score(positive, line.accepts(x, y))

    def f1(self, line: Line) -> float:
        """Return a line's F1 on `scored_part`; NaN if none of that is positive."""
        scores = self.score(line, scored_part(self.corpus))
        return scores.f1 if scores.tp + scores.fn else np.nan

    def generator(self) -> np.random.Generator:
        """Return the random numbers for fitting a line."""
        return _generator(self.corpus, self.category, self.seed)


class Placer:
    """Learns planes in one space from the labelled training documents."""

    def __init__(self, corpus: Corpus, space: str, seed: int) -> None:
        self.corpus = corpus
        self.space = space
        self._seed = seed
        #: By category, and by its line unless that is the best one.
        self._f1: dict[tuple[str, Line | None], float] = {}

    def place(self, category: str) -> Placement:
        """Place every document in a category's plane."""
        corpus = self.corpus
        column = corpus.categories.index(category)
        rng = _generator(corpus, category, self._seed)
        plane, trained_x, trained_y = self._planes.fit(column, rng)
        x, y = plane.place(corpus.matrix)
        training = _labelled_rows(corpus, "train")
        x[training] = trained_x
        y[training] = trained_y
        positive = np.zeros(len(corpus), dtype=bool)
        positive[members(corpus.indicator, column)] = True
        result = Placement(
            corpus, category, self.space, self._seed, plane, x, y, positive
        )
        self._f1[category, None] = result.f1(result.best)
        return result

    def f1(self, category: str, line: Line | None, *, compute: bool) -> float:
        """Return the F1 of a line, or of the best; NaN unless known or computed."""
        if compute and (category, line) not in self._f1:
            result = self.place(category)
            self._f1[category, line] = result.f1(line or result.best)
        return self._f1.get((category, line), np.nan)

    @cached_property
    def _planes(self) -> Planes:
        corpus = self.corpus
        matrix = corpus.matrix if self.space == "evidence" else corpus.own_counts()
        training = _labelled_rows(corpus, "train")
        indicator = corpus.indicator[training]
        return Planes(self.space, matrix[training], indicator, corpus.counted)


def scored_part(corpus: Corpus) -> str:
    """Return the part on which a list shows F1."""
    return "test" if corpus.is_test.any() else "train"


def obstacle_in(corpus: Corpus) -> str:
    """Say why a corpus can have no plane; nothing if it can."""
    try:
        check_categories(corpus.categories)
    except ValueError as error:
        return str(error)
    if not len(_labelled_rows(corpus, "train")):
        return (
            "A plane is learned from labelled training documents, and there are none."
        )
    return ""


def _labelled_rows(corpus: Corpus, part: str) -> Ints:
    if part == "all":
        return np.flatnonzero(corpus.is_labelled)
    return np.flatnonzero(corpus.is_labelled & (corpus.is_test == (part == "test")))


def _generator(corpus: Corpus, category: str, seed: int) -> np.random.Generator:
    # As in PlaneClassifier, so that one seed gives one line in both.
    return np.random.default_rng([seed, corpus.categories.index(category)])
