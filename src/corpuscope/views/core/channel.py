"""The widgets behind a panel: its script, its channel, and the page's one bundle.

A script and its channel are apart because anywidget stops passing messages to a widget,
for good, if it takes two seconds to load. So a script's widget is never sent any.
"""

from collections.abc import Iterator
from importlib import resources
from typing import Any, ClassVar, TypeAlias

import anywidget
import ipywidgets
import traitlets

Scene: TypeAlias = dict[str, Any]


def _built(name: str) -> str:
    """Return one of the files that ``npm run build`` makes."""
    folder = resources.files("corpuscope.views") / "built"
    return (folder / name).read_text(encoding="utf-8")


class Assets(ipywidgets.Widget):  # type: ignore[misc]
    """The scripts and the style sheet of all panels, which reach a page only once."""

    script = traitlets.Unicode(_built("main.js")).tag(sync=True)
    sheet = traitlets.Unicode(_built("main.css")).tag(sync=True)
    _shared: ClassVar["Assets | None"] = None

    @classmethod
    def shared(cls) -> "Assets":
        """Return the kernel's one instance, or a new one if that was closed."""
        if cls._shared is None or cls._shared.comm is None:
            cls._shared = cls()
        return cls._shared


class Script(anywidget.AnyWidget):
    """Starts a panel of `main.js`, and gives it the browser's side of some widgets."""

    _esm = _built("loader.js")
    panel = traitlets.Unicode().tag(sync=True)
    assets = traitlets.Instance(Assets).tag(
        sync=True, **ipywidgets.widget_serialization
    )
    models = traitlets.Dict().tag(sync=True, **ipywidgets.widget_serialization)

    def __init__(self, panel: str = "", **traits: Any) -> None:
        super().__init__(panel=panel, assets=Assets.shared(), **traits)


class Channel(ipywidgets.Widget):  # type: ignore[misc]
    """What a panel shows. Gestures and their answers are its messages."""

    name = traitlets.Unicode().tag(sync=True)
    #: The data, which seldom changes, and what a gesture may change.
    scene = traitlets.Dict().tag(sync=True)
    emphasis = traitlets.Dict().tag(sync=True)
    #: Counts changes, since some front ends see none in a trait's binary parts.
    revision = traitlets.Int().tag(sync=True)
    #: Whether the scene is outdated, and whether a new one may take seconds.
    behind = traitlets.Bool().tag(sync=True)
    slow = traitlets.Bool().tag(sync=True)

    def publish(self, scene: Scene, emphasis: Scene, *, behind: bool) -> None:
        """Send whichever part has changed, in one message."""
        with self.hold_sync():
            self.behind = behind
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


def parts_of(value: Any) -> Iterator[Any]:
    """Yield a widget and the widgets that it owns, which its `close` leaves open."""
    if isinstance(value, ipywidgets.Widget) and not isinstance(value, Assets):
        yield value
        # A trait can hold widgets only if it has a way to spell them as JSON.
        for name in value.trait_names(to_json=bool):
            yield from parts_of(getattr(value, name))
    elif isinstance(value, dict):
        yield from parts_of(list(value.values()))
    elif isinstance(value, list | tuple):
        for item in value:
            yield from parts_of(item)
