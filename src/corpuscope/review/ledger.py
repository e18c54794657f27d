"""The present labels. A step takes time only for the documents that it names."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from enum import IntEnum
from typing import NamedTuple, Self

import numpy as np

from corpuscope.corpus.indexed import IndexedCorpus
from corpuscope.review.step import (
    MERGE,
    MODEL,
    PERSON,
    SPLIT,
    UNSURE,
    Meanings,
    Outcome,
    Step,
    agree,
    meanings_of,
    spelled,
)
from corpuscope.utils.checks import count, quoted, some
from corpuscope.utils.matrices import members
from corpuscope.utils.typing import Bools, Ints, Labels


class Standing(IntEnum):
    """Whether a document is undecided, set aside or decided."""

    UNDECIDED = 0
    DECIDED = 1
    UNSURE = 2
    CONFLICT = 3


class Change(NamedTuple):
    """What one step did to one document."""

    #: With the present names, if a merge or a split that it relied on was undone.
    step: Step
    before: Outcome
    after: Outcome
    #: Its original labels, in the categories of that moment.
    given: Labels

    def renamed(self, by: Step) -> Self:
        """Return this change with the names from a later merge or split."""
        label = self.step.label and by.renames.get(self.step.label, self.step.label)
        old = self.step.old and by.renames.get(self.step.old, self.step.old)
        return self._replace(
            step=replace(self.step, label=label, old=old),
            before=self.before and by.renamed(self.before),
            after=self.after and by.renamed(self.after),
        )


class Ledger:
    """The steps that are not undone, and their result for each document.

    A merge or a split says nothing on whether a label was right. So it changes what a
    document counts as `given`, and leaves it undecided.
    """

    def __init__(self, corpus: IndexedCorpus) -> None:
        self.corpus = corpus
        #: Counts the changes, for whatever is derived from them.
        self.revision = 0
        #: The revision at which each document last changed.
        self.revised = np.zeros(len(corpus), dtype=np.int32)
        #: By key, further labels to choose from, such as those of trusted documents.
        self.offered: dict[str, str] = {}
        self._column_of = {name: at for at, name in enumerate(corpus.categories)}
        self._empty()

    def _empty(self) -> None:
        corpus = self.corpus
        self.steps: dict[str, Step] = {}
        #: The merges and splits among them.
        self.regroupings: tuple[Step, ...] = ()
        #: The steps that apply the model's proposals.
        self.applied: tuple[Step, ...] = ()
        #: By row, for the documents that were decided on.
        self.outcomes: dict[int, Outcome] = {}
        #: By row, the given labels that are no longer the corpus's.
        self.regrouped: dict[int, Labels] = {}
        self.standing = np.zeros(len(corpus), dtype=np.uint8)
        self.dropped = np.zeros(len(corpus), dtype=bool)
        #: Which documents are dropped, or have other labels than they were given.
        self.changed = np.zeros(len(corpus), dtype=bool)
        #: The same as `standing`, but counting only the steps of people who read.
        self.reading = np.zeros(len(corpus), dtype=np.uint8)
        #: By row, how its last reader left a document, in the order of first reading.
        self.verdicts: dict[int, Outcome] = {}
        #: Which of those verdicts differ from the given labels.
        self.rejected = np.zeros(len(corpus), dtype=bool)
        #: By batch, for the steps that relied on a merge or a split that was undone.
        self.meanings: dict[str, Meanings] = {}
        self._histories: dict[int, list[Change]] = {}
        # By label, the rows that differ from the corpus.
        self._gained: dict[str, set[int]] = defaultdict(set)
        self._lost: dict[str, set[int]] = defaultdict(set)
        self._relabelled: IndexedCorpus | None = corpus

    def clear(self) -> None:
        """Remove all steps. The revision keeps counting."""
        self.revision += 1
        self.revised[list(self._histories)] = self.revision
        self._empty()

    def apply(self, step: Step) -> None:
        """Add a step after all others."""
        self.steps[step.batch] = step
        if step.renames:
            self.regroupings += (step,)
        if step.is_proposed:
            self.applied += (step,)
        for row in step.rows:
            self._replay(row, [*self._steps_on(row), step])

    def take_back(self, batch: str) -> None:
        """Remove a step, and replay the others on its documents."""
        if (step := self.steps.pop(batch, None)) is None:
            return
        rows = dict.fromkeys(step.rows)
        self.applied = tuple(s for s in self.applied if s is not step)
        if step.renames:
            self.regroupings = tuple(s for s in self.regroupings if s is not step)
            for later in self.steps.values():
                if step in later.regroupings and not later.renames:
                    meanings = meanings_of(later.regroupings, self.regroupings)
                    self.meanings[later.batch] = meanings
                    rows |= dict.fromkeys(later.rows)
        for row in rows:
            self._replay(row, self._steps_on(row))

    def history(self, row: int) -> list[Change]:
        """Return all that was done to a document, in order."""
        return self._histories.get(row, [])

    def judgements(self, row: int) -> list[Change]:
        """Return a document's changes but merges and splits, with the present names."""
        said: list[Change] = []
        for change in self.history(row):
            if change.step.renames:
                said = [earlier.renamed(change.step) for earlier in said]
            else:
                said.append(change)
        return said

    def changes(self, step: Step) -> list[Change]:
        """Return what a step did to each of its documents."""
        histories = (change for row in step.rows for change in self.history(row))
        return [change for change in histories if change.step.batch == step.batch]

    def given(self, row: int) -> Labels:
        """Return a document's original labels, with the present names."""
        return self.regrouped.get(row, self.corpus.labels[row])

    def outcome(self, row: int) -> Outcome:
        """Return a document's labels, or None if it is dropped."""
        return self.outcomes.get(row, self.given(row))

    def all_outcomes(self) -> dict[int, Outcome]:
        """Return the outcomes of the documents that were decided on or regrouped."""
        return self.regrouped | self.outcomes

    def labels(self, row: int) -> Labels:
        """Return a document's labels. A dropped one has those that it had last."""
        had = (change.after for change in reversed(self.judgements(row)))
        return next((own for own in had if own is not None), self.given(row))

    def current_name(self, category: str, row: int | None = None) -> str:
        """Return an original category's present name, in general or in one row."""
        steps = [step for step in self.regroupings if step.action is MERGE]
        if row is not None and category in self.corpus.labels[row]:
            steps = self._steps_on(row)
        for step in steps:
            category = step.renames.get(category, category)
        return category

    def holders(self, labels: Collection[str]) -> tuple[int, ...]:
        """Return the rows that have one of some labels, or would after an undo."""
        labels = set(labels)
        for step in self.regroupings:
            if step.label and not labels.isdisjoint(step.renames):
                labels.add(step.label)
        rows = {
            row for label in labels for row in self._original_members(label).tolist()
        }
        for row, history in self._histories.items():
            had = (own for c in history for own in (*c.given, *(c.after or ())))
            if any(own in labels for own in had):
                rows.add(row)
        return tuple(sorted(rows))

    def opinions(self, row: int) -> dict[str | None, Outcome]:
        """Return how each reviewer left a document, since it was last settled."""
        return _opinions(row, self.judgements(row))

    def rows_that_are(self, standing: Standing) -> Ints:
        """Return the documents that have one value of `Standing`."""
        return np.flatnonzero(self.standing == standing)

    def read_in_order(self) -> Ints:
        """Return the documents that readers have decided, in order of first reading."""
        rows = np.fromiter(self.verdicts, dtype=int, count=len(self.verdicts))
        return np.asarray(rows[self.reading[rows] == Standing.DECIDED])

    def decided_unread(self) -> Bools:
        """Tell which documents were decided on, though nobody has read them."""
        standing = self.standing
        is_decided = (standing == Standing.DECIDED) | (standing == Standing.CONFLICT)
        return np.asarray(is_decided & (self.reading == Standing.UNDECIDED))

    def is_left_to_model(self, row: int) -> bool:
        """Tell whether a model decided last on a document that nobody has read."""
        if self.reading[row] == Standing.DECIDED:
            return False
        steps = (change.step for change in reversed(self.judgements(row)))
        return next((s.by for s in steps if s.action is not UNSURE), None) == MODEL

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
        """Return the corpus's categories that were not merged away, then new ones."""
        given = (label for label, rows in self._gained.items() if rows)
        new = sorted({*given, *self.offered.values()} - self._column_of.keys())
        merged = {name for step in self.regroupings for name in step.renames}
        gone = {name for name in merged if not self.size(name)}
        return [name for name in (*self.corpus.categories, *new) if name not in gone]

    def relabelled(self) -> IndexedCorpus:
        """Return the corpus with the present labels. Dropped documents have none.

        It is the same object for as long as no label changes.
        """
        if self._relabelled is None:
            labels = {row: own or () for row, own in self.all_outcomes().items()}
            self._relabelled = self.corpus.relabelled(labels)
        return self._relabelled

    def describe(self, step: Step) -> str:
        """Say what a step did, as in "dropped document 7"."""
        whom = count(len(step.rows), "document")
        if len(step.rows) == 1:
            whom = f"document {self.corpus.ids[step.rows[0]]}"
        if step.is_proposed:
            return f"applied {count(len(step.rows), 'proposal')}"
        if step.action is UNSURE:
            return f"marked {whom} as unsure"
        if step.action is SPLIT:
            return f"split {whom} off {quoted(step.old)} as {quoted(step.label)}"
        if step.action is MERGE and len(step.renames) == 1:
            return f"renamed {some(step.renames)} to {quoted(step.label)}"
        if step.action is MERGE:
            others = (name for name in step.renames if name != step.label)
            return f"merged {some(others)} into {quoted(step.label)}"
        changes = self.changes(step)
        if all(change.after is None for change in changes):
            return f"dropped {whom}"
        if all(change.before is None for change in changes):
            return f"brought back {whom}"
        taken: set[str] = set()
        given: set[str] = set()
        for _, before, after, _ in changes:
            taken |= set(before or ()) - set(after or ())
            given |= set(after or ()) - set(before or ())
        if taken and given:
            return (
                f"relabelled {whom} from {some(sorted(taken))} to {some(sorted(given))}"
            )
        if given:
            return f"added {some(sorted(given))} to {whom}"
        if taken:
            return f"removed {some(sorted(taken))} from {whom}"
        return f"kept the labels of {whom}"

    def verdict(self, row: int) -> str:
        """Say what became of a document, as in "kept"; nothing if it is undecided."""
        standing = Standing(self.standing[row])
        if standing is Standing.UNDECIDED:
            return ""
        if standing is not Standing.DECIDED:
            return standing.name.lower()
        if (outcome := self.outcome(row)) is None:
            return "dropped"
        is_kept = agree(outcome, self.given(row))
        return "kept" if is_kept else f"→ {spelled(outcome)}"

    def changer(self, row: int) -> str:
        """Say who last changed a document's labels, as in "person: ann", if anyone."""
        if agree(self.outcome(row), self.corpus.labels[row]):
            return ""
        changes = reversed(self.history(row))
        step = next(c.step for c in changes if not agree(c.before, c.after))
        is_named = step.reviewer is not None and step.by != MODEL
        return f"{step.by}: {step.reviewer}" if is_named else step.by

    def notes(self, row: int) -> list[str]:
        """Return the reviewers' notes on a document."""
        steps = (change.step for change in self.judgements(row))
        return [
            f"{step.reviewer or 'Note'}: {step.note}" for step in steps if step.note
        ]

    def _original_members(self, label: str) -> Ints:
        if (column := self._column_of.get(label)) is None:
            return np.empty(0, dtype=int)
        return members(self.corpus.indicator, column)

    def _steps_on(self, row: int) -> list[Step]:
        batches = (change.step.batch for change in self.history(row))
        return [self.steps[batch] for batch in batches if batch in self.steps]

    def _replay(self, row: int, steps: list[Step]) -> None:
        """Compute one document's state from its steps."""
        former = self.outcome(row)
        given = self.corpus.labels[row]
        outcome: Outcome = given
        history = []
        for step in steps:
            before = outcome
            given = step.renamed(given)
            if meanings := self.meanings.get(step.batch):
                step = step.translated(row, given, before, meanings)
            outcome = step.applied(row, given, before)
            history.append(Change(step, before, outcome, given))
        self._histories[row] = history
        if given == self.corpus.labels[row]:
            self.regrouped.pop(row, None)
        else:
            self.regrouped[row] = given
        judgements = self.judgements(row)
        if any(change.step.action is not UNSURE for change in judgements):
            self.outcomes[row] = outcome
        else:
            self.outcomes.pop(row, None)
        self.standing[row] = _standing_of(row, judgements)
        self.dropped[row] = outcome is None
        self.changed[row] = not agree(outcome, given)
        self._note_readings(row, [c for c in judgements if c.step.by == PERSON])
        self.revision += 1
        self.revised[row] = self.revision
        if outcome != former:
            self._recount(row, former or (), outcome or ())

    def _note_readings(self, row: int, readings: list[Change]) -> None:
        self.reading[row] = _standing_of(row, readings)
        if verdicts := [c.after for c in readings if c.step.action is not UNSURE]:
            self.verdicts[row] = verdicts[-1]
            self.rejected[row] = not agree(verdicts[-1], self.given(row))
        else:
            self.verdicts.pop(row, None)
            self.rejected[row] = False

    def _recount(self, row: int, former: Labels, labels: Labels) -> None:
        self._relabelled = None
        original = self.corpus.labels[row]
        for label in set(former) ^ set(labels):
            # Each such label either begins or ceases to differ from the corpus.
            moved = self._lost if label in original else self._gained
            moved[label] ^= {row}


def _opinions(row: int, judgements: list[Change]) -> dict[str | None, Outcome]:
    latest: dict[str | None, Change] = {}
    for change in judgements:
        step = change.step
        if row in step.settled:
            latest.clear()
        if step.action is UNSURE:
            continue
        if step.by == PERSON:  # A reading overrules what was decided unread.
            latest = {who: own for who, own in latest.items() if own.step.by == PERSON}
        latest[step.reviewer] = change
    return {reviewer: change.after for reviewer, change in latest.items()}


def _standing_of(row: int, judgements: list[Change]) -> Standing:
    if not judgements:
        return Standing.UNDECIDED
    last = judgements[-1]
    if not all(agree(own, last.after) for own in _opinions(row, judgements).values()):
        return Standing.CONFLICT
    return Standing.UNSURE if last.step.action is UNSURE else Standing.DECIDED
