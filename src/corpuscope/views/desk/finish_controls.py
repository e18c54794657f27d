"""The line above the desk: the aim of the reading, and the way to finish."""

from collections import Counter
from functools import partial
from typing import Any

from corpuscope.review.check import CHECK_SIZE, Check, Gain
from corpuscope.review.queue import CHECK, FINDINGS
from corpuscope.review.ranking import ERRORS, INFORMATIVE
from corpuscope.review.step import spelled
from corpuscope.state.desk_state import DeskState
from corpuscope.state.workspace import Workspace
from corpuscope.utils.checks import count
from corpuscope.views.core.channel import Scene
from corpuscope.views.core.toolbar import Toolbar, choices

_AIMS = {ERRORS: "find the most errors now", INFORMATIVE: "finish soonest"}
_ADVICE = {
    ERRORS: "Finish has a model correct the rest.",
    INFORMATIVE: "Read a few hundred, then press Finish.",
}
_MOST_NAMED = 2  # Kinds of change. More would take a third line.
_MOST_COUNTED = 5000  # The proposals are in random order, so these are a fair sample.


class FinishControls(Toolbar):
    """A menu of the two orders, and the buttons to propose, check and apply."""

    name = "finish"

    def __init__(self, workspace: Workspace) -> None:
        self._desk = workspace.state(DeskState)
        super().__init__(workspace)
        self._follow_lazily(self._desk, "listing")

    def _describe(self) -> Scene:
        check = self._workspace.store.check
        return {"seen": {"subject": check.batch if check else ""}}

    def _build(self) -> list[Any]:
        desk = self._desk
        controls = [
            *self._captioned_menu("aim", desk.choose_order, choices(_AIMS)),
            self._note("verdict"),
            self._button(
                "finish", desk.finish, "Finish", tooltip="See what the model proposes"
            ),
            self._button(
                "check", desk.check, "", tooltip="Read proposals drawn at random"
            ),
            self._button("apply", self._apply, ""),
            self._button("leave", partial(desk.narrow, FINDINGS, ""), "Read on"),
        ]
        return [self._row(controls, "cs-row")]

    def _show(self) -> None:
        desk = self._desk
        check = self._workspace.store.check if desk.is_finishing else None
        self._set({"aim": desk.queue.order})
        self._reveal(["aim_caption", "aim", "finish"], check is None)
        self._reveal(["check", "apply", "leave"], check)
        if check is not None:
            self._show_check(check)
        elif applied := self._workspace.ledger.applied:
            n = sum(len(step.rows) for step in applied)
            words = f"The model has changed {count(n, 'document')}."
            self._say("verdict", words, "faint", applied[-1].note)
        else:
            self._say("verdict", _ADVICE[desk.queue.order], "faint")

    def _show_check(self, check: Check) -> None:
        ledger = self._workspace.ledger
        gain = check.gain(ledger)
        is_checking = self._desk.listing == CHECK and not gain.is_final
        if gain.is_final:
            self._say("verdict", gain.describe(), "news" if gain.pays else "error")
        elif is_checking:
            question = "Accept only what is right."
            self._say("verdict", f"{gain.describe()} {question}")
        else:
            self._say("verdict", self._overview(check, gain))
        button = self.controls["check"]
        button.description = self._next_check(check, gain)
        self._reveal(["check"], button.description and not is_checking)
        button = self.controls["apply"]
        button.description = f"Apply {gain.proposals:,}"
        button.disabled = not gain.pays
        button.tooltip = (
            "One step, which Undo takes back"
            if gain.pays
            else "First a check must show that this pays"
        )

    def _next_check(self, check: Check, gain: Gain) -> str:
        """Say what the button that checks would do, if anything."""
        if not gain.is_final:
            return f"Check {gain.drawn - gain.read:,} at random"
        if check.is_outdated(self._workspace.ledger):
            return "Propose anew"
        return f"Check {min(CHECK_SIZE, gain.proposals)} more" if gain.proposals else ""

    def _overview(self, check: Check, gain: Gain) -> str:
        """Say how many changes are proposed, and which most often."""
        given = self._workspace.ledger.given
        rows = check.proposals.rows[:_MOST_COUNTED].tolist()
        kinds = Counter(zip(map(given, rows), check.proposals.outcomes, strict=False))
        named = (
            f"{spelled(old)} → {spelled(new)}"
            for (old, new), _ in kinds.most_common(_MOST_NAMED)
        )
        changes = count(gain.proposals, "change")
        return f"The model proposes {changes}, most often {' and '.join(named)}."

    def _apply(self) -> None:
        self._check_seen(self._describe()["seen"]["subject"])
        self._status.news = self._desk.apply()
