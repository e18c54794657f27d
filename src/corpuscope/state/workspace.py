"""The workspace that an explorer's views share, and the base classes of states."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import ExitStack
from typing import Generic, TypeVar, cast

import numpy as np
import traitlets

from corpuscope.corpus.corpus import Corpus
from corpuscope.corpus.strata import Strata, strata_of
from corpuscope.files.cells import key_of
from corpuscope.review.ledger import Ledger
from corpuscope.review.review import Review
from corpuscope.review.step import Step
from corpuscope.state.selection import Selection
from corpuscope.state.status import Status
from corpuscope.utils.checks import quoted, unknown
from corpuscope.utils.typing import Ints

#: In place of a category: all documents.
EVERYTHING = "*"

Result = TypeVar("Result")
S = TypeVar("S", bound="State")


class Workspace(traitlets.HasTraits):
    """The corpus, its review, the open category and tab, and the selection."""

    category = traitlets.Unicode()
    #: The open tab, in a workbench.
    tab = traitlets.Unicode()
    #: Whether plots and lists show the labels from before any decision.
    original_labels = traitlets.Bool(False)
    #: The column of `meta` that colours the plane and shows in the lists, if any.
    column = traitlets.Unicode("")
    #: Counts the changes of labels and category. A view follows once it is on screen.
    revision = traitlets.Int(0)
    #: The step that was last taken back by a button or a key.
    undone = traitlets.Instance(Step, allow_none=True)

    def __init__(
        self,
        corpus: Corpus,
        category: str | None,
        seed: int,
        selection: Selection | None = None,
        review: Review | None = None,
    ) -> None:
        super().__init__()
        if selection is not None and not (
            isinstance(selection, Selection) and selection.corpus.ids == corpus.ids
        ):
            raise ValueError("selection must be a Selection of the same corpus.")
        self.seed = seed
        #: Only its ids count: it may come from a corpus with other labels.
        self.selection = selection or Selection(corpus)
        self.review = review or Review(corpus, random_state=seed)
        self.store = self.review.decisions.store
        #: With votes, its labels are the consensus.
        self.corpus = self.store.corpus
        self.status = Status()
        #: The states that have been made so far, by their class.
        self.states: dict[type[State], State] = {}
        self._untouched = Ledger(self.corpus)
        self._strata: dict[str, Strata] = {}
        #: What each merged or split category was made from, to go back to on an undo.
        self._parents: dict[str, tuple[str, ...]] = {}
        self._note_parents()
        # Stored decisions may have emptied the category that a notebook opens with.
        is_named = category is not None and not self._is_emptied(category)
        self.category = self.named(category) if is_named else self.largest()
        self.store.listeners.append(self._follow)

    def state(self, kind: type[S]) -> S:
        """Return the workspace's one state of a class, which is made at first use."""
        return self.existing(kind) or kind(self)

    def existing(self, kind: type[S]) -> S | None:
        """Return the state of a class, if it has been made."""
        return cast(S | None, self.states.get(kind))

    @property
    def ledger(self) -> Ledger:
        """The present labels."""
        return self.store.ledger

    @property
    def shown(self) -> Ledger:
        """The labels that plots and lists show."""
        return self._untouched if self.original_labels else self.ledger

    def categories(self) -> list[str]:
        """Return the shown categories that have documents, in alphabetical order."""
        shown = self.shown
        return sorted(filter(shown.size, shown.names()))

    def largest(self) -> str:
        """Return the category to open if none is named."""
        return max(self.categories(), key=self.shown.size, default=EVERYTHING)

    def named(self, name: object) -> str:
        """Spell a shown category, and refuse an unknown one."""
        if name == EVERYTHING:
            return EVERYTHING
        if key_of(name) and self.shown.size(category := self.store.spell(name)):
            return category
        if self._is_emptied(name):
            raise ValueError(
                f"The decisions leave no document in {quoted(name)}. Show the original "
                "labels to see it."
            )
        raise unknown("category", name, self.categories())

    def successor(self, category: str) -> str:
        """Return a category, or what replaced it or it was made from; else nothing."""
        kin = (
            category,
            self.shown.current_name(category),
            *self._parents.get(category, ()),
        )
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
        states = [s for s in self.states.values() if isinstance(s, PerCategory)]
        results = [state.prepare(category) for state in states]
        with ExitStack() as stack:
            for holder in (self, self.selection, *states):
                stack.enter_context(holder.hold_trait_notifications())
            self.category = category
            for state, result in zip(states, results, strict=True):
                state.commit(result, asked=True)

    def turn_to(self, category: str | None) -> None:
        """Open a category if it is shown. Its views follow once they are on screen."""
        self.revision += 1
        if category == EVERYTHING or (category and self.shown.size(category)):
            self.category = category

    def visit(self, category: str | None, rows: Iterable[int]) -> None:
        """Select some documents and open a category, but compute nothing yet."""
        self.turn_to(category)
        ids = self.corpus.ids_at(list(rows))
        with self.selection.hold_trait_notifications():
            self.selection.ids = ids
            self.selection.focus = next(iter(ids), None)

    def undo(self) -> str:
        """Take back this reviewer's last step, and say what it was."""
        step = self.store.last_own()
        said = self.store.undo()
        self.undone = step
        return said

    def close(self) -> None:
        """Stop following the decisions and the selection, which may outlive it."""
        if self._follow in self.store.listeners:
            self.store.listeners.remove(self._follow)
            for state in self.states.values():
                state.close()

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


class State(traitlets.HasTraits):
    """The data behind some views. A workspace has at most one state of each class."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self.corpus = workspace.corpus
        self.selection = workspace.selection
        workspace.states[type(self)] = self
        self.selection.observe(self._selected, "ids")

    def complete(self) -> None:
        """Wait for any work that was left to the background."""

    def close(self) -> None:
        """Stop following the selection, and end any work."""
        self.selection.unobserve(self._selected, "ids")

    def _selected(self, change: object) -> None:
        """Follow a change of the selection."""


class Derived(State, Generic[Result]):
    """A slow result, which is computed when a view of it comes on screen.

    A subclass defines `compute`, and `sources` if the result can become outdated.
    """

    #: Whether it may take seconds, so that its views let others go first.
    is_slow = False
    result: Result
    #: Counts the results so far.
    version = traitlets.Int(0)
    _computed_from: tuple[object, ...] | None = None

    @property
    def outdated(self) -> bool:
        """Whether the result is missing, or what it depends on has changed."""
        return self.sources() != self._computed_from

    @property
    def is_unfinished(self) -> bool:
        """Whether `complete` has something to wait for."""
        return False

    def sources(self) -> tuple[object, ...]:
        """Return what the result depends on, such as the ledger's revision."""
        return ()

    def compute(self) -> Result:
        """Return the result for the workspace as it is now."""
        raise NotImplementedError

    def refresh(self) -> None:
        """Compute the result if it is outdated. A failure changes nothing."""
        if self.outdated:
            sources = self.sources()
            self.result = self.compute()
            self._computed_from = sources
            self.version += 1


class PerCategory(Derived[Result]):
    """A result on the open category, which is computed before another one opens.

    A subclass defines `outdated`, `prepare` and `commit`.
    """

    def prepare(self, category: str) -> Result:
        """Compute a result without showing it."""
        raise NotImplementedError

    def commit(self, result: Result, *, asked: bool) -> None:
        """Show a prepared result, which the user `asked` for or a decision caused."""
        raise NotImplementedError

    def refresh(self) -> None:
        """Compute and show the result if it is outdated."""
        if self.outdated:
            self.commit(self.prepare(self.workspace.category), asked=False)
