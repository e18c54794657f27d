"""All that an audit leaves behind."""

from typing import NamedTuple

from corpuscope.corpus.corpus import Corpus
from corpuscope.findings import wording
from corpuscope.findings.arrivals import Arrivals
from corpuscope.findings.evidence import Evidence
from corpuscope.findings.finding import Finding
from corpuscope.utils.typing import Matrix


class Basis(NamedTuple):
    """What a report's tables were made from, and a review goes on with."""

    corpus: Corpus
    seed: int
    #: What the models worked on, one row a document.
    units: Matrix
    evidence: Evidence
    findings: tuple[Finding, ...]
    arrivals: Arrivals

    @property
    def why_unjudged(self) -> str:
        """A sentence on why no label could be judged; empty if any was."""
        if self.evidence.margins.shapes and len(self.corpus.categories) > 1:
            return ""
        return wording.nothing_judged(self.corpus.sizes.tolist())

    @property
    def skipped(self) -> tuple[str, ...]:
        """The categories that are too small to judge."""
        judged = self.evidence.margins.shapes
        names = enumerate(self.corpus.categories)
        return tuple(name for column, name in names if column not in judged)
