"""Which label to suggest, given what similar documents were corrected to."""

from functools import cache

import numpy as np

from corpuscope.findings.basis import Basis
from corpuscope.review.ledger import Ledger
from corpuscope.utils.matrices import dense, products
from corpuscope.utils.typing import Floats, Ints

_MOST_REMEMBERED = 500  # The latest corrections, so that a key press stays quick.
_MOST_CONSULTED = 30  # The nearest of them.
# What it adds to the cosine of two documents that they had the same label, and again
# that the audit saw the same rival.
_KINSHIP = 0.25
_RIDGE = 0.3  # One correction of a near copy outweighs the audit; a distant one cannot.


class Adviser:
    """Kernel ridge regression on how the corrections differ from the audit's guess."""

    def __init__(self, basis: Basis, ledger: Ledger) -> None:
        self._basis = basis
        self._ledger = ledger
        heirs = [ledger.heir(name) for name in basis.corpus.categories]
        self._names = list(dict.fromkeys([*heirs, *ledger.names()]))
        column = {name: at for at, name in enumerate(self._names)}
        #: Where each of the audit's categories is among the names.
        self._heirs = np.array([column[name] for name in heirs], dtype=int)
        read = ledger.read_in_order()
        swaps = []
        for row in read[ledger.rejected[read]][-_MOST_REMEMBERED:].tolist():
            after = ledger.verdicts[row] or ()
            # A label may have lost all its documents to a step that was unread.
            if len(after) == len(ledger.given(row)) == 1 and after[0] in column:
                swaps.append((row, column[after[0]]))
        self._rows, self._chosen = np.array(swaps, dtype=int).reshape(-1, 2).T
        #: Returns a row's likeliest other label, if the corrections speak for it.
        self.advise = cache(self._advise)
        self._vectors = basis.units[self._rows]

    def _advise(self, row: int) -> str | None:
        own = self._basis.corpus.labels[row]
        others = np.flatnonzero(self._rows != row)
        if len(own) != 1 or not len(others):
            return None
        likeness = self._vectors @ dense(self._basis.units[[row]])[0]
        likeness += self._kinship(np.array([row]), self._rows)[0]
        near = others[np.argsort(-likeness[others], kind="stable")[:_MOST_CONSULTED]]
        rows = self._rows[near]
        vectors = self._vectors[near]
        kernel = products(vectors, vectors) + self._kinship(rows, rows)
        say = np.linalg.solve(kernel + _RIDGE * np.eye(len(near)), likeness[near])
        votes = np.bincount(self._chosen[near], say, len(self._names))
        guess = self._basis.evidence.chances
        unexplained = dense(guess[[row]])[0] - say @ guess[rows]
        chances = votes + np.bincount(self._heirs, unexplained, len(self._names))
        chances[np.array(self._names) == self._ledger.heir(own[0], row)] = -np.inf
        best = int(chances.argmax())
        return self._names[best] if votes[best] > 0 else None

    def _kinship(self, left: Ints, right: Ints) -> Floats:
        evidence = self._basis.evidence
        same_label = evidence.most_doubted[left, None] == evidence.most_doubted[right]
        same_rival = evidence.rival[left, None] == evidence.rival[right]
        return np.asarray(_KINSHIP * same_label * (1 + same_rival))
