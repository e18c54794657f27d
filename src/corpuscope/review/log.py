"""Keeping the ledger and the decisions file in step."""

import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np

from corpuscope.corpus.corpus import Corpus
from corpuscope.corpus.values import trimmed
from corpuscope.files.cells import as_text, key_of
from corpuscope.review.journal import Journal, encoded
from corpuscope.review.ledger import Ledger, Standing
from corpuscope.review.matching import Matcher
from corpuscope.review.records import Record, decider_of, new_record
from corpuscope.review.spot import Draw, unchecked
from corpuscope.review.steps import BULK, DECIDERS, Outcome, Step
from corpuscope.review.wording import deed
from corpuscope.utils.checks import check_option, count, quoted, some, unknown
from corpuscope.utils.typing import Id

_NO_CATEGORY = "no document has this label"


class Stale(NamedTuple):
    """A stored decision on a document or a category that the corpus does not have."""

    id: Id
    action: str
    reason: str


class Log:
    """One reviewer's view of the records. The file's order is the true one."""

    def __init__(self, corpus: Corpus, reviewer: str | None) -> None:
        self.corpus = corpus
        self.reviewer = reviewer
        self.journal: Journal | None = None
        #: Called after each change, whoever made it.
        self.listeners: list[Callable[[], None]] = []
        self._matcher = Matcher(corpus)
        self._lock = threading.RLock()
        #: The batches that were taken here or found on opening.
        self._inherited: set[str] = set()
        self._begin()

    @property
    def stale(self) -> list[Stale]:
        """The decisions that do not apply."""
        return [entry for entries in self._stale.values() for entry in entries]

    def sync(self) -> Ledger:
        """Return the ledger, with whatever others have added to the file since."""
        with self._changing():
            self._read()
        return self.ledger

    def save(self, path: Path) -> None:
        """Use a file from now on. The records that it lacks go after its own."""
        with self._changing():
            journal = Journal(path)
            stored = {record["batch"]: record for record in journal.read_new()}
            lacking = [r for batch, r in self._records.items() if batch not in stored]
            if lacking or not path.exists():
                journal.append(lacking)
            self.journal = journal
            self._inherited |= stored.keys() - self._records.keys()
            self._begin()
            for record in (*stored.values(), *lacking):
                self._enter(record)

    def content(self) -> bytes:
        """Return all records as a decisions file."""
        return encoded(self._records.values())

    def spell(self, label: object) -> str:
        """Spell a label as the corpus, or an earlier decision, does."""
        if not (key := key_of(label)):
            raise ValueError("Give a label.")
        known = self.corpus.name_of.get(key) or self._spellings.get(key)
        return known or trimmed(as_text(label))

    def take(
        self, action: str, rows: Iterable[int], *, by: str, **details: str | None
    ) -> Step:
        """Record a step. The details are its `label`, `old` and `note`."""
        entries = [self._matcher.entry(row) for row in dict.fromkeys(rows)]
        return self._decide(action, entries, by, details)

    def set(
        self, outcomes: Mapping[int, Outcome], *, by: str, **details: str | None
    ) -> Step:
        """Record outcomes as one step, which settles any conflict about them."""
        entries = []
        for row, outcome in outcomes.items():
            entry = self._matcher.entry(row)
            entry["after"] = None if outcome is None else list(outcome)
            if self.ledger.standing[row] == Standing.CONFLICT:
                entry["settles"] = True
            entries.append(entry)
        return self._decide("set", entries, by, details)

    def spell_in_use(self, label: object) -> str:
        """Spell a category that has documents now, and refuse any other."""
        ledger = self.sync()
        if not ledger.size(name := self.spell(label)):
            raise unknown("category", label, [*filter(ledger.size, ledger.names())])
        return name

    def merge(self, labels: Iterable[object], into: object, note: str | None) -> Step:
        """Record that some categories go by one name, whichever documents they hold."""
        merged = [self.spell_in_use(label) for label in labels]
        label = self.spell(into)
        if not set(merged) - {label}:
            raise ValueError(
                f"Name a category other than {quoted(label)} to merge into it. Names "
                "that differ only in case are one."
            )
        if self.ledger.size(label):
            merged.append(label)
        names = list(dict.fromkeys(merged))
        return self._record("merge", note, by=BULK, label=label, merged=names)

    def split(
        self, category: object, rows: Iterable[int], into: object, note: str | None
    ) -> Step:
        """Record that some of a category's documents form a new one."""
        old = self.spell_in_use(category)
        label = self.spell(into)
        if self.ledger.size(label):
            raise ValueError(
                f"There is a category {quoted(label)} already. Choose a new name, or "
                "relabel the documents."
            )
        rows = list(rows)
        if len(strangers := np.setdiff1d(rows, self.ledger.members(old))):
            ids = self.corpus.ids_at(strangers)
            raise ValueError(
                f"Not in {quoted(old)}, so not to be split off it: {some(ids)}."
            )
        return self.take("split", rows, by=BULK, label=label, old=old, note=note)

    def last_own(self) -> Step | None:
        """Return the step that `undo` would take back."""
        steps = reversed(self.ledger.steps.values())
        return next((step for step in steps if self._is_own(step)), None)

    def undo(self) -> str:
        """Take back this reviewer's last step, and say what it was."""
        with self._changing():
            self._read()
            if (step := self.last_own()) is None:
                others = " of your own" if self.ledger.steps else ""
                raise ValueError(f"There is nothing to undo{others}.")
            what = deed(self.ledger, step)
            were_unsure = self.ledger.rows_that_are(Standing.UNSURE)
            self._write(new_record(self.reviewer, action="undo", undoes=step.batch))
            unsure = np.setdiff1d(
                self.ledger.rows_that_are(Standing.UNSURE), were_unsure
            )
        if step.renames and len(unsure):
            moved = count(len(unsure), "document")
            return f"Undone: {what}. Now unsure: {moved} that had been moved into it."
        return f"Undone: {what}."

    def note_copy(self, name: str, digest: str) -> None:
        """Record a corrected copy, so that a later one may replace it."""
        with self._changing():
            record = new_record(self.reviewer, action="copy", file=name, digest=digest)
            self._write(record)

    def note_draw(self, n: int, rng: np.random.Generator) -> None:
        """Record a random sample of the unread documents, or all if they are few."""
        if not len(rows := np.flatnonzero(unchecked(self.sync()))):
            raise ValueError("No labelled document is unread, so none can be drawn.")
        entries = [
            self._matcher.entry(row) for row in rng.permutation(rows)[:n].tolist()
        ]
        with self._changing():
            self._write(new_record(self.reviewer, action="draw", documents=entries))

    def problems(self) -> list[str]:
        """Say what was in the file and could not be used."""
        problems = []
        if self.journal is not None and (lines := self.journal.damaged):
            problems.append(
                f"Skipped line {some(lines)} of {self.journal.path}: torn or damaged."
            )
        if stale := self.stale:
            problems.append(
                f"{count(len(stale), 'stored decision')} did not match this corpus and "
                f"did not apply: ids {some(entry.id for entry in stale)}. See "
                "decisions.stale."
            )
        return problems

    def _begin(self) -> None:
        self.ledger = Ledger(self.corpus)
        #: The digests of the corrected copies that were written.
        self.copies: list[str] = []
        #: The spot checks, in order.
        self.draws: list[Draw] = []
        self._records: dict[str, Record] = {}
        self._stale: dict[str, list[Stale]] = {}
        self._spellings: dict[str, str] = {}

    @contextmanager
    def _changing(self) -> Iterator[None]:
        """Work alone, and call the listeners afterwards, since they may take locks."""
        before = self.ledger, len(self._records)
        try:
            with self._lock:
                yield
        finally:
            if (self.ledger, len(self._records)) != before:
                for listener in tuple(self.listeners):
                    listener()

    def _is_own(self, step: Step) -> bool:
        if step.reviewer != self.reviewer:
            return False
        # With no names, what is added later may be someone else's.
        return self.reviewer is not None or step.batch in self._inherited

    def _decide(
        self,
        action: str,
        entries: list[Record],
        by: str,
        details: dict[str, str | None],
    ) -> Step:
        check_option("by", by, DECIDERS)
        if not entries:
            raise ValueError("Choose at least one document first.")
        note = details.pop("note", None)
        return self._record(action, note, by=by, **details, documents=entries)

    def _record(self, action: str, note: str | None, **content: object) -> Step:
        if not isinstance(note, str | None):
            raise TypeError(f"A note is a string, not a {type(note).__name__}.")
        note = (note or "").strip() or None
        record = new_record(self.reviewer, action=action, note=note, **content)
        with self._changing():
            self._write(record)
            return self.ledger.steps[record["batch"]]

    def _write(self, record: Record) -> None:
        self._inherited.add(record["batch"])
        if (journal := self.journal) is not None:
            self._read()
            lost = []
            # If the file was deleted or replaced, what it lost goes back in.
            if len(journal.batches) < len(self._records):
                lost = [r for b, r in self._records.items() if b not in journal.batches]
            journal.append([*lost, record])
            self._read()
        self._enter(record)

    def _read(self) -> None:
        for record in self.journal.read_new() if self.journal else ():
            self._enter(record)

    def _enter(self, record: Record) -> None:
        if record["batch"] in self._records:
            return
        self._records[record["batch"]] = record
        if record["action"] == "undo":
            self.ledger.take_back(record["undoes"])
            self._stale.pop(record["undoes"], None)
        elif record["action"] == "copy":
            self.copies.append(record["digest"])
        elif record["action"] == "draw":
            self._enter_draw(self._matcher.respelled(record))
        elif (step := self._step_of(record)).rows:
            self.ledger.apply(step)

    def _enter_draw(self, record: Record) -> None:
        found = (self._matcher.find(entry, "draw") for entry in record["documents"])
        rows = np.array([row for row in found if not isinstance(row, str)], dtype=int)
        population = unchecked(self.ledger)
        if len(rows := rows[population[rows]]):
            self.draws.append(Draw(rows, population))

    def _step_of(self, record: Record) -> Step:
        action = record["action"]
        found: dict[int, Record] = {}
        if action == "merge":
            renamed = [self._adopt(name) for name in record["merged"]]
            rows = self._holders(renamed, record["batch"])
        else:
            record = self._matcher.respelled(record)
            renamed = [self._adopt(record["old"])] if action == "split" else []
            found = self._documents_of(record)
            rows = tuple(found)
            if outcomes := self._with_labels_apart(record, found):
                action, record = "set", record | {"label": None, "old": None}
                found = {row: found[row] | {"after": outcomes[row]} for row in found}
        label = record.get("label") and self._adopt(record["label"])
        entries = found if action == "set" else {}
        return Step(
            batch=record["batch"],
            action=action,
            rows=rows,
            label=label,
            old=record.get("old") and self._adopt(record["old"]),
            after={row: self._outcome(e["after"]) for row, e in entries.items()},
            settled={row for row, entry in found.items() if entry.get("settles")},
            renames=dict.fromkeys(renamed, label or ""),
            regroupings=self.ledger.regroupings,
            by=decider_of(record),
            reviewer=record.get("reviewer"),
            note=record.get("note") or "",
            time=record.get("time") or "",
        )

    def _documents_of(self, record: Record) -> dict[int, Record]:
        """Return a record's entries by row, and list those that have none as stale."""
        found = {}
        for entry in record["documents"]:
            if isinstance(row := self._matcher.find(entry, record["action"]), str):
                stale = Stale(entry["id"], record["action"], row)
                self._stale.setdefault(record["batch"], []).append(stale)
            else:
                found[row] = entry
        return found

    def _with_labels_apart(
        self, record: Record, found: dict[int, Record]
    ) -> dict[int, list[str] | None]:
        """Return the outcomes of an earlier release's step that names a joined label.

        That release read a cell such as "oil/gas" as one label, where today it is two.
        """
        action = record["action"]
        if record["version"] > 2 or action == "split":
            return {}
        meant = self._matcher.meant
        label, old = (
            meant(record[key]) if record.get(key) else [] for key in ("label", "old")
        )
        after = (meant(own) for e in found.values() for own in e.get("after") or ())
        if not any(len(parts) > 1 for parts in (label, old, *after)):
            return {}
        if action == "set":
            return {r: e["after"] and meant(*e["after"]) for r, e in found.items()}
        outcomes: dict[int, list[str] | None] = {}
        for row in found:
            labels = self.ledger.labels(row)
            taken = {"remove": label, "relabel": old or labels}
            kept = [own for own in labels if own not in taken.get(action, ())]
            outcomes[row] = kept if action == "remove" else kept + label
        return outcomes

    def _holders(self, merged: list[str], batch: str) -> tuple[int, ...]:
        """Return the rows that a merge reaches. If there are none, it is stale."""
        if not (rows := self.ledger.holders(merged)):
            self._stale[batch] = [Stale(name, "merge", _NO_CATEGORY) for name in merged]
        return rows

    def _outcome(self, stored: list[str] | None) -> Outcome:
        return (
            None if stored is None else tuple(dict.fromkeys(map(self._adopt, stored)))
        )

    def _adopt(self, label: str) -> str:
        """Spell a stored label. A new one sets the spelling for later decisions."""
        key = key_of(label)
        return self.corpus.name_of.get(key) or self._spellings.setdefault(key, label)
