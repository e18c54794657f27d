"""The list of selected documents."""

from typing import Any

import numpy as np

from corpuscope.corpus.terms import strongest
from corpuscope.review.explain import matching
from corpuscope.state.category import CategoryState
from corpuscope.state.review import ReviewState
from corpuscope.state.search import SearchState
from corpuscope.state.selection import Selection
from corpuscope.state.status import Status
from corpuscope.utils.matrices import row_sum, unit_rows
from corpuscope.utils.typing import Id, Ints
from corpuscope.views.channel import Scene
from corpuscope.views.table import TableView


class DocumentsView(TableView):
    """The selected documents; with no selection, those of the open category.

    While its own rows are clicked, the list stays as it is and marks the selected.
    """

    def __init__(
        self,
        selection: Selection,
        status: Status,
        search: SearchState | None = None,
        plane: CategoryState | None = None,
        review: ReviewState | None = None,
    ) -> None:
        self._selection, self._corpus = selection, selection.corpus
        self._search, self._plane, self._review = search, plane, review
        self._listed: tuple[object, ...] = ()
        #: The selection that clicks in the list made, and the rows listed then.
        self._clicked: tuple[tuple[Id, ...], Ints] | None = None
        self._matches: object = None
        if self._corpus._counted:
            self._units = unit_rows(self._corpus.vectors())
            self._total = row_sum(self._units)
        followed = (
            (selection, "ids focus"),
            (search, "result shown"),
            (plane, "result line part"),
            (review, "revision"),
        )
        super().__init__("documents", status, *followed)

    def _scope(self) -> Ints:
        """Return the documents that the plots show."""
        if self._plane is None:
            return (
                np.arange(len(self._corpus))
                if self._search is None
                else self._search.result.rows
            )
        return (
            np.arange(len(self._corpus))
            if self._plane.part == "all"
            else self._plane.rows()
        )

    def _keys(self) -> Ints:
        if self._clicked is not None:
            return self._clicked[1]
        if self._selection.ids or self._query:
            return self._selection._rows
        return self._scope() if self._search is None else self._search.result.rows

    def _describe(self) -> Scene:
        ids, result = self._selection.ids, self._search and self._search.result
        source = result, self._plane and self._plane.part
        if (ids, source) != self._listed:
            clicked = self._clicked and self._clicked[0] == ids
            if not (clicked and source == self._listed[1]):
                self._clicked, self._page = None, 0
                self._query = self._query if ids == self._matches else ""
            self._listed, self._terms = (ids, source), self._distinctive()
            self._mixed = self._labels_differ()
        decided = self._review and len(self._review.decisions)
        columns = {"id": "name", "title": "main"}
        columns |= {"labels": "minor"} if self._mixed or decided else {}
        columns |= {"enters": "short"} if self._search else {}
        columns |= (
            {"margin": "minor" if self._search else "short"} if self._plane else {}
        )
        hint = "Click a row to select and read it. Shift adds, Alt subtracts."
        return self._listing(
            columns,
            title=f"{len(ids):,} selected" if ids or self._query else "None selected",
            hint="Search by word",
            guide="No document matches. Try fewer words.",
            note=self._terms or hint,
        )

    def _labels_differ(self) -> bool:
        """Tell whether a column of labels would say more than the category's name."""
        if not self._corpus.categories:
            return False
        if self._search is None:
            return True
        labels, own = self._corpus.labels, (self._search.result.settings.category,)
        return any(labels[row] != own for row in self._keys())

    def _distinctive(self) -> str:
        """Name the words that set the selection apart from the documents around it."""
        rows, corpus = self._selection._rows, self._corpus
        if not corpus._counted or not len(rows):
            return ""
        inside, size, total = row_sum(self._units[rows]), len(corpus), self._total
        if (
            self._search
            and len(rows) < len(own := self._search.result.rows)
            and np.isin(rows, own).all()
        ):
            size, total = len(own), row_sum(self._units[own])
        words = corpus._words(
            strongest(
                inside / len(rows) - (total - inside) / max(size - len(rows), 1), 8
            )
        )
        return f"Set apart by: {', '.join(words)}" if words else ""

    def _values(self, column: str, keys: Ints) -> Any:
        corpus = self._corpus
        if column == "margin" and self._plane:
            return self._plane.line.margin(
                self._plane.result.x[keys], self._plane.result.y[keys]
            )
        if column == "enters" and self._search:
            steps = np.zeros(len(corpus), dtype=int)
            if self._search.shown is not None:
                steps[self._search.result.rows] = self._search.shown.search.entry_step
            return [step or None for step in steps[keys].tolist()]
        if column == "labels":
            decided = self._review.decisions._current() if self._review else {}
            labels = (decided.get(corpus.ids[row], corpus.labels[row]) for row in keys)
            return ["(dropped)" if own is None else ", ".join(own) for own in labels]
        return (
            corpus._ids_at(keys)
            if column == "id"
            else [corpus._heading(row) for row in keys]
        )

    def _state_of(self, key: int) -> str:
        id_ = self._corpus.ids[key]
        states = {
            "cs-open": id_ == self._selection.focus,
            "cs-selected": key in self._selection._rows,
            "cs-done": self._review and id_ in self._review.decisions._outcome,
        }
        return " ".join(name for name, holds in states.items() if holds)

    def _on_open(self, key: int, mode: str, twice: bool) -> None:
        selection, id_ = self._selection, self._corpus.ids[key]
        # Reading the selected documents one by one must not undo their selection.
        if mode != "replace" or twice or key not in selection._rows:
            rows = self._keys()
            selection.update([id_], mode)
            self._clicked = selection.ids, rows
        if mode != "subtract":
            selection.focus = id_

    def _on_search(self, query: str) -> None:
        rows: Any = (
            matching(self._corpus, query, self._scope()) if query.strip() else []
        )
        self._clicked = None
        self._matches = self._selection.ids = self._corpus._ids_at(rows)
        super()._on_search(query.strip() and query)
