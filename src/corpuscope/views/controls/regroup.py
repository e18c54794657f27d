"""Merging, renaming and splitting the open category."""

from typing import Any

import numpy as np

from corpuscope.files.cells import key_of
from corpuscope.review.review import Review
from corpuscope.review.steps import Step
from corpuscope.review.wording import deed, sentence
from corpuscope.state.category import CategoryState
from corpuscope.state.status import Status
from corpuscope.state.workspace import EVERYTHING
from corpuscope.utils.checks import quoted
from corpuscope.utils.typing import Ints
from corpuscope.views.channel import Scene
from corpuscope.views.controls.sides import SideMenus

_ADVICE = {
    "merge": "The audit cannot tell these two apart.",
    "split": "The audit finds that these stand well apart.",
}


class RegroupControls(SideMenus):
    """One field for a name, and the changes to the categories that can use it."""

    def __init__(self, plane: CategoryState, review: Review, status: Status) -> None:
        self._state = plane
        self._review = review
        self._workspace = workspace = plane.workspace
        followed = (workspace.selection, "ids"), (workspace, "category column")
        super().__init__("regroup", status, *followed, workspace=workspace)

    def _describe(self) -> Scene:
        return {"seen": {"subject": self._subject()}}

    def _subject(self) -> str:
        """Stand for what a click would change."""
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
            self._note("advice"),
        ]
        # Each half stays together where the line is too short for both.
        halves = [self._row(own, "cs-row") for own in (self._sides(), controls)]
        return [self._row(halves, "cs-row")]

    def _show(self) -> None:
        workspace = self._workspace
        category = workspace.category
        against = self._state.against
        self._show_sides()
        # Otherwise the search's toolbar is there, with a menu of its own.
        self._reveal(["category", "category_caption"], against)
        self._reveal(["merge"], against)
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

    def _advice(self) -> str:
        workspace = self._workspace
        if not self._review.is_audited or workspace.original_labels:
            return ""
        labels = {workspace.category, self._state.against} - {""}
        for proposal in self._review.queue.survey.proposals:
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
        self._check_seen(self._subject())
        self._done(self._workspace.log.merge(labels, into, None))

    def _rename(self) -> None:
        self._check_seen(self._subject())
        labels = [self._workspace.category]
        self._done(self._workspace.log.merge(labels, self._new_name(), None))

    def _split(self) -> None:
        self._check_seen(self._subject())
        workspace = self._workspace
        rows = self._chosen().tolist()
        self._done(
            workspace.log.split(workspace.category, rows, self._new_name(), None)
        )

    def _new_name(self, *allowed: str) -> str:
        """Return the typed name. A slip must not merge with some other category."""
        log = self._workspace.log
        if not key_of(typed := self._typed("name")):
            raise ValueError("Type the new name first.")
        if (name := log.spell(typed)) not in allowed and log.sync().size(name):
            raise ValueError(
                f"There is a category {quoted(name)} already. To merge with it, choose "
                "it under Against."
            )
        return name

    def _done(self, step: Step) -> None:
        self.controls["name"].value = ""
        self._status.news = sentence(deed(self._workspace.ledger, step))
