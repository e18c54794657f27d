"""Words on a plot, which keep clear of each other."""

from __future__ import annotations

import math
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from corpuscope.figures.marks import POINTS_A_PIXEL, ZORDER, Mark, pixels_of
from corpuscope.figures.palette import on_white
from corpuscope.utils.checks import shortened

if TYPE_CHECKING:
    from matplotlib.axes import Axes

#: More doublings of the zoom than a plot allows.
DEEPEST = 99

_TYPE = 12  # The height of a name's letters, in pixels.
# Their mean width in heights, for a region and for a value. East Asian ones are square.
_LETTERS = (0.62, 0.55)
_MOST_LETTERS = 30
_ROOM = (10, 7)  # Kept free beside a name, and above and below it.
_SHIFTS = (0, -13, 13)  # Up or down, for a name whose own place is taken.
# Downward first, so that names placed from the top down keep their order.
_FAR_SHIFTS = (0, 20, 40, 60, -20, -40, -60)
_CALLOUT_ROWS = (10, 30, 50, 70)  # From the top of the plot.
_CALLOUT_SHIFTS = (0, 0.5, -0.5, 1, -1)  # Sideways, in the name's own widths.
_CALLOUT_SHARE = 0.25  # Of a plot's area. Callouts that would cover more are shortened.
_EDGE = 10  # From a name's middle to the top or the bottom of the plot.
_PADDING = 6  # Within the frame of a value's name.
_MOST_TAGS = 14  # Values named at once. More would hide the dots.


class Name(NamedTuple):
    """Words at a place: a region's, or with a `colour` those of a value."""

    text: str
    x: float
    y: float
    #: The fewest and the most doublings of the zoom at which it shows.
    zooms: tuple[int, int] = (0, DEEPEST)
    colour: str = ""
    #: What a script tells Python when it is pointed at. A name that has one is a
    #: callout, and stands at the top of the plot.
    key: int | None = None
    #: Whether it comes to the edge when its place is to the right of the view.
    is_pinned: bool = False
    #: Fewer words, for a small plot.
    brief: str = ""

    @property
    def shown(self) -> str:
        """The text, cut to a length that leaves room for others."""
        return shortened(self.text, _MOST_LETTERS)

    @property
    def width(self) -> float:
        """About how many pixels `shown` takes."""
        is_wide = (unicodedata.east_asian_width(own) in "WF" for own in self.shown)
        letter = _LETTERS[bool(self.colour)]
        letters = sum(1 if wide else letter for wide in is_wide)
        return _TYPE * letters + _PADDING * bool(self.colour)


#: A name with its pixels from the top left corner.
Placed: TypeAlias = tuple[Name, float, float]


@dataclass(frozen=True, eq=False)
class Names(Mark):
    """Names, of which those show that suit the zoom and cover no earlier one."""

    names: Sequence[Name]
    #: The width of the whole plot, against which the zoom is measured.
    span: float = 1
    #: Whether each may stand well off its place, with a line to it.
    has_leaders: bool = False

    def for_browser(self) -> dict[str, Any]:
        """Return what the script needs to choose and draw them."""
        names = [
            self._described(own)
            | {"brief": self._described(_in_brief(own)) if own.brief else None}
            for own in self.names
        ]
        rules = {
            "type": _TYPE,
            "room": _ROOM,
            "edge": _EDGE,
            "most_tags": _MOST_TAGS,
            "least_area": self._least_area(),
        }
        return super().for_browser() | rules | {"names": names}

    def _described(self, name: Name) -> dict[str, Any]:
        drawn = {"text": name.shown, "width": name.width, "tries": self._tries(name)}
        return name._asdict() | drawn

    def _least_area(self) -> float:
        """Return the square pixels of the smallest plot that shows names in full."""
        length = sum(own.width + _ROOM[0] for own in self.names if own.brief)
        return length * (_TYPE + _ROOM[1]) / _CALLOUT_SHARE

    def _tries(self, name: Name) -> list[tuple[float, float]]:
        """Return the pixels rightward and downward at which to try a name, in order."""
        if name.key is not None:
            return [
                (by * name.width, v) for v in _CALLOUT_ROWS for by in _CALLOUT_SHIFTS
            ]
        return [(0, by) for by in (_FAR_SHIFTS if self.has_leaders else _SHIFTS)]

    def placed(
        self, limits: Sequence[float], width: float, height: float
    ) -> list[Placed]:
        """Return the names that show. `names.js` chooses by the same rules."""
        left, right, bottom, top = limits
        zoom = max(round(math.log2(self.span / (right - left))), 0)
        tags: set[str] = set()
        placed: list[Placed] = []
        is_small = width * height < self._least_area()
        for name in map(_in_brief, self.names) if is_small else self.names:
            u = width * (name.x - left) / (right - left)
            v = height * (top - name.y) / (top - bottom)
            is_in_view = 0 <= u <= width and 0 <= v <= height
            is_in_view |= name.is_pinned and u > width
            if not is_in_view or not name.zooms[0] <= zoom <= name.zooms[1]:
                continue
            if name.colour and (len(tags) == _MOST_TAGS or name.text in tags):
                continue
            half = name.width / 2 + 1
            for du, dv in self._tries(name):
                across = min(max(min(u, width) + du, half), width - half)
                down = dv if name.key is not None else v + dv
                down = min(max(down, _EDGE), height - _EDGE)
                if not any(_overlap((name, across, down), other) for other in placed):
                    placed.append((name, across, down))
                    tags |= {name.text} if name.colour else set()
                    break
        return placed

    def draw(self, ax: Axes) -> None:
        """Draw them with matplotlib."""
        width, height = pixels_of(ax)
        left, right, bottom, top = limits = [*ax.get_xlim(), *ax.get_ylim()]
        for name, u, v in self.placed(limits, width, height):
            x = left + (right - left) * u / width
            y = top - (top - bottom) * v / height
            if self.has_leaders and name.x <= right:
                look: dict[str, Any] = {"scalex": False, "scaley": False, "lw": 0.5}
                ax.plot([name.x, x], [name.y, y], c="black", zorder=ZORDER, **look)
            edge = on_white(name.colour) or "none"
            box = {"boxstyle": "round,pad=0.15", "fc": "#fffe", "ec": edge}
            ax.text(
                x,
                y,
                f"{name.shown} →" if name.x > right else name.shown,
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


def _in_brief(name: Name) -> Name:
    return name._replace(text=name.brief or name.text)


def _overlap(first: Placed, second: Placed) -> bool:
    (name, u, v), (other, at, down) = first, second
    reach = (name.width + other.width) / 2 + _ROOM[0]
    return abs(u - at) <= reach and abs(v - down) <= _TYPE + _ROOM[1]
