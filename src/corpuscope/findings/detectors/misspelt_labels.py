"""Rare labels that are misspellings of a common one."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache, partial

import numpy as np
from rapidfuzz.distance import OSA
from rapidfuzz.process import cdist

from corpuscope.corpus.indexed import IndexedCorpus
from corpuscope.files.cells import key_of
from corpuscope.findings import wording
from corpuscope.findings.audit_result import AuditResult
from corpuscope.findings.category_searches import MIN_SIZE
from corpuscope.findings.finding import MISSPELT, Finding
from corpuscope.utils.matrices import blocks, members, row_sum
from corpuscope.utils.typing import Floats, Ints, Matrix

#: Characters that are added, lost, changed, or swapped with the next.
_MOST_EDITS = 2
#: The right spelling is at least this many times as frequent as a misspelling.
_RARER = 2
#: Short words differ by a letter or two on purpose, as "cpi" and "ipi" do, or "turn on"
#: and "turn off". So one edit needs a word of this length, and two edits one more.
_SHORTEST_WORD = 4
#: How like the common category the rare label's documents must be, on a scale from
#: 0, as like as other documents are, to 1, as like as its own.
_LIKENESS = 0.15
#: The places in the queue, for slips that are all but sure, and for likely ones.
_SURE_SCORE = 0.99
_LIKELY_SCORE = 0.9
_NUMBER = re.compile(r"^-(?=\d)|\d+")
#: What stands between the words of a name. A sign such as + or # is part of a word.
_GAP = re.compile(r"[\s_\-\u2010-\u2015./,:'\u2019]+")


def detect(audit: AuditResult) -> Iterator[Finding]:
    """Yield a finding for each document of a label that seems to be a slip."""
    corpus = audit.corpus
    units = audit.evidence.units
    slips: set[int] = set()
    whole = cache(partial(row_sum, units))  # Most collections never need it.
    for rare, common in _near_names(corpus):
        if rare in slips or common in slips:
            continue
        if not (score := _score(corpus, units, whole, rare, common)):
            continue
        slips.add(rare)
        label, meant = corpus.categories[rare], corpus.categories[common]
        rows = tuple(members(corpus.indicator, rare).tolist())
        reason = wording.misspelt(label, len(rows), meant, corpus.sizes[common])
        for row in rows:
            yield Finding(row, label, MISSPELT, score, meant, reason, related=rows)


def _near_names(corpus: IndexedCorpus) -> Iterator[tuple[int, int]]:
    """Yield categories with a commoner one of a near name. The largest come first."""
    # Numbers tell levels, codes and years apart, so near names must share them.
    by_numbers = defaultdict(list)
    for column in np.argsort(-corpus.sizes, kind="stable").tolist():
        numbers = _NUMBER.findall(key_of(corpus.categories[column]))
        by_numbers[tuple(numbers)].append(column)
    for columns in (own for own in by_numbers.values() if len(own) > 1):
        names = [_GAP.sub("", key_of(corpus.categories[column])) for column in columns]
        sizes = corpus.sizes[columns]
        larger = names[: np.count_nonzero(sizes >= _RARER)]
        most = [_MOST_EDITS if len(name) >= _SHORTEST_WORD else 1 for name in larger]
        for part in blocks(len(names), len(larger)):
            edits = cdist(names[part], larger, scorer=OSA.distance)
            least = np.maximum(MIN_SIZE, _RARER * sizes[part, None])
            allowed = np.where(sizes[: len(larger)] >= least, most, 0)
            for row, above in np.argwhere(edits <= allowed).tolist():
                if above < (place := part.start + row):
                    yield columns[place], columns[above]


def _score(
    corpus: IndexedCorpus,
    units: Matrix,
    whole: Callable[[], Floats],
    rare: int,
    common: int,
) -> float:
    """Return how surely one category is a slip for another, or 0 if it is none."""
    slip, name = (key_of(corpus.categories[column]) for column in (rare, common))
    if (joined := _GAP.sub("", name)) == _GAP.sub("", slip):
        return _SURE_SCORE if re.search(r"\w", joined) else 0
    if not _could_be_slip(slip, name):
        return 0
    rows, others = (members(corpus.indicator, column) for column in (rare, common))
    if np.intersect1d(rows, others).size:  # A document has both, so they differ.
        return 0
    return _LIKELY_SCORE if _reads_like(units, whole(), rows, others) else 0


def _could_be_slip(slip: str, name: str) -> bool:
    """Tell a typing error from the ways in which two real words differ."""
    edits = OSA.distance(_GAP.sub("", slip), _GAP.sub("", name))
    if edits == 1 and sorted(slip) == sorted(name):  # Swapped, in however short a word.
        return True
    differing = set(_GAP.split(slip)) ^ set(_GAP.split(name))
    # Two letters in front make another word: import and export, valid and invalid.
    if len(differing) == 2 and edits > 1 and len({word[:1] for word in differing}) > 1:
        return False
    return max(map(len, differing), default=0) >= _SHORTEST_WORD + edits - 1


def _reads_like(units: Matrix, whole: Floats, rows: Ints, category: Ints) -> bool:
    """Tell whether some documents lean to a category. `whole` is the sum of all."""
    size = len(category)
    total, theirs = row_sum(units[category]), row_sum(units[rows])
    # These are mean cosines to its documents. None is compared with itself.
    own = (total @ total - size) / (size * (size - 1))
    n_others = max(units.shape[0] - size - len(rows), 1)
    floor = (whole - total - theirs) @ total / (size * n_others)
    return bool(
        theirs @ total / (size * len(rows)) >= floor + _LIKENESS * (own - floor)
    )
