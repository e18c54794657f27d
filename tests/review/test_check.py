"""The random check of proposals, and the gain that it shows."""

import shutil
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal
from scipy.stats import multivariate_hypergeom

import corpuscope as cs
from benchmarks.reviewer import decide, n_wrong, read
from corpuscope.review.check import mean_effect
from corpuscope.review.proposals import Proposals
from tests.findings.test_page import read_page

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.fixture
def reopen(habits_corpus, habits_report, tmp_path):
    return lambda name, **options: cs.Review(
        habits_corpus, habits_report, tmp_path / "d", name, **options
    )


@pytest.fixture
def review(reopen, habits):
    review = reopen("ann", order="informative")
    read(review, habits, 20)
    return review


@pytest.mark.parametrize("total", [45, 100, 5000])
def test_the_interval_covers_every_mixture_19_times_in_20(total):
    samples = np.array([(a, b, 40 - a - b) for a in range(41) for b in range(41 - a)])
    low, high = np.transpose([mean_effect(a, b, 40, total) for a, b, _ in samples])
    for shares in product(np.linspace(0, 1, 15), repeat=2):
        fixes, breaks = (int(total * share) for share in shares)
        if (rest := total - fixes - breaks) >= 0:
            chances = multivariate_hypergeom.pmf(samples, [fixes, breaks, rest], 40)
            truth = (fixes - breaks) / total
            covers = (low <= truth + 1e-9) & (truth - 1e-9 <= high)
            assert chances[covers].sum() > 0.95


@given(
    st.lists(
        st.sampled_from(["fix", "break", "other", "unsure", "unread"]), max_size=12
    )
)
def test_the_gain_lies_within_what_is_left(answers):
    corpus = cs.Corpus([f"text {word}" for word in "abcdefghijkl"], ["a"] * 12)
    decisions = cs.Decisions(corpus)
    store = decisions.store
    proposals = Proposals(np.arange(12), [("b",)] * 12, np.ones(12))
    store.note_check(proposals, 6, np.random.default_rng(0))
    for row, answer in zip(
        store.bookkeeping.check.proposals.rows.tolist(), answers, strict=False
    ):
        if answer == "unsure":
            decisions.unsure(row)
        else:
            label = {"break": "a", "other": "c"}.get(answer, "b")
            decisions.relabel(row, label, by="bulk" if answer == "unread" else "person")
    gain = store.bookkeeping.check.gain(store.ledger)
    assert gain.proposals == 12 - len(answers)
    assert -gain.proposals <= gain.low <= gain.value <= gain.high <= gain.proposals
    counted = answers[: [*answers[:6], "unread"].index("unread")]
    assert (gain.fixed, gain.broken) == (counted.count("fix"), counted.count("break"))


def test_the_gain_is_that_of_the_proposals_which_are_applied(review, habits):
    assert review.gain is None
    proposals = review.proposals
    drawn = review.check_proposals(40)
    assert list(drawn) == list(review.next(1))
    assert drawn.id.tolist() != proposals.id[:40].tolist()
    assert not review.gain.pays
    decide(review, drawn.id, habits)
    left = proposals[~proposals.id.isin(drawn.id)].reset_index(drop=True)
    assert_frame_equal(review.proposals, left)
    gain = review.gain
    assert gain.pays
    assert f"Applying {len(left)} proposals fixes {gain.low} to" in repr(gain)
    assert len(review.progress) == 20
    before = n_wrong(review, habits)
    review.apply_proposals()
    assert gain.low <= gain.value == before - n_wrong(review, habits) <= gain.high
    assert review.gain is None
    review.decisions.undo()
    assert review.gain == gain


