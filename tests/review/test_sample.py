from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import hypergeom

import corpuscope as cs
from corpuscope.review.sample import _least_errors


@pytest.fixture(scope="module")
def report(topics):
    return cs.audit(topics, random_state=0)


@given(st.lists(st.integers(0, 300), min_size=3, max_size=3).map(sorted))
def test_the_bound_is_the_first_count_that_scipy_finds_plausible(numbers):
    n_wrong, n_read, size = numbers
    tails = hypergeom.sf(n_wrong - 1, size + 1, np.arange(size + 2), n_read)
    assert _least_errors(size + 1, n_read, n_wrong) == np.argmax(tails > 0.025)


def test_the_interval_covers_what_is_left_after_a_review(topics, report):
    wrong = set(topics.ids[::4])
    covers = []
    for seed in range(60):
        review = cs.Review(topics, report, random_state=seed)
        review.decisions.relabel(topics.ids[:40:4], "elk")
        drawn = set(review.spot_check(40).id)
        assert len(drawn - set(topics.ids[:40:4])) == 40
        review.decisions.keep(drawn - wrong)
        review.decisions.relabel(drawn & wrong, "elk")
        found = review.estimate
        assert (found.unread, found.read, found.wrong) == (70, 40, len(drawn & wrong))
        assert found.remaining == round(110 * found.wrong / 40) - found.wrong
        covers.append(found.low <= 20 - found.wrong <= found.high)
    assert np.mean(covers) >= 0.92


def test_only_the_start_of_a_sample_counts_and_doubt_widens_it(topics, report):
    review = cs.Review(topics, report)
    assert review.estimate is None
    drawn = review.spot_check(30).id
    review.decisions.drop(drawn[25:])
    assert "None of the 30 drawn is read" in repr(review.estimate)
    review.decisions.keep(drawn[:20])
    sure = review.estimate
    assert (sure.read, sure.wrong, sure.low) == (20, 0, 0)
    review.decisions.unsure(drawn[:3])
    assert review.estimate.high > sure.high


def test_a_whole_reading_is_exact_and_leaves_nothing_to_draw(topics, report):
    review = cs.Review(topics, report)
    drawn = review.spot_check(500).id
    review.decisions.keep(drawn)
    assert review.estimate.to_frame().iloc[0].tolist() == [0, 0, 0, 0, 120, 120, 0]
    with pytest.raises(ValueError, match="none can be drawn"):
        review.spot_check()


def test_a_stored_draw_is_taken_up_where_it_was_left(topics, report, tmp_path):
    sample = Path(__file__).with_name("decisions-v2-draw.jsonl")
    (tmp_path / "d").write_bytes(sample.read_bytes())
    found = cs.Review(topics, report, tmp_path / "d", random_state=5).estimate
    assert (found.drawn, found.read, found.wrong, found.unread) == (4, 2, 1, 117)


def test_a_dropped_copy_is_no_error():
    review = cs.Review(cs.Corpus(["oil", "oil", "corn", "junk"], list("aabb")))
    review.decisions.drop([1, 3])
    review.decisions.relabel(2, "a")
    assert review.progress.to_numpy().tolist() == [[1, 1, 0], [3, 2, 1], [2, 3, 2]]


def test_the_curve_leaves_the_spot_check_out(topics, report):
    review = cs.Review(topics, report)
    review.decisions.relabel("a0", "ant")
    drawn = review.spot_check(30).id
    review.decisions.keep(drawn)
    other = next(id_ for id_ in topics.ids[1:] if id_ not in set(drawn))
    review.decisions.keep(other)
    assert review.progress.to_numpy().tolist() == [["a0", 1, 1], [other, 2, 1]]


def test_a_finished_estimate_stands_until_the_next_sample_has_come_as_far(
    topics, report
):
    review = cs.Review(topics, report)
    review.decisions.keep(review.spot_check(20).id)
    first = review.estimate
    drawn = review.spot_check(40).id
    assert review.estimate == first
    review.decisions.keep(drawn[:19])
    assert (review.estimate.drawn, review.estimate.unread) == (20, 81)
    review.decisions.keep(drawn[19:20])
    assert (review.estimate.drawn, review.estimate.read) == (40, 20)
