"""What a person decided about some documents."""

import uuid
import warnings
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
import pandas as pd

from corpuscope.corpus.corpus import Corpus
from corpuscope.files.cells import as_text, key_of
from corpuscope.review.journal import FORMAT, VERSION, Journal, Record
from corpuscope.utils.checks import count, some
from corpuscope.utils.typing import FilePath, Id, Labels

Ids = Id | Iterable[Id]


class Decisions:
    """Decisions about a corpus's labels. The corpus itself never changes.

    Each method takes one id or several, and counts as one step for `undo`.
    ``len(decisions)`` is the number of documents decided on.

    Parameters
    ----------
    corpus : Corpus
        The documents as they were before any decision.
    path : path-like, optional
        A file that keeps the decisions. Those already in it are loaded, and each
        new one is on the disk before its method returns.

    Attributes
    ----------
    path : Path or None
        Where the decisions are kept; None while they are unsaved.
    """

    def __init__(self, corpus: Corpus, path: FilePath | None = None) -> None:
        self._corpus = corpus
        self.path: Path | None = None
        self._journal: Journal | None = None
        self._records: dict[str, Record] = {}
        #: The batches that `undo` may take back: never those another notebook adds
        #: later.
        self._own: list[str] = []
        #: The labels of each decided document; None if it is dropped.
        self._outcome: dict[Id, Labels | None] = {}
        self._stale: list[tuple[Id, str, str]] = []
        self._on_change: Callable[[], None] = lambda: None
        if path is not None:
            self.save(path)

    def __len__(self) -> int:
        return len(self._current())

    def __repr__(self) -> str:
        where = "unsaved" if self.path is None else f"saved in {self.path}"
        return f"<Decisions on {count(len(self), 'document')}, {where}>"

    @property
    def stale(self) -> pd.DataFrame:
        """Stored decisions that do not match this corpus, and are not applied."""
        self._current()
        return pd.DataFrame(self._stale, columns=["id", "action", "reason"])

    def keep(self, ids: Ids) -> None:
        """Confirm the original labels, and take back any change to them."""
        self._decide("keep", ids)

    def relabel(self, ids: Ids, label: str, *, old: str | None = None) -> None:
        """Give documents `label` in place of all their labels, or only of `old`."""
        replaced = {} if old is None else {"old": self._name(old)}
        self._decide("relabel", ids, label=self._name(label), **replaced)

    def add(self, ids: Ids, label: str) -> None:
        """Give documents one more label."""
        self._decide("add", ids, label=self._name(label))

    def remove(self, ids: Ids, label: str) -> None:
        """Take one label from documents."""
        self._decide("remove", ids, label=self._name(label))

    def drop(self, ids: Ids) -> None:
        """Leave documents out of the corrected corpus."""
        self._decide("drop", ids)

    def undo(self) -> None:
        """Take back the last step."""
        self._current()
        standing = {record["batch"] for record in self._standing()}
        if not (own := [batch for batch in self._own if batch in standing]):
            raise ValueError("There is nothing to undo.")
        self._record({"action": "undo", "undoes": own[-1]})

    def save(self, path: FilePath) -> None:
        """Keep the decisions in a file from now on, after any that it holds."""
        journal = Journal(Path(path).expanduser().resolve())
        stored = {record["batch"]: record for record in journal.read_new()}
        journal.append([r for batch, r in self._records.items() if batch not in stored])
        self._own = [
            *(batch for batch in stored if batch not in self._records),
            *self._own,
        ]
        self._journal, self.path, self._records = (
            journal,
            journal.path,
            stored | self._records,
        )
        self._replay()
        self._on_change()
        for problem in self._problems():
            warnings.warn(problem, stacklevel=2)

    def corrected(self) -> Corpus:
        """Return a new corpus with the decisions applied."""
        outcome = self._current()
        kept = [outcome.get(id_, ()) is not None for id_ in self._corpus.ids]
        labels = {id_: new for id_, new in outcome.items() if new is not None}
        return self._corpus._rows(np.flatnonzero(kept), labels)

    def to_frame(self) -> pd.DataFrame:
        """Return each decided document's labels `before` and `after`, by id."""
        corpus, outcome = self._corpus, self._current()
        rows = [
            (corpus.labels[corpus._row_of[id_]], new or (), new is None)
            for id_, new in outcome.items()
        ]
        return pd.DataFrame(
            rows, pd.Index(list(outcome), name="id"), ["before", "after", "dropped"]
        )

    def _problems(self) -> list[str]:
        problems = []
        if self._journal is not None and self._journal.damaged:
            problems.append(
                f"Skipped line {some(self._journal.damaged)} of {self.path}: torn or "
                "damaged."
            )
        if self._stale:
            problems.append(
                f"{count(len(self._stale), 'stored decision')} did not match this "
                "corpus and "
                f"did not apply: ids {some(id_ for id_, _, _ in self._stale)}. See "
                "decisions.stale."
            )
        return problems

    def _name(self, label: object) -> str:
        """Spell a label as the corpus, or an earlier decision, does."""
        if not (key := key_of(label)):
            raise ValueError("Give a label.")
        used = (
            r["label"] for r in self._records.values() if key_of(r.get("label")) == key
        )
        return self._corpus._name_of.get(key) or next(used, as_text(label).strip())

    def _decide(self, action: str, ids: Ids, **labels: str) -> None:
        corpus = self._corpus
        rows = corpus._positions(
            ids if isinstance(ids, Iterable) and not isinstance(ids, str) else [ids]
        )
        if not len(rows):
            raise ValueError("Choose at least one document first.")
        documents = [
            {
                "id": corpus.ids[row],
                "digest": corpus._fingerprint(row).hex(),
                "labels": list(corpus.labels[row]),
            }
            for row in dict.fromkeys(rows.tolist())
        ]
        self._record({"action": action, **labels, "documents": documents})

    def _record(self, content: Record) -> None:
        batch, time = uuid.uuid4().hex, datetime.now(UTC).isoformat(timespec="seconds")
        record = {
            "format": FORMAT,
            "version": VERSION,
            "batch": batch,
            "time": time,
        } | content
        if self._journal is not None:
            self._current()
            # If the file was deleted or replaced, what it lost goes back in.
            lost = [
                r for b, r in self._records.items() if b not in self._journal.batches
            ]
            self._journal.append([*lost, record])
            self._current()  # The file's order decides between two notebooks.
        self._own.append(batch)
        if batch not in self._records:
            self._records[batch] = record
            self._replay()
        self._on_change()

    def _labels_of(self, id_: Id) -> Labels:
        """Return a document's labels as decided; the original ones if dropped."""
        labels = self._outcome.get(id_)
        return (
            self._corpus.labels[self._corpus._row_of[id_]] if labels is None else labels
        )

    def _current(self) -> dict[Id, Labels | None]:
        """Return the outcome, with whatever another notebook has added since."""
        known = len(self._records)
        for record in self._journal.read_new() if self._journal else ():
            self._records.setdefault(record["batch"], record)
        if len(self._records) > known:
            self._replay()
        return self._outcome

    def _standing(self) -> Iterator[Record]:
        undone = {record.get("undoes") for record in self._records.values()}
        return (
            self._respelled(r)
            for batch, r in self._records.items()
            if batch not in undone and r["action"] != "undo"
        )

    def _respelled(self, record: Record) -> Record:
        """Translate a decision that gives labels as the file stores them.

        An earlier release showed those, such as a class's number in place of its name.
        """
        if not (aliases := self._corpus._aliases):
            return record

        def meant(stored: str) -> list[str]:
            return aliases.get(key_of(stored), [stored])

        documents = [
            document | {"labels": [n for old in document["labels"] for n in meant(old)]}
            for document in record["documents"]
        ]
        if documents == record["documents"]:  # The usual case, which needs no digests.
            return record
        if self._count_stale(documents) >= self._count_stale(record["documents"]):
            return record
        named = {key: meant(record[key]) for key in ("label", "old") if record.get(key)}
        single = {key: own[0] for key, own in named.items() if len(own) == 1}
        return record | single | {"documents": documents}

    def _count_stale(self, documents: list[Record]) -> int:
        return sum(self._mismatch(document) is not None for document in documents)

    def _mismatch(self, document: Record) -> str | None:
        corpus = self._corpus
        if (row := corpus._row_of.get(document["id"])) is None:
            return "no document has this id"
        if corpus._fingerprint(row).hex() != document["digest"]:
            return "its text has changed"
        if set(map(key_of, corpus.labels[row])) != set(map(key_of, document["labels"])):
            return "its labels have changed"
        return None

    def _replay(self) -> None:
        outcome: dict[Id, Labels | None] = {}
        stale = []
        for record in self._standing():
            spelled = {
                k: self._name(record[k])
                for k in ("label", "old")
                if key_of(record.get(k))
            }
            for document in record["documents"]:
                id_ = document["id"]
                if reason := self._mismatch(document):
                    stale.append((id_, record["action"], reason))
                    continue
                original = self._corpus.labels[self._corpus._row_of[id_]]
                labels = outcome.get(id_)
                outcome[id_] = _apply(
                    record["action"],
                    original,
                    original if labels is None else labels,
                    **spelled,
                )
        self._outcome, self._stale = outcome, stale


def _apply(
    action: str,
    original: Labels,
    labels: Labels,
    label: str = "",
    old: str | None = None,
) -> Labels | None:
    if action in ("keep", "drop"):
        return original if action == "keep" else None
    if action == "remove":
        return tuple(own for own in labels if own != label)
    if action == "relabel":
        labels = (
            () if old is None else tuple(label if own == old else own for own in labels)
        )
    return tuple(dict.fromkeys((*labels, label)))
