import shutil
from pathlib import Path

import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

import corpuscope as cs
from benchmarks.reviewer import decide, read
from tests.conftest import texts_on

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
PIPELINE = make_pipeline(TfidfVectorizer(), LogisticRegression())


def f1_by_scikit_learn(corpus, truth):
    model = make_pipeline(TfidfVectorizer(), LogisticRegression())
    model.fit(corpus.train.texts, np.ravel(corpus.train.labels))
    answers = truth, model.predict(corpus.test.texts)
    return np.hstack(
        [f1_score(*answers, average=how) for how in (None, "macro", "micro")]
    )


@pytest.fixture
def reopen(habits_corpus, tmp_path):
    return lambda: cs.Review(habits_corpus, decisions=tmp_path / "d")


@pytest.fixture
def cleaned(reopen, habits):
    """All training labels are right, and twelve test labels are still wrong."""
    review = reopen()
    wrong = habits.query("given != true and split == 'train'").index
    review.decisions.relabel(wrong, "bee")
    return review


def test_wrong_test_labels_give_no_verdict_until_they_are_read(
    cleaned, habits, habits_corpus
):
    tests = habits.query("split == 'test'")
    versions = {"before": habits_corpus, "after": cleaned.decisions.corrected()}
    unread = cleaned.refit(PIPELINE)
    assert not hasattr(PIPELINE[-1], "coef_")
    assert (unread.low <= 0).all()
    assert (unread.high >= 0).all()
    assert "No verdict yet" in unread.attrs["verdict"]

    widths = [unread.high["micro"] - unread.low["micro"]]
    while len(disputed := cleaned.check_refit(4, PIPELINE)):
        decide(cleaned, disputed.id, habits)
        table = cleaned.refit(PIPELINE)
        widths.append(table.high["micro"] - table.low["micro"])
    assert np.all(np.diff(widths) < 0)
    assert widths[-1] == pytest.approx(0)
    assert "The corrected labels train a better model" in table.attrs["verdict"]
    for when, corpus in versions.items():
        assert [*unread[when]] == pytest.approx(f1_by_scikit_learn(corpus, tests.given))
        assert [*table[when]] == pytest.approx(f1_by_scikit_learn(corpus, tests.true))


def test_the_draw_is_blind_random_and_kept(cleaned, reopen, habits):
    drawn = cleaned.check_refit(8)
    assert set(drawn.id) < set(habits.query("given != true and split == 'test'").index)
    assert not drawn.id.is_monotonic_increasing
    assert drawn[["score", "suggested"]].isna().all(axis=None)
    assert drawn.reason.nunique() == 1
    assert cleaned.check_refit(8).equals(drawn)

    decide(cleaned, drawn.id[:3], habits)
    later = reopen()
    assert [*later.check_refit(2).id] == [*drawn.id[3:]]
    assert later.refit().equals(cleaned.refit())
    decide(later, drawn.id[3:], habits)
    assert len(later.check_refit(8)) == 4
    assert not set(later.progress.id) & set(drawn.id)


def test_the_frozen_sample_with_a_refit_and_a_split_opens(tmp_path):
    corpus = cs.Corpus(
        ["oil", "corn", "ship", "bank", "gold"],
        list("abcde"),
        split=["train"] * 3 + ["test"] * 2,
    )
    sample = Path(__file__).with_name("decisions-v3-refit.jsonl")
    store = cs.Decisions(corpus, shutil.copy(sample, tmp_path)).store
    assert store.bookkeeping.disputed.tolist() == [4, 3]
    assert store.bookkeeping.settings("ann") == ("errors", "train")
    [draw] = store.bookkeeping.draws("train")
    assert (len(draw.rows), draw.population.sum()) == (2, 3)
    assert not store.bookkeeping.draws(None)


FOREST = RandomForestClassifier(3)


@pytest.mark.parametrize("estimator", [None, PIPELINE, FOREST])
def test_keeping_suspects_moves_nothing(docs, estimator):
    review = cs.Review(cs.Corpus(docs.texts[::4], docs.labels[::4]))
    untouched = review.refit(estimator)
    review.decisions.keep(range(100))
    assert review.refit(estimator).equals(untouched)
    assert untouched.before.equals(untouched.after)
    assert not untouched[["low", "high"]].any(axis=None)
    assert review.check_refit(estimator=estimator).empty


