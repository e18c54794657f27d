"""The peaks of a bundle, and the documents that enter at each."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from corpuscope.search.streams import COMMON, MOST_BUNCHES, NOTABLE_SHARE, Streams
from corpuscope.utils.typing import Floats, Ints

_MOST_PEAKS = 3  # Besides that of the last entrants. More labels would hide the curves.
# A peak stands out by this share of its curve's range, and by so many of the usual
# moves from half its step to twice its step.
_LEAST_SHARE = 0.02
_LEAST_MOVES = 6
_SETTLED = 3  # In starts' sizes. Smaller subsets swing by chance.
# In this last share of the steps, a curve ends in a peak if it bends up so sharply that
# it lies a share of its range below the straight line to its end.
_LAST_SHARE = 0.25
_LEAST_BEND = 0.06
_LEAST_LEAP = 0.12  # Of the range, in one step.
_ROUNDING = 1e-9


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
        has_room = len(kept) < _MOST_PEAKS or (
            peak.is_last and len(kept) == _MOST_PEAKS
        )
        if has_room and not any(_are_alike(peak, other) for other in kept):
            kept.append(peak)
    return kept


def _are_alike(first: Peak, second: Peak) -> bool:
    """Tell whether two peaks share most of their entrants, and so say the same."""
    sizes = len(first.rows), len(second.rows)
    size = min(sizes) if first.is_last and second.is_last else max(sizes)
    return 2 * len(np.intersect1d(first.rows, second.rows)) > size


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
            yield Peak(
                step, float(curve[at]), float(prominence), stream, run, rows, is_last
            )


def _summits(curve: Floats, steps: Ints) -> Iterator[tuple[int, int, float]]:
    """Yield each peak's position, that where its entrants end, and its prominence."""
    from scipy.signal import find_peaks  # Slow to import.

    first = int(np.searchsorted(steps, _SETTLED * steps[0]))
    if len(settled := curve[first:]) < 2:
        return
    span = np.ptp(settled)
    moves = np.abs(np.diff(curve, prepend=curve[0]))
    places, found = find_peaks(settled, prominence=max(_LEAST_SHARE * span, _ROUNDING))
    reaches_end = False
    for at, prominence in zip(places + first, found["prominences"], strict=True):
        is_near = (steps >= steps[at] / 2) & (steps <= 2 * steps[at])
        if prominence >= _LEAST_MOVES * np.median(moves[is_near]):
            higher = np.flatnonzero(curve[at:] > curve[at])
            reaches_end |= not len(higher)
            yield (
                int(at),
                int(at + higher[0]) if len(higher) else len(curve),
                prominence,
            )

    # Outliers that are unlike each other make the curve rise to its end.
    late = int(np.searchsorted(steps, (1 - _LAST_SHARE) * steps[-1]))
    chord = np.interp(steps[late:], steps[[late, -1]], curve[[late, -1]])
    bends: Floats = chord - curve[late:]
    # A leap lifts the rest of the curve above that line, and so hides its own bend.
    leaps = np.diff(curve[late:], append=curve[-1])
    bends = leaps if leaps.max() > _LEAST_LEAP * span else bends
    if not reaches_end and bends.max() > max(_LEAST_BEND * span, _ROUNDING):
        yield late + int(bends.argmax()) + 1, len(curve), bends.max()
