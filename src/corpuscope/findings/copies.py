"""Duplicates and near duplicates: one finding for each set."""

from collections import Counter

import numpy as np

from corpuscope.corpus.corpus import Corpus
from corpuscope.findings import wording
from corpuscope.findings.finding import DUPLICATE, NEAR_DUPLICATE, Finding
from corpuscope.findings.pairs import Copies
from corpuscope.utils.typing import Floats, Labels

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


def restated(
    corpus: Corpus,
    finding: Finding,
    row: int,
    model: int,
    given: Labels,
    mine: Labels,
    theirs: Labels,
) -> Finding:
    """Put the case of one copy of a set against another.

    The first was `given` some labels and now has `mine`. The model has `theirs`.
    """
    rest = [other for other in finding.company if other not in (row, model)]
    reason = wording.copy(
        corpus.ids[model],
        finding.cosine if finding.kind == NEAR_DUPLICATE else None,
        None if set(mine) == set(theirs) else set(theirs),
        across_split=corpus.split[row] != corpus.split[model],
    )
    if rest:
        n_tests = int(corpus.is_test[list(finding.company)].sum())
        reason += " " + wording.more_copies(corpus.ids_at(rest), n_tests)
    return finding._replace(
        row=row,
        label=min(set(given) - set(theirs), default=next(iter(given), None)),
        suggested=min(set(theirs) - set(mine), default=None),
        reason=reason,
        company=(row, model, *rest),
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


def _finding(corpus: Corpus, alike: Copies, company: tuple[int, ...]) -> Finding:
    row, model = company[:2]
    mine = corpus.labels[row]
    theirs = corpus.labels[model]
    score = _COPY_SCORE
    if len({corpus.split[each] for each in company}) > 1:
        score = _LEAK_SCORE
    if set(mine) != set(theirs):
        conflict = 1 - len({*mine} & {*theirs}) / len({*mine, *theirs})
        least, rise = _EXACT_CONFLICT if alike.exact else _NEAR_CONFLICT
        score = max(score, least + rise * conflict)
    kind = DUPLICATE if alike.exact else NEAR_DUPLICATE
    score *= alike.cosine
    found = Finding(row, None, kind, score, None, "", (), company, alike.cosine)
    return restated(corpus, found, row, model, mine, mine, theirs)
