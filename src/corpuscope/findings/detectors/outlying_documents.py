"""Documents that the Forward Search found far from their category's core."""

from collections.abc import Iterator

import numpy as np

from corpuscope.findings import wording
from corpuscope.findings.audit_result import AuditResult
from corpuscope.findings.finding import (
    MISLABELLED,
    OUTLIER,
    Finding,
)

# The highest place in the queue. It is below any wrong label's, since a document that
# is merely unusual often has the right label.
_ODDEST_SCORE = 0.5
# An outlier with this share of a typical member's margin is in the right category.
_RECOGNISED = 0.5


def detect(audit: AuditResult) -> Iterator[Finding]:
    """Yield the lone outliers whose label is neither reported nor well supported."""
    corpus = audit.corpus
    margins = audit.evidence.margins
    kinds = (*MISLABELLED, OUTLIER)
    reported = {(f.row, f.label) for f in audit.findings if f.kind in kinds}
    for category, part in margins.by_category():
        search = margins.searches[category]
        label = corpus.categories[category]
        alone = search.outlier & ~search.far_groups[search.groups]
        if len(margins.searches) > 1:
            support = margins.plain[part][margins.own[part]]
            alone &= support < _RECOGNISED * np.maximum(np.median(support), 0)
        for at in np.flatnonzero(alone):
            row = int(search.rows[at])
            if (row, label) in reported:
                continue
            named = audit.terms.of_document(row, None, category)
            reason = wording.outlier(label, corpus.words(named))
            score = _ODDEST_SCORE * min(1 - search.similarity[at], 1)
            yield Finding(row, label, OUTLIER, score, None, reason, named)
