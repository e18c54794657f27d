"""Labels that a document lacks, and documents that lack words."""

from collections.abc import Iterator

import numpy as np

from corpuscope.corpus.corpus import Corpus
from corpuscope.findings import wording
from corpuscope.findings.evidence import Evidence
from corpuscope.findings.finding import EMPTY, MISSING, Finding, first_label
from corpuscope.findings.terms import Terms
from corpuscope.utils.typing import Bools

# Below this share of documents with several labels, those are slips and no custom.
_MULTI_LABEL_SHARE = 0.02
# One more label must be somewhat likelier than not.
_SUPPORT_FOR_ANOTHER = 0.6
_EMPTY_SCORE = 0.5  # Its place in the queue: it is a sure fault, and a small one.


def further_labels(
    corpus: Corpus, evidence: Evidence, terms: Terms, wrong: list[Finding]
) -> Iterator[Finding]:
    """Yield the labels that fit beside a document's own, where it may have several."""
    margins = evidence.margins
    n_several = np.count_nonzero(margins.n_labels > 1)
    if n_several <= _MULTI_LABEL_SHARE * np.count_nonzero(margins.n_labels):
        return
    proposed = {(finding.row, finding.suggested) for finding in wrong}
    labelled = margins.n_labels[margins.row] > 0
    fitting = ~margins.own & labelled & (evidence.support > _SUPPORT_FOR_ANOTHER)
    for entry in np.flatnonzero(fitting):
        row = int(margins.row[entry])
        category = int(margins.category[entry])
        if (row, corpus.categories[category]) not in proposed:
            yield _proposal(corpus, terms, row, category, evidence.support[entry])


def empty_documents(corpus: Corpus, empty: Bools) -> Iterator[Finding]:
    """Yield a finding for each document without words."""
    for row in np.flatnonzero(empty).tolist():
        label = first_label(corpus, row)
        yield Finding(row, label, EMPTY, _EMPTY_SCORE, None, wording.EMPTY)


def _proposal(
    corpus: Corpus, terms: Terms, row: int, category: int, support: float
) -> Finding:
    label = first_label(corpus, row)
    suggested = corpus.categories[category]
    named = terms.of_document(row, category, None)
    words = corpus.words(named)
    reason = wording.further_label(suggested, words)
    return Finding(row, label, MISSING, support, suggested, reason, named)
