"""The model that ranks the remaining suspects by the readers' decisions.

Each decision says whether a suspect needed a change. A logistic model takes the audit's
score as a fixed offset, and learns a correction from the decided suspects alone. Its
features are the kind of finding, the label, the label with its rival, and the words.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import optimize, sparse
from scipy.special import expit, logit

from corpuscope.category.suggester import Corrections
from corpuscope.findings.audit_result import AuditResult
from corpuscope.findings.detectors.wrong_labels import REPORTED_DOUBT
from corpuscope.findings.finding import DOUBTFUL, KINDS, MISLABELLED, WRONG
from corpuscope.review.ledger import Ledger
from corpuscope.utils.matrices import entry_rows, used_columns
from corpuscope.utils.typing import Bools, Floats, Ints, Matrix

# These three limits keep a key press quick in any corpus.
_MOST_RANKED = 10_000  # The most doubtful documents beyond the findings.
_MOST_LEARNT = 2000  # The latest readings, for the ranking.
_MOST_CORRECTIONS = 500  # The latest corrections, for the suggestions.

# The audit's scores are made to rank, and overstate the odds. So their log odds are
# multiplied by this.
_SHRINKAGE = 0.5
# The prior standard deviation of the words' weights, where that of the others is one.
# Two similar documents share only a part of their words, but all of their label.
_WORD_SPREAD = 4
_SUREST = 1e-9  # A score of 0 or 1 has no logit.
# Features are hashed into this many weights, so that they need no dictionary. Both are
# primes, and so large that the few in use seldom collide.
_WORD_SLOTS = 1_048_573
_LABEL_SLOTS = 32_749
_TOLERANCE = 0.03  # Of the gradient, for each suspect. Only the order matters.
_ASKS_IF_WRONG = (*MISLABELLED, DOUBTFUL)


class Suspects(NamedTuple):
    """The findings, and then all other documents, in the audit's order.

    A suspect is known by its position here. A category of -1 means none.
    """

    rows: Ints
    scores: Floats
    #: The position in `KINDS`. All that doubt a label count as "wrong label".
    questions: Ints
    labels: Ints
    rivals: Ints


class Ranking(NamedTuple):
    """The order of the queue after some decisions."""

    #: All positions, the first to be read first.
    order: Ints
    #: By position.
    scores: Floats
    #: Which positions the audit did not report, and the decisions would.
    raised: Bools


class Ranker:
    """Ranks an audit's suspects by what was decided on others."""

    def __init__(self, audit: AuditResult) -> None:
        self.suspects = _suspects_of(audit)
        self._units = audit.evidence.units
        self._n_findings = len(audit.findings)
        self._n_ranked = min(self._n_findings + _MOST_RANKED, len(self.suspects.rows))

    def rank(self, ledger: Ledger, is_obsolete: Bools) -> Ranking:
        """Put findings and raised suspects first, and obsolete findings last."""
        rows = self.suspects.rows
        order = np.arange(len(rows))
        scores = self.suspects.scores.copy()
        raised = np.zeros(len(order), dtype=bool)
        is_read = np.zeros(len(ledger.corpus), dtype=bool)
        is_read[ledger.read_in_order()[-_MOST_LEARNT:]] = True
        if len(decided := np.flatnonzero(is_read[rows] & ~is_obsolete)):
            learnt = self._scores(decided, ledger.rejected[rows[decided]])
            n_ranked = self._n_ranked
            scores[:n_ranked] = learnt
            raised[self._n_findings :] = scores[self._n_findings :] > REPORTED_DOUBT
            comes_first = (order < self._n_findings) | raised
            order[:n_ranked] = np.lexsort((-learnt, ~comes_first[:n_ranked]))
        scores[is_obsolete] = 0
        order = np.append(order[~is_obsolete[order]], np.flatnonzero(is_obsolete))
        return Ranking(order, scores, raised & ~is_obsolete)

    def _scores(self, decided: Ints, confirmed: Bools) -> Floats:
        """Learn from some suspects, of which the confirmed ones needed a change."""
        features, offsets = self._ranked
        examples, slots = used_columns(self._features(decided))
        weights = np.zeros(features.shape[1])
        weights[slots] = fit_correction(examples, self._offsets(decided), confirmed)
        return np.asarray(expit((offsets + features @ weights) / _SHRINKAGE))

    @cached_property
    def _ranked(self) -> tuple[Matrix, Floats]:
        positions = np.arange(self._n_ranked)
        return self._features(positions), self._offsets(positions)

    def _offsets(self, positions: Ints) -> Floats:
        scores = np.clip(self.suspects.scores[positions], _SUREST, 1 - _SUREST)
        return np.asarray(_SHRINKAGE * logit(scores))

    def _features(self, positions: Ints) -> Matrix:
        suspects = self.suspects
        n_labels = max(suspects.labels.max(), suspects.rivals.max()) + 2
        question = suspects.questions[positions]
        label = question * n_labels + suspects.labels[positions] + 1
        pair = label * n_labels + suspects.rivals[positions] + 1
        words = sparse.csr_matrix(self._units[suspects.rows[positions]])
        crossed = label[entry_rows(words)] * words.shape[1] + words.indices
        ones = np.ones(len(positions))
        one_each = np.arange(len(positions) + 1)
        blocks = [
            _hashed(ones, code, one_each, _LABEL_SLOTS)
            for code in (question, label, pair)
        ]
        spread = _WORD_SPREAD * words.data
        blocks.append(_hashed(spread, crossed, words.indptr, _WORD_SLOTS))
        return sparse.hstack(blocks, format="csr")


