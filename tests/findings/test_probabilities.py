import warnings

import numpy as np
import pandas as pd
import polars
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score
from sklearn.model_selection import cross_val_predict

import corpuscope as cs
from corpuscope.corpus.corpus import indexed
from corpuscope.findings.probabilities import read_probabilities
from tests.conftest import texts_on


@pytest.fixture(scope="module")
def frame(topics):
    values = np.random.default_rng(0).dirichlet([1, 1, 1], len(topics))
    return pd.DataFrame(values, list(topics.ids), list(topics.categories))


@pytest.mark.parametrize(
    "given",
    [
        lambda f: f.iloc[::-1, ::-1],
        lambda f: f.reset_index(drop=True).rename(columns=str.upper),
        lambda f: f.to_numpy(),
        lambda f: f.to_numpy().tolist(),
        lambda f: polars.from_pandas(f.iloc[:, ::-1]),
    ],
)
def test_any_order_and_spelling_is_the_same_table(topics, frame, given):
    assert (read_probabilities(given(frame), indexed(topics)) == frame.to_numpy()).all()


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda f: f[1:], r"shape \(119, 3\), but needs \(120, 3\)"),
        (lambda f: f.to_numpy().T, "shape"),
        (lambda f: f.ant, "shape"),
        (lambda f: f.set_axis([0, 1, 2], axis=1), "no category: 0, 1, 2"),
        (lambda f: f[["ant", "bee"]], "no column for 'cod'"),
        (lambda f: f.assign(ANT=0), "several columns for 'ant'"),
        (lambda f: f.drop("b3").reindex(f.index), "NaN for 1 document: 'b3'"),
        (np.log, "not from 0 to 1"),
        (lambda f: f.assign(ant="high"), "table of numbers"),
        (lambda f: f.rename({"a0": "a1"}), "not the corpus's ids"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(topics, frame, spoil, words):
    with pytest.raises(ValueError, match=words):
        cs.audit(topics, probabilities=spoil(frame))


def test_an_index_that_could_be_ids_or_positions_is_refused():
    corpus = cs.Corpus(["oil", "corn"], ["a", "b"], ids=[1, 0])
    frame = pd.DataFrame(np.eye(2), columns=["a", "b"])
    with pytest.raises(ValueError, match="ids or positions"):
        read_probabilities(frame, indexed(corpus))
    assert read_probabilities(frame.rename_axis("id"), indexed(corpus))[0].tolist() == [
        0,
        1,
    ]


def test_a_model_that_knows_more_adds_its_suspects_and_its_rival():
    names = ["ant", "bee", "cod", "dog", "elk", "fox", "gnu"]
    labels = np.repeat(names, 20)
    corpus = cs.Corpus([t for name in names for t in texts_on(name, 20)], labels)
    chances = pd.get_dummies(labels) * 0.7 + 0.3 / 7
    for row, name in enumerate(names[1:]):
        chances.loc[row] = 1.0 * (chances.columns == name)
    report = cs.audit(corpus, probabilities=chances, random_state=0)
    first = report.issues[:6].sort_values("id")
    assert (first.id.tolist(), first.suggested.tolist()) == ([*range(6)], names[1:])
    assert report.features.startswith("your probabilities and")


def test_only_in_sample_probabilities_get_a_warning(jira, jira_report):
    corpus = cs.Corpus(jira.text, jira.given)
    vectors = corpus.vectors()
    model = LogisticRegression(C=10)
    seen = model.fit(vectors, jira.given).predict_proba(vectors)
    with pytest.warns(UserWarning, match="look in-sample") as caught:
        cs.audit(corpus, probabilities=seen, random_state=0)
    assert caught[0].filename == __file__
    unseen = cross_val_predict(model, vectors, jira.given, method="predict_proba")
    with warnings.catch_warnings(action="error", category=UserWarning):
        scores = cs.audit(corpus, probabilities=unseen, random_state=0).scores
    theirs = np.where(jira.given == "BUG", unseen[:, 1], unseen[:, 0])
    wrong = jira.given != jira.true
    ours = average_precision_score(wrong, scores)
    assert ours > average_precision_score(wrong, theirs)
