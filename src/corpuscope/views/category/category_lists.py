"""The lists beside a category's plots: its documents, and its telling words."""

from functools import cached_property
from typing import Any

import numpy as np

from corpuscope.category.keywords import Word
from corpuscope.corpus.passages import matching
from corpuscope.corpus.strata import spelled_cell
from corpuscope.corpus.weighting import strongest
from corpuscope.review.step import spelled
from corpuscope.state.plane_state import PlaneState
from corpuscope.state.search_state import SearchState
from corpuscope.state.workspace import Workspace
from corpuscope.utils.matrices import row_sum
from corpuscope.utils.typing import Floats, Id, Ints
from corpuscope.views.core.channel import Scene
from corpuscope.views.core.list_view import ListView, header_of

_MOST_WORDS = 8  # They fit under the list.


class DocumentsView(ListView):
    """The selected documents; with no selection, those of the open category.

    While its own rows are clicked, the list stays as it is and marks the selected.
    """

    name = "documents"
    _steps_open = True
    _shows_search = True
    _shows_plane = True

    def __init__(self, workspace: Workspace) -> None:
        self._selection = workspace.selection
        self._corpus = workspace.corpus
        self._search = workspace.existing(SearchState) if self._shows_search else None
        self._plane = workspace.existing(PlaneState) if self._shows_plane else None
        #: The selection that was last listed, and where its documents came from.
        self._listed: tuple[tuple[Id, ...] | None, object] = (None, None)
        #: The selection that clicks in the list made, and the rows listed then.
        self._clicked: tuple[tuple[Id, ...], Ints] | None = None
        self._matches: object = None
        followed = (
            (self._selection, "ids focus"),
            (workspace, "column"),
            (self._plane, "result line part"),
            (self._search, "result shown"),
        )
        super().__init__(workspace, *followed)

    def _scope(self) -> Ints:
        """Return the documents that the plots show."""
        plane = self._plane
        if plane and plane.result and (plane.part != "all" or plane.against):
            return plane.dots()
        if self._search and not plane:
            return self._search.result.rows
        return np.arange(len(self._corpus))

    def _keys(self) -> Ints:
        if self._clicked is not None:
            return self._clicked[1]
        if self._selection.ids or self._query:
            return self._selection.rows
        return self._scope() if self._search is None else self._search.result.rows

    def _describe(self) -> Scene:
        self._follow_selection()
        columns = {"id": "name", "title": "main"}
        if self._mixed or self._workspace.ledger.steps:
            columns["labels"] = "minor"
        if column := self._workspace.column:
            columns[header_of(column)] = "name"
        if self._search:
            columns["enters"] = "short"
        if self._plane and self._plane.result:
            columns["margin"] = "minor" if self._search else "short"
        ids = self._selection.ids
        hint = "Click a row to select and read it. Shift adds, Alt subtracts."
        return self._listing(
            columns,
            title=f"{len(ids):,} selected" if ids or self._query else "None selected",
            hint="Search by word",
            guide="No document matches. Try fewer words.",
            note=self._terms or hint,
        )

    def _follow_selection(self) -> None:
        """Begin a new list, unless clicks in this one made the selection."""
        ids = self._selection.ids
        category = self._search and self._search.result.category
        source = category, self._plane and (self._plane.part, self._plane.against)
        if (ids, source) == self._listed:
            return
        was_clicked = self._clicked and self._clicked[0] == ids
        if not (was_clicked and source == self._listed[1]):
            self._clicked = None
            self._page = 0
            self._query = self._query if ids == self._matches else ""
        self._listed = ids, source
        self._terms = self._distinctive()
        self._mixed = self._labels_differ()

    def _labels_differ(self) -> bool:
        """Tell whether a column of labels would say more than the category's name."""
        if not self._corpus.categories:
            return False
        if self._search is None:
            return True
        own = (self._search.result.category,)
        shown = self._workspace.shown
        return any(shown.given(row) != own for row in self._keys())

    def _distinctive(self) -> str:
        """Name the words that set the selection apart from the documents around it."""
        corpus = self._corpus
        rows = self._selection.rows
        if not corpus.has_terms or not len(rows):
            return ""
        own = self._search.result.rows if self._search else rows
        if len(rows) < len(own) and np.isin(rows, own).all():
            n_around = len(own)
            total = row_sum(corpus.word_units[own])
        else:
            n_around = len(corpus)
            total = self._total
        inside = row_sum(corpus.word_units[rows])
        contrast = inside / len(rows) - (total - inside) / max(n_around - len(rows), 1)
        words = corpus.words(strongest(contrast, _MOST_WORDS))
        return f"Set apart by: {', '.join(words)}" if words else ""

    @cached_property
    def _total(self) -> Floats:
        return row_sum(self._corpus.word_units)

    def _values(self, column: str, keys: Ints) -> Any:
        corpus = self._corpus
        if column == "margin" and self._plane:
            x, y, _ = self._plane.placement.at(keys)
            return self._plane.line.margin(x, y)
        if column == "enters" and self._search:
            steps = np.zeros(len(corpus), dtype=int)
            if self._search.shown is not None:
                steps[self._search.result.rows] = self._search.shown.search.entry_step
            return [step or None for step in steps[keys].tolist()]
        if column == "labels":
            return list(map(spelled, map(self._workspace.shown.outcome, keys)))
        if column == header_of(self._workspace.column):
            return list(
                map(spelled_cell, corpus.meta[self._workspace.column].iloc[keys])
            )
        if column == "id":
            return corpus.ids_at(keys)
        return [corpus.heading(row) for row in keys]

    def _opened(self) -> int | None:
        focus = self._selection.focus
        return None if focus is None else self._corpus.row_of[focus]

    def _classes_of(self, key: int) -> dict[str, object]:
        return {
            "cs-open": self._corpus.ids[key] == self._selection.focus,
            "cs-selected": key in self._selection.rows,
            "cs-done": key in self._workspace.ledger.outcomes,
        }

    def _on_open(self, key: int, mode: str, twice: bool, **_: object) -> None:
        selection = self._selection
        id_ = self._corpus.ids[key]
        # Reading the selected documents one by one must not undo their selection.
        if mode != "replace" or twice or key not in selection.rows:
            rows = self._keys()
            selection.update([id_], mode)
            self._clicked = selection.ids, rows
        if mode != "subtract":
            selection.focus = id_

    def _on_search(self, query: str) -> None:
        found: tuple[Id, ...] = ()
        if query.strip():
            found = self._corpus.ids_at(matching(self._corpus, query, self._scope()))
        self._clicked = None
        self._matches = self._selection.ids = found
        super()._on_search(query.strip() and query)


