"""Merging, renaming and splitting, and accepting suggestions."""

import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

import corpuscope as cs
from corpuscope.review.step import ADD, DROP, KEEP, RELABEL, REMOVE
from corpuscope.state import answers
from corpuscope.state.answers import Answer

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
TEXTS = ["oil", "corn", "ship", "bank"]
ORIGINAL = [("a",), ("a", "b"), (), ("c",)]
LABELS = st.sampled_from("abcd")
ACTIONS = st.sampled_from(["keep", "relabel", "add", "merge", "split", "undo"])
STEPS = st.lists(st.tuples(ACTIONS, st.integers(0, 3), LABELS, LABELS), max_size=12)


@pytest.fixture
def review(shop, shop_report):
    return cs.Review(shop, shop_report)


def after(state, step):
    """Return each document's given and present labels; None if the step is refused."""
    action, id_, old, new = step
    given_, now = ([set(own) for own in labels] for labels in state)
    used = set().union(*now)
    if action == "merge" and (old not in used or old == new):
        return None
    if action == "split" and (old not in now[id_] or new in used):
        return None
    if action in ("merge", "split"):
        for own in [*given_, *now] if action == "merge" else (given_[id_], now[id_]):
            if old in own:
                own.remove(old)
                own.add(new)
    else:
        now[id_] = {"keep": given_[id_], "relabel": {new}, "add": now[id_] | {new}}[
            action
        ]
    return given_, now


@given(STEPS)
def test_any_steps_equal_a_replay_on_sets_and_survive_their_file(
    tmp_path_factory, steps
):
    corpus = cs.Corpus(TEXTS, ORIGINAL)
    decisions = cs.Decisions(corpus)
    states = [(ORIGINAL, ORIGINAL)]
    for step in steps:
        action, id_, old, new = step
        values = {"keep": [id_], "merge": [old, new], "split": [old, id_, new]}
        if action == "undo":
            if len(states) > 1:
                decisions.undo()
                states.pop()
        elif (state := after(states[-1], step)) is None:
            with pytest.raises(ValueError, match=r"categor|Not in"):
                getattr(decisions, action)(*values[action])
        else:
            getattr(decisions, action)(*values.get(action, [id_, new]))
            states.append(state)
        expected = list(map(set, states[-1][1]))
        assert list(map(set, decisions.corrected().labels)) == expected
    decisions.save(path := tmp_path_factory.mktemp("steps") / "d.jsonl")
    assert cs.Decisions(corpus, path).corrected().labels == decisions.corrected().labels


def test_the_frozen_sample_opens(tmp_path):
    sample = shutil.copy(Path(__file__).with_name("decisions-v2-merge.jsonl"), tmp_path)
    decisions = cs.Decisions(cs.Corpus(TEXTS, ORIGINAL), sample)
    assert decisions.corrected().labels == (("oil",), ("ab",), ("ab",), ("c",))
    assert decisions.history.action.unique().tolist() == ["add", "merge", "split"]


def test_a_merge_reaches_documents_that_were_added_to_the_file_since(tmp_path):
    cs.Decisions(cs.Corpus(TEXTS, ORIGINAL), tmp_path / "d").merge("c", into="a")
    grown = cs.Corpus([*TEXTS, "rate"], [*ORIGINAL, "c"])
    assert cs.Decisions(grown, tmp_path / "d").corrected().labels[-1] == ("a",)
    other = cs.Decisions(cs.Corpus(["oil"], ["x"]), tmp_path / "d")
    assert set(other.stale.reason) == {"no document has this label"}


def test_a_merge_ends_its_pair_and_its_suspects_and_counts_as_no_error(review):
    before = review.confusions, review.next(400), review.by("annotator")
    assert_frame_equal(before[0], review.report.confusions)
    review.decisions.merge(["bee", "wasp"], into="insect")
    assert review.confusions[["label", "other"]].to_numpy().tolist() == [["ant", "cod"]]
    assert review.regroupings.empty
    assert review.progress.empty
    assert_frame_equal(review.by("annotator"), before[2])
    waiting = review.next(400)
    assert {"bee", "wasp"}.isdisjoint({*waiting.label, *waiting.suggested})
    assert "insect" not in waiting.label[waiting.kind == "wrong label"].tolist()
    assert review.decisions.undo() == "Undone: merged 'bee', 'wasp' into 'insect'."
    now = review.confusions, review.next(400), review.by("annotator")
    for frames in zip(before, now, strict=True):
        assert_frame_equal(*frames)


def test_reviewers_who_agree_but_for_a_merge_have_no_conflict(shop, tmp_path):
    ann, bob = (cs.Decisions(shop, tmp_path / "d", reviewer=n) for n in ("ann", "bob"))
    ann.relabel(0, "bee")
    bob.relabel(0, "wasp")
    assert len(ann.conflicts) == 1
    ann.merge("wasp", into="bee")
    assert bob.conflicts.empty


