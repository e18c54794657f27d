"""A batch's findings, and how often held-out trusted documents would get each kind."""

import difflib
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from corpuscope.category.novelty import known_similarity
from corpuscope.corpus.batches import places_of
from corpuscope.corpus.indexed import IndexedCorpus
from corpuscope.findings import wording
from corpuscope.findings.audit_result import AuditResult
from corpuscope.findings.copies import Twins, find_twins
from corpuscope.findings.finding import (
    EMPTY,
    MISSING,
    TEST_COPY,
    TEST_TWIN,
    TRUSTED_COPY,
    UNFAMILIAR,
    UNKNOWN,
    WRONG,
    Finding,
    first_label,
)
from corpuscope.findings.gate.label_scores import PRIOR, Scored
from corpuscope.utils.matrices import norms
from corpuscope.utils.sampling import sample
from corpuscope.utils.typing import Bools, Ints, Matrix

# Places in the queue. A wrong label has its own, from 0.5 to 1. A document is decided
# on once, so one that must go comes up for that.
_SCORES = {
    UNKNOWN: 1.0,
    TEST_COPY: 1.0,
    TEST_TWIN: 0.45,
    MISSING: 0.4,
    EMPTY: 0.35,
    UNFAMILIAR: 0.3,
    TRUSTED_COPY: 0.2,
}
_UNFAMILIAR_SHARE = 0.01  # Of held-out trusted texts, which sets the limit.
_MOST_HELD = 2000  # Enough to place that limit.
_LEAST_PRIOR = 0.02  # Even a batch that seems clean has its plainest errors listed.
_SAME_SPELLING = 0.8  # difflib's ratio, from which a label is taken for a slip.


class Fault(NamedTuple):
    """One kind of finding in the batch, and its count among some trusted documents."""

    kind: str
    findings: list[Finding]
    n_usual: int
    n_compared: int

    @property
    def rows(self) -> Ints:
        """The documents of the findings."""
        return np.unique(np.array([own.row for own in self.findings], dtype=int))

    @property
    def usual(self) -> float:
        """The share of the trusted documents."""
        return self.n_usual / max(self.n_compared, 1)


