"""What decisions teach about the suspects that are left.

Each says whether a suspect needed a change. A logistic model keeps the audit's score
as a fixed start, and learns a correction from the decided suspects alone: for a kind
of finding, a label, a label with its rival, and a document's words under its label.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import optimize, sparse
from scipy.special import expit, logit

from corpuscope.utils.matrices import entry_rows, used_columns
from corpuscope.utils.typing import Bools, Floats, Ints, Matrix

# The audit's scores are made to rank, and overstate the odds. This much is believed.
_TRUST = 0.5
# The prior spread of the words' weights, where that of the others is one. Two alike
# documents share only a part of their words, but all of their label.
_WORD_SPREAD = 4
_SUREST = 1e-9  # A score of 0 or 1 has no logit.
# Features share this many weights by remainder, so that they need no dictionary. Both
# are primes, and so large that the few in use seldom meet.
_WORD_SLOTS = 1_048_573
_LABEL_SLOTS = 32_749
_TOLERANCE = 0.03  # Of the gradient, for each suspect. Only the order matters.


class Suspects(NamedTuple):
    """The audit's case against each suspect. Categories are -1 where there is none."""

    rows: Ints
    scores: Floats
    #: Equal for suspects that put the same question.
    questions: Ints
    labels: Ints
    rivals: Ints


class Learner:
    """Scores the first `n_ranked` suspects anew."""

    def __init__(self, suspects: Suspects, units: Matrix, n_ranked: int) -> None:
        self._suspects = suspects
        self._units = units
        self._n_ranked = n_ranked

    def scores(self, decided: Ints, confirmed: Bools) -> Floats:
        """Learn from some suspects, of which the confirmed ones needed a change."""
        ranked, start = self._ranked
        examples, slots = used_columns(self._features(decided))
        weights = np.zeros(ranked.shape[1])
        weights[slots] = fit_correction(examples, self._start(decided), confirmed)
        return np.asarray(expit((start + ranked @ weights) / _TRUST))

    @cached_property
    def _ranked(self) -> tuple[Matrix, Floats]:
        positions = np.arange(self._n_ranked)
        return self._features(positions), self._start(positions)

    def _start(self, positions: Ints) -> Floats:
        scores = np.clip(self._suspects.scores[positions], _SUREST, 1 - _SUREST)
        return np.asarray(_TRUST * logit(scores))

    def _features(self, positions: Ints) -> Matrix:
        suspects = self._suspects
        n_labels = max(suspects.labels.max(), suspects.rivals.max()) + 2
        question = suspects.questions[positions]
        label = question * n_labels + suspects.labels[positions] + 1
        pair = label * n_labels + suspects.rivals[positions] + 1
        words = sparse.csr_matrix(self._units[suspects.rows[positions]])
        crossed = label[entry_rows(words)] * words.shape[1] + words.indices
        ones = np.ones(len(positions))
        one_each = np.arange(len(positions) + 1)
        blocks = [
            _slotted(ones, code, one_each, _LABEL_SLOTS)
            for code in (question, label, pair)
        ]
        spread = _WORD_SPREAD * words.data
        blocks.append(_slotted(spread, crossed, words.indptr, _WORD_SLOTS))
        return sparse.hstack(blocks, format="csr")


def _slotted(values: Floats, codes: Ints, ends: Ints, width: int) -> Matrix:
    return sparse.csr_matrix((values, codes % width, ends), (len(ends) - 1, width))


def fit_correction(features: Matrix, start: Floats, truth: Bools) -> Floats:
    """Return the weights of a ridge-penalised logistic model with an offset."""
    transposed = features.T

    def loss(weights: Floats) -> tuple[float, Floats]:
        log_odds = start + features @ weights
        misfit = np.logaddexp(0, log_odds).sum() - log_odds[truth].sum()
        gradient = transposed @ (expit(log_odds) - truth) + weights
        return misfit + weights @ weights / 2, gradient

    def curvature(weights: Floats, direction: Floats) -> Floats:
        chances = expit(start + features @ weights)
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
