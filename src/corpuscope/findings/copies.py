"""Duplicates and near duplicates."""

import numpy as np

from corpuscope.corpus.corpus import Corpus
from corpuscope.findings import wording
from corpuscope.findings.finding import DUPLICATE, NEAR_DUPLICATE, Finding, first_label
from corpuscope.findings.pairs import Pair
from corpuscope.utils.typing import Floats

# Places in the queue. A mere copy is harmless, and one across the split flatters a
# test. Where labels differ one of them is wrong, and surely so if the text is the
# same. Those two are the score for the least conflict, and what a total one adds.
_COPY_SCORE = 0.3
_LEAK_SCORE = 0.58
_NEAR_CONFLICT = (0.55, 0.35)
_EXACT_CONFLICT = (0.9, 0.09)
_UNJUDGED_DOUBT = 0.5  # A label that was not judged is not thereby innocent.


def copies(corpus: Corpus, pairs: list[Pair], scores: Floats) -> list[Finding]:
    """Return the worst finding for each document that has a copy."""
    doubt = np.where(scores > 0, scores, _UNJUDGED_DOUBT)
    worst: dict[int, Finding] = {}
    for pair in pairs:
        row, other = _suspect_first(corpus, pair, doubt)
        finding = _finding(corpus, pair, row, other)
        if row not in worst or finding.score > worst[row].score:
            worst[row] = finding
    return list(worst.values())


def turned(corpus: Corpus, finding: Finding) -> Finding:
    """Return the same finding from the side of the other copy."""
    row, other = finding.company
    label, suggested = _disputed(corpus, other, row)
    return finding._replace(
        row=other,
        label=label,
        suggested=suggested,
        reason=wording.other_copy(corpus.ids[row]),
        company=(other, row),
    )


def _suspect_first(corpus: Corpus, pair: Pair, doubt: Floats) -> tuple[int, int]:
    """Blame the copy with fewer labels, else the more doubtful, else the later."""
    first = set(corpus.labels[pair.first])
    second = set(corpus.labels[pair.second])
    if first <= second or second <= first:
        blames_first = first < second
    else:
        blames_first = doubt[pair.first] > doubt[pair.second]
    return (pair.first, pair.second) if blames_first else (pair.second, pair.first)


def _disputed(corpus: Corpus, row: int, other: int) -> tuple[str | None, str | None]:
    """Return a label that only this copy has, and one that only the other has."""
    mine = set(corpus.labels[row])
    theirs = set(corpus.labels[other])
    label = min(mine - theirs, default=first_label(corpus, row))
    return label, min(theirs - mine, default=None)


def _finding(corpus: Corpus, pair: Pair, row: int, other: int) -> Finding:
    mine = set(corpus.labels[row])
    theirs = set(corpus.labels[other])
    across_split = corpus.split[row] != corpus.split[other]
    score = (_LEAK_SCORE if across_split else _COPY_SCORE) * pair.cosine
    if mine != theirs:
        conflict = 1 - len(mine & theirs) / len(mine | theirs)
        least, rise = _EXACT_CONFLICT if pair.exact else _NEAR_CONFLICT
        score = max(score, (least + rise * conflict) * pair.cosine)
    reason = wording.copy(
        corpus.ids[other],
        None if pair.exact else pair.cosine,
        None if mine == theirs else theirs,
        across_split=across_split,
    )
    kind = DUPLICATE if pair.exact else NEAR_DUPLICATE
    label, suggested = _disputed(corpus, row, other)
    return Finding(row, label, kind, score, suggested, reason, company=(row, other))
