"""Duplicates and near duplicates: one finding for each set."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from corpuscope.corpus.indexed import IndexedCorpus
from corpuscope.findings import wording
from corpuscope.findings.audit_result import AuditResult
from corpuscope.findings.copies import Copies
from corpuscope.findings.finding import DUPLICATE, NEAR_DUPLICATE, Finding
from corpuscope.utils.typing import Floats, Labels

# Places in the queue. A mere copy is harmless, and one across the split inflates a
# test score.
_COPY_SCORE = 0.3
_LEAK_SCORE = 0.58
# Where labels differ one of them is wrong, and surely so if the text is the same. Each
# pair is the score of the least conflict, and what a total conflict adds to it.
_NEAR_CONFLICT = (0.55, 0.35)
_EXACT_CONFLICT = (0.9, 0.09)
_UNJUDGED_DOUBT = 0.5  # A label that was not judged may be right or wrong.


def detect(audit: AuditResult) -> Iterator[Finding]:
    """Yield a finding for each set of copies.

    Its `related` rows are the suspect, then the reference, then the rest. The reference
    is the copy to keep, whose labels are the likeliest to be right.
    """
    scores = audit.evidence.scores
    doubt = np.where(scores > 0, scores, _UNJUDGED_DOUBT)
    for copies in audit.copies:
        related = _arranged(audit.corpus, copies.rows, doubt)
        yield _finding(audit.corpus, copies, related)


def restated(
    corpus: IndexedCorpus,
    finding: Finding,
    row: int,
    reference: int,
    given: Labels,
    mine: Labels,
    theirs: Labels,
) -> Finding:
    """Return a set's finding about one of its copies, compared with another.

    The first was `given` some labels and now has `mine`. The reference has `theirs`.
    """
    rest = [other for other in finding.related if other not in (row, reference)]
    reason = wording.copy(
        corpus.ids[reference],
        finding.cosine if finding.kind == NEAR_DUPLICATE else None,
        None if set(mine) == set(theirs) else set(theirs),
        across_split=corpus.split[row] != corpus.split[reference],
    )
    if rest:
        n_tests = int(corpus.is_test[list(finding.related)].sum())
        reason += " " + wording.more_copies(corpus.ids_at(rest), n_tests)
    return finding._replace(
        row=row,
        label=min(set(given) - set(theirs), default=next(iter(given), None)),
        suggested=min(set(theirs) - set(mine), default=None),
        reason=reason,
        related=(row, reference, *rest),
    )


def _arranged(
    corpus: IndexedCorpus, rows: tuple[int, ...], doubt: Floats
) -> tuple[int, ...]:
    """Order a set: the most doubtful copy, the one with the usual labels, the rest."""
    labels = {row: frozenset(corpus.labels[row]) for row in rows}
    times = Counter(labels.values())
    if len(times) == 1:
        return rows[1], rows[0], *rows[2:]
    covered = {own: sum(times[part] for part in times if part <= own) for own in times}
    reference = max(rows, key=lambda row: (covered[labels[row]], -doubt[row]))
    others = (row for row in rows if labels[row] != labels[reference])
    suspect = max(others, key=doubt.__getitem__)
    return suspect, reference, *(row for row in rows if row not in (suspect, reference))


def _finding(corpus: IndexedCorpus, alike: Copies, related: tuple[int, ...]) -> Finding:
    row, reference = related[:2]
    mine = corpus.labels[row]
    theirs = corpus.labels[reference]
    score = _COPY_SCORE
    if len({corpus.split[each] for each in related}) > 1:
        score = _LEAK_SCORE
    if set(mine) != set(theirs):
        conflict = 1 - len({*mine} & {*theirs}) / len({*mine, *theirs})
        least, rise = _EXACT_CONFLICT if alike.exact else _NEAR_CONFLICT
        score = max(score, least + rise * conflict)
    kind = DUPLICATE if alike.exact else NEAR_DUPLICATE
    score *= alike.cosine
    found = Finding(row, None, kind, score, None, "", (), related, alike.cosine)
    return restated(corpus, found, row, reference, mine, mine, theirs)
