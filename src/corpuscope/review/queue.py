"""The order in which documents come up for review."""

from functools import cached_property

import numpy as np
import pandas as pd

from corpuscope.corpus.passages import matching
from corpuscope.corpus.strata import Strata
from corpuscope.findings.basis import Basis
from corpuscope.findings.finding import BATCH, COPIES, KINDS, SPOT, WRONG, Finding
from corpuscope.findings.sources import with_confirmed
from corpuscope.findings.survey import Survey
from corpuscope.findings.terms import Terms
from corpuscope.findings.wrong import doubtful_label, resuggested
from corpuscope.review.advice import Adviser
from corpuscope.review.ledger import Ledger, Standing
from corpuscope.review.log import Log
from corpuscope.review.ranking import Ranker, Ranking
from corpuscope.review.regrouping import Regrouping
from corpuscope.review.spot import Estimate, estimate
from corpuscope.review.wording import DRAWN, LEARNT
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
LISTS = (FINDINGS, UNDECIDED, *REVISITS, *KINDS, REST, SPOT)


class Queue:
    """The findings, worst first, and then all other documents, most doubtful first.

    A suspect is known by its position in that order, which is the audit's. `ranking`
    gives the order that the decisions have taught.
    """

    def __init__(self, basis: Basis, log: Log) -> None:
        self.basis = basis
        #: The corpus that was audited.
        self.corpus = basis.corpus
        self._log = log
        self._findings = basis.findings
        self.n_findings = len(basis.findings)
        self._kinds = np.array([KINDS.index(f.kind) for f in basis.findings], dtype=int)
        self._ranker = Ranker(basis)
        #: The document at each position.
        self.rows = self._ranker.suspects.rows
        self._learnt: tuple[Ledger, int, Ranking, Adviser] | None = None
        self._survey: Survey | None = None
        self._regrouping = Regrouping(basis, self._ranker.suspects, log.ledger)
        # A pair's other half, and for any other suspect the document itself.
        self._partners = self.rows.copy()
        self._is_copy = np.zeros(len(self.corpus), dtype=bool)
        for position, finding in enumerate(basis.findings):
            if finding.kind in COPIES:
                self._is_copy[list(finding.company)] = True
                if len(finding.company) == 2:
                    self._partners[position] = finding.company[1]

    @property
    def ranking(self) -> Ranking:
        """The order and the scores after the decisions so far."""
        return self._lessons()[0]

    @property
    def regrouping(self) -> Regrouping:
        """What merges and splits have made of the audit."""
        if not self._regrouping.is_of(ledger := self._log.ledger):
            self._regrouping = Regrouping(self.basis, self._ranker.suspects, ledger)
        return self._regrouping

    @property
    def survey(self) -> Survey:
        """What the audit says of the whole collection, with today's labels."""
        corpus = self._log.ledger.relabelled()
        if self._survey is None or self._survey.corpus is not corpus:
            findings = [self.audited(at) for at in self.listed(FINDINGS).tolist()]
            self._survey = Survey(self.basis, corpus, self.regrouping.heirs, findings)
        return self._survey

    def by(self, strata: Strata) -> pd.DataFrame:
        """Count the suspects and the confirmed errors in each group."""
        is_read = np.zeros(len(self.corpus), dtype=bool)
        is_read[self.checked()] = True
        return with_confirmed(self.survey.by(strata), strata, is_read, self.errors())

    def audited(self, position: int) -> Finding:
        """Return the audit's case against a position, in today's categories."""
        return self.regrouping.restated(self._case_at(position), position)

    def suspect(self, position: int) -> Finding:
        """Return the same with the score and the suggestion that decisions taught."""
        ranking, adviser = self._lessons()
        score = ranking.scores[position]
        finding = self.audited(position)._replace(score=score)
        is_raised = ranking.raised[position]
        if not (is_raised or finding.kind in (WRONG, BATCH)):
            return finding
        label = adviser.advise(finding.row) or finding.suggested
        if not is_raised and label == finding.suggested:
            return finding
        # The reason's words come from the audit's own category, whatever its name now.
        away = self._case_at(position).label
        finding = resuggested(self.corpus, finding, label, away, self._terms)
        return finding._replace(reason=f"{LEARNT} {finding.reason}")

    def drawn(self, row: int) -> Finding:
        """Return a document of a spot check, with no suggestion to sway the verdict."""
        finding = doubtful_label(self.corpus, row, self.basis.evidence, self._terms)
        label = finding.label and self._log.ledger.heir(finding.label, row)
        return Finding(row, label, SPOT, finding.score, None, DRAWN)

    def checked(self) -> Ints:
        """Return the decided documents that had a label to be wrong, in order."""
        ledger = self._log.ledger
        rows = ledger.decided_in_order()
        return np.asarray(rows[ledger.corpus.is_labelled[rows]])

    def errors(self) -> Bools:
        """Tell which documents were found wrong. To drop a copy finds no error."""
        ledger = self._log.ledger
        is_spare = ledger.dropped & self._is_copy
        return np.asarray(ledger.changed & ledger.corpus.is_labelled & ~is_spare)

    def errors_found(self) -> Ints:
        """Count the errors so far after each checked document, in order."""
        return np.cumsum(self.errors()[self.checked()])

    def estimate(self) -> Estimate | None:
        """Return what the latest spot check says, if there is one."""
        log = self._log
        return log.draw and estimate(log.draw, log.ledger, self.errors())

    def precedents(self, position: int) -> tuple[int, int]:
        """Count the decided suspects of one label and question, and the changed."""
        suspects = self._ranker.suspects
        ledger = self._log.ledger
        decided = np.flatnonzero(ledger.standing[self.rows] == Standing.DECIDED)
        same_label = suspects.labels[decided] == suspects.labels[position]
        same_question = suspects.questions[decided] == suspects.questions[position]
        alike = self.rows[decided[same_label & same_question]]
        return len(alike), int(ledger.changed[alike].sum())

    def positions_of(self, row: int) -> Ints:
        """Return all of a document's positions. It has at least one."""
        return np.flatnonzero(self.rows == row)

    def rivals(self, row: int) -> list[str]:
        """Return the other categories that a document might belong in, best first."""
        heirs = self.regrouping.heirs
        names = dict.fromkeys(heirs[c] for c in self.basis.evidence.rivals(row))
        own = {heirs[self.corpus.categories.index(c)] for c in self.corpus.labels[row]}
        return [name for name in names if name not in own]

    def waiting(self, positions: Ints) -> Bools:
        """Tell which suspects nobody has seen. A copy that is left alone is none."""
        ledger = self._log.ledger
        unseen = ledger.standing[self.rows[positions]] == Standing.UNDECIDED
        return np.asarray(unseen & ~ledger.dropped[self._partners[positions]])

    def listed(self, name: str) -> Ints:
        """Return the positions in one of `LISTS`, as the audit or the draw has them."""
        is_moot = self.regrouping.is_moot[: self.n_findings]
        findings = np.flatnonzero(~is_moot)
        if name == FINDINGS:
            return findings
        if name == UNDECIDED:
            return findings[self.waiting(findings)]
        if name == REST:
            rest = np.arange(self.n_findings, len(self.rows))
            return np.append(rest, np.flatnonzero(is_moot))
        if name == SPOT:
            draw = self._log.draw
            return findings[:0] if draw is None else self._first_position[draw.rows]
        if name in REVISITS:
            standing = self._log.ledger.standing[self.rows]
            return self.first_of_each(np.flatnonzero(standing == REVISITS[name]))
        return np.flatnonzero((self._kinds == KINDS.index(name)) & ~is_moot)

    def first_of_each(self, positions: Ints) -> Ints:
        """Keep each document's first position."""
        _, first = np.unique(self.rows[positions], return_index=True)
        return positions[np.sort(first)]

    def matches(self, query: str) -> Bools:
        """Tell which suspects a query names: by kind or label, or else by text."""
        corpus = self.corpus
        wanted = query.strip().casefold()
        heirs = self.regrouping.heirs
        named = [name for name in heirs if wanted in name.casefold()]
        exact = [name for name in named if name.casefold() == wanted]
        meant = set(exact or named)
        columns = [column for column, heir in enumerate(heirs) if heir in meant]
        labels = {corpus.categories[column] for column in columns}
        kinds = [] if exact else [kind for kind in KINDS if wanted in kind]
        if not (labels or kinds):
            return np.isin(self.rows, matching(corpus, query, np.arange(len(corpus))))
        hit = np.isin(self.rows, corpus.indicator[:, columns].indices)
        hit[: self.n_findings] = [
            finding.kind in kinds or bool({finding.label, finding.suggested} & labels)
            for finding in self._findings
        ]
        return hit

    def _case_at(self, position: int) -> Finding:
        if position < self.n_findings:
            return self._findings[position]
        row = int(self.rows[position])
        return doubtful_label(self.corpus, row, self.basis.evidence, self._terms)

    def _lessons(self) -> tuple[Ranking, Adviser]:
        ledger = self._log.ledger
        if self._learnt is None or self._learnt[:2] != (ledger, ledger.revision):
            ranking = self._ranker.rank(ledger, self.regrouping.is_moot)
            self._learnt = ledger, ledger.revision, ranking, Adviser(self.basis, ledger)
        return self._learnt[2:]

    @cached_property
    def _first_position(self) -> Ints:
        return np.asarray(np.unique(self.rows, return_index=True)[1])

    @cached_property
    def _terms(self) -> Terms:
        return Terms(self.corpus, self.basis.evidence.margins.shapes)
