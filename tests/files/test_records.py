import json

import pandas as pd
import pytest

import corpuscope as cs
from tests.files.helpers import saved, write

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def test_json_keeps_the_types_of_other_columns(tmp_path):
    records = [
        {"id": 7, "text": "oil", "label": 1, "more": {"a": [1]}},
        {"id": 8, "text": "corn", "label": 2, "more": None},
    ]
    decisions = cs.Decisions(cs.read(saved(tmp_path, json.dumps(records), "a.json")))
    decisions.relabel("7", "2")
    decisions.corrected().write(tmp_path / "b.json")
    assert json.loads((tmp_path / "b.json").read_text()) == [
        records[0] | {"label": 2},
        records[1],
    ]


def test_a_corrected_copy_keeps_its_wrapper_and_adds_no_keys(tmp_path):
    rows = [{"text": "oil", "label": "a", "note": None}, {"text": "tea", "label": "a"}]
    whole = {"version": 3, "rows": rows, "authors": ["x"]}
    decisions = cs.Decisions(cs.read(saved(tmp_path, json.dumps(whole), "a.json")))
    decisions.relabel(1, "b")
    decisions.corrected().write(tmp_path / "b.json")
    rows[1]["label"] = "b"
    assert json.loads((tmp_path / "b.json").read_text()) == whole


@pytest.mark.parametrize("orient", ["records", "columns", "index", "split", "table"])
def test_every_layout_of_pandas_keeps_its_documents_and_index(tmp_path, orient):
    frame = pd.DataFrame({"text": ["oil", "tea"], "label": ["a", "b"]}, ["k7", "k3"])
    frame.to_json(tmp_path / "a.json", orient=orient)
    corpus = cs.read(tmp_path / "a.json")
    assert (corpus.texts, corpus.labels) == (("oil", "tea"), (("a",), ("b",)))
    corpus.write(tmp_path / "b.json")
    assert ("k3" in (tmp_path / "b.json").read_text()) == (orient != "records")


def test_a_column_of_objects_is_not_taken_for_the_records(tmp_path):
    columns = {"text": ["oil"], "label": ["a"], "meta": [{"source": "wire"}]}
    assert cs.read(saved(tmp_path, json.dumps(columns), "a.json")).texts == ("oil",)


def test_untouched_values_keep_their_spelling(tmp_path):
    line = '{ "text":"caf\\u00e9\\/", "n":1.10, "big":1e400, "Label":%s }\r\n\r\n'
    corpus = cs.read(saved(tmp_path, line % 1 + line.replace("L", "l") % 1, "a.jsonl"))
    write(corpus, {1: "2"}, tmp_path / "b.jsonl")
    expected = line % 1 + line.replace("L", "l") % 2
    assert (tmp_path / "b.jsonl").read_bytes().decode() == expected


def test_a_layout_that_is_not_kept_is_named(tmp_path):
    corpus = cs.read(saved(tmp_path, '{"text": ["oil"], "label": ["a"]}', "a.json"))
    assert "without the layout by columns" in write(corpus, {}, tmp_path / "b.json")
