"""A scikit-learn classifier made of planes and lines."""

from collections.abc import Iterator
from typing import Any, Self

import numpy as np
from scipy import sparse

from corpuscope.category.angular import AngularRegion, AngularSearch
from corpuscope.category.estimator import CategoryClassifier
from corpuscope.category.lines import Line, as_line, best_line, svm_line
from corpuscope.category.planes import Planes
from corpuscope.corpus.weighting import holds_counts, tidy
from corpuscope.utils.checks import check_memory, check_option, unknown
from corpuscope.utils.matrices import membership
from corpuscope.utils.progress import busy, track
from corpuscope.utils.sampling import draw_seed
from corpuscope.utils.typing import Bools, Floats, Matrix, Seed

LINES = ("best", "far", "ar", "svm")


class PlaneClassifier(CategoryClassifier):
    """Classify by a line in each category's two-dimensional space.

    `y` is one label for each row, or a 0/1 matrix with a column for each category.
    With one label a row, the category with the largest margin wins.

    Parameters
    ----------
    space : {"energy", "likelihood", "evidence"}, default="energy"
        The paper's plane, naive Bayes's, or a linear SVM's. "evidence" is the most
        accurate, and the only one that takes embeddings as well as counts.
    line : {"best", "far", "ar", "svm"}, default="best"
        The line with the best training F1, the Focused Angular Region, the Angular
        Region, or a two-dimensional SVM.
    random_state : int or None
        Seeds the folds.
    n_folds, n_intercepts, n_slopes : int, default=5
        For AR and FAR: the paper's k, and its resolutions of Q and M.
    intercept_range : pair of float, default=(-0.04, 0.0)
        The paper's Q. It suits the energy plane of Reuters.
    slope_window, intercept_window : float, default=0.2 and 0.01
        How far from the mean line so far FAR looks after its first fold.

    Attributes
    ----------
    classes_ : ndarray
        The labels, or the column numbers of a 0/1 matrix.
    lines_ : list of Line
        One for each class. Replace an entry to move that line.
    searches_ : list of AngularSearch or None
        For each class, the history of AR or FAR.
    """

    def __init__(
        self,
        space: str = "energy",
        line: str = "best",
        random_state: Seed = None,
        *,
        n_folds: int = 5,
        n_intercepts: int = 5,
        n_slopes: int = 5,
        intercept_range: tuple[float, float] = (-0.04, 0.0),
        slope_window: float = 0.2,
        intercept_window: float = 0.01,
    ) -> None:
        self.space = space
        self.line = line
        self.random_state = random_state
        self.n_folds = n_folds
        self.n_intercepts = n_intercepts
        self.n_slopes = n_slopes
        self.intercept_range = intercept_range
        self.slope_window = slope_window
        self.intercept_window = intercept_window

    def fit(self, X: Any, y: Any) -> Self:
        """Learn a plane and a line for each category from the counts `X`."""
        return self._fit(X, y, None)

    @busy("Fitting")
    def _fit(self, X: Any, y: Any, counted: bool | None) -> Self:
        """Fit. A corpus knows whether `X` holds counts; otherwise its values tell."""
        check_option("line", self.line, LINES)
        region = AngularRegion(
            self.n_folds,
            self.n_intercepts,
            self.n_slopes,
            self.intercept_range,
            self.slope_window,
            self.intercept_window,
        )
        X, indicator = self._read_training(X, y)
        self._counted = self._needs_counts() or (
            holds_counts(X) if counted is None else counted
        )
        planes = Planes(self.space, self._as_trained(X), indicator, self._counted)
        seed = draw_seed(self.random_state)
        rngs = [np.random.default_rng([seed, c]) for c in range(indicator.shape[1])]
        placed = track(planes.fit_all(rngs), "Fitting", len(rngs))
        self._planes = []
        self._scales = []
        self.lines_ = []
        self.searches_ = []
        for category, (plane, x, y) in enumerate(placed):
            rng = rngs[category]
            positive = planes.positive(category)
            line, search = fit_line(self.line, self.space, x, y, positive, rng, region)
            self._planes.append(plane)
            self._scales.append(_separation(line.margin(x, y), positive))
            self.lines_.append(line)
            self.searches_.append(search)
        return self

    def coordinates(self, X: Any, category: Any) -> Floats:
        """Return the x and y of each row in the plane of one of `classes_`."""
        X = self._as_trained(self._read(X))
        classes = self.classes_.tolist()
        if category not in classes:
            raise unknown("category", category, [str(name) for name in classes])
        return np.column_stack(self._planes[classes.index(category)].place(X))

    @busy("Classifying")
    def decision_function(self, X: Any) -> Floats:
        """Return each row's margin in each category; positive means accepted."""
        X = self._read(X)
        check_memory(
            "The margins", 16 * X.shape[0] * len(self.lines_), "Pass fewer rows."
        )
        return self._decision(np.column_stack(list(self._margins(X))))

    @busy("Classifying")
    def predict(self, X: Any) -> Any:
        """Return a label for each row, or a 0/1 matrix if `fit` was given one."""
        X = self._read(X)
        if self._multilabel:
            rows = [np.flatnonzero(margin > 0) for margin in self._margins(X)]
            return self._like_target(membership(rows, X.shape[0]).T)
        best = np.full(X.shape[0], -np.inf)
        winner = np.zeros(X.shape[0], dtype=int)
        for category, margin in enumerate(self._margins(X)):
            winner[margin > best] = category
            best = np.maximum(best, margin)
        return self.classes_[winner]

    def _needs_counts(self) -> bool:
        return self.space != "evidence"

    def _as_trained(self, X: Matrix) -> Matrix:
        return tidy(X) if self._counted and not sparse.issparse(X) else X

    def _margins(self, X: Matrix) -> Iterator[Floats]:
        X = self._as_trained(X)
        models = zip(self._planes, self.lines_, self._scales, strict=True)
        for plane, line, scale in track(models, "Classifying", len(self.lines_)):
            yield as_line(line).margin(*plane.place(X)) / scale


def fit_line(
    method: str,
    space: str,
    x: Floats,
    y: Floats,
    positive: Bools,
    rng: np.random.Generator,
    region: AngularRegion | None = None,
) -> tuple[Line, AngularSearch | None]:
    """Place a line by one of `LINES`. AR and FAR also return their history."""
    check_option("line", method, LINES)
    if method == "svm":
        return svm_line(x, y, positive, whiten=space != "energy"), None
    if method == "best" or not positive.any():
        return best_line(x, y, positive), None
    search = (region or AngularRegion()).search(
        x, y, positive, rng, focused=method == "far"
    )
    return search.line, search


def _separation(margins: Floats, positive: Bools) -> float:
    """Return the unit that makes one category's margins comparable with another's."""
    if positive.all() or not positive.any():
        return 1e-12
    return float(abs(margins[positive].mean() - margins[~positive].mean())) or 1.0