def test_a_worked_example(review):
    """30 fixes, 6 breaks and 4 of neither: 0.6 of those left, give or take 0.3."""
    drawn = review.check_proposals(40).id
    review.decisions.relabel(drawn[:30], "bee")
    review.decisions.keep(drawn[30:36])
    review.decisions.relabel(drawn[36:], "cod")
    gain = review.gain
    n = gain.proposals
    error = np.sqrt((38 / 42 - (24 / 42) ** 2) / 42 * (n + 40) / n)
    assert gain.value == round(0.6 * n)
    assert gain.low == round(n * (24 / 42 - 1.96 * error - 1 / 40 - 1 / n))


def test_a_check_outlasts_a_restart_and_a_second_reviewer(review, reopen, habits):
    drawn = review.check_proposals(40).id.tolist()
    decide(review, drawn[:15], habits)
    bob = reopen("bob", random_state=7)
    read(bob, habits, 10)
    unread = [id_ for id_ in drawn if id_ not in set(bob.decisions.history.id)]
    assert bob.check_proposals(10).id.tolist() == unread
    decide(bob, unread[1:], habits)
    assert bob.gain.read == drawn.index(unread[0])  # Nobody may pick among them.
    decide(review, unread[:1], habits)
    assert reopen("cy").gain == bob.gain == review.gain
    assert review.gain.pays


def test_a_finished_check_grows_or_begins_anew(review, habits):
    review.decisions.keep(first := review.check_proposals(10).id)
    assert "would not pay" in review.gain.describe()
    review.decisions.keep(second := review.check_proposals(5).id)
    assert set(first).isdisjoint(second)
    assert (review.gain.read, review.gain.broken) == (15, 15)
    fixed = review.proposals
    read(review, habits.assign(true=habits.given), 10)
    assert review.gain is None
    assert len(review.proposals) < len(fixed)


def test_a_merge_ends_a_check(review):
    review.check_proposals()
    review.decisions.merge("bee", into="insect")
    assert review.gain is None
    assert set(review.check_proposals().suggested) == {"insect"}


def test_a_wrong_label_for_an_unlabelled_document_is_a_break(shop, shop_report):
    review = cs.Review(shop, shop_report)
    drawn = review.check_proposals(100)
    for proposal in drawn.itertuples():
        review.decisions.relabel(proposal.id, "elk")
    assert review.gain.broken == drawn.label.isna().sum() > 10
    assert review.gain.describe() == "No proposal is left to apply."


def test_the_report_tells_what_was_applied_and_on_what_grounds(
    review, habits, tmp_path
):
    def page():
        review.write_report(tmp_path / "a.html")
        return read_page(tmp_path / "a.html")[1]

    assert "The review is not finished" in page()
    decide(review, review.check_proposals().id, habits)
    shown = review.gain.describe()
    assert "have not been applied. Of 40 proposals" in page()
    n = len(review.apply_proposals())
    assert f"changed the labels of {n} documents that nobody read" in page()
    assert shown in page()


def test_the_frozen_sample_with_a_check_opens(tmp_path):
    corpus = cs.Corpus(["oil", "corn", "ship", "bank", "gold"], list("abcde"))
    sample = Path(__file__).with_name("decisions-v3-check.jsonl")
    decisions = cs.Decisions(corpus, shutil.copy(sample, tmp_path), reviewer="ann")
    assert decisions.corrected().labels == tuple(zip("eeeee"))
    assert decisions.definitions == {"e": "Metals"}
    assert (
        decisions.store.bookkeeping.settings(decisions.reviewer).order == "informative"
    )
    assert decisions.undo() == "Undone: applied 2 proposals."
    gain = cs.Review(corpus, decisions=decisions).gain
    assert (gain.drawn, gain.fixed, gain.proposals) == (2, 2, 2)


def test_definitions_are_shared_and_follow_a_new_name(review, reopen):
    review.decisions.define("BEE", " Makes honey ")
    review.decisions.merge("bee", into="insect")
    bob = reopen("bob").decisions
    assert bob.definitions == {"insect": "Makes honey"}
    bob.define("insect", "")
    assert review.decisions.definitions == {}
    with pytest.raises(ValueError, match="owl"):
        bob.define("owl", "Hoots")
