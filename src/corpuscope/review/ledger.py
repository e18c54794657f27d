"""The labels as they stand. A step costs only as much as the documents it names."""

from collections import defaultdict
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from corpuscope.corpus.corpus import Corpus
from corpuscope.review.steps import Outcome, Step, agree
from corpuscope.utils.matrices import members
from corpuscope.utils.typing import Ints, Labels


class Standing(IntEnum):
    """Where the review of a document stands."""

    UNDECIDED = 0
    DECIDED = 1
    UNSURE = 2
    CONFLICT = 3


class Change(NamedTuple):
    """What one step did to one document."""

    step: Step
    before: Outcome
    after: Outcome


class Ledger:
    """The steps that are not undone, and their sum for each document."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        self.steps: dict[str, Step] = {}
        #: By row, for the documents that were decided on.
        self.outcomes: dict[int, Outcome] = {}
        self.standing = np.zeros(len(corpus), dtype=np.uint8)
        self.dropped = np.zeros(len(corpus), dtype=bool)
        #: Which documents are dropped, or have other labels than they had.
        self.changed = np.zeros(len(corpus), dtype=bool)
        #: Counts the changes, for whatever is derived from them.
        self.revision = 0
        self._trails: dict[int, list[Change]] = {}
        # By label, the rows that differ from the corpus.
        self._gained: dict[str, set[int]] = defaultdict(set)
        self._lost: dict[str, set[int]] = defaultdict(set)
        self._column_of = {name: at for at, name in enumerate(corpus.categories)}
        self._relabelled: Corpus | None = corpus

    def apply(self, step: Step) -> None:
        """Add a step after all others."""
        self.steps[step.batch] = step
        for row in step.rows:
            self._retrace(row, [*self._steps_on(row), step])

    def take_back(self, batch: str) -> None:
        """Go on as if a step had never been taken."""
        if (step := self.steps.pop(batch, None)) is not None:
            for row in step.rows:
                self._retrace(row, [s for s in self._steps_on(row) if s is not step])

    def trail(self, row: int) -> list[Change]:
        """Return all that was done to a document, in order."""
        return self._trails.get(row, [])

    def changes(self, step: Step) -> list[Change]:
        """Return what a step did to each of its documents."""
        return [c for row in step.rows for c in self.trail(row) if c.step is step]

    def outcome(self, row: int) -> Outcome:
        """Return a document's labels, or None if it is dropped."""
        return self.outcomes.get(row, self.corpus.labels[row])

    def labels(self, row: int) -> Labels:
        """Return a document's labels. A dropped one has those that it had last."""
        had = (change.after for change in reversed(self.trail(row)))
        return next((own for own in had if own is not None), self.corpus.labels[row])

    def opinions(self, row: int) -> dict[str | None, Outcome]:
        """Return how each reviewer left a document, since it was last settled."""
        opinions: dict[str | None, Outcome] = {}
        for step, _, after in self.trail(row):
            if row in step.settled:
                opinions.clear()
            if step.action != "unsure":
                opinions[step.reviewer] = after
        return opinions

    def rows_that_are(self, standing: Standing) -> Ints:
        """Return the documents of one standing."""
        return np.flatnonzero(self.standing == standing)

    def decided_in_order(self) -> Ints:
        """Return the documents that stand decided, by when each first was."""
        rows = np.fromiter(self.outcomes, dtype=int, count=len(self.outcomes))
        return np.asarray(rows[self.standing[rows] == Standing.DECIDED])

    def members(self, label: str) -> Ints:
        """Return the rows that have a label now."""
        rows = self._original_members(label)
        if lost := self._lost.get(label):
            rows = rows[~np.isin(rows, list(lost))]
        if gained := self._gained.get(label):
            rows = np.sort(np.append(rows, list(gained)))
        return rows

    def size(self, label: str) -> int:
        """Count the documents that have a label now."""
        moved = len(self._gained.get(label, ())) - len(self._lost.get(label, ()))
        return len(self._original_members(label)) + moved

    def names(self) -> list[str]:
        """Return the corpus's categories, and then the new ones that are in use."""
        given = (label for label, rows in self._gained.items() if rows)
        new = sorted(label for label in given if label not in self._column_of)
        return [*self.corpus.categories, *new]

    def relabelled(self) -> Corpus:
        """Return the corpus row for row, with no labels on dropped documents.

        It is the same object for as long as no label changes.
        """
        if self._relabelled is None:
            labels = {row: own or () for row, own in self.outcomes.items()}
            self._relabelled = self.corpus.relabelled(labels)
        return self._relabelled

    def _original_members(self, label: str) -> Ints:
        if (column := self._column_of.get(label)) is None:
            return np.empty(0, dtype=int)
        return members(self.corpus.indicator, column)

    def _steps_on(self, row: int) -> list[Step]:
        return [change.step for change in self.trail(row)]

    def _retrace(self, row: int, steps: list[Step]) -> None:
        """Work out one document anew."""
        former = self.outcome(row)
        original = self.corpus.labels[row]
        outcome: Outcome = original
        trail = []
        for step in steps:
            trail.append(Change(step, outcome, step.applied(row, original, outcome)))
            outcome = trail[-1].after
        self._trails[row] = trail
        if any(step.action != "unsure" for step in steps):
            self.outcomes[row] = outcome
        else:
            self.outcomes.pop(row, None)
        self.standing[row] = self._standing_of(row)
        self.dropped[row] = outcome is None
        self.changed[row] = not agree(outcome, original)
        self.revision += 1
        if outcome != former:
            self._recount(row, former or (), outcome or ())

    def _standing_of(self, row: int) -> Standing:
        if not (trail := self.trail(row)):
            return Standing.UNDECIDED
        last = trail[-1]
        if not all(agree(own, last.after) for own in self.opinions(row).values()):
            return Standing.CONFLICT
        return Standing.UNSURE if last.step.action == "unsure" else Standing.DECIDED

    def _recount(self, row: int, former: Labels, labels: Labels) -> None:
        self._relabelled = None
        original = self.corpus.labels[row]
        for label in set(former) ^ set(labels):
            # Each such label either begins or ceases to differ from the corpus.
            moved = self._lost if label in original else self._gained
            moved[label] ^= {row}
