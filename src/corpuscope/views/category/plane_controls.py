"""The toolbars of a plane: what it compares, its line, and merges and splits."""

import re
from functools import partial
from typing import Any

import numpy as np
from ipywidgets import Checkbox, Dropdown, Text, ToggleButton

from corpuscope.category.planes import SPACES
from corpuscope.category.scores import spelled_score
from corpuscope.files.cells import key_of
from corpuscope.review.step import Step
from corpuscope.state.placement import PARTS
from corpuscope.state.plane_state import PlaneState
from corpuscope.state.workspace import EVERYTHING, Workspace
from corpuscope.utils.checks import quoted, sentence
from corpuscope.utils.typing import Ints
from corpuscope.views.core.channel import Scene
from corpuscope.views.core.toolbar import Toolbar

_FITS = {
    "best": ("Best line", "The line with the highest training F1"),
    "ar": ("AR", "Angular Region, with the paper's settings for Reuters"),
    "far": ("FAR", "Focused Angular Region, with the paper's settings for Reuters"),
    "svm": ("SVM", "A linear SVM in these two dimensions"),
}
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")
_EITHER = re.compile(r"[^,]*,(?!000)\d{3}")  # Nobody ends decimals in three zeros.
_ADVICE = {
    "merge": "The audit cannot tell these two apart.",
    "split": "The audit finds that these stand well apart.",
}


class SideMenus(Toolbar):
    """A toolbar with the category, the one that it is against, and a column."""

    _state: PlaneState

    def _sides(self) -> list[Any]:
        workspace = self._state.workspace
        menus = [
            *self._captioned_menu("category", workspace.open),
            *self._captioned_menu("against", self._set_against),
            *self._captioned_menu("colour", workspace.show_column),
        ]
        self._reveal(["colour", "colour_caption"], workspace.columns())
        return menus

    def _show_sides(self) -> None:
        state = self._state
        workspace = state.workspace
        names = {name: name for name in workspace.categories()}
        category = workspace.category
        self._offer("category", names | {category: category}, category)
        # The open one stays in the menu, or thousands of names would be sent anew.
        self._offer("against", {"": "the rest"} | names, state.against)
        columns = {name: f"by {name}" for name in workspace.columns()}
        self._offer("colour", {"": "by label"} | columns, workspace.column)

    def _set_against(self, other: str) -> None:
        self._state.show_pair(self._state.workspace.category, other)


class PlaneControls(SideMenus):
    """The space, the ways to place the line, and which documents are shown."""

    name = "line"

    def __init__(self, workspace: Workspace, *, alone: bool = False) -> None:
        """If it is `alone`, it has the menus of categories, and no heat map switch."""
        self._state = workspace.state(PlaneState)
        self._alone = alone
        followed = (
            (self._state, "result line part history fold region heat_map unlabelled"),
            (workspace, "column"),
        )
        super().__init__(workspace, *followed)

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
    """Read a number as people type it, with a comma for thousands or for decimals."""
    plain = typed.strip().replace("−", "-")
    is_grouped = _THOUSANDS.fullmatch(plain)
    if is_grouped and _EITHER.fullmatch(plain):
        raise ValueError(
            f"The {name} {plain} may be {plain.replace(',', '')} or "
            f"{plain.replace(',', '.')}. Type one of those."
        )
    try:
        return float(plain.replace(",", "" if is_grouped else "."))
    except ValueError:
        raise ValueError(f"The {name} must be a number, not {typed!r}.") from None


