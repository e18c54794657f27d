"""What every explorer shares: live attributes, layout, a picture, and closing."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import ipywidgets
import traitlets
from IPython.display import display

from corpuscope.corpus.corpus import Corpus, check_corpus
from corpuscope.explorers.picture import give_way, is_ever_seen, picture_of
from corpuscope.state.selection import Selection
from corpuscope.state.status import Status
from corpuscope.utils.sampling import draw_seed
from corpuscope.utils.typing import Seed
from corpuscope.views.base import View, taking_turn
from corpuscope.views.plot import Plot


class Live(traitlets.TraitType):  # type: ignore[type-arg]
    """A trait whose value lives in an explorer's state, so that it can be observed."""

    def __init__(
        self, read: Callable[[Any], Any], write: Callable[[Any, Any], None]
    ) -> None:
        super().__init__(allow_none=True)
        self.read, self.write = read, write

    def get(self, obj: Any, cls: Any = None) -> Any:
        """Read from the state."""
        return self.read(obj)

    def set(self, obj: Any, value: Any) -> None:
        """Write to the state. A refused value raises, and changes nothing."""
        with obj._working():
            self.write(obj, value)


def _bundle_of(widget: Any) -> dict[str, Any]:
    """Return a widget's output, for which ipywidgets 7 has no method."""
    view = widget.get_view_spec()
    return {
        "application/vnd.jupyter.widget-view+json": view,
        "text/plain": repr(widget),
    }


class Explorer(ipywidgets.VBox):  # type: ignore[misc]
    """Views on one selection."""

    selection = Live(
        lambda self: self._selection.ids, lambda self, ids: self._selection.update(ids)
    )
    focus = Live(
        lambda self: self._selection.focus,
        lambda self, id_: setattr(self._selection, "focus", id_),
    )
    groups = Live(
        lambda self: dict(self._selection.groups),
        lambda self, new: setattr(self._selection, "groups", new),
    )

    def _begin(
        self, corpus: Corpus, selection: Selection | None, random_state: Seed
    ) -> None:
        """Prepare what the states need, before any widget exists to be leaked."""
        check_corpus(corpus)
        if selection is not None and not (
            isinstance(selection, Selection) and selection.corpus.ids == corpus.ids
        ):
            raise ValueError("selection must be a Selection of the same corpus.")
        self.corpus, self._seed, self._status = (
            corpus,
            draw_seed(random_state),
            Status(),
        )
        self._selection = selection or Selection(corpus)
        self._boxes: list[ipywidgets.Box] = []
        self.views: dict[str, View] = {}

    def _show(self, children: list[Any], *states: traitlets.HasTraits) -> None:
        """Become a widget, and pass the states' changes on to observers."""
        super().__init__(children, _dom_classes=["cs-explorer"])
        self._blank = self._box([])
        self._states, self._seen = [self._selection, *states], self._live_values()
        for state in self._states:
            state.observe(self._notify)

    def __repr__(self) -> str:
        return (
            f"<{type(self).__name__}: {len(self.corpus):,} documents, "
            f"{len(self.selection):,} selected>"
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
        for view in self.__dict__.get("views", {}).values():
            view.close()
        for box in [*self.__dict__.pop("_boxes", ()), self]:
            if box.comm is not None:
                box.layout.close()
                ipywidgets.Widget.close(box)

    def _pictured(self) -> list[View]:
        return [
            self.views[name]
            for name in ("bundle", "traces", "plane")
            if name in self.views
        ]

    def _add(self, *views: View) -> list[View]:
        self.views.update({view.name: view for view in views})
        return list(views)

    def _box(self, children: list[Any], *classes: str) -> ipywidgets.Box:
        self._boxes.append(
            ipywidgets.VBox(children, _dom_classes=[f"cs-{name}" for name in classes])
        )
        return self._boxes[-1]

    @contextmanager
    def _working(self) -> Iterator[None]:
        with taking_turn(self._status.working()):
            yield

    def _live_values(self) -> dict[str, Any]:
        return {
            name: getattr(self, name)
            for name, trait in self.traits().items()
            if isinstance(trait, Live)
        }

    def _notify(self, _: object) -> None:
        before, self._seen = self._seen, self._live_values()
        for name, value in self._seen.items():
            if value != before[name]:
                self._notify_trait(name, before[name], value)
