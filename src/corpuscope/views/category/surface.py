"""F1 as a heat map over slope and intercept."""

import numpy as np
from matplotlib import colors

from corpuscope.category.lines import Line, neighbourhood
from corpuscope.figures.legends import Key
from corpuscope.figures.palette import INK
from corpuscope.figures.plane_plots import f1_heat_map, spot_mark
from corpuscope.state.plane_state import PlaneState
from corpuscope.state.workspace import Workspace
from corpuscope.views.core.channel import Scene
from corpuscope.views.core.plot import Plot, padded

_N_SHADES = 4  # In the legend.


class SurfaceView(Plot):
    """Training F1 of the lines around the best one, or around a line far from it."""

    name = "surface"
    _script = "surface"
    _tools = ()

    def __init__(self, workspace: Workspace) -> None:
        self._state = workspace.state(PlaneState)
        self._centre = self._state.line
        super().__init__(workspace, (self._state, "result line"))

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
        self._map = heat = f1_heat_map(*result.at(result.rows("train")), self._centre)
        half = 0.5 / (len(heat.x) - 1)
        return {
            "extent": padded(heat.x, half) + padded(heat.y, half),
            "titles": ["Slope", "Intercept"],
            "size": len(heat.x),
            "f1": heat.values[::-1].astype(np.float32),
            "marks": [heat],
        }

    def _emphasise(self) -> Scene:
        title = {"title": "Training F1 of other lines"}
        if "guide" in self.scene:
            return title
        f1 = np.linspace(self._map.values.min(), self._map.values.max(), _N_SHADES)
        shades = [
            Key(f"{value:.2f}", colors.to_hex(tuple(colour)), "■")
            for value, colour in zip(f1, self._map.colours(f1), strict=True)
        ]
        return title | {
            "marks": [spot_mark(self._state.line)],
            "legend": [*shades, Key("the line", INK, "○")],
            "caption": "Click to place the line.",
        }

    def _keys(self) -> list[Key]:
        return [Key("the line", INK, "○")]  # A colour bar tells the shades.

    def _on_line(self, line: list[float]) -> None:
        self._state.place(line)
