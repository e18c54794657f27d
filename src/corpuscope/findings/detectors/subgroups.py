"""Groups within a category, as the Forward Search found them."""

from collections.abc import Iterator

import numpy as np

from corpuscope.findings import wording
from corpuscope.findings.audit_result import AuditResult
from corpuscope.findings.finding import (
    SUBGROUP,
    Finding,
)
from corpuscope.utils.matrices import row_sum

# Places in the queue, all below any wrong label's. A group far from the core comes
# before single outliers, and any group gains with its share of the category.
_FAR_GROUP_SCORE = 0.55
_GROUP_SCORE = 0.2
_SHARE_WEIGHT = 0.2


def detect(audit: AuditResult) -> Iterator[Finding]:
    """Yield each group but a category's largest, under its most typical document."""
    corpus = audit.corpus
    for category, search in audit.evidence.margins.searches.items():
        if not search.groups.any():
            continue
        label = corpus.categories[category]
        vectors = audit.evidence.units[search.rows]
        far = search.far_groups
        for group in range(1, search.groups.max() + 1):
            inside = np.flatnonzero(search.groups == group)
            rows = search.rows[inside].tolist()
            typical = rows[np.argmax(vectors[inside] @ row_sum(vectors[inside]))]
            named = audit.terms.of_group(search.rows, inside)
            words = corpus.words(named)
            reason = wording.subgroup(
                len(rows), len(search.rows), words, apart=far[group]
            )
            score = _FAR_GROUP_SCORE if far[group] else _GROUP_SCORE
            score += _SHARE_WEIGHT * len(rows) / len(search.rows)
            related = tuple(rows)
            yield Finding(typical, label, SUBGROUP, score, None, reason, named, related)
