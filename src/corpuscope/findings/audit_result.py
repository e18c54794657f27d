"""All that an audit has computed, which detectors, reports and reviews read."""

from typing import NamedTuple

import numpy as np

from corpuscope.category.suggester import Suggestions
from corpuscope.corpus.indexed import IndexedCorpus
from corpuscope.findings import wording
from corpuscope.findings.copies import Copies, Twins
from corpuscope.findings.evidence import Evidence
from corpuscope.findings.finding import Finding
from corpuscope.utils.matrices import norms
from corpuscope.utils.typing import Bools, Floats, Ints, Matrix


class Topic(NamedTuple):
    """Unlabelled documents that fit no category, and are like each other."""

    rows: tuple[int, ...]
    terms: tuple[int, ...]


class Unlabelled(NamedTuple):
    """The unlabelled rows of a corpus, with their suggested labels and new topics."""

    rows: Ints
    suggestions: Suggestions
    topics: tuple[Topic, ...]

    def of(self, rows: Ints) -> tuple[Ints, Floats]:
        """Return any documents' suggested category, or -1, and its confidence."""
        if not len(self.rows):
            return np.full(len(rows), -1), np.zeros(len(rows))
        at = np.searchsorted(self.rows, rows).clip(max=len(self.rows) - 1)
        is_here = self.rows[at] == rows
        found = self.suggestions
        return np.where(is_here, found.best[at], -1), is_here * found.confidence[at]


class Reference(NamedTuple):
    """A batch, followed by the trusted documents that it was checked against."""

    corpus: IndexedCorpus
    units: Matrix
    #: Those documents alone, as they were given. None where there is no batch.
    trusted: IndexedCorpus | None = None


class AuditResult(NamedTuple):
    """An audit's evidence and findings, with documents known by their rows."""

    corpus: IndexedCorpus
    seed: int
    evidence: Evidence
    terms: wording.ReasonTerms
    unlabelled: Unlabelled
    #: The sets of duplicates and near duplicates.
    copies: list[Copies]
    #: Test documents, and their twins among the training documents.
    leaks: Twins
    #: Worst first. A detector sees those of the detectors before it.
    findings: tuple[Finding, ...] = ()
    #: None if the documents were judged by each other.
    reference: Reference | None = None

    @property
    def trusted(self) -> IndexedCorpus | None:
        """The documents that a batch was checked against, if this is of one."""
        return self.reference.trusted if self.reference else None

    @property
    def is_empty(self) -> Bools:
        """Which documents have nothing for the models to read."""
        return np.asarray(norms(self.evidence.units) == 0)

    @property
    def why_unjudged(self) -> str:
        """A sentence on why no label could be judged; empty if any was."""
        if self.evidence.margins.judged and len(self.corpus.categories) > 1:
            return ""
        return wording.nothing_judged(self.corpus.sizes.tolist())

    @property
    def skipped(self) -> tuple[str, ...]:
        """The categories that are too small to judge."""
        used = np.flatnonzero(self.corpus.sizes)
        small = np.setdiff1d(used, self.evidence.margins.judged)
        return tuple(self.corpus.categories[column] for column in small)
