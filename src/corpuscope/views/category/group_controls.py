"""Keeping selections as named groups."""

from typing import Any

from ipywidgets import Dropdown

from corpuscope.state.workspace import Workspace
from corpuscope.utils.checks import count
from corpuscope.utils.typing import Id
from corpuscope.views.core.toolbar import Toolbar

_NO_GROUP = ""  # A menu whose value is None shows no words.


class GroupControls(Toolbar):
    """Keep, recall, forget or clear a selection. Forgetting can be undone."""

    name = "groups"

    def __init__(self, workspace: Workspace) -> None:
        self._selection = workspace.selection
        #: The group that was last chosen in the menu.
        self._chosen = _NO_GROUP
        self._forgotten: list[dict[str, tuple[Id, ...]]] = []
        #: The name that was last refused, and the selection that it was meant for.
        self._taken: tuple[str, tuple[Id, ...]] = ("", ())
        super().__init__(workspace, (workspace.selection, "ids groups"))

    def _build(self) -> list[Any]:
        forgetting = [
            self._button(
                "forget", self._forget, "Forget it", tooltip="The selected group"
            ),
            self._button("forget_all", self._forget_all, "Forget all groups"),
            self._button("restore", self._restore, "Bring back"),
            self._note("forgotten"),
        ]
        more, folded = self._fold(forgetting, "Forget groups")
        keeping = [
            self._button("clear", self._clear, "Clear selection"),
            self._draft("title", "keep", placeholder="Name for a group"),
            self._button("keep", self._keep, "Keep as group"),
            self._input(Dropdown, "recall", self._recall, "", tooltip="Groups"),
            more,
            self._note("refusal"),
        ]
        return [self._row(keeping, "cs-row"), folded]

    def _show(self) -> None:
        ids = self._selection.ids
        groups = self._selection.groups
        current = self._current()
        sized = {name: f"{name} ({len(own):,})" for name, own in groups.items()}
        self._offer("recall", {_NO_GROUP: "Select a group…"} | sized, current)
        usable = {
            "clear": ids,
            "keep": ids,
            "recall": groups,
            "forget": current != _NO_GROUP,
            "forget_all": groups,
            "restore": self._forgotten,
        }
        for name, able in usable.items():
            self.controls[name].disabled = not able
        last = list(self._forgotten[-1]) if self._forgotten else []
        what = f"“{last[0]}”" if len(last) == 1 else count(len(last), "group")
        self._say("forgotten", f"Forgot {what}." if last else "")

        # It is said here, since the status line may be far above.
        name, meant_for = self._taken
        refusal = f"There is a group “{name}” already. Choose another name."
        stands = name in groups and meant_for == ids
        self._say("refusal", refusal if stands else "", "error")

    def _current(self) -> str:
        """Return the group that is selected. Of two alike, the one that was chosen."""
        ids = self._selection.ids
        groups = self._selection.groups
        names = (self._chosen, *groups)
        return next((name for name in names if groups.get(name) == ids), _NO_GROUP)

    def _clear(self) -> None:
        self._selection.ids = ()

    def _keep(self) -> None:
        name = self._typed("title").strip()
        if name in self._selection.groups:
            self._taken = name, self._selection.ids
            return
        self._selection.keep(name)
        self.controls["title"].value = ""

    def _recall(self, name: str) -> None:
        self._chosen = name
        self._selection.ids = self._selection.groups.get(name, ())

    def _forget(self) -> None:
        if (name := self._current()) != _NO_GROUP:
            self._forgotten.append({name: self._selection.groups[name]})
            self._selection.forget(name)
            # Otherwise a second click would forget another group of the same documents.
            self._selection.ids = ()

    def _forget_all(self) -> None:
        self._forgotten.append(self._selection.groups)
        self._selection.groups = {}

    def _restore(self) -> None:
        groups = dict(self._selection.groups)
        for name, ids in self._forgotten.pop().items():
            while groups.get(name, ids) != ids:
                name += " (earlier)"
            groups[name] = ids
        self._selection.groups = groups
