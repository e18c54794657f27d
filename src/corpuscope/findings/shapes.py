"""Outliers and subgroups, as the Forward Search found them."""

from collections.abc import Iterator

import numpy as np

from corpuscope.corpus.corpus import Corpus
from corpuscope.findings import wording
from corpuscope.findings.finding import OUTLIER, SUBGROUP, Finding
from corpuscope.findings.margins import Margins, Shape
from corpuscope.findings.terms import Terms
from corpuscope.utils.matrices import row_sum
from corpuscope.utils.typing import Bools, Matrix

# Places in the queue. All stay below any wrong label, since what is merely unusual is
# often rightly labelled. A group far from the core comes before single outliers, and
# a group gains with its share of the category.
_ODDEST_SCORE = 0.5
_FAR_GROUP_SCORE = 0.55
_GROUP_SCORE = 0.2
_SHARE_WEIGHT = 0.2
# Of a typical member's margin. An outlier with more is plainly in the right category.
_RECOGNISED = 0.5


def outliers(
    corpus: Corpus, margins: Margins, terms: Terms, wrong: list[Finding]
) -> Iterator[Finding]:
    """Yield the outliers that are not accused, recognised or part of a far group."""
    accused = {(finding.row, finding.label) for finding in wrong}
    for category, part in margins.by_category():
        shape = margins.shapes[category]
        label = corpus.categories[category]
        alone = shape.outlier & ~_far_groups(shape)[shape.groups]
        if len(margins.shapes) > 1:
            support = margins.plain[part][margins.own[part]]
            alone &= support < _RECOGNISED * np.maximum(np.median(support), 0)
        for at in np.flatnonzero(alone):
            row = int(shape.rows[at])
            if (row, label) in accused:
                continue
            named = terms.of_document(row, None, category)
            reason = wording.outlier(label, corpus.words(named))
            score = _ODDEST_SCORE * shape.oddness[at]
            yield Finding(row, label, OUTLIER, score, None, reason, named)


def subgroups(
    corpus: Corpus, units: Matrix, shapes: dict[int, Shape], terms: Terms
) -> Iterator[Finding]:
    """Yield each group but a category's largest, under its most typical document."""
    for category, shape in shapes.items():
        if not shape.groups.any():
            continue
        label = corpus.categories[category]
        vectors = units[shape.rows]
        far = _far_groups(shape)
        for group in range(1, shape.groups.max() + 1):
            inside = np.flatnonzero(shape.groups == group)
            rows = shape.rows[inside].tolist()
            typical = rows[np.argmax(vectors[inside] @ row_sum(vectors[inside]))]
            named = terms.of_group(category, inside)
            words = corpus.words(named)
            reason = wording.subgroup(
                len(rows), len(shape.rows), words, apart=far[group]
            )
            score = _FAR_GROUP_SCORE if far[group] else _GROUP_SCORE
            score += _SHARE_WEIGHT * len(rows) / len(shape.rows)
            company = tuple(rows)
            yield Finding(typical, label, SUBGROUP, score, None, reason, named, company)


def _far_groups(shape: Shape) -> Bools:
    """Tell which groups consist mostly of outliers. The largest holds the core."""
    far = np.bincount(shape.groups, shape.outlier) > np.bincount(shape.groups) / 2
    far[0] = False
    return far
