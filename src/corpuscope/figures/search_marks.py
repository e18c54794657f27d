"""The marks of the Forward Search, which live plots and static figures share."""

import math
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from corpuscope.category.lines import Line
from corpuscope.corpus.indexed import IndexedCorpus
from corpuscope.figures import palette
from corpuscope.figures.legends import Key
from corpuscope.figures.marks import DASHES, Band, Curves, Mark, Points, Polyline, Rule
from corpuscope.figures.name_marks import Name
from corpuscope.search.peaks import Peak, peaks_of
from corpuscope.search.results import Bundle, Search
from corpuscope.search.streams import COMMON, MOST_BUNCHES, Streams
from corpuscope.utils.typing import Floats, Ints

# The widths, in pixels, of a curve with next to none of the runs, and with all.
_THINNEST = 0.5
_THICKEST = 4.0
# A thinner curve is drawn one pixel wide, which a canvas does much faster.
_HAIRLINE = 1.3
_HALO = 3  # What a picked curve adds to its width, to be seen behind its stream.
_PICKED_INK = 2  # The opacity of thin picked curves, times the root of their number.
_GREY = palette.PALETTE["rest"]
_SELECTED = palette.PALETTE["selected"]
_MOST_WORDS = 6
_LABEL_WORDS = 2

#: The room above a bundle for its peaks' labels, as a share of its values' range.
PEAK_ROOM = 0.3
STRANGERS_KEY = Key("95% of other categories", f"{palette.STRANGER_COLOUR}55", "■")


class NamedPeak(NamedTuple):
    """A peak, with the words that set its entrants apart."""

    peak: Peak
    words: tuple[str, ...]

    def label(self, n_words: int = _LABEL_WORDS) -> str:
        """Say how many documents enter, and what they are about."""
        n = len(self.peak.rows)
        verb = ("enters" if n == 1 else "enter") + " last" * self.peak.is_last
        return f"{n:,} {verb}: {', '.join(self.words[:n_words])}".removesuffix(": ")


def named_peaks(streams: Streams, documents: IndexedCorpus | None) -> list[NamedPeak]:
    """Find a bundle's peaks, and name them if the searched documents are given."""
    return [
        NamedPeak(
            peak,
            documents.distinctive_words(peak.rows, _MOST_WORDS) if documents else (),
        )
        for peak in peaks_of(streams)
    ]


def peak_marks(
    peaks: Sequence[NamedPeak], colours: Mapping[int, str]
) -> tuple[Points, list[Name]]:
    """Return a ring on each peak, and a label in its stream's colour."""
    names = [
        Name(
            own.label(),
            own.peak.step,
            own.peak.height,
            colour=colours.get(own.peak.stream, _GREY),
            key=number,
            is_pinned=own.peak.is_last,
            brief=own.label(n_words=1),
        )
        for number, own in enumerate(peaks)
    ]
    x, y = np.array([(name.x, name.y) for name in names]).reshape(-1, 2).T
    look: dict[str, Any] = {"colour": palette.PAPER, "width": 1.5, "role": "peak"}
    return Points(x, y, 3, palette.INK, **look), names


def median_marks(steps: Ints, median: Floats, number: int) -> list[Mark]:
    """Return a group's median trace, whose dashes tell it apart without its colour."""
    return [
        Polyline(steps, median, colour=palette.PAPER, width=4.5),
        Polyline(steps, median, colour=palette.group_colour(number), width=2.5),
        Polyline(steps, median, width=1, dashes=dashes_of(number)),
    ]


def dashes_of(number: int) -> str:
    """Return the dashes of a group's median trace."""
    return DASHES[number % len(DASHES)]


def stranger_marks(band: pd.DataFrame) -> list[Mark]:
    """Return the result of `Search.band` as an area, darker from the median on."""
    steps = band.index.to_numpy()
    low, median, high = band.to_numpy().T
    colour = palette.STRANGER_COLOUR
    return [
        Band(steps, low, high, colour=colour, opacity=0.13, label=STRANGERS_KEY.label),
        Band(steps, median, high, colour=colour, opacity=0.1),
        Polyline(steps, low, colour=colour, opacity=0.8, dashes="dashed"),
    ]


