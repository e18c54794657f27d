"""Deciding about the documents that the plots and the list lead to."""

from functools import partial
from typing import Any

from ipywidgets import Combobox, Dropdown

from corpuscope.review.step import (
    ADD,
    BULK,
    DROP,
    KEEP,
    PERSON,
    RELABEL,
    REMOVE,
    Action,
)
from corpuscope.state import answers
from corpuscope.state.answers import Answer
from corpuscope.state.plane_state import PlaneState
from corpuscope.state.workspace import Workspace
from corpuscope.utils.checks import quoted
from corpuscope.utils.typing import Id
from corpuscope.views.core.channel import Scene
from corpuscope.views.core.toolbar import Toolbar, suggestions

#: The actions that have a button, in order.
_ACTIONS = (RELABEL, ADD, REMOVE, KEEP, DROP)


class ReviewControls(Toolbar):
    """Decisions apply to the document in the reader, or once to the whole selection."""

    name = "review"

    def __init__(self, workspace: Workspace) -> None:
        self._plane = workspace.state(PlaneState)
        #: The selection that "all" was chosen for. It never carries over to another.
        self._all_of: tuple[Id, ...] | None = None
        #: An answer that was refused for its unknown label, and its documents.
        self._refused: tuple[Answer, tuple[Id, ...]] | None = None
        super().__init__(workspace, (workspace.selection, "ids focus"))

    def _describe(self) -> Scene:
        if self._all_of != self._workspace.selection.ids:
            self._all_of = None
        if self._refused and self._refused[1] != self._ids():
            self._refused = None
        return {"seen": {"subject": self._fingerprint()}}

    def _fingerprint(self) -> str:
        """Return a hash of what a click would decide on, to notice a stale click."""
        selection = self._workspace.selection
        return str(hash((selection.ids, selection.focus)))

    def _build(self) -> list[Any]:
        buttons = [
            self._button(
                action.name,
                partial(self._press, action),
                command.title,
                tooltip=command.hint,
            )
            for action in _ACTIONS
            if (command := action.command)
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
        self.controls["label"].options = suggestions(self._workspace.ledger.names())
        for action in _ACTIONS:
            self.controls[action.name].disabled = not self._ids()
        self._reveal(["create"], self._refused)

    def _ids(self) -> tuple[Id, ...]:
        if self._all_of is not None:
            return self._all_of
        focus = self._workspace.selection.focus
        return () if focus is None else (focus,)

    def _aim(self, target: str) -> None:
        self._all_of = self._workspace.selection.ids if target == "all" else None

    def _press(self, action: Action) -> None:
        self._check_seen(self._fingerprint())
        self._refused = None
        if not action.takes_label:
            return self._make(Answer(action))
        store = self._workspace.store
        answer = Answer(action, store.spell(self._typed("label")))
        if action is not REMOVE and answer.label not in store.ledger.names():
            self._refused = answer, self._ids()
        store.spell_known(self._typed("label"))
        self._make(answer)

    def _create(self) -> None:
        if self._refused is not None:
            answer, _ = self._refused
            self._refused = None
            self._make(
                answer._replace(label=self._workspace.store.spell(self._typed("label")))
            )

    def _make(self, answer: Answer) -> None:
        workspace = self._workspace
        ledger = workspace.store.ledger
        rows = workspace.corpus.rows_of(self._ids()).tolist()
        if answer.action is REMOVE:
            rows = [row for row in rows if answer.label in ledger.labels(row)]
            if not rows:
                raise ValueError(f"None of these has the label {quoted(answer.label)}.")
        bulk = self._all_of is not None
        question = workspace.category
        # Of a pair, the label in question is the one that these documents were given.
        if self._plane.against and all(question not in ledger.given(r) for r in rows):
            question = self._plane.against
        # The reader shows one document, so nobody has read the rest of a selection.
        by = PERSON if self._ids() == (workspace.selection.focus,) else BULK
        said = answers.make(
            workspace.store, answer, rows, question, note="", bulk=bulk, by=by
        )
        self._status.news = said
        self._all_of = None
