"""The map as the HTML report shows it, in pixels."""

from typing import NamedTuple

import numpy as np

from corpuscope.figures.legends import Key
from corpuscope.figures.name_marks import Names, Placed
from corpuscope.findings.maps import colour_schemes
from corpuscope.findings.maps.layout import Layout
from corpuscope.findings.maps.regions import regions_of
from corpuscope.findings.summary import Summary
from corpuscope.utils.sampling import sample
from corpuscope.utils.typing import Ints, Labels

_SIZE = np.array([720, 540])
_MARGIN = 8
# A larger collection is shown by a sample, so that the page stays small and quick.
_MOST_DOTS = 15_000


class PrintedMap(NamedTuple):
    """What the template draws."""

    width: int
    height: int
    #: From the bottom up: whole pixels, with their colour, opacity and radius.
    batches: list[tuple[list[list[int]], str, float, float]]
    names: list[Placed]
    keys: list[Key]
    n_shown: int
    n_earlier: int


def printed_map(summary: Summary) -> PrintedMap:
    """Return the map by category. A batch is shown on the trusted documents' map."""
    audit = summary.audit
    rng = np.random.default_rng(audit.seed)
    corpus, earlier = audit.corpus, audit.trusted
    rows = sample(len(corpus), _MOST_DOTS, rng)
    if len(rows) < len(corpus):
        corpus = corpus.cut(rows)
    if earlier is not None and len(earlier) > _MOST_DOTS:
        earlier = earlier.cut(sample(len(earlier), _MOST_DOTS, rng))
    layout = Layout(corpus, audit.seed, earlier)
    layout.finish()
    regions = regions_of(layout)
    if earlier is not None:
        scheme = colour_schemes.by_novelty(layout)
    elif summary.corpus.categories:
        scheme = colour_schemes.by_category(corpus, _outcomes(summary, rows), layout)
    else:
        scheme = colour_schemes.by_region(regions, layout)

    low, high = layout.points.min(axis=0), layout.points.max(axis=0)
    room = np.maximum(high - low, 1) * _MARGIN / _SIZE
    (left, bottom), (right, top) = low - room, high + room
    shares = (layout.points - [left, top]) / [right - left, bottom - top]
    pixels = (shares * _SIZE).round().astype(int)
    x, y = layout.points.T
    dots = scheme.dots(x, y)
    batches = [
        (np.unique(pixels[rows], axis=0).tolist(), colour, opacity, radius)
        for rows, colour, opacity, radius in dots.batches(_SIZE.prod())
    ]
    names = Names([*regions.names, *scheme.names], right - left)
    width, height = _SIZE.tolist()
    return PrintedMap(
        width,
        height,
        batches,
        names.placed([left, right, bottom, top], width, height),
        [] if scheme.names else scheme.keys(layout),
        len(corpus),
        len(layout.points) - len(corpus),
    )


def _outcomes(summary: Summary, rows: Ints) -> dict[int, Labels | None]:
    """Return what a review has made of some rows' labels, by position among them."""
    given, present = summary.audit.corpus.labels, summary.corpus.labels
    return {
        at: None if summary.is_dropped[row] else present[row]
        for at, row in enumerate(rows.tolist())
        if summary.is_dropped[row] or present[row] != given[row]
    }
