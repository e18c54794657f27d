"""Comparing classifiers that are trained before and after the corrections."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import clone

from corpuscope.category.lines import best_line
from corpuscope.category.planes import Planes
from corpuscope.category.presence import check_categories
from corpuscope.corpus.indexed import IndexedCorpus
from corpuscope.review.ledger import Ledger
from corpuscope.utils.matrices import membership, reciprocal, row_sum
from corpuscope.utils.progress import quietly, track
from corpuscope.utils.typing import Floats, Ints, Matrix

#: Trains on a corpus, and returns for each name the test rows that it gives it to.
Predictor: TypeAlias = Callable[[IndexedCorpus, IndexedCorpus, list[str]], list[Ints]]

_LARGEST = 20  # The categories that are scored, where each needs models of its own.
_TEST_SHARE = 0.25  # Of a corpus that has no split.
_SWAPS = 1000  # Permutations, for the interval.
_CONFIDENCE = 0.95


def f1_before_and_after(
    ledger: Ledger, estimator: Any, space: str, seed: int
) -> pd.DataFrame:
    """Train on the original and on the corrected labels, and test both alike.

    Decisions have no part in choosing the test documents, and both models are scored
    on their present labels. Without an estimator, each category gets a plane.
    """
    corpus = ledger.corpus.relabelled(ledger.regrouped)
    corrected = ledger.relabelled()
    check_categories(corpus.categories)
    rng = np.random.default_rng(seed)
    held = corpus.is_test
    if not held.any():
        held = rng.random(len(corpus)) < _TEST_SHARE
    # A label that the review's model proposed would favour the model trained on those.
    is_proposed = np.zeros(len(corpus), dtype=bool)
    is_proposed[[row for step in ledger.applied for row in step.rows]] = True
    is_scored = corrected.is_labelled & ~(is_proposed & ledger.decided_unread())
    test = corrected.cut(np.flatnonzero(held & is_scored))
    successors = _successors(corpus, ledger)
    names = list(test.categories)
    predict: Predictor = partial(_by_classes, estimator)
    if estimator is None or max(map(len, corpus.labels + corrected.labels)) > 1:
        names = sorted(
            {successors.get(n, n) for n in _of_interest(corpus, ledger)} & set(names)
        )
        predict = partial(_one_against_the_rest, estimator)
    if estimator is None:
        predict = partial(_by_planes, space, seed)
    if not names:
        raise ValueError(
            "No labelled test document is left, so nothing can be compared."
        )

    predicted = []
    versions = (_renamed(corpus, successors), corrected)
    for version in track(versions, "Fitting before and after", len(versions)):
        train = version.cut(np.flatnonzero(version.is_labelled & ~held))
        predicted.append(membership(predict(train, test, names), len(test)).T)
    truth = test.indicator[:, [test.categories.index(name) for name in names]]
    frame = _compared(truth, *predicted, rng=rng).set_axis([*names, "macro", "micro"])
    frame.attrs["test_documents"] = len(test)
    return frame


def _successors(corpus: IndexedCorpus, ledger: Ledger) -> dict[str, str]:
    """Return, for each category that is gone, the label that most of it was given."""
    labels = corpus.labels
    gone = {name for name in corpus.categories if not ledger.size(name)}
    given: dict[str, Counter[str]] = {name: Counter() for name in gone}
    for row, outcome in ledger.outcomes.items():
        gained = [label for label in outcome or () if label not in labels[row]]
        for name in gone.intersection(labels[row]):
            given[name].update(gained)
    return {name: own.most_common(1)[0][0] for name, own in given.items() if own}


def _renamed(corpus: IndexedCorpus, successors: dict[str, str]) -> IndexedCorpus:
    """Rename categories, so that the first model can predict the new names too."""
    renamed = {
        row: tuple(dict.fromkeys(successors.get(label, label) for label in own))
        for row, own in enumerate(corpus.labels)
        if not successors.keys().isdisjoint(own)
    }
    return corpus.relabelled(renamed)


def _of_interest(corpus: IndexedCorpus, ledger: Ledger) -> set[str]:
    largest = np.argsort(-corpus.sizes, kind="stable")[:_LARGEST]
    names = {corpus.categories[column] for column in largest}
    names |= {step.label for step in ledger.regroupings if step.label}
    for row, outcome in ledger.outcomes.items():
        names |= set(corpus.labels[row]) ^ set(outcome or ())
    return names


def _by_planes(
    space: str, seed: int, train: IndexedCorpus, test: IndexedCorpus, names: list[str]
) -> list[Ints]:
    planes = Planes(space, train.matrix, train.indicator, train.counted)

    def accepted(name: str) -> Ints:
        if name not in train.categories:
            return np.empty(0, dtype=int)
        column = train.categories.index(name)
        with quietly():
            plane, x, y = planes.fit(column, np.random.default_rng(seed))
        line = best_line(x, y, planes.positive(column))
        return np.flatnonzero(line.accepts(*plane.place(test.matrix)))

    return [accepted(name) for name in track(names, "Fitting planes", len(names))]


def _by_classes(
    estimator: Any, train: IndexedCorpus, test: IndexedCorpus, names: list[str]
) -> list[Ints]:
    # Numbers, since some classifiers take no other classes.
    classes = train.indicator_by_row.indices
    predicted = np.array(train.categories)[_predict(estimator, train, classes, test)]
    return [np.flatnonzero(predicted == name) for name in names]


def _one_against_the_rest(
    estimator: Any, train: IndexedCorpus, test: IndexedCorpus, names: list[str]
) -> list[Ints]:
    def accepted(name: str) -> Ints:
        target = np.array([name in own for own in train.labels], dtype=int)
        if target.min() == target.max():
            return np.arange(len(test) * target[0])
        return np.flatnonzero(_predict(estimator, train, target, test))

    return [accepted(name) for name in track(names, "Fitting categories", len(names))]


def _predict(
    estimator: Any, train: IndexedCorpus, target: Ints, test: IndexedCorpus
) -> Ints:
    """Fit on the texts, or on the vectors if that fails. No tag says which it takes."""
    if not any(train.texts):
        return _predict_by_vectors(estimator, train, target, test)
    try:
        model = clone(estimator).fit(list(train.texts), target)
    except (ValueError, TypeError) as error:
        try:
            return _predict_by_vectors(estimator, train, target, test)
        except (ValueError, TypeError, AttributeError) as other:
            raise ValueError(
                f"The estimator fits neither the texts ({error!s:.200}) nor the "
                f"vectors ({other!s:.200})."
            ) from error
    return np.asarray(model.predict(list(test.texts)))


def _predict_by_vectors(
    estimator: Any, train: IndexedCorpus, target: Ints, test: IndexedCorpus
) -> Ints:
    model = clone(estimator).fit(train.vectors(), target)
    return np.asarray(model.predict(test.vectors()))


def _compared(
    truth: Matrix, before: Matrix, after: Matrix, *, rng: np.random.Generator
) -> pd.DataFrame:
    """Score both models, with a permutation interval for the gain.

    It comes from swapping the two models' answers on random documents. A bootstrap's
    would be too narrow where they differ on only a few.
    """
    old_tallies, new_tallies = (_tallies(truth, own) for own in (before, after))
    old_sums = row_sum(old_tallies)
    new_sums = row_sum(new_tallies)
    difference = new_tallies - old_tallies
    lucky = []
    for _ in range(_SWAPS):
        swapped = rng.integers(2, size=truth.shape[0]) @ difference
        lucky.append(_f1(new_sums - swapped) - _f1(old_sums + swapped))
    reach = np.quantile(np.abs(lucky), _CONFIDENCE, axis=0)
    old, new = _f1(old_sums), _f1(new_sums)
    low, high = new - old - reach, new - old + reach
    return pd.DataFrame({"before": old, "after": new, "low": low, "high": high})


def _tallies(truth: Matrix, predicted: Matrix) -> Matrix:
    """Return each document's part in the numerators of F1, and in the denominators."""
    return sparse.hstack([2 * truth.multiply(predicted), truth + predicted]).tocsr()


def _f1(sums: Floats) -> Floats:
    """Return F1 by category, then macro and micro, from summed tallies."""
    hits, tries = sums.reshape(2, -1)
    each = hits * reciprocal(tries)
    return np.append(each, [each.mean(), hits.sum() / max(tries.sum(), 1)])
