"""The picture that stands in for an explorer where no widgets run."""

import base64
import io
import os
import sys
import time

from corpuscope.views.plot import Plot

_PLOT_INCHES = (5.4, 4.2)
_HEAD_START_SECONDS = 0.8


def is_ever_seen() -> bool:
    """Tell whether the output may be saved. Voilà shows only the live widget."""
    return "VOILA_REQUEST_URL" not in os.environ


def give_way() -> None:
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
