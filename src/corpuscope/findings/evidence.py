"""Each document's support for its own labels and for their nearest rivals."""

from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.special import expit
from sklearn.preprocessing import normalize

from corpuscope.category.scores import score
from corpuscope.findings.margins import Margins
from corpuscope.utils.typing import Floats, Matrix

# Models that often fail must be surer before they accuse: for each unit of F1 that
# they lack to be reliable, by this much of margin.
_RELIABLE_F1 = 0.7
_CAUTION = 4
# Proposing a label harms less than accusing one, so it needs less caution.
_PROPOSING_CAUTION = 0.25
# The plain model has seen the wrong labels, so its rejecting one counts double.
_PLAIN_REJECTION = 2
# Which label is the right one is better told by the model that saw trusted labels only.
_TRUSTED_VOTE = 2


def f1_of(margins: Margins, n_categories: int) -> Floats:
    """Return each category's out-of-fold F1; NaN if it was not judged."""
    f1 = np.full(n_categories, np.nan)
    for category, part in margins.by_category():
        f1[category] = score(margins.own[part], margins.plain[part] > 0).f1
    return f1


class Evidence:
    """Margins turned into scores.

    Attributes
    ----------
    f1 : ndarray
        As `f1_of` gives it.
    doubt : ndarray
        For each entry of the margins, from 0 to 1, that its own label is wrong.
    support : ndarray
        For each entry, from 0 to 1, that the category applies.
    scores, most_doubted : ndarray
        For each document, the doubt about its most doubtful label, and that category.
        It is -1 if none of its own was judged.
    rival : ndarray
        For each document, the other category that fits it best, or -1.
    suggestion : ndarray
        The same, where it fits well enough to replace the document's only label.
    """

    def __init__(self, margins: Margins, f1: Floats) -> None:
        self.margins = margins
        self.f1 = f1
        n_labels = margins.n_labels[margins.row]
        caution = _CAUTION * np.maximum(_RELIABLE_F1 - f1[margins.category], 0)

        rejection = np.maximum(margins.pooled_deficit(margins.plain), 0)
        against = margins.pooled_deficit(margins.trusting)
        against += _PLAIN_REJECTION * rejection
        # One label among many need describe only a part of its document.
        against -= np.log(np.maximum(n_labels, 1))
        # Wrong labels lower a category's F1 themselves, so its own caution would hide
        # the noisiest. A sole label has its rivals to go by, and shares the mean.
        sole = margins.own & (n_labels == 1)
        against -= np.where(sole, caution[sole].sum() / max(sole.sum(), 1), caution)
        self.doubt = np.where(margins.own, expit(against), 0)
        both = margins.plain + margins.trusting
        self.support = expit(both - _PROPOSING_CAUTION * caution)
        worst, self.most_doubted = margins.highest(self.doubt, margins.own)
        self.scores = np.maximum(worst, 0)

        self._fit = margins.plain + _TRUSTED_VOTE * margins.trusting
        best_fit, self.rival = margins.best_rival(self._fit)
        replaces = (best_fit > 0) & (margins.n_labels == 1)
        self.suggestion = np.where(replaces, self.rival, -1)

    @cached_property
    def chances(self) -> Matrix:
        """Documents by categories: if its label is wrong, which rival is right."""
        margins = self.margins
        rivals = ~margins.own
        cells = margins.row[rivals], margins.category[rivals]
        shape = len(margins.n_labels), max(len(self.f1), 1)
        odds = sparse.csr_matrix((np.exp(self._fit[rivals]), cells), shape)
        return normalize(odds, "l1")

    def rivals(self, row: int) -> list[int]:
        """Return the other categories that a document was tried in, best first."""
        cells = slice(*self.chances.indptr[row : row + 2])
        order = np.argsort(-self.chances.data[cells], kind="stable")
        return [int(category) for category in self.chances.indices[cells][order]]
