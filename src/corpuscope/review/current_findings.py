"""An audit's findings, as decisions on copies, merges and splits leave them."""

import numpy as np

from corpuscope.findings.audit_result import AuditResult
from corpuscope.findings.detectors.duplicates import restated
from corpuscope.findings.finding import COPIES, DOUBTFUL, EMPTY, KINDS, Finding
from corpuscope.review.ledger import Ledger, Standing
from corpuscope.review.ranking import Suspects
from corpuscope.review.step import SPLIT, agree
from corpuscope.utils.checks import quoted
from corpuscope.utils.typing import Bools, Ints

#: The copy in question, and the reference that it is compared with.
Pair = tuple[int, int]

# These findings hold whatever the categories are.
_ABOUT_THE_TEXT = [KINDS.index(kind) for kind in (*COPIES, EMPTY)]
_OBSOLETE = "The finding on it ended with a merge or a split."


class Duplicates:
    """Which sets of copies are still open, and which copy of each is in question.

    A set whose labels differ is open until they agree, or until each copy that differs
    is decided on. Any other set is open until its suspect is decided on, or is alone.
    """

    def __init__(self, audit: AuditResult, ledger: Ledger) -> None:
        self._ledger = ledger
        self._findings = audit.findings
        sets = {
            at: f.related for at, f in enumerate(audit.findings) if f.kind in COPIES
        }
        #: The sets' positions among the findings.
        self.positions = np.array(list(sets), dtype=int)
        #: The documents of all sets.
        self.rows = np.array([row for own in sets.values() for row in own], dtype=int)
        self._set_of = np.repeat(np.arange(len(sets)), [*map(len, sets.values())])
        pairs = [related[:2] for related in sets.values()]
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
        """Return the finding at a position, about a given pair or the open one."""
        self._catch_up()
        row, reference = (
            pair or self._pairs[self.positions.searchsorted(position)].tolist()
        )
        ledger = self._ledger
        labels = ledger.given(row), ledger.labels(row), ledger.labels(reference)
        return restated(
            ledger.corpus, self._findings[position], row, reference, *labels
        )

    def _catch_up(self) -> None:
        if self._revision == self._ledger.revision:
            return
        is_revised = self._ledger.revised[self.rows] > self._revision
        for at in np.unique(self._set_of[is_revised]).tolist():
            related = self._findings[self.positions[at]].related
            pair = _open_pair(related, self._ledger)
            self._is_open[at] = pair is not None
            self._pairs[at] = pair or related[:2]
        self._revision = self._ledger.revision


def _open_pair(related: tuple[int, ...], ledger: Ledger) -> Pair | None:
    """Return the pair of a set that needs a decision, if any does."""
    suspect, reference, *rest = related
    left = [row for row in (reference, *rest, suspect) if not ledger.dropped[row]]
    decided = [row for row in left if ledger.standing[row] == Standing.DECIDED]
    undecided = [row for row in left if ledger.standing[row] == Standing.UNDECIDED]
    if not undecided:
        return None
    # What someone has decided counts for more than the audit's guess.
    reference = (decided or undecided)[0]
    labels = ledger.labels(reference)
    if others := [row for row in undecided if not agree(ledger.labels(row), labels)]:
        return suspect if suspect in others else others[0], reference
    is_mere_copy = all(agree(ledger.given(row), labels) for row in related)
    if is_mere_copy and suspect in undecided and suspect != reference:
        return suspect, reference
    return None


class Regrouping:
    """The present names of an audit's categories, and its obsolete findings.

    Attributes
    ----------
    current_names : tuple of str
        The present name of each of the audit's categories.
    is_obsolete : ndarray
        Which suspects were merged with their rival, or split off their category.
    """

    def __init__(self, audit: AuditResult, suspects: Suspects, ledger: Ledger) -> None:
        self._ledger = ledger
        self._steps = ledger.regroupings
        self.current_names = tuple(
            ledger.current_name(name) for name in audit.corpus.categories
        )
        self.is_obsolete = np.zeros(len(suspects.rows), dtype=bool)
        if self._steps:
            is_about_label = ~np.isin(suspects.questions, _ABOUT_THE_TEXT)
            has_ended = self._has_rival(suspects) | self._is_split_off(suspects)
            self.is_obsolete = is_about_label & has_ended

    @property
    def outdated(self) -> bool:
        """Whether a merge or a split has been made or undone since."""
        return self._ledger.regroupings != self._steps

    def restated(self, finding: Finding, position: int) -> Finding:
        """Return the finding at a position with the categories' present names."""
        if not self._steps:
            return finding
        ledger = self._ledger
        row = finding.row
        label = finding.label and ledger.current_name(finding.label, row)
        if self.is_obsolete[position]:
            return Finding(row, label, DOUBTFUL, 0.0, None, _OBSOLETE)
        suggested = finding.suggested and ledger.current_name(finding.suggested)
        names = {finding.label: label, finding.suggested: suggested}
        remarks = [
            f"({quoted(old)} is now {quoted(new)}.)"
            for old, new in names.items()
            if old != new
        ]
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
        found[at] = [
            self.current_names[c] in self._ledger.given(row) for row, c in pairs
        ]
        return found

    def _is_split_off(self, suspects: Suspects) -> Bools:
        splits = (step for step in self._steps if step.action is SPLIT)
        return np.isin(suspects.rows, [row for step in splits for row in step.rows])
