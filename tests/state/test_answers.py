"""A answer answers for one label, and no slip of the hand widens it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import corpuscope as cs
from corpuscope.findings.finding import Finding
from corpuscope.review.step import ACTIONS
from corpuscope.state import answers
from corpuscope.state.answers import NO_LABEL, Answer

LABELS = [["ship", "crude"], "ship", None, ["corn", "grain"]]


def begin():
    return cs.Decisions(cs.Corpus(["tanker", "port", "oil", "maize"], LABELS))


def play(decisions, words, rows=(0,), question="ship"):
    for each in words.split(", "):
        action, *label = each.split()
        answer = Answer(ACTIONS[action], *label)
        said = answers.make(
            decisions.store, answer, rows, question, note="", bulk=len(rows) > 1
        )
    return said


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("relabel gas, relabel gas", ("gas", "crude")),
        ("relabel gsa, relabel gas", ("gas", "crude")),
        ("relabel crude, relabel gas", ("crude", "gas")),
        ("relabel gas, keep", ("ship", "crude")),
        ("add gas, keep", ("ship", "crude", "gas")),
        ("add gas, relabel gas, keep", ("gas", "crude", "ship")),
        ("remove ship, relabel gas", ("crude", "gas")),
        ("add gas, drop, keep", ("ship", "crude", "gas")),
        ("relabel gas, unsure", ("gas", "crude")),
    ],
)
def test_the_other_labels_are_spared(words, expected):
    play(decisions := begin(), words)
    assert decisions.corrected().labels[0] == expected


@given(
    st.lists(
        st.sampled_from(
            [
                "keep",
                "unsure",
                "drop",
                *(
                    f"{action} {label}"
                    for action in ("relabel", "add")
                    for label in ("ship", "crude", "gas", "tin")
                ),
            ]
        ),
        max_size=7,
    )
)
def test_only_remove_takes_a_label_that_is_not_in_question(words):
    play(decisions := begin(), ", ".join([*words, "keep"]))
    assert {"ship", "crude"} <= set(decisions.corrected().labels[0])


def test_a_double_click_is_one_step():
    decisions = begin()
    assert play(decisions, "relabel gas, relabel gas").endswith("already.")
    decisions.undo()
    assert len(decisions) == 0


def test_a_missing_label_can_be_corrected_and_outlasts_keep():
    play(decisions := begin(), "relabel gsa, relabel gas, keep", [2], NO_LABEL)
    assert decisions.corrected().labels[2] == ("gas",)


def test_a_bulk_move_revives_no_dropped_document():
    (decisions := begin()).drop(1)
    assert "left 1 dropped one out" in play(decisions, "relabel gas", [0, 1])
    assert decisions.corrected().ids == (0, 2, 3)


def test_several_labels_of_which_none_is_in_question_are_refused():
    with pytest.raises(ValueError, match="Document 3 has several labels"):
        play(decisions := begin(), "relabel gas", [0, 3])
    assert len(decisions) == 0


@pytest.mark.parametrize(
    ("kind", "row", "suggested", "expected"),
    [
        ("wrong label", 1, "crude", ("crude",)),
        ("wrong label", 0, None, ("crude",)),
        ("missing label", 0, "gas", ("ship", "crude", "gas")),
        ("duplicate", 1, "crude", ("ship", "crude")),
        ("duplicate", 0, None, None),
        ("empty document", 1, None, None),
    ],
)
def test_accepting_suits_the_kind(kind, row, suggested, expected):
    store = begin().store
    finding = Finding(row, "ship", kind, 1.0, suggested, "", related=(row, 0))
    answer = answers.accepting(finding, store.ledger)
    question = answers.question_of(finding, store.ledger)
    answers.make(store, answer, [row], question, note="", bulk=False)
    assert store.ledger.outcome(row) == expected


def test_the_last_copy_is_never_offered_for_dropping():
    (decisions := begin()).drop(0)
    finding = Finding(1, "ship", "duplicate", 1.0, None, "", related=(1, 0))
    assert answers.accepting(finding, decisions.store.ledger) is None
