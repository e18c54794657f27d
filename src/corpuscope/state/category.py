"""One category's plane, with the line being dragged."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import traitlets
from scipy import sparse

from corpuscope.category.classifier import fit_line
from corpuscope.category.lines import Line, as_line, best_line
from corpuscope.category.planes import Plane, Planes
from corpuscope.category.presence import check_categories
from corpuscope.category.scores import Scores
from corpuscope.state.geometry import inside_polygon
from corpuscope.state.selection import Selection
from corpuscope.utils.checks import check_option
from corpuscope.utils.matrices import members
from corpuscope.utils.typing import Bools, Floats, Ints, Matrix

PARTS = ("all", "train", "test")
COUNTS = {
    "tp": (True, True),
    "fp": (False, True),
    "fn": (True, False),
    "tn": (False, False),
}


@dataclass(frozen=True, eq=False)
class Placed:
    """Every document's place in one category's plane."""

    category: str
    space: str
    plane: Plane
    x: Floats
    y: Floats
    positive: Bools
    best: Line

    def at(self, rows: Ints) -> tuple[Floats, Floats, Bools]:
        """Return the x, the y and the membership of some rows."""
        return self.x[rows], self.y[rows], self.positive[rows]


class CategoryState(traitlets.HasTraits):
    """Planes are learned from the labelled training documents."""

    result: Any = traitlets.Any(None)
    line: Any = traitlets.Any(None)
    part = traitlets.Unicode("all")
    #: The history of the last AR or FAR, and the fold of it that is drawn.
    history: Any = traitlets.Any(None)
    fold: Any = traitlets.Any(None)
    region = traitlets.Bool(False)

    def __init__(
        self, selection: Selection, category: str, space: str | None, seed: int
    ) -> None:
        super().__init__()
        self.selection, self.corpus, self.seed = selection, selection.corpus, seed
        check_categories(self.corpus.categories)
        self.labelled = self.corpus._is_labelled
        self.training = np.flatnonzero(self.labelled & ~self.corpus._is_test)
        if not len(self.training):
            raise ValueError(
                "A plane is learned from labelled training documents, and there are "
                "none."
            )
        #: The lines that the user placed, by space and category.
        self.lines: dict[tuple[str, str], Line] = {}
        self._f1: dict[tuple[str, str], float] = {}
        self._planes: Planes | None = None
        self.commit(
            self.prepare(
                category, space or ("energy" if self.corpus._counted else "evidence")
            )
        )

    def configure(self, **changes: str) -> None:
        """Open another category or space."""
        self.commit(
            self.prepare(
                **{"category": self.result.category, "space": self.result.space}
                | changes
            )
        )

    def prepare(self, category: str, space: str) -> Placed:
        """Compute a plane without showing it."""
        corpus, training = self.corpus, self.training
        category = corpus._category_named(category)
        if self.result is not None and (category, space) == (
            self.result.category,
            self.result.space,
        ):
            return self.result  # type: ignore[no-any-return]
        if self._planes is None or self._planes.space != space:
            matrix = corpus._matrix if space == "evidence" else corpus._own_counts()
            self._planes = Planes(
                space, matrix[training], corpus.indicator[training], corpus._counted
            )
        column = corpus.categories.index(category)
        plane, *trained = self._planes.fit(column, self._generator(category))
        x, y = plane.place(corpus._matrix)
        x[training], y[training] = trained
        positive = np.zeros(len(corpus), dtype=bool)
        positive[members(corpus.indicator, column)] = True
        return Placed(
            category,
            space,
            plane,
            x,
            y,
            positive,
            best_line(x[training], y[training], positive[training]),
        )

    def commit(self, result: Placed) -> None:
        """Show a prepared plane, with the line that it last had."""
        if result is not self.result:
            with self.hold_trait_notifications():
                self.result, self.history, self.fold = result, None, None
                self.line = self.lines.get((result.space, result.category), result.best)
            self._remember(result, self.line)

    def place(self, line: Any) -> None:
        """Move the line."""
        line = self.lines[self.result.space, self.result.category] = as_line(line)
        self._remember(self.result, line)
        self.line = line

    def fit(self, method: str) -> None:
        """Fit the line to the training documents."""
        result: Placed = self.result
        x, y, positive = result.at(self.training)
        rng = self._generator(result.category)
        line, history = fit_line(method, result.space, x, y, positive, rng)
        with self.hold_trait_notifications():
            self.history, self.fold = history, None
            self.place(line)

    def show_part(self, part: str) -> None:
        """Show all labelled documents, or one side of the split."""
        check_option("part", part, PARTS)
        self.part = part

    def show_fold(self, fold: int | None) -> None:
        """Draw the lines that one fold of the last AR or FAR tried."""
        if fold is not None and (
            self.history is None or fold not in range(1, len(self.history.folds) + 1)
        ):
            raise ValueError(
                'Folds count from 1, and exist after fit("ar") or fit("far").'
            )
        self.fold = fold

    def rows(self, part: str | None = None) -> Ints:
        """Return the labelled rows of a part; by default, those shown."""
        part, is_test = part or self.part, self.corpus._is_test
        return np.flatnonzero(
            self.labelled & (part == "all" or is_test == (part == "test"))
        )

    def points(self) -> pd.DataFrame:
        """Return the documents that are shown."""
        rows, result = self.rows(), self.result
        columns = {
            "x": result.x[rows],
            "y": result.y[rows],
            "positive": result.positive[rows],
            "split": np.where(self.corpus._is_test[rows], "test", "train"),
        }
        return pd.DataFrame(columns, self.corpus._index[rows])

    def scores(self, part: str | None = None) -> Scores:
        """Score the line on a part; by default, on the documents shown."""
        return _score(self.result, self.line, self.rows(part))

    def f1_of(self, category: str) -> float:
        """Return a category's F1 for a list; NaN if that would mean fitting SVMs."""
        key = (self.result.space, category)
        if key not in self._f1 and key[0] != "evidence":
            result = self.prepare(category, key[0])
            self._remember(result, result.best)
        return self.known_f1(category)

    def known_f1(self, category: str) -> float:
        """Return a category's F1 if it has been computed, and else NaN."""
        return self._f1.get((self.result.space, category), np.nan)

    def lasso(self, polygon: Floats, mode: str) -> None:
        """Select the shown documents inside a polygon."""
        rows = self.rows()
        caught = inside_polygon(self.result.x[rows], self.result.y[rows], polygon)
        self.selection.update(self.corpus._ids_at(rows[caught]), mode)

    def select_count(self, name: str, part: str | None, mode: str = "replace") -> None:
        """Select the documents behind one of the four counts."""
        check_option("count", name, COUNTS)
        check_option("part", part or self.part, PARTS)
        rows, result, (positive, accepted) = self.rows(part), self.result, COUNTS[name]
        wanted = (result.positive == positive) & (
            self.line.accepts(result.x, result.y) == accepted
        )
        self.selection.update(self.corpus._ids_at(rows[wanted[rows]]), mode)

    def pulls(self, row: int) -> Matrix:
        """Return how far each term moves a document across the line."""
        for_x, for_y, _, _ = self.result.plane.parts(self.corpus._matrix[[row]])
        slope = self.line.slope
        return sparse.csr_matrix(
            np.sign(slope) * for_x if np.isinf(slope) else slope * for_x - for_y
        )

    def _generator(self, category: str) -> np.random.Generator:
        # As in PlaneClassifier, so that one seed gives one line in both.
        return np.random.default_rng(
            [self.seed, self.corpus.categories.index(category)]
        )

    def _remember(self, result: Placed, line: Line) -> None:
        rows = self.rows("test" if self.corpus._is_test.any() else "train")
        f1 = _score(result, line, rows).f1 if result.positive[rows].any() else np.nan
        self._f1[result.space, result.category] = f1


def _score(result: Placed, line: Line, rows: Ints) -> Scores:
    return Scores._of(
        result.positive[rows], line.accepts(result.x[rows], result.y[rows])
    )