class PairDocumentsView(DocumentsView):
    """The list beside the plane of a pair, which has no search."""

    name = "pair_documents"
    _shows_search = False


class MapDocumentsView(PairDocumentsView):
    """The list beside the map, which is of the whole collection."""

    name = "map_documents"
    _shows_plane = False


class WordsView(ListView):
    """A column of words for each side, the most telling first."""

    name = "words"
    _is_sortable = False

    def __init__(self, workspace: Workspace) -> None:
        self._plane = workspace.state(PlaneState)
        super().__init__(workspace, (self._plane, "result"))

    def _keys(self) -> Ints:
        return np.arange(max(map(len, self._sides.values()), default=0))

    def _describe(self) -> Scene:
        self._sides: dict[str, list[Word]] = {}
        if (result := self._plane.result) is not None:
            names = result.category, header_of(result.against or "the rest")
            self._sides = dict(zip(names, result.words, strict=True))
        guide = "No word is more usual on one side than chance explains."
        note = "Share of its own documents : the other's. Click to select."
        return self._listing(
            dict.fromkeys(self._sides, "half"),
            title="Words that tell them apart",
            hint="",
            guide=guide if self._plane.corpus.has_terms else "Vectors have no words.",
            note=note if len(self._keys()) else "",
        )

    def _values(self, column: str, keys: Ints) -> Any:
        spelled = [
            f"{word} ({max(shares):.0%} : {min(shares):.0%})"
            for word, *shares, _ in self._sides[column]
        ]
        return [spelled[key] if key < len(spelled) else "" for key in keys]

    def _on_open(self, key: int, mode: str, column: int, **_: object) -> None:
        if key < len(words := list(self._sides.values())[column]):
            ids = self._plane.corpus.ids_at(words[key].rows)
            self._plane.selection.update(ids, mode)
