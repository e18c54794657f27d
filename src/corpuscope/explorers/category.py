"""The explorer of the category space."""

from typing import Any

import pandas as pd

from corpuscope.category.angular import AngularSearch
from corpuscope.category.labeller import Labeller
from corpuscope.category.scores import Scores
from corpuscope.corpus.corpus import Corpus
from corpuscope.explorers.base import Explorer, Live
from corpuscope.state.category import CategoryState
from corpuscope.state.search import largest_category
from corpuscope.state.selection import Selection
from corpuscope.utils.progress import busy
from corpuscope.utils.typing import Seed
from corpuscope.views.controls.groups import GroupControls
from corpuscope.views.controls.plane import PlaneControls
from corpuscope.views.controls.status import StatusBar
from corpuscope.views.documents import DocumentsView
from corpuscope.views.plane import PlaneView
from corpuscope.views.preload import preloading
from corpuscope.views.reader import ReaderView
from corpuscope.views.surface import SurfaceView


class Separating(Explorer):
    """The attributes of an explorer that holds a plane; None if it has none."""

    _plane: CategoryState | None

    line = Live(
        lambda self: self._plane and self._plane.line,
        lambda self, line: self._state.place(line),
    )
    space = Live(
        lambda self: self._plane and self._plane.result.space,
        lambda self, name: self._state.configure(space=name),
    )
    part = Live(
        lambda self: self._plane and self._plane.part,
        lambda self, name: self._state.show_part(name),
    )
    fold = Live(
        lambda self: self._plane and self._plane.fold,
        lambda self, fold: self._state.show_fold(fold),
    )
    region = Live(
        lambda self: self._plane and self._plane.region,
        lambda self, on: setattr(self._state, "region", on),
    )

    @property
    def points(self) -> pd.DataFrame:
        """The documents shown, by id: `x`, `y`, `positive` and `split`."""
        return self._state.points()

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
        return self._state.history  # type: ignore[no-any-return]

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
        lines = {
            name: line
            for (space, name), line in self._state.lines.items()
            if space == self.space
        }
        with self._working():
            return Labeller(self.corpus, self.space, lines, self._seed)

    @property
    def _state(self) -> CategoryState:
        if self._plane is None:
            raise ValueError(
                "A plane needs at least two categories, with training documents."
            )
        return self._plane

    def _plane_panels(self, categories: bool, *classes: str) -> list[Any]:
        state, status = self._state, self._status
        plots = self._add(PlaneView(state, status), SurfaceView(state, status))
        return [
            *self._add(PlaneControls(state, status, categories=categories)),
            self._box(plots, "pair", *classes),
        ]


class CategorySpaceExplorer(Separating):
    """Drag the line between one category and the rest.

    The attributes from `selection` to `region` can be read, set and observed, and the
    plots follow. It opens with the line that is best on the training documents.

    Parameters
    ----------
    corpus : Corpus
        With two categories or more. Unlabelled documents are left out.
    category : str, optional
        By default the largest.
    space : {"energy", "likelihood", "evidence"}, optional
        By default "energy", or "evidence" for embeddings.
    selection : Selection, optional
        One to share with other explorers.
    random_state : int or None, default=0
        Seeds the folds.

    Attributes
    ----------
    selection, focus, groups
        As in `ForwardSearchExplorer`.
    category, space : str
        Setting one recomputes. Each plane remembers its line.
    line : Line
        The slope and the intercept.
    part : {"all", "train", "test"}
        Which documents are shown.
    fold : int or None
        The fold of the last AR or FAR whose lines are drawn, counted from 1.
    region : bool
        Whether the angular region is drawn.
    views : dict of str to widget
        As in `ForwardSearchExplorer`.
    """

    category = Live(
        lambda self: self._state.result.category,
        lambda self, name: self._state.configure(category=name),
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
    ) -> None:
        self._begin(corpus, selection, random_state)
        category = largest_category(corpus) if category is None else category
        self._plane = state = CategoryState(
            self._selection, category, space, self._seed
        )
        shared = self._selection, self._status
        hint = (
            "Drag the line to shift it, or a handle to turn it. Drag elsewhere to "
            "select. The wheel zooms."
        )
        lists = self._add(
            DocumentsView(*shared, plane=state), ReaderView(*shared, plane=state)
        )
        panels = self._add(StatusBar(self._status, hint)) + self._plane_panels(
            True, "lead"
        )
        self._show(
            [
                *panels,
                *self._add(GroupControls(*shared)),
                self._box(lists, "pair", "desk"),
            ],
            state,
        )
