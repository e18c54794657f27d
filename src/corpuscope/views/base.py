"""What every view shares: following state, and answering the browser."""

import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from typing import Any, ClassVar

import ipywidgets
import traitlets

from corpuscope.state.status import Status
from corpuscope.views.channel import Channel, Scene, Script, parts_of

_stale: ContextVar[dict["View", None] | None] = ContextVar("stale", default=None)
# JupyterLab runs gestures in a thread of their own, beside the cells.
_turn = threading.RLock()
#: Marks a control that works in the browser alone, so also without a kernel.
LOCAL = "cs-local"
# A page's MathJax would take the text between two dollar signs for a formula.
_NO_MATHEMATICS = ("tex2jax_ignore", "mathjax_ignore")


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


class View(ipywidgets.Box):  # type: ignore[misc]
    """A panel: a script, with any other widgets that it needs.

    A gesture named "x" in the script calls the method `_on_x`.
    """

    #: The script's file in `static/`, and the panel's class in the style sheet.
    _module: ClassVar[str]
    _kind: ClassVar[str]

    def __init__(
        self,
        name: str,
        status: Status,
        *followed: tuple[traitlets.HasTraits | None, str],
    ) -> None:
        """Draw now, and whenever one of the named traits of a state changes."""
        self.name, self._status = name, status
        self.scene: Scene = {}
        self.emphasis: Scene = {}
        self.controls: dict[str, Any] = {}
        # A page may render a widget as soon as it exists, so it is born whole.
        self._compose()
        self._channel = Channel(name=name, scene=self.scene, emphasis=self.emphasis)
        self._channel.on_msg(self._receive)
        # The style sheet lays the inner widgets out, so they share one empty layout.
        self._plain = ipywidgets.Layout()
        parts = self._build()
        self._refresh()
        models = {"channel": self._channel} | self._companions()
        script = Script(self._module, models=models, layout=self._plain)
        classes = ("cs-view", f"cs-{self._kind}", f"cs-view-{name}", *_NO_MATHEMATICS)
        super().__init__([script, *parts], _dom_classes=classes)
        self._parts = list(parts_of([self, self.controls]))
        self._followed = [
            (state, names.split()) for state, names in followed if state is not None
        ]
        for state, names in self._followed:
            state.observe(self._changed, names)
        status.observe(self._resend, "losses")

    def __repr__(self) -> str:
        return f"<View: {self.name}>"

    def close(self) -> None:
        """Stop following the state, and release every widget of the panel."""
        if "_followed" not in self.__dict__:  # It is closed, or was never made.
            return
        for state, names in self.__dict__.pop("_followed"):
            state.unobserve(self._changed, names)
        self._status.unobserve(self._resend, "losses")
        for part in self._parts:
            ipywidgets.Widget.close(part)

    def _describe(self) -> Scene:
        """Return what the script draws."""
        return {}

    def _build(self) -> list[Any]:
        """Make the widgets that stand beside the script."""
        return []

    def _refresh(self) -> None:
        """Make those widgets show the state."""

    def _companions(self) -> dict[str, Any]:
        """Name those of them that the script reads or sets in the browser."""
        return {}

    def _control(self, kind: Any, name: str, *classes: str, **traits: Any) -> Any:
        """Make one of ipywidgets' controls, under a name."""
        if not hasattr(kind, "tooltip"):  # In ipywidgets 7, only buttons have one.
            traits.pop("tooltip", None)
        # Each would make a style of its own, and every widget slows the first paint.
        if alike := [c for c in self.controls.values() if type(c) is kind]:
            traits["style"] = alike[0].style
        classes = (f"cs-is-{name}", *classes)
        self.controls[name] = kind(layout=self._plain, _dom_classes=classes, **traits)
        return self.controls[name]

    def _row(self, children: list[Any], *classes: str) -> ipywidgets.HBox:
        return ipywidgets.HBox(children, layout=self._plain, _dom_classes=classes)

    def _compose(self) -> None:
        self.scene = self._describe()

    def _redraw(self) -> None:
        self._compose()
        self._channel.publish(self.scene, self.emphasis)
        self._refresh()

    def _changed(self, change: object = None) -> None:
        if (stale := _stale.get()) is None:
            self._redraw()
        else:
            stale[self] = None

    def _answering(self, afresh: bool = True) -> AbstractContextManager[None]:
        def pulse() -> None:
            self._channel.send({"token": None})

        return taking_turn(self._status.answering(pulse, afresh))

    def _receive(self, _: object, message: dict[str, Any], buffers: object) -> None:
        kind, answer = message["type"], None
        try:
            if kind != "ping":
                # Merely moving the mouse must not clear an error before it is read.
                with self._answering(afresh=not message["quiet"]):
                    handler: Callable[..., Any] = getattr(self, f"_on_{kind}")
                    answer = handler(**message["values"])
        finally:
            self._channel.send({"token": message["token"], "answer": answer})

    def _on_resend(self) -> None:
        """Have every view send all again, since a message did not reach the browser."""
        self._status.losses += 1

    def _resend(self, change: object) -> None:
        for part in self._parts:
            if not isinstance(part, Script):
                part.send_state()
        self._channel.revision += 1
