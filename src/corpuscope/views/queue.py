"""The audit's findings as a list to work through."""

from typing import Any

import numpy as np

from corpuscope.state.review import ReviewState
from corpuscope.state.status import Status
from corpuscope.utils.typing import Ints
from corpuscope.views.channel import Scene
from corpuscope.views.table import TableView


class QueueView(TableView):
    """The findings, worst first. A click opens one in the plots and the reader."""

    def __init__(self, review: ReviewState, status: Status) -> None:
        self._review = review
        super().__init__("queue", status, (review, "report position revision"))

    def _keys(self) -> Ints:
        wanted, report = self._query.strip().casefold(), self._review.report
        findings = () if report is None else report._findings
        return np.flatnonzero(
            [
                not wanted or wanted in f"{f.kind}\n{f.label}".casefold()
                for f in findings
            ]
        )

    def _describe(self) -> Scene:
        self._decided = self._review.decisions._current()
        guide = (
            "Run the audit to list the suspects, worst first."
            if self._review.report is None
            else "No findings."
        )
        columns = {
            "id": "main",
            "kind": "name",
            "label": "name",
            "suggested": "name",
            "score": "minor",
        }
        return self._listing(
            columns, title="Suspects", hint="Kind or label", guide=guide
        )

    def _values(self, column: str, keys: Ints) -> Any:
        return (
            self._review.report.issues[column].iloc[keys].tolist() if len(keys) else []
        )

    def _state_of(self, key: int) -> str:
        done = (
            self._review.corpus.ids[self._review.report._findings[key].row]
            in self._decided
        )
        return "cs-open" * bool(key == self._review.position) + " cs-done" * done

    def _on_open(self, key: int, **_: object) -> None:
        self._review.open(key)
