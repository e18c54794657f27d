"""The explorer of the Forward Search."""

from collections.abc import Callable, Iterable
from typing import Any

import pandas as pd

from corpuscope.corpus.corpus import Corpus
from corpuscope.explorers.display import preloading
from corpuscope.explorers.explorer import Explorer, Live
from corpuscope.search.results import Bundle, Search
from corpuscope.state.search_state import SearchState
from corpuscope.state.searches import Settings
from corpuscope.state.selection import Selection
from corpuscope.state.workspace import Workspace
from corpuscope.utils.progress import busy
from corpuscope.utils.sampling import draw_seed
from corpuscope.utils.typing import Id, Seed
from corpuscope.views.category.category_lists import DocumentsView
from corpuscope.views.category.reader import ReaderView
from corpuscope.views.core.view import View
from corpuscope.views.search.bundle import BundleView
from corpuscope.views.search.search_controls import SearchControls
from corpuscope.views.search.traces import TracesView

_HINT = (
    "Click a peak, or drag a box over the curves, to see the documents behind them. "
    "Drag the cursor to change the step."
)
_MOST_AWAITED = 1000  # Documents, up to which a saved picture waits for the groups.


def _live(
    read: Callable[[SearchState], Any], write: Callable[[SearchState, Any], None]
) -> Live:
    return Live(
        lambda explorer: read(explorer._search),
        lambda explorer, value: write(explorer._search, value),
        lambda explorer: explorer._refreshed(explorer._search),
    )


def _setting(name: str) -> Live:
    return _live(
        lambda state: getattr(state.result.settings, name),
        lambda state, value: state.configure(**{name: value}),
    )


class SearchMixin(Explorer):
    """The attributes of an explorer that holds a bundle."""

    _search: SearchState

    category = Live(
        lambda self: self._workspace.category,
        lambda self, name: self._workspace.open(name),
    )
    weighting = _setting("weighting")
    m0 = _setting("m0")
    envelopes = _setting("envelopes")
    n_starts = _live(lambda s: s.n_starts, lambda s, n: s.configure(n_starts=n))
    runs = _live(lambda s: s.runs, SearchState.pick)
    step = _live(lambda s: s.shown and s.step, SearchState.move)
    statistic = _live(lambda s: s.statistic, SearchState.show_statistic)

    @property
    def bundle(self) -> Bundle:
        """The searches being shown."""
        return self._refreshed(self._search).bundle

    @property
    def search(self) -> Search:
        """The run whose traces are shown."""
        return self._refreshed(self._search).traces.search

    @property
    def verdict(self) -> str:
        """A sentence on the category's groups and outliers."""
        return self._refreshed(self._search).verdict.sentence

    @property
    def peaks(self) -> pd.DataFrame:
        """The marked peaks: `step`, `run`, and the entrants' `size`, `words`, `ids`."""
        result = self._refreshed(self._search).result
        rows = [
            (own.step, own.run, len(own.rows), words, result.documents.ids_at(own.rows))
            for own, words in result.peaks
        ]
        return pd.DataFrame(rows, columns=["step", "run", "size", "words", "ids"])

    def start_from(self, ids: Iterable[Id]) -> None:
        """Run one more search from these documents, and go back to its first step."""
        with self._working():
            self._refreshed(self._search).start_from(ids)

    def _prepare_selection(self) -> None:
        search = self._search
        if not search.has_begun or search.result.verdict is None:
            with self._working():
                search.refresh()
                search.await_verdict()

    def _pictured(self) -> list[View]:
        if len(self._search.result.documents) <= _MOST_AWAITED:
            self._prepare_selection()
        return super()._pictured()


class ForwardSearchExplorer(SearchMixin):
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
    views : mapping of str to widget
        The panels, to place in a layout of your own. A plot has `bqplot`, its live
        figure; `scales`, which hold the zoom and take marks of your own; and
        `figure()` and `save(path)`, which give what is on screen.
    """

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
        workspace = Workspace(corpus, category, draw_seed(random_state), selection)
        self._search = SearchState(workspace, Settings(weighting, m0, n_starts))
        self._search.refresh()
        self._begin(corpus, workspace, _HINT)
        self.views.offer(
            SearchControls, BundleView, TracesView, DocumentsView, ReaderView
        )
        views = self.views
        self._show(
            [
                *views.named("status search"),
                self._box(views.named("bundle traces"), "pair"),
                views["groups"],
                self._box(views.named("documents reader"), "pair", "reading"),
            ]
        )
