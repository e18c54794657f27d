"""Whether corrections made a better classifier."""

import numpy as np
import pandas as pd

from corpuscope.category.lines import best_line
from corpuscope.category.planes import Planes
from corpuscope.category.presence import check_categories
from corpuscope.category.scores import evaluate
from corpuscope.corpus.corpus import Corpus
from corpuscope.review.ledger import Ledger
from corpuscope.utils.progress import quietly, track
from corpuscope.utils.typing import Bools

_LARGEST = 20  # Each costs two fits, and small ones say little.
_LENT_SHARE = 0.25  # Of a corpus with no split, for testing.


def f1_before_and_after(ledger: Ledger, space: str, seed: int) -> pd.DataFrame:
    """Train on the original and on the corrected labels, and test both alike.

    The test documents are labelled ones that no decision touches. The categories are
    the largest and those that a decision changed, as far as they have test documents.
    """
    corpus = ledger.corpus
    check_categories(corpus.categories)
    held = corpus.is_test
    if not held.any():
        held = np.random.default_rng(seed).random(len(corpus)) < _LENT_SHARE
    untouched = corpus.is_labelled.copy()
    untouched[list(ledger.outcomes)] = False
    test = corpus.cut(np.flatnonzero(held & untouched))
    if not (tested := sorted(_of_interest(ledger) & set(test.categories))):
        raise ValueError(
            "No labelled test document is left untouched, so nothing can be compared."
        )
    truth = test.indicator[:, [test.categories.index(name) for name in tested]]
    table = {}
    for when, version in (("before", corpus), ("after", ledger.relabelled())):
        train = version.cut(np.flatnonzero(version.is_labelled & ~held))
        predicted = _predict(train, test, tested, space, seed, when)
        table[when] = evaluate(truth, predicted, tested).f
    frame = pd.DataFrame(table)
    frame.attrs["test_documents"] = len(test)
    return frame


def _of_interest(ledger: Ledger) -> set[str]:
    corpus = ledger.corpus
    largest = np.argsort(-corpus.sizes, kind="stable")[:_LARGEST]
    names = {corpus.categories[column] for column in largest}
    for row, outcome in ledger.outcomes.items():
        names |= set(corpus.labels[row]) ^ set(outcome or ())
    return names


def _predict(
    train: Corpus, test: Corpus, names: list[str], space: str, seed: int, when: str
) -> Bools:
    planes = Planes(space, train.matrix, train.indicator, train.counted)
    predicted = np.zeros((len(test), len(names)), dtype=bool)
    for at, name in enumerate(track(names, f"Fitting the labels {when}", len(names))):
        if name in train.categories:
            column = train.categories.index(name)
            with quietly():
                plane, x, y = planes.fit(column, np.random.default_rng(seed))
            line = best_line(x, y, planes.positive(column))
            predicted[:, at] = line.accepts(*plane.place(test.matrix))
    return predicted
