"""Further labels, in a corpus whose documents may have several."""

from collections.abc import Iterator

import numpy as np

from corpuscope.findings import wording
from corpuscope.findings.audit_result import AuditResult
from corpuscope.findings.finding import (
    MISSING,
    Finding,
    first_label,
)

# One more label must be somewhat likelier than not.
_SUPPORT_FOR_ANOTHER = 0.6


def detect(audit: AuditResult) -> Iterator[Finding]:
    """Yield the labels that fit beside a document's own, and are not suggested yet."""
    corpus = audit.corpus
    support = audit.evidence.support
    margins = audit.evidence.margins
    if not margins.is_multi_label:
        return
    proposed = {(finding.row, finding.suggested) for finding in audit.findings}
    labelled = margins.n_labels[margins.row] > 0
    fitting = ~margins.own & labelled & (support > _SUPPORT_FOR_ANOTHER)
    for entry in np.flatnonzero(fitting):
        row = int(margins.row[entry])
        category = int(margins.category[entry])
        suggested = corpus.categories[category]
        if (row, suggested) in proposed:
            continue
        label = first_label(corpus, row)
        named = audit.terms.of_document(row, category, None)
        reason = wording.further_label(suggested, corpus.words(named))
        yield Finding(row, label, MISSING, support[entry], suggested, reason, named)
