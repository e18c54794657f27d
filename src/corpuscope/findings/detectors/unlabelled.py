"""Documents that have no label."""

from collections.abc import Iterator

from corpuscope.findings import wording
from corpuscope.findings.audit_result import AuditResult
from corpuscope.findings.finding import (
    MISSING,
    Finding,
)

# A finding's score is its place in the queue. A sure suggestion comes after any wrong
# label, since it can be accepted unread. One answer deals with a whole topic, and
# there is little to do about a lone document that no label fits.
_SURE_SCORE = 0.8
_TOPIC_SCORE = 0.5
_UNFIT_SCORE = 0.1


def detect(audit: AuditResult) -> Iterator[Finding]:
    """Yield a finding for each unlabelled document that has words."""
    corpus = audit.corpus
    if not corpus.categories:
        return
    found = audit.unlabelled.suggestions
    fits = found.fits
    empty = audit.is_empty
    for at, row in enumerate(audit.unlabelled.rows.tolist()):
        if empty[row]:
            continue
        if fits[at]:
            suggested = corpus.categories[found.best[at]]
            confidence = found.confidence[at]
            named = audit.terms.between(row, suggested, None)
            reason = wording.first_label(suggested, confidence, corpus.words(named))
            score = max(_SURE_SCORE * confidence, _UNFIT_SCORE)
            yield Finding(row, None, MISSING, score, suggested, reason, named)
        elif found.topic[at] >= 0:
            rows, named = audit.unlabelled.topics[found.topic[at]]
            reason = wording.new_topic(len(rows), corpus.words(named))
            yield Finding(row, None, MISSING, _TOPIC_SCORE, None, reason, named, rows)
        else:
            yield Finding(row, None, MISSING, _UNFIT_SCORE, None, wording.NOTHING_FITS)
