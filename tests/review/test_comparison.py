"""The interval of a refit, on answers that are made up and a truth that is known."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse, stats
from sklearn.metrics import f1_score

import corpuscope as cs
from corpuscope.review.comparison import Comparison, score
from corpuscope.review.step import UNSURE

NAMES = ["a", "b", "c"]
NONE = np.empty(0, dtype=int)


def store_of(labels):
    vectors = np.ones((len(labels), 1))
    corpus = cs.Corpus.from_matrix(vectors, np.take(NAMES, labels), kind="vectors")
    return cs.Decisions(corpus).store


def compared(rows, before, after):
    answers = (sparse.eye(3, format="csr")[own[rows]] for own in (before, after))
    return Comparison(rows, NAMES, False, *answers)


def gains(truth, before, after, names):
    def f1(answers):
        options = {"labels": [NAMES.index(name) for name in names], "zero_division": 0}
        kinds = (None, "macro", "micro")
        return np.hstack(
            [f1_score(truth, answers, average=a, **options) for a in kinds]
        )

    return f1(after) - f1(before)


def read(store, rows, truth):
    store.set({row: (NAMES[truth[row]],) for row in rows.tolist()}, by="person")


@given(st.lists(st.tuples(*[st.integers(0, 2)] * 4, st.booleans()), min_size=1))
def test_without_a_sample_no_reading_can_leave_the_interval(documents):
    labels, before, after, truth, is_read = np.array(documents).T
    truth = np.where(before == after, labels, truth)
    store = store_of(labels)
    if is_read.any():
        read(store, np.flatnonzero(is_read), truth)
    table = score(
        compared(np.arange(len(labels)), before, after), store.ledger, NONE
    ).table
    gain = np.mean(after == truth) - np.mean(before == truth)
    assert table.low["micro"] - 1e-9 <= gain <= table.high["micro"] + 1e-9
    assert (table.low <= table.after - table.before).all()
    assert (table.high >= table.after - table.before).all()


def test_readings_that_the_queue_picked_bias_nothing():
    rng = np.random.default_rng(0)
    n = 600
    truth = rng.integers(3, size=n)
    labels, before, after = (
        np.where(rng.random(n) < right, truth, (truth + 1) % 3)
        for right in (0.8, 0.78, 0.82)
    )
    true_gains = gains(truth, before, after, NAMES)
    store = store_of(labels)
    # The worst pick: only documents on which the second model is right.
    read(store, np.flatnonzero((after == truth) & (before != truth))[::2], truth)
    found = []
    for _ in range(100):
        comparison = compared(rng.permutation(n), before, after)
        asked = comparison.unread(store.ledger)[:50]
        read(store, asked, truth)
        found.append(score(comparison, store.ledger, asked).table.to_numpy().T)
        store.undo()
    old, new, low, high = np.moveaxis(found, 1, 0)
    assert np.mean(new - old, axis=0) == pytest.approx(true_gains, abs=0.012)
    assert np.mean(new - old, axis=0)[-1] == pytest.approx(true_gains[-1], abs=0.005)
    assert np.mean((low <= true_gains) & (true_gains <= high), axis=0).min() >= 0.95
    assert np.mean(high - low, axis=0)[-1] < 0.15  # Unread, it is 0.4.


def test_a_skipped_document_ends_the_sample_and_an_unsure_one_widens_it():
    before, after = np.zeros(40, dtype=int), np.ones(40, dtype=int)
    store = store_of(before)
    comparison = compared(np.arange(40), before, after)
    asked = np.arange(20)

    def outcome():
        return score(comparison, store.ledger, asked)

    read(store, np.delete(asked, 5), after)
    assert outcome().n_sampled == 5
    store.take(UNSURE, [5], by="person")
    unsure = outcome()
    read(store, asked[5:6], after)
    assert unsure.n_sampled == outcome().n_sampled == 20
    assert 0 < unsure.table.low["micro"] < outcome().table.low["micro"]


@pytest.mark.parametrize(("gained", "lost"), [(3, 0), (9, 0), (14, 8), (30, 10)])
def test_a_gain_is_beyond_luck_where_the_sign_test_says_so(gained, lost):
    truth = np.zeros(200, dtype=int)
    before, after = truth.copy(), truth.copy()
    before[:gained] = 1
    after[gained : gained + lost] = 1
    outcome = score(
        compared(np.arange(200), before, after), store_of(truth).ledger, NONE
    )
    is_significant = stats.binomtest(gained, gained + lost).pvalue < 0.05
    assert ((gained - lost) / 200 > outcome.luck) == is_significant
