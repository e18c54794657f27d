"""Documents that have no words."""

from collections.abc import Iterator

import numpy as np

from corpuscope.findings import wording
from corpuscope.findings.audit_result import AuditResult
from corpuscope.findings.finding import (
    EMPTY,
    Finding,
    first_label,
)

_SCORE = 0.5  # In the middle of the queue, since the fault is certain but minor.


def detect(audit: AuditResult) -> Iterator[Finding]:
    """Yield a finding for each document without words."""
    for row in np.flatnonzero(audit.is_empty).tolist():
        label = first_label(audit.corpus, row)
        yield Finding(row, label, EMPTY, _SCORE, None, wording.EMPTY)
