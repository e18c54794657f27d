import cProfile
import errno
import os
import shutil
import stat
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from filelock import FileLock

import corpuscope as cs
from corpuscope.corpus.corpus import indexed
from corpuscope.review import journal

TEXTS = ["oil", "corn", "bank  rate", "café", "ship"]
LABELS = ["crude", ["grain", "corn"], "money", "food", None]


@pytest.fixture
def corpus():
    return cs.Corpus(TEXTS, LABELS, ids=["007", 1, 2, 3, 4])


def outcome(decisions):
    return decisions.corrected().to_frame()["labels"].to_dict()


def test_every_action_and_undo(corpus):
    decisions = cs.Decisions(corpus)
    decisions.relabel("007", " MONEY")
    decisions.relabel(1, "maize", old="corn")
    decisions.add([2, 4], "trade")
    decisions.remove(2, "money")
    decisions.drop(3)
    assert outcome(decisions) == {
        "007": ("money",),
        1: ("grain", "maize"),
        2: ("trade",),
        4: ("trade",),
    }
    decisions.keep([1, 3])
    assert outcome(decisions)[1] == ("grain", "corn")
    assert decisions.to_frame().loc["007"].tolist() == [("crude",), ("money",), False]
    for _ in range(6):
        decisions.undo()
    assert (
        decisions.corrected().labels == corpus.labels == cs.Corpus(TEXTS, LABELS).labels
    )
    with pytest.raises(ValueError, match="nothing to undo"):
        decisions.undo()


def test_the_frozen_sample_of_version_1_opens(corpus, tmp_path):
    decisions = cs.Decisions(
        corpus, shutil.copy(Path(__file__).with_name("decisions-v1.jsonl"), tmp_path)
    )
    assert outcome(decisions) == {
        "007": ("crude",),
        1: ("grain", "maize"),
        2: ("trade",),
        4: ("ship",),
    }
    assert len(decisions) == 5


def test_the_digest_of_a_vector_is_frozen_too():
    with pytest.warns(UserWarning, match="Took the matrix for term counts"):
        counts = cs.Corpus.from_matrix([[0, 2]])
    vectors = cs.Corpus.from_matrix([[0.5, -1]])
    digests = [indexed(corpus).fingerprint(0).hex() for corpus in (counts, vectors)]
    assert digests == ["dc91ce9a50ddc828", "b908ca8cb2cfc68c"]


def test_a_file_cut_at_any_byte_loses_only_its_torn_line(corpus, tmp_path, recwarn):
    decisions = cs.Decisions(corpus, path := tmp_path / "d.jsonl")
    decisions.drop(1)
    decisions.drop(2)
    whole = path.read_bytes()
    for size in range(0, len(whole), 7):
        path.write_bytes(whole[:size])
        cs.Decisions(corpus, path).drop(3)
        complete = [
            id_
            for id_, end in ((1, whole.index(b"\n")), (2, len(whole) - 1))
            if size >= end
        ]
        assert cs.Decisions(corpus, path).to_frame().index.tolist() == [*complete, 3]
    assert "torn" in str(recwarn[0].message)


def test_a_line_that_is_nested_too_deeply_counts_as_damaged(corpus, tmp_path):
    cs.Decisions(corpus, path := tmp_path / "d.jsonl").drop(1)
    path.write_bytes(path.read_bytes() + b"[" * 100_000 + b"\n")
    with pytest.warns(UserWarning, match="Skipped line 2"):
        assert len(cs.Decisions(corpus, path)) == 1


def test_two_writers_keep_each_others_decisions_and_undo_their_own(corpus, tmp_path):
    first, second = (cs.Decisions(corpus, tmp_path / "d.jsonl") for _ in range(2))
    with ThreadPoolExecutor() as pool:
        list(
            pool.map(
                lambda own, name: [own.add(4, f"{name}{i}") for i in range(30)],
                (first, second),
                "ab",
            )
        )
    assert outcome(first) == outcome(second)
    assert len(outcome(first)[4]) == 60
    second.drop(1)
    first.undo()
    assert 1 not in outcome(first)
    assert "a29" not in outcome(second)[4]


