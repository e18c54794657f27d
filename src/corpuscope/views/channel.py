"""The two widgets behind a panel: its script, and the channel that the script follows.

They are apart because anywidget stops passing messages to a widget, for good, if its
script takes two seconds to load. So the script's widget is never sent any.
"""

import re
from collections.abc import Iterator
from functools import cache
from importlib import resources
from typing import Any, TypeAlias

import anywidget
import ipywidgets
import numpy as np
import traitlets

Scene: TypeAlias = dict[str, Any]

# A later sheet overrules an earlier one.
_SHEETS = ("panel.css", "toolbar.css", "plot.css", "list.css", "desk.css", "layout.css")
_IMPORT = re.compile(r'from "\./(\w+\.js)";$', re.MULTILINE)


def binary(values: Any, dtype: str) -> bytes:
    """Pack numbers for a typed array in the browser."""
    return np.ascontiguousarray(values, dtype=f"<{dtype}").tobytes()


@cache
def _source(name: str) -> str:
    folder = resources.files("corpuscope.views") / "static"
    return (folder / name).read_text(encoding="utf-8")


def _with_imports(*names: str) -> dict[str, str]:
    """Return the source of some files and of all that they import, by name."""
    sources = {name: _source(name) for name in names}
    for name in names:
        sources |= _with_imports(*_IMPORT.findall(sources[name]))
    return sources


class Channel(ipywidgets.Widget):  # type: ignore[misc]
    """What a panel shows. Gestures and their answers are its messages."""

    name = traitlets.Unicode().tag(sync=True)
    scene = traitlets.Dict().tag(sync=True)
    emphasis = traitlets.Dict().tag(sync=True)
    #: Counts changes, since some front ends see none in a trait's binary parts.
    revision = traitlets.Int().tag(sync=True)
    #: Whether the scene is outdated, and whether a new one may take seconds.
    behind = traitlets.Bool().tag(sync=True)
    slow = traitlets.Bool().tag(sync=True)

    def publish(self, scene: Scene, emphasis: Scene) -> None:
        """Send whichever part has changed, in one message."""
        with self.hold_sync():
            self.behind = False
            if (scene, emphasis) != (self.scene, self.emphasis):
                self.scene = scene
                self.emphasis = emphasis
                self.revision += 1

    def answer(self, token: str, answer: object) -> None:
        """End a gesture. Bytes travel beside the message, since JSON has none."""
        if isinstance(answer, bytes):
            self.send({"token": token}, [answer])
        else:
            self.send({"token": token, "answer": answer})


class Script(anywidget.AnyWidget):
    """Runs a module of `static/`, and hands it the browser's side of some widgets."""

    _esm = _source("loader.js")
    module = traitlets.Unicode().tag(sync=True)
    sheet = traitlets.Unicode("".join(map(_source, _SHEETS))).tag(sync=True)
    sources = traitlets.Dict().tag(sync=True)
    models = traitlets.Dict().tag(sync=True, **ipywidgets.widget_serialization)

    def __init__(self, module: str, **traits: Any) -> None:
        sources = _with_imports(module, "revive.js")
        super().__init__(module=module, sources=sources, **traits)


def parts_of(value: Any) -> Iterator[Any]:
    """Yield a widget and all that it is made of, which `close` alone would leak."""
    if isinstance(value, ipywidgets.Widget):
        yield value
        # A trait can hold widgets only if it has a way to spell them as JSON.
        for name in value.trait_names(to_json=bool):
            yield from parts_of(getattr(value, name))
    elif isinstance(value, dict):
        yield from parts_of(list(value.values()))
    elif isinstance(value, list | tuple):
        for item in value:
            yield from parts_of(item)
