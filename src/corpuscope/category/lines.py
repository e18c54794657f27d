"""The separating line, and ways to place it that need no settings."""

import math
from typing import Any, NamedTuple

import numpy as np
from sklearn.svm import LinearSVC

from corpuscope.utils.svm import fit_locked
from corpuscope.utils.typing import Bools, Floats

# The angles tried in each round. The last are a twentieth of a degree apart.
_TRIES = (90, 12, 12)
_STEEPEST = 1.5707  # Just under a right angle, whose slope would be infinite.


class Line(NamedTuple):
    """A line that accepts the documents with ``y < slope * x + intercept``.

    An infinite slope makes it vertical at ``x = intercept``. It then accepts what
    lies to its right, or to its left if the slope is negative.
    """

    slope: float
    intercept: float

    def margin(self, x: Floats, y: Floats) -> Floats:
        """Return each point's distance from the line; positive if it is accepted."""
        if math.isinf(self.slope):
            return math.copysign(1, self.slope) * (x - self.intercept)
        return (self.slope * x + self.intercept - y) / math.hypot(self.slope, 1)

    def accepts(self, x: Floats, y: Floats) -> Bools:
        """Tell which points are accepted. A point on the line is not."""
        return self.margin(x, y) > 0


DIAGONAL = Line(1.0, 0.0)


def as_line(value: Any) -> Line:
    """Check a user's slope and intercept."""
    try:
        line = Line(*map(float, value))
    except (TypeError, ValueError):
        line = Line(math.nan, math.nan)
    if math.isnan(line.slope) or not math.isfinite(line.intercept):
        raise ValueError(f"A line is two numbers, (slope, intercept), not {value!r}.")
    return line


def best_line(x: Floats, y: Floats, positive: Bools) -> Line:
    """Search angles from coarse to fine, with the best intercept for each."""
    if positive.all() or not positive.any():
        return Line(0.0, float(y.max() + 1 if positive.any() else y.min() - 1))
    # Angles are spaced evenly after whitening, so that scale and shear do not matter.
    trend, _, thickness, width = _shape(x, y)
    inside = (x[positive], y[positive])
    outside = (x[~positive], y[~positive])

    def attempt(angle: float) -> tuple[float, float, float, Line]:
        slope = trend + math.tan(angle) * thickness / width
        f1, gap, intercept = _sweep(*(b - slope * a for a, b in (inside, outside)))
        return round(f1, 12), gap * math.cos(angle), angle, Line(slope, intercept)

    reach = math.pi / 2
    best = attempt(0.0)
    for tries in _TRIES:
        angles = np.linspace(best[2] - reach, best[2] + reach, tries + 1)[1:-1]
        best = max(best, *(attempt(a) for a in angles.tolist() if abs(a) < _STEEPEST))
        reach *= 2 / tries
    return best[3]


def svm_line(x: Floats, y: Floats, positive: Bools, *, whiten: bool) -> Line:
    """Fit a linear SVM. Without whitening, C is SVMlight's default, as in the paper."""
    if positive.all() or not positive.any():
        return best_line(x, y, positive)
    trend, _, thickness, width = _shape(x, y)
    if not whiten:
        trend = 0.0
        thickness = width = math.sqrt(np.mean(x * x + y * y)) or 1.0
    basis = np.array([[1 / width, -trend / thickness], [0, 1 / thickness]])
    centre = np.array([x.mean(), y.mean()])
    svm = LinearSVC(loss="hinge", max_iter=20_000, random_state=0)
    fit_locked(svm, (np.column_stack([x, y]) - centre) @ basis, positive)
    along_x, along_y = weights = basis @ svm.coef_[0]
    bias = svm.intercept_[0] - weights @ centre
    if along_y < 0:
        return Line(float(-along_x / along_y), float(-bias / along_y))
    # A line accepts only what is below it; the nearest that can be drawn is vertical.
    return Line(
        math.copysign(math.inf, along_x),
        float(-(bias + along_y * centre[1]) / (along_x or 1e-12)),
    )


def f1_grid(
    x: Floats, y: Floats, positive: Bools, slopes: Floats, intercepts: Floats
) -> Floats:
    """Return F1 for each slope (rows) and intercept (columns)."""
    grid = np.empty((len(slopes), len(intercepts)))
    for row, slope in zip(grid, slopes, strict=True):
        heights = y - slope * x
        tp, taken = (
            np.searchsorted(np.sort(h), intercepts)
            for h in (heights[positive], heights)
        )
        row[:] = 2 * tp / np.maximum(taken + np.count_nonzero(positive), 1)
    return grid


def neighbourhood(
    x: Floats, y: Floats, line: Line, size: int = 61
) -> tuple[Floats, Floats]:
    """Return the slopes and intercepts around a line that matter for these points."""
    _, reach, thickness, width = _shape(x, y)
    around = np.linspace(-1, 1, size)
    turn = thickness / width
    return line.slope + turn * around, line.intercept + (
        thickness + turn * reach
    ) * around


def _shape(x: Floats, y: Floats) -> tuple[float, float, float, float]:
    """Return a cloud's trend, its distance along x, its thickness and its width."""
    width = float(x.std())
    width = width if width > 1e-12 * np.abs(x).max() else 1.0
    trend = float(np.mean((x - x.mean()) * (y - y.mean()))) / width**2
    thickness = max(float((y - trend * x).std()), 1e-6 * float(y.std())) or width
    return trend, abs(float(x.mean())), thickness, width


def _sweep(inside: Floats, outside: Floats) -> tuple[float, float, float]:
    """Return the best F1 of any threshold, the gap around that threshold, and it."""
    inside = np.sort(inside)
    outside = np.sort(outside)
    tp = np.searchsorted(inside, inside, side="right")
    fp = np.searchsorted(outside, inside, side="right")
    f1 = 2 * tp / (tp + fp + len(inside))
    at = int(f1.argmax())
    beyond = inside[at] + max(1e-6 * abs(inside[at]), 1e-9)
    gap = (outside[fp[at]] if fp[at] < len(outside) else beyond) - inside[at]
    return float(f1[at]), float(gap), float(inside[at] + gap / 2)
