"""The text of one document."""

from corpuscope.corpus.passages import count_pages, page_of, tinted
from corpuscope.corpus.strata import columns_of
from corpuscope.figures.style import PALETTE
from corpuscope.review import wording
from corpuscope.state.category import CategoryState
from corpuscope.state.search import SearchState
from corpuscope.state.status import Status
from corpuscope.state.workspace import Workspace
from corpuscope.views.base import View
from corpuscope.views.channel import Scene

NO_TEXT = "(This document has no text.)"


class ReaderView(View):
    """The document in focus, a page at a time, with its telling words tinted."""

    _module = "reader.js"
    _kind = "reader"

    def __init__(
        self,
        workspace: Workspace,
        status: Status,
        search: SearchState | None = None,
        plane: CategoryState | None = None,
        name: str = "reader",
    ) -> None:
        """Take the tints from the plane, or from the search where there is none."""
        self._workspace = workspace
        self._search = search
        self._plane = plane
        self._open = workspace.selection.focus
        self._page = 0
        followed = (
            (workspace.selection, "focus"),
            (search, "result"),
            (plane, "result line"),
        )
        super().__init__(name, status, *followed, workspace=workspace)

    def _describe(self) -> Scene:
        corpus = self._workspace.corpus
        if (id_ := self._workspace.selection.focus) is None:
            guide = "Click a document in a plot or in the list to read it here."
            return {"guide": guide}
        row = corpus.row_of[id_]
        pages = count_pages(corpus.texts[row])
        self._page = min(max(self._page, 0), pages - 1) if id_ == self._open else 0
        self._open = id_
        pulls, key = self._pulls(row)
        text = page_of(corpus.texts[row], self._page) or NO_TEXT
        return {
            "title": f"{id_}: {corpus.heading(row)}".removesuffix(": "),
            "facts": "\n".join(
                filter(None, [self._labels(row), columns_of(corpus, row)])
            ),
            "pieces": tinted(corpus, text, pulls),
            "key": key if pulls and corpus.preprocessor else None,
            "page": self._page,
            "pages": pages,
            "palette": PALETTE,
        }

    def _labels(self, row: int) -> str:
        corpus = self._workspace.corpus
        verdict = wording.verdict(self._workspace.ledger, row)
        if not (corpus.categories or verdict):
            return ""
        facts = f"Labels: {', '.join(self._workspace.shown.given(row)) or 'none'}"
        if verdict:
            facts += f" → {verdict.removeprefix('→ ')}"
        return f"{facts} (test document)" if corpus.is_test[row] else facts

    def _pulls(self, row: int) -> tuple[dict[int, float], tuple[str, str] | None]:
        if not self._workspace.corpus.counted:
            return {}, None
        if self._plane and self._plane.result:
            pulls = self._plane.pulls(row)
            result = self._plane.result
            away = f"toward {result.against}" if result.against else "away from it"
            key = f"toward {result.category}", away
        elif self._search:
            pulls = self._search.pulls(row)
            key = "usual among these documents", "unusual"
        else:
            return {}, None
        return dict(zip(pulls.indices.tolist(), pulls.data.tolist(), strict=True)), key

    def _on_page(self, by: int) -> None:
        self._page += by
        self._changed()
