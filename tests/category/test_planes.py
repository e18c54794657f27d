import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn import metrics
from sklearn.naive_bayes import BernoulliNB

import corpuscope as cs
from corpuscope.category.angular import AngularRegion
from corpuscope.category.lines import Line, best_line, f1_grid
from corpuscope.category.scores import score


def test_a_worked_example():
    texts = [
        "oil oil price",
        "oil",
        "corn price",
        "corn",
        "corn",
        "corn oil",
        "bank price",
    ]
    labels = ["crude"] * 2 + ["grain"] * 4 + ["money"]
    corpus = cs.Corpus(texts, labels)
    weights = cs.term_weights(corpus, "crude")
    assert weights.index.tolist() == ["bank", "corn", "oil", "price"]
    assert_allclose(weights.local_presence, [0, 0, 1, 1 / 2])
    # The mean over the two other categories, not over their five documents.
    assert_allclose(weights.global_presence, [1 / 2, 1 / 2, 1 / 8, 5 / 8])
    assert_allclose(weights.local_weight, [0, 0, 7 / 8, 3 / 16])
    assert_allclose(weights.global_weight, [1 / 2, 1 / 2, 0, 5 / 16])
    places = (
        cs.PlaneClassifier()
        .fit(corpus.counts, labels)
        .coordinates(corpus.counts, "crude")
    )
    assert_allclose(
        places[:3], [[1, 5 / 21], [14 / 17, 0], [3 / 17, 13 / 21]], atol=1e-15
    )


def test_the_likelihood_plane_is_bernoulli_naive_bayes(docs):
    stats = np.array([labels == ("stats",) for labels in docs.labels])
    ours = (
        cs.PlaneClassifier("likelihood")
        .fit(docs.counts, stats)
        .coordinates(docs.counts, True)
    )
    assert_allclose(
        ours[:, ::-1],
        BernoulliNB().fit(docs.counts, stats).predict_joint_log_proba(docs.counts),
    )


def test_evidence_places_training_documents_out_of_fold(topics):
    noise = np.random.default_rng(0).permutation(np.array(topics.labels))
    explorer = cs.CategorySpaceExplorer(
        cs.Corpus(topics.texts, noise), space="evidence"
    )
    points = explorer.points
    assert (points[["x", "y"]] >= 0).all(axis=None)
    assert metrics.roc_auc_score(points.positive, points.x - points.y) < 0.7


points = st.lists(
    st.tuples(st.integers(0, 6), st.integers(0, 6), st.booleans()),
    min_size=2,
    max_size=14,
)


@given(points, st.sampled_from([1e-4, 1, 1e3]))
def test_the_best_line_is_as_good_as_a_brute_force_grid(rows, scale):
    x, y, positive = map(np.array, zip(*rows, strict=True))
    assume(positive.any())
    x, y = x * scale, y * scale
    grid = f1_grid(
        x,
        y,
        positive,
        np.array([-2.5, -0.7, 0.1, 0.7, 1.3, 2.5]),
        np.linspace(-20, 20, 202) * scale,
    )
    assert (
        score(positive, best_line(x, y, positive).accepts(x, y)).f1 >= grid.max() - 1e-9
    )


def test_points_on_the_line_are_rejected_and_vertical_lines_have_a_side():
    x, y = np.array([0.0, 1, 2]), np.ones(3)
    assert Line(1, 0).accepts(x, y).tolist() == [False, False, True]
    assert Line(np.inf, 1).accepts(x, y).tolist() == [False, False, True]
    assert Line(-np.inf, 1).accepts(x, y).tolist() == [True, False, False]


@pytest.mark.parametrize("focused", [False, True])
def test_the_angular_search_follows_the_papers_algorithms(docs, focused):
    points = cs.CategorySpaceExplorer(docs, "stats").points
    x, y, positive = (points[name].to_numpy() for name in ("x", "y", "positive"))
    search = AngularRegion(n_folds=4, n_intercepts=10, n_slopes=15).search(
        x, y, positive, np.random.default_rng(0), focused=focused
    )
    shapes = [(11, 16), (6, 9), (4, 5), (4, 5)] if focused else [(11, 16)] * 4
    assert [fold.f1.shape for fold in search.folds] == shapes
    assert_allclose(search.line, np.mean([fold.best for fold in search.folds], axis=0))
    first = search.folds[0]
    assert_allclose(first.intercepts, np.linspace(-0.04, 0, 11))
    for side, slope in (
        (positive, first.slopes[0, 0]),
        (~positive, first.slopes[0, -1]),
    ):
        assert slope == pytest.approx(
            np.linalg.lstsq(x[side, None], y[side] + 0.04)[0][0], rel=0.05
        )
    assert metrics.f1_score(positive, first.best.accepts(x, y)) == pytest.approx(
        first.f1.max(), abs=0.04
    )
    if focused:
        slope, intercept = np.mean([fold.best for fold in search.folds[:2]], axis=0)
        assert_allclose(search.folds[2].slopes[0, [0, -1]], [slope - 0.2, slope + 0.2])
        assert_allclose(
            search.folds[2].intercepts[[0, -1]], [intercept - 0.01, intercept + 0.01]
        )
    assert len(search.to_frame()) == sum(a * b for a, b in shapes)


@given(st.integers(0, 1000), st.sampled_from([0.5, 1, 2]))
def test_scores_equal_scikit_learns(seed, beta):
    truth, predicted = np.random.default_rng(seed).random((2, 9, 3)) < 0.3
    table = cs.evaluate(truth, predicted, beta=beta)
    for average, rows in ((None, [0, 1, 2]), ("macro", "macro"), ("micro", "micro")):
        p, r, _, _ = metrics.precision_recall_fscore_support(
            truth, predicted, beta=beta, average=average, zero_division=0
        )
        f = metrics.fbeta_score(
            truth, predicted, beta=beta, average=average, zero_division=np.nan
        )
        assert_allclose(table.loc[rows].T, [f, p, r])


def test_an_undefined_f1_is_not_zero():
    table = cs.evaluate([[1, 0], [0, 0]], [[1, 0], [0, 0]])
    assert table.f.isna().tolist() == [False, True, False, False]
    assert table.f["macro"] == 1
    texts = ["oil well", "oil rig", "corn field", "corn seed", "corn seed field"]
    split = ["train"] * 4 + ["test"]
    explorer = cs.CategorySpaceExplorer(
        cs.Corpus(texts, list("aabbb"), split=split), "a"
    )
    explorer.part = "test"
    assert np.isnan(explorer.scores.f1)
    assert "F1 undefined" in repr(explorer.scores)
    assert "test undefined" in explorer.views["plane"].figure().axes[0].get_title()
