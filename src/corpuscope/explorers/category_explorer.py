"""The explorer of the category space."""

from collections.abc import Callable
from typing import Any

import pandas as pd

from corpuscope.category.angular import AngularSearch
from corpuscope.category.keywords import frame_of
from corpuscope.category.labeller import Labeller
from corpuscope.category.scores import Scores
from corpuscope.corpus.corpus import Corpus, indexed
from corpuscope.explorers.display import preloading
from corpuscope.explorers.explorer import Explorer, Live, column_trait
from corpuscope.state.placement import obstacle_in
from corpuscope.state.plane_state import PlaneState
from corpuscope.state.selection import Selection
from corpuscope.state.workspace import Workspace
from corpuscope.utils.progress import busy
from corpuscope.utils.sampling import draw_seed
from corpuscope.utils.typing import Seed
from corpuscope.views.category.category_lists import DocumentsView, WordsView
from corpuscope.views.category.plane import PlaneView
from corpuscope.views.category.plane_controls import PlaneControls
from corpuscope.views.category.reader import ReaderView
from corpuscope.views.category.surface import SurfaceView

_HINT = (
    "Drag the line to shift it, or a handle to turn it. Drag elsewhere to select. The "
    "wheel zooms."
)


def _live(name: str, write: Callable[[PlaneState, Any], None]) -> Live:
    return Live(
        lambda explorer: explorer._plane.result and getattr(explorer._plane, name),
        lambda explorer, value: write(explorer._state, value),
        lambda explorer: explorer._refreshed(explorer._plane),
    )


class PlaneMixin(Explorer):
    """The attributes of an explorer that holds a plane; None while it has none."""

    _plane: PlaneState

    line = _live("line", PlaneState.place)
    space = _live("space", PlaneState.show_space)
    part = _live("part", PlaneState.show_part)
    fold = _live("fold", PlaneState.show_fold)
    region = _live("region", lambda state, on: setattr(state, "region", on))
    against = Live(
        lambda self: self._plane.against or None,
        lambda self, name: self._plane.show_pair(self._workspace.category, name),
    )
    column = column_trait()

    @property
    def points(self) -> pd.DataFrame:
        """The labelled documents shown, by id: `x`, `y`, `positive` and `split`."""
        return self._state.points()

    @property
    def words(self) -> pd.DataFrame:
        """The words that tell the two sides apart, from the category's to the other's.

        `here` and `there` are the shares of each side's documents that have the word.
        """
        return frame_of(self._state.placement.words)

    @property
    def scores(self) -> Scores:
        """The line's scores on the documents shown."""
        return self._state.scores()

    @property
    def train_scores(self) -> Scores:
        """The line's scores on the training documents."""
        return self._state.scores("train")

    @property
    def test_scores(self) -> Scores:
        """The line's scores on the test documents."""
        return self._state.scores("test")

    @property
    def history(self) -> AngularSearch | None:
        """The lines that the last fit tried, if it was AR or FAR."""
        return self._state.history

    def fit(self, line: str = "best") -> None:
        """Fit the line to the training documents: "best", "far", "ar" or "svm"."""
        with self._working():
            self._state.fit(line)

    def select(self, count: str, part: str | None = None) -> None:
        """Select the documents behind "tp", "fp", "fn" or "tn", in a part if named."""
        with self._working():
            self._state.select_count(count, part)

    def classifier(self) -> Labeller:
        """Return a classifier of raw texts: your lines, and the best line elsewhere."""
        state = self._state
        corpus = state.placement.corpus
        lines = {
            name: line
            for (space, name, against), line in state.lines.items()
            if space == state.space and name in corpus.categories and not against
        }
        with self._working():
            return Labeller(corpus, state.space, lines, self._workspace.seed)

    @property
    def _state(self) -> PlaneState:
        """The plane's state, brought up to date. Without a plane, it raises."""
        if self._refreshed(self._plane).result is None:
            raise ValueError(
                "A plane needs at least two categories, with training documents."
            )
        return self._plane


class CategorySpaceExplorer(PlaneMixin):
    """Drag the line between one category and the rest, or one other.

    The attributes from `selection` to `region` can be read, set and observed, and the
    plots follow. It opens with the line that is best on the training documents.

    Parameters
    ----------
    corpus : Corpus
        With two categories or more. Unlabelled documents are drawn, and not scored.
    category : str, optional
        By default the largest.
    space : {"energy", "likelihood", "evidence"}, optional
        By default "energy", or "evidence" for embeddings.
    selection : Selection, optional
        One to share with other explorers.
    random_state : int or None, default=0
        Seeds the folds.
    against : str, optional
        One other category, in the place of the rest. Documents with both labels are
        left out.

    Attributes
    ----------
    selection, focus, groups
        As in `ForwardSearchExplorer`.
    category, space : str
        Setting one recomputes. Each plane remembers its line.
    against : str or None
        It lasts until a category outside the pair is opened.
    column : str or None
        One of ``corpus.meta``, to colour the plane and to show in the list.
    line : Line
        The slope and the intercept.
    part : {"all", "train", "test"}
        Which documents are shown.
    fold : int or None
        The fold of the last AR or FAR whose lines are drawn, counted from 1.
    region : bool
        Whether the angular region is drawn.
    views : mapping of str to widget
        As in `ForwardSearchExplorer`.
    """

    category = Live(
        lambda self: self._workspace.category,
        lambda self, name: self._workspace.open(
            indexed(self.corpus).category_named(name)
        ),
    )

    @busy("Opening the explorer")
    @preloading()
    def __init__(
        self,
        corpus: Corpus,
        category: str | None = None,
        *,
        space: str | None = None,
        selection: Selection | None = None,
        random_state: Seed = 0,
        against: str | None = None,
    ) -> None:
        documents = indexed(corpus)
        if obstacle := obstacle_in(documents):
            raise ValueError(obstacle)
        category = None if category is None else documents.category_named(category)
        workspace = Workspace(corpus, category, draw_seed(random_state), selection)
        self._plane = PlaneState(workspace, space)
        self._plane.show_pair(workspace.category, against)
        self._plane.refresh()
        self._begin(corpus, workspace, _HINT)
        self.views.offer(line=lambda: PlaneControls(workspace, alone=True))
        self.views.offer(PlaneView, SurfaceView, WordsView, DocumentsView, ReaderView)
        views = self.views
        self._lead = self._box([], "pair", "lead")
        self._arrange()
        self._plane.observe(self._arrange, "against")
        self._show(
            [
                *views.named("status line"),
                self._lead,
                views["groups"],
                self._box(views.named("documents reader"), "pair", "reading"),
            ]
        )

    def _arrange(self, change: object = None) -> None:
        beside = "words" if self._plane.against else "surface"
        self._lead.children = self.views.named(f"plane {beside}")
