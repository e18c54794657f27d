"""The records of a decisions file that change no label: samples, checks, settings."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from corpuscope.review.check import Check
from corpuscope.review.ledger import Ledger
from corpuscope.review.proposals import Proposals, still_open
from corpuscope.review.ranking import ORDERS
from corpuscope.review.record_format import Matcher, Record
from corpuscope.review.sample import Draw, read_part, unchecked
from corpuscope.review.step import CHECK, COPY, DEFINE, DRAW, ORDER, REFIT, RESIZE
from corpuscope.utils.typing import Ints


class Settings(NamedTuple):
    """What a reviewer last chose at the desk. None where they chose nothing."""

    order: str | None = None
    split: str | None = None


class Bookkeeping:
    """What such records say, given the ledger as it stood at each."""

    def __init__(self, ledger: Ledger, matcher: Matcher) -> None:
        self._ledger = ledger
        self._matcher = matcher
        #: The digests of the corrected copies that were written.
        self.copies: list[str] = []
        #: Each list of disputed test documents that a refit has asked to be read.
        self.disputes: list[Ints] = []
        self._draws: list[Draw] = []
        self._checks: dict[str, Check] = {}
        self._definitions: dict[str, str] = {}
        self._settings: dict[str | None, Settings] = {}
        #: The method that enters a record, for each action that is kept here.
        self.readers = {
            COPY: self._enter_copy,
            DRAW: self._enter_draw,
            CHECK: self._enter_check,
            RESIZE: self._enter_size,
            REFIT: self._enter_disputes,
            DEFINE: self._enter_definition,
            ORDER: self._enter_settings,
        }

    def draws(self, split: str | None) -> list[Draw]:
        """Return a split's spot checks since proposals were last applied."""
        applied = set(self._ledger.applied)
        own = (draw for draw in self._draws if draw.split == split)
        return [draw for draw in own if applied <= set(draw.applied)]

    @property
    def check(self) -> Check | None:
        """The latest check of proposals, unless they are applied or regrouped."""
        latest = next(reversed(self._checks.values()), None)
        return latest if latest and latest.holds(self._ledger) else None

    @property
    def disputed(self) -> Ints:
        """The rows of all `disputes`."""
        return np.concatenate([np.empty(0, dtype=int), *self.disputes])

    @property
    def sampled(self) -> Ints:
        """The rows of all spot checks and disputes, and those read in checks."""
        samples = [draw.rows for draw in self._draws]
        samples += [
            read_part(own.sample, self._ledger) for own in self._checks.values()
        ]
        return np.concatenate([self.disputed, *samples])

    @property
    def definitions(self) -> dict[str, str]:
        """What the reviewers mean by some categories. A renamed one keeps its own."""
        said = self._definitions
        found = {self._ledger.current_name(name): words for name, words in said.items()}
        found |= {name: said[name] for name in found if name in said}
        return {name: words for name, words in found.items() if words}

    def settings(self, reviewer: str | None) -> Settings:
        """Return how a reviewer last had the queue."""
        return self._settings.get(reviewer, Settings())

    def _enter_copy(self, record: Record) -> None:
        self.copies.append(record["digest"])

    def _enter_draw(self, record: Record) -> None:
        split = record.get("split")
        if not self._has_split(split):
            return
        rows = np.array(list(self._entries(self._matcher.respelled(record))), dtype=int)
        population = unchecked(self._ledger, split)
        if len(rows := rows[population[rows]]):
            self._draws.append(Draw(rows, population, self._ledger.applied, split))

    def _enter_check(self, record: Record) -> None:
        if entries := still_open(self._entries(record), self._ledger):
            proposals = Proposals(
                np.array(list(entries)),
                [self._matcher.outcome(own["after"]) or () for own in entries.values()],
                np.array([entry["confidence"] for entry in entries.values()]),
            )
            self._checks[record["batch"]] = Check.begun(
                record["batch"], proposals, record["size"], self._ledger
            )

    def _enter_size(self, record: Record) -> None:
        if check := self._checks.get(record["resizes"]):
            self._checks[check.batch] = replace(check, size=record["size"])

    def _enter_disputes(self, record: Record) -> None:
        self.disputes.append(np.array(list(self._entries(record)), dtype=int))

    def _enter_definition(self, record: Record) -> None:
        self._definitions[self._matcher.adopt(record["label"])] = record["definition"]

    def _enter_settings(self, record: Record) -> None:
        order, split = record["order"], record.get("split")
        self._settings[record.get("reviewer")] = Settings(
            order if order in ORDERS else None,
            split if self._has_split(split) else None,
        )

    def _has_split(self, split: str | None) -> bool:
        """Tell whether a stored split has documents. The file may be of another."""
        try:
            self._ledger.corpus.in_split(split)
        except ValueError:
            return False
        return True

    def _entries(self, record: Record) -> dict[int, Record]:
        """Return a sample's entries by row, without those that match no document."""
        found = ((self._matcher.find(own, DRAW), own) for own in record["documents"])
        return {row: entry for row, entry in found if not isinstance(row, str)}
