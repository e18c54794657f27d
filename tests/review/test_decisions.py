import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import corpuscope as cs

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
    digests = [corpus.fingerprint(0).hex() for corpus in (counts, vectors)]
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


def test_a_killed_process_loses_no_confirmed_decision(tmp_path):
    code = (
        "import os, sys, corpuscope as cs; cs.Decisions(cs.Corpus(['oil']), "
        "sys.argv[1]).add(0, 'x'); os.kill(os.getpid(), 9)"
    )
    assert subprocess.run(
        [sys.executable, "-c", code, tmp_path / "d"], check=False
    ).returncode
    assert outcome(cs.Decisions(cs.Corpus(["oil"]), tmp_path / "d")) == {0: ("x",)}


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
        ('{"format": "corpuscope-decisions", "version": 3}\n', "Upgrade"),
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
