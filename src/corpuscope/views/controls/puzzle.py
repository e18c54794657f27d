"""The game's instructions and marks."""

from typing import Any

from corpuscope.state.puzzle import Puzzle
from corpuscope.state.status import Status
from corpuscope.views.controls.base import Toolbar


class PuzzleControls(Toolbar):
    """The task of the current round, a button to commit, and then the marks."""

    def __init__(self, puzzle: Puzzle, status: Status) -> None:
        self._puzzle = puzzle
        super().__init__("puzzle", status, (puzzle, "round line_marks hunt_marks"))

    def _build(self) -> list[Any]:
        buttons = [
            self._button(
                "commit", self._puzzle.commit, "Commit", button_style="primary"
            ),
            self._button("switch", self._switch, "Go to round 2"),
            self._note("marks"),
        ]
        return [self._row([self._note("task")], "cs-row"), self._row(buttons, "cs-row")]

    def _show(self) -> None:
        task, marks = self._line() if self._puzzle.round == 1 else self._hunt()
        self._say("task", task)
        self._say("marks", marks, "strong")
        self.controls["commit"].disabled = bool(marks)
        self.controls["switch"].description = f"Go to round {self._other_round()}"

    def _line(self) -> tuple[str, str]:
        category = self._puzzle.plane.placement.category
        marks = self._puzzle.line_marks
        task = (
            f"Round 1. Drag the line so that “{category}” lies below it and the rest "
            "above. You are marked on test documents that you cannot see yet."
        )
        result = (
            "Test F1: yours {yours:.3f}, FAR {far:.3f}, the best possible {best:.3f}."
        )
        return task, result.format(**marks) if marks else ""

    def _hunt(self) -> tuple[str, str]:
        task = (
            "Round 2. A few strangers hide among these documents of "
            f"“{self._puzzle.home}”. Find them by their traces, read them, and select "
            "them all, in the plot or in the list. Shift adds, Alt subtracts."
        )
        if (marks := self._puzzle.hunt_marks) is None:
            return task, ""
        return task, (
            f"You caught {marks.tp} of {marks.tp + marks.fn} and accused {marks.fp} "
            f"wrongly: precision {marks.precision:.2f}, recall {marks.recall:.2f}. "
            "The true strangers are now selected."
        )

    def _other_round(self) -> int:
        return 2 if self._puzzle.round == 1 else 1

    def _switch(self) -> None:
        self._puzzle.round = self._other_round()
