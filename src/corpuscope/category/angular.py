"""The Angular Region and Focused Angular Region algorithms."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from corpuscope.category.lines import Line
from corpuscope.utils.checks import check_integer, count
from corpuscope.utils.matrices import blocks
from corpuscope.utils.typing import Bools, Floats


class Fold(NamedTuple):
    """The lines that one fold tried: one row of slopes for each intercept."""

    intercepts: Floats
    slopes: Floats
    f1: Floats
    best: Line
    validation_f1: float


@dataclass(frozen=True, repr=False)
class AngularSearch:
    """The outcome and the history of AR or FAR.

    Attributes
    ----------
    line : Line
        The mean of the folds' best lines.
    folds : tuple
        For each fold its `intercepts`, the `slopes` tried at each, their `f1`, the
        `best` line, and that line's `validation_f1` on the documents held out.
    """

    line: Line
    folds: tuple[Fold, ...]

    def __repr__(self) -> str:
        tried = count(sum(fold.f1.size for fold in self.folds), "line")
        return f"<AngularSearch: {self.line}, from {tried} in {len(self.folds)} folds>"

    def to_frame(self) -> pd.DataFrame:
        """Return every line tried: its fold, slope, intercept and F1."""
        rows = [
            (number, slope, fold.intercepts[i], fold.f1[i, j])
            for number, fold in enumerate(self.folds, 1)
            for (i, j), slope in np.ndenumerate(fold.slopes)
        ]
        return pd.DataFrame(rows, columns=["fold", "slope", "intercept", "f1"])


@dataclass(frozen=True)
class AngularRegion:
    """The settings of the search. The defaults are the paper's choice for Reuters."""

    n_folds: int = 5
    n_intercepts: int = 5
    n_slopes: int = 5
    intercept_range: tuple[float, float] = (-0.04, 0.0)
    slope_window: float = 0.2
    intercept_window: float = 0.01

    def __post_init__(self) -> None:
        check_integer("n_folds", self.n_folds, 2, 100)
        check_integer("n_intercepts", self.n_intercepts, 1, 1000)
        check_integer("n_slopes", self.n_slopes, 1, 1000)

    def search(
        self,
        x: Floats,
        y: Floats,
        positive: Bools,
        rng: np.random.Generator,
        *,
        focused: bool,
    ) -> AngularSearch:
        """Try a grid of lines on each fold's training part, and average the best."""
        points = np.stack([x, y, np.ones(len(x))])
        sides = [points.compress(side, axis=1) for side in (positive, ~positive)]
        # Each side is shuffled and then dealt round, so every fold gets its share.
        sides = [side.take(rng.permutation(side.shape[1]), axis=1) for side in sides]
        q_steps, m_steps = self.n_intercepts, self.n_slopes
        folds: list[Fold] = []
        ms: Floats
        for number in range(self.n_folds):
            held = [side[:, number :: self.n_folds] for side in sides]
            inside, outside = (_without(side, number, self.n_folds) for side in sides)
            if focused and folds:
                # The paper's Matlab rounds halves up, where Python would round to even.
                q_steps, m_steps = (
                    (s + 1) // 2 if s > 4 else s for s in (q_steps, m_steps)
                )
                slope, intercept = _mean(folds)
                qs = intercept + self.intercept_window * np.linspace(-1, 1, q_steps + 1)
                window = slope + self.slope_window * np.linspace(-1, 1, m_steps + 1)
                ms = np.tile(window, (len(qs), 1))
            else:
                qs = np.linspace(*self.intercept_range, q_steps + 1)
                first, last = (
                    fitted_slopes(side[0], side[1], qs) for side in (inside, outside)
                )
                ms = np.linspace(first, last, m_steps + 1, axis=1)
            f1 = _f1(inside, outside, ms.ravel(), qs.repeat(m_steps + 1)).reshape(
                ms.shape
            )
            i, j = divmod(int(f1.argmax()), m_steps + 1)
            [validation] = _f1(held[0], held[1], ms[i, [j]], qs[[i]])
            folds.append(
                Fold(qs, ms, f1, Line(float(ms[i, j]), float(qs[i])), float(validation))
            )
        return AngularSearch(_mean(folds), tuple(folds))


def fitted_slopes(x: Floats, y: Floats, intercepts: Floats) -> Floats:
    """Return the slopes of the least-squares lines through each (0, intercept)."""
    return np.asarray((x @ y - intercepts * x.sum()) / (x @ x or 1.0))


def region_of(x: Floats, y: Floats, positive: Bools, vertex: float) -> list[Line]:
    """Return the lines fitted to the category and to the rest."""
    slopes = (
        fitted_slopes(x[side], y[side], np.array(vertex))
        for side in (positive, ~positive)
    )
    return [Line(float(slope), vertex) for slope in slopes]


def _without(points: Floats, fold: int, n_folds: int) -> Floats:
    """Leave one fold out, unless that would leave nothing."""
    if points.shape[1] < 2:
        return points
    kept = np.ones(points.shape[1], dtype=bool)
    kept[fold::n_folds] = False
    return points.compress(kept, axis=1)


def _f1(inside: Floats, outside: Floats, slopes: Floats, intercepts: Floats) -> Floats:
    """Score many lines at once, on points given as columns of (x, y, 1)."""
    lines = np.array([slopes, np.full(len(slopes), -1), intercepts]).T
    tp, fp = np.zeros((2, len(lines)))
    for counts, points in ((tp, inside), (fp, outside)):
        for part in blocks(len(lines), points.shape[1], 100_000):
            counts[part] = [np.count_nonzero(row) for row in lines[part] @ points > 0]
    return np.asarray(2 * tp / np.maximum(tp + fp + inside.shape[1], 1))


def _mean(folds: list[Fold]) -> Line:
    slopes, intercepts = zip(*(fold.best for fold in folds), strict=True)
    return Line(sum(slopes) / len(folds), sum(intercepts) / len(folds))
