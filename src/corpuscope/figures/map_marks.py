"""The mark of the map: a dot for each document."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from corpuscope.figures.marks import (
    MOST_VECTOR_POINTS,
    POINTS_A_PIXEL,
    ZORDER,
    Mark,
    pixels_of,
)
from corpuscope.utils.typing import Floats, Ints

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_COLOUR_BITS = 5  # In the byte that `dots.js` reads. The level is above them.
# A dot's radius is this share of the side of the square that each would have.
_FILLING = 0.26
_RADII = (0.5, 3.5)


class Level(IntEnum):
    """How much a dot stands out. A higher level lies above a lower one."""

    FAINT = 0
    BEHIND = 1
    PLAIN = 2
    STRONG = 3


#: For each level: its opacity, and what is added to its radius.
LOOKS = ((0.16, 0.0), (0.4, 0.0), (0.8, 0.0), (1.0, 0.7))


@dataclass(frozen=True, eq=False)
class Dots(Mark):
    """Documents as dots, which grow as fewer are in view."""

    x: Floats
    y: Floats
    #: For each document, a position in `colours`, and its `Level`.
    layers: Ints
    colours: Sequence[str]
    levels: Ints

    def for_browser(self) -> dict[str, Any]:
        """Return what the script needs to draw it, with one byte for each dot."""
        packed = (self.levels << _COLOUR_BITS) + self.layers + 1  # Zero is for no dot.
        sizes = {"filling": _FILLING, "radii": _RADII}
        own = {"layers": packed, "levels": None, "looks": LOOKS}
        return super().for_browser() | sizes | own

    def batches(self, area: float) -> list[tuple[Ints, str, float, float]]:
        """Return rows with their colour, opacity and radius, from the bottom up."""
        radius = np.clip(_FILLING * math.sqrt(area / len(self.x)), *_RADII)
        return [
            (rows, colour, opacity, radius + extra)
            for level, (opacity, extra) in enumerate(LOOKS)
            for layer, colour in enumerate(self.colours)
            if len(
                rows := np.flatnonzero((self.levels == level) & (self.layers == layer))
            )
        ]

    def draw(self, ax: Axes) -> None:
        """Draw it with matplotlib."""
        is_crowd = len(self.x) > MOST_VECTOR_POINTS
        plot = partial(ax.plot, marker="o", ls="", rasterized=is_crowd, zorder=ZORDER)
        for rows, colour, opacity, radius in self.batches(math.prod(pixels_of(ax))):
            size = 2 * POINTS_A_PIXEL * radius
            plot(self.x[rows], self.y[rows], c=colour, alpha=opacity, ms=size, mew=0)
