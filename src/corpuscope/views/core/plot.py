"""The base class of the live plots."""

from __future__ import annotations

import math
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

import ipywidgets
import numpy as np

from corpuscope.figures.legends import Key, add_legend, titled
from corpuscope.figures.marks import Mark, draw_marks
from corpuscope.utils.disk import atomic
from corpuscope.utils.typing import FilePath, Floats, Ints
from corpuscope.views.core.bqplot_figure import Frame, draw_user_marks
from corpuscope.views.core.channel import Scene
from corpuscope.views.core.view import LOCAL, View, changing_state

if TYPE_CHECKING:
    import bqplot
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_TOOLS = {
    "box": "Drag a box to select. Shift adds, Alt subtracts",
    "lasso": "Draw around points to select. Shift adds, Alt subtracts",
    "pan": "Drag to move. The wheel zooms and the right button pans at any time",
}
_NO_DATA = [0.0, 1.0, 0.0, 1.0]
_THUMBNAIL_KEYS = 6
# A static figure's plot is about so high for its width, between its titles.
_ASPECT = 0.62
_TITLE_INCHES = 0.7
_PIXELS_ACROSS = 1200
#: Types of array that `decode.js` cannot read, and the type that each is sent as.
_SENT_AS = {"b1": "u1", "i8": "i4", "i1": "i4", "i2": "i4"}


class Plot(View):
    """A bqplot figure, with a canvas for the mass of marks and for the pointer.

    Its scene holds the data, and is sent only when `_sources` change. Its emphasis is
    sent every time. Both may list "marks", from which the canvas and `figure` draw.
    An array or a mark that the scene holds under a name is not sent again.
    """

    _script = "plot"
    _kind = "plot"
    _tools: ClassVar[tuple[str, ...]] = ("box", "pan")
    _background = ("refine",)
    _drawn: tuple[Any, ...] | None = None
    _framed: object = None

    @property
    def bqplot(self) -> bqplot.Figure:
        """The live figure. Add marks of your own to its `marks`."""
        return self._frame.figure

    @property
    def scales(self) -> dict[str, Any]:
        """The "x" and "y" scales. Their `min` and `max` are the zoom."""
        return dict(self._frame.scales)

    def figure(self, *, width: float = 6) -> Figure:
        """Return what is on screen, as a matplotlib figure of `width` inches."""
        from matplotlib.figure import Figure  # Slow to import.

        with changing_state(self._status.working()):
            self.catch_up()
            for state in list(self._workspace.states.values()):
                state.complete()
        height = _ASPECT * width + _TITLE_INCHES
        figure = Figure(figsize=(width, height), layout="constrained")
        self._paint(ax := figure.add_subplot(), sketch=False)
        if (legend := ax.get_legend()) is not None:  # It takes no room from the plot.
            figure.set_figheight(
                height + legend.get_window_extent().height / figure.dpi
            )
        return figure

    def save(self, path: FilePath, *, width: float = 6) -> None:
        """Save `figure` as PNG, SVG or PDF, by the path's ending."""
        with atomic(Path(path).expanduser()) as temporary:
            self.figure(width=width).savefig(temporary, dpi=_PIXELS_ACROSS / width)

    def sketch(self, ax: Axes) -> None:
        """Draw a thumbnail, for which speed matters more than detail."""
        self._paint(ax, sketch=True)

    def close(self) -> None:
        """Release the plot, and the user's marks, which need its scales."""
        if (frame := self.__dict__.get("_frame")) is not None:
            for mark in frame.figure.marks:
                mark.close()
        super().close()

    def _sources(self) -> tuple[Any, ...]:
        """Return what the scene is computed from."""
        raise NotImplementedError

    def _emphasise(self) -> Scene:
        """Return the title, the legend and whatever a gesture may change."""
        raise NotImplementedError

    def _subject(self) -> object:
        """Return what is plotted. While that stays, new data keeps the user's zoom."""
        return None

    def _home(self) -> list[float]:
        """Return the limits that the plot opens with."""
        return list(self.scene.get("extent", _NO_DATA))

    def _heading(self) -> str:
        """Return a static figure's title."""
        return str(self.emphasis["title"])

    def _set_ticks(self, ax: Axes) -> None:
        """Give a static figure its ticks, if matplotlib's numbers will not do."""

    def _keys(self) -> list[Key]:
        """Return a static figure's legend."""
        return list(self.emphasis.get("legend", ()))

    def _buttons(self) -> list[Any]:
        """Make the controls that come before the tools."""
        return []

    def _compose(self) -> None:
        if (sources := self._sources()) != self._drawn:
            serial = self.scene.get("serial", 0) + 1
            self.scene = {"serial": serial} | self._describe()
            self._sent = _scene_for_browser(self.scene)
            self._drawn = sources
        self.emphasis = self._emphasise() | {"home": self._home()}

    def _message(self) -> tuple[Scene, Scene]:
        return self._sent, _for_browser(self.emphasis, _names_in(self.scene))

    def _build(self) -> list[Any]:
        self._frame = Frame(self.emphasis["home"], self._titles())
        controls = self._buttons()
        if self._tools:
            hints = [_TOOLS[tool] for tool in self._tools]
            controls.append(
                self._control(
                    ipywidgets.ToggleButtons,
                    "tool",
                    LOCAL,
                    options=self._tools,
                    tooltips=hints,
                )
            )
        reset = self._control(
            ipywidgets.Button,
            "reset",
            LOCAL,
            description="reset",
            tooltip="Undo the zoom",
        )
        return [self._row([*controls, reset], "cs-tools"), self._frame.figure]

    def _refresh(self) -> None:
        subject = self._subject()
        is_same = subject is not None and subject == self._framed
        self._frame.show(self.emphasis["home"], self._titles(), keep_zoom=is_same)
        self._framed = subject

    def _companions(self) -> dict[str, Any]:
        return {"figure": self._frame.figure} | self._frame.scales | self.controls

    def _titles(self) -> tuple[str, ...]:
        return tuple(self.scene.get("titles", ("", "")))

    def _paint(self, ax: Axes, sketch: bool) -> None:
        self.catch_up()
        if "guide" in self.scene:
            ax.set_axis_off()
            ax.text(0.5, 0.5, self.scene["guide"], ha="center", wrap=True)
            return
        left, right, bottom, top = self._frame.limits
        self._set_ticks(ax)
        titled(ax, *self._frame.titles).set(xlim=(left, right), ylim=(bottom, top))
        marks = [*self.scene.get("marks", ()), *self.emphasis.get("marks", ())]
        draw_marks(ax, (mark.sketched() if sketch else mark for mark in marks))
        draw_user_marks(ax, self.bqplot.marks, self.scales)
        ax.set_title(
            self._heading(),
            size=ax.xaxis.label.get_fontsize(),
            parse_math=False,
            wrap=True,
        )
        add_legend(ax, self._keys()[: _THUMBNAIL_KEYS if sketch else None])


