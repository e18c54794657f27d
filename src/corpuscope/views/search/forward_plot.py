"""The base class of the two forward plots, with the step cursor."""

from typing import Any

from corpuscope.figures.search_plots import step_title
from corpuscope.state.search_state import SearchState
from corpuscope.state.workspace import Workspace
from corpuscope.utils.bidi import embedded
from corpuscope.utils.typing import Floats, Ints
from corpuscope.views.core.channel import Scene
from corpuscope.views.core.plot import Plot, padded

_CURSOR_ROOM = 0.08  # Of the values' range, below them, for the cursor's label.


class ForwardPlot(Plot):
    """A plot over the steps of a search."""

    _script = "forward"

    def __init__(self, workspace: Workspace, *followed: Any) -> None:
        self._state = workspace.state(SearchState)
        super().__init__(workspace, (self._state, "result shown step"), *followed)

    def _axes(self, values: Floats, title: str) -> Scene:
        bundle = self._state.bundle
        return {
            "hasWholeX": True,
            "extent": limits(bundle.steps, values),
            "titles": [step_title(bundle), title],
        }

    def _name_of(self, row: int) -> str:
        documents = self._state.result.documents
        heading = embedded(documents.heading(row))
        return f"{documents.ids[row]}: {heading}".removesuffix(": ")

    def _on_step(self, step: int) -> None:
        self._state.move(self._state.nearest_step(step))

    def _on_advance(self, by: int) -> None:
        self._state.advance(by)


def limits(steps: Floats | Ints, values: Floats) -> list[float]:
    """Return limits that hold some steps and values."""
    left, right = padded(steps, 0.02)
    bottom, _ = padded(values, _CURSOR_ROOM)
    _, top = padded(values)
    return [left, right, bottom, top]
