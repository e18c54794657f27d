"""However a file spells its labels, they are found, and the copy spells them alike."""

import csv
import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

import corpuscope as cs
from tests.files.helpers import json_lines, notes, saved, write

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

SETS = [("oil",), ("gas",), ("tin",), ("oil", "gas"), ("gas", "tin"), ("oil", "tin")]


def read(folder, cells, **others):
    texts = [f"the text of document {n}" for n in range(len(cells))]
    frame = pd.DataFrame({"text": texts, "label": cells, **others})
    return cs.read(saved(folder, frame.to_csv(index=False)))


def copied(corpus, changes, folder):
    said = write(corpus, changes, folder / "b.csv")
    with (folder / "b.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file)), said


@pytest.mark.parametrize("mark", "\u200b\u200c\u200d\u200e\u200f\u2060\ufeff\xad\u202b")
def test_invisible_marks_split_no_category(tmp_path, mark):
    cells = ["oil", "oil", f"oil{mark}", f"{mark}oil", f"o{mark}il", "gas", mark]
    corpus = read(tmp_path, cells)
    assert corpus.labels == (("oil",),) * 5 + (("gas",), ())
    rows, _ = copied(corpus, {5: "oil"}, tmp_path)
    assert [row["label"] for row in rows] == [*cells[:5], "oil", mark]


def test_a_mark_that_belongs_to_a_name_stays_in_it(tmp_path):
    devices = "دستگاه\u200cها"
    corpus = read(tmp_path, [devices, devices, "❤\ufe0f", "❤\ufe0f"])
    assert set(corpus.categories) == {devices, "❤\ufe0f"}


@pytest.mark.parametrize(
    "joiner",
    [
        *"|;,#/+&，、；،\n\t ",
        "; ",
        ", ",
        " | ",
        " / ",
        " + ",
        "||",
        ";#",
        " and ",
        "::",
    ],
)
def test_several_labels_are_found_however_they_are_joined(tmp_path, joiner):
    corpus = read(tmp_path, [joiner.join(own) for own in SETS])
    assert list(corpus.labels) == SETS
    rows, _ = copied(corpus, {0: ["tin", "oil"]}, tmp_path)
    assert rows[0]["label"] == joiner.join(["tin", "oil"])


@pytest.mark.parametrize(
    "names",
    [
        ["C", "C#", "C++", "F#"],
        ["Sales", "Marketing", "Sales & Marketing"],
        ["Sci/Tech", "World", "I/O", "N/A"],
        ["good", "very good", "bad", "very bad"],
        ["card arrival", "card linking", "pin blocked"],
        ["Paris, France", "Rome, Italy"],
    ],
)
def test_a_name_with_such_a_sign_stays_whole(tmp_path, names):
    assert read(tmp_path, names * 2).labels == tuple((name,) for name in names * 2)


@pytest.mark.parametrize(
    "spell",
    [
        json.dumps,
        lambda own: json.dumps(own, separators=(",", ":")),
        lambda own: repr(tuple(own)),
        lambda own: "{" + ",".join(own) + "}",
        lambda own: "[" + ", ".join(own) + "]",
        lambda own: "|" + "|".join(own) + "|",
        lambda own: " " + ";".join(own) + "\n",
        lambda own: json.dumps({n: int(n in own) for n in ("oil", "gas", "tin")}),
    ],
)
def test_the_copy_spells_labels_as_its_source_does(tmp_path, spell):
    corpus = read(tmp_path, [spell(own) for own in SETS])
    assert list(corpus.labels) == SETS
    rows, _ = copied(corpus, {0: ["gas", "tin"], 3: "tin"}, tmp_path)
    assert rows[0]["label"] == spell(["gas", "tin"])
    assert rows[3]["label"] == spell(["tin"])


def test_a_completion_keeps_the_space_around_it(tmp_path):
    records = [{"prompt": f"a text, number {n}", "completion": " oil\n"} for n in "123"]
    source = saved(tmp_path, json_lines(records), "a.jsonl")
    write(cs.read(source, labels="completion"), {0: "gas"}, tmp_path / "b.jsonl")
    records[0]["completion"] = " gas\n"
    assert (tmp_path / "b.jsonl").read_text() == json_lines(records)


def test_a_twin_of_the_label_follows_it(tmp_path):
    corpus = read(tmp_path, [0, 1] * 2, label_text=["oil", "gas"] * 2)
    rows, said = copied(corpus, {0: "1", 1: "2"}, tmp_path)
    assert [row["label_text"] for row in rows] == ["gas", "", "oil", "gas"]
    assert "Corrected the column 'label_text'" in said
    assert "blank" in said


def test_another_column_that_follows_the_label_is_only_named(tmp_path):
    corpus = read(tmp_path, ["oil", "gas"] * 2, desk=["north", "south"] * 2)
    assert "nothing from 'desk'" in notes(corpus)
    rows, said = copied(corpus, {0: "gas"}, tmp_path)
    assert rows[0]["desk"] == "north"
    assert "'desk' had one value for each label" in said


def test_decisions_from_when_a_joined_label_was_one_still_apply(tmp_path):
    texts = [f"this is the text number {n} of many" for n in range(6)]
    frame = pd.DataFrame({"text": texts, "label": ["a", "b", "c", "a/b", "b/c", "a/c"]})
    stored = shutil.copy(
        Path(__file__).with_name("decisions-joined-v2.jsonl"), tmp_path
    )
    labels = cs.Decisions(cs.Corpus.from_frame(frame), stored).corrected().labels
    assert list(map("".join, labels)) == ["bc", "b", "c", "c", "", "acb"]