class BundleMarks:
    """The marks of a bundle. Each distinct stretch of a trajectory is drawn once.

    Attributes
    ----------
    steps, values, offsets : ndarray
        The data of all its `Curves`. A run's values end where it joins another run.
    """

    def __init__(self, streams: Streams, statistic: str) -> None:
        self._streams = streams
        self._statistic = statistic
        bundle = streams.bundle
        lengths = np.zeros(len(bundle), dtype=int)
        np.maximum.at(lengths, streams.pieces[:, 0], streams.pieces[:, 2] + 1)
        runs = zip(getattr(bundle, statistic), lengths, strict=True)
        self.steps = bundle.steps
        self.values = np.concatenate([values[:length] for values, length in runs])
        self.offsets = np.cumsum(lengths) - lengths

    def background(self, coloured: Collection[int] = ()) -> list[Mark]:
        """Return the band of 98% of the runs, their median, and the minor streams."""
        bands = self._streams.bundle.bands(statistic=self._statistic)
        low, median, high = bands.to_numpy().T
        stream = self._streams.stream
        is_minor = (stream >= MOST_BUNCHES) & ~np.isin(stream, list(coloured))
        minor = self._streams.pieces[is_minor]
        return [
            Band(
                self.steps, low, high, colour=_GREY, opacity=0.1, label="1–99% of runs"
            ),
            self._curves(minor, colour=_GREY, opacity=0.3, role="run"),
            Polyline(self.steps, median, colour=_GREY, dashes="dotted"),
        ]

    def foreground(
        self,
        colours: Mapping[int, str],
        runs: Sequence[int],
        dashes: Mapping[int, str] | None = None,
    ) -> list[Mark]:
        """Return the other streams, some of them in `colours`, and the picked runs."""
        streams = self._streams
        # The larger a stream, the later it is drawn.
        numbers = sorted({COMMON, *range(MOST_BUNCHES), *colours}, reverse=True)
        major = [
            self._curves(
                pieces,
                colour=colours.get(number, _GREY),
                dashes=(dashes or {}).get(number, "solid"),
                role="run",
            )
            for number in numbers
            if len(pieces := streams.pieces[streams.stream == number])
        ]
        if not len(runs):
            return [*major]
        picked = streams.taken_by(np.array(runs))
        is_heavy = self._widths(picked) >= _HAIRLINE
        # A heavy stream would hide the halo of a few runs, so those go on top.
        halo = self._curves(picked[is_heavy], _HALO, colour=_SELECTED, opacity=0.8)
        opacity = np.clip(_PICKED_INK / np.sqrt(len(runs)), 0.1, 0.9)
        thin = self._curves(picked[~is_heavy], colour=_SELECTED, opacity=opacity)
        return [halo, *major, thin]

    def _widths(self, pieces: Ints) -> Floats:
        share = pieces[:, 3] / len(self._streams.bundle)
        return np.asarray(_THINNEST + (_THICKEST - _THINNEST) * np.sqrt(share))

    def _curves(self, pieces: Ints, wider: float = 0, **look: Any) -> Curves:
        widths = self._widths(pieces)
        widths = np.where(widths < _HAIRLINE, 1, widths) + wider
        run, first, last, _ = pieces.T
        data = self.steps, self.values, self.offsets
        return Curves(*data, run, first, last, width=widths, **look)


def envelope_marks(envelopes: pd.DataFrame) -> list[Mark]:
    """Return simulated envelopes, as dashed curves with one label."""
    steps = envelopes.index.to_numpy()
    return [
        Polyline(steps, curve, dashes="dashed", label=None if at else "envelopes")
        for at, curve in enumerate(envelopes.to_numpy().T)
    ]


def cursor_at(step: float) -> Rule:
    """Return the mark of a step."""
    return Rule(Line(math.inf, step), role="cursor")


def step_title(result: Bundle | Search) -> str:
    """Return the title of the axis of steps."""
    return palette.STEP + ("" if result.exact else " (grown in batches)")
