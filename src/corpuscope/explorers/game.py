"""A two-round game for a class."""

from typing import Any

from corpuscope.corpus.corpus import Corpus, indexed
from corpuscope.datasets.scipy_docs import load_scipy_docs
from corpuscope.explorers.display import preloading
from corpuscope.explorers.explorer import Explorer, Live
from corpuscope.state.puzzle import Puzzle
from corpuscope.state.status import Status
from corpuscope.utils.checks import check_integer
from corpuscope.utils.progress import busy
from corpuscope.utils.sampling import draw_seed
from corpuscope.utils.typing import Seed
from corpuscope.views.category.category_lists import DocumentsView
from corpuscope.views.category.plane import PlaneView
from corpuscope.views.category.reader import ReaderView
from corpuscope.views.core.toolbar import Toolbar
from corpuscope.views.core.view import View
from corpuscope.views.search.bundle import BundleView
from corpuscope.views.search.traces import TracesView


class PuzzleControls(Toolbar):
    """The task of the current round, a button to commit, and then the marks."""

    name = "puzzle"

    def __init__(self, puzzle: Puzzle, status: Status) -> None:
        self._puzzle = puzzle
        super().__init__(status, (puzzle, "round line_marks hunt_marks"))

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


class Game(Explorer):
    """Place a line with the test set hidden, then hunt planted strangers.

    Parameters
    ----------
    corpus : Corpus, optional
        With a split, and two categories of 30 documents or more. By default, SciPy's
        docstrings.
    random_state : int or None, default=0
        One seed gives everyone with the same corpus the same puzzle.

    Attributes
    ----------
    round : {1, 2}
        The round being shown.
    line : Line
        The answer to round 1.
    selection : tuple
        The answer to round 2.
    """

    round = Live(
        lambda self: self._puzzle.round,
        lambda self, n: setattr(self._puzzle, "round", check_integer("round", n, 1, 2)),
    )
    line = Live(
        lambda self: self._puzzle.plane.line,
        lambda self, line: self._puzzle.plane.place(line),
    )

    @busy("Opening the game")
    @preloading()
    def __init__(self, corpus: Corpus | None = None, *, random_state: Seed = 0) -> None:
        corpus = load_scipy_docs() if corpus is None else corpus
        seed = draw_seed(random_state)
        self._puzzle = puzzle = Puzzle(indexed(corpus), seed)
        hunt = puzzle.hunt.workspace
        self._begin(corpus, hunt, f"Puzzle {seed}")
        views = self.views
        views.offer(
            TracesView,
            DocumentsView,
            ReaderView,
            puzzle=lambda: PuzzleControls(puzzle, hunt.status),
            plane=lambda: PlaneView(puzzle.plane.workspace),
            # Strangers show at the end of the curves, and not in the bunches.
            bundle=lambda: BundleView(hunt, whole=True),
        )
        top = views.named("puzzle status")
        plots = self._box(views.named("bundle traces"), "pair")
        lists = self._box(views.named("documents reader"), "pair", "reading")
        self._rounds = {
            1: [*top, self._box([views["plane"]], "board")],
            2: [*top, plots, lists],
        }
        self._show(self._rounds[1], puzzle, puzzle.plane)
        self.observe(
            lambda change: setattr(self, "children", self._rounds[change["new"]]),
            "round",
        )

    @property
    def marks(self) -> dict[str, float]:
        """The marks so far: "yours", "far" and "best", "precision" and "recall"."""
        hunt = self._puzzle.hunt_marks
        return dict(self._puzzle.line_marks) | (
            {"precision": hunt.precision, "recall": hunt.recall} if hunt else {}
        )

    def commit(self) -> None:
        """Mark the current round. Each is marked once."""
        with self._working():
            self._puzzle.commit()

    def _pictured(self) -> list[View]:
        return [self.views["plane" if self.round == 1 else "traces"]]