class Inspector:
    """Compares a batch with the trusted documents, which follow its rows in `both`.

    Copies share a number in `texts`. Twins and unfamiliar texts are told by `words`,
    and for those the trusted rows that are held out stand in for a clean batch.
    """

    def __init__(
        self,
        audit: AuditResult,
        trusted: IndexedCorpus,
        words: Matrix,
        texts: Ints,
        is_held: Bools,
    ) -> None:
        assert audit.reference is not None
        self._audit = audit
        self._batch = audit.corpus
        self._trusted = trusted
        self._both = both = audit.reference.corpus
        self._words = words
        self._texts = texts
        self._is_new = np.arange(len(both)) < len(audit.corpus)
        self._is_held = is_held & ~self._is_new & ~both.is_test
        self._is_filled = norms(words) > 0

    def are_vouched_for(self) -> Bools:
        """Tell which new documents have a trusted copy with the same labels."""
        n = len(self._batch)
        pairs = list(
            zip(self._texts.tolist(), map(frozenset, self._both.labels), strict=True)
        )
        trusted = set(pairs[n:])
        return np.array([pair in trusted for pair in pairs[:n]])

    def wrong_labels(self, scored: Scored, among: Bools, share: float) -> list[Finding]:
        """Return the labels that are likelier wrong than right, given such a share."""
        prior = min(max(share, _LEAST_PRIOR), 0.5)
        against = scored.scores * prior / PRIOR
        chances = against / (against + (1 - scored.scores) * (1 - prior) / (1 - PRIOR))
        found = []
        for row in np.flatnonzero(among & (chances > 0.5)).tolist():
            label = self._batch.categories[scored.labels[row]]
            is_sole = len(self._batch.labels[row]) == 1
            rival = self._likeliest(row) if is_sole else None
            terms = self._audit.terms.between(row, rival, label)
            reason = wording.wrong_label(label, rival, self._batch.words(terms), 0)
            found.append(Finding(row, label, WRONG, chances[row], rival, reason, terms))
        return found

    def unknown_labels(self) -> Fault:
        """Find the labels that no trusted document has."""
        sizes = self._both.sizes - self._batch.sizes
        known = [
            n for n, size in zip(self._both.categories, sizes, strict=True) if size
        ]
        unknown = set(self._both.categories).difference(known)
        meant = {
            label: difflib.get_close_matches(label, known, 1, _SAME_SPELLING)
            for label in unknown
        }
        findings = []
        for row, labels in enumerate(self._batch.labels):
            for label in filter(unknown.__contains__, labels):
                suggested = next(iter(meant[label]), None) or self._likeliest(row)
                reason = wording.unknown_label(label, suggested, bool(meant[label]))
                score = _SCORES[UNKNOWN]
                findings.append(Finding(row, label, UNKNOWN, score, suggested, reason))
        # Held out, a trusted document would be such a one if it alone has a label.
        is_alone = (self._both.indicator @ (sizes == 1) > 0) & ~self._is_new
        return Fault(UNKNOWN, findings, int(is_alone.sum()), len(self._trusted))

    def others(self) -> Iterator[Fault]:
        """Yield the faults that say nothing of whether a label is right."""
        yield from self._copies()
        yield self._unfamiliar()
        yield self._plain(MISSING, ~self._both.is_labelled, wording.NO_LABEL)
        yield self._plain(EMPTY, ~self._is_filled, wording.EMPTY)

    def _likeliest(self, row: int) -> str | None:
        rival = self._audit.evidence.rival[row]
        return self._batch.categories[rival] if rival >= 0 else None

    def _finding(self, row: int, kind: str, reason: str) -> Finding:
        label = first_label(self._batch, row)
        suggested = self._likeliest(row) if kind == MISSING else None
        return Finding(row, label, kind, _SCORES[kind], suggested, reason)

    def _plain(self, kind: str, has_fault: Bools, reason: str) -> Fault:
        rows = np.flatnonzero(has_fault & self._is_new).tolist()
        trusted = has_fault[~self._is_new]
        findings = [self._finding(row, kind, reason) for row in rows]
        return Fault(kind, findings, int(trusted.sum()), len(trusted))

    def _copies(self) -> Iterator[Fault]:
        """Yield the three kinds of copy. A document counts for the worst alone."""
        is_test = self._both.is_test
        is_new = self._is_new
        twins = self._twins(np.flatnonzero(is_new | self._is_held))
        pairs = {TEST_COPY: self._copies_of_tests()}
        for kind, among in ((TEST_TWIN, is_test), (TRUSTED_COPY, ~is_test)):
            counted = np.concatenate([own.rows for own in pairs.values()])
            pairs[kind] = _closest(twins, among, counted)

        new = {kind: own.take(is_new[own.rows]) for kind, own in pairs.items()}
        names = self._names_of(np.concatenate([own.others for own in new.values()]))
        for kind, own in pairs.items():
            findings = self._copy_findings(kind, new[kind], names)
            compared = ~is_new & ~is_test if kind == TEST_COPY else self._is_held
            n_usual = len(own.rows) - len(findings)
            yield Fault(kind, findings, n_usual, int(compared.sum()))

    def _twins(self, rows: Ints) -> Twins:
        """Pair some rows with their twins among all the other trusted documents."""
        # A held-out row is on both sides, or it would have fewer twins than a new one.
        listed = np.append(rows, np.flatnonzero(~self._is_new))
        found = find_twins(self._words[listed], np.arange(len(listed)) < len(rows))
        twins = Twins(listed[found.rows], listed[found.others], found.cosines)
        return twins.take(twins.rows != twins.others)

    def _copies_of_tests(self) -> Twins:
        """Pair new and training documents with a test document of the same text."""
        is_test = self._both.is_test
        tests = np.flatnonzero(is_test & self._is_filled)
        test_with = np.full(len(is_test), -1)
        test_with[self._texts[tests]] = tests
        copied = test_with[self._texts]
        rows = np.flatnonzero((copied >= 0) & ~is_test)
        return Twins(rows, copied[rows], np.ones(len(rows)))

    def _names_of(self, rows: Ints) -> dict[int, str]:
        """Name some trusted documents. Finding their lines may parse their file."""
        own = (rows - len(self._batch)).tolist()
        if (places := places_of(self._trusted, own)) is None:
            names = [f"trusted document {self._trusted.ids[row]}" for row in own]
        else:
            names = [f"{file}:{line}" for file, line in places]
        return dict(zip(rows.tolist(), names, strict=True))

    def _copy_findings(
        self, kind: str, twins: Twins, names: dict[int, str]
    ) -> list[Finding]:
        both = self._both
        findings = []
        for row, other, cosine in zip(*twins, strict=True):
            is_same = self._texts[row] == self._texts[other]
            labels = set(both.labels[other])
            differing = None if labels == set(both.labels[row]) else labels
            reason = wording.trusted_copy(
                names[other], None if is_same else cosine, differing
            )
            findings.append(self._finding(int(row), kind, reason))
        return findings

    def _unfamiliar(self) -> Fault:
        """Find the texts that are unusually far from their nearest trusted ones."""
        rng = np.random.default_rng(self._audit.seed)
        new, held, known = (
            np.flatnonzero(own & self._is_filled)
            for own in (self._is_new, self._is_held, ~self._is_new & ~self._is_held)
        )
        held = held[sample(len(held), _MOST_HELD, rng)]
        if not len(held):
            return Fault(UNFAMILIAR, [], 0, 0)
        words = self._words
        found = known_similarity(words[np.append(new, held)], words[known], rng)
        own, usual = np.split(found, [len(new)])
        limit = np.quantile(usual, _UNFAMILIAR_SHARE)
        findings = [
            self._finding(row, UNFAMILIAR, wording.UNFAMILIAR)
            for row in new[own <= limit].tolist()
        ]
        return Fault(UNFAMILIAR, findings, int((usual <= limit).sum()), len(held))


def _closest(twins: Twins, among: Bools, counted: Ints) -> Twins:
    """Keep the closest twin among some documents, for each row not yet counted."""
    at = np.flatnonzero(among[twins.others] & ~np.isin(twins.rows, counted))
    _, first = np.unique(twins.rows[at], return_index=True)
    return twins.take(at[first])