def padded(values: Floats | Ints, share: float = 0.04) -> list[float]:
    """Return the range of some values, with room around it."""
    low, high = float(values.min()), float(values.max())
    room = share * (high - low) if high - low > 1e-9 else 0.5
    return [low - room, high + room]


def _names_in(scene: Scene) -> dict[int, str]:
    """Return the name of each array and mark of a scene, by its identity."""
    return {
        id(v): name for name, v in scene.items() if isinstance(v, np.ndarray | Mark)
    }


def _scene_for_browser(scene: Scene) -> Scene:
    names = _names_in(scene)
    return {
        name: _for_browser(value, {} if id(value) in names else names)
        for name, value in scene.items()
    }


def _for_browser(value: Any, names: dict[int, str]) -> Any:
    """Turn marks, arrays and infinities into JSON and bytes, for `decode.js`."""
    match value:
        case np.ndarray() | Mark() if id(value) in names:
            return {"$scene": names[id(value)]}
        case np.ndarray():
            kind = _SENT_AS.get(value.dtype.str[1:], value.dtype.str[1:])
            return {"$array": kind, "bytes": value.astype(f"<{kind}").tobytes()}
        case Mark():
            fields = value.for_browser() | {"kind": type(value).__name__}
            return _for_browser(fields, names)
        case dict():
            return {key: _for_browser(own, names) for key, own in value.items()}
        case list() | tuple():
            return [_for_browser(own, names) for own in value]
        case float() if math.isinf(value):
            return {"$infinity": math.copysign(1, value)}
        case np.generic():
            return value.item()
    return value
