"""A two-round game for a class."""

from corpuscope.corpus.corpus import Corpus, check_corpus
from corpuscope.datasets.scipy_docs import load_scipy_docs
from corpuscope.explorers.base import Explorer
from corpuscope.explorers.live import Live
from corpuscope.state.puzzle import Puzzle
from corpuscope.utils.checks import check_integer
from corpuscope.utils.progress import busy
from corpuscope.utils.sampling import draw_seed
from corpuscope.utils.typing import Seed
from corpuscope.views.base import View
from corpuscope.views.bundle import BundleView
from corpuscope.views.controls.puzzle import PuzzleControls
from corpuscope.views.documents import DocumentsView
from corpuscope.views.plane import PlaneView
from corpuscope.views.preload import preloading
from corpuscope.views.reader import ReaderView
from corpuscope.views.traces import TracesView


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
        check_corpus(corpus)
        seed = draw_seed(random_state)
        self._puzzle = puzzle = Puzzle(corpus, seed)
        hunt = puzzle.hunt
        self._begin(hunt.workspace, f"Puzzle {seed}")
        self.corpus = corpus
        status = self._status
        views = self.views
        views.offer(
            puzzle=lambda: PuzzleControls(puzzle, status),
            plane=lambda: PlaneView(puzzle.plane, status),
            # Strangers show at the end of the curves, and not in the bunches.
            bundle=lambda: BundleView(hunt, status, whole=True),
            traces=lambda: TracesView(hunt, status),
            documents=lambda: DocumentsView(hunt.workspace, status, hunt),
            reader=lambda: ReaderView(hunt.workspace, status, hunt),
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
