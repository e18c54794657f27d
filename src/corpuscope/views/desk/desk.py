"""The desk: one suspect at a time, and a key for each answer."""

import numpy as np

from corpuscope.figures.palette import TINTS
from corpuscope.findings.finding import SPOT
from corpuscope.review.check import in_full
from corpuscope.review.queue import REFIT, REVISITS
from corpuscope.review.step import ACTIONS, SET
from corpuscope.state import answers
from corpuscope.state.answers import Answer
from corpuscope.state.desk_state import Cursor, DeskState
from corpuscope.state.suspect import Suspect
from corpuscope.state.workspace import Workspace
from corpuscope.utils.checks import count, some
from corpuscope.views.core.view import View
from corpuscope.views.desk.card import card_of

#: The actions that have a key, as the script needs them.
_COMMANDS = [
    action.command._asdict() | {"name": name, "takesLabel": action.takes_label}
    for name, action in ACTIONS.items()
    if action.command
]
_PAYS = "Apply makes those changes in one step, which Undo takes back."
_NOT_REFITTED = "These are all read. Press Refit to see what they show."
_DOES_NOT_PAY = "Read on, and the model learns more. A longer check is more exact."


class DeskView(View):
    """The open suspect, in the emphasis. The scene has only labels and keys."""

    name = "desk"
    _script = "desk"
    _kind = "desk"

    def __init__(self, workspace: Workspace) -> None:
        self._desk = workspace.state(DeskState)
        self._cursor: Cursor | None = None
        #: The document of a batch that is being read, and its page.
        self._reading: int | None = None
        self._page = 0
        super().__init__(workspace, (self._desk, "cursor listing query group version"))

    def _compose(self) -> None:
        desk = self._desk
        if desk.cursor != self._cursor:
            self._cursor = desk.cursor
            self._reading = None
            self._page = 0
        self.scene = {
            "labels": self._workspace.ledger.names(),
            "definitions": list(self._workspace.store.bookkeeping.definitions.items()),
            "commands": _COMMANDS,
            "palette": TINTS,
        }
        if (suspect := desk.suspect) is None:
            self.emphasis = {"guide": self._guide(), "subject": ""}
            return
        reading = suspect.finding.row if self._reading is None else self._reading
        card = card_of(suspect, reading, self._page)
        self._page = card["page"]
        self.emphasis = card | {
            "subject": self._fingerprint(),
            "progress": self._progress(),
            "promotion": desk.promotion,
        }

    def _fingerprint(self) -> str:
        """Return a hash of what a key would decide on, to notice a stale key press.

        It includes the reviewers' opinions, so that only a visible conflict is settled.
        """
        if (suspect := self._desk.suspect) is None:
            return ""
        cursor = self._desk.cursor
        seen = cursor, suspect.finding.suggested, *suspect.opinions.items()
        options = (option.label for option in suspect.options)
        # What a key does to one copy depends on the labels of both.
        labels = map(
            suspect.ledger.outcome, cursor.pair if cursor and cursor.pair else ()
        )
        return str(hash((*seen, *options, *labels, *suspect.ticked())))

    def _progress(self) -> str:
        desk = self._desk
        listed = desk.listed()
        words = f"{len(desk.pending()):,} to go"
        if desk.cursor and len(at := np.flatnonzero(listed == desk.cursor.position)):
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
        if desk.listing == REFIT:
            benefit = self._workspace.review.refitter.benefit
            return "\n\n".join(benefit.describe()) if benefit else _NOT_REFITTED
        if desk.is_finishing and (gain := desk.queue.gain):
            return f"{in_full(gain)} {_PAYS if gain.pays else _DOES_NOT_PAY}"
        audit = desk.queue.audit
        news = audit.why_unjudged or "No suspect is left here."
        onward = "goes on with the most doubtful of the other documents"
        if audit.why_unjudged:
            onward = "goes through the documents all the same"
        elif audit.skipped:
            small = count(len(audit.skipped), "category was", "categories were")
            news += f" {small} too small to judge: {some(audit.skipped)}."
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
        if (suspect := self._suspect_seen(subject)) is None:
            return False
        store = self._workspace.store
        if action == "accept":
            # Not `offer`: if another reviewer was quicker, that makes a conflict.
            if (answer := answers.accepting(suspect.finding, suspect.ledger)) is None:
                raise ValueError("There is no suggestion to accept.")
        elif label is None:
            answer = Answer(ACTIONS[action])
        else:
            label = store.spell(label) if is_new else store.spell_known(label)
            answer = Answer(ACTIONS[action], label)
        self._status.news = self._desk.decide(answer, ticked, note)
        return True

    def _on_side(self, subject: str, number: int, note: str) -> bool:
        """Settle a conflict for one of its reviewers."""
        if (suspect := self._suspect_seen(subject)) is None:
            return False
        answer = Answer(SET, outcome=list(suspect.opinions.values())[number])
        self._status.news = self._desk.decide(answer, None, note)
        return True

    def _on_vote(self, subject: str, number: int, note: str) -> bool:
        """Settle a text's votes for one label."""
        if (suspect := self._suspect_seen(subject)) is None:
            return False
        label = suspect.options[number].label
        answer = Answer(SET, label, (label,))
        self._status.news = self._desk.decide(answer, None, note)
        return True

    def _suspect_seen(self, subject: str) -> Suspect | None:
        """Return the open suspect, if it is the one that was on screen."""
        if subject and subject == self._fingerprint():
            return self._desk.suspect
        self._status.news = "The desk had moved on, so that key decided nothing."
        return None

    def _on_define(self, label: str, definition: str) -> None:
        self._workspace.store.define(label, definition)

    def _on_undo(self) -> None:
        self._status.news = self._workspace.undo()
        self._desk.open(self._desk.cursor)

    def _on_skip(self) -> None:
        self._desk.skip()

    def _on_back(self) -> None:
        self._desk.back()

    def _on_swap(self) -> None:
        self._desk.swap()

    def _on_read(self, row: int) -> None:
        if (suspect := self._desk.suspect) is not None and row in suspect.batch:
            self._reading = row
            self._page = 0
            self._changed()

    def _on_page(self, by: int) -> None:
        self._page += by
        self._changed()
