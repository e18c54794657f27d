"""The unlabelled documents: possible new topics, and the labels suggested."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from corpuscope.review.arrivals import are_sure, are_waiting
from corpuscope.state.overview import OverviewState
from corpuscope.state.status import Status
from corpuscope.utils.typing import Ints
from corpuscope.views.channel import Scene
from corpuscope.views.table import TableView


class _Heap(NamedTuple):
    """Documents with one suggestion."""

    words: str
    label: str | None
    rows: Ints
    n_sure: int | None = None


class ArrivalsView(TableView):
    """What is left of `Report.topics` and `Report.unlabelled`."""

    def __init__(
        self,
        overview: OverviewState,
        status: Status,
        open_documents: Callable[[str | None, Ints], None],
    ) -> None:
        self._overview = overview
        self._open = open_documents
        followed = (overview, "level")
        super().__init__("arrivals", status, followed, workspace=overview.workspace)

    def _keys(self) -> Ints:
        return np.flatnonzero([len(heap.rows) for heap in self._heaps])

    def _describe(self) -> Scene:
        self._heaps = [*self._unfitting(), *self._fitting()]
        return self._listing(
            {"suggestion": "main", "documents": "short", "sure enough": "short"},
            title="",
            hint="",
            guide="No unlabelled document is waiting.",
            note="Click a row to read its documents, and to label them.",
        )

    def _unfitting(self) -> list[_Heap]:
        basis = self._overview.review.report.basis
        rows, found, topics = basis.arrivals
        unfit = (
            are_waiting(basis.arrivals, self._overview.workspace.ledger) & ~found.fits
        )
        heaps = []
        for number, topic in enumerate(topics):
            words = ", ".join(basis.corpus.words(topic.terms))
            name = f"New topic {number + 1}? {words}"
            heaps.append(_Heap(name, None, rows[unfit & (found.topic == number)]))
        lone = rows[unfit & (found.topic < 0)]
        return [*heaps, _Heap("No category fits, and no topic", None, lone)]

    def _fitting(self) -> list[_Heap]:
        overview = self._overview
        ledger = overview.workspace.ledger
        arrivals = overview.review.report.basis.arrivals
        found = arrivals.suggestions
        columns = {
            "row": arrivals.rows,
            "best": found.best,
            "confidence": found.confidence,
            "sure": are_sure(arrivals, ledger, overview.level),
        }
        fitting = pd.DataFrame(columns)[are_waiting(arrivals, ledger) & found.fits]
        fitting = fitting.sort_values("confidence", kind="stable")
        heirs = overview.review.queue.regrouping.heirs
        heaps = [
            _Heap(label, label, own.row.to_numpy(), int(own.sure.sum()))
            for label, own in fitting.groupby(fitting.best.map(heirs.__getitem__))
        ]
        return sorted(heaps, key=lambda heap: -len(heap.rows))

    def _values(self, column: str, keys: Ints) -> Any:
        heaps = [self._heaps[key] for key in keys]
        if column == "suggestion":
            return [heap.words for heap in heaps]
        return [len(h.rows) if column == "documents" else h.n_sure for h in heaps]

    def _on_open(self, key: int, **_: object) -> None:
        self._open(self._heaps[key].label, self._heaps[key].rows)
