"""The desk: one suspect at a time, and a key for each answer."""

import numpy as np

from corpuscope.figures.style import PALETTE
from corpuscope.findings.finding import SPOT
from corpuscope.review import moves
from corpuscope.review.moves import Move
from corpuscope.review.queue import REVISITS
from corpuscope.state.case import Case
from corpuscope.state.desk import DeskState, Seat
from corpuscope.state.status import Status
from corpuscope.utils.checks import count, some
from corpuscope.views.base import View
from corpuscope.views.card import card_of

# After these the suspect stays, since it may need more of them.
_STAYING = ("add", "remove")


class DeskView(View):
    """Its scene holds the labels, which seldom change, and its emphasis the suspect."""

    _module = "desk.js"
    _kind = "desk"

    def __init__(self, desk: DeskState, status: Status) -> None:
        self._desk = desk
        self._workspace = desk.workspace
        self._seat: Seat | None = None
        #: The document of a batch that is being read, and its page.
        self._reading: int | None = None
        self._page = 0
        followed = (desk, "seat listing query group")
        super().__init__("desk", status, followed, workspace=desk.workspace)

    def _compose(self) -> None:
        desk = self._desk
        if desk.seat != self._seat:
            self._seat = desk.seat
            self._reading = None
            self._page = 0
        self.scene = {"labels": self._workspace.ledger.names(), "palette": PALETTE}
        if (case := desk.case) is None:
            self.emphasis = {"guide": self._guide(), "subject": ""}
            return
        reading = case.finding.row if self._reading is None else self._reading
        card = card_of(case, reading, self._page)
        self._page = card["page"]
        self.emphasis = card | {
            "subject": self._subject(),
            "progress": self._progress(),
            "leap": desk.leap,
        }

    def _subject(self) -> str:
        """Stand for what an answer is about. A conflict must be seen to be settled."""
        if (case := self._desk.case) is None:
            return ""
        seat = self._desk.seat
        seen = seat, case.finding.suggested, *case.opinions.items()
        # What a key does to one copy depends on the labels of both.
        labels = map(case.ledger.outcome, seat.pair if seat and seat.pair else ())
        return str(hash((*seen, *labels, *case.ticked())))

    def _progress(self) -> str:
        desk = self._desk
        listed = desk.listed()
        words = f"{len(desk.pending()):,} to go"
        if desk.seat and len(at := np.flatnonzero(listed == desk.seat.position)):
            place = f"{at[0] + 1:,} of {len(listed):,}"
            return place if desk.listing in REVISITS else f"{place}, {words}"
        return words

    def _guide(self) -> str:
        desk = self._desk
        if n_left := len(desk.pending()):
            left = count(n_left, "suspect")
            return f"That was the last. Skip goes through the {left} again."
        if desk.listing == SPOT:
            return "The spot check is done. Skip returns to all findings."
        basis = desk.queue.basis
        news = basis.why_unjudged or "No suspect is left here."
        onward = "goes on with the most doubtful of the other documents"
        if basis.why_unjudged:
            onward = "goes through the documents all the same"
        elif basis.skipped:
            small = count(len(basis.skipped), "category was", "categories were")
            news += f" {small} too small to judge: {some(basis.skipped)}."
        if desk.is_filtered:
            onward = "returns to all findings"
        return f"{news} Export takes the result away; Skip {onward}."

    def _on_answer(
        self,
        subject: str,
        action: str,
        ticked: list[int] | None,
        note: str,
        label: str | None = None,
        is_new: bool = False,
    ) -> bool:
        """Decide, and return True, unless the key was meant for another suspect."""
        if (case := self._case_seen(subject)) is None:
            return False
        log = self._workspace.log
        if action == "accept":
            # Not `offer`: if another reviewer was quicker, that makes a conflict.
            if (move := moves.accepting(case.finding, case.ledger)) is None:
                raise ValueError("There is no suggestion to accept.")
        elif label is None:
            move = Move(action)
        else:
            move = Move(
                action, log.spell(label) if is_new else moves.known_label(log, label)
            )
        stay = action in _STAYING
        self._status.news = self._desk.answer(move, ticked, note, stay=stay)
        return True

    def _on_side(self, subject: str, number: int, note: str) -> bool:
        """Settle a conflict for one of its reviewers."""
        if (case := self._case_seen(subject)) is None:
            return False
        move = Move("side", list(case.opinions)[number])
        self._status.news = self._desk.answer(move, None, note, stay=False)
        return True

    def _case_seen(self, subject: str) -> Case | None:
        """Return the open case, if it is the one that was on screen."""
        self._workspace.log.sync()
        if subject and subject == self._subject():
            return self._desk.case
        self._status.news = "The desk had moved on, so that key decided nothing."
        return None

    def _on_undo(self) -> None:
        self._status.news = self._workspace.undo()
        self._desk.open(self._desk.seat)

    def _on_skip(self) -> None:
        self._workspace.log.sync()
        self._desk.skip()

    def _on_back(self) -> None:
        self._desk.back()

    def _on_swap(self) -> None:
        self._desk.swap()

    def _on_read(self, row: int) -> None:
        if (case := self._desk.case) is not None and row in case.batch:
            self._reading = row
            self._page = 0
            self._changed()

    def _on_page(self, by: int) -> None:
        self._page += by
        self._changed()
