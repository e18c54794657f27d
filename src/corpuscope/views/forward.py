"""What the two forward plots share: the step cursor."""

from typing import Any

import numpy as np

from corpuscope.figures.style import STEP
from corpuscope.state.search import SearchState
from corpuscope.state.status import Status
from corpuscope.utils.typing import Floats
from corpuscope.views.base import Scene
from corpuscope.views.plot import Plot, padded


class ForwardPlot(Plot):
    """A plot over the steps of a search."""

    def __init__(
        self, name: str, state: SearchState, status: Status, *followed: Any
    ) -> None:
        self._state = state
        super().__init__(name, status, (state, "result shown step"), *followed)

    def _frame(self, values: Floats, title: str) -> Scene:
        bundle = self._state.bundle
        titles = [STEP + ("" if bundle.exact else " (grown in batches)"), title]
        return {
            "extent": padded(bundle.steps, 0.02) + padded(values),
            "titles": titles,
            "tick": 1,
        }

    def _name_of(self, row: int) -> str:
        documents = self._state.result.documents
        return f"{documents.ids[row]}: {documents._heading(row)}".removesuffix(": ")

    def _on_step(self, step: int) -> None:
        self._state.move(self._state.nearest_step(step))

    def _on_advance(self, by: int) -> None:
        steps = self._state.bundle.steps
        self._state.move(
            int(
                steps[
                    np.clip(
                        np.searchsorted(steps, self._state.step) + by, 0, len(steps) - 1
                    )
                ]
            )
        )