def test_stale_decisions_are_reported_and_not_applied(corpus, tmp_path):
    cs.Decisions(corpus, tmp_path / "d.jsonl").drop(corpus.ids)
    changed = cs.Corpus(
        ["oil", "maize", "bank rate", "café"], ["gas", *LABELS[1:4]], ids=corpus.ids[:4]
    )
    with pytest.warns(UserWarning, match="3 stored decisions did not match"):
        decisions = cs.Decisions(changed, tmp_path / "d.jsonl")
    assert decisions.corrected().ids == ("007", 1)
    assert decisions.stale.reason.tolist() == [
        "its labels have changed",
        "its text has changed",
        "no document has this id",
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,text\n1,oil\n", "not a decisions file"),
        ("\n\nnotes\n", "not a decisions file"),
        ('{"format": "corpuscope-decisions", "version": 4}\n', "Upgrade"),
    ],
)
def test_a_foreign_or_newer_file_is_refused_untouched(
    corpus, tmp_path, content, message
):
    (path := tmp_path / "d.jsonl").write_text(content)
    with pytest.raises(ValueError, match=message):
        cs.Decisions(corpus, path)
    assert path.read_text() == content


def test_saving_later_and_a_failed_write(corpus, tmp_path):
    decisions = cs.Decisions(corpus)
    decisions.drop(1)
    decisions.save(path := tmp_path / "d.jsonl")
    assert len(cs.Decisions(corpus, path)) == 1
    path.unlink()
    path.mkdir()
    with pytest.raises(IsADirectoryError):
        decisions.drop(2)
    path.rmdir()
    assert len(decisions) == 1


def test_a_file_that_is_deleted_or_replaced_gets_the_decisions_back(corpus, tmp_path):
    decisions = cs.Decisions(corpus, path := tmp_path / "d.jsonl")
    decisions.drop([1, 2])
    path.unlink()
    decisions.drop(3)
    assert len(cs.Decisions(corpus, path)) == 3


def test_the_frozen_sample_of_version_2_opens(tmp_path):
    corpus = cs.Corpus(
        ["oil", "corn", "oil", "café", "ship"],
        ["crude", ["grain", "corn"], "crude", "food", None],
    )
    sample = shutil.copy(Path(__file__).with_name("decisions-v2.jsonl"), tmp_path)
    decisions = cs.Decisions(corpus, sample)
    with pytest.warns(UserWarning, match="disagree on 1 document"):
        assert outcome(decisions) == {
            0: ("crude",),
            1: ("grain", "maize"),
            3: ("food",),
            4: (),
        }
    assert decisions.conflicts.to_numpy().tolist() == [
        [3, ("food",), {"ann": ("drink",), "bob": ("food",)}, ("food",)]
    ]
    noted = decisions.history.query("note != ''")
    assert noted[["id", "action", "reviewer", "note"]].to_numpy().tolist() == [
        [2, "drop", "ann", "A copy"],
        [4, "unsure", "bob", "Which ship?"],
    ]
    assert len(decisions) == 3


def test_a_file_of_version_1_is_continued_and_its_lines_stay(corpus, tmp_path):
    sample = Path(__file__).with_name("decisions-v1.jsonl")
    path = Path(shutil.copy(sample, tmp_path))
    assert "added 'ship' to document 4" in cs.Decisions(corpus, path).undo()
    cs.Decisions(corpus, path, reviewer="ann").add(4, "port")
    assert path.read_bytes().startswith(sample.read_bytes())
    labels = outcome(cs.Decisions(corpus, path))
    assert (labels[1], labels[4]) == (("grain", "maize"), ("port",))


def test_reviewers_undo_only_their_own_also_after_reopening(corpus, tmp_path):
    path = tmp_path / "d.jsonl"
    cs.Decisions(corpus, path, reviewer="ann").relabel(2, "trade")
    cs.Decisions(corpus, path, reviewer="bob").drop([3, 4])
    for name in ("cy", None):
        with pytest.raises(ValueError, match="nothing to undo of your own"):
            cs.Decisions(corpus, path, reviewer=name).undo()
    ann = cs.Decisions(corpus, path, reviewer="ann")
    assert ann.undo() == "Undone: relabelled document 2 from 'money' to 'trade'."
    assert ann.to_frame().index.tolist() == [3, 4]


