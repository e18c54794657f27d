import numpy as np
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal
from scipy import sparse
from sklearn.linear_model import LogisticRegression

import corpuscope as cs
from benchmarks.reviewer import read
from corpuscope.corpus.corpus import as_corpus
from corpuscope.review.model import fit_logit
from tests.conftest import texts_on


def test_the_correction_is_scikit_learns_model_where_there_is_no_offset():
    rng = np.random.default_rng(0)
    features = rng.normal(size=(200, 6))
    truth = features[:, 0] + rng.normal(size=200) > 0
    weights = fit_logit(
        sparse.csr_matrix(features), np.zeros(200), np.arange(200), truth
    )
    model = LogisticRegression(fit_intercept=False).fit(features, truth)
    assert_allclose(weights, model.coef_[0], atol=0.01)


def test_a_choice_among_several_is_scikit_learns_multinomial_model():
    rng = np.random.default_rng(0)
    features = rng.normal(size=(200, 6))
    classes = (features[:, :3] + rng.normal(size=(200, 3))).argmax(axis=1)
    by_class = sparse.kron(features, np.eye(3), format="csr")
    choice = np.repeat(np.arange(200), 3)
    weights = fit_logit(by_class, np.zeros(600), choice, np.eye(3)[classes].ravel())
    model = LogisticRegression(fit_intercept=False).fit(features, classes)
    assert_allclose(weights.reshape(6, 3).T, model.coef_, atol=0.02)


def test_on_real_errors_it_reads_far_better_than_the_audit(jira, jira_report, tmp_path):
    corpus = as_corpus(jira_report.audit.corpus)
    wrong = jira.given != jira.true
    review = cs.Review(corpus, jira_report, tmp_path / "d")
    seen = read(review, jira, 200)
    share = wrong[[suspect.id for suspect in seen]].mean()
    assert share > max(wrong[jira_report.scores.nlargest(200).index].mean() + 0.2, 0.7)
    raised = [suspect for suspect in seen if suspect.kind == "doubtful label"]
    assert raised
    assert all(suspect.reason.startswith("Earlier decisions") for suspect in raised)
    assert review.progress.wrong.iloc[-1] == 200 * share

    loaded = cs.Review(corpus, jira_report, tmp_path / "d")
    assert_frame_equal(loaded.next(20), review.next(20))


@pytest.mark.parametrize("label", ["cod", "a new one"])
def test_suggestions_follow_the_corrections_of_similar_documents(label):
    strays = [f"{text} wasp hornet sting" for text in texts_on("bee", 6, 1)]
    texts = strays + [t for name in ("ant", "bee", "cod") for t in texts_on(name, 40)]
    labels = ["ant"] * 46 + ["bee"] * 40 + ["cod"] * 40
    review = cs.Review(cs.Corpus(texts, labels))
    first = review.next(6)
    assert set(first.suggested) == {"bee"}
    review.decisions.relabel(first.id[:3], label)
    rest = review.next(3)
    assert set(rest.id) == set(first.id[3:])
    assert set(rest.suggested) == {label}
    assert rest.reason.str.contains(f"Reads like '{label}'").all()
    review.decisions.undo()
    assert_frame_equal(review.next(6), first)


def test_a_kind_that_is_always_kept_sinks(docs):
    review = cs.Review(docs)

    def places():
        kinds = review.next(len(review.report.issues)).kind
        return kinds.index[kinds == "outlier"], kinds.index[kinds == "near duplicate"]

    outliers, copies = places()
    assert np.median(outliers) < np.median(copies)
    review.decisions.keep(review.report.issues.query("kind == 'outlier'").id[:8])
    outliers, copies = places()
    assert np.median(outliers) > np.median(copies)
