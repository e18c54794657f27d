"""The marks of the map: a dot for each document, and the names over them."""

from __future__ import annotations

import math
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import numpy as np

from corpuscope.figures.marks import MOST_VECTOR_POINTS, POINTS_A_PIXEL, ZORDER, Mark
from corpuscope.figures.palette import on_white
from corpuscope.utils.typing import Floats, Ints

if TYPE_CHECKING:
    from matplotlib.axes import Axes

#: More doublings of the zoom than a plot allows.
DEEPEST = 99

_COLOUR_BITS = 5  # In the byte that `dots.js` reads. The level is above them.
# A dot's radius is this share of the side of the square that each would have.
_FILLING = 0.26
_RADII = (0.5, 3.5)
_POINTS_AN_INCH = 72
_TYPE = 12  # The height of a name's letters, in pixels.
# Their mean width in heights, for a region and for a value. East Asian ones are square.
_LETTERS = (0.62, 0.55)
_MOST_LETTERS = 30
_ROOM = (10, 7)  # Kept free beside a name, and above and below it.
_SHIFTS = (0, -13, 13)  # Up or down, for a name whose own place is taken.
_MOST_TAGS = 14  # Values named at once. More would hide the dots.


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
        for rows, colour, opacity, radius in self.batches(math.prod(_pixels_of(ax))):
            size = 2 * POINTS_A_PIXEL * radius
            plot(self.x[rows], self.y[rows], c=colour, alpha=opacity, ms=size, mew=0)


class Name(NamedTuple):
    """Words at a place: a region's, or with a `colour` those of a value."""

    text: str
    x: float
    y: float
    #: The fewest and the most doublings of the zoom at which it shows.
    zooms: tuple[int, int] = (0, DEEPEST)
    colour: str = ""

    @property
    def shown(self) -> str:
        """The text, cut to a length that leaves room for others."""
        is_short = len(self.text) <= _MOST_LETTERS
        return self.text if is_short else f"{self.text[: _MOST_LETTERS - 1]}…"

    @property
    def width(self) -> float:
        """About how many pixels `shown` takes."""
        is_wide = (unicodedata.east_asian_width(own) in "WF" for own in self.shown)
        letter = _LETTERS[bool(self.colour)]
        return _TYPE * sum(1 if wide else letter for wide in is_wide)


#: A name with its pixels from the top left corner.
Placed: TypeAlias = tuple[Name, float, float]


@dataclass(frozen=True, eq=False)
class Names(Mark):
    """Names, of which those show that suit the zoom and cover no earlier one."""

    names: Sequence[Name]
    #: The width of the whole map, against which the zoom is measured.
    span: float

    def for_browser(self) -> dict[str, Any]:
        """Return what the script needs to choose and draw them."""
        names = [
            own._asdict() | {"text": own.shown, "width": own.width}
            for own in self.names
        ]
        rules = {
            "type": _TYPE,
            "room": _ROOM,
            "shifts": _SHIFTS,
            "most_tags": _MOST_TAGS,
        }
        return super().for_browser() | rules | {"names": names}

    def placed(
        self, limits: Sequence[float], width: float, height: float
    ) -> list[Placed]:
        """Return the names that show. `names.js` chooses by the same rules."""
        left, right, bottom, top = limits
        zoom = max(round(math.log2(self.span / (right - left))), 0)
        tags: set[str] = set()
        placed: list[Placed] = []
        for name in self.names:
            u = width * (name.x - left) / (right - left)
            v = height * (top - name.y) / (top - bottom)
            is_in_view = 0 <= u <= width and 0 <= v <= height
            if not is_in_view or not name.zooms[0] <= zoom <= name.zooms[1]:
                continue
            if name.colour and (len(tags) == _MOST_TAGS or name.text in tags):
                continue
            u = min(max(u, name.width / 2), width - name.width / 2)
            for shift in _SHIFTS:
                down = min(max(v + shift, _TYPE), height - _TYPE)
                if not any(_overlap((name, u, down), other) for other in placed):
                    placed.append((name, u, down))
                    tags |= {name.text} if name.colour else set()
                    break
        return placed

    def draw(self, ax: Axes) -> None:
        """Draw them with matplotlib."""
        width, height = _pixels_of(ax)
        for name, u, v in self.placed([*ax.get_xlim(), *ax.get_ylim()], width, height):
            box = {
                "boxstyle": "round,pad=0.15",
                "fc": "#fffc",
                "ec": name.colour or "none",
            }
            ax.text(
                u / width,
                1 - v / height,
                name.shown,
                transform=ax.transAxes,
                color=on_white(self.colour),
                size=POINTS_A_PIXEL * _TYPE,
                weight="normal" if name.colour else "bold",
                bbox=box,
                ha="center",
                va="center",
                parse_math=False,
                in_layout=False,
            )


def by_zoom(levels: Sequence[Sequence[Name]]) -> list[Name]:
    """Have each list of names show at one doubling of the zoom, and the last beyond."""
    return [
        name._replace(zooms=(zoom, zoom if zoom + 1 < len(levels) else DEEPEST))
        for zoom, names in enumerate(levels)
        for name in names
    ]


def _overlap(first: Placed, second: Placed) -> bool:
    (name, u, v), (other, at, down) = first, second
    reach = (name.width + other.width) / 2 + _ROOM[0]
    return abs(u - at) <= reach and abs(v - down) <= _TYPE + _ROOM[1]


def _pixels_of(ax: Axes) -> tuple[float, float]:
    """Return the size of some axes, in the pixels in which marks are measured."""
    scale = _POINTS_AN_INCH / ax.figure.dpi / POINTS_A_PIXEL
    return scale * ax.bbox.width, scale * ax.bbox.height
