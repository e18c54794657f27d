"""The test documents that have a twin in training, and dropping those twins."""

from typing import Any

import numpy as np

from corpuscope.findings import wording
from corpuscope.state import navigation
from corpuscope.state.overview_state import OverviewState
from corpuscope.state.workspace import EVERYTHING, Workspace
from corpuscope.utils.checks import count
from corpuscope.utils.typing import Ints
from corpuscope.views.core.channel import Scene
from corpuscope.views.core.list_view import ListView
from corpuscope.views.core.toolbar import Toolbar

_TEST, _TWIN = "test document", "its twin in training"


class LeaksView(ListView):
    """`Review.leaks` as a list."""

    name = "leaks"

    def __init__(self, workspace: Workspace) -> None:
        self._overview = workspace.state(OverviewState)
        super().__init__(workspace)

    def _keys(self) -> Ints:
        return np.arange(len(self._leaks.rows))

    def _describe(self) -> Scene:
        self._leaks = self._overview.leaks
        return self._listing(
            {_TEST: "half", _TWIN: "half", "similarity": "short"},
            title="",
            hint="",
            guide="No test document has a twin in training.",
            note="Click a pair to read both." if len(self._leaks.rows) else "",
        )

    def _values(self, column: str, keys: Ints) -> Any:
        leaks = self._leaks.take(keys)
        if column == "similarity":
            return leaks.cosines.tolist()
        corpus = self._workspace.corpus
        rows = (leaks.rows if column == _TEST else leaks.others).tolist()
        return [corpus.heading(row) or f"({corpus.ids[row]})" for row in rows]

    def _on_open(self, key: int, **_: object) -> None:
        rows = int(self._leaks.rows[key]), int(self._leaks.others[key])
        test, twin = map(self._workspace.shown.labels, rows)
        shared = next((label for label in test if label in twin), EVERYTHING)
        navigation.open_documents(self._workspace, shared, rows)


class LeakControls(Toolbar):
    """The number of leaks, and a button that drops the training twins."""

    name = "twins"

    def __init__(self, workspace: Workspace) -> None:
        self._overview = workspace.state(OverviewState)
        super().__init__(workspace)

    def _build(self) -> list[Any]:
        hint = "Drop them from training, as one step that can be undone"
        controls = [
            self._note("count"),
            self._button("drop", self._drop, "", tooltip=hint),
        ]
        return [self._row(controls, "cs-row")]

    def _show(self) -> None:
        leaks = self._overview.leaks
        n_twins = len(np.unique(leaks.others))
        self._say("count", wording.leaks(leaks) if n_twins else "")
        self.controls["drop"].description = f"Drop {count(n_twins, 'twin')}"
        self.controls["drop"].disabled = not n_twins or self._workspace.original_labels
        self._reveal(["drop"], n_twins)

    def _drop(self) -> None:
        dropped = count(len(self._overview.review.drop_leaks()), "training twin")
        self._status.news = (
            f"Dropped {dropped}. Refit shows the score with and without, and Undo "
            "takes the step back."
        )
