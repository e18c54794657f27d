"""The colours and words that figures and views share."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Okabe and Ito's palette, which readers with any common colour blindness can tell
# apart.
PALETTE = {"rest": "#8c8c8c", "category": "#0072b2", "selected": "#d55e00"}
# The last six go beyond it, for the rare plot with more groups.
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
)
MOST_BUNCHES = 6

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


def group_colour(number: int) -> str:
    """Return the colour of a group or a bunch."""
    return GROUP_COLOURS[number % len(GROUP_COLOURS)]


def titled(ax: Axes | None, x: str, y: str) -> Axes:
    """Return axes with their titles, making a figure if there is none."""
    if ax is None:
        from matplotlib import pyplot  # Importing it picks a backend.

        _, ax = pyplot.subplots(figsize=(6, 4), layout="constrained")
    ax.set(xlabel=x, ylabel=y)
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def add_legend(ax: Axes, place: str) -> None:
    """Add a legend in which users' names are never read as mathematics."""
    # matplotlib hides a label that starts with "_", so labels start with a space.
    if ax.get_legend_handles_labels()[0]:
        for text in ax.legend(loc=place, fontsize="small", framealpha=0.7).get_texts():  # type: ignore[call-overload]
            text.set_parse_math(False)
