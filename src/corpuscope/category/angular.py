"""The Angular Region and Focused Angular Region algorithms."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from corpuscope.category.lines import Line
from corpuscope.utils.checks import check_integer, count
from corpuscope.utils.typing import Bools, Floats, Ints

# With more points, random folds are even enough, and cost less than a shuffle.
_MOST_DEALT = 20_000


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
        category = _deal(x[positive], y[positive], self.n_folds, rng)
        rest = _deal(x[~positive], y[~positive], self.n_folds, rng)
        q_steps = self.n_intercepts
        m_steps = self.n_slopes
        folds: list[Fold] = []
        ms: Floats
        for number in range(self.n_folds):
            inside = category.training(number)
            if focused and folds:
                # The paper's Matlab rounds halves up, where Python would round to even.
                q_steps, m_steps = (
                    (s + 1) // 2 if s > 4 else s for s in (q_steps, m_steps)
                )
                slope, intercept = _mean(folds)
                qs = intercept + self.intercept_window * np.linspace(-1, 1, q_steps + 1)
                window = slope + self.slope_window * np.linspace(-1, 1, m_steps + 1)
                ms = np.tile(window, (len(qs), 1))
                near = rest.within_reach(ms, qs)
                outside = near.training(number)
            else:
                qs = np.linspace(*self.intercept_range, q_steps + 1)
                near = rest
                outside = rest.training(number)
                first = fitted_slopes(inside.x, inside.y, qs)
                last = fitted_slopes(outside.x, outside.y, qs)
                ms = np.linspace(first, last, m_steps + 1, axis=1)
            f1 = _f1(inside, outside, ms, qs)
            i, j = divmod(int(f1.argmax()), m_steps + 1)
            held = category.held(number), near.held(number)
            validation = np.nan  # A tiny category may have no document in this fold.
            if len(held[0].x):
                validation = _f1(*held, ms[[i]][:, [j]], qs[[i]]).item()
            best = Line(float(ms[i, j]), float(qs[i]))
            folds.append(Fold(qs, ms, f1, best, validation))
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


class _Side(NamedTuple):
    """The points of a category or of the rest, each with its fold."""

    x: Floats
    y: Floats
    folds: Ints
    #: Whether the side has one point only, which no fold can spare.
    is_lone: bool

    def training(self, fold: int) -> "_Side":
        return self if self.is_lone else self._where(self.folds != fold)

    def held(self, fold: int) -> "_Side":
        return self._where(self.folds == fold)

    def within_reach(self, slopes: Floats, intercepts: Floats) -> "_Side":
        """Leave out the points that none of some lines accepts, which saves time."""
        highest = slopes.max() * self.x
        if self.x.min(initial=0) < 0:
            highest = np.maximum(highest, slopes.min() * self.x)
        return self._where(self.y - intercepts.max() < highest)

    def accepted(self, slopes: Floats, intercepts: Floats) -> Floats:
        """Count the points below each line, with a row of slopes for each intercept."""
        if (is_left := self.x < 0).any():
            left = self._where(is_left)
            mirrored = left._replace(x=-left.x).accepted(-slopes, intercepts)
            return mirrored + self._where(~is_left).accepted(slopes, intercepts)
        counts = np.zeros(slopes.shape)
        for row, intercept, tried in zip(counts, intercepts, slopes, strict=True):
            # A line accepts a point if it is steeper than the line through that point.
            with np.errstate(divide="ignore", invalid="ignore"):
                through = (self.y - intercept) / self.x
            row[:] = [np.count_nonzero(through < slope) for slope in tried]
        return counts

    def _where(self, kept: Bools) -> "_Side":
        at = np.flatnonzero(kept)
        return _Side(self.x[at], self.y[at], self.folds[at], self.is_lone)


def _deal(x: Floats, y: Floats, n_folds: int, rng: np.random.Generator) -> _Side:
    """Assign one side's points to folds of equal size, at random."""
    if len(x) > _MOST_DEALT:
        return _Side(x, y, rng.integers(n_folds, size=len(x), dtype=np.int8), False)
    order = rng.permutation(len(x))
    folds = np.empty(len(x), dtype=np.int8)
    for fold in range(n_folds):
        folds[order[fold::n_folds]] = fold
    return _Side(x, y, folds, len(x) < 2)


def _f1(inside: _Side, outside: _Side, slopes: Floats, intercepts: Floats) -> Floats:
    """Score a grid of lines at once."""
    tp = inside.accepted(slopes, intercepts)
    fp = outside.accepted(slopes, intercepts)
    return np.asarray(2 * tp / np.maximum(tp + fp + len(inside.x), 1))


def _mean(folds: list[Fold]) -> Line:
    slopes, intercepts = zip(*(fold.best for fold in folds), strict=True)
    return Line(sum(slopes) / len(folds), sum(intercepts) / len(folds))
