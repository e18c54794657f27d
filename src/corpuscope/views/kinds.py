"""The audit's findings, counted by kind."""

from collections.abc import Callable
from typing import Any

import numpy as np

from corpuscope.findings.finding import KINDS
from corpuscope.review.review import Review
from corpuscope.state.status import Status
from corpuscope.state.workspace import Workspace
from corpuscope.utils.typing import Ints
from corpuscope.views.channel import Scene
from corpuscope.views.table import TableView


class KindsView(TableView):
    """How many suspects of each kind were found, and how many are left."""

    def __init__(
        self,
        workspace: Workspace,
        review: Review,
        status: Status,
        open_list: Callable[[str], None],
    ) -> None:
        self._review = review
        self._open = open_list
        super().__init__("kinds", status, workspace=workspace)

    def _positions(self, key: int) -> Ints:
        return self._review.queue.listed(KINDS[key])

    def _keys(self) -> Ints:
        return np.flatnonzero([len(self._positions(key)) for key in range(len(KINDS))])

    def _describe(self) -> Scene:
        return self._listing(
            {"kind": "main", "found": "short", "to review": "short"},
            title="",
            hint="",
            guide="The audit found nothing.",
            note="Click a kind to review it." if len(self._keys()) else "",
        )

    def _values(self, column: str, keys: Ints) -> Any:
        if column == "kind":
            return [KINDS[key] for key in keys]
        if column == "found":
            return [len(self._positions(key)) for key in keys]
        waiting = (self._review.queue.waiting(self._positions(key)) for key in keys)
        return [int(own.sum()) for own in waiting]

    def _on_open(self, key: int, **_: object) -> None:
        self._open(KINDS[key])
