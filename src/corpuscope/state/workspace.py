"""What all of an explorer's views share, and the base of what derives from it."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import ExitStack
from typing import Any, Generic, TypeVar

import numpy as np
import traitlets

from corpuscope.corpus.corpus import Corpus
from corpuscope.corpus.strata import Strata, strata_of
from corpuscope.files.cells import key_of
from corpuscope.review.decisions import Decisions
from corpuscope.review.ledger import Ledger
from corpuscope.review.steps import Step
from corpuscope.state.selection import Selection
from corpuscope.utils.checks import quoted, unknown
from corpuscope.utils.typing import Ints

#: In place of a category: all documents.
EVERYTHING = "*"

Result = TypeVar("Result")


class Workspace(traitlets.HasTraits):
    """The corpus, the decisions, the open category and the selection."""

    category = traitlets.Unicode()
    #: Whether plots and lists show the labels from before any decision.
    original_labels = traitlets.Bool(False)
    #: The column of `meta` that colours the plane and shows in the lists, if any.
    column = traitlets.Unicode("")
    #: Counts the changes that a view need not follow until it is looked at.
    revision = traitlets.Int(0)
    #: The step that was last taken back by a button or a key.
    undone = traitlets.Instance(Step, allow_none=True)

    def __init__(
        self,
        corpus: Corpus,
        category: str | None,
        seed: int,
        selection: Selection | None = None,
        decisions: Decisions | None = None,
    ) -> None:
        if selection is not None and not (
            isinstance(selection, Selection) and selection.corpus.ids == corpus.ids
        ):
            raise ValueError("selection must be a Selection of the same corpus.")
        super().__init__()
        self.corpus = corpus
        self.seed = seed
        #: Only its ids count: it may come from a corpus with other labels.
        self.selection = selection or Selection(corpus)
        self.decisions = Decisions(corpus) if decisions is None else decisions
        self.log = self.decisions.log
        self.derived: list[Derived[Any]] = []
        self._untouched = Ledger(corpus)
        self._strata: dict[str, Strata] = {}
        #: What each merged or split category was made from, to go back to on an undo.
        self._parents: dict[str, tuple[str, ...]] = {}
        self._note_parents()
        # Stored decisions may have emptied the category that a notebook opens with.
        is_named = category is not None and not self._is_emptied(category)
        self.category = self.named(category) if is_named else self.largest()
        self.log.listeners.append(self._follow)

    @property
    def ledger(self) -> Ledger:
        """The decisions' sum."""
        return self.log.ledger

    @property
    def shown(self) -> Ledger:
        """The labels that plots and lists show."""
        return self._untouched if self.original_labels else self.ledger

    def categories(self) -> list[str]:
        """Return the shown categories that have documents, in alphabetical order."""
        return sorted(filter(self.shown.size, self.shown.names()))

    def largest(self) -> str:
        """Return the category to open if none is named."""
        return max(self.categories(), key=self.shown.size, default=EVERYTHING)

    def named(self, name: object) -> str:
        """Spell a shown category, and refuse an unknown one."""
        if name == EVERYTHING:
            return EVERYTHING
        if key_of(name) and self.shown.size(category := self.log.spell(name)):
            return category
        if self._is_emptied(name):
            raise ValueError(
                f"The decisions leave no document in {quoted(name)}. Show the original "
                "labels to see it."
            )
        raise unknown("category", name, self.categories())

    def successor(self, category: str) -> str:
        """Return the shown category that stands for one; nothing if none does."""
        kin = category, self.shown.heir(category), *self._parents.get(category, ())
        return next(filter(self.shown.size, kin), "")

    def columns(self) -> list[str]:
        """Return the names of the source's other columns."""
        return [str(name) for name in self.corpus.meta.columns]

    def strata(self, column: str) -> Strata:
        """Return the documents in groups, by one of those columns."""
        if column not in self._strata:
            self._strata[column] = strata_of(self.corpus, column)
        return self._strata[column]

    def show_column(self, column: str | None) -> None:
        """Colour the plane by a column and put it in the lists, or stop doing so."""
        self.column = self.strata(column).column if column else ""

    def members(self, category: str) -> Ints:
        """Return the rows of a shown category."""
        if category == EVERYTHING:
            return np.flatnonzero(~self.shown.dropped)
        return self.shown.members(category)

    def open(self, name: str) -> None:
        """Compute all that a category shows, and show it only if all succeeds."""
        if (category := self.named(name)) == self.category:
            return
        results = [state.prepare(category) for state in self.derived]
        with ExitStack() as stack:
            for holder in (self, self.selection, *self.derived):
                stack.enter_context(holder.hold_trait_notifications())
            self.category = category
            for state, result in zip(self.derived, results, strict=True):
                state.commit(result, asked=True)

    def visit(self, category: str | None, rows: Iterable[int]) -> None:
        """Go to some documents and read the first, with nothing computed yet."""
        self.revision += 1
        if category and self.shown.size(category):
            self.category = category
        ids = self.corpus.ids_at(list(rows))
        with self.selection.hold_trait_notifications():
            self.selection.ids = ids
            self.selection.focus = next(iter(ids), None)

    def undo(self) -> str:
        """Take back this reviewer's last step, and say what it was."""
        self.log.sync()
        step = self.log.last_own()
        said = self.log.undo()
        self.undone = step
        return said

    def close(self) -> None:
        """Stop following the decisions, which may outlive the workspace."""
        if self._follow in self.log.listeners:
            self.log.listeners.remove(self._follow)

    def _is_emptied(self, name: object) -> bool:
        category = self.corpus.name_of.get(key_of(name))
        return category is not None and not self.shown.size(category)

    @traitlets.observe("original_labels")
    def _follow(self, change: object = None) -> None:
        self._note_parents()
        with self.hold_trait_notifications():
            self.revision += 1
            if self.category != EVERYTHING:
                self.category = self.successor(self.category) or self.largest()

    def _note_parents(self) -> None:
        for step in self.ledger.regroupings:
            self._parents[step.label or ""] = tuple(step.renames)


class Derived(traitlets.HasTraits, Generic[Result]):
    """A slow result on the open category, computed when it is looked at.

    A change computes first and commits after, so a failure changes nothing.
    """

    #: Whether it may take seconds, so that its views let others go first.
    is_slow = False

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self.corpus = workspace.corpus
        self.selection = workspace.selection
        workspace.derived.append(self)

    @property
    def outdated(self) -> bool:
        """Whether the workspace has changed in a way that bears on the result."""
        raise NotImplementedError

    def prepare(self, category: str) -> Result:
        """Compute a result without showing it."""
        raise NotImplementedError

    def commit(self, result: Result, *, asked: bool) -> None:
        """Show a prepared result, which the user asked for or which only catches up."""
        raise NotImplementedError

    def refresh(self) -> None:
        """Catch up with the workspace."""
        if self.outdated:
            self.commit(self.prepare(self.workspace.category), asked=False)
