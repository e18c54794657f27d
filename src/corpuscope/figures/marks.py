"""The marks of a plot: what is drawn, in the data's units, and how it looks.

A plot describes its marks once. `draw` puts a mark on matplotlib's axes, and
`views/core/marks.js` puts it on a canvas. Widths and radii are in pixels.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from corpuscope.category.lines import Line
from corpuscope.figures.palette import INK, PAPER, on_white
from corpuscope.utils.typing import Bools, Floats, Ints

if TYPE_CHECKING:
    from matplotlib.axes import Axes

#: The bits of `Cloud.sides`.
POSITIVE = 1
TEST = 2

POINTS_A_PIXEL = 0.6
POINTS_AN_INCH = 72
_DASHES = {
    "solid": "-",
    "dashed": "--",
    "dotted": ":",
    "dash and dot": "-.",
    "long": (0, (8, 2)),
}
#: They tell groups and bunches apart in greyscale.
DASHES = tuple(_DASHES)
ZORDER = 1  # The same for all marks, so that a later one covers an earlier one.
# More points than this make an SVG or a PDF slow to open, and become pixels in it.
MOST_VECTOR_POINTS = 5000
_MOST_SKETCHED = 100  # Curves of one mark, in a thumbnail.
_SELECTED = 128  # The bit that `cloud.js` reads in a point's layer.
# A dot's radius is the first value, less the second for each power of ten of dots.
_DOT_RADIUS = 5.2
_DOT_SHRINKING = 0.9
_RING_GAP = 2.5  # Between a dot and its ring.
_MOST_NUMBERED = 16  # Boxes across a static figure whose numbers still fit.
_DARK = 0.62  # From this opacity on, a box's number is white.


@dataclass(frozen=True, eq=False, kw_only=True)
class Mark:
    """What all marks have."""

    colour: str = INK
    width: Any = 1.0
    opacity: Any = 1.0
    dashes: str = "solid"
    #: Its entry in a static figure's legend, if it has one.
    label: str | None = None
    #: A name by which a script finds it, to move it or to tell what is pointed at.
    role: str = ""

    def draw(self, ax: Axes) -> None:
        """Draw it with matplotlib."""
        raise NotImplementedError

    def for_browser(self) -> dict[str, Any]:
        """Return what the script needs to draw it."""
        return dict(vars(self))

    def sketched(self) -> Self:
        """Return a version that is quick to draw, for a thumbnail."""
        return self

    def _style(self) -> dict[str, Any]:
        return {
            "color": on_white(self.colour),
            "linewidth": POINTS_A_PIXEL * self.width,
            "linestyle": _DASHES[self.dashes],
            "alpha": self.opacity,
            "label": self.label,
            "zorder": ZORDER,
        }


@dataclass(frozen=True, eq=False)
class Polyline(Mark):
    """One curve, from left to right."""

    x: Floats | Ints
    y: Floats | Ints

    def draw(self, ax: Axes) -> None:
        """Draw it with matplotlib."""
        ax.plot(self.x, self.y, **self._style())


@dataclass(frozen=True, eq=False)
class Curves(Mark):
    """Many curves over the same `x`. Their `width` may be one for each.

    Curve number `row` has the height ``scale * y[offsets[row] + k]`` at ``x[k]``.
    """

    x: Ints
    y: Floats | Ints
    offsets: Ints
    #: The curves to draw.
    rows: Ints
    #: The first and the last position in `x` of each of them. By default, all of `x`.
    first: Ints | None = None
    last: Ints | None = None
    scale: float = 1.0
    #: Whether they are hairlines by the thousand, which a canvas draws pixel by pixel.
    is_dense: bool = False

    def draw(self, ax: Axes) -> None:
        """Draw them with matplotlib."""
        from matplotlib.collections import LineCollection  # Slow to import.

        n = len(self.rows)
        firsts = np.zeros(n, dtype=int) if self.first is None else self.first
        lasts = np.full(n, len(self.x) - 1) if self.last is None else self.last
        lines = []
        for row, first, last in zip(self.rows, firsts, lasts, strict=True):
            at = np.arange(first, last + 1)
            heights = self.scale * self.y[self.offsets[row] + at]
            lines.append(np.column_stack([self.x[at], heights]))
        if lines:
            ax.add_collection(LineCollection(lines, **self._style()))

    def sketched(self) -> Self:
        """Return a sample of dense curves, each as dark as those it stands for."""
        if not self.is_dense:
            return self
        stride = 1 + len(self.rows) // _MOST_SKETCHED
        opacity = 1 - (1 - self.opacity) ** stride
        return replace(self, rows=self.rows[::stride], opacity=opacity)


@dataclass(frozen=True, eq=False)
class Band(Mark):
    """The area between two curves."""

    x: Floats | Ints
    low: Floats
    high: Floats

    def draw(self, ax: Axes) -> None:
        """Draw it with matplotlib."""
        area = ax.fill_between(self.x, self.low, self.high, **self._style())
        area.set_linewidth(0)


@dataclass(frozen=True, eq=False)
class Rule(Mark):
    """A straight line across the whole plot."""

    line: Line

    def draw(self, ax: Axes) -> None:
        """Draw it with matplotlib."""
        slope, intercept = self.line
        if math.isinf(slope):
            ax.axvline(intercept, **self._style())
        else:
            ax.axline((0, intercept), slope=slope, **self._style())


@dataclass(frozen=True, eq=False)
class Points(Mark):
    """Circles of one size. Those with an `edge` are few, and lie above the canvas."""

    x: Floats | Ints
    y: Floats
    radius: float
    #: The colour of an outline of `width`. With a `colour` of "none", they are rings.
    edge: str = "none"

    def draw(self, ax: Axes) -> None:
        """Draw them with matplotlib."""
        style = self._style()
        style |= {
            "linestyle": "",
            "mew": style["linewidth"],
            "mec": on_white(self.edge),
        }
        ax.plot(self.x, self.y, "o", ms=2 * POINTS_A_PIXEL * self.radius, **style)


@dataclass(frozen=True, eq=False)
class Cloud(Mark):
    """Documents as dots, however many. Those that a `line` gets wrong are crosses."""

    x: Floats
    y: Floats
    #: For each document, a position in `colours`.
    layers: Ints
    #: The last is the selection's.
    colours: Sequence[str]
    selected: Bools
    #: Whether the selected are ringed. Otherwise they take the selection's colour.
    ringed: bool = True
    line: Line | None = None
    #: `POSITIVE` and `TEST` for the documents that the line judges, which come first.
    sides: Ints | None = None
    #: For a static figure's legend: what a layer's dots are, and what its crosses are.
    names: Sequence[tuple[str, str]] = ()
    #: A dot's radius is at most this, and less if there are many.
    largest: float = 4

    @property
    def radius(self) -> float:
        """The radius of a dot."""
        shrunk = _DOT_RADIUS - _DOT_SHRINKING * math.log10(len(self.x) + 1)
        return float(np.clip(shrunk, 1, self.largest))

    def for_browser(self) -> dict[str, Any]:
        """Return what the script needs to draw it, with one byte for each dot."""
        layers = self.layers.astype(np.uint8) + np.uint8(_SELECTED) * self.selected
        packed = {"layers": layers, "selected": None, "radius": self.radius}
        return super().for_browser() | packed

    def draw(self, ax: Axes) -> None:
        """Draw it with matplotlib."""
        is_wrong = np.zeros(len(self.x), dtype=bool)
        if self.line is not None and self.sides is not None:
            n = len(self.sides)
            accepted = self.line.accepts(self.x[:n], self.y[:n])
            is_wrong[:n] = accepted != (self.sides & POSITIVE > 0)
        is_above = self.selected & (not self.ringed)
        for kind, (marker, among) in enumerate([(".", ~is_wrong), ("x", is_wrong)]):
            for layer, colour in enumerate(self.colours):
                name = self.names[layer][kind] if layer < len(self.names) else None
                style: dict[str, Any] = {
                    "marker": marker,
                    "color": colour,
                    "label": name,
                }
                # In greyscale, the rest is told from the category by being hollow.
                style |= {"mfc": "none", "mew": 0.5} if layer == kind == 0 else {}
                shown = among & (self.layers == layer) & ~is_above
                self._plot(ax, shown, self.radius, style)
        for marker, among in ((".", ~is_wrong), ("x", is_wrong)):
            style = {"marker": marker, "color": self.colours[-1]}
            self._plot(ax, among & is_above, self.radius + 1, style)
        if self.ringed:
            style = {"marker": "o", "color": self.colours[-1], "label": "selected"}
            self._plot(
                ax, self.selected, self.radius + _RING_GAP, style | {"mfc": "none"}
            )

    def _plot(
        self, ax: Axes, shown: Bools, radius: float, style: dict[str, Any]
    ) -> None:
        style = style | {"color": on_white(style["color"])}
        if shown.any():
            ax.plot(
                self.x[shown],
                self.y[shown],
                linestyle="",
                ms=2 * POINTS_A_PIXEL * radius,
                zorder=ZORDER,
                rasterized=len(self.x) > MOST_VECTOR_POINTS,
                **style,
            )


@dataclass(frozen=True, eq=False)
class HeatMap(Mark):
    """Values on an even grid, with a row of them for each of `y`."""

    x: Floats
    y: Floats
    values: Floats

    def colours(self, values: Floats) -> Floats:
        """Return the red, green, blue and alpha of some values, from 0 to 1."""
        from matplotlib import colormaps, colors  # Slow to import.

        shares = colors.Normalize(self.values.min(), self.values.max())(values)
        return np.asarray(colormaps["viridis"](shares))

    def for_browser(self) -> dict[str, Any]:
        """Return the grid, with its pixels from the top row down."""
        pixels = (255 * self.colours(self.values[::-1])).astype(np.uint8)
        return {"x": self.x, "y": self.y, "pixels": pixels}

    def draw(self, ax: Axes) -> None:
        """Draw it with matplotlib, beside a colour bar that has its label."""
        mesh = ax.pcolormesh(self.x, self.y, self.values, rasterized=True)
        mesh.set(cmap="viridis", zorder=ZORDER)
        ax.figure.colorbar(mesh, label=self.label)


@dataclass(frozen=True, eq=False)
class Boxes(Mark):
    """Squares, by their top left corners. Their `opacity` may be one for each."""

    x: Ints
    y: Ints
    size: Ints
    #: Whether they are filled, or else outlined.
    is_filled: bool = True
    #: Written in them, where there is room.
    numbers: Ints | None = None

    def for_browser(self) -> dict[str, Any]:
        """Return what the script needs to draw them."""
        return super().for_browser() | {"dark": _DARK}

    def draw(self, ax: Axes) -> None:
        """Draw them with matplotlib."""
        from matplotlib.collections import PolyCollection  # Slow to import.

        if not len(self.x):
            return
        corners = np.array([[0, 0], [1, 0], [1, -1], [0, -1]])
        origins = np.column_stack([self.x, self.y])[:, None]
        boxes = PolyCollection(list(origins + self.size[:, None, None] * corners))
        boxes.set(**self._style())
        (boxes.set_edgecolor if self.is_filled else boxes.set_facecolor)("none")
        ax.add_collection(boxes)
        if self.numbers is not None and np.ptp(ax.get_xlim()) <= _MOST_NUMBERED:
            self._write_numbers(ax, self.numbers)

    def _write_numbers(self, ax: Axes, numbers: Ints) -> None:
        is_dark = np.broadcast_to(self.opacity, len(numbers)) > _DARK
        for at, number in enumerate(numbers):
            half = self.size[at] / 2
            ax.text(
                self.x[at] + half,
                self.y[at] - half,
                f"{number:,}",
                color=on_white(PAPER if is_dark[at] else INK),
                size="x-small",
                ha="center",
                va="center",
                clip_on=True,
            )


def pixels_of(ax: Axes) -> tuple[float, float]:
    """Return the size of some axes, in the pixels in which marks are measured."""
    scale = POINTS_AN_INCH / ax.figure.dpi / POINTS_A_PIXEL
    return scale * ax.bbox.width, scale * ax.bbox.height


def draw_marks(ax: Axes, marks: Iterable[Mark]) -> None:
    """Draw marks with matplotlib, from the bottom up."""
    for mark in marks:
        mark.draw(ax)
