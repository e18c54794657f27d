"""Where the group around a search's start ends: the peaks of its curve."""

import numpy as np

from corpuscope.search.results import Search
from corpuscope.utils.typing import Floats, Ints

_MOST_ENDS = 3
_LEAST_SIZE = 5
_LARGEST_SHARE = 0.8  # Near its end every curve rises, as the outliers enter.
# A step is compared with those from half its size to twice its size.
_WINDOW = 2
_MOST_RISE = 0.5  # After a peak, as a share of the rise before it.
_LEAST_APART = 1.5  # The ratio of two peaks' sizes, below which they are one.
_LEAST_KEPT = 0.5  # Of the start. A subset that has lost more is some other group.


def group_ends(search: Search) -> list[int]:
    """Return up to three steps at which a group ends, the clearest first.

    The least dissimilarity outside the subset rises as a group is used up, and falls
    or levels off as strangers draw the centroid toward them.
    """
    steps = search.steps
    heights = _heights(search)
    is_peak = (heights > 0) & (steps >= _LEAST_SIZE)
    is_peak &= steps <= _LARGEST_SHARE * len(search.ids)
    ends: list[int] = []
    while is_peak.any() and len(ends) < _MOST_ENDS:
        m = int(steps[np.where(is_peak, heights, 0).argmax()])
        is_peak &= (steps > m * _LEAST_APART) | (steps < m / _LEAST_APART)
        if np.isin(search.start, search.subset(m)).mean() >= _LEAST_KEPT:
            ends.append(m)
    return ends


def _heights(search: Search) -> Floats:
    """Return how far each step stands above the means before and after it, or 0."""
    steps = search.steps
    curve = search.min_dissimilarity
    sums = np.append(0, np.cumsum(curve))
    at = np.arange(len(steps))

    def above(first: Ints, end: Ints) -> Floats:
        mean = (sums[end] - sums[first]) / np.maximum(end - first, 1)
        return np.where(end > first, curve - mean, 0)

    before = above(np.searchsorted(steps, steps / _WINDOW), at)
    after = above(at + 1, np.searchsorted(steps, steps * _WINDOW, "right"))
    is_peak = after > -_MOST_RISE * np.maximum(before, 0)
    is_peak[0] &= (
        search.gap[0] > 0
    )  # A start is a group only if none is about to leave.
    # The curve of a small subset jumps about by chance.
    return np.where(is_peak, (before + after) * np.log(steps), 0)
