import pickle

import numpy as np
import pytest
from sklearn.svm import LinearSVC

import corpuscope as cs
from corpuscope.category import one_vs_rest
from corpuscope.category.one_vs_rest import OneVsRest
from tests.conftest import texts_on

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def test_a_new_batch_gets_labels_and_an_unseen_topic_gets_none(shop_report):
    found = shop_report.unlabelled
    assert found.index.tolist() == list(range(312, 342))
    assert found.suggested[:20].tolist() == ["ant"] * 10 + ["cod"] * 10
    assert found.fits.tolist() == [True] * 20 + [False] * 10
    assert found.topic.fillna(0).tolist() == [0] * 20 + [1] * 10
    [topic] = shop_report.topics.itertuples()
    assert (topic.Index, topic.size, topic.ids) == (1, 10, (*range(332, 342),))
    assert all(word.startswith("owl") for word in topic.words)
    listed = shop_report.issues.set_index("id").loc[list(topic.ids)]
    assert listed.suggested.isna().all()
    assert listed.reason.str.contains("One of 10 that may be a new topic").all()


def test_two_unseen_topics_stay_two(topics):
    labeller = cs.CategorySpaceExplorer(topics).classifier()
    batch = texts_on("owl", 12) + texts_on("elk", 8) + texts_on("bee", 5, 1) + [""]
    found = pickle.loads(pickle.dumps(labeller)).suggest(batch)
    assert found.topic.fillna(0).tolist() == [1] * 12 + [2] * 8 + [0] * 6
    assert found.suggested[20:].fillna("").tolist() == ["bee"] * 5 + [""]
    assert found.equals(labeller.suggest(batch))
    assert labeller.suggest([]).empty
    assert labeller.suggest(batch[20:21]).fits.all()


@pytest.mark.parametrize("n_words", [8, 200], ids=["short", "long"])
def test_texts_without_one_known_word_form_a_topic(n_words):
    def cut(texts):
        return [" ".join((text.split()[:20] * 10)[:n_words]) for text in texts]

    texts = cut(texts_on("ant", 40) + texts_on("bee", 40))
    corpus = cs.Corpus(texts, ["ant"] * 40 + ["bee"] * 40)
    labeller = cs.CategorySpaceExplorer(corpus).classifier()
    found = labeller.suggest(f"xylyl sphynx {word}" for word in "abcdef")
    assert found.topic.tolist() == [1] * 6
    assert not found.fits.any()
    assert labeller.suggest([]).empty


def test_suggestions_match_an_svm_and_their_confidence_holds(docs):
    labeller = cs.CategorySpaceExplorer(docs).classifier()
    true = np.array([own[0] for own in docs.test.labels])
    found = labeller.suggest(docs.test.texts)
    svm = LinearSVC().fit(docs.train.vectors(), [own[0] for own in docs.train.labels])
    is_right = found.suggested == true
    assert is_right.mean() >= svm.score(docs.test.vectors(), true) - 0.01
    assert found.confidence.mean() == pytest.approx(is_right.mean(), abs=0.04)
    assert is_right[found.confidence >= 0.9].mean() >= 0.9


def test_a_share_of_the_other_documents_picks_nearly_the_same(docs, monkeypatch):
    training = docs.train.vectors(), docs.train.indicator, 0
    whole, _ = OneVsRest(*training).winners(docs.test.vectors())
    monkeypatch.setattr(one_vs_rest, "_WORK", 1)
    monkeypatch.setattr(one_vs_rest, "_MOST_WEIGHTS", 1000 * len(docs.categories))
    bounded, _ = OneVsRest(*training).winners(docs.test.vectors())
    assert 0.9 < np.mean(whole == bounded) < 1


def test_vectors_get_suggestions_and_a_wrong_width_is_named(embedded):
    labeller = cs.CategorySpaceExplorer(embedded).classifier()
    assert labeller.suggest(embedded.vectors()[[5, 50]]).suggested.tolist() == [
        "ant",
        "bee",
    ]
    with pytest.raises(ValueError, match="3 columns, and the corpus had 24"):
        labeller.suggest(np.ones((2, 3)))


@pytest.mark.parametrize(
    "labels", [[None] * 4, ["a", None, None, None], ["a", "b", None, None]]
)
@pytest.mark.parametrize("texts", [["oil", "corn", "oil", "ship"], ["", "", "oil", ""]])
def test_too_little_to_learn_from_is_no_error(texts, labels):
    report = cs.audit(cs.Corpus(texts, labels), random_state=0)
    assert len(report.unlabelled) == labels.count(None)
    assert not (report.unlabelled.confidence > 0.9).any()
    assert report.topics.empty
    assert report.confusions.empty
    assert report.regroupings.empty


def test_with_one_label_a_document_predict_gives_the_one_best(docs):
    labeller = cs.CategorySpaceExplorer(docs).classifier()
    texts = docs.test.texts
    predicted = labeller.predict(iter(texts))
    assert predicted == [(label,) for label in labeller.suggest(texts).suggested]
    pairs = zip(predicted, docs.test.labels, strict=True)
    assert np.mean([own == true for own, true in pairs]) > 0.9
    assert [len(own) for own in labeller.predict(["", "qqq"])] == [1, 1]
    assert labeller.predict([]) == []


@pytest.mark.parametrize("by", [0.3, 3])
def test_a_moved_line_decides_its_category(docs, by):
    explorer = cs.CategorySpaceExplorer(docs, "signal")
    texts = docs.test.texts
    before = explorer.classifier().predict(texts)
    explorer.line = (by * explorer.line.slope, explorer.line.intercept)
    after = explorer.classifier().predict(texts)
    points = explorer.points.loc[list(docs.test.ids)]
    accepted = explorer.line.accepts(points.x, points.y)
    assert [own == ("signal",) for own in after] == list(accepted)
    assert after != before
    for old, new in zip(before, after, strict=True):
        assert old == new or ("signal",) in (old, new)


def test_with_several_labels_a_document_predict_gives_all_that_apply():
    both = map(
        " ".join, zip(texts_on("ant", 41, 1), texts_on("bee", 41, 1), strict=True)
    )
    new, *texts = [*both, *texts_on("ant", 40), *texts_on("bee", 40)]
    corpus = cs.Corpus(texts, [["ant", "bee"]] * 40 + ["ant"] * 40 + ["bee"] * 40)
    assert cs.CategorySpaceExplorer(corpus).classifier().predict([new]) == [
        ("ant", "bee")
    ]
