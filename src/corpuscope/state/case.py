"""What there is to see of one suspect."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from corpuscope.findings.finding import BATCH, COPIES, SUBGROUP, Finding
from corpuscope.review import moves
from corpuscope.review.context import nearest
from corpuscope.review.ledger import Ledger, Standing
from corpuscope.review.queue import Queue
from corpuscope.review.steps import Outcome
from corpuscope.utils.typing import Ints

# Nobody reads a longer list before a key decides on all of it.
_MOST_TICKED = 200
_N_EXAMPLES = 10  # Of each label. They fill the desk under a short text.


@dataclass(frozen=True)
class Case:
    """A finding, read against the labels as they stand."""

    finding: Finding
    queue: Queue
    ledger: Ledger

    @cached_property
    def question(self) -> str:
        """The label that is in question, if any."""
        return moves.question_of(self.finding, self.ledger)

    @property
    def copy(self) -> int | None:
        """The other of two copies."""
        return self.finding.company[1] if self.finding.kind in COPIES else None

    @property
    def batch(self) -> tuple[int, ...]:
        """The documents to tick, the suspect first; none if it stands alone."""
        if self.finding.kind not in (BATCH, SUBGROUP):
            return ()
        rows = dict.fromkeys((self.finding.row, *self.finding.company))
        return tuple(rows)[:_MOST_TICKED]

    @property
    def opinions(self) -> dict[str | None, Outcome]:
        """What each reviewer wants, if they disagree."""
        row = self.finding.row
        is_disputed = self.ledger.standing[row] == Standing.CONFLICT
        return self.ledger.opinions(row) if is_disputed else {}

    def ticked(self) -> list[int]:
        """Return those of the batch that one answer most likely holds for."""
        row = self.finding.row
        if self.finding.kind != BATCH:  # A group is no fault in itself.
            return [row]
        if trail := self.ledger.trail(row):  # Going back, to correct that step.
            return [other for other in self.batch if other in trail[-1].step.rows]
        standing = self.ledger.standing
        return [other for other in self.batch if standing[other] == Standing.UNDECIDED]

    def other_findings(self) -> list[Finding]:
        """Return what else the audit says of the document."""
        positions = self.queue.positions_of(self.finding.row).tolist()
        found = (
            self.queue.suspect(at) for at in positions if at < self.queue.n_findings
        )
        return [other for other in found if other != self.finding]

    def candidates(self) -> list[str]:
        """Return the labels that the document may lack, likeliest first."""
        suggested = (f.suggested for f in (self.finding, *self.other_findings()))
        names = (*filter(None, suggested), *self.queue.rivals(self.finding.row))
        own = self.ledger.labels(self.finding.row)
        return [name for name in dict.fromkeys(names) if name not in own]

    def sides(self) -> list[str]:
        """Return the two labels to compare the document with, as far as there are."""
        rivals = (self.finding.suggested, *self.queue.rivals(self.finding.row))
        names = dict.fromkeys(filter(None, (self.finding.label, *rivals)))
        return list(names)[:2]

    def witnesses(self, label: str) -> Ints:
        """Return a label's documents, apart from those that share the suspicion."""
        rows = self.ledger.members(label)
        is_shared = self.finding.kind != SUBGROUP
        accused = (self.finding.row, *(self.finding.company if is_shared else ()))
        return rows[~np.isin(rows, accused)]

    def examples(self, label: str) -> Ints:
        """Return a label's documents that are nearest to the suspect."""
        corpus = self.ledger.corpus
        return nearest(corpus, self.finding.row, self.witnesses(label), _N_EXAMPLES)
