"""Having the page load its scripts while Python computes the first plots."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import ipywidgets

from corpuscope.views.axes import Frame
from corpuscope.views.channel import Script, parts_of

_MODULES = ("bundle", "traces", "plane", "surface", "toolbar", "table", "reader")
_done = threading.Event()


@contextmanager
def preloading() -> Iterator[None]:
    """Keep some unseen widgets open during the block, the first time only.

    A page loads a library when it first hears of one of its widgets.
    """
    scripts = []
    if not _done.is_set():
        _done.set()
        layout = ipywidgets.Layout()
        _close([Frame([0, 1, 0, 1], ("", "")).figure, ipywidgets.Box()])
        # A script that is closed at once would not run.
        scripts = [Script(f"{name}.js", layout=layout) for name in _MODULES]
    try:
        yield
    finally:
        _close(scripts)


def _close(widgets: list[Any]) -> None:
    for part in list(parts_of(widgets)):
        part.close()
