"""Keeping selections as named groups."""

from corpuscope.state.selection import Selection
from corpuscope.state.status import Status
from corpuscope.views.base import Scene
from corpuscope.views.controls.base import Controls, item, menu


class GroupControls(Controls):
    """Keep, recall, forget or clear a selection."""

    def __init__(self, selection: Selection, status: Status) -> None:
        self._selection = selection
        super().__init__("groups", status, (selection, "ids groups"))

    def _rows(self) -> list[list[Scene]]:
        ids, groups = self._selection.ids, self._selection.groups
        row = [
            item("button", "clear", "Clear selection", disabled=not ids),
            item("draft", "title", value="", hint="Name for a group", key=len(groups)),
            item("button", "keep", "Keep as group", disabled=not ids),
        ]
        if groups:
            options = {"": "choose…"} | {
                name: f"{name} ({len(own):,})" for name, own in groups.items()
            }
            row.append(menu("recall", "Select group", self._current(), options))
            row.append(
                item(
                    "button", "forget", "Forget it" if self._current() else "Forget all"
                )
            )
        return [row]

    def _current(self) -> str:
        return next(
            (
                name
                for name, ids in self._selection.groups.items()
                if ids == self._selection.ids
            ),
            "",
        )

    def _on_clear(self, title: str) -> None:
        self._selection.ids = ()

    def _on_keep(self, title: str) -> None:
        self._selection.keep(title)

    def _on_recall(self, value: str) -> None:
        self._selection.ids = self._selection.groups.get(value, ())

    def _on_forget(self, title: str) -> None:
        for name in (
            [self._current()] if self._current() else list(self._selection.groups)
        ):
            self._selection.forget(name)
