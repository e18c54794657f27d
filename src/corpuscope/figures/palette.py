"""The colours, titles and legends that figures and views share."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from corpuscope.utils.typing import Ints

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Okabe and Ito's palette, which readers with any common colour blindness can tell
# apart.
PALETTE = {"rest": "#8c8c8c", "category": "#0072b2", "selected": "#d55e00"}
# The first four are theirs too. The others are for the rare plot with more groups.
GROUP_COLOURS = (
    "#009e73",
    "#cc79a7",
    "#e69f00",
    "#56b4e9",
    "#7f5fc7",
    "#a89f1e",
    "#b03a6b",
    "#44aa99",
    "#a0663a",
    "#7788dd",
    "#3d7a2a",
    "#f08a7a",
    "#5f7f8f",
    "#c9a27e",
)
#: For bunches that match no group. No group has these, so none is mistaken for one.
BUNCH_COLOURS = ("#1f66f2", "#d633d6", "#6fbf00", "#ee2a3a", "#00bcd4", "#d9c400")
#: For the values of a column, and for the categories on the map.
VALUE_COLOURS = (PALETTE["category"], *GROUP_COLOURS[:7], *GROUP_COLOURS[8:12])
#: For the categories that a review makes. They stand out from `VALUE_COLOURS`.
NEW_COLOURS = BUNCH_COLOURS[1:]
#: So many values of a column have a colour in the plane, and the same one on the map.
N_COMMON_VALUES = 8
#: What a document on the map can be, other than in a category.
STATUS_COLOURS = {
    **dict.fromkeys(("suspect", "new topic", "dropped"), "#d6217f"),
    **dict.fromkeys(("doubtful", "unsure"), "#e69f00"),
    **dict.fromkeys(("decided", "kept"), "#009e73"),
    **dict.fromkeys(("relabelled", "familiar"), PALETTE["category"]),
}
UNLABELLED_COLOUR = "#c04fd8"
TRIED_COLOUR = "#7f5fc7"
REGION_COLOUR = "#e69f00"
#: The colour of the page's text, which the theme decides.
INK = "currentColor"
#: The colour of the page's background.
PAPER = "var(--paper)"

STEP = "Subset size m"
TRACE = "Dissimilarity from the centroid"
STATISTIC_TITLES = {
    "min_dissimilarity": "Minimum dissimilarity outside",
    "max_dissimilarity": "Largest dissimilarity inside",
    "gap": "Gap: outside minus inside",
}
AXIS_TITLES = {
    "energy": ("X: energy in the category", "Y: energy in the rest"),
    "likelihood": ("Log probability: category", "Log probability: the rest"),
    "evidence": ("Evidence for", "Evidence against"),
}
#: Where one other category stands in the place of the rest.
PAIR_TITLES = {
    "energy": ("X: energy in {:.36}", "Y: energy in {:.24}"),
    "likelihood": ("Log probability: {:.32}", "Log probability: {:.20}"),
    "evidence": ("Evidence for {:.36}", "Evidence for {:.24}"),
}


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
_LEGEND_WIDTH = 66  # Characters of small type that fit under a plot.


def on_white(colour: str) -> str:
    """Return a colour for matplotlib, whose figures have no theme."""
    return {INK: "black", PAPER: "white"}.get(colour, colour)


def group_colour(number: int) -> str:
    """Return the colour of a group."""
    return GROUP_COLOURS[number % len(GROUP_COLOURS)]


def commonest_first(sizes: Ints) -> list[int]:
    """Return the used values in the order in which they get `VALUE_COLOURS`."""
    by_size = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)].tolist()
    return [*sorted(by_size[:N_COMMON_VALUES]), *by_size[N_COMMON_VALUES:]]


def titled(ax: Axes | None, x: str, y: str) -> Axes:
    """Return axes with their titles, making a figure if there is none."""
    if ax is None:
        from matplotlib import pyplot  # Importing it picks a backend.

        _, ax = pyplot.subplots(figsize=(6, 4), layout="constrained")
    ax.set_xlabel(x, parse_math=False)
    ax.set_ylabel(y, parse_math=False)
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
    figure: Any = ax.figure
    place: dict[str, Any] = {"loc": "best"}
    # A user's figure has room for it outside the axes only with a layout engine.
    if keys is not None or figure.get_layout_engine() is not None:
        # It hangs under the x axis's ticks and title, however long they are.
        bottom = (ax.xaxis.get_tightbbox() or ax.bbox).y0
        inches = (bottom - ax.bbox.y0) / figure.dpi
        drop = ScaledTranslation(0, inches, figure.dpi_scale_trans)
        column = max(map(len, labels)) + 6  # With the sign and the gap.
        place = {
            "loc": "upper center",
            "bbox_to_anchor": (0.5, 0),
            "bbox_transform": ax.transAxes + drop,
            "ncols": max(1, _LEGEND_WIDTH // column),
            "frameon": False,
        }
    for text in ax.legend(handles, labels, fontsize="small", **place).get_texts():
        text.set_parse_math(False)  # Users' names are never mathematics.
