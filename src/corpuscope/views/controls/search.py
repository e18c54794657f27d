"""The Forward Search's settings and verdict."""

from typing import Any

from ipywidgets import Checkbox, Dropdown, Text

from corpuscope.state.search import EVERYTHING, SearchState
from corpuscope.state.status import Status
from corpuscope.views.controls.base import Toolbar, choices

_WEIGHTINGS = {"tfidf": "tf-idf", "tf": "counts", "binary": "binary"}
_STATISTICS = {
    "min_dissimilarity": "minimum outside",
    "max_dissimilarity": "largest inside",
    "gap": "gap",
}


class SearchControls(Toolbar):
    """Changing a setting recomputes the bundle."""

    def __init__(self, state: SearchState, status: Status, *, categories: bool) -> None:
        self._state, self._categories = state, categories
        super().__init__(
            "search", status, (state, "result statistic"), (state.selection, "ids")
        )

    def _build(self) -> list[Any]:
        state = self._state
        settings = [
            self._setting(
                Dropdown, "weighting", "Weights", options=choices(_WEIGHTINGS)
            ),
            self._setting(Text, "m0", "m0", tooltip="The size of each start"),
            self._setting(Text, "n_starts", "Starts"),
            self._input(
                Dropdown,
                "statistic",
                state.show_statistic,
                "Show",
                options=choices(_STATISTICS),
            ),
            self._setting(
                Checkbox,
                "envelopes",
                "envelopes",
                tooltip="Simulated from one word distribution; real text leaves them",
            ),
        ]
        self._reveal(["weighting", "envelopes"], state.corpus._counted)
        more, folded = self._fold(settings, "The search's settings")
        first = [
            *(self._category_menu() if self._categories else ()),
            self._button("outliers", self._select_outliers, "Select outliers"),
            self._button("restart", self._restart, "Search from selection"),
            more,
            self._note("verdict"),
        ]
        return [self._row(first, "cs-row"), folded]

    def _category_menu(self) -> list[Any]:
        names = {name: name for name in self._state.corpus.categories}
        options = choices({EVERYTHING: "(all documents)"} | names)
        return self._captioned_menu(
            "category", lambda name: self._state.configure(category=name), options
        )

    def _setting(self, kind: Any, name: str, words: str, **traits: Any) -> Any:
        def configure(value: Any) -> None:
            self._state.configure(
                **{name: _read_count(value) if kind is Text else value}
            )

        return self._input(kind, name, configure, words, **traits)

    def _show(self) -> None:
        state, result = self._state, self._state.result
        settings = result.settings
        n_starts = len(result.bundle) if result.bundle else settings.n_starts
        values = {
            "category": settings.category,
            "m0": str(settings.m0),
            "n_starts": str(n_starts or ""),
            "statistic": state.statistic,
        }
        if state.corpus._counted:
            values |= {
                "weighting": settings.weighting,
                "envelopes": bool(settings.envelopes),
            }
        self._set(values)
        self.controls["outliers"].disabled = not result.verdict.outliers
        self.controls["restart"].disabled = not (state.selection.ids and result.bundle)
        self._say("verdict", result.verdict.sentence, "strong")
        if result.bundle is None:
            self.controls["more"].value = True  # The remedy is to lower m0.

    def _select_outliers(self) -> None:
        self._state.selection.ids = self._state.result.verdict.outliers

    def _restart(self) -> None:
        self._state.start_from(self._state.selection.ids)


def _read_count(typed: str) -> int | str:
    """Read a count. Anything else goes on, for the search to refuse by name."""
    digits = typed.strip().replace(",", "")
    return int(digits) if digits.isdecimal() else typed
