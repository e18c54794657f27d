"""The suspects in the audit's order, and in the one that decisions teach."""

from typing import NamedTuple

import numpy as np

from corpuscope.findings.basis import Basis
from corpuscope.findings.finding import DOUBTFUL, KINDS, MISLABELLED, WRONG
from corpuscope.findings.wrong import REPORTED_DOUBT
from corpuscope.review.ledger import Ledger
from corpuscope.review.lessons import Learner, Suspects
from corpuscope.utils.typing import Bools, Floats, Ints

# These keep a key press quick in any corpus. Beyond the findings, so many of the most
# doubtful documents are ranked anew, from so many of the latest readings.
_MOST_RANKED = 10_000
_MOST_LEARNT = 2000
_ASKS_IF_WRONG = (*MISLABELLED, DOUBTFUL)


class Ranking(NamedTuple):
    """The queue as some decisions leave it."""

    #: All positions, the first to be read first.
    order: Ints
    #: By position.
    scores: Floats
    #: Which positions the audit did not report, and the decisions would.
    raised: Bools


class Ranker:
    """Ranks the findings and the other documents, known by the audit's order."""

    def __init__(self, basis: Basis) -> None:
        self.suspects = _suspects_of(basis)
        self._n_findings = len(basis.findings)
        n_ranked = min(self._n_findings + _MOST_RANKED, len(self.suspects.rows))
        self._learner = Learner(self.suspects, basis.units, n_ranked)

    def rank(self, ledger: Ledger, is_moot: Bools) -> Ranking:
        """Put the findings and what decisions raise to them first, the moot last."""
        rows = self.suspects.rows
        order = np.arange(len(rows))
        scores = self.suspects.scores.copy()
        raised = np.zeros(len(order), dtype=bool)
        teaches = np.zeros(len(ledger.corpus), dtype=bool)
        teaches[ledger.read_in_order()[-_MOST_LEARNT:]] = True
        if len(decided := np.flatnonzero(teaches[rows] & ~is_moot)):
            learnt = self._learner.scores(decided, ledger.rejected[rows[decided]])
            n_ranked = len(learnt)
            scores[:n_ranked] = learnt
            raised[self._n_findings :] = scores[self._n_findings :] > REPORTED_DOUBT
            comes_first = (order < self._n_findings) | raised
            order[:n_ranked] = np.lexsort((-learnt, ~comes_first[:n_ranked]))
        scores[is_moot] = 0
        order = np.append(order[~is_moot[order]], np.flatnonzero(is_moot))
        return Ranking(order, scores, raised & ~is_moot)


def _suspects_of(basis: Basis) -> Suspects:
    """List the findings, and after them all other documents."""
    evidence = basis.evidence
    findings = basis.findings
    column = {name: at for at, name in enumerate(basis.corpus.categories)}
    found = np.array([f.row for f in findings], dtype=int)
    by_doubt = np.argsort(-evidence.scores, kind="stable")
    rest = by_doubt[~np.isin(by_doubt, found)]
    rows = np.append(found, rest)
    questions = np.full(len(rows), KINDS.index(WRONG))
    labels = evidence.most_doubted[rows]
    rivals = evidence.rival[rows]
    for position, finding in enumerate(findings):
        labels[position] = column.get(finding.label or "", -1)
        if finding.kind not in _ASKS_IF_WRONG:
            questions[position] = KINDS.index(finding.kind)
            rivals[position] = column.get(finding.suggested or "", -1)
    scores = np.append([f.score for f in findings], evidence.scores[rest])
    return Suspects(rows, scores, questions, labels, rivals)
