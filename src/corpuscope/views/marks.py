"""A user's own bqplot marks, drawn again for a static figure."""

from __future__ import annotations

import warnings
from itertools import cycle
from typing import TYPE_CHECKING, Any

import bqplot
import numpy as np

if TYPE_CHECKING:
    from matplotlib.axes import Axes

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


def draw_marks(ax: Axes, marks: list[Any], scales: dict[str, Any]) -> None:
    """Draw the visible marks, and warn of any that cannot be drawn."""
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
