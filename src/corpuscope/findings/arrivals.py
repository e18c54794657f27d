"""The documents that have no label: a suggestion for each, or a new topic."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from corpuscope.category.suggester import Suggester, Suggestions, no_suggestions
from corpuscope.corpus.corpus import Corpus
from corpuscope.corpus.terms import strongest
from corpuscope.findings import wording
from corpuscope.findings.finding import MISSING, Finding
from corpuscope.findings.terms import Terms
from corpuscope.utils.matrices import row_sum
from corpuscope.utils.typing import Bools, Ints

_TOPIC_WORDS = 6
# Places in the queue. A sure suggestion comes after any wrong label, since it can be
# accepted unread. One answer deals with a whole topic, and there is little to do about
# a lone document that no label fits.
_SURE_SCORE = 0.8
_TOPIC_SCORE = 0.5
_UNFIT_SCORE = 0.1


class Topic(NamedTuple):
    """Unlabelled documents that fit no category, and are like each other."""

    rows: tuple[int, ...]
    terms: tuple[int, ...]


class Arrivals(NamedTuple):
    """The unlabelled rows of a corpus, and what was made of them."""

    rows: Ints
    suggestions: Suggestions
    topics: tuple[Topic, ...]


def sort_arrivals(corpus: Corpus, seed: int) -> Arrivals:
    """Learn from the labelled documents, if there are others to judge."""
    rows = np.flatnonzero(~corpus.is_labelled)
    if not len(rows) or len(corpus.categories) < 2:
        return Arrivals(rows, no_suggestions(len(rows)), ())
    suggester = Suggester(corpus, np.flatnonzero(corpus.is_labelled), seed)
    found = suggester.of_rows(corpus, rows)
    groups = [rows[found.topic == number] for number in range(found.topic.max() + 1)]
    return Arrivals(rows, found, tuple(_topics(corpus, groups)))


def first_labels(
    corpus: Corpus, arrivals: Arrivals, terms: Terms, empty: Bools
) -> Iterator[Finding]:
    """Yield a finding for each unlabelled document that has words."""
    if not corpus.categories:
        return
    found = arrivals.suggestions
    fits = found.fits
    for at, row in enumerate(arrivals.rows.tolist()):
        if empty[row]:
            continue
        if fits[at]:
            suggested = corpus.categories[found.best[at]]
            confidence = found.confidence[at]
            named = terms.between(row, suggested, None)
            reason = wording.first_label(suggested, confidence, corpus.words(named))
            score = max(_SURE_SCORE * confidence, _UNFIT_SCORE)
            yield Finding(row, None, MISSING, score, suggested, reason, named)
        elif found.topic[at] >= 0:
            rows, named = arrivals.topics[found.topic[at]]
            reason = wording.new_topic(len(rows), corpus.words(named))
            yield Finding(row, None, MISSING, _TOPIC_SCORE, None, reason, named, rows)
        else:
            yield Finding(row, None, MISSING, _UNFIT_SCORE, None, wording.NOTHING_FITS)


def _topics(corpus: Corpus, groups: list[Ints]) -> Iterator[Topic]:
    if not corpus.has_terms:
        yield from (Topic(tuple(rows.tolist()), ()) for rows in groups)
        return
    usual = row_sum(corpus.word_units) / len(corpus)
    for rows in groups:
        excess = row_sum(corpus.word_units[rows]) / len(rows) - usual
        terms = strongest(excess, _TOPIC_WORDS)
        yield Topic(tuple(rows.tolist()), tuple(terms.tolist()))
