"""The text of one document."""

from corpuscope.figures.style import PALETTE
from corpuscope.review.explain import PAGE, page_of, tinted
from corpuscope.state.category import CategoryState
from corpuscope.state.review import ReviewState
from corpuscope.state.search import SearchState
from corpuscope.state.selection import Selection
from corpuscope.state.status import Status
from corpuscope.views.base import View
from corpuscope.views.channel import Scene


class ReaderView(View):
    """The document in focus, a page at a time, with its telling words tinted."""

    _module = "reader.js"
    _kind = "reader"

    def __init__(
        self,
        selection: Selection,
        status: Status,
        search: SearchState | None = None,
        plane: CategoryState | None = None,
        review: ReviewState | None = None,
    ) -> None:
        self._selection, self._search, self._plane, self._review = (
            selection,
            search,
            plane,
            review,
        )
        self._open, self._page = selection.focus, 0
        followed = (
            (selection, "focus"),
            (search, "result"),
            (plane, "result line"),
            (review, "revision position"),
        )
        super().__init__("reader", status, *followed)

    def _describe(self) -> Scene:
        corpus, id_ = self._selection.corpus, self._selection.focus
        if id_ is None:
            return {
                "guide": "Click a document in a plot or in the list to read it here."
            }
        row = corpus._row_of[id_]
        pages = max(1, -(-len(corpus.texts[row]) // PAGE))
        self._open, self._page = (
            id_,
            min(max(self._page, 0), pages - 1) if id_ == self._open else 0,
        )
        pulls, key = self._pulls(row)
        text = page_of(corpus.texts[row], self._page) or "(This document has no text.)"
        return {
            "title": f"{id_}: {corpus._heading(row)}".removesuffix(": "),
            "facts": self._facts(row),
            "pieces": tinted(corpus, text, pulls),
            "key": key if pulls and corpus.preprocessor else None,
            "page": self._page,
            "pages": pages,
            "palette": PALETTE,
        }

    def _facts(self, row: int) -> str:
        corpus, review = self._selection.corpus, self._review
        facts = (
            f"Labels: {', '.join(corpus.labels[row]) or 'none'}"
            if corpus.categories
            else ""
        )
        if review and (id_ := corpus.ids[row]) in (
            decided := review.decisions._current()
        ):
            new = decided[id_]
            facts += " → " + (
                "dropped"
                if new is None
                else "kept"
                if new == corpus.labels[row]
                else ", ".join(new) or "none"
            )
        if corpus._is_test[row] and facts:
            facts += " (test document)"
        finding = review and review.finding
        return (
            f"{finding.kind.capitalize()}. {finding.reason}\n{facts}"
            if finding and finding.row == row
            else facts
        )

    def _pulls(self, row: int) -> tuple[dict[int, float], tuple[str, str] | None]:
        if not self._selection.corpus._counted:
            return {}, None
        if self._plane:
            pulls, key = (
                self._plane.pulls(row),
                (f"toward {self._plane.result.category}", "away from it"),
            )
        elif self._search:
            pulls, key = (
                self._search.pulls(row),
                ("usual among these documents", "unusual"),
            )
        else:
            return {}, None
        return dict(zip(pulls.indices.tolist(), pulls.data.tolist(), strict=True)), key

    def _on_page(self, by: int) -> None:
        self._page += by
        self._changed()
