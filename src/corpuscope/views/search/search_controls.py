"""The Forward Search's settings and verdict."""

from typing import Any

from ipywidgets import Checkbox, Dropdown, Text

from corpuscope.state.search_state import SearchState
from corpuscope.state.workspace import EVERYTHING, Workspace
from corpuscope.views.core.toolbar import Toolbar, choices

_WEIGHTINGS = {"tfidf": "tf-idf", "tf": "counts", "binary": "binary"}
_STATISTICS = {
    "min_dissimilarity": "minimum outside",
    "max_dissimilarity": "largest inside",
    "gap": "gap",
}


class SearchControls(Toolbar):
    """The category, the verdict and the settings. A change recomputes the bundle."""

    name = "search"

    def __init__(self, workspace: Workspace) -> None:
        self._state = state = workspace.state(SearchState)
        followed = (state, "result statistic"), (state.selection, "ids")
        super().__init__(workspace, *followed)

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
        self._reveal(["weighting", "envelopes"], state.corpus.counted)
        more, folded = self._fold(settings, "The search's settings")
        first = [
            *self._captioned_menu("category", state.workspace.open),
            self._button("outliers", self._select_outliers, "Select outliers"),
            self._button("restart", self._restart, "Search from selection"),
            more,
            self._note("verdict"),
        ]
        return [self._row(first, "cs-row"), folded]

    def _setting(self, kind: Any, name: str, words: str, **traits: Any) -> Any:
        def configure(value: Any) -> None:
            self._state.configure(
                **{name: _read_count(value) if kind is Text else value}
            )

        return self._input(kind, name, configure, words, **traits)

    def _show(self) -> None:
        state = self._state
        result = state.result
        settings = result.settings
        names = {name: name for name in state.workspace.categories()}
        options = {EVERYTHING: "(all documents)"} | names
        self._offer("category", options, state.workspace.category)
        values: dict[str, object] = {
            "m0": str(settings.m0),
            "n_starts": str(state.n_starts or ""),
            "statistic": state.statistic,
        }
        if state.corpus.counted:
            values |= {
                "weighting": settings.weighting,
                "envelopes": bool(settings.envelopes),
            }
        self._set(values)
        self.controls["outliers"].disabled = not state.verdict.outliers
        self.controls["restart"].disabled = not (state.selection.ids and state.shown)
        if result.verdict is None:
            self._say("verdict", "Looking for outliers and groups…", "faint")
        else:
            self._say("verdict", result.verdict.sentence, "strong")
        if result.obstacle:
            self.controls["more"].value = True  # The remedy is to lower m0.

    def _select_outliers(self) -> None:
        self._state.selection.ids = self._state.verdict.outliers

    def _restart(self) -> None:
        self._state.start_from(self._state.selection.ids)


def _read_count(typed: str) -> int | str:
    """Read a count. Any other text is returned, for the search to refuse."""
    digits = typed.strip().replace(",", "")
    return int(digits) if digits.isdecimal() else typed
