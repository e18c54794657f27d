"""Whether corrections made a better classifier."""

import numpy as np
import pandas as pd

from corpuscope.category.lines import best_line
from corpuscope.category.planes import Planes
from corpuscope.category.presence import check_categories
from corpuscope.category.scores import evaluate
from corpuscope.corpus.corpus import Corpus
from corpuscope.review.decisions import Decisions
from corpuscope.utils.progress import quietly, track
from corpuscope.utils.typing import Bools

_LARGEST = 20


def f1_before_and_after(
    corpus: Corpus, decisions: Decisions, space: str, seed: int
) -> pd.DataFrame:
    """Train on the original and on the corrected labels, and test both alike.

    The test documents are labelled ones that no decision touches. A corpus with no
    split lends a seeded quarter. The categories are the twenty largest and those that
    a decision changed, as far as they have test documents.
    """
    check_categories(corpus.categories)
    held = (
        corpus._is_test
        if corpus._is_test.any()
        else np.random.default_rng(seed).random(len(corpus)) < 0.25
    )
    changes = decisions.to_frame()
    untouched = ~corpus._index.isin(changes.index) & corpus._is_labelled
    test = corpus._rows(np.flatnonzero(held & untouched))
    largest = np.argsort(-corpus._sizes, kind="stable")[:_LARGEST]
    names = {corpus.categories[column] for column in largest}
    names |= {
        name
        for old, new in zip(changes.before, changes.after, strict=True)
        for name in set(old) ^ set(new)
    }
    if not (tested := sorted(names & set(test.categories))):
        raise ValueError(
            "No labelled test document is left untouched, so nothing can be compared."
        )
    truth = test.indicator[:, [test.categories.index(name) for name in tested]]
    held_ids, table = set(corpus._ids_at(np.flatnonzero(held))), {}
    for when, version in (("before", corpus), ("after", decisions.corrected())):
        rows = [
            bool(own) and id_ not in held_ids
            for id_, own in zip(version.ids, version.labels, strict=True)
        ]
        predicted = _predict(
            version._rows(np.flatnonzero(rows)), test, tested, space, seed, when
        )
        table[when] = evaluate(truth, predicted, tested).f
    frame = pd.DataFrame(table)
    frame.attrs["test_documents"] = len(test)
    return frame


def _predict(
    train: Corpus, test: Corpus, names: list[str], space: str, seed: int, when: str
) -> Bools:
    planes = Planes(space, train._matrix, train.indicator, train._counted)
    predicted = np.zeros((len(test), len(names)), dtype=bool)
    for at, name in enumerate(track(names, f"Fitting the labels {when}", len(names))):
        if name in train.categories:
            column = train.categories.index(name)
            with quietly():
                plane, x, y = planes.fit(column, np.random.default_rng(seed))
            predicted[:, at] = best_line(x, y, planes.positive(column)).accepts(
                *plane.place(test._matrix)
            )
    return predicted
