"""The explorer of the map."""

from collections.abc import Iterable
from functools import partial

import pandas as pd

from corpuscope.corpus.corpus import Corpus, indexed
from corpuscope.explorers.display import preloading
from corpuscope.explorers.explorer import Explorer, Live, column_trait
from corpuscope.explorers.pages import Pages
from corpuscope.review.decisions import Decisions
from corpuscope.review.review import Review
from corpuscope.search.results import Search
from corpuscope.state.map_state import MapState
from corpuscope.state.selection import Selection
from corpuscope.state.workspace import Workspace
from corpuscope.utils.progress import busy
from corpuscope.utils.sampling import draw_seed
from corpuscope.utils.typing import FilePath, Id, Seed
from corpuscope.views.category.category_lists import MapDocumentsView
from corpuscope.views.category.reader import MapReaderView
from corpuscope.views.core.view import View
from corpuscope.views.map.growth_plot import GrowthView
from corpuscope.views.map.map_controls import MapControls, MapDecisions
from corpuscope.views.map.map_plot import MapView

#: The map between its controls, and the small tabs beside it, by their titles.
MAP: list[type[View]] = [MapControls, MapView, MapDecisions]
BESIDE_MAP: dict[str, list[type[View]]] = {
    "documents": [MapDocumentsView],
    "growth": [GrowthView],
}
_HINT = (
    "Lasso a region or click a dot. Shift adds, Alt subtracts, the wheel zooms and the "
    "right button pans."
)


def turn_with_map(state: MapState, beside: Pages, below: Pages | None = None) -> None:
    """Open the small tabs that show what was last done on the map."""

    def show_selection(change: object) -> None:
        beside.open("documents")
        if below is not None:
            below.open("reader")

    def show_search(change: object = None) -> None:
        if state.growth is not None:
            beside.open("growth")

    state.observe(show_selection, "picks")
    state.observe(show_search, "growth")
    show_search()


class MapMixin(Explorer):
    """The attributes of an explorer that holds a map."""

    _map: MapState

    colour = Live(
        lambda self: self._map.colour, lambda self, name: self._map.colour_by(name)
    )
    column = column_trait()
    grown_size = Live(
        lambda self: self._map.growth and self._map.step,
        lambda self, size: self._map.move(size),
    )

    @property
    def coordinates(self) -> pd.DataFrame:
        """Each document's `x` and `y` by id. Any refining is finished first."""
        with self._working():
            return self._map.coordinates()

    @property
    def grown(self) -> tuple[Id, ...]:
        """The documents that the search on the map holds at `grown_size`."""
        return self._map.corpus.ids_at(self._map.subset)

    def grow_from(self, ids: Iterable[Id]) -> Search:
        """Search the whole collection from some documents, to where their group ends.

        If the curve has no peak, `grown` stays at the start.

        Returns
        -------
        Search
        """
        with self._working():
            return self._map.grow_from(ids, plays=False).search


class MapExplorer(MapMixin):
    """See a whole collection: each document is a dot, near those that are like it.

    A large collection opens on a rough picture, which is refined while it is on screen.

    Parameters
    ----------
    corpus : Corpus
        Texts, counts or embeddings, with labels or without.
    against : Corpus, optional
        Earlier documents, as in `check`. They lie as on their own map, and `corpus` is
        placed among them, so that its new topics stand out.
    decisions : path-like or Decisions, optional
        As in `explore`.
    selection : Selection, optional
        One to share with other explorers.
    random_state : int or None, default=0
        Seeds the layout.

    Attributes
    ----------
    selection, focus, views
        As in `ForwardSearchExplorer`. The plots are "map" and "growth".
    colour : {"category", "suspicion", "decision", "region", "novelty"}
        What the dots' colours tell. "suspicion" runs the audit, and "novelty" needs
        `against`.
    column : str or None
        A column of ``corpus.meta`` to colour by instead.
    grown_size : int or None
        The cursor of the search that `grow_from` started. It can be set.
    decisions : Decisions
        What was relabelled. Its `corrected` gives the corpus to write.
    """

    @busy("Opening the map")
    @preloading()
    def __init__(
        self,
        corpus: Corpus,
        *,
        against: Corpus | None = None,
        decisions: FilePath | Decisions | None = None,
        selection: Selection | None = None,
        random_state: Seed = 0,
    ) -> None:
        seed = draw_seed(random_state)
        review = Review(corpus, decisions=decisions, random_state=seed)
        self.decisions = review.decisions
        workspace = Workspace(corpus, None, seed, selection, review)
        self._map = MapState(workspace, None if against is None else indexed(against))
        self._map.refresh()
        self._begin(corpus, workspace, _HINT)
        views = self.views
        views.offer(
            *MAP, *BESIDE_MAP["documents"], *BESIDE_MAP["growth"], MapReaderView
        )
        views.offer(map_review=partial(MapDecisions, workspace, has_undo=True))
        upper = Pages.of_views(BESIDE_MAP, views, workspace.status, self._box)
        turn_with_map(self._map, upper)
        large = self._box(views.made(MAP), "large", "stack")
        page = [large, upper.widget, views["map_reader"]]
        self._show([views["status"], self._box(page, "page", "page-overview", "alone")])

    def _pictured(self) -> list[View]:
        return self.views.named("map")
