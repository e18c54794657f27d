"""Documents that stand in several rows."""

import shutil
import zipfile
from pathlib import Path

import pytest

import corpuscope as cs
from corpuscope.files.folders import zipped
from tests.files.helpers import json_lines, notes, saved, write

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

LONG = "id,text,label\n1,oil,a\n1,oil,b\n2,gas,a\n3,tin,b\n3,tin,c\n"


def test_a_row_for_each_label_gets_a_question_with_both_answers(tmp_path):
    path = saved(tmp_path, LONG)
    with pytest.raises(ValueError, match=r"""several labels.*id='id' or id=\"\""""):
        cs.read(path)
    assert len(cs.read(path, id="")) == 5
    corpus = cs.read(path, id="id")
    assert corpus.ids == ("1", "2", "3")
    assert corpus.labels == (("a", "b"), ("a",), ("b", "c"))


def test_without_ids_the_texts_gather_the_rows(tmp_path):
    path = saved(
        tmp_path, "".join(f"{row.partition(',')[2]}\n" for row in LONG.split())
    )
    assert "id='text'" in notes(cs.read(path))
    corpus = cs.read(path, text="text", id="text")
    assert (corpus.ids, corpus.labels[2]) == ((0, 1, 2), ("b", "c"))


@pytest.mark.parametrize(
    ("changes", "rows"),
    [
        ({0: "b"}, "1,oil,b 2,gas,a 3,tin,b 3,tin,c"),
        ({0: ["c", "b"]}, "1,oil,c 1,oil,b 2,gas,a 3,tin,b 3,tin,c"),
        ({1: ["a", "c"]}, "1,oil,a 1,oil,b 2,gas,a 2,gas,c 3,tin,b 3,tin,c"),
        ({0: [], 2: None}, "1,oil, 2,gas,a"),
    ],
)
def test_the_copy_has_a_row_for_each_label(tmp_path, changes, rows):
    write(cs.read(saved(tmp_path, LONG), id="id"), changes, tmp_path / "b.csv")
    assert (tmp_path / "b.csv").read_text().split()[1:] == rows.split()


def members(**labels):
    def lines(own):
        examples = enumerate(zip(["oil", "gas", "tin"], own, strict=False))
        return json_lines(
            {"id": n, "text": text, "label": list(label), "Comments": []}
            for n, (text, label) in examples
        ).encode()

    return {f"{name}.jsonl": lines(own) for name, own in labels.items()}


def test_doccanos_members_hold_each_example_once(tmp_path):
    files = members(admin=["", "", ""], ann=["a", "a", ""], bo=["", "b", "b"])
    corpus = cs.read(saved(tmp_path, zipped(files), "a.zip"))
    assert corpus.ids == ("0", "1", "2")
    assert corpus.labels == (("a",), ("a",), ("b",))
    assert "disagree on 1 document" in notes(corpus)
    write(corpus, {0: "b", 1: "c", 2: None}, tmp_path / "b.zip")
    with zipfile.ZipFile(tmp_path / "b.zip") as copy:
        written = {name: copy.read(name) for name in copy.namelist()}
    assert written == members(admin=["", ""], ann=["b", "c"], bo=["", "c"])


def test_decisions_on_a_members_copy_apply_to_its_document(tmp_path):
    for name, own in {"admin": (), "ann": range(6), "bo": range(6, 8)}.items():
        lines = json_lines(
            {"id": n, "text": f"this is the text number {n} of many", "Comments": []}
            | {"label": ["ab"[n % 2]] if n in own else []}
            for n in range(8)
        )
        saved(tmp_path / "in", lines, f"{name}.jsonl")
    stored = shutil.copy(
        Path(__file__).with_name("decisions-members-v2.jsonl"), tmp_path
    )
    decisions = cs.Decisions(cs.read(tmp_path / "in"), stored)
    assert decisions.to_frame().after.to_dict() == {"0": ("b",), "3": (), "7": ("b",)}
    # Dropping a blank copy must not drop the document.
    assert decisions.stale["id"].tolist() == ["admin.jsonl:4"]
