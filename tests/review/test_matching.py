"""Stored decisions find their documents again, and never another one."""

import json

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import corpuscope as cs

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
TEXTS = ["printer jam", "refund please", "printer jam", "login fails"]


def numbered(texts):
    return cs.Corpus(texts, ["a"] * len(texts))


def as_version_1(path):
    records = [json.loads(line) for line in path.read_text().splitlines()]
    for entry in (entry for record in records for entry in record["documents"]):
        del entry["copy"], entry["copies"]
    path.write_text("".join(json.dumps(r | {"version": 1}) + "\n" for r in records))


@pytest.mark.parametrize("dropped", [0, 1, 2])
def test_a_drop_is_not_applied_again_to_the_corrected_file(tmp_path, dropped):
    source = tmp_path / "a.csv"
    source.write_text("text,label\n" + "jam,a\n" * 3 + "refund,b\n")
    decisions = cs.Decisions(cs.read(source), tmp_path / "d")
    decisions.drop(dropped)
    decisions.corrected().write(source, overwrite=True)
    again = cs.Decisions(cs.read(source), tmp_path / "d")
    assert again.corrected().texts == ("jam", "jam", "refund")
    assert again.stale.reason.tolist() == ["copies of it have come or gone"]


@given(st.lists(st.integers(0, 4), max_size=4), st.integers(0, 3))
def test_inserted_rows_strand_no_decision(tmp_path_factory, places, dropped):
    path = tmp_path_factory.mktemp("inserted") / "d"
    decisions = cs.Decisions(numbered(TEXTS), path)
    for row in range(len(TEXTS)):
        decisions.relabel(row, f"was {row}")
    decisions.drop(dropped)
    rows = [(text, f"was {row}") for row, text in enumerate(TEXTS)]
    for number, place in enumerate(places):
        rows.insert(place, (f"new {number}", "a"))
    corrected = cs.Decisions(numbered([text for text, _ in rows]), path).corrected()
    expected = [label for _, label in rows if label != f"was {dropped}"]
    assert [label for (label,) in corrected.labels] == expected


def test_a_new_copy_before_it_leaves_a_decision_in_doubt(tmp_path):
    cs.Decisions(numbered(TEXTS), tmp_path / "d").drop(2)
    assert len(cs.Decisions(numbered([*TEXTS, TEXTS[0]]), tmp_path / "d")) == 1
    assert len(cs.Decisions(numbered([TEXTS[0], *TEXTS]), tmp_path / "d").stale) == 1


def test_a_part_and_its_whole_share_their_decisions(tmp_path):
    whole = numbered(TEXTS)
    cs.Decisions(whole.take([2, 3]), tmp_path / "d").drop(2)
    assert cs.Decisions(whole, tmp_path / "d").corrected().ids == (0, 1, 3)
    assert len(cs.Decisions(whole.take([0, 1]), tmp_path / "d")) == 0


def test_version_1_follows_a_text_only_where_it_cannot_be_another_copy(tmp_path):
    decisions = cs.Decisions(numbered(TEXTS), path := tmp_path / "d")
    decisions.relabel([0, 1], "b")
    decisions.drop(3)
    as_version_1(path)
    again = cs.Decisions(numbered(["new", *TEXTS]), path)
    assert again.to_frame().index.tolist() == [2]
    assert again.stale.id.tolist() == [0, 3]


@pytest.mark.parametrize("ids", [("101", "102"), ("007", "008")])
@pytest.mark.parametrize("order", [1, -1])
def test_an_id_is_the_same_as_a_number_and_as_text(tmp_path, ids, order):
    source = tmp_path / "a.csv"
    source.write_text(f"id,text,label\n{ids[0]},jam,a\n{ids[1]},jam,a\n")
    first, second = [cs.read(source), cs.Corpus.from_frame(pd.read_csv(source))][
        ::order
    ]
    cs.Decisions(first, tmp_path / "d").relabel(first.ids[1], "b")
    assert cs.Decisions(second, tmp_path / "d").corrected().labels == (("a",), ("b",))
