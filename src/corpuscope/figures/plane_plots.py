"""The plots of the category space: their marks, and their static figures."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from corpuscope.category.angular import region_of
from corpuscope.category.lines import DIAGONAL, Line, as_line, f1_grid, neighbourhood
from corpuscope.category.planes import SPACES
from corpuscope.figures import palette
from corpuscope.figures.legends import add_legend, titled
from corpuscope.figures.marks import (
    Band,
    Cloud,
    HeatMap,
    Mark,
    Points,
    Rule,
    draw_marks,
)
from corpuscope.utils.checks import check_option
from corpuscope.utils.typing import Bools, Floats, Id

if TYPE_CHECKING:
    from matplotlib.axes import Axes

DIAGONAL_MARK = Rule(
    DIAGONAL,
    colour=palette.PALETTE["rest"],
    width=1.5,
    dashes="dotted",
    label="diagonal",
)
# The angular region goes on for this many times the points' reach, to allow panning.
_REGION_REACH = 20


def line_mark(line: Line) -> Rule:
    """Return the mark of the separating line."""
    return Rule(line, width=2, label="the line", role="line")


def region_marks(x: Floats, y: Floats, positive: Bools, vertex: float) -> list[Mark]:
    """Return the wedge between the lines fitted to the category and to the rest."""
    edges = region_of(x, y, positive, vertex)
    ends = np.array([0, _REGION_REACH * x[np.abs(x).argmax()]])
    low, high = (edge.slope * ends + edge.intercept for edge in edges)
    colour = palette.REGION_COLOUR
    wedge = Band(ends, low, high, colour=colour, opacity=0.15, label="angular region")
    colours = (palette.PALETTE[side] for side in ("category", "rest"))
    fitted = (
        Rule(edge, colour=colour, width=1.5, dashes="dashed", role="fitted")
        for edge, colour in zip(edges, colours, strict=True)
    )
    return [wedge, *fitted]


def ring_mark(x: Floats, y: Floats, radius: float) -> Points:
    """Return rings that make a few documents easy to find."""
    edge = palette.PALETTE["selected"]
    return Points(x, y, radius, edge, colour="none", width=1.8, role="ring")


def f1_heat_map(x: Floats, y: Floats, positive: Bools, centre: Line) -> HeatMap:
    """Return the F1 of the lines around one, by slope and intercept."""
    slopes, intercepts = neighbourhood(x, y, centre)
    f1 = f1_grid(x, y, positive, slopes, intercepts)
    return HeatMap(slopes, intercepts, f1.T, label="F1")


def spot_mark(line: Line) -> Points:
    """Return the mark of a line on the heat map, in any theme."""
    slope, intercept = np.array(line)[:, None]
    return Points(slope, intercept, 5, "black", colour="white", width=2, role="spot")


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
    axes = titled(ax, *palette.AXIS_TITLES[space])
    x, y, positive = (points[name].to_numpy() for name in ("x", "y", "positive"))
    separating = None if line is None else as_line(line)
    cloud = Cloud(
        x,
        y,
        layers=positive.astype(np.uint8),
        colours=[palette.PALETTE[name] for name in ("rest", "category", "selected")],
        selected=points.index.isin(list(selection)),
        line=separating,
        sides=positive.astype(np.uint8),
        names=[("the rest", "false positive"), ("the category", "false negative")],
    )
    cloud.draw(axes)
    axes.set(xlim=axes.get_xlim(), ylim=axes.get_ylim())
    DIAGONAL_MARK.draw(axes)
    if vertex is not None:
        draw_marks(axes, region_marks(x, y, positive, vertex))
    if separating is not None:
        line_mark(separating).draw(axes)
    add_legend(axes)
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
    axes = titled(ax, "Slope", "Intercept")
    x, y, positive = (points[name].to_numpy() for name in ("x", "y", "positive"))
    draw_marks(axes, [f1_heat_map(x, y, positive, line), spot_mark(line)])
    return axes
