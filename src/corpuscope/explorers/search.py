"""The explorer of the Forward Search."""

from collections.abc import Iterable
from typing import Any

from corpuscope.corpus.corpus import Corpus
from corpuscope.explorers.base import Explorer, Live
from corpuscope.search.results import Bundle, Search
from corpuscope.state.search import SearchState, Settings, largest_category
from corpuscope.state.selection import Selection
from corpuscope.utils.progress import busy
from corpuscope.utils.typing import Id, Seed
from corpuscope.views.bundle import BundleView
from corpuscope.views.controls.groups import GroupControls
from corpuscope.views.controls.search import SearchControls
from corpuscope.views.controls.status import StatusBar
from corpuscope.views.documents import DocumentsView
from corpuscope.views.preload import preloading
from corpuscope.views.reader import ReaderView
from corpuscope.views.traces import TracesView


def _setting(name: str) -> Live:
    return Live(
        lambda self: getattr(self._search.result.settings, name),
        lambda self, value: self._search.configure(**{name: value}),
    )


class Searching(Explorer):
    """The attributes of an explorer that holds a bundle."""

    _search: SearchState

    weighting = _setting("weighting")
    m0 = _setting("m0")
    envelopes = _setting("envelopes")
    n_starts = Live(
        lambda self: (
            len(self._search.result.bundle or ())
            or self._search.result.settings.n_starts
        ),
        lambda self, value: self._search.configure(n_starts=value),
    )
    runs = Live(
        lambda self: self._search.runs, lambda self, runs: self._search.pick(runs)
    )
    step = Live(
        lambda self: self._search.step, lambda self, step: self._search.move(step)
    )
    statistic = Live(
        lambda self: self._search.statistic,
        lambda self, name: self._search.show_statistic(name),
    )

    @property
    def bundle(self) -> Bundle:
        """The searches being shown."""
        return self._search.bundle

    @property
    def search(self) -> Search:
        """The run whose traces are shown."""
        return (
            self._search.shown.search if self._search.shown else self.bundle.search(0)
        )

    @property
    def verdict(self) -> str:
        """A sentence on the category's groups and outliers."""
        return str(self._search.result.verdict.sentence)

    def start_from(self, ids: Iterable[Id]) -> None:
        """Run one more search from these documents, and go back to its first step."""
        with self._working():
            self._search.start_from(ids)

    def _search_panels(self, categories: bool) -> list[Any]:
        state, status = self._search, self._status
        plots = self._add(BundleView(state, status), TracesView(state, status))
        return [
            *self._add(SearchControls(state, status, categories=categories)),
            self._box(plots, "pair"),
        ]


class ForwardSearchExplorer(Searching):
    """Look for outliers and groups in one category.

    It opens with the outliers selected and the groups coloured. The attributes from
    `selection` to `statistic` can be read, set and observed, and the plots follow.

    Parameters
    ----------
    corpus : Corpus
        Training and test documents are searched alike.
    category : str, optional
        By default the largest. "*" means all documents.
    weighting : {"tfidf", "tf", "binary"}, default="tfidf"
        How counts become vectors.
    m0 : int, default=5
        The size of each start.
    n_starts : int, optional
        By default 500, or 100 beyond 1,000 documents. Beyond 5,000 documents the
        subsets grow in batches, and the plots say so.
    selection : Selection, optional
        One to share with other explorers.
    random_state : int or None, default=0
        Seeds the starts.

    Attributes
    ----------
    selection : tuple
        The ids of the selected documents.
    focus : str, int or None
        The document in the reader.
    groups : dict of str to tuple
        Named, coloured selections.
    category, weighting, m0, n_starts, envelopes
        Setting one recomputes. `envelopes` is True or False.
    runs : tuple of int
        The picked runs. Setting them selects the subset that most of them share.
    step : int
        The cursor. A selected subset follows it.
    statistic : {"min_dissimilarity", "max_dissimilarity", "gap"}
        What the bundle shows.
    views : dict of str to widget
        The panels, to place in a layout of your own. A plot has `bqplot`, its live
        figure; `scales`, which hold the zoom and take marks of your own; and
        `figure()` and `save(path)`, which give what is on screen.
    """

    category = _setting("category")

    @busy("Opening the explorer")
    @preloading()
    def __init__(
        self,
        corpus: Corpus,
        category: str | None = None,
        *,
        weighting: str = "tfidf",
        m0: int = 5,
        n_starts: int | None = None,
        selection: Selection | None = None,
        random_state: Seed = 0,
    ) -> None:
        self._begin(corpus, selection, random_state)
        settings = Settings(
            largest_category(corpus) if category is None else category,
            weighting,
            m0,
            n_starts,
        )
        self._search = state = SearchState(self._selection, settings, self._seed)
        shared = self._selection, self._status
        hint = (
            "Drag a box over the curves to see the documents behind them. Drag the "
            "cursor to change the step."
        )
        lists = self._add(DocumentsView(*shared, state), ReaderView(*shared, state))
        panels = self._add(StatusBar(self._status, hint)) + self._search_panels(
            categories=True
        )
        self._show(
            [
                *panels,
                *self._add(GroupControls(*shared)),
                self._box(lists, "pair", "desk"),
            ],
            state,
        )
