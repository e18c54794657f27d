"""All that an audit leaves behind."""

from typing import NamedTuple

from corpuscope.corpus.corpus import Corpus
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
