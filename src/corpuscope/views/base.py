"""What every view shares: following state, and answering the browser."""

import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from importlib import resources
from typing import Any, TypeAlias

import anywidget
import numpy as np
import traitlets

from corpuscope.state.status import Status

Scene: TypeAlias = dict[str, Any]

_stale: ContextVar[dict["View", None] | None] = ContextVar("stale", default=None)
# JupyterLab runs gestures in a thread of their own, beside the cells.
_turn = threading.RLock()


def source(*names: str) -> str:
    """Join some of the static files. A view's scripts become one ES module."""
    folder = resources.files("corpuscope.views") / "static"
    return "\n".join((folder / name).read_text(encoding="utf-8") for name in names)


def binary(values: Any, dtype: str) -> bytes:
    """Pack numbers for a typed array in the browser."""
    return np.ascontiguousarray(values, dtype=f"<{dtype}").tobytes()


@contextmanager
def taking_turn(reporting: AbstractContextManager[None]) -> Iterator[None]:
    """Change state alone. Waiting comes first, so that one job reports at a time."""
    with _turn, reporting, _redrawing_once():
        yield


@contextmanager
def _redrawing_once() -> Iterator[None]:
    """Redraw each view once after the block, however many traits it changed."""
    if _stale.get() is not None:
        yield
        return
    stale: dict[View, None] = {}
    token = _stale.set(stale)
    try:
        yield
    finally:
        _stale.reset(token)
        for view in stale:
            view._redraw()


class View(anywidget.AnyWidget):
    """A panel. A gesture named "x" in the browser calls the method `_on_x`."""

    _css = source("style.css")
    name = traitlets.Unicode().tag(sync=True)
    scene: Any = traitlets.Dict().tag(sync=True)

    def __init__(
        self,
        name: str,
        status: Status,
        *followed: tuple[traitlets.HasTraits | None, str],
    ) -> None:
        """Draw now, and whenever one of the named traits of a state changes."""
        super().__init__(name=name)
        self._status = status
        self._followed = [
            (state, names.split()) for state, names in followed if state is not None
        ]
        for state, names in self._followed:
            state.observe(self._changed, names)
        self.on_msg(self._answer)
        self._redraw()

    def __repr__(self) -> str:
        return f"<View: {self.name}>"

    def close(self) -> None:
        """Stop following the state, and release the widget with its layout."""
        for state, names in self.__dict__.pop("_followed", ()):
            state.unobserve(self._changed, names)
        if self.comm is not None:
            self.layout.close()
        super().close()

    def _redraw(self) -> None:
        self.scene = self._describe()

    def _describe(self) -> Scene:
        raise NotImplementedError

    def _changed(self, change: object = None) -> None:
        if (stale := _stale.get()) is None:
            self._redraw()
        else:
            stale[self] = None

    def _answer(self, _: object, message: dict[str, Any], buffers: object) -> None:
        answer = None
        try:
            # Merely moving the mouse must not clear an error before it is read.
            with taking_turn(self._status.answering(message["type"] != "hover")):
                handler: Callable[..., Any] = getattr(self, f"_on_{message['type']}")
                answer = handler(**message["values"])
        finally:
            self.send({"token": message["token"], "answer": answer})