def corrections_in(ledger: Ledger, audit: AuditResult) -> Corrections:
    """Return the latest documents whose one label a reader replaced by another."""
    renamed = [ledger.current_name(name) for name in audit.corpus.categories]
    names = list(dict.fromkeys([*renamed, *ledger.names()]))
    column = {name: at for at, name in enumerate(names)}
    read = ledger.read_in_order()
    swaps = []
    for row in read[ledger.rejected[read]][-_MOST_CORRECTIONS:].tolist():
        after = ledger.verdicts[row] or ()
        # A label may have lost all its documents to a step that was unread.
        if len(after) == len(ledger.given(row)) == 1 and after[0] in column:
            swaps.append((row, column[after[0]]))
    rows, chosen = np.array(swaps, dtype=int).reshape(-1, 2).T
    columns = np.array([column[name] for name in renamed], dtype=int)
    return Corrections(rows, audit.evidence.units[rows], names, chosen, columns)


def fit_correction(features: Matrix, offsets: Floats, truth: Bools) -> Floats:
    """Return the weights of a ridge-penalised logistic model with an offset."""
    transposed = features.T

    def loss(weights: Floats) -> tuple[float, Floats]:
        log_odds = offsets + features @ weights
        misfit = np.logaddexp(0, log_odds).sum() - log_odds[truth].sum()
        gradient = transposed @ (expit(log_odds) - truth) + weights
        return misfit + weights @ weights / 2, gradient

    def curvature(weights: Floats, direction: Floats) -> Floats:
        chances = expit(offsets + features @ weights)
        variances = chances * (1 - chances)
        return np.asarray(transposed @ (variances * (features @ direction)) + direction)

    # Independent parts of a gradient, or of a step, add up as their squares do.
    scale = np.sqrt(len(truth))
    found = optimize.minimize(
        loss,
        np.zeros(features.shape[1]),
        method="trust-ncg",
        jac=True,
        hessp=curvature,
        options={"gtol": _TOLERANCE * scale, "initial_trust_radius": scale},
    )
    return np.asarray(found.x)


def _hashed(values: Floats, codes: Ints, ends: Ints, width: int) -> Matrix:
    return sparse.csr_matrix((values, codes % width, ends), (len(ends) - 1, width))


def _suspects_of(audit: AuditResult) -> Suspects:
    """List the findings, and after them all other documents."""
    evidence = audit.evidence
    findings = audit.findings
    column = {name: at for at, name in enumerate(audit.corpus.categories)}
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
