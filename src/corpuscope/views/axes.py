"""The bqplot figure of a plot, whose scales hold the zoom."""

import math
from collections.abc import Sequence
from typing import Any

import bqplot
import traitlets

from corpuscope.utils.bidi import isolated

# Pixels around the data, for tick labels as long as "-0.035" and for the titles.
_MARGIN = {"left": 61, "right": 14, "top": 6, "bottom": 36}
_PLACES = {
    "x": {"side": "bottom", "label_offset": "30px"},
    "y": {"side": "left", "label_offset": "50px"},
}


class _Limit(traitlets.CFloat):  # type: ignore[type-arg]
    """One end of a scale. The canvas cannot follow bqplot's guess for a missing one."""

    def validate(self, obj: Any, value: Any) -> float:
        if value is None:
            return float(obj._home[self.name])
        if not math.isfinite(limit := super().validate(obj, value)):
            raise ValueError(f"A scale's {self.name} must be finite, not {value}.")
        return float(limit)


class Scale(bqplot.LinearScale):  # type: ignore[misc]
    """A scale that always has both limits. Setting one to None sets it home."""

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
        """Follow the data. The user's own zoom and titles stay until these change."""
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
        self.figure.fig_margin = margin

    @property
    def titles(self) -> list[str]:
        """The axes' titles."""
        return [axis.label for axis in self._axes]
