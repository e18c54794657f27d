"""The line above the desk: the aim of the reading, and the way to finish."""

from collections import Counter
from functools import partial
from typing import Any

from ipywidgets import Dropdown

from corpuscope.review.check import CHECK_SIZE, Check, Gain
from corpuscope.review.queue import CHECK, FINDINGS, REFIT
from corpuscope.review.ranking import ERRORS, INFORMATIVE
from corpuscope.review.step import spelled
from corpuscope.state.desk_state import DeskState
from corpuscope.state.workspace import Workspace
from corpuscope.utils.checks import count
from corpuscope.views.core.channel import Scene
from corpuscope.views.core.toolbar import Toolbar, choices

_AIMS = {ERRORS: "find the most errors now", INFORMATIVE: "finish soonest"}
_SPLITS = {"": "in both splits", "train": "in training only", "test": "in test only"}
_ADVICE = {
    ERRORS: "Finish has a model correct the rest.",
    INFORMATIVE: "Read a few hundred, then press Finish.",
}
_MOST_NAMED = 2  # Kinds of change. More would take a third line.
_MOST_COUNTED = 5000  # The proposals are in random order, so these are a fair sample.


class FinishControls(Toolbar):
    """Menus of the order and the split, and buttons to propose, check and apply."""

    name = "finish"

    def __init__(self, workspace: Workspace) -> None:
        self._desk = workspace.state(DeskState)
        super().__init__(workspace)
        self._follow_lazily(self._desk, "listing version")

    def _describe(self) -> Scene:
        check = self._workspace.store.bookkeeping.check
        return {"seen": {"subject": check.batch if check else ""}}

    def _build(self) -> list[Any]:
        desk = self._desk
        controls = [
            *self._captioned_menu("aim", desk.choose_order, choices(_AIMS)),
            self._input(
                Dropdown,
                "split",
                self._choose_split,
                "",
                options=choices(_SPLITS),
                tooltip="Split",
            ),
            self._note("verdict"),
            self._button(
                "finish", desk.finish, "Finish", tooltip="See what the model proposes"
            ),
            self._button(
                "refit",
                desk.refit,
                "Refit",
                tooltip="Did it help? Train before and after",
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
        check = self._workspace.store.bookkeeping.check if desk.is_finishing else None
        is_reading = check is None and desk.listing != REFIT
        is_test = self._workspace.corpus.is_test
        self._set({"aim": desk.queue.order, "split": desk.queue.split or ""})
        self._reveal(["aim_caption", "aim", "finish", "refit"], is_reading)
        self._reveal(["split"], is_reading and is_test.any() and not is_test.all())
        self._reveal(["verdict"], desk.listing != REFIT)
        self._reveal(["check", "apply", "leave"], check)
        if check is not None:
            self._show_check(check)
        elif applied := self._workspace.ledger.applied:
            n = sum(len(step.rows) for step in applied)
            words = f"The model has changed {count(n, 'document')}."
            self._say("verdict", words, "faint", applied[-1].note)
        else:
            self._say("verdict", _ADVICE[desk.queue.order], "faint")

    def _choose_split(self, split: str) -> None:
        self._desk.choose_split(split or None)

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
