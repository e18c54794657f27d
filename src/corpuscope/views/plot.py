"""What the live plots share."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import traitlets

from corpuscope.figures.style import PALETTE, group_colour
from corpuscope.state.selection import Selection
from corpuscope.utils.files import atomic
from corpuscope.utils.typing import Bools, FilePath, Floats, Ints
from corpuscope.views.base import Scene, View

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

Legend = list[tuple[str, str, str]]
_MOST_GROUPS = 100


class Plot(View):
    """A view that sends its data when they change, and its emphasis every time."""

    marks: Any = traitlets.Dict().tag(sync=True)
    _drawn: tuple[Any, ...] | None = None

    def figure(self) -> Figure:
        """Return the plot as it stands, as a matplotlib figure."""
        from matplotlib.figure import Figure  # Slow to import.

        figure = Figure(figsize=(6, 4), layout="constrained")
        self._draw(figure.add_subplot())
        return figure

    def save(self, path: FilePath) -> None:
        """Save `figure` as PNG, SVG or PDF, by the path's ending."""
        with atomic(Path(path).expanduser()) as temporary:
            self.figure().savefig(temporary, dpi=200)

    def _redraw(self) -> None:
        with self.hold_sync():
            if (sources := self._sources()) != self._drawn:
                serial = self.scene.get("serial", 0) + 1
                self.scene = self._describe() | {"serial": serial, "palette": PALETTE}
                self._drawn = sources
            self.marks = self._emphasis() | {"serial": self.scene["serial"]}

    def _sources(self) -> tuple[Any, ...]:
        """Return what the scene is computed from."""
        raise NotImplementedError

    def _emphasis(self) -> Scene:
        raise NotImplementedError

    def _draw(self, ax: Axes) -> None:
        raise NotImplementedError

    def _sketch(self, ax: Axes) -> None:
        """Draw for a thumbnail, where speed matters more than detail."""
        self._draw(ax)


def padded(values: Floats | Ints, share: float = 0.04) -> list[float]:
    """Return the range of some values, with room around it."""
    low, high = float(values.min()), float(values.max())
    room = share * (high - low) if high - low > 1e-9 else 0.5
    return [low - room, high + room]


def colouring(
    selection: Selection, rows: Ints, first: int
) -> tuple[Ints, Bools, list[str], Legend]:
    """Return some rows' group layers, counted from `first`, and which are selected.

    The layers' colours and a legend follow, each ending with the selection's.
    """
    corpus, colours, legend = selection.corpus, [], []
    layers, selected = (
        np.zeros(len(corpus), dtype=np.uint8),
        np.zeros(len(corpus), dtype=bool),
    )
    for number, (name, members) in enumerate(
        list(selection._group_rows.items())[:_MOST_GROUPS]
    ):
        layers[members] = first + number
        colours.append(group_colour(number))
        legend.append((name, group_colour(number), "■"))
    selected[selection._rows] = True
    if selected[rows].any():
        legend.append(("selected", PALETTE["selected"], "■"))
    return layers[rows], selected[rows], [*colours, PALETTE["selected"]], legend
