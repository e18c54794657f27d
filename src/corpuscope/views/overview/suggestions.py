"""The unlabelled documents: possible new topics, and the labels suggested."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from corpuscope.state import navigation
from corpuscope.state.overview_state import OverviewState
from corpuscope.state.workspace import Workspace
from corpuscope.utils.checks import count
from corpuscope.utils.typing import Ints
from corpuscope.views.core.channel import Scene
from corpuscope.views.core.list_view import ListView
from corpuscope.views.core.toolbar import Toolbar, choices

_LEVELS = {level: f"{level:.0%}" for level in (0.99, 0.95, 0.9, 0.8, 0.7, 0.5)}


class _Group(NamedTuple):
    """Documents with one suggestion."""

    words: str
    label: str | None
    rows: Ints
    n_sure: int | None = None


class UnlabelledView(ListView):
    """What is left of `Report.topics` and `Report.unlabelled`."""

    name = "arrivals"

    def __init__(self, workspace: Workspace) -> None:
        self._overview = workspace.state(OverviewState)
        super().__init__(workspace, (self._overview, "level"))

    def _keys(self) -> Ints:
        return np.flatnonzero([len(group.rows) for group in self._groups])

    def _describe(self) -> Scene:
        self._groups = [*self._unfitting(), *self._fitting()]
        return self._listing(
            {"suggestion": "main", "documents": "short", "sure enough": "short"},
            title="",
            hint="",
            guide="No unlabelled document is waiting.",
            note="Click a row to read its documents, and to label them.",
        )

    def _unfitting(self) -> list[_Group]:
        audit = self._overview.review.report.audit
        rows, found, topics = audit.unlabelled
        unfit = self._overview.review.queue.awaiting_label() & ~found.fits
        groups = []
        for number, topic in enumerate(topics):
            words = ", ".join(audit.corpus.words(topic.terms))
            name = f"New topic {number + 1}? {words}"
            groups.append(_Group(name, None, rows[unfit & (found.topic == number)]))
        lone = rows[unfit & (found.topic < 0)]
        return [*groups, _Group("No category fits, and no topic", None, lone)]

    def _fitting(self) -> list[_Group]:
        overview = self._overview
        queue = overview.review.queue
        unlabelled = overview.review.report.audit.unlabelled
        found = unlabelled.suggestions
        columns = {
            "row": unlabelled.rows,
            "label": queue.first_labels.labels,
            "confidence": queue.first_labels.confidence,
            "sure": queue.awaiting_label(overview.level),
        }
        fitting = pd.DataFrame(columns)[queue.awaiting_label() & found.fits]
        fitting = fitting.sort_values("confidence", kind="stable")
        groups = [
            _Group(str(label), str(label), own.row.to_numpy(), int(own.sure.sum()))
            for label, own in fitting.groupby("label")
        ]
        return sorted(groups, key=lambda group: -len(group.rows))

    def _values(self, column: str, keys: Ints) -> Any:
        groups = [self._groups[key] for key in keys]
        if column == "suggestion":
            return [group.words for group in groups]
        return [len(h.rows) if column == "documents" else h.n_sure for h in groups]

    def _on_open(self, key: int, **_: object) -> None:
        group = self._groups[key]
        navigation.open_documents(self._workspace, group.label, group.rows)


class AcceptControls(Toolbar):
    """Accepting all suggestions from some confidence on."""

    name = "accept"

    def __init__(self, workspace: Workspace) -> None:
        self._overview = workspace.state(OverviewState)
        super().__init__(workspace, (self._overview, "level"))

    def _build(self) -> list[Any]:
        choose = partial(setattr, self._overview, "level")
        hint = "Label them unread, as one step that can be undone"
        controls = [
            *self._captioned_menu("confidence", choose, choices(_LEVELS)),
            self._button("accept", self._accept, "", tooltip=hint),
            self._note("waiting", "cs-faint"),
        ]
        return [self._row(controls, "cs-row")]

    def _show(self) -> None:
        overview = self._overview
        queue = overview.review.queue
        n_sure = np.count_nonzero(queue.awaiting_label(overview.level))
        n_waiting = np.count_nonzero(queue.awaiting_label())
        self._set({"confidence": overview.level})
        self.controls["accept"].description = f"Accept {n_sure:,}"
        self.controls["accept"].disabled = not n_sure
        self._say("waiting", f"of {n_waiting:,} waiting for a label")

    def _accept(self) -> None:
        ids = self._overview.review.accept(self._overview.level)
        self._status.news = f"Labelled {count(len(ids), 'document')} as suggested."
