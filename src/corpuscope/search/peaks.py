"""The peaks of a bundle, and the documents that enter at each."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from corpuscope.search.streams import COMMON, MOST_BUNCHES, NOTABLE_SHARE, Streams
from corpuscope.utils.typing import Floats, Ints

_MOST_PEAKS = 4  # More labels would hide the curves.
# A peak stands out by this share of its curve's range, and by so many usual steps.
_LEAST_SHARE = 0.05
_LEAST_STEPS = 5
_SETTLED = 3  # In starts' sizes. Smaller subsets swing by chance.
_LAST_SHARE = 0.1  # Of the documents. A leap among these last is that of outliers.


class Peak(NamedTuple):
    """A step from which a run takes in documents of another kind."""

    step: int
    #: The minimum dissimilarity there, and how far that stands out.
    height: float
    prominence: float
    stream: int
    run: int
    #: The documents that enter until the curve is as high again.
    rows: Ints
    #: Whether they are the last of all.
    is_last: bool


def peaks_of(streams: Streams) -> list[Peak]:
    """Return the most prominent peaks of the notable bunches, the clearest first."""
    numbers = np.unique(streams.stream[streams.stream < MOST_BUNCHES]).tolist()
    found = [peak for number in numbers for peak in _peaks_in(streams, number)]
    kept: list[Peak] = []
    for peak in sorted(found, key=lambda own: -own.prominence):
        if not any(_are_alike(peak.rows, other.rows) for other in kept):
            kept.append(peak)
    return kept[:_MOST_PEAKS]


def _are_alike(first: Ints, second: Ints) -> bool:
    """Tell whether two peaks share most of their entrants, and so say the same."""
    return 2 * len(np.intersect1d(first, second)) > max(len(first), len(second))


def _peaks_in(streams: Streams, stream: int) -> Iterator[Peak]:
    bundle = streams.bundle
    steps = bundle.steps
    pieces = streams.pieces[streams.stream == stream]
    # Before its first piece and after its last, a stream's curve is that of a run.
    curve = bundle.min_dissimilarity[pieces[-1, 0]].copy()
    run_at = np.full(len(steps), -1)
    for run, first, last, size in pieces.tolist():
        # At its last step a piece has merged, unless the search ends there.
        own = slice(first, last + (stream == COMMON))
        curve[own] = bundle.min_dissimilarity[run, own]
        run_at[own] = run if size >= max(NOTABLE_SHARE * len(bundle), 1) else -1
    for at, end, prominence in _summits(curve, steps):
        if (run := int(run_at[at])) >= 0:
            search = bundle.search(run)
            is_last = end == len(steps)
            after = search.subset(len(bundle.ids) if is_last else int(steps[end]))
            rows = np.setdiff1d(after, search.subset(step := int(steps[at])))
            yield Peak(step, float(curve[at]), prominence, stream, run, rows, is_last)


def _summits(curve: Floats, steps: Ints) -> Iterator[tuple[int, int, float]]:
    """Yield each peak's position, that where its entrants end, and its prominence."""
    from scipy.signal import find_peaks  # Slow to import.

    first = int(np.searchsorted(steps, _SETTLED * steps[0]))
    if len(settled := curve[first:]) < 2:
        return
    rises = np.diff(settled)
    least = max(_LEAST_SHARE * np.ptp(settled), _LEAST_STEPS * np.median(np.abs(rises)))
    places, found = find_peaks(settled, prominence=least)
    end = 0
    for at, prominence in zip(places + first, found["prominences"], strict=True):
        higher = np.flatnonzero(curve[at:] > curve[at])
        end = max(end, own_end := at + higher[0] if len(higher) else len(curve))
        yield int(at), int(own_end), float(prominence)

    # Outliers that are unlike each other make a leap, with no fall after it.
    late = np.where(steps[first + 1 :] >= (1 - _LAST_SHARE) * steps[-1], rises, 0)
    if end < len(curve) and late.max() > least:
        leap = int(np.argmax(late > max(least, late.max() / 2)))
        yield first + leap + 1, len(curve), float(late.max())
