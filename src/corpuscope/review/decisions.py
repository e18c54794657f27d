"""What people decided about some documents."""

import warnings
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from corpuscope.corpus.corpus import Corpus, as_corpus, indexed
from corpuscope.corpus.corrections import NewColumn
from corpuscope.findings.audit import audit
from corpuscope.findings.kept_results import kept_consensus
from corpuscope.review.ledger import Standing
from corpuscope.review.queue import Options, Queue
from corpuscope.review.step import (
    ADD,
    DROP,
    KEEP,
    PERSON,
    RELABEL,
    REMOVE,
    UNSURE,
)
from corpuscope.review.store import Stale, Store
from corpuscope.utils.checks import count, quoted, some
from corpuscope.utils.typing import FilePath, Id

Ids = Id | Iterable[Id]

_HISTORY = ("id", "action", "after", "reviewer", "note", "time", "by")
_UNAPPLIED = (
    "The settlements so far would change the consensus of {}. That is not applied: "
    "press Finish on the desk, or call Review.apply_proposals."
)


class Decisions:
    """Decisions about a corpus's labels. The corpus itself never changes.

    Each method takes one id or several and an optional `note`, and counts as one step
    for `undo`. ``len(decisions)`` is the number of documents that were decided on,
    merged or split off.

    The methods that decide on documents also take `by`. Its default, "person", says
    that someone read each of them. Give "model" or "program" for what is decided
    unread, or "bulk" for a person's answer to documents that they did not read. Those
    change the labels too, but teach the queue nothing and count in no estimate.

    Parameters
    ----------
    corpus : Corpus
        The documents as they were before any decision. Votes are weighed first, and
        their consensus is then each document's original label.
    path : path-like, optional
        A file that keeps the decisions. Those already in it are loaded, and each
        new one is on the disk before its method returns.
    reviewer : str, optional
        Your name, which is stored with each decision. People who share a file need
        one each, to see their `conflicts`.
    """

    def __init__(
        self,
        corpus: Corpus,
        path: FilePath | None = None,
        *,
        reviewer: str | None = None,
    ) -> None:
        file = None if path is None else Path(path).expanduser()
        documents = kept_consensus(indexed(corpus), file)
        if not isinstance(reviewer, str | None):
            raise TypeError(f"reviewer is a name, not a {type(reviewer).__name__}.")
        self.store = Store(documents, (reviewer or "").strip() or None)
        #: Returns the queue whose model judges a consensus. A `Review` puts in its own.
        self.queue: Callable[[], Queue] = self._own_queue
        if path is not None:
            self.save(path)

    def __len__(self) -> int:
        return len(self.store.ledger.all_outcomes())

    def __repr__(self) -> str:
        where = "unsaved" if self.path is None else f"saved in {self.path}"
        return f"<Decisions on {count(len(self), 'document')}, {where}>"

    @property
    def path(self) -> Path | None:
        """Where the decisions are kept; None while they are unsaved."""
        return None if self.store.journal is None else self.store.journal.path

    @property
    def reviewer(self) -> str | None:
        """The name that new decisions carry."""
        return self.store.reviewer

    @property
    def stale(self) -> pd.DataFrame:
        """Stored decisions that do not match this corpus, and are not applied."""
        return pd.DataFrame(self.store.stale, columns=Stale._fields)

    @property
    def conflicts(self) -> pd.DataFrame:
        """The documents that reviewers left with different labels, one a row.

        `opinions` maps each reviewer to labels, or to None for a drop. The latest is
        `applied` until the conflict is settled.
        """
        ledger = self.store.ledger
        corpus = ledger.corpus
        rows = [
            (corpus.ids[r], ledger.given(r), ledger.opinions(r), ledger.outcome(r))
            for r in ledger.rows_that_are(Standing.CONFLICT).tolist()
        ]
        return pd.DataFrame(rows, columns=["id", "before", "opinions", "applied"])

    @property
    def history(self) -> pd.DataFrame:
        """The steps that are not undone, with a row for each of their documents.

        It has `id`, `action`, the labels `after`, `reviewer`, `note`, `time` and `by`.
        """
        ledger = self.store.ledger
        ids = ledger.corpus.ids
        rows = [
            (ids[row], own.action.name, after, own.reviewer, own.note, own.time, own.by)
            for step in ledger.steps.values()
            for row, (own, _, after, _) in zip(
                step.rows, ledger.changes(step), strict=True
            )
        ]
        return pd.DataFrame(rows, columns=_HISTORY)

    @property
    def definitions(self) -> dict[str, str]:
        """What `define` has said, by category."""
        return self.store.bookkeeping.definitions

    def define(self, category: str, definition: str) -> None:
        """Say what a category means. The desk shows that beside its documents.

        It is kept with the decisions, for all reviewers, and is no step for `undo`. A
        later definition replaces it, and an empty one removes it.
        """
        if not isinstance(definition, str):
            raise TypeError(f"A definition is a string, unlike {definition!r:.60}.")
        self.store.define(category, definition)

    def keep(self, ids: Ids, *, note: str | None = None, by: str = PERSON) -> None:
        """Confirm the original labels, and undo any change but a merge or a split."""
        self.store.take(KEEP, self._rows(ids), by=by, note=note)

    def relabel(
        self,
        ids: Ids,
        label: str,
        *,
        old: str | None = None,
        note: str | None = None,
        by: str = PERSON,
    ) -> None:
        """Give documents `label` in place of all their labels, or only of `old`."""
        label = self.store.spell(label)
        old = None if old is None else self.store.spell(old)
        self.store.take(
            RELABEL, self._rows(ids), by=by, label=label, old=old, note=note
        )

    def add(
        self, ids: Ids, label: str, *, note: str | None = None, by: str = PERSON
    ) -> None:
        """Give documents one more label."""
        label = self.store.spell(label)
        self.store.take(ADD, self._rows(ids), by=by, label=label, note=note)

    def remove(
        self, ids: Ids, label: str, *, note: str | None = None, by: str = PERSON
    ) -> None:
        """Take one label from documents."""
        label = self.store.spell(label)
        self.store.take(REMOVE, self._rows(ids), by=by, label=label, note=note)

    def drop(self, ids: Ids, *, note: str | None = None, by: str = PERSON) -> None:
        """Leave documents out of the corrected corpus."""
        self.store.take(DROP, self._rows(ids), by=by, note=note)

    def unsure(self, ids: Ids, *, note: str | None = None, by: str = PERSON) -> None:
        """Set documents aside for later. They keep their labels and leave the queue."""
        self.store.take(UNSURE, self._rows(ids), by=by, note=note)

    def merge(
        self, categories: str | Iterable[str], into: str, *, note: str | None = None
    ) -> None:
        """Join categories under one name, or rename one.

        Their documents stay undecided, and none counts as an error. Suspects that
        only read like another of these categories leave the findings.

        Parameters
        ----------
        categories : str or iterable of str
            The categories to join.
        into : str
            One of them, another category, or a new name.
        note : str, optional
            Stored with the decision.
        """
        self.store.merge(_listed(categories), into, note)

    def split(
        self, category: str, ids: Ids, into: str, *, note: str | None = None
    ) -> None:
        """Give some of a category's documents a new label in its place.

        As after `merge`, they stay undecided, and none counts as an error.
        """
        self.store.split(category, self._rows(ids), into, note)

    def settle(
        self, ids: Ids, reviewer: str | None, *, note: str | None = None
    ) -> None:
        """End `conflicts` in favour of one reviewer."""
        ledger = self.store.ledger
        outcomes = {}
        for row in self._rows(ids):
            if reviewer not in (opinions := ledger.opinions(row)):
                raise ValueError(
                    f"{quoted(reviewer)} has not decided on "
                    f"{ledger.corpus.ids[row]!r}. "
                    + (f"Choose from {some(opinions)}." if opinions else "Nobody has.")
                )
            outcomes[row] = opinions[reviewer]
        self.store.set(outcomes, by=PERSON, note=note)

    def undo(self) -> str:
        """Take back your own last step, and return a sentence on what it was."""
        return self.store.undo()

    def save(self, path: FilePath) -> None:
        """Keep the decisions in a file from now on, after any that it holds."""
        self.store.save(Path(path).expanduser().resolve())
        for problem in self.store.problems():
            warnings.warn(problem, stacklevel=2)

    def corrected(self, *, changed_by: str | None = None) -> Corpus:
        """Return a new corpus with the decisions applied.

        Parameters
        ----------
        changed_by : str, optional
            The header of a column for its `write` to add, which says who changed each
            document's labels: "model", say, or "person: ann". If the source has such a
            column, only the changed documents' cells are replaced.

        Returns
        -------
        Corpus
        """
        ledger = self.store.ledger
        if not isinstance(changed_by, str | None):
            raise TypeError(f"changed_by is a column's header, unlike {changed_by!r}.")
        if n_conflicts := len(ledger.rows_that_are(Standing.CONFLICT)):
            warnings.warn(
                f"Reviewers disagree on {count(n_conflicts, 'document')}, where the "
                "latest decision was applied. See decisions.conflicts.",
                stacklevel=2,
            )
        kept = np.flatnonzero(~ledger.dropped)
        corpus = ledger.relabelled().cut(kept)
        if corpus.consensus is not None and ledger.steps:
            queue = self.queue()
            corpus.consensus = queue.consensus.cut(kept)
            if n_proposed := len(queue.proposals.rows):
                warnings.warn(
                    _UNAPPLIED.format(count(n_proposed, "more text")), stacklevel=2
                )
        if changed_by:
            cells = {
                ledger.corpus.ids[row]: changer
                for row in ledger.all_outcomes()
                if (changer := ledger.changer(row))
            }
            corpus.origin.column = NewColumn(changed_by, cells)
        return as_corpus(corpus)

    def to_frame(self) -> pd.DataFrame:
        """Return each decided document's labels `before` and `after`, by id."""
        ledger = self.store.ledger
        outcomes = ledger.all_outcomes()
        rows = [
            (ledger.corpus.labels[row], outcome or (), outcome is None)
            for row, outcome in outcomes.items()
        ]
        index = pd.Index(ledger.corpus.ids_at(list(outcomes)), name="id")
        return pd.DataFrame(rows, index, ["before", "after", "dropped"])

    def _own_queue(self) -> Queue:
        report = audit(as_corpus(self.store.corpus), random_state=0)
        queue = Queue(report.audit, self.store, Options())
        self.queue = lambda: queue
        return queue

    def _rows(self, ids: Ids) -> list[int]:
        return [int(row) for row in self.store.corpus.rows_of(_listed(ids))]


def _listed(values: Any) -> Any:
    """Put one value into a list, and leave several as they are."""
    is_several = isinstance(values, Iterable) and not isinstance(values, str)
    return values if is_several else [values]
