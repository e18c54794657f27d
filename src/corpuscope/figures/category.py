"""The category space."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from corpuscope.category.angular import region_of
from corpuscope.category.lines import DIAGONAL, Line, as_line, f1_grid, neighbourhood
from corpuscope.category.planes import SPACES
from corpuscope.figures import style
from corpuscope.utils.checks import check_option
from corpuscope.utils.typing import Bools, Floats, Id

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# More points than this make an SVG or a PDF slow to open, and become pixels in it.
_MOST_VECTOR_POINTS = 5000


def plot_plane(
    points: pd.DataFrame,
    line: tuple[float, float] | None = None,
    *,
    space: str = "energy",
    vertex: float | None = None,
    selection: Iterable[Id] = (),
    ax: Axes | None = None,
) -> Axes:
    """Draw documents in a category's plane, with the diagonal.

    Parameters
    ----------
    points : DataFrame
        With `x`, `y` and `positive`, as `CategorySpaceExplorer.points`.
    line : pair of float, optional
        A slope and an intercept. The documents that it gets wrong are crosses.
    space : {"energy", "likelihood", "evidence"}, default="energy"
        Chooses the axis titles.
    vertex : float, optional
        Draw the angular region that opens from (0, vertex).
    selection : iterable of ids
        Documents to ring.
    ax : Axes, optional
        Where to draw.

    Returns
    -------
    Axes
    """
    check_option("space", space, SPACES)
    axes = style.titled(ax, *style.AXIS_TITLES[space])
    x, y, positive = (points[name].to_numpy() for name in ("x", "y", "positive"))
    wrong = (
        np.zeros_like(positive)
        if line is None
        else as_line(line).accepts(x, y) != positive
    )
    for inside, colour, names in (
        (~positive, "rest", ("the rest", "false positive")),
        (positive, "category", ("the category", "false negative")),
    ):
        own = x[inside], y[inside], wrong[inside]
        draw_points(axes, *own, style.PALETTE[colour], names)
    selected = points.index.isin(list(selection))
    draw_rings(axes, x[selected], y[selected])
    axes.set(xlim=axes.get_xlim(), ylim=axes.get_ylim())
    draw_line(axes, DIAGONAL, style.PALETTE["rest"], ":", "diagonal")
    if vertex is not None:
        draw_region(axes, region_of(x, y, positive, vertex))
    if line is not None:
        draw_line(axes, as_line(line), "black", "-", "the line")
    style.add_legend(axes)
    return axes


def plot_f1_surface(
    points: pd.DataFrame, line: tuple[float, float], *, ax: Axes | None = None
) -> Axes:
    """Draw F1 over the slopes and intercepts around a line.

    Parameters
    ----------
    points : DataFrame
        With `x`, `y` and `positive`.
    line : pair of float
        A slope and an intercept, marked in the middle.
    ax : Axes, optional
        Where to draw.

    Returns
    -------
    Axes
    """
    if math.isinf((line := as_line(line)).slope):
        raise ValueError("A vertical line has no slope to draw around. Give another.")
    axes = style.titled(ax, "Slope", "Intercept")
    x, y, positive = (points[name].to_numpy() for name in ("x", "y", "positive"))
    slopes, intercepts = neighbourhood(x, y, line)
    draw_surface(axes, slopes, intercepts, f1_grid(x, y, positive, slopes, intercepts))
    draw_spot(axes, line)
    return axes


def draw_points(
    axes: Axes,
    x: Floats,
    y: Floats,
    wrong: Bools,
    colour: str,
    labels: tuple[str | None, str | None] = (None, None),
) -> None:
    """Draw documents in one colour: as dots, and as crosses above them if wrong."""
    for mask, marker, label in zip((~wrong, wrong), ".x", labels, strict=True):
        if mask.any():
            axes.plot(
                x[mask],
                y[mask],
                marker,
                ms=4,
                color=colour,
                label=label,
                zorder=1 if marker == "." else 1.5,
                rasterized=len(x) > _MOST_VECTOR_POINTS,
            )


def draw_rings(axes: Axes, x: Floats, y: Floats) -> None:
    """Ring the selected documents."""
    if len(x):
        axes.plot(
            x,
            y,
            "o",
            ms=5,
            color=style.PALETTE["selected"],
            mfc="none",
            label="selected",
            rasterized=len(x) > _MOST_VECTOR_POINTS,
        )


def draw_region(axes: Axes, edges: Sequence[Line]) -> None:
    """Fill the wedge between the category's fitted line and the rest's."""
    ends = np.array([0, max(axes.get_xlim(), key=abs)])
    low, high = (edge.slope * ends + edge.intercept for edge in edges)
    axes.fill_between(
        ends, low, high, color=style.REGION_COLOUR, alpha=0.15, label="angular region"
    )
    for edge, colour in zip(edges, ("category", "rest"), strict=True):
        draw_line(axes, edge, style.PALETTE[colour], "--")


def draw_surface(axes: Axes, slopes: Floats, intercepts: Floats, grid: Floats) -> None:
    """Draw the result of `f1_grid`, with its colour bar."""
    mesh = axes.pcolormesh(slopes, intercepts, grid.T, cmap="viridis", rasterized=True)
    axes.figure.colorbar(mesh, label="F1")


def draw_spot(axes: Axes, line: Line) -> None:
    """Mark a line on the heat map."""
    axes.plot(line.slope, line.intercept, "o", color="white", mec="black")


def draw_line(
    axes: Axes, line: Line, colour: str, dashes: str, label: str | None = None
) -> None:
    """Draw a line across the whole plot."""
    if math.isinf(line.slope):
        axes.axvline(line.intercept, color=colour, ls=dashes, lw=1.2, label=label)
    else:
        axes.axline(
            (0, line.intercept),
            slope=line.slope,
            color=colour,
            ls=dashes,
            lw=1.2,
            label=label,
        )
