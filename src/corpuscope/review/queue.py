"""The order in which documents come up for review."""

from functools import cached_property

import numpy as np

from corpuscope.corpus.passages import matching
from corpuscope.findings.finding import COPIES, KINDS, Finding
from corpuscope.findings.report import Basis
from corpuscope.findings.terms import Terms
from corpuscope.findings.wrong import doubtful_label
from corpuscope.review.ledger import Ledger, Standing
from corpuscope.utils.typing import Bools, Ints

FINDINGS = "all findings"
UNDECIDED = "undecided"
REST = "the rest"
#: Lists of documents that were seen before, whether or not the audit named them.
REVISITS = {
    "decided": Standing.DECIDED,
    "unsure": Standing.UNSURE,
    "conflicts": Standing.CONFLICT,
}
LISTS = (FINDINGS, UNDECIDED, *REVISITS, *KINDS, REST)


class Queue:
    """The findings, worst first, and then all other documents, most doubtful first.

    A suspect is known by its position in this order.
    """

    def __init__(self, basis: Basis) -> None:
        #: The corpus that was audited.
        self.corpus = basis.corpus
        self._basis = basis
        self._findings = basis.findings
        self.n_findings = len(basis.findings)
        self._kinds = np.array([KINDS.index(f.kind) for f in basis.findings], dtype=int)
        found = np.array([finding.row for finding in basis.findings], dtype=int)
        by_doubt = np.argsort(-basis.evidence.scores, kind="stable")
        #: The document at each position.
        self.rows = np.append(found, by_doubt[~np.isin(by_doubt, found)])
        # A copy's other half, and for any other suspect the document itself.
        self._partners = self.rows.copy()
        for position, finding in enumerate(basis.findings):
            if finding.kind in COPIES:
                self._partners[position] = finding.company[1]

    def suspect(self, position: int) -> Finding:
        """Return the case against the document at a position."""
        if position < self.n_findings:
            return self._findings[position]
        basis = self._basis
        row = int(self.rows[position])
        return doubtful_label(basis.corpus, row, basis.evidence, self._terms)

    def positions_of(self, row: int) -> Ints:
        """Return all of a document's positions. It has at least one."""
        return np.flatnonzero(self.rows == row)

    def rivals(self, row: int) -> list[str]:
        """Return the other categories that a document might belong in, best first."""
        names = self.corpus.categories
        return [names[column] for column in self._basis.evidence.rivals(row)]

    def waiting(self, positions: Ints, ledger: Ledger) -> Bools:
        """Tell which suspects nobody has seen. A copy that is left alone is none."""
        unseen = ledger.standing[self.rows[positions]] == Standing.UNDECIDED
        return np.asarray(unseen & ~ledger.dropped[self._partners[positions]])

    def listed(self, name: str, ledger: Ledger) -> Ints:
        """Return the positions in one of `LISTS`."""
        findings = np.arange(self.n_findings)
        if name == FINDINGS:
            return findings
        if name == UNDECIDED:
            return findings[self.waiting(findings, ledger)]
        if name == REST:
            return np.arange(self.n_findings, len(self.rows))
        if name in REVISITS:
            positions = np.flatnonzero(ledger.standing[self.rows] == REVISITS[name])
            return self.first_of_each(positions)
        return np.flatnonzero(self._kinds == KINDS.index(name))

    def first_of_each(self, positions: Ints) -> Ints:
        """Keep each document's first position."""
        _, first = np.unique(self.rows[positions], return_index=True)
        return positions[np.sort(first)]

    def matches(self, query: str) -> Bools:
        """Tell which suspects a query names: by kind or label, or else by text."""
        corpus = self.corpus
        wanted = query.strip().casefold()
        named = [name for name in corpus.categories if wanted in name.casefold()]
        exact = [name for name in named if name.casefold() == wanted]
        labels = set(exact or named)
        kinds = [] if exact else [kind for kind in KINDS if wanted in kind]
        if not (labels or kinds):
            return np.isin(self.rows, matching(corpus, query, np.arange(len(corpus))))
        columns = [corpus.categories.index(name) for name in labels]
        hit = np.isin(self.rows, corpus.indicator[:, columns].indices)
        hit[: self.n_findings] = [
            finding.kind in kinds or bool({finding.label, finding.suggested} & labels)
            for finding in self._findings
        ]
        return hit

    @cached_property
    def _terms(self) -> Terms:
        corpus = self.corpus
        return Terms(corpus, corpus.units, self._basis.evidence.margins.shapes)
