"""The menus that say what a plane compares, and what colours it."""

from typing import Any

from corpuscope.state.category import CategoryState
from corpuscope.views.controls.base import Toolbar


class SideMenus(Toolbar):
    """A toolbar with the category, the one that it is against, and a column."""

    _state: CategoryState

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
