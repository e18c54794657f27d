"""F1 as a heat map over slope and intercept."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from matplotlib import colormaps, colors

from corpuscope.category.lines import Line, f1_grid, neighbourhood
from corpuscope.figures.category import draw_spot, draw_surface
from corpuscope.figures.style import INK, Key
from corpuscope.state.category import CategoryState
from corpuscope.state.status import Status
from corpuscope.views.channel import Scene, binary
from corpuscope.views.plot import Plot, padded

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class SurfaceView(Plot):
    """Training F1 of the lines around the best one, or around a line far from it."""

    _module = "surface.js"
    _tools = ()

    def __init__(self, state: CategoryState, status: Status) -> None:
        self._state = state
        self._centre = state.line
        followed = (state, "result line")
        super().__init__("surface", status, followed, workspace=state.workspace)

    def _sources(self) -> tuple[object, ...]:
        if (result := self._state.result) is None:
            return (None,)
        line = self._state.line
        x, y, _ = result.at(result.rows("train"))

        def covers(centre: Line) -> bool:
            return all(
                axis[0] <= value <= axis[-1]
                for axis, value in zip(neighbourhood(x, y, centre), line, strict=True)
            )

        same = self._drawn is not None and self._drawn[0] is result
        choices = [self._centre, result.best] if same else [result.best]
        self._centre = next(
            (c for c in choices if np.isfinite(c.slope) and covers(c)), line
        )
        return result, self._centre

    def _describe(self) -> Scene:
        if (result := self._state.result) is None:
            return {"guide": "F1 of other lines appears here once there is a plane."}
        if np.isinf(self._centre.slope):
            return {
                "guide": "A vertical line has no slope. Tilt it to see F1 around it."
            }
        x, y, positive = result.at(result.rows("train"))
        slopes, intercepts = neighbourhood(x, y, self._centre)
        grid = f1_grid(x, y, positive, slopes, intercepts)
        self._surface = slopes, intercepts, grid
        picture = grid.T[::-1]
        self._range = (float(picture.min()), float(picture.max()))
        half = 0.5 / (len(slopes) - 1)
        return {
            "extent": padded(slopes, half) + padded(intercepts, half),
            "titles": ["Slope", "Intercept"],
            "size": len(slopes),
            "f1": binary(picture, "f4"),
            "pixels": binary(
                colormaps["viridis"](
                    colors.Normalize(*self._range)(picture), bytes=True
                ),
                "u1",
            ),
        }

    def _emphasise(self) -> Scene:
        title = {"title": "Training F1 of other lines"}
        if "guide" in self.scene:
            return title
        shades = [
            Key(
                f"{np.interp(share, (0, 1), self._range):.2f}",
                colors.to_hex(colormaps["viridis"](share)),
                "■",
            )
            for share in np.linspace(0, 1, 4)
        ]
        return title | {
            "line": list(self._state.line),
            "legend": [*shades, Key("the line", INK, "○")],
            "caption": "Click to place the line.",
        }

    def _keys(self) -> list[Key]:
        return [Key("the line", INK, "○")]  # A colour bar tells the shades.

    def _draw(self, ax: Axes, sketch: bool) -> None:
        draw_surface(ax, *self._surface)
        draw_spot(ax, self._state.line)

    def _on_line(self, line: list[float]) -> None:
        self._state.place(line)
