"""The lines above and below the map: colouring and finding, and deciding."""

from functools import partial
from typing import Any

import numpy as np
from ipywidgets import Combobox

from corpuscope.corpus.passages import matching
from corpuscope.state.map_state import MapState
from corpuscope.state.workspace import Workspace
from corpuscope.utils.checks import count, quoted
from corpuscope.views.core.channel import Scene
from corpuscope.views.core.list_view import header_of
from corpuscope.views.core.toolbar import Toolbar, suggestions


class MapControls(Toolbar):
    """Colour the map, find documents by their words, and start a search."""

    name = "map_tools"

    def __init__(self, workspace: Workspace) -> None:
        self._state = state = workspace.state(MapState)
        followed = (workspace, "column"), (workspace.selection, "ids")
        super().__init__(workspace, (state, "colour"), *followed)

    def _build(self) -> list[Any]:
        growing = "Run the Forward Search from the selection, to find its whole group"
        controls = [
            *self._captioned_menu("colour", self._colour),
            self._draft("query", "find", placeholder="Words to find"),
            self._button("find", self._find, "Find"),
            self._button("grow", self._grow, "Grow the selection", tooltip=growing),
            self._button("clear", self._clear, "Clear"),
        ]
        return [self._row(controls, "cs-row")]

    def _show(self) -> None:
        workspace = self._workspace
        options = {name: f"by {name}" for name in self._state.colours}
        options |= {header_of(own): f"by column {own}" for own in workspace.columns()}
        column = workspace.column
        self._offer(
            "colour", options, header_of(column) if column else self._state.colour
        )
        for name in ("grow", "clear"):
            self.controls[name].disabled = not workspace.selection.ids

    def _colour(self, option: str) -> None:
        if option in self._state.colours:
            self._state.colour_by(option)
        else:
            self._workspace.show_column(option.removesuffix(" "))

    def _find(self) -> None:
        corpus = self._workspace.corpus
        if not (query := self._typed("query").strip()):
            raise ValueError("Type some words first.")
        rows = matching(corpus, query, np.arange(len(corpus)))
        self._state.pick(rows)
        found = count(len(rows), "document matches", "documents match")
        self._status.news = f"{found} {quoted(query)}."

    def _grow(self) -> None:
        self._state.grow_from(self._workspace.selection.ids, plays=True)

    def _clear(self) -> None:
        self._state.pick(np.empty(0, dtype=int))


class MapDecisions(Toolbar):
    """Give all selected documents one label, which may be a new category."""

    name = "map_review"

    def __init__(self, workspace: Workspace, *, has_undo: bool = False) -> None:
        self._has_undo = has_undo  # A workbench has it in its top line.
        self._state = workspace.state(MapState)
        super().__init__(workspace, (workspace.selection, "ids"))

    def _describe(self) -> Scene:
        return {"seen": {"subject": self._fingerprint()}}

    def _fingerprint(self) -> str:
        return str(hash(self._workspace.selection.ids))

    def _build(self) -> list[Any]:
        controls = [
            self._note("whom", "cs-faint"),
            self._draft("label", None, Combobox, placeholder="A label"),
            self._button("relabel", partial(self._relabel, False), "Relabel"),
            self._button("create", partial(self._relabel, True), "New category"),
        ]
        if self._has_undo:
            controls.append(self._button("undo", self._undo, "Undo"))
        return [self._row(controls, "cs-row")]

    def _show(self) -> None:
        workspace = self._workspace
        n = len(workspace.selection.ids)
        self._say("whom", f"For the {n:,} selected" if n else "For a selection")
        self.controls["label"].options = suggestions(workspace.ledger.names())
        for name in ("relabel", "create"):
            self.controls[name].disabled = not n
        if self._has_undo:
            self._show_undo()

    def _relabel(self, is_new: bool) -> None:
        self._check_seen(self._fingerprint())
        self._status.news = self._state.relabel(self._typed("label"), is_new=is_new)
