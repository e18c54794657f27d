"""The explorers' base class: live attributes, views by name, layout and closing."""

import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar

import ipywidgets
import traitlets
from IPython.display import display

from corpuscope.corpus.corpus import Corpus
from corpuscope.explorers.display import may_be_saved, picture_of, wait_for_first_paint
from corpuscope.state.selection import Selection
from corpuscope.state.workspace import Derived, Workspace
from corpuscope.views.category.group_controls import GroupControls
from corpuscope.views.core.plot import Plot
from corpuscope.views.core.toolbar import StatusBar
from corpuscope.views.core.view import View, changing_state

D = TypeVar("D", bound=Derived[Any])


class Live(traitlets.TraitType):  # type: ignore[type-arg]
    """A trait that reads and writes a state, and can be observed.

    `needs` brings the state up to date when Python uses the attribute. The check for
    changes, on behalf of observers, calls only `read`, and so computes nothing.
    """

    def __init__(
        self,
        read: Callable[[Any], Any],
        write: Callable[[Any, Any], None],
        needs: Callable[[Any], None] = lambda explorer: None,
    ) -> None:
        super().__init__(allow_none=True)
        self.read = read
        self.write = write
        self.needs = needs

    def get(self, obj: Any, cls: Any = None) -> Any:
        """Read from the state."""
        self.needs(obj)
        return self.read(obj)

    def set(self, obj: Any, value: Any) -> None:
        """Write to the state. A refused value raises, and changes nothing."""
        with obj._working():
            self.needs(obj)
            self.write(obj, value)


class Views(Mapping[str, View]):
    """An explorer's views by name. Each is made, or updated, when it is looked up."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._makers: dict[str, Callable[[], View]] = {}
        self._made: dict[str, View] = {}

    def __getitem__(self, name: str) -> View:
        with changing_state(self._workspace.status.working()):
            if name in self._made:
                self._made[name].catch_up()
            else:
                self._made[name] = self._makers[name]()
        return self._made[name]

    def __contains__(self, name: object) -> bool:
        return name in self._makers

    def __iter__(self) -> Iterator[str]:
        return iter(self._makers)

    def __len__(self) -> int:
        return len(self._makers)

    def __repr__(self) -> str:
        return f"<Views: {', '.join(self)}>"

    def offer(self, *kinds: type[View], **makers: Callable[[], View]) -> None:
        """Add views by their classes, or by name with a function that makes each."""
        self._makers |= {kind.name: partial(kind, self._workspace) for kind in kinds}
        self._makers |= makers

    def named(self, names: str) -> list[View]:
        """Return several views, whose names are separated by spaces."""
        return [self[name] for name in names.split()]

    def made(self, kinds: list[type[View]]) -> list[View]:
        """Return several views by their classes."""
        return [self[kind.name] for kind in kinds]

    def close(self) -> None:
        """Close the views that were made, and make no more."""
        self._makers = {name: self._makers[name] for name in self._made}
        for view in self._made.values():
            view.close()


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


def column_trait() -> Live:
    """Return the trait of the column by which plots are coloured."""
    return Live(
        lambda explorer: explorer._workspace.column or None,
        lambda explorer, name: explorer._workspace.show_column(name),
    )


class Explorer(ipywidgets.VBox):  # type: ignore[misc]
    """Views on one workspace."""

    selection = _selection_trait("ids")
    focus = _selection_trait("focus")
    groups = _selection_trait("groups")

    def _begin(self, corpus: Corpus, workspace: Workspace, hint: str) -> None:
        """Prepare what the views need. No widget is made, so a failure leaks none."""
        self.corpus = corpus
        self._workspace = workspace
        self._selection: Selection = workspace.selection
        workspace.status.hint = hint
        self._boxes: list[ipywidgets.Box] = []
        self.views = Views(workspace)
        self.views.offer(GroupControls, status=partial(StatusBar, workspace.status))

    def _show(self, children: list[Any], *others: traitlets.HasTraits) -> None:
        """Become a widget, and pass the states' changes on to observers."""
        super().__init__(children, _dom_classes=["cs-explorer"])
        self._blank = self._box([])
        workspace = self._workspace
        self._states = [workspace, self._selection, *workspace.states.values(), *others]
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
        if not may_be_saved():
            return
        # The kernel sends from another thread, which the drawing would hold up.
        sys.stdout.flush()
        wait_for_first_paint()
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
        """Compute what the first selection depends on, before Python uses it."""

    def _refreshed(self, state: D) -> D:
        """Return a state, computed anew if it is outdated, and to its end."""
        if state.outdated or state.is_unfinished:
            with self._working():
                state.refresh()
                state.complete()
        return state

    def _box(
        self, children: list[Any], *classes: str, kind: Any = ipywidgets.VBox
    ) -> ipywidgets.Box:
        names = [f"cs-{name}" for name in classes]
        self._boxes.append(kind(children, _dom_classes=names))
        return self._boxes[-1]

    @contextmanager
    def _working(self) -> Iterator[None]:
        with changing_state(self._workspace.status.working()):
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