def test_an_estimator_with_new_parameters_is_trained_again(cleaned):
    model = KNeighborsClassifier(1)
    sharp = cleaned.refit(model)
    assert not cleaned.refit(model.set_params(n_neighbors=370)).equals(sharp)


@pytest.mark.parametrize("estimator", [None, PIPELINE])
def test_a_merged_category_is_scored_on_both_sides(topics, estimator):
    review = cs.Review(topics)
    review.decisions.relabel([id_ for id_ in topics.ids if id_ < "c"], "insect")
    effect = review.refit(estimator)
    assert effect.index.tolist() == ["cod", "insect", "macro", "micro"]
    assert effect.attrs["test_documents"] == 30
    assert effect.loc["insect", ["before", "after"]].min() > 0.9


@pytest.mark.parametrize("estimator", [None, PIPELINE])
def test_several_labels_a_document(topics, estimator):
    review = cs.Review(topics)
    review.decisions.add([id_ for id_ in topics.ids if id_ < "c"], "insect")
    effect = review.refit(estimator)
    assert (effect.before["insect"], effect.after["insect"] > 0.75) == (0, True)
    assert "micro F1" in effect.attrs["verdict"]


def test_vectors_alone_and_an_estimator_that_fits_nothing(topics, embedded):
    assert cs.Review(embedded).refit(LogisticRegression()).after["micro"] > 0.9
    with pytest.raises(ValueError, match="neither the texts"):
        cs.Review(topics).refit(LogisticRegression(C=-1))


def test_dropped_twins_leave_both_models_and_get_a_row():
    # Labels by lot can be known only from a twin.
    texts = texts_on("ant", 90)
    labels = np.resize(["x", "y", "z"], 90).tolist()
    twins = [" ".join(reversed(text.split())) for text in texts[60:]]
    split = ["train"] * 60 + ["test"] * 30 + ["train"] * 30
    review = cs.Review(cs.Corpus(texts + twins, labels + labels[60:], split=split))
    nearest = KNeighborsClassifier(1)
    leaking = review.refit(nearest)
    assert leaking.index[-3:].tolist() == ["dropping twins", "macro", "micro"]
    assert leaking.before["dropping twins"] == leaking.after["micro"] == 1
    honest = leaking.after["dropping twins"]
    assert honest < 0.6

    assert review.drop_leaks() == tuple(range(90, 120))
    assert review.leaks.empty
    table = review.refit(nearest)
    assert [*table.loc["micro"]] == pytest.approx([honest, honest, 0, 0])
    assert [*table.loc["dropping twins"][:2]] == pytest.approx([1, honest])
    assert review.decisions.undo() == "Undone: dropped 30 documents."
    assert len(review.leaks) == 30


@pytest.mark.parametrize("order", ["errors", "informative"])
@pytest.mark.parametrize("split", ["train", "test"])
def test_a_review_keeps_to_its_split(
    habits, habits_corpus, habits_report, split, order
):
    review = cs.Review(habits_corpus, habits_report, order=order, split=split)
    own = set(habits.index[habits.split == split])
    assert {suspect.id for suspect in read(review, habits, 20)} <= own
    assert len(review.next(1000)) == len(own) - 20
    sample = review.spot_check(10)
    assert set(sample.id) <= own
    decide(review, sample.id, habits)
    assert review.estimate.unread == len(own) - 30
    review.split = None
    assert review.estimate is None
    assert len(review.next(1000)) == len(habits) - 30


def test_test_documents_teach_a_review_of_training_nothing(
    habits, habits_corpus, habits_report
):
    review = cs.Review(habits_corpus, habits_report, split="train")
    untaught = review.next(20)
    decide(review, habits.query("split == 'test'").index, habits)
    assert review.next(20).id.equals(untaught.id)
    assert review.proposals.empty
    review.split = None
    assert len(review.proposals) > 50


def test_a_split_must_have_documents(shop):
    with pytest.raises(ValueError, match="No document is in the split 'test'"):
        cs.Review(shop, split="test")
    with pytest.raises(ValueError, match="Did you mean 'train'"):
        cs.Review(shop, split="training")
