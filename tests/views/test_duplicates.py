"""Copies with different labels, at the desk."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import corpuscope as cs
from tests.views.test_desk import Desk

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
LABELS = st.sets(st.sampled_from(["corn", "grain", "trade"]), min_size=1).map(sorted)


def desk_with(*labels):
    return Desk(cs.Corpus(["maize exports rose"] * len(labels), labels))


def labels_of(desk):
    return [set(own) for own in desk.bench.corrected().labels]


def is_open(desk):
    return "duplicate" in desk.bench.review.next(10).kind.tolist()


@pytest.mark.parametrize("swap", [False, True])
def test_accepting_gives_one_copy_all_the_labels_of_the_other(swap):
    given = [["trade", "corn"], ["grain", "wheat", "corn"]]
    desk = desk_with(*given)
    if swap:
        desk.send("swap")
    right = given[1 - int(desk.id)]
    assert desk.card["accept"].endswith(f"like the right one: {', '.join(right)}")
    desk.answer("accept")
    assert labels_of(desk) == [set(right)] * 2
    assert not is_open(desk)
    assert "guide" in desk.card
    desk.send("back")
    assert desk.card["accept"] is None
    assert "labelled" not in desk.card["reason"]
    assert desk.answer("accept") == "There is no suggestion to accept."
    desk.send("undo")
    assert is_open(desk)


@pytest.mark.parametrize(("action", "label"), [("keep", None), ("relabel", "oats")])
def test_copies_that_still_differ_turn_to_the_other_one(action, label):
    desk = desk_with("trade", "grain")
    first = int(desk.id)
    desk.answer(action, label=label, is_new=True)
    assert int(desk.id) == desk.bench.review.next().id[0] == 1 - first
    [decided] = labels_of(desk)[first]
    assert desk.card["reason"].endswith(f"which is labelled {decided!r}.")
    assert desk.bench.views["queue"].scene["rows"][0]["cells"][-1] == "copies differ"
    desk.answer("accept")
    assert labels_of(desk) == [{decided}] * 2
    assert not is_open(desk)


def test_a_reader_may_find_both_right():
    desk = desk_with("trade", "grain")
    desk.answer("keep")
    desk.answer("keep")
    assert not is_open(desk)


def test_the_sides_stay_while_labels_are_added():
    desk = desk_with(["corn"], ["corn", "grain", "wheat"])
    desk.answer("add", label="grain")
    assert desk.id == "0"
    desk.answer("add", label="wheat")
    assert not is_open(desk)


def test_correcting_one_of_two_equal_copies_brings_up_the_other():
    desk = desk_with("trade", "trade")
    subject = desk.card["subject"]
    desk.bench.decisions.relabel(0, "grain")
    assert "decided nothing" in desk.answer("accept", subject=subject)
    assert desk.bench.review.next().loc[0, ["id", "suggested"]].tolist() == [1, "grain"]


@settings(max_examples=25)
@given(st.lists(LABELS, min_size=2, max_size=4), st.randoms())
def test_accepting_ends_with_copies_that_agree_on_labels_that_one_had(labels, rng):
    desk = desk_with(*labels)
    for _ in range(2 * len(labels)):
        if "guide" in desk.card:
            break
        if rng.random() < 0.3:
            desk.send("swap")
        desk.answer("accept")
    first, *others = labels_of(desk)
    assert first in map(set, labels)
    assert all(own == first for own in others)
    assert not is_open(desk)
