"""Duplicates and near duplicates: one finding for each set."""

from collections import Counter

import numpy as np

from corpuscope.corpus.corpus import Corpus
from corpuscope.findings import wording
from corpuscope.findings.finding import DUPLICATE, NEAR_DUPLICATE, Finding, first_label
from corpuscope.findings.pairs import Copies
from corpuscope.utils.typing import Floats

# Places in the queue. A mere copy is harmless, and one across the split flatters a
# test. Where labels differ one of them is wrong, and surely so if the text is the
# same. Those two are the score for the least conflict, and what a total one adds.
_COPY_SCORE = 0.3
_LEAK_SCORE = 0.58
_NEAR_CONFLICT = (0.55, 0.35)
_EXACT_CONFLICT = (0.9, 0.09)
_UNJUDGED_DOUBT = 0.5  # A label that was not judged is not thereby innocent.


def copies(corpus: Corpus, sets: list[Copies], scores: Floats) -> list[Finding]:
    """Return a finding for each set. Its company is the suspect, the model, the rest.

    The model is the copy to keep, whose labels are the likeliest to be right.
    """
    doubt = np.where(scores > 0, scores, _UNJUDGED_DOUBT)
    return [_finding(corpus, own, _arranged(corpus, own.rows, doubt)) for own in sets]


def turned(corpus: Corpus, finding: Finding) -> Finding:
    """Return the same finding with the suspect as the model."""
    row, other, *rest = finding.company
    label, suggested = _disputed(corpus, other, row)
    return finding._replace(
        row=other,
        label=label,
        suggested=suggested,
        reason=wording.other_copy(corpus.ids[row]),
        company=(other, row, *rest),
    )


def _arranged(corpus: Corpus, rows: tuple[int, ...], doubt: Floats) -> tuple[int, ...]:
    """Keep the labels that cover the most copies, and blame the most doubtful other."""
    labels = {row: frozenset(corpus.labels[row]) for row in rows}
    times = Counter(labels.values())
    if len(times) == 1:
        return rows[1], rows[0], *rows[2:]
    covered = {own: sum(times[part] for part in times if part <= own) for own in times}
    model = max(rows, key=lambda row: (covered[labels[row]], -doubt[row]))
    others = (row for row in rows if labels[row] != labels[model])
    suspect = max(others, key=doubt.__getitem__)
    return suspect, model, *(row for row in rows if row not in (suspect, model))


def _disputed(corpus: Corpus, row: int, other: int) -> tuple[str | None, str | None]:
    """Return a label that only this copy has, and one that only the other has."""
    mine = set(corpus.labels[row])
    theirs = set(corpus.labels[other])
    label = min(mine - theirs, default=first_label(corpus, row))
    return label, min(theirs - mine, default=None)


def _finding(corpus: Corpus, alike: Copies, company: tuple[int, ...]) -> Finding:
    row, other, *rest = company
    mine = set(corpus.labels[row])
    theirs = set(corpus.labels[other])
    score = _COPY_SCORE
    if len({corpus.split[each] for each in company}) > 1:
        score = _LEAK_SCORE
    if mine != theirs:
        conflict = 1 - len(mine & theirs) / len(mine | theirs)
        least, rise = _EXACT_CONFLICT if alike.exact else _NEAR_CONFLICT
        score = max(score, least + rise * conflict)
    reason = wording.copy(
        corpus.ids[other],
        None if alike.exact else alike.cosine,
        None if mine == theirs else theirs,
        across_split=corpus.split[row] != corpus.split[other],
    )
    if rest:
        n_tests = int(corpus.is_test[list(company)].sum())
        reason += " " + wording.more_copies(corpus.ids_at(rest), n_tests)
    kind = DUPLICATE if alike.exact else NEAR_DUPLICATE
    label, suggested = _disputed(corpus, row, other)
    score *= alike.cosine
    return Finding(row, label, kind, score, suggested, reason, company=company)
