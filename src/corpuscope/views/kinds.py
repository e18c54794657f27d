"""The audit's findings, counted by kind."""

from collections import Counter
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

    def _keys(self) -> Ints:
        return np.flatnonzero([self._found[kind] for kind in KINDS])

    def _describe(self) -> Scene:
        basis = self._review.report.basis
        self._found = Counter(finding.kind for finding in basis.findings)
        return self._listing(
            {"kind": "main", "before review": "short", "to review": "short"},
            title="",
            hint="",
            guide=basis.why_unjudged or "The audit found nothing.",
            note="Click a kind to review it." if len(self._keys()) else "",
        )

    def _values(self, column: str, keys: Ints) -> Any:
        if column == "kind":
            return [KINDS[key] for key in keys]
        if column == "before review":
            return [self._found[KINDS[key]] for key in keys]
        queue = self._review.queue
        return [int(queue.waiting(queue.listed(KINDS[key])).sum()) for key in keys]

    def _on_open(self, key: int, **_: object) -> None:
        self._open(KINDS[key])
