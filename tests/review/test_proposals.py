"""What the model proposes, and applying it."""

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from sklearn.neighbors import NearestNeighbors

import corpuscope as cs
from benchmarks.reviewer import decide, n_wrong, read
from corpuscope.corpus.corpus import as_corpus
from tests.conftest import texts_on

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.fixture
def review(habits, habits_corpus, habits_report):
    review = cs.Review(habits_corpus, habits_report, order="informative")
    read(review, habits, 20)
    return review


def test_on_real_errors_finishing_beats_reading_alone(jira, jira_report):
    corpus = as_corpus(jira_report.audit.corpus)
    alone = cs.Review(corpus, jira_report)
    read(alone, jira, 300)
    finished = cs.Review(corpus, jira_report, order="informative")
    read(finished, jira, 300)
    left = n_wrong(finished, jira)
    assert finished.queue.guess == pytest.approx(left, rel=0.35)
    finished.apply_proposals()
    assert n_wrong(finished, jira) < n_wrong(alone, jira) - 40


def test_a_few_readings_correct_a_habit_in_one_step(review, habits):
    before = review.decisions.corrected().labels
    proposals = review.proposals
    assert list(proposals) == ["id", "label", "proposed", "confidence"]
    assert proposals.confidence.is_monotonic_decreasing
    assert proposals.proposed.tolist() == habits.true[proposals.id].tolist()
    assert review.apply_proposals() == tuple(proposals.id)
    assert n_wrong(review, habits) <= 12  # Those for testing.
    assert set(review.decisions.history.by[20:]) == {"model"}
    assert review.proposals.empty
    assert review.apply_proposals() == ()
    assert review.decisions.undo() == f"Undone: applied {len(proposals)} proposals."
    assert review.decisions.corrected().labels == before
    assert_frame_equal(review.proposals, proposals)


def test_decided_and_test_documents_get_no_proposal(review, habits):
    ids = review.proposals.id[:3].tolist()
    review.decisions.unsure(ids[0])
    review.decisions.keep(ids[1], by="bulk")
    review.decisions.drop(ids[2])
    assert set(review.decisions.history.id).isdisjoint(review.proposals.id)
    assert set(habits.split[review.proposals.id]) == {"train"}


def test_a_reading_that_comes_just_before_is_not_overwritten(review):
    proposals = review.queue.proposals
    first = int(proposals.rows[0])
    review.decisions.keep(first)
    step = review.decisions.store.apply(proposals, "")
    assert set(step.rows) == set(proposals.rows) - {first}
    assert review.decisions.corrected().labels[first] == ("ant",)


def test_keeps_teach_that_the_labels_are_right(habits, habits_corpus, habits_report):
    review = cs.Review(habits_corpus, habits_report, order="informative")
    read(review, habits.assign(true=habits.given), 20)
    assert review.proposals.empty
    assert review.check_proposals().empty
    assert review.gain is None


def test_the_informative_order_reads_close_calls(jira_report):
    fresh = cs.Review(as_corpus(jira_report.audit.corpus), jira_report)
    worst = fresh.next(20)
    fresh.order = "informative"
    close = fresh.next(20)
    assert close.reason.str.contains("closest calls").mean() > 0.8
    assert "mislabelled batch" not in set(close.kind)
    assert close.score.max() < worst.score.min()
    with pytest.raises(ValueError, match="'errors', 'informative'"):
        fresh.order = "best"


def test_proposals_follow_merges_and_leave_splits_alone(review, habits):
    wasps = review.proposals.id.tolist()
    review.decisions.merge("bee", into="insect")
    assert set(review.proposals.proposed) == {"insect"}
    review.decisions.split("cod", range(200, 230), into="young cod")
    assert set(review.proposals.id) == set(wasps)
    review.decisions.merge("ant", into="insect")
    assert review.proposals.empty


def test_a_label_that_readers_made_is_proposed(habits, habits_corpus, habits_report):
    review = cs.Review(habits_corpus, habits_report, order="informative")
    rows = habits.assign(true=habits.true.mask(habits.index >= 300, "wasp"))
    read(review, rows, 30)
    assert len(review.proposals) > 60
    assert set(review.proposals.proposed) == {"wasp"}


