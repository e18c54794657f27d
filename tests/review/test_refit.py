import numpy as np
import pytest
from scipy import sparse, stats
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.pipeline import make_pipeline

import corpuscope as cs
from corpuscope.review.refit import _compared

PIPELINE = make_pipeline(TfidfVectorizer(), LogisticRegression())


@pytest.fixture(scope="module")
def spoiled(topics):
    decisions = cs.Decisions(topics)
    decisions.relabel([id_ for id_ in topics.train.ids if id_ < "a4"], "bee")
    return decisions.corrected()


def test_a_pipeline_is_scored_as_scikit_learn_would(spoiled):
    review = cs.Review(spoiled)
    review.decisions.relabel([id_ for id_ in spoiled.train.ids if id_ < "b"], "ant")
    effect = review.refit(PIPELINE)
    assert not hasattr(PIPELINE[-1], "coef_")
    for when, corpus in (("before", spoiled), ("after", review.decisions.corrected())):
        model = make_pipeline(TfidfVectorizer(), LogisticRegression())
        model.fit(corpus.train.texts, np.ravel(corpus.train.labels))
        answers = np.ravel(corpus.test.labels), model.predict(corpus.test.texts)
        scores = [f1_score(*answers, average=how) for how in (None, "macro", "micro")]
        assert effect[when].tolist() == pytest.approx(np.hstack(scores))
    before, after, low, high = effect.loc["micro"]
    assert 0 < low < after - before < high


@pytest.mark.parametrize("estimator", [None, PIPELINE, LogisticRegression()])
def test_keeping_suspects_moves_nothing(docs, estimator):
    corpus = cs.Corpus(docs.texts[::4], docs.labels[::4])
    review = cs.Review(corpus)
    untouched = review.refit(estimator)
    review.decisions.keep(review.next(100).id)
    assert review.refit(estimator).equals(untouched)
    assert untouched.before.equals(untouched.after)
    assert not untouched[["low", "high"]].any(axis=None)


@pytest.mark.parametrize("estimator", [None, PIPELINE])
def test_a_merged_category_is_scored_on_both_sides(topics, estimator):
    review = cs.Review(topics)
    review.decisions.relabel([id_ for id_ in topics.ids if id_ < "c"], "insect")
    effect = review.refit(estimator)
    assert effect.index.tolist() == ["cod", "insect", "macro", "micro"]
    assert effect.attrs["test_documents"] == 30
    assert effect.loc["insect", ["before", "after"]].min() > 0.9


def test_several_labels_a_document_and_vectors_alone(topics, embedded):
    review = cs.Review(topics)
    review.decisions.add([id_ for id_ in topics.ids if id_ < "c"], "insect")
    effect = review.refit(PIPELINE)
    assert (effect.before["insect"], effect.after["insect"] > 0.75) == (0, True)
    assert cs.Review(embedded).refit(LogisticRegression()).after["micro"] > 0.9
    with pytest.raises(ValueError, match="neither the texts"):
        review.refit(LogisticRegression(C=-1))


@pytest.mark.parametrize(("gained", "lost"), [(4, 0), (9, 0), (14, 8), (30, 10)])
def test_the_interval_excludes_zero_where_the_sign_test_does(gained, lost):
    truth = np.zeros(200, dtype=int)
    before, after = truth.copy(), truth.copy()
    before[:gained] = 1
    after[gained : gained + lost] = 1
    sides = (sparse.csr_matrix(np.eye(2)[own]) for own in (truth, before, after))
    low = _compared(*sides, rng=np.random.default_rng(0)).low.iloc[-1]
    assert (low > 1e-9) == (stats.binomtest(gained, gained + lost).pvalue < 0.05)
