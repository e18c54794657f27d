"""The words that tell the plane's two sides apart."""

from typing import Any

import numpy as np

from corpuscope.category.words import Word
from corpuscope.state.category import CategoryState
from corpuscope.state.status import Status
from corpuscope.utils.typing import Ints
from corpuscope.views.channel import Scene
from corpuscope.views.table import TableView, header_of


class WordsView(TableView):
    """A column of words for each side, the most telling first."""

    _is_sortable = False

    def __init__(self, plane: CategoryState, status: Status) -> None:
        self._plane = plane
        super().__init__("words", status, (plane, "result"), workspace=plane.workspace)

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