def test_missing_labels_are_proposed_as_the_readers_would_give_them(habits):
    """The rule's labels teach the audit "ant", which the readers overrule."""
    given = habits.given.mask(habits.index % 3 == 0)
    review = cs.Review(cs.Corpus(habits.text, given), order="informative")
    wasps = given.index[given.isna() & (given.index >= 300)]
    assert (review.report.unlabelled.suggested[wasps] == "ant").mean() > 0.8
    read(review, habits.assign(given=given), 40)
    new = review.proposals[review.proposals.label.isna()]
    assert len(new) > 90
    assert new.proposed.tolist() == habits.true[new.id].tolist()
    accepted = list(review.accept(0.6))
    labels = review.decisions.corrected().to_frame().labels[accepted].str[0]
    assert (labels.reindex(wasps).dropna() == "bee").mean() > 0.9


def test_several_labels_are_added_and_removed():
    both = [
        f"{a} {b}"
        for a, b in zip(texts_on("ant", 90, 1), texts_on("bee", 90, 1), strict=True)
    ]
    texts = both + [t for name in ("ant", "bee", "cod") for t in texts_on(name, 80)]
    true = [("ant", "bee")] * 90 + [
        (n,) for n in ("ant", "bee", "cod") for _ in range(80)
    ]
    given = [("ant",)] * 25 + true[25:-15] + [("cod", "bee")] * 15
    rows = pd.DataFrame({"given": given, "true": true})
    review = cs.Review(cs.Corpus(texts, given), order="informative")
    read(review, rows, 20)
    proposals = review.proposals
    assert {*zip(proposals.label, proposals.proposed, strict=True)} == {
        (("ant",), ("ant", "bee")),
        (("cod", "bee"), ("cod",)),
    }
    drawn = review.check_proposals(10)
    assert set(drawn.reason) <= {
        "The model proposes to add 'bee'.",
        "The model proposes to remove 'bee'.",
    }
    decide(review, drawn.id, rows)
    assert review.gain.fixed == 10
    review.apply_proposals()
    assert n_wrong(review, rows) <= 5  # Of 40.


def test_vectors_alone_are_enough(embedded):
    review = cs.Review(embedded, order="informative")
    review.decisions.keep([50, 100])
    assert review.proposals[["id", "proposed"]].to_numpy().tolist() == [[0, "ant"]]


def test_a_users_probabilities_reach_the_proposals(topics):
    corpus = cs.Corpus(topics.texts, topics.labels)
    backing = corpus.indicator.toarray() * 0.97 + 0.01
    told = cs.audit(corpus, probabilities=backing, random_state=0)
    [alone] = cs.Review(corpus).proposals.confidence
    assert cs.Review(corpus, told).proposals.confidence.sum() < alone - 0.2


@pytest.mark.parametrize("labels", [None, ["a"] * 3, ["a", "b", None], ["a", "b", "a"]])
@pytest.mark.parametrize("order", ["errors", "informative"])
def test_a_corpus_that_cannot_be_judged_gets_no_proposals(labels, order):
    review = cs.Review(cs.Corpus(["oil rig", "corn field", ""], labels), order=order)
    review.decisions.relabel(0, "c")
    assert len(review.next(3)) == 2
    assert set(review.apply_proposals()) <= {1}


def test_neighbours_are_scikit_learns(habits_report):
    evidence = habits_report.audit.evidence
    rows = np.array([300, 7, 150])
    search = NearestNeighbors(n_neighbors=10, metric="cosine").fit(evidence.units)
    distances, nearest = (own[rows] for own in search.kneighbors())
    weights = np.take_along_axis(
        evidence.neighbours.weights(rows).toarray(), nearest, 1
    )
    cosines = 1 - distances
    assert weights == pytest.approx(cosines / cosines.sum(axis=1, keepdims=True))


def test_a_spot_check_ends_when_proposals_are_applied(review, habits):
    decide(review, review.spot_check(20).id, habits)
    before = review.estimate
    review.apply_proposals()
    assert review.estimate is None
    review.decisions.undo()
    assert review.estimate == before


def test_refit_scores_against_no_proposed_label(habits):
    review = cs.Review(cs.Corpus(habits.text, habits.given), order="informative")
    read(review, habits, 20)
    n_tests = review.refit().attrs["test_documents"]
    applied = review.apply_proposals()
    table = review.refit()
    assert table.attrs["test_documents"] == n_tests
    assert table.low["micro"] < 0 < table.high["micro"]
    assert table.after["micro"] < table.before["micro"]
    disputed = review.check_refit()
    assert set(disputed.id) & set(applied)
    assert set(disputed.label) == {"ant"}
    decide(review, disputed.id, habits)
    assert review.refit().low["micro"] > 0.1
