"""Showing an explorer: loading its scripts early, and its picture for saved outputs."""

import base64
import io
import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import ipywidgets

from corpuscope.views.core.bqplot_figure import Frame
from corpuscope.views.core.channel import Script, parts_of
from corpuscope.views.core.plot import Plot

_PLOT_INCHES = (5.4, 4.2)
_HEAD_START_SECONDS = 0.8
_preloaded = threading.Event()


def may_be_saved() -> bool:
    """Tell whether the output may be saved. Voilà shows only the live widget."""
    return "VOILA_REQUEST_URL" not in os.environ


def wait_for_first_paint() -> None:
    """Let the page paint first, if matplotlib is yet to be imported.

    Both are slow the first time, and on two cores each would hold the other up.
    """
    if "matplotlib.figure" not in sys.modules:
        time.sleep(_HEAD_START_SECONDS)


def picture_of(plots: list[Plot]) -> str:
    """Return some plots side by side, as a PNG in base 64."""
    from matplotlib.figure import Figure  # Slow to import.

    width, height = _PLOT_INCHES
    figure = Figure(figsize=(width * len(plots), height))
    # Fixed margins, with room for the legends. A layout engine would draw all twice.
    sides = {"left": 0.14 / len(plots), "right": 1 - 0.05 / len(plots)}
    figure.subplots_adjust(**sides, bottom=0.3, top=0.93, wspace=0.25)
    for number, plot in enumerate(plots, 1):
        plot.sketch(figure.add_subplot(1, len(plots), number))
    figure.savefig(png := io.BytesIO(), format="png", dpi=72)
    return base64.b64encode(png.getvalue()).decode()


@contextmanager
def preloading() -> Iterator[None]:
    """Have the page load its scripts while Python computes the first explorer.

    A page loads a library when it first hears of one of its widgets. So some are made
    that nobody sees.
    """
    widgets = []
    if not _preloaded.is_set():
        _preloaded.set()
        _close([Frame([0, 1, 0, 1], ("", "")).figure, ipywidgets.Box()])
        widgets.append(Script())  # It would not run if it were closed at once.
    try:
        yield
    finally:
        _close(widgets)


def _close(widgets: list[Any]) -> None:
    for part in list(parts_of(widgets)):
        part.close()
