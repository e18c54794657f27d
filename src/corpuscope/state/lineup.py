"""The order of the desk's list, which follows the queue's without jumping."""

import numpy as np

from corpuscope.findings.finding import SPOT
from corpuscope.review.ledger import Ledger
from corpuscope.review.queue import FINDINGS, UNDECIDED, Queue
from corpuscope.review.ranking import Ranking
from corpuscope.utils.typing import Ints


class Lineup:
    """A queue's positions. Only waiting ones move, and only below a fixed row."""

    def __init__(self, queue: Queue, ledger: Ledger) -> None:
        self._queue = queue
        self._ranking: Ranking | None = None
        # What was decided before comes first, as it would have.
        turn = np.full(len(ledger.corpus), len(ledger.corpus))
        turn[list(ledger.outcomes)] = np.arange(len(ledger.outcomes))
        self._order = np.argsort(turn[queue.rows], kind="stable")
        self._raised = np.zeros(len(queue.rows), dtype=bool)
        #: Positions that stay where they are, since the pointer is on them.
        self.pinned: Ints = np.empty(0, dtype=int)
        self.rank(below=None)

    def follow(self, below: int | None) -> None:
        """Rank anew if the queue has learnt something."""
        if self._ranking is not self._queue.ranking:
            self.rank(below)

    def rank(self, below: int | None) -> None:
        """Give the queue's order to the waiting suspects below a position."""
        self._ranking = ranking = self._queue.ranking
        is_fixed = np.zeros(len(self._order), dtype=bool)
        is_fixed[self.pinned] = True
        if below is not None:
            is_fixed[below] = True
        first = np.flatnonzero(is_fixed[self._order]).max(initial=-1) + 1
        slots = first + np.flatnonzero(self._queue.waiting(self._order[first:]))
        moves = np.zeros(len(self._order), dtype=bool)
        moves[self._order[slots]] = True
        self._order[slots] = ranking.order[moves[ranking.order]]
        self._raised[moves] = ranking.raised[moves]

    def sequence(self, name: str) -> Ints:
        """Return the order that a list is a part of."""
        return self._queue.listed(SPOT) if name == SPOT else self._order

    def listed(self, name: str) -> Ints:
        """Return the positions in one of the queue's lists, in this order."""
        queue = self._queue
        is_listed = np.zeros(len(self._order), dtype=bool)
        is_listed[queue.listed(name)] = True
        if name == FINDINGS:
            is_listed |= self._raised
        if name == UNDECIDED:
            raised = np.flatnonzero(self._raised)
            is_listed[raised[queue.waiting(raised)]] = True
            is_listed[self.pinned] = True
        sequence = self.sequence(name)
        return sequence[is_listed[sequence]]

    def overtaken(self, position: int) -> int:
        """Count the waiting suspects that one has passed since the audit."""
        later = self._order[np.flatnonzero(self._order == position)[0] :]
        return int(self._queue.waiting(later[later < position]).sum())