class RegroupControls(SideMenus):
    """One field for a name, and the changes to the categories that can use it."""

    name = "regroup"

    def __init__(self, workspace: Workspace) -> None:
        self._state = workspace.state(PlaneState)
        self._review = workspace.review
        followed = (workspace.selection, "ids"), (workspace, "category column")
        super().__init__(workspace, *followed)

    def _describe(self) -> Scene:
        return {"seen": {"subject": self._fingerprint()}}

    def _fingerprint(self) -> str:
        """Return a hash of what a click would change, to notice a stale click."""
        workspace = self._workspace
        seen = workspace.category, self._state.against, workspace.selection.ids
        return str(hash(seen))

    def _build(self) -> list[Any]:
        controls = [
            self._draft("name", None, placeholder="A new name"),
            self._button("merge", self._merge, "Merge the two"),
            self._button("rename", self._rename, "Rename"),
            self._button(
                "split",
                self._split,
                "",
                tooltip="Give its selected documents the new name as their label",
            ),
            self._button("preview", self._preview, "What would it buy?"),
        ]
        # Each half stays together where the line is too short for both.
        halves = [self._row(own, "cs-row") for own in (self._sides(), controls)]
        return [self._row([*halves, self._note("advice")], "cs-row")]

    def _show(self) -> None:
        workspace = self._workspace
        category = workspace.category
        against = self._state.against
        self._show_sides()
        # Otherwise the search's toolbar is there, with a menu of its own.
        self._reveal(["category", "category_caption"], against)
        self._reveal(["merge"], against)
        self._reveal(["preview"], against and not self._review.is_audited)
        self._reveal(["rename", "split"], not against)
        n_chosen = len(self._chosen())
        can_change = category != EVERYTHING and not workspace.original_labels
        is_part = 0 < n_chosen < workspace.shown.size(category)
        usable = {"merge": against, "rename": not against, "split": is_part}
        for name, able in usable.items():
            self.controls[name].disabled = not (can_change and able)
        chosen = f" {n_chosen:,} selected" if n_chosen else ""
        self.controls["split"].description = f"Split off{chosen}"
        shown = quoted(category)
        self.controls["rename"].tooltip = f"Give {shown} the new name"
        self.controls["merge"].tooltip = f"Under the new name, or else as {shown}"
        self._say("advice", self._advice(), "news")

    def _chosen(self) -> Ints:
        """Return the open category's selected documents."""
        workspace = self._workspace
        rows = workspace.selection.rows
        return np.asarray(rows[np.isin(rows, workspace.members(workspace.category))])

    def _preview(self) -> None:
        """Run the audit, on which the advice rests."""
        self._review.preview_merge(self._workspace.category, self._state.against)
        self._changed()

    def _advice(self) -> str:
        workspace = self._workspace
        if not self._review.is_audited or workspace.original_labels:
            return ""
        pair = workspace.category, self._state.against
        if not all(map(workspace.ledger.size, pair)) or pair[0] == pair[1]:
            return self._proposal()
        return (
            f"{self._proposal()} {self._review.preview_merge(*pair).describe()}".strip()
        )

    def _proposal(self) -> str:
        workspace = self._workspace
        labels = {workspace.category, self._state.against} - {""}
        for proposal in self._review.queue.summary.proposals:
            is_chosen = not proposal.rows or set(proposal.rows) == set(self._chosen())
            if set(proposal.labels) == labels and is_chosen:
                return (
                    proposal.reason
                    if proposal.is_misspelt
                    else _ADVICE[proposal.action]
                )
        return ""

    def _merge(self) -> None:
        labels = [self._workspace.category, self._state.against]
        into = self._new_name(*labels) if self._typed("name").strip() else labels[0]
        self._check_seen(self._fingerprint())
        self._done(self._workspace.store.merge(labels, into, None))

    def _rename(self) -> None:
        self._check_seen(self._fingerprint())
        labels = [self._workspace.category]
        self._done(self._workspace.store.merge(labels, self._new_name(), None))

    def _split(self) -> None:
        self._check_seen(self._fingerprint())
        workspace = self._workspace
        rows = self._chosen().tolist()
        self._done(
            workspace.store.split(workspace.category, rows, self._new_name(), None)
        )

    def _new_name(self, *allowed: str) -> str:
        """Return the typed name. One in use is refused, or it would cause a merge."""
        store = self._workspace.store
        if not key_of(typed := self._typed("name")):
            raise ValueError("Type the new name first.")
        if (name := store.spell(typed)) not in allowed and store.ledger.size(name):
            raise ValueError(
                f"There is a category {quoted(name)} already. To merge with it, choose "
                "it under Against."
            )
        return name

    def _done(self, step: Step) -> None:
        self.controls["name"].value = ""
        self._status.news = sentence(self._workspace.ledger.describe(step))
