"""Deciding about the documents that the plots and the list lead to."""

import html
from functools import partial
from typing import Any

import ipywidgets
from ipywidgets import Combobox, Dropdown

from corpuscope.review import moves
from corpuscope.review.moves import Move
from corpuscope.review.steps import BULK, PERSON
from corpuscope.state.category import CategoryState
from corpuscope.state.status import Status
from corpuscope.utils.checks import quoted
from corpuscope.utils.typing import Id
from corpuscope.views.channel import Scene
from corpuscope.views.controls.base import Toolbar

_ACTIONS = {
    "relabel": ("Relabel", "Put this label in place of the open category"),
    "add": ("Add", "Add this label to the others"),
    "remove": ("Remove", "Take this label away"),
    "keep": ("Keep", "Confirm that it belongs in the open category"),
    "drop": ("Drop", "Leave out of the corrected corpus"),
}


class ReviewControls(Toolbar):
    """Decisions apply to the document in the reader, or once to the whole selection."""

    def __init__(self, plane: CategoryState, status: Status) -> None:
        self._plane = plane
        self._workspace = workspace = plane.workspace
        #: The selection that "all" was chosen for. It never carries over to another.
        self._all_of: tuple[Id, ...] | None = None
        #: A move that was refused for its unknown label, and its documents.
        self._refused: tuple[Move, tuple[Id, ...]] | None = None
        followed = (workspace.selection, "ids focus")
        super().__init__("review", status, followed, workspace=workspace)

    def _describe(self) -> Scene:
        if self._all_of != self._workspace.selection.ids:
            self._all_of = None
        if self._refused and self._refused[1] != self._ids():
            self._refused = None
        return {"seen": {"subject": self._subject()}}

    def _subject(self) -> str:
        """Stand for the documents that a click would decide on."""
        selection = self._workspace.selection
        return str(hash((selection.ids, selection.focus)))

    def _build(self) -> list[Any]:
        buttons = [
            self._button(name, partial(self._press, name), words, tooltip=hint)
            for name, (words, hint) in _ACTIONS.items()
        ]
        controls = [
            self._input(Dropdown, "target", self._aim, ""),
            self._draft("label", None, Combobox, placeholder="A label"),
            *buttons,
            self._button("create", self._create, "Make it a new category"),
        ]
        return [self._row(controls, "cs-row")]

    def _show(self) -> None:
        selected = f"For all {len(self._workspace.selection.ids):,} selected"
        targets = {"one": "For this document", "all": selected}
        self._offer("target", targets, "one" if self._all_of is None else "all")
        self.controls["label"].options = _suggestions(self._workspace.ledger.names())
        for name in _ACTIONS:
            self.controls[name].disabled = not self._ids()
        self._reveal(["create"], self._refused)

    def _ids(self) -> tuple[Id, ...]:
        if self._all_of is not None:
            return self._all_of
        focus = self._workspace.selection.focus
        return () if focus is None else (focus,)

    def _aim(self, target: str) -> None:
        self._all_of = self._workspace.selection.ids if target == "all" else None

    def _press(self, action: str) -> None:
        self._check_seen(self._subject())
        self._refused = None
        if action in ("keep", "drop"):
            return self._make(Move(action))
        log = self._workspace.log
        move = Move(action, log.spell(self._typed("label")))
        if action != "remove" and move.label not in log.ledger.names():
            self._refused = move, self._ids()
        moves.known_label(log, self._typed("label"))
        self._make(move)

    def _create(self) -> None:
        if self._refused is not None:
            move, _ = self._refused
            self._refused = None
            self._make(
                move._replace(label=self._workspace.log.spell(self._typed("label")))
            )

    def _make(self, move: Move) -> None:
        workspace = self._workspace
        ledger = workspace.log.sync()
        rows = workspace.corpus.rows_of(self._ids()).tolist()
        if move.action == "remove":
            rows = [row for row in rows if move.label in ledger.labels(row)]
            if not rows:
                raise ValueError(f"None of these has the label {quoted(move.label)}.")
        bulk = self._all_of is not None
        question = workspace.category
        # Of a pair, the label in question is the one that these documents were given.
        if self._plane.against and all(question not in ledger.given(r) for r in rows):
            question = self._plane.against
        # The reader shows one document, so nobody has read the rest of a selection.
        by = PERSON if self._ids() == (workspace.selection.focus,) else BULK
        said = moves.make(
            workspace.log, move, rows, question, note="", bulk=bulk, by=by
        )
        self._status.news = said
        self._all_of = None


def _suggestions(labels: list[str]) -> tuple[str, ...]:
    """Return a combo box's options, which ipywidgets 7 pastes into the page as HTML."""
    pasted = ipywidgets.__version__.startswith("7.")
    return tuple(html.escape(label) if pasted else label for label in labels)
