"""The base class of the two forward plots, with the step cursor."""

from typing import Any

from corpuscope.figures.search_marks import step_title
from corpuscope.state.search_state import SearchState
from corpuscope.state.workspace import Workspace
from corpuscope.utils.bidi import embedded
from corpuscope.utils.typing import Floats, Ints
from corpuscope.views.core.channel import Scene
from corpuscope.views.core.plot import Plot, padded

_CURSOR_ROOM = 0.08  # Of the values' range, below them, for the cursor's label.
_HEADROOM = 0.04


class ForwardPlot(Plot):
    """A plot over the steps of a search."""

    _script = "forward"

    def __init__(self, workspace: Workspace, *followed: Any) -> None:
        self._state = workspace.state(SearchState)
        super().__init__(workspace, (self._state, "result shown step task"), *followed)

    def _compose(self) -> None:
        super()._compose()
        self.emphasis["is_unfinished"] = self._state.is_unfinished

    def _subject(self) -> object:
        result = self._state.result
        return result.category, result.settings

    def _on_refine(self) -> str:
        self._state.refine()
        if (task := self._state.task) is None:
            return ""
        stage = task.stage
        share = "…" if stage.fraction is None else f": {stage.fraction:.0%}"
        return stage.description + share

    def _axes(self, values: Floats, title: str, headroom: float = _HEADROOM) -> Scene:
        bundle = self._state.bundle
        return {
            "hasWholeX": True,
            "extent": limits(bundle.steps, values, headroom),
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


def limits(
    steps: Floats | Ints, values: Floats, headroom: float = _HEADROOM
) -> list[float]:
    """Return limits that hold some steps and values."""
    left, right = padded(steps, 0.02)
    bottom, _ = padded(values, _CURSOR_ROOM)
    _, top = padded(values, headroom)
    return [left, right, bottom, top]
