"""What every explorer shares: live attributes, layout, a picture, and closing."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import ipywidgets
import traitlets
from IPython.display import display

from corpuscope.explorers.live import Live
from corpuscope.explorers.panels import Panels
from corpuscope.explorers.picture import give_way, is_ever_seen, picture_of
from corpuscope.state.selection import Selection
from corpuscope.state.status import Status
from corpuscope.state.workspace import Derived, Workspace
from corpuscope.views.base import View, taking_turn
from corpuscope.views.controls.groups import GroupControls
from corpuscope.views.controls.status import StatusBar
from corpuscope.views.plot import Plot

State = TypeVar("State", bound=Derived[Any])


def _bundle_of(widget: Any) -> dict[str, Any]:
    """Return a widget's output, for which ipywidgets 7 has no method."""
    view = widget.get_view_spec()
    return {
        "application/vnd.jupyter.widget-view+json": view,
        "text/plain": repr(widget),
    }


def _selection_trait(name: str) -> Live:
    def read(explorer: Any) -> Any:
        value = getattr(explorer._selection, name)
        return dict(value) if name == "groups" else value

    return Live(
        read,
        lambda explorer, value: setattr(explorer._selection, name, value),
        lambda explorer: explorer._prepare_selection(),
    )


class Explorer(ipywidgets.VBox):  # type: ignore[misc]
    """Views on one workspace."""

    selection = _selection_trait("ids")
    focus = _selection_trait("focus")
    groups = _selection_trait("groups")

    def _begin(self, workspace: Workspace, hint: str) -> None:
        """Prepare what the views need, before any widget exists to be leaked."""
        self.corpus = workspace.corpus
        self._workspace = workspace
        self._selection: Selection = workspace.selection
        self._status = status = Status(hint=hint)
        self._boxes: list[ipywidgets.Box] = []
        self.views = Panels(status)
        self.views.offer(
            status=lambda: StatusBar(status),
            groups=lambda: GroupControls(workspace, status),
        )

    def _show(self, children: list[Any], *others: traitlets.HasTraits) -> None:
        """Become a widget, and pass the states' changes on to observers."""
        super().__init__(children, _dom_classes=["cs-explorer"])
        self._blank = self._box([])
        workspace = self._workspace
        self._states = [workspace, self._selection, *workspace.derived, *others]
        self._seen = self._live_values()
        for state in self._states:
            state.observe(self._notify)

    def __repr__(self) -> str:
        return (
            f"<{type(self).__name__}: {len(self.corpus):,} documents, "
            f"{len(self._selection.ids):,} selected>"
        )

    def _ipython_display_(self) -> None:
        """Show the widget at once, and only then draw its picture.

        The picture travels with an empty widget, which hides it wherever widgets run.
        """
        display(_bundle_of(self), raw=True)
        if not is_ever_seen():
            return
        # The kernel sends from another thread, which the drawing would hold up.
        sys.stdout.flush()
        give_way()
        picture = self._repr_mimebundle_() | _bundle_of(self._blank)
        display(picture | {"text/plain": ""}, raw=True)

    def _repr_mimebundle_(self, **kwargs: Any) -> dict[str, Any]:
        """Add a picture, for GitHub and other places that run no widgets."""
        bundle = _bundle_of(self)
        plots = [
            view
            for view in self._pictured()
            if isinstance(view, Plot) and "extent" in view.scene
        ]
        if plots:
            bundle["image/png"] = picture_of(plots)
        return bundle

    def close(self) -> None:
        """Close the explorer and every widget in it."""
        for state in self.__dict__.pop("_states", ()):
            state.unobserve(self._notify)
        for name in ("views", "_workspace"):
            if name in self.__dict__:  # Not if the explorer failed to open.
                self.__dict__[name].close()
        for box in [*self.__dict__.pop("_boxes", ()), self]:
            if box.comm is not None:
                box.layout.close()
                ipywidgets.Widget.close(box)

    def _pictured(self) -> list[View]:
        names = ("bundle", "traces", "plane")
        return [self.views[name] for name in names if name in self.views]

    def _prepare_selection(self) -> None:
        """Compute whatever chooses the first selection, before Python uses that."""

    def _refreshed(self, state: State) -> State:
        """Return a state that has caught up with the workspace and the file."""
        self._workspace.log.sync()
        if state.outdated:
            with self._working():
                state.refresh()
        return state

    def _box(
        self, children: list[Any], *classes: str, kind: Any = ipywidgets.VBox
    ) -> ipywidgets.Box:
        names = [f"cs-{name}" for name in classes]
        self._boxes.append(kind(children, _dom_classes=names))
        return self._boxes[-1]

    @contextmanager
    def _working(self) -> Iterator[None]:
        with taking_turn(self._status.working()):
            yield

    def _live_values(self) -> dict[str, Any]:
        return {
            name: trait.read(self)
            for name, trait in self.traits().items()
            if isinstance(trait, Live)
        }

    def _notify(self, _: object) -> None:
        before = self._seen
        self._seen = self._live_values()
        for name, value in self._seen.items():
            if value != before[name]:
                self._notify_trait(name, before[name], value)
