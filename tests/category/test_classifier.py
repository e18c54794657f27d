import pickle

import numpy as np
import pytest
from scipy import sparse
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import estimator_checks_generator

import corpuscope as cs

MODELS = [
    cs.PlaneClassifier(),
    cs.PlaneClassifier("likelihood", "far"),
    cs.PlaneClassifier("evidence", "svm"),
    cs.ProfileClassifier(drop_outliers=True),
    cs.CommitteeClassifier(),
]


@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_scikit_learns_estimator_checks(model):
    # These two need an array API switch and predict_proba, and would only skip.
    for estimator, check in estimator_checks_generator(model):
        if not any(
            name in repr(check) for name in ("array_api", "format_predict_proba")
        ):
            check(estimator)


def test_grid_search_over_a_pipeline_of_raw_texts_pickles(topics):
    labels = [own[0] for own in topics.labels]
    grid = {
        "planeclassifier__space": ["energy", "evidence"],
        "planeclassifier__line": ["best", "far"],
    }
    search = GridSearchCV(
        make_pipeline(cs.Preprocessor(), cs.PlaneClassifier(random_state=0)),
        grid,
        cv=2,
        error_score="raise",
    )
    restored = pickle.loads(pickle.dumps(search.fit(topics.texts, labels)))
    assert restored.predict(topics.texts[1:]).tolist() == labels[1:]


@pytest.mark.parametrize(
    ("space", "least"), [("energy", 0.8), ("likelihood", 0.85), ("evidence", 0.92)]
)
def test_every_space_learns_real_text_with_one_label_or_a_matrix(docs, space, least):
    train, test = docs.train, docs.test
    model = cs.PlaneClassifier(space, random_state=0)
    assert (
        model.fit(train.counts, np.ravel(train.labels)).score(
            test.counts, np.ravel(test.labels)
        )
        > least
    )
    predicted = model.fit(train.counts, train.indicator).predict(test.counts)
    assert sparse.issparse(predicted)
    assert cs.evaluate(test.indicator, predicted).f["micro"] > least - 0.05


def test_far_reproduces_table_2(reuters):
    train, test = reuters.train, reuters.test
    assert (train.indicator.nnz, test.indicator.nnz) == (7193, 2787)
    models = (
        cs.PlaneClassifier("energy", "far", seed).fit(train.counts, train.indicator)
        for seed in range(10)
    )
    f1 = (
        sum(
            cs.evaluate(test.indicator, model.predict(test.counts)).f
            for model in models
        )
        / 10
    )
    assert f1[["macro", "micro"]].tolist() == pytest.approx([0.807, 0.868], abs=0.015)


@pytest.mark.parametrize("line", ["best", "far", "ar", "svm"])
@pytest.mark.parametrize("space", ["energy", "likelihood", "evidence"])
def test_categories_of_no_one_or_every_document(topics, space, line):
    target = np.zeros((120, 3), dtype=int)
    target[5, 1] = target[:, 2] = 1
    model = cs.PlaneClassifier(space, line, 0).fit(topics.counts, target)
    assert np.isfinite(model.decision_function(topics.counts)).all()
    assert not model.predict(topics.counts)[:, 0].any()


def test_only_the_evidence_plane_takes_embeddings(embedded):
    vectors, labels = embedded.vectors(), np.ravel(embedded.labels)
    assert (
        cs.PlaneClassifier("evidence", random_state=0)
        .fit(vectors, labels)
        .score(vectors, labels)
        > 0.97
    )
    with pytest.raises(ValueError, match="needs term counts"):
        cs.PlaneClassifier().fit(vectors, labels)


def test_a_single_category_is_refused(topics):
    with pytest.raises(ValueError, match=r"at least two categories.*Add documents"):
        cs.PlaneClassifier().fit(topics.counts, ["a"] * 120)
