"""What surrounds a static figure's data: its axes' titles, and its legend."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from corpuscope.figures.marks import POINTS_AN_INCH
from corpuscope.figures.palette import on_white
from corpuscope.utils.checks import shortened

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Key(NamedTuple):
    """An entry of a legend. Its sign is one of the characters in `_SIGNS`."""

    label: str
    colour: str
    sign: str


_SIGNS: dict[str, dict[str, Any]] = {
    "●": {"marker": "o", "ls": ""},
    "○": {"marker": "o", "ls": "", "mfc": "none"},
    "■": {"marker": "s", "ls": ""},
    "□": {"marker": "s", "ls": "", "mfc": "none"},
    "✕": {"marker": "x", "ls": ""},
    "—": {},
    "▬": {"lw": 3},
    "╌": {"ls": "--"},
    "┄": {"ls": ":"},
}
# In heights of the legend's type: the mean letter, and an entry's sign with its gaps.
_LETTER = 0.55
_SIGN = 2.6
_INTO_MARGINS = 1.12
_LONGEST_LABEL = 34
_NARROW_INCHES = 3.2  # A narrower plot, as in a journal's column, has smaller type.
_MOST_KEYS = 24
_LABEL_SPACING = 1.3  # Between labels beside a plot, in heights of their type.


def titled(ax: Axes | None, x: str, y: str) -> Axes:
    """Return axes with their titles, making a figure if there is none."""
    if ax is None:
        from matplotlib import pyplot  # Importing it picks a backend.

        _, ax = pyplot.subplots(figsize=(6, 4), layout="constrained")
    ax.set_xlabel(x, parse_math=False)
    ax.set_ylabel(y, parse_math=False)
    if ax.bbox.width < _NARROW_INCHES * ax.figure.dpi:
        ax.tick_params(labelsize="small")
        ax.xaxis.label.set_fontsize("small")
        ax.yaxis.label.set_fontsize("small")
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def add_legend(ax: Axes, keys: Sequence[Key] | None = None) -> None:
    """Add a legend of `keys`, or of the labelled artists, where it covers no data."""
    from matplotlib.lines import Line2D  # Slow to import.
    from matplotlib.transforms import ScaledTranslation

    handles: list[Any]
    if keys is None:
        handles, labels = ax.get_legend_handles_labels()
    else:
        # matplotlib hides a label that starts with "_".
        labels = [f" {key.label}" for key in keys]
        handles = [
            Line2D([], [], color=on_white(colour), **_SIGNS[sign])
            for _, colour, sign in keys
        ]
    if not handles:
        return
    if len(handles) > _MOST_KEYS:
        handles[_MOST_KEYS - 1 :] = [Line2D([], [], ls="")]
        labels[_MOST_KEYS - 1 :] = [f" and {len(labels) - _MOST_KEYS + 1:,} more"]
    labels = [shortened(label, _LONGEST_LABEL) for label in labels]
    figure: Any = ax.figure
    place: dict[str, Any] = {"loc": "best"}
    # A user's figure has room for it outside the axes only with a layout engine.
    if keys is not None or figure.get_layout_engine() is not None:
        # It hangs under the x axis's ticks and title, however long they are.
        bottom = (ax.xaxis.get_tightbbox() or ax.bbox).y0
        inches = (bottom - ax.bbox.y0) / figure.dpi
        drop = ScaledTranslation(0, inches, figure.dpi_scale_trans)
        width, _ = _size_in_type(ax)
        if len(figure.axes) == 1:  # It may reach into the margins.
            width *= _INTO_MARGINS
        place = {
            "loc": "upper center",
            "bbox_to_anchor": (0.5, 0),
            "bbox_transform": ax.transAxes + drop,
            "ncols": _most_columns(labels, width),
            "frameon": False,
        }
    place |= {"handlelength": 1.6, "handletextpad": 0.4, "columnspacing": 1}
    legend = ax.legend(handles, labels, fontsize="small", **place)
    for text in legend.get_texts():
        text.set_parse_math(False)  # Users' names are never mathematics.


def label_ends(ax: Axes, heights: Sequence[tuple[float, str]]) -> None:
    """Write words beside the right ends of some curves, moved apart where they meet."""
    lay_out(ax)
    bottom, top = ax.get_ylim()
    _, height = _size_in_type(ax)
    ordered = sorted(heights, reverse=True)
    spacing = min(_LABEL_SPACING / height, 1 / max(len(ordered), 1))
    place = 1 + spacing
    for at, (y, words) in enumerate(ordered, 1):
        lowest = spacing * (len(ordered) - at)  # It leaves room for those below.
        place = max(min((y - bottom) / (top - bottom), place - spacing), lowest)
        ax.annotate(
            shortened(words, _LONGEST_LABEL // 2),
            (1, y),
            (1.04, place),
            xycoords=ax.get_yaxis_transform(),
            textcoords="axes fraction",
            arrowprops={"arrowstyle": "-", "lw": 0.5, "relpos": (0, 0.5), "shrinkB": 0},
            size="small",
            va="center",
            parse_math=False,
        )


def lay_out(ax: Axes) -> None:
    """Give some axes the size that they will have, so that labels can be placed."""
    figure: Any = ax.figure.figure  # That of a subfigure is the whole one.
    if (engine := figure.get_layout_engine()) is not None:
        engine.execute(figure)


def _size_in_type(ax: Axes) -> tuple[float, float]:
    """Return the width and the height of some axes, in heights of small type."""
    from matplotlib.font_manager import FontProperties  # Slow to import.

    pixels = FontProperties(size="small").get_size() * ax.figure.dpi / POINTS_AN_INCH
    return ax.bbox.width / pixels, ax.bbox.height / pixels


def _most_columns(labels: list[str], width: float) -> int:
    """Return how many columns of a legend fit, each as wide as its longest label."""
    widths = [_LETTER * len(label) + _SIGN for label in labels]
    fitting = (
        n
        for n in range(len(labels), 1, -1)
        if sum(map(max, np.array_split(widths, n))) <= width
    )
    return next(fitting, 1)