def test_corrections_leave_the_confusions_and_are_counted_by_column(review):
    n = review.confusions.query("label == 'ant'")["count"].item()
    review.decisions.relabel(range(180, 185), "cod")
    review.decisions.keep([0, 4])
    assert review.confusions.query("label == 'ant'")["count"].item() == n - 5
    table = review.by("annotator")
    assert table.read.to_dict() == {"di": 6, "ann": 1, "bo": 0, "cy": 0}
    assert table.confirmed.to_dict() == {"di": 5, "ann": 0, "bo": 0, "cy": 0}
    di = table.loc["di"]
    assert di.confirmed_low < 5 / di["size"] < di.confirmed_high


def test_accepting_labels_the_sure_ones_in_one_step(review):
    found = review.report.unlabelled
    level = found.confidence[found.fits].median()
    sure = found.index[found.fits & (found.confidence >= level)].tolist()
    review.decisions.unsure(sure[0])
    review.decisions.merge("ant", into="emmet")
    assert review.accept(level) == tuple(sure[1:])
    labels = review.decisions.corrected().take(sure[1:]).labels
    assert labels == tuple(
        (n,) for n in found.suggested[sure[1:]].replace("ant", "emmet")
    )
    assert review.accept(level) == ()
    assert review.progress.empty
    review.decisions.undo()
    assert len(review.accept(0)) == 19
    with pytest.raises(ValueError, match="from 0 to 1, not 90"):
        review.accept(90)


@pytest.mark.parametrize("into", ["ac", "a", "c"])
@pytest.mark.parametrize(
    ("row", "answer", "expected"),
    [
        (0, Answer(KEEP), ("a",)),
        (1, Answer(KEEP), ("a", "b")),
        (3, Answer(KEEP), ("c",)),
        (3, Answer(ADD, "d"), ("c", "d")),
        (1, Answer(RELABEL, "d"), ("d", "b")),
        (1, Answer(REMOVE, "b"), ("a",)),
        (3, Answer(DROP), None),
    ],
)
def test_anothers_answer_outlasts_an_undone_merge_without_its_name(
    tmp_path, into, row, answer, expected
):
    corpus = cs.Corpus(TEXTS, ORIGINAL)
    ann, bob = (cs.Decisions(corpus, tmp_path / "d", reviewer=n) for n in "AB")
    ann.merge(["a", "c"], into)
    answers.make(bob.store, answer, [row], into, note="", bulk=False)
    ann.undo()
    for decisions in (ann, bob, cs.Decisions(corpus, tmp_path / "d")):
        assert decisions.store.ledger.outcome(row) == expected
        assert "ac" not in decisions.corrected().categories


def test_a_document_moved_into_an_undone_merge_becomes_unsure(tmp_path):
    corpus = cs.Corpus(TEXTS, ORIGINAL)
    ann, bob = (cs.Decisions(corpus, tmp_path / "d", reviewer=n) for n in "AB")
    ann.merge(["a", "b"], "ab")
    bob.relabel(3, "ab")
    bob.remove(1, "ab")
    assert ann.undo().endswith("Now unsure: 1 document that had been moved into it.")
    assert ann.corrected().labels == (("a",), (), (), ("c",))
    assert ann.history.action.tolist() == ["unsure", "remove"]
    assert ann.history.note[0] == "Was labelled 'ab', whose merge is undone."


@pytest.mark.parametrize("regroup", ["merge", "split"])
def test_a_document_moved_into_an_undone_rename_or_split_follows_it(tmp_path, regroup):
    corpus = cs.Corpus(TEXTS, ORIGINAL)
    ann, bob = (cs.Decisions(corpus, tmp_path / "d", reviewer=n) for n in "AB")
    getattr(ann, regroup)("a", *([0] if regroup == "split" else []), into="new")
    bob.relabel(3, "new")
    ann.undo()
    assert ann.corrected().labels == (*ORIGINAL[:3], ("a",))


@given(
    st.lists(st.tuples(st.integers(0, 6), st.integers(0, 3), st.randoms()), max_size=12)
)
def test_no_name_outlives_the_merges_and_splits_that_made_it(tmp_path_factory, steps):
    path = tmp_path_factory.mktemp("shared") / "d"
    corpus = cs.Corpus(TEXTS, ORIGINAL)
    ann, bob = (cs.Decisions(corpus, path, reviewer=n) for n in "AB")
    for number, (action, row, rng) in enumerate(steps):
        ledger = bob.store.ledger
        names = [*filter(ledger.size, ledger.names())]
        if not names:
            break
        label, own = rng.choice(names), next(iter(ledger.labels(row)), "")
        if action == 0:
            ann.merge([label, rng.choice(names)], f"new {number}")
        elif action == 1 and own:
            ann.split(own, row, f"new {number}")
        elif action == 2 and ann.store.last_own():
            ann.undo()
        elif action == 3:
            bob.relabel(row, label, old=own or None)
        else:
            answer = rng.choice(
                [Answer(KEEP), Answer(ADD, label), Answer(RELABEL, label)]
            )
            answers.make(bob.store, answer, [row], own, note="", bulk=False)
    while ann.store.last_own():
        ann.undo()
    assert set(bob.corrected().categories) <= set(corpus.categories)
    assert cs.Decisions(corpus, path).corrected().labels == bob.corrected().labels
