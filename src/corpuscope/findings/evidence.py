"""Each document's support for its own labels and for their nearest rivals."""

import numpy as np
from scipy.special import expit

from corpuscope.category.scores import score
from corpuscope.findings.margins import Margins

# A model that often fails on its category must be surer before it accuses: for each
# unit of F1 that it lacks to be reliable, by this much of margin.
_RELIABLE_F1 = 0.7
_CAUTION = 4
# Proposing a label harms less than accusing one, so it needs less caution.
_PROPOSING_CAUTION = 0.25
# The plain model has seen the wrong labels, so its rejecting one counts double.
_PLAIN_REJECTION = 2
# Which label is the right one is better told by the model that saw trusted labels only.
_TRUSTED_VOTE = 2


class Evidence:
    """Margins turned into scores. Arrays have an entry for each of the margins'.

    Attributes
    ----------
    f1 : ndarray
        For each category, out of fold. NaN if it was not judged.
    doubt : ndarray
        From 0 to 1, that a label of the document's own is wrong.
    support : ndarray
        From 0 to 1, that the category applies.
    scores : ndarray
        For each document, the doubt about its most doubtful label.
    suggestion : ndarray
        For each document, a category that could replace its only label, or -1.
    """

    def __init__(self, margins: Margins, n_categories: int) -> None:
        self.margins = margins
        self.f1 = np.full(n_categories, np.nan)
        for category, part in margins.by_category():
            self.f1[category] = score(margins.own[part], margins.plain[part] > 0).f1
        caution = _CAUTION * np.maximum(_RELIABLE_F1 - self.f1[margins.category], 0)

        rejection = np.maximum(margins.deficit(margins.plain), 0)
        against = margins.deficit(margins.trusting) + _PLAIN_REJECTION * rejection
        # One label among many need describe only a part of its document.
        against -= np.log(np.maximum(margins.n_labels[margins.row], 1))
        self.doubt = np.where(margins.own, expit(against - caution), 0)
        both = margins.plain + margins.trusting
        self.support = expit(both - _PROPOSING_CAUTION * caution)
        self.scores = np.zeros(len(margins.n_labels))
        np.maximum.at(self.scores, margins.row, self.doubt)

        self._fit = margins.plain + _TRUSTED_VOTE * margins.trusting
        best_fit, rival = margins.best_rival(self._fit)
        self.suggestion = np.where((best_fit > 0) & (margins.n_labels == 1), rival, -1)

    def rivals(self, row: int) -> list[int]:
        """Return the other categories that a document was tried in, best first."""
        margins = self.margins
        entries = np.flatnonzero((margins.row == row) & ~margins.own)
        ranked = entries[np.argsort(-self._fit[entries], kind="stable")]
        return [int(category) for category in margins.category[ranked]]

    def most_doubted(self, row: int) -> int | None:
        """Return a document's most doubtful category, if any of its own was judged."""
        margins = self.margins
        entries = np.flatnonzero((margins.row == row) & margins.own)
        if not len(entries):
            return None
        return int(margins.category[entries[self.doubt[entries].argmax()]])
