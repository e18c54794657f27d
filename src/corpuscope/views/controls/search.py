"""The Forward Search's settings and verdict."""

from corpuscope.state.search import EVERYTHING, SearchState
from corpuscope.state.status import Status
from corpuscope.views.base import Scene
from corpuscope.views.controls.base import Controls, item, menu

_WEIGHTINGS = {"tfidf": "tf-idf", "tf": "counts", "binary": "binary"}
_STATISTICS = {
    "min_dissimilarity": "minimum outside",
    "max_dissimilarity": "largest inside",
    "gap": "gap",
}


class SearchControls(Controls):
    """Changing a setting recomputes the bundle."""

    def __init__(self, state: SearchState, status: Status, *, categories: bool) -> None:
        self._state, self._categories = state, categories
        super().__init__(
            "search", status, (state, "result statistic"), (state.selection, "ids")
        )

    def _rows(self) -> list[list[Scene]]:
        state, result, settings = (
            self._state,
            self._state.result,
            self._state.result.settings,
        )
        names = {EVERYTHING: "(all documents)"} | {
            name: name for name in state.corpus.categories
        }
        counted, runs = (
            state.corpus._counted,
            len(result.bundle) if result.bundle else settings.n_starts,
        )
        options = [
            self._categories and menu("category", "Category", settings.category, names),
            counted and menu("weighting", "Weights", settings.weighting, _WEIGHTINGS),
            item("number", "m0", "m0", settings.m0, help="The size of each start"),
            item("number", "n_starts", "Starts", runs or ""),
            menu("statistic", "Show", state.statistic, _STATISTICS),
            counted
            and item(
                "check",
                "envelopes",
                "envelopes",
                settings.envelopes,
                help="Simulated from one word distribution; real text leaves them",
            ),
        ]
        verdict = [
            item("note", "verdict", result.verdict.sentence, tone="strong"),
            item(
                "button",
                "outliers",
                "Select outliers",
                disabled=not result.verdict.outliers,
            ),
            item(
                "button",
                "restart",
                "Search from selection",
                disabled=not (state.selection.ids and result.bundle),
            ),
        ]
        return [[option for option in options if option], verdict]

    def _on_category(self, value: str) -> None:
        self._state.configure(category=value)

    def _on_weighting(self, value: str) -> None:
        self._state.configure(weighting=value)

    def _on_m0(self, value: str) -> None:
        self._state.configure(m0=_whole(value))

    def _on_n_starts(self, value: str) -> None:
        self._state.configure(n_starts=_whole(value))

    def _on_envelopes(self, value: bool) -> None:
        self._state.configure(envelopes=value)

    def _on_statistic(self, value: str) -> None:
        self._state.show_statistic(value)

    def _on_outliers(self) -> None:
        self._state.selection.ids = self._state.result.verdict.outliers

    def _on_restart(self) -> None:
        self._state.start_from(self._state.selection.ids)


def _whole(typed: str) -> int | str:
    """Read a count. Anything else goes on, for the search to refuse by name."""
    digits = typed.strip().replace(",", "")
    return int(digits) if digits.isdecimal() else typed
