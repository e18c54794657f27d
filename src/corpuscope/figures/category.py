"""The category space."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from corpuscope.category.angular import region_of
from corpuscope.category.lines import DIAGONAL, Line, as_line, f1_grid, neighbourhood
from corpuscope.category.planes import SPACES
from corpuscope.figures import style
from corpuscope.utils.checks import check_option
from corpuscope.utils.typing import Id

if TYPE_CHECKING:
    from matplotlib.axes import Axes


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
    for mask, marker, colour, label in (
        (~positive & ~wrong, ".", "rest", "the rest"),
        (positive & ~wrong, ".", "category", "the category"),
        (~positive & wrong, "x", "rest", "false positive"),
        (positive & wrong, "x", "category", "false negative"),
        (points.index.isin(list(selection)), "o", "selected", "selected"),
    ):
        if mask.any():
            fill = "none" if marker == "o" else None
            axes.plot(
                x[mask],
                y[mask],
                marker,
                ms=4,
                color=style.PALETTE[colour],
                mfc=fill,
                label=label,
                rasterized=len(x) > 5000,
            )
    axes.set(xlim=axes.get_xlim(), ylim=axes.get_ylim())
    _draw(axes, DIAGONAL, style.PALETTE["rest"], ":", "diagonal")
    if vertex is not None:
        edges, ends = (
            region_of(x, y, positive, vertex),
            np.array([0, max(axes.get_xlim(), key=abs)]),
        )
        low, high = (edge.slope * ends + vertex for edge in edges)
        axes.fill_between(
            ends,
            low,
            high,
            color=style.group_colour(2),
            alpha=0.15,
            label="angular region",
        )
        for edge, colour in zip(edges, ("category", "rest"), strict=True):
            _draw(axes, edge, style.PALETTE[colour], "--", None)
    if line is not None:
        _draw(axes, as_line(line), "black", "-", "the line")
    style.add_legend(axes, "upper left" if space != "evidence" else "upper right")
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
    grid = f1_grid(x, y, positive, slopes, intercepts)
    mesh = axes.pcolormesh(slopes, intercepts, grid.T, cmap="viridis", rasterized=True)
    axes.figure.colorbar(mesh, label="F1")
    axes.plot(line.slope, line.intercept, "o", color="white", mec="black")
    return axes


def _draw(axes: Axes, line: Line, colour: str, dashes: str, label: str | None) -> None:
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
