"""What there is to see of one suspect."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from corpuscope.findings.finding import (
    COPIES,
    MISSING,
    MISSPELT,
    SPOT,
    SUBGROUP,
    Finding,
)
from corpuscope.review import moves
from corpuscope.review.context import nearest
from corpuscope.review.ledger import Ledger, Standing
from corpuscope.review.queue import Queue
from corpuscope.review.steps import Outcome, agree
from corpuscope.utils.typing import Ints

# Nobody reads a longer list before a key decides on all of it.
_MOST_TICKED = 200
_N_EXAMPLES = 10  # Of each label. They fill the desk under a short text.


@dataclass(frozen=True)
class Case:
    """A finding, read against the labels as they stand.

    A document of a spot check comes with nothing that the audit thinks of it.
    """

    finding: Finding
    queue: Queue
    ledger: Ledger

    @cached_property
    def question(self) -> str:
        """The label that is in question, if any."""
        return moves.question_of(self.finding, self.ledger)

    @property
    def copy(self) -> int | None:
        """Of a set of copies, the one to keep."""
        return self.finding.company[1] if self.finding.kind in COPIES else None

    @property
    def batch(self) -> tuple[int, ...]:
        """The documents to tick, the suspect first; none if it stands alone."""
        rows = dict.fromkeys((self.finding.row, *self.finding.company))
        others = tuple(row for row in rows if row != self.copy)
        return others[:_MOST_TICKED] if len(others) > 1 else ()

    @property
    def opinions(self) -> dict[str | None, Outcome]:
        """What each reviewer wants, if they disagree."""
        row = self.finding.row
        is_disputed = self.ledger.standing[row] == Standing.CONFLICT
        return self.ledger.opinions(row) if is_disputed else {}

    def ticked(self) -> list[int]:
        """Return those of the batch that one answer most likely holds for."""
        row = self.finding.row
        if self.finding.kind == SUBGROUP or not self.batch:  # A group is no fault.
            return [row]
        if trail := self.ledger.judgements(row):  # Going back, to correct that step.
            return [other for other in self.batch if other in trail[-1].step.rows]
        standing = self.ledger.standing
        rows = [other for other in self.batch if standing[other] == Standing.UNDECIDED]
        if self.copy is None:
            return rows
        given = self.ledger.given
        return [other for other in rows if agree(given(other), given(row))]

    def other_findings(self) -> list[Finding]:
        """Return what else the audit says of the document."""
        queue = self.queue
        own = self.finding
        if own.kind == SPOT:
            return []
        positions = queue.positions_of(own.row).tolist()
        is_moot = queue.regrouping.is_moot
        reported = (at for at in positions if at < queue.n_findings and not is_moot[at])
        found = [
            other for other in map(queue.audited, reported) if other.row == own.row
        ]
        # Decisions may have changed this one's suggestion, but for a missing label.
        return [
            other
            for other in found
            if other.kind != own.kind
            or (other.label != own.label and own.kind not in COPIES)
            or (other.kind == MISSING and other.suggested != own.suggested)
        ]

    def candidates(self) -> list[str]:
        """Return the labels that the document may lack, likeliest first."""
        suggested = (f.suggested for f in (self.finding, *self.other_findings()))
        names = (*filter(None, suggested), *self._rivals())
        own = self.ledger.labels(self.finding.row)
        return [name for name in dict.fromkeys(names) if name not in own]

    def sides(self) -> list[str]:
        """Return the two labels to compare the document with, as far as there are."""
        rivals = (self.finding.suggested, *self._rivals())
        names = dict.fromkeys(filter(None, (self.finding.label, *rivals)))
        return list(names)[:2]

    def witnesses(self, label: str) -> Ints:
        """Return a label's documents, apart from those that share the suspicion."""
        rows = self.ledger.members(label)
        is_shared = self.finding.kind not in (SUBGROUP, MISSPELT)
        accused = (self.finding.row, *(self.finding.company if is_shared else ()))
        return rows[~np.isin(rows, accused)]

    def examples(self, label: str) -> Ints:
        """Return a label's documents that are nearest to the suspect."""
        units = self.queue.basis.units
        return nearest(units, self.finding.row, self.witnesses(label), _N_EXAMPLES)

    def _rivals(self) -> list[str]:
        return [] if self.finding.kind == SPOT else self.queue.rivals(self.finding.row)
