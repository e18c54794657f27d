import itertools

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse, stats

import corpuscope as cs
from corpuscope.search import gram
from tests.search.textbook import rational_subsets, textbook_search


@pytest.mark.parametrize("weighting", ["tfidf", "tf", "binary"])
def test_every_run_equals_the_textbook_loop(docs, weighting):
    linalg = docs.category("linalg")
    bundle = cs.random_starts(linalg, 20, weighting=weighting, random_state=0)
    vectors = linalg.vectors(weighting)
    for run, start in enumerate(bundle.starts):
        search = bundle.search(run)
        subsets, d = zip(*textbook_search(vectors, start), strict=True)
        assert [search.subset(m).tolist() for m in search.steps] == [
            sorted(s) for s in subsets
        ]
        assert_allclose(search.dissimilarities().T, d, atol=1e-12)
        outside = [np.delete(own, s).min() for s, own in zip(subsets, d, strict=True)]
        inside = [own[s].max() for s, own in zip(subsets, d, strict=True)]
        assert_allclose(bundle.min_dissimilarity[run], outside, atol=1e-12)
        assert_allclose(search.gap, np.subtract(outside, inside), atol=1e-12)
    assert_allclose(search.centroid(15), vectors[subsets[10]].toarray().mean(axis=0))


@given(
    arrays(
        int,
        st.tuples(st.integers(4, 12), st.integers(1, 4)),
        elements=st.integers(-1, 3),
    ),
    st.integers(1, 3),
    st.sampled_from([np.asarray, sparse.csr_matrix]),
)
def test_ties_duplicates_signs_and_empty_rows_follow_exact_arithmetic(counts, m0, kind):
    assume(counts.any(axis=1).sum() >= m0)
    bundle = cs.random_starts(kind(counts), 6, m0=m0, random_state=0)
    assert np.isfinite(bundle.gap).all()
    for run, start in enumerate(bundle.starts):
        search = bundle.search(run)
        subsets = [*rational_subsets(counts, start), list(range(len(counts)))]
        assert [
            search.subset(m).tolist() for m in range(m0, len(counts) + 1)
        ] == subsets
        left = [len(set(a) - set(b)) for a, b in itertools.pairwise(subsets)]
        assert search.interchanges.tolist() == left
        absent = [
            [m for m, s in enumerate(subsets, m0) if i not in s]
            for i in range(len(counts))
        ]
        assert search.entry_step.tolist() == [
            max(ms, default=m0 - 1) + 1 for ms in absent
        ]
        assert (np.diff(search.entry_step[search.order]) >= 0).all()


def test_bunches_and_bands_describe_the_runs(docs):
    bundle = cs.random_starts(docs.category("stats"), 60, random_state=1)
    for m in (5, 12, 60, 200):
        subsets = [tuple(bundle.search(run).subset(m)) for run in range(60)]
        expected = {
            tuple(np.flatnonzero([s == own for s in subsets])) for own in subsets
        }
        sizes = [len(bunch) for bunch in bundle.bunches(m)]
        assert set(map(tuple, bundle.bunches(m))) == expected
        assert sizes == sorted(sizes, reverse=True)
    assert_allclose(bundle.bands()[0.5], np.median(bundle.min_dissimilarity, axis=0))
    carried = np.zeros(len(bundle.steps) - 1)
    for _, first, last, runs in bundle._history.runs.pieces(
        np.arange(0, 60, 2), len(carried)
    ):
        carried[first:last] += runs
    assert (carried == 30).all()


def test_gram_rows_on_demand_change_nothing(docs, monkeypatch):
    held = cs.random_starts(docs.category("signal"), 30, random_state=0)
    monkeypatch.setattr(gram, "MAX_CELLS", 2000)
    on_demand = cs.random_starts(docs.category("signal"), 30, random_state=0)
    assert_allclose(on_demand.gap, held.gap, atol=1e-12)
    assert_array_equal(on_demand.search(7).order, held.search(7).order)


def test_batches_are_declared_and_close_to_exact(reuters):
    earn = reuters.train.category("earn")
    exact, batched = (
        cs.forward_search(earn, growth=g, random_state=0) for g in (0, 0.04)
    )
    assert exact.exact
    assert not batched.exact
    assert "batches" in repr(batched)
    assert stats.spearmanr(exact.entry_step, batched.entry_step).statistic > 0.99
    m, after = batched.steps[60:62]
    d = batched.dissimilarities([m])[:, 0]
    assert set(batched.subset(after)) == set(np.argsort(d, kind="stable")[:after])
    assert batched.min_dissimilarity[60] == pytest.approx(
        np.delete(d, batched.subset(m)).min(), abs=1e-5
    )
    with pytest.raises(ValueError, match="no step"):
        batched.subset(batched.steps[100] + 1)


@pytest.mark.parametrize("growth", [0, 0.2])
def test_empty_documents_enter_last_even_from_the_start(growth):
    with pytest.warns(UserWarning, match="2 documents are empty"):
        corpus = cs.Corpus(
            ["", "oil price", "42", "oil", "wheat", "corn", "oil barrel"]
        )
    search = cs.forward_search(corpus, [0, 1], growth=growth)
    assert search.order[-2:].tolist() == [0, 2]
    assert np.isfinite(search.dissimilarities()).all()


def test_shuffled_units_make_the_peak_of_figure_1():
    bundle = cs.random_starts(
        cs.datasets.make_zipf(5), 100, weighting="tf", random_state=0
    )
    assert (bundle.min_dissimilarity[:, -5:] > 0.9).all()
    assert (bundle.min_dissimilarity[:, 20:-5] < 0.3).all()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda c: cs.forward_search(c.take(c.ids[:4])), "m0=5.*got 4.*Lower m0"),
        (lambda c: cs.forward_search(c, [1, 1]), "distinct row positions"),
        (lambda c: cs.forward_search(c, weighting="tfid"), "Did you mean 'tfidf'"),
        (lambda c: cs.random_starts(c, 10**6), "from 1 to 10,000"),
        (lambda c: cs.forward_search(c).subset(2), "from 5 to 120"),
        (lambda c: cs.forward_search(np.full((9, 2), np.nan)), "NaN"),
    ],
)
def test_bad_input_names_cause_and_remedy(topics, call, message):
    with pytest.raises(ValueError, match=message):
        call(topics)


def test_work_that_cannot_fit_is_refused(docs, monkeypatch):
    monkeypatch.setenv("MEM_LIMIT", "100000000")
    with pytest.raises(ValueError, match=r"GB of memory.*fewer starts"):
        cs.random_starts(docs, 10_000)
