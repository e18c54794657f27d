"""The line above the desk while disputed test documents are read."""

from functools import partial
from typing import Any

from corpuscope.review.benefit import REFIT_SIZE
from corpuscope.review.queue import FINDINGS, REFIT
from corpuscope.state.desk_state import DeskState
from corpuscope.state.workspace import Workspace
from corpuscope.views.core.toolbar import Toolbar

_UNTRAINED = "Refit trains the two models again, and keeps what has been read."


class RefitControls(Toolbar):
    """The gain as the readings show it, and the buttons to read more or to leave."""

    name = "refit"

    def __init__(self, workspace: Workspace) -> None:
        self._desk = workspace.state(DeskState)
        super().__init__(workspace)
        self._follow_lazily(self._desk, "listing version")

    def _build(self) -> list[Any]:
        desk = self._desk
        controls = [
            self._note("verdict"),
            self._button("further", desk.refit, ""),
            self._button("leave", partial(desk.narrow, FINDINGS, ""), "Read on"),
        ]
        return [self._row(controls, "cs-row")]

    def _show(self) -> None:
        desk = self._desk
        is_shown = desk.listing == REFIT
        self._reveal(self.controls, is_shown)
        if not is_shown:
            return
        ledger = self._workspace.ledger
        benefit = self._workspace.review.refitter.benefit
        if benefit is None or not benefit.refit.is_current(ledger):
            words, more = _UNTRAINED, "Refit"
        else:
            words = benefit.summary()
            n_unread = len(benefit.refit.labels.unread(ledger))
            is_under_way = desk.queue.unread(desk.queue.listed(REFIT)).any()
            more = f"Read {min(n_unread, REFIT_SIZE)} more" * (n_unread > 0)
            more = "" if is_under_way else more
        self._say("verdict", words, "news")
        self.controls["further"].description = more
        self._reveal(["further"], more)
