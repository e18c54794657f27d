"""An audit, read after its categories were merged, renamed or split."""

import numpy as np

from corpuscope.findings.basis import Basis
from corpuscope.findings.finding import COPIES, DOUBTFUL, EMPTY, KINDS, Finding
from corpuscope.review.ledger import Ledger
from corpuscope.review.lessons import Suspects
from corpuscope.review.wording import MOOT, now_called
from corpuscope.utils.typing import Bools

# These hold whatever the categories are.
_ABOUT_THE_TEXT = [KINDS.index(kind) for kind in (*COPIES, EMPTY)]


class Regrouping:
    """The names that an audit's categories have now, and the cases that have ended.

    Attributes
    ----------
    heirs : tuple of str
        Today's name for each of the audit's categories.
    is_moot : ndarray
        Which suspects were merged with their rival, or split off their category.
    """

    def __init__(self, basis: Basis, suspects: Suspects, ledger: Ledger) -> None:
        self._ledger = ledger
        self._steps = ledger.regroupings
        self.heirs = tuple(ledger.heir(name) for name in basis.corpus.categories)
        self.is_moot = np.zeros(len(suspects.rows), dtype=bool)
        if self._steps:
            is_about_label = ~np.isin(suspects.questions, _ABOUT_THE_TEXT)
            has_ended = self._has_rival(suspects) | self._is_split_off(suspects)
            self.is_moot = is_about_label & has_ended

    def is_of(self, ledger: Ledger) -> bool:
        """Tell whether a ledger has the merges and splits that this was made from."""
        return ledger is self._ledger and ledger.regroupings == self._steps

    def restated(self, finding: Finding, position: int) -> Finding:
        """Put the finding at a position in today's categories."""
        if not self._steps:
            return finding
        ledger = self._ledger
        row = finding.row
        label = finding.label and ledger.heir(finding.label, row)
        if self.is_moot[position]:
            return Finding(row, label, DOUBTFUL, 0.0, None, MOOT)
        suggested = finding.suggested and ledger.heir(finding.suggested)
        names = {finding.label: label, finding.suggested: suggested}
        remarks = [now_called(old, new) for old, new in names.items() if old != new]
        return finding._replace(
            label=label,
            suggested=None if suggested in ledger.given(row) else suggested,
            reason=" ".join([finding.reason, *remarks]),
        )

    def _has_rival(self, suspects: Suspects) -> Bools:
        """Tell which suspects have their rival among their given labels by now."""
        found = np.zeros(len(suspects.rows), dtype=bool)
        reached = [row for step in self._steps for row in step.rows]
        at = np.flatnonzero(np.isin(suspects.rows, reached) & (suspects.rivals >= 0))
        pairs = zip(suspects.rows[at].tolist(), suspects.rivals[at], strict=True)
        found[at] = [self.heirs[c] in self._ledger.given(row) for row, c in pairs]
        return found

    def _is_split_off(self, suspects: Suspects) -> Bools:
        splits = (step for step in self._steps if step.action == "split")
        return np.isin(suspects.rows, [row for step in splits for row in step.rows])
