"""The curve of a search that grows on the map."""

from typing import Any

import ipywidgets
import numpy as np

from corpuscope.figures.legends import Key
from corpuscope.figures.marks import Points, Polyline
from corpuscope.figures.palette import PALETTE, PAPER, STEP
from corpuscope.figures.search_marks import cursor_at
from corpuscope.state.map_state import MapState
from corpuscope.state.workspace import Workspace
from corpuscope.utils.checks import count
from corpuscope.views.core.channel import Scene
from corpuscope.views.core.plot import Plot
from corpuscope.views.core.view import LOCAL
from corpuscope.views.search.forward_plot import limits

# The axis is logarithmic, since a group may have ten documents or ten thousand. A
# tenfold subset lies so many of its units further on.
_DECADE = 1000
_MOST_WORDS = 5
_GUIDE = (
    "Lasso some documents on the map, or click one, and press Grow the selection. The "
    "search takes in those most like them, and its curve peaks where their group ends."
)


class GrowthView(Plot):
    """How unlike the subset the next document is, with a cursor to drag or play."""

    name = "growth"
    _script = "growth"
    _tools = ()

    def __init__(self, workspace: Workspace) -> None:
        self._state = workspace.state(MapState)
        super().__init__(workspace, (self._state, "growth step"))

    def _sources(self) -> tuple[Any, ...]:
        return (self._state.growth,)

    def _describe(self) -> Scene:
        if (growth := self._state.growth) is None:
            return {"guide": _GUIDE}
        search = growth.search
        x = _DECADE * np.log10(search.steps)
        y = search.min_dissimilarity
        ends = np.searchsorted(search.steps, growth.ends)
        return {
            "extent": limits(x, y),
            "titles": (STEP, "Dissimilarity of the next"),
            "steps": x,
            "marks": [
                Polyline(x, y, colour=PALETTE["category"], width=1.8),
                Points(x[ends], y[ends], 5, PAPER, colour=PALETTE["selected"]),
            ],
        }

    def _emphasise(self) -> Scene:
        state = self._state
        if state.growth is None:
            return {"title": "Where does a group end?"}
        place = _DECADE * np.log10(state.step)
        is_end = state.step in state.growth.ends
        size = count(state.step, "document")
        return {
            "title": f"A group of {state.step:,}" if is_end else size,
            "step": place,
            "size": state.step,
            "plays": state.growth.plays and state.step == state.growth.search.steps[0],
            "legend": self._legend(state.growth.ends),
            "caption": self._caption(),
            "marks": [cursor_at(place)],
        }

    def _legend(self, ends: list[int]) -> list[Key]:
        if not ends:
            return [Key("No peak: the start is in no distinct group.", PAPER, "●")]
        sizes = "; ".join(f"{m:,}" for m in sorted(ends))
        return [Key(f"a group ends at m = {sizes}", PALETTE["selected"], "●")]

    def _caption(self) -> str:
        words = self._workspace.corpus.distinctive_words(
            self._state.subset, _MOST_WORDS
        )
        return f"Set apart by: {', '.join(words)}" if words else ""

    def _buttons(self) -> list[Any]:
        actions = {
            "play": ("play", "Grow the subset until the next end of a group"),
            "take": ("Take the group", "Select the subset as it stands"),
        }
        return [
            self._control(
                ipywidgets.Button, name, LOCAL, description=words, tooltip=hint
            )
            for name, (words, hint) in actions.items()
        ]

    def _refresh(self) -> None:
        super()._refresh()
        self._frame.name_ticks(self._shown_ticks())

    def _shown_ticks(self) -> dict[int, str]:
        n = len(self._workspace.corpus)
        sizes = (first * 10**power for power in range(len(str(n))) for first in (1, 3))
        ticks = {round(_DECADE * np.log10(m)): f"{m:,}" for m in sizes if m < n}
        left, right, *_ = self.emphasis["home"]
        return {at: name for at, name in ticks.items() if left <= at <= right}

    def _set_ticks(self, ax: Any) -> None:
        ticks = self._shown_ticks()
        ax.set_xticks(list(ticks), list(ticks.values()))

    def _on_step(self, step: float) -> None:
        if self._state.growth is not None:
            self._state.move(max(1, round(10 ** (step / _DECADE))))

    def _on_advance(self, by: int) -> None:
        if self._state.growth is not None:
            self._state.advance(by)

    def _on_play(self) -> bool:
        return self._state.growth is not None and self._state.play()

    def _on_take(self) -> None:
        if self._state.growth is not None:
            self._state.pick(self._state.subset)
