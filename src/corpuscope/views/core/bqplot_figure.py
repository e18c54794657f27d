"""A plot's bqplot figure: its axes, its zoom, and the marks that a user adds."""

from __future__ import annotations

import math
import warnings
from collections.abc import Sequence
from itertools import cycle
from typing import TYPE_CHECKING, Any

import bqplot
import numpy as np
import traitlets

from corpuscope.utils.bidi import isolated

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Pixels around the data, for tick labels as long as "-0.035" and for the titles. The
# style sheet lays the y axis's title above it, where no tick label can reach it.
_MARGIN = {"left": 42, "right": 12, "top": 21, "bottom": 35}
_PLACES = {
    "x": {"side": "bottom", "label_offset": "30px"},
    "y": {"side": "left", "label_offset": "10px", "label_location": "end"},
}
_TICK_FORMAT = ",.7~g"  # bqplot's own turns to long exponents at a deep zoom.

_POINTS_A_PIXEL = 0.75
_ON_TOP = 3  # matplotlib draws lines at 2.
_DASHES = {"solid": "-", "dashed": "--", "dotted": ":", "dash_dotted": "-."}
_MARKERS = {
    "cross": "P",
    "plus": "+",
    "diamond": "D",
    "square": "s",
    "triangle-up": "^",
    "triangle-down": "v",
}
_ALIGNMENTS = {"start": "left", "middle": "center", "end": "right"}


class _Limit(traitlets.CFloat):  # type: ignore[type-arg]
    """One end of a scale. The canvas cannot follow bqplot's guess for a missing one."""

    def validate(self, obj: Any, value: Any) -> float:
        if value is None:
            return float(obj._home[self.name])
        if not math.isfinite(limit := super().validate(obj, value)):
            raise ValueError(f"A scale's {self.name} must be finite, not {value}.")
        return float(limit)


class Scale(bqplot.LinearScale):  # type: ignore[misc]
    """A scale that always has both limits. Setting one to None resets it."""

    # An echo would arrive during the next turn of the wheel, and undo it.
    min = _Limit().tag(sync=True, echo_update=False)
    max = _Limit().tag(sync=True, echo_update=False)
    # The canvas follows the limits alone, so nothing else may move the marks.
    allow_padding = traitlets.Bool(False, read_only=True).tag(sync=True)
    reverse = traitlets.Bool(False, read_only=True).tag(sync=True)

    def __init__(self, low: float, high: float) -> None:
        self._home = {"min": low, "max": high}
        super().__init__(min=low, max=high)

    def set_home(self, low: float, high: float, *, go: bool) -> None:
        """Take the range to return to whenever a limit is set to None."""
        self._home = {"min": low, "max": high}
        if go:
            with self.hold_sync():
                self.min = low
                self.max = high


class Frame:
    """A figure with two axes. Limits are listed as left, right, bottom and top."""

    def __init__(self, home: Sequence[float], titles: Sequence[str]) -> None:
        self.home = home
        self._titles = titles
        self.scales = {"x": Scale(*home[:2]), "y": Scale(*home[2:])}
        self._axes = [
            bqplot.Axis(
                scale=self.scales[name],
                label=isolated(title),
                grid_lines="none",
                tick_format=_TICK_FORMAT,
                **place,
            )
            for (name, place), title in zip(_PLACES.items(), titles, strict=True)
        ]
        self._axes[1].orientation = "vertical"  # bqplot 0.12 does not go by the side.
        self.figure = bqplot.Figure(
            axes=self._axes, fig_margin=_MARGIN, padding_x=0, padding_y=0
        )

    @property
    def limits(self) -> list[float]:
        """What is in view."""
        x: Any = self.scales["x"]
        y: Any = self.scales["y"]
        return [x.min, x.max, y.min, y.max]

    def show(
        self, home: Sequence[float], titles: Sequence[str], *, keep_zoom: bool
    ) -> None:
        """Set the opening limits and titles. A user's own stay until these change."""
        if home != self.home:
            go = not keep_zoom or self.limits == self.home
            self.scales["x"].set_home(*home[:2], go=go)
            self.scales["y"].set_home(*home[2:], go=go)
        if titles != self._titles:
            for axis, title in zip(self._axes, titles, strict=True):
                axis.label = isolated(title)
        self.home = home
        self._titles = titles

    def hide_axes(self, margin: dict[str, int]) -> None:
        """Leave the margins to a plot that writes names there."""
        for axis in self._axes:
            axis.visible = False
            axis.tick_values = [0]  # bqplot lays out hidden ticks too, in each frame.
        self.figure.fig_margin = margin

    def name_ticks(self, names: dict[int, str]) -> None:
        """Give the x axis these ticks, each with its words."""
        axis = self._axes[0]
        with axis.hold_sync():
            axis.tick_values = list(names)
            axis.tick_labels = names

    @property
    def titles(self) -> list[str]:
        """The axes' titles."""
        return [axis.label for axis in self._axes]


def draw_user_marks(ax: Axes, marks: list[Any], scales: dict[str, Any]) -> None:
    """Draw a user's marks with matplotlib, and warn of any that cannot be drawn."""
    painters = {bqplot.Lines: _lines, bqplot.Scatter: _scatter, bqplot.Label: _labels}
    for mark in marks:
        if not mark.visible:
            continue
        kind = next((kind for kind in painters if isinstance(mark, kind)), None)
        if kind is not None and all(mark.scales.get(k) is v for k, v in scales.items()):
            painters[kind](ax, mark)
        else:
            warnings.warn(
                f"The figure lacks your {type(mark).__name__} mark. Only Lines, "
                "Scatter and Label marks on the view's scales are drawn.",
                stacklevel=4,
            )


def _colours(mark: Any) -> cycle[str]:
    from matplotlib.colors import is_color_like  # Slow to import.

    known = [colour if is_color_like(colour) else "black" for colour in mark.colors]
    return cycle(known or ["black"])


def _lines(ax: Axes, mark: Any) -> None:
    curves = zip(cycle(np.atleast_2d(mark.x)), np.atleast_2d(mark.y), _colours(mark))
    for x, y, colour in curves:
        ax.plot(
            x[: len(y)],
            y[: len(x)],
            color=colour,
            lw=_POINTS_A_PIXEL * mark.stroke_width,
            ls=_DASHES[mark.line_style],
            zorder=_ON_TOP,
        )


def _scatter(ax: Axes, mark: Any) -> None:
    if points := list(zip(mark.x, mark.y, _colours(mark), strict=False)):
        x, y, colours = zip(*points, strict=True)
        ax.scatter(
            x,
            y,
            s=_POINTS_A_PIXEL**2 * mark.default_size,
            facecolors=colours if mark.fill else "none",
            edgecolors=colours,
            marker=_MARKERS.get(mark.marker, "o"),
            zorder=_ON_TOP,
        )


def _labels(ax: Axes, mark: Any) -> None:
    texts = () if mark.text is None else mark.text
    offset = _POINTS_A_PIXEL * np.array([mark.x_offset, -mark.y_offset])
    for x, y, text, colour in zip(mark.x, mark.y, texts, _colours(mark), strict=False):
        ax.annotate(
            str(text),
            (x, y),
            tuple(offset),
            textcoords="offset points",
            color=colour,
            size=_POINTS_A_PIXEL * mark.default_size,
            ha=_ALIGNMENTS[mark.align],
            va="center",
            parse_math=False,
            in_layout=False,
        )
