"""The text of one document."""

from corpuscope.corpus.passages import count_pages, page_of, tinted
from corpuscope.corpus.strata import columns_of
from corpuscope.figures.palette import TINTS
from corpuscope.state.plane_state import PlaneState
from corpuscope.state.search_state import SearchState
from corpuscope.state.workspace import Workspace
from corpuscope.views.core.channel import Scene
from corpuscope.views.core.view import View

NO_TEXT = "(This document has no text.)"


class ReaderView(View):
    """The document in focus, a page at a time, with its telling words tinted."""

    name = "reader"
    _script = "reader"
    _kind = "reader"
    _shows_search = True
    _shows_plane = True

    def __init__(self, workspace: Workspace) -> None:
        """Take the tints from the plane, or from the search where there is none."""
        self._search = workspace.existing(SearchState) if self._shows_search else None
        self._plane = workspace.existing(PlaneState) if self._shows_plane else None
        self._open = workspace.selection.focus
        self._page = 0
        followed = (
            (workspace.selection, "focus"),
            (self._search, "result"),
            (self._plane, "result line"),
        )
        super().__init__(workspace, *followed)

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
            "palette": TINTS,
        }

    def _labels(self, row: int) -> str:
        corpus = self._workspace.corpus
        verdict = self._workspace.ledger.verdict(row)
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


class PairReaderView(ReaderView):
    """The reader beside the plane of a pair, which has no search."""

    name = "pair_reader"
    _shows_search = False


class MapReaderView(PairReaderView):
    """The reader beside the map, which has no category to tint by."""

    name = "map_reader"
    _shows_plane = False