def test_a_conflict_ends_by_agreeing_undoing_or_settling(corpus, tmp_path):
    ann, bob = (
        cs.Decisions(corpus, tmp_path / "d.jsonl", reviewer=name) for name in "AB"
    )
    ann.relabel([1, 2, 3, 4], "trade")
    bob.relabel(4, "Trade")
    bob.keep([1, 2])
    bob.drop(3)
    assert ann.conflicts.id.tolist() == [1, 2, 3]
    bob.undo()
    ann.keep(1)
    assert bob.conflicts.id.tolist() == [2]
    with pytest.raises(ValueError, match="Choose from 'A', 'B'"):
        bob.settle(2, "C")
    bob.settle(2, "A")
    assert ann.conflicts.empty
    assert outcome(ann)[2] == ("trade",)
    bob.undo()
    assert ann.conflicts.id.tolist() == [2]


@pytest.mark.parametrize("n_decided", [0, 1])
def test_nothing_is_written_over_a_decisions_file(corpus, tmp_path, n_decided):
    decisions = cs.Decisions(corpus, path := tmp_path / "d.jsonl")
    for _ in range(n_decided):
        decisions.drop(1)
    elsewhere = shutil.copy(path, tmp_path / "colleague.jsonl")
    (link := tmp_path / "link.jsonl").symlink_to(path)
    for target in [path, link, *[elsewhere] * n_decided]:
        with pytest.raises(FileExistsError, match="is a decisions file"):
            corpus.write(target, overwrite=True)
    assert len(cs.Decisions(corpus, path)) == n_decided


def test_a_share_that_cannot_sync_a_folder_still_works(corpus, tmp_path, monkeypatch):
    refused, fsync = [], os.fsync

    def files_only(descriptor):
        if stat.S_ISDIR(os.fstat(descriptor).st_mode):
            refused.append(descriptor)
            raise OSError(errno.EINVAL, "Invalid argument")
        fsync(descriptor)

    monkeypatch.setattr(os, "fsync", files_only)
    cs.Decisions(corpus, tmp_path / "d.jsonl").drop(1)
    assert refused
    assert len(cs.Decisions(corpus, tmp_path / "d.jsonl")) == 1


def test_an_append_waits_for_the_lock(corpus, tmp_path, monkeypatch):
    monkeypatch.setattr(journal, "_LOCK_SECONDS", 0.05)
    decisions = cs.Decisions(corpus, path := tmp_path / "d.jsonl")
    with FileLock(tmp_path / ".d.jsonl.lock"), pytest.raises(OSError, match="locked"):
        decisions.drop(1)
    assert (len(decisions), path.read_bytes()) == (0, b"")
    decisions.drop(1)
    assert len(decisions) == 1


def test_a_decision_costs_the_same_however_many_came_before(tmp_path):
    corpus = cs.Corpus([f"jam {i}" for i in range(300)], ["a", "b"] * 150)
    decisions = cs.Decisions(corpus, tmp_path / "d.jsonl")
    calls = []
    for id_ in corpus.ids:
        with cProfile.Profile() as profile:
            decisions.relabel(id_, "c")
            decisions.undo()
            decisions.relabel(id_, "c")
        calls.append(sum(entry.callcount for entry in profile.getstats()))
    assert calls[-1] < 1.1 * calls[1]


@pytest.mark.parametrize(
    "count",
    [
        lambda review: len(review.decisions),
        lambda review: len(review.decisions.history),
        lambda review: len(review.decisions.to_frame()),
        lambda review: len(review.progress),
        lambda review: int("a0" not in review.next(200).id.tolist()),
        lambda review: int("a0" not in review.decisions.corrected().ids),
    ],
)
def test_each_result_includes_what_another_reviewer_just_decided(
    count, topics, tmp_path
):
    review = cs.Review(topics, decisions=tmp_path / "d.jsonl", reviewer="ann")
    assert count(review) == 0
    cs.Decisions(topics, tmp_path / "d.jsonl", reviewer="bob").drop("a0")
    assert count(review) == 1
