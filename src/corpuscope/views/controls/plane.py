"""The category space's settings, and the ways to place its line."""

from corpuscope.category.planes import SPACES
from corpuscope.state.category import PARTS, CategoryState
from corpuscope.state.status import Status
from corpuscope.views.base import Scene
from corpuscope.views.controls.base import Controls, item, menu, number

_FITS = {
    "ar": ("AR", "Angular Region, with the paper's settings for Reuters"),
    "far": ("FAR", "Focused Angular Region, with the paper's settings for Reuters"),
    "svm": ("SVM", "A linear SVM in these two dimensions"),
    "best": ("Best line", "The line with the highest training F1"),
}


class PlaneControls(Controls):
    """Lines are always fitted to the training documents."""

    def __init__(
        self, state: CategoryState, status: Status, *, categories: bool
    ) -> None:
        self._state, self._categories = state, categories
        super().__init__(
            "line", status, (state, "result line part history fold region")
        )

    def _rows(self) -> list[list[Scene]]:
        state, corpus, line = self._state, self._state.corpus, self._state.line
        options = [
            self._categories
            and menu("category", "Category", state.result.category, corpus.categories),
            menu(
                "space",
                "Space",
                state.result.space,
                SPACES if corpus._counted else ["evidence"],
            ),
            corpus._is_test.any() and menu("part", "Show", state.part, PARTS),
            item(
                "number",
                "slope",
                "Slope",
                f"{line.slope:.4g}",
                help="inf makes the line vertical",
            ),
            item("number", "intercept", "Intercept", f"{line.intercept:.4g}"),
        ]
        fits = [item("note", "fit", "Fit", tone="faint")]
        fits += [
            item("button", name, label, help=help_)
            for name, (label, help_) in _FITS.items()
        ]
        fits.append(item("check", "region", "angular region", state.region))
        if state.history is not None:
            folds = {
                str(n): f"{n}: held-out F1 {fold.validation_f1:.3f}"
                for n, fold in enumerate(state.history.folds, 1)
            }
            fits.append(
                menu(
                    "fold", "Lines of fold", str(state.fold or ""), {"": "none"} | folds
                )
            )
        return [[option for option in options if option], fits]

    def _on_category(self, value: str) -> None:
        self._state.configure(category=value)

    def _on_space(self, value: str) -> None:
        self._state.configure(space=value)

    def _on_part(self, value: str) -> None:
        self._state.show_part(value)

    def _on_slope(self, value: str) -> None:
        self._state.place(self._state.line._replace(slope=number("The slope", value)))

    def _on_intercept(self, value: str) -> None:
        self._state.place(
            self._state.line._replace(intercept=number("The intercept", value))
        )

    def _on_region(self, value: bool) -> None:
        self._state.region = value

    def _on_fold(self, value: str) -> None:
        self._state.show_fold(int(value) if value else None)

    def _on_ar(self) -> None:
        self._state.fit("ar")

    def _on_far(self) -> None:
        self._state.fit("far")

    def _on_svm(self) -> None:
        self._state.fit("svm")

    def _on_best(self) -> None:
        self._state.fit("best")
