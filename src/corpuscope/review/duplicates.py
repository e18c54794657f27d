"""The audit's sets of copies, read against the labels as they stand."""

import numpy as np

from corpuscope.findings.basis import Basis
from corpuscope.findings.copies import restated
from corpuscope.findings.finding import COPIES, Finding
from corpuscope.review.ledger import Ledger, Standing
from corpuscope.review.steps import agree
from corpuscope.utils.typing import Bools, Ints

#: The copy in question, and the model that it is held against.
Pair = tuple[int, int]


class Duplicates:
    """Which sets of copies are still open, and which copy of each is in question.

    A set whose labels differ is open until they agree, or until each copy that differs
    is decided on. Any other set is open until its suspect is decided on, or is alone.
    """

    def __init__(self, basis: Basis, ledger: Ledger) -> None:
        self.ledger = ledger
        self._findings = basis.findings
        sets = {
            at: f.company for at, f in enumerate(basis.findings) if f.kind in COPIES
        }
        #: The sets' positions among the findings.
        self.positions = np.array(list(sets), dtype=int)
        #: The documents of all sets.
        self.rows = np.array([row for own in sets.values() for row in own], dtype=int)
        self._set_of = np.repeat(np.arange(len(sets)), [*map(len, sets.values())])
        pairs = [company[:2] for company in sets.values()]
        self._pairs = np.array(pairs, dtype=int).reshape(-1, 2)
        self._is_open = np.ones(len(sets), dtype=bool)
        self._revision = 0

    def are_open(self) -> Bools:
        """Tell which sets need a decision, in the order of `positions`."""
        self._catch_up()
        return self._is_open

    def in_question(self) -> Ints:
        """Return each set's copy in question, in the order of `positions`."""
        self._catch_up()
        return self._pairs[:, 0]

    def finding(self, position: int, pair: Pair | None = None) -> Finding:
        """Put the case of the set at a position, about one pair or the one it is at."""
        self._catch_up()
        row, model = pair or self._pairs[self.positions.searchsorted(position)].tolist()
        ledger = self.ledger
        labels = ledger.given(row), ledger.labels(row), ledger.labels(model)
        return restated(ledger.corpus, self._findings[position], row, model, *labels)

    def _catch_up(self) -> None:
        if self._revision == self.ledger.revision:
            return
        is_revised = self.ledger.revised[self.rows] > self._revision
        for at in np.unique(self._set_of[is_revised]).tolist():
            company = self._findings[self.positions[at]].company
            pair = _open_pair(company, self.ledger)
            self._is_open[at] = pair is not None
            self._pairs[at] = pair or company[:2]
        self._revision = self.ledger.revision


def _open_pair(company: tuple[int, ...], ledger: Ledger) -> Pair | None:
    """Return the pair of a set that needs a decision, if any does."""
    suspect, model, *rest = company
    left = [row for row in (model, *rest, suspect) if not ledger.dropped[row]]
    decided = [row for row in left if ledger.standing[row] == Standing.DECIDED]
    undecided = [row for row in left if ledger.standing[row] == Standing.UNDECIDED]
    if not undecided:
        return None
    # What someone has decided counts for more than the audit's guess.
    model = (decided or undecided)[0]
    labels = ledger.labels(model)
    if others := [row for row in undecided if not agree(ledger.labels(row), labels)]:
        return suspect if suspect in others else others[0], model
    is_mere_copy = all(agree(ledger.given(row), labels) for row in company)
    if is_mere_copy and suspect in undecided and suspect != model:
        return suspect, model
    return None
