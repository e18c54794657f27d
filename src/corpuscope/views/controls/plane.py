"""The category space's settings, and the ways to place its line."""

from functools import partial
from typing import Any

from ipywidgets import Checkbox, Dropdown, Text, ToggleButton

from corpuscope.category.planes import SPACES
from corpuscope.category.scores import spelled_score
from corpuscope.state.category import CategoryState
from corpuscope.state.placement import PARTS
from corpuscope.state.status import Status
from corpuscope.views.controls.sides import SideMenus

_FITS = {
    "best": ("Best line", "The line with the highest training F1"),
    "ar": ("AR", "Angular Region, with the paper's settings for Reuters"),
    "far": ("FAR", "Focused Angular Region, with the paper's settings for Reuters"),
    "svm": ("SVM", "A linear SVM in these two dimensions"),
}


class PlaneControls(SideMenus):
    """Lines are always fitted to the training documents."""

    def __init__(self, state: CategoryState, status: Status, *, alone: bool) -> None:
        """`alone`, it chooses the categories too, and its heat map is always shown."""
        self._state = state
        self._alone = alone
        followed = (
            (state, "result line part history fold region heat_map unlabelled"),
            (state.workspace, "column"),
        )
        super().__init__("line", status, *followed, workspace=state.workspace)

    def _build(self) -> list[Any]:
        state = self._state
        corpus = state.corpus
        best, *fits = (
            self._button(name, partial(state.fit, name), words, tooltip=hint)
            for name, (words, hint) in _FITS.items()
        )
        others = [
            *fits,
            self._number("slope", tooltip="inf makes the line vertical"),
            self._number("intercept"),
            self._input(Dropdown, "part", state.show_part, "Show", options=PARTS),
            self._input(
                Checkbox, "region", partial(setattr, state, "region"), "angular region"
            ),
            self._input(
                Checkbox,
                "unlabelled",
                partial(setattr, state, "unlabelled"),
                "unlabelled documents",
            ),
            self._input(Dropdown, "fold", self._show_fold, "Lines of fold"),
        ]
        self._reveal(["part"], corpus.is_test.any())
        self._reveal(["unlabelled"], not corpus.is_labelled.all())
        more, folded = self._fold(others, "Other lines, and which documents to show")
        spaces = SPACES if corpus.counted else ["evidence"]
        first = [*self._captioned_menu("space", state.show_space, spaces), best]
        if self._alone:
            first[:0] = self._sides()
        else:
            show = partial(setattr, state, "heat_map")
            hint = "Training F1 of other lines"
            first.append(
                self._input(ToggleButton, "heat_map", show, "Heat map", tooltip=hint)
            )
        return [self._row([*first, more], "cs-row"), folded]

    def _number(self, name: str, **traits: Any) -> Any:
        def place(typed: str) -> None:
            line = self._state.line._replace(**{name: _read_number(name, typed)})
            self._state.place(line)

        return self._input(Text, name, place, name.capitalize(), **traits)

    def _show_fold(self, fold: int) -> None:
        self._state.show_fold(fold or None)

    def _show(self) -> None:
        state = self._state
        if self._alone:
            self._show_sides()
        for name in (*_FITS, "space", "slope", "intercept"):
            self.controls[name].disabled = state.result is None
        values = {
            "space": state.space,
            "heat_map": state.heat_map,
            "part": state.part,
            "slope": f"{state.line.slope:.4g}",
            "intercept": f"{state.line.intercept:.4g}",
            "region": state.region,
            "unlabelled": state.unlabelled,
        }
        self._set(values)
        folds = {
            number: f"{number}: held-out F1 {spelled_score(fold.validation_f1)}"
            for number, fold in enumerate(
                state.history.folds if state.history else (), 1
            )
        }
        if state.fold not in (None, self.controls["fold"].value):
            self.controls["more"].value = True  # Python chose it, so show its menu.
        self._offer("fold", {0: "none"} | folds, state.fold or 0)
        self._reveal(["fold"], folds)


def _read_number(name: str, typed: str) -> float:
    """Read a number as people type it."""
    try:
        return float(typed.replace(",", ".").replace("−", "-"))
    except ValueError:
        raise ValueError(f"The {name} must be a number, not {typed!r}.") from None
