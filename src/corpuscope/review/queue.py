"""The order in which documents come up for review."""

from functools import cached_property, lru_cache

import numpy as np
import pandas as pd

from corpuscope.corpus.passages import matching
from corpuscope.corpus.strata import Strata
from corpuscope.findings.basis import Basis
from corpuscope.findings.finding import (
    COPIES,
    KINDS,
    MISLABELLED,
    SPOT,
    SUBGROUP,
    Finding,
)
from corpuscope.findings.sources import suspects_by, with_confirmed
from corpuscope.findings.survey import Survey
from corpuscope.findings.terms import Terms
from corpuscope.findings.wrong import doubtful_label, resuggested
from corpuscope.review.advice import Adviser
from corpuscope.review.duplicates import Duplicates
from corpuscope.review.ledger import Ledger, Standing
from corpuscope.review.log import Log
from corpuscope.review.ranking import Ranker, Ranking
from corpuscope.review.regrouping import Regrouping
from corpuscope.review.spot import Estimate, draw_in_force, estimate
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
        self._surveyed: tuple[Ledger, int, Survey] | None = None
        self._regrouping = Regrouping(basis, self._ranker.suspects, log.ledger)
        self._duplicates = Duplicates(basis, log.ledger)
        # Which of those sets is at each position, or -1.
        self._set_at = np.full(len(self.rows), -1, dtype=np.int32)
        positions = self._duplicates.positions
        self._set_at[positions] = np.arange(len(positions))
        self._matched: tuple[Ledger, int, str, Bools] | None = None
        # A query is asked again after each decision, and texts do not change.
        self._with_words = lru_cache(1)(self._search_texts)

    @property
    def duplicates(self) -> Duplicates:
        """What the decisions have made of the sets of copies."""
        if self._duplicates.ledger is not self._log.ledger:
            self._duplicates = Duplicates(self.basis, self._log.ledger)
        return self._duplicates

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
        ledger = self._log.ledger
        if self._surveyed is None or self._surveyed[:2] != (ledger, ledger.revision):
            survey = Survey(
                self.basis,
                ledger.relabelled(),
                self.regrouping.heirs,
                findings=[*map(self.audited, self.listed(UNDECIDED).tolist())],
                groups=[*map(self.audited, self.listed(SUBGROUP).tolist())],
                is_decided=ledger.standing != Standing.UNDECIDED,
                is_dropped=ledger.dropped.copy(),
            )
            self._surveyed = ledger, ledger.revision, survey
        return self._surveyed[2]

    def by(self, strata: Strata) -> pd.DataFrame:
        """Count each group's suspects before the review, and its confirmed errors."""
        is_read = np.zeros(len(self.corpus), dtype=bool)
        is_read[self.checked()] = True
        before = suspects_by(self.basis, strata)
        return with_confirmed(before, strata, is_read, self.errors())

    def audited(self, position: int) -> Finding:
        """Return the audit's case against a position, in today's categories."""
        finding = self._case_at(position)
        if finding.kind in COPIES:
            return self.duplicates.finding(position)
        return self.regrouping.restated(finding, position)

    def suspect(self, position: int) -> Finding:
        """Return the same with the score and the suggestion that decisions taught."""
        ranking, adviser = self._lessons()
        score = ranking.scores[position]
        finding = self.audited(position)._replace(score=score)
        is_raised = ranking.raised[position]
        if not (is_raised or finding.kind in MISLABELLED):
            return finding
        label = adviser.advise(finding.row) or finding.suggested
        if not is_raised and label == finding.suggested:
            return finding
        # The reason's words come from the audit's own category, whatever its name now.
        away = self._case_at(position).label
        finding = resuggested(self.corpus, finding, label, away, self._terms)
        return finding._replace(reason=f"{LEARNT} {finding.reason}")

    def drawn(self, row: int) -> Finding:
        """Return a document of a spot check, with nothing to sway the verdict."""
        label = next(iter(self._log.ledger.given(row)), None)
        return Finding(row, label, SPOT, np.nan, None, DRAWN)

    def checked(self) -> Ints:
        """Return the read documents that had a label to be wrong, in order."""
        ledger = self._log.ledger
        rows = ledger.read_in_order()
        return np.asarray(rows[ledger.corpus.is_labelled[rows]])

    def errors(self) -> Bools:
        """Tell which documents a reader found wrong. To drop a copy finds no error."""
        ledger = self._log.ledger
        is_error = ledger.rejected & ledger.corpus.is_labelled
        copies = self.duplicates.rows
        is_error[copies[ledger.dropped[copies]]] = False
        return np.asarray(is_error)

    def worked_through(self) -> Ints:
        """Return `checked` without the spot checks, which say nothing of the queue."""
        rows = self.checked()
        for draw in self._log.draws:
            rows = rows[~np.isin(rows, draw.rows)]
        return rows

    def errors_found(self) -> Ints:
        """Count the errors so far after each of `worked_through`."""
        return np.cumsum(self.errors()[self.worked_through()])

    def estimate(self) -> Estimate | None:
        """Return what the spot checks say, if there is one."""
        log = self._log
        if not log.draws:
            return None
        return estimate(draw_in_force(log.draws, log.ledger), log.ledger, self.errors())

    def precedents(self, position: int) -> tuple[int, int]:
        """Count the read suspects of one label and question, and the changed."""
        suspects = self._ranker.suspects
        ledger = self._log.ledger
        decided = np.flatnonzero(ledger.reading[self.rows] == Standing.DECIDED)
        same_label = suspects.labels[decided] == suspects.labels[position]
        same_question = suspects.questions[decided] == suspects.questions[position]
        alike = self.rows[decided[same_label & same_question]]
        return len(alike), int(ledger.rejected[alike].sum())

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
        """Tell which suspects need a decision."""
        standing = self._log.ledger.standing[self.rows[positions]]
        is_waiting = np.asarray(standing == Standing.UNDECIDED)
        sets = self._set_at[positions]
        is_waiting[sets >= 0] = self.duplicates.are_open()[sets[sets >= 0]]
        return is_waiting

    def unread(self, positions: Ints) -> Bools:
        """Tell which suspects no person has seen, whatever was decided on them."""
        reading = self._log.ledger.reading[self.rows[positions]]
        return np.asarray(reading == Standing.UNDECIDED)

    def in_question(self, positions: Ints) -> Ints:
        """Return the documents to decide on. In a set of copies, that may change."""
        rows = self.rows[positions]
        sets = self._set_at[positions]
        rows[sets >= 0] = self.duplicates.in_question()[sets[sets >= 0]]
        return np.asarray(rows)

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
            draws = self._log.draws
            return self._first_position[draws[-1].rows] if draws else findings[:0]
        if name in REVISITS:
            standing = self._log.ledger.standing[self.rows]
            found = np.flatnonzero(standing == REVISITS[name])
            return first_of_each(found, self.rows[found])
        return np.flatnonzero((self._kinds == KINDS.index(name)) & ~is_moot)

    def matches(self, query: str) -> Bools:
        """Tell which suspects a query names: by kind or label, or else by text."""
        ledger = self._log.ledger
        asked = ledger, ledger.revision, query
        if self._matched is None or self._matched[:3] != asked:
            self._matched = *asked, self._search(query)
        return self._matched[3]

    def _search(self, query: str) -> Bools:
        ledger = self._log.ledger
        wanted = query.strip().casefold()
        heirs = self.regrouping.heirs
        named = [
            name for name in {*heirs, *ledger.names()} if wanted in name.casefold()
        ]
        exact = [name for name in named if name.casefold() == wanted]
        kinds = [] if exact else [at for at, own in enumerate(KINDS) if wanted in own]
        if not (named or kinds):
            return self._with_words(query)
        meant = set(exact or named)
        columns = [column for column, heir in enumerate(heirs) if heir in meant]
        was_given = np.zeros(len(self.corpus), dtype=bool)
        was_given[self.corpus.indicator[:, columns].indices] = True
        has_now = np.zeros(len(self.corpus), dtype=bool)
        for name in meant:
            has_now[ledger.members(name)] = True
        hit = was_given[self.rows]
        # A finding is about one of its document's labels, and not about the others.
        is_about = np.isin(self._named_columns, columns).any(axis=1)
        hit[: self.n_findings] = is_about | np.isin(self._kinds, kinds)
        return np.asarray(hit | (has_now & ~was_given)[self.rows])

    def _search_texts(self, query: str) -> Bools:
        everything = np.arange(len(self.corpus))
        return np.isin(self.rows, matching(self.corpus, query, everything))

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
    def _named_columns(self) -> Ints:
        """Each finding's label and suggestion, or -1 for none."""
        names = [name for f in self._findings for name in (f.label, f.suggested)]
        categories = pd.Index(self.corpus.categories, dtype=object)
        return np.asarray(
            categories.get_indexer(pd.Index(names, object)).reshape(-1, 2)
        )

    @cached_property
    def _terms(self) -> Terms:
        return Terms(self.corpus, self.basis.evidence.margins.shapes)


def first_of_each(positions: Ints, rows: Ints) -> Ints:
    """Keep the first of each document's positions, given the row at each."""
    _, first = np.unique(rows, return_index=True)
    return positions[np.sort(first)]
