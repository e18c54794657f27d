"""The base class of the views: following state, and handling gestures."""

import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from typing import Any, ClassVar, TypeAlias

import ipywidgets
import traitlets

from corpuscope.state.status import DELAY, LONG_DELAY, Status
from corpuscope.state.workspace import Derived, Workspace
from corpuscope.views.core.channel import Channel, Scene, Script, parts_of

Observer: TypeAlias = Callable[[Any], None]

_stale: ContextVar[dict["View", None] | None] = ContextVar("stale", default=None)
# JupyterLab runs gestures in a thread of their own, beside the cells.
_state_lock = threading.RLock()
#: Marks a control that works in the browser alone, so also without a kernel.
LOCAL = "cs-local"
# A page's MathJax would take the text between two dollar signs for a formula.
_NO_MATHEMATICS = ("tex2jax_ignore", "mathjax_ignore")


@contextmanager
def changing_state(reporting: AbstractContextManager[None]) -> Iterator[None]:
    """Hold the lock on all states during a block, and redraw the views after it.

    `reporting` is entered once the lock is held, so that one job reports at a time.
    """
    with _state_lock, reporting, _redrawing_once():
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
        # Views that can redraw go first, since the page then asks for the others.
        for view in sorted(stale, key=lambda view: view._is_behind):
            view._update()


class View(ipywidgets.Box):  # type: ignore[misc]
    """A panel: a script, with any other widgets that it needs.

    A gesture named "x" in the script calls the method `_on_x`.

    A change to the workspace only leaves a view *behind*. It catches up when its script
    finds itself on screen and asks, so a hidden tab computes nothing.
    """

    #: Its key in an explorer's `views`.
    name: str
    #: Its panel in `main.js`, and its class in the style sheet.
    _script: ClassVar[str]
    _kind: ClassVar[str]
    #: Gestures that a script makes again and again, and shows the progress of itself.
    _background: ClassVar[tuple[str, ...]] = ()
    _is_behind = False

    def __init__(
        self,
        context: Workspace | Status,
        *followed: tuple[traitlets.HasTraits | None, str],
    ) -> None:
        """Draw now, and whenever one of the named traits of a state changes.

        A view that has no workspace gets only the status to report to.
        """
        if isinstance(context, Workspace):
            self._workspace = context
        self._status = status = (
            context if isinstance(context, Status) else context.status
        )
        self._derived = [state for state, _ in followed if isinstance(state, Derived)]
        for derived in self._derived:
            derived.refresh()
        self.scene: Scene = {}
        self.emphasis: Scene = {}
        self.controls: dict[str, Any] = {}
        # A page may render a widget as soon as it exists, so it needs a scene now.
        self._compose()
        scene, emphasis = self._message()
        self._channel = Channel(
            name=self.name,
            scene=scene,
            emphasis=emphasis,
            slow=any(state.is_slow for state in self._derived),
        )
        self._channel.on_msg(self._receive)
        # The style sheet lays the inner widgets out, so they share one empty layout.
        self._plain = ipywidgets.Layout()
        parts = self._build()
        self._refresh()
        models = {"channel": self._channel} | self._companions()
        script = Script(self._script, models=models, layout=self._plain)
        classes = (
            "cs-view",
            f"cs-{self._kind}",
            f"cs-view-{self.name}",
            *_NO_MATHEMATICS,
        )
        super().__init__([script, *parts], _dom_classes=classes)
        self._parts = list(parts_of([self, self.controls]))
        self._observers: list[tuple[traitlets.HasTraits, Observer, list[str]]] = []
        for state, names in followed:
            if state is not None:
                self._watch(state, names, self._changed)
        self._watch(status, "losses", self._resend)
        if isinstance(context, Workspace):
            self._follow_lazily(context, "revision")

    def __repr__(self) -> str:
        return f"<View: {self.name}>"

    def catch_up(self) -> None:
        """Compute and draw the changes that came while the view was not on screen."""
        if not (self._is_behind or any(state.outdated for state in self._derived)):
            return
        with changing_state(self._status.working()):
            # If this fails or is interrupted, the page must not ask again and again.
            self._is_behind = False
            self._changed()
            for state in self._derived:
                state.refresh()

    def pulse(self) -> None:
        """Tell the page that Python is at work."""
        self._channel.send({"token": None})

    def close(self) -> None:
        """Stop following the state, and release every widget of the panel."""
        if "_observers" not in self.__dict__:  # It is closed, or was never made.
            return
        for holder, observer, names in self.__dict__.pop("_observers"):
            holder.unobserve(observer, names)
        self._derived = []
        self._is_behind = False
        for part in self._parts:
            ipywidgets.Widget.close(part)

    def _follow_lazily(self, state: traitlets.HasTraits, names: str) -> None:
        """Mark the view as behind whenever one of the named traits changes."""
        self._watch(state, names, self._fall_behind)

    def _watch(self, state: traitlets.HasTraits, names: str, act: Observer) -> None:
        state.observe(act, names.split())
        self._observers.append((state, act, names.split()))

    def _describe(self) -> Scene:
        """Return what the script draws."""
        return {}

    def _build(self) -> list[Any]:
        """Make the widgets that stand beside the script."""
        return []

    def _refresh(self) -> None:
        """Make the widgets of `_build` show the state."""

    def _companions(self) -> dict[str, Any]:
        """Return the widgets that the script reads or sets in the browser, by name."""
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

    def _message(self) -> tuple[Scene, Scene]:
        """Return the scene and the emphasis, as the browser gets them."""
        return self.scene, self.emphasis

    def _redraw(self) -> None:
        self._compose()
        # Another reviewer's decision may have come in while that read the ledger.
        self._channel.publish(*self._message(), behind=self._is_behind)
        self._refresh()

    def _update(self) -> None:
        if self._is_behind:
            self._channel.behind = True
        else:
            self._redraw()

    def _changed(self, change: object = None) -> None:
        if (stale := _stale.get()) is None:
            self._update()
        else:
            stale[self] = None

    def _fall_behind(self, change: object) -> None:
        self._is_behind = True
        self._changed()

    def _answering(
        self, afresh: bool = True, delay: float = DELAY
    ) -> AbstractContextManager[None]:
        return changing_state(self._status.answering(self.pulse, afresh, delay))

    def _receive(self, _: object, message: dict[str, Any], buffers: object) -> None:
        kind = message["type"]
        answer = None
        delay = LONG_DELAY if kind in self._background else DELAY
        try:
            if kind != "ping":
                # Merely moving the mouse must not clear an error before it is read.
                with self._answering(not message["quiet"], delay):
                    handler: Callable[..., Any] = getattr(self, f"_on_{kind}")
                    answer = handler(**message["values"])
                    if not message["quiet"]:
                        self.catch_up()
        finally:
            self._channel.answer(message["token"], answer)

    def _on_catch_up(self) -> None:
        self.catch_up()

    def _on_resend(self) -> None:
        """Have every view send all again, since a message did not reach the browser."""
        self._status.losses += 1

    def _resend(self, change: object) -> None:
        for part in self._parts:
            if not isinstance(part, Script):
                part.send_state()
        self._channel.revision += 1
