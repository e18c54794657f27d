"""The game's instructions and marks."""

from corpuscope.state.puzzle import Puzzle
from corpuscope.state.status import Status
from corpuscope.views.base import Scene
from corpuscope.views.controls.base import Controls, item


class PuzzleControls(Controls):
    """The task of the current round, a button to commit, and then the marks."""

    def __init__(self, puzzle: Puzzle, status: Status) -> None:
        self._puzzle = puzzle
        super().__init__("puzzle", status, (puzzle, "round line_marks hunt_marks"))

    def _rows(self) -> list[list[Scene]]:
        puzzle, result = self._puzzle, ""
        if puzzle.round == 1:
            task = (
                f"Round 1. Drag the line so that “{puzzle.plane.result.category}” "
                "lies below it "
                "and the rest above. You are marked on test documents that you "
                "cannot see yet."
            )
            if marks := puzzle.line_marks:
                result = (
                    "Test F1: yours {yours:.3f}, FAR {far:.3f}, the best possible "
                    "{best:.3f}."
                ).format(**marks)
        else:
            task = (
                "Round 2. A few strangers hide among these documents of "
                f"“{puzzle.home}”. "
                "Find them by their traces, read them, and select them all (Shift "
                "adds)."
            )
            if marks := puzzle.hunt_marks:
                result = (
                    f"You caught {marks.tp} of {marks.tp + marks.fn} and accused "
                    f"{marks.fp} wrongly: "
                    f"precision {marks.precision:.2f}, recall {marks.recall:.2f}. "
                    "The true strangers are now selected."
                )
        commit = item(
            "button", "commit", "Commit", tone="primary", disabled=bool(result)
        )
        other = item("button", "switch", f"Go to round {3 - puzzle.round}")
        return [
            [item("note", "task", task)],
            [commit, other, item("note", "marks", result, tone="strong")],
        ]

    def _on_commit(self) -> None:
        self._puzzle.commit()

    def _on_switch(self) -> None:
        self._puzzle.round = 3 - self._puzzle.round
