"""A new label has the type of the others."""

import json

import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import corpuscope as cs
from tests.files.helpers import json_lines, saved, write

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

TEXTS = ["oil", "tea", "gas"]


@pytest.mark.parametrize(
    ("old", "label", "new"),
    [
        ([0, 1, 1], "2", 2),
        ([0, 1, None], "-7", -7),
        ([0.0, 1.0, 1.0], "2", 2.0),
        ([True, True, True], "False", False),
        ([[0], [0, 1], []], ["2", "1"], [2, 1]),
        (["0", "1", "1"], "2", "2"),
        (["[0]", "[0, 1]", "[]"], ["2", "1"], "[2, 1]"),
        (['["a"]', '["a", "b"]', "[]"], ["b", "c"], '["b", "c"]'),
        (["a|b", "a", "b"], "c|d", "['c|d']"),
    ],
)
def test_json_and_parquet(tmp_path, old, label, new):
    table = pa.table({"text": TEXTS, "label": old})
    pq.write_table(table, tmp_path / "a.parquet")
    saved(tmp_path, json_lines(table.to_pylist()), "a.jsonl")
    for suffix in ("parquet", "jsonl"):
        assert not write(
            cs.read(tmp_path / f"a.{suffix}"), {0: label}, tmp_path / f"b.{suffix}"
        )
    lines = (tmp_path / "b.jsonl").read_text().splitlines()
    assert repr([json.loads(line)["label"] for line in lines]) == repr([new, *old[1:]])
    copy = pq.read_table(tmp_path / "b.parquet")
    assert (copy["label"].to_pylist(), copy.schema) == ([new, *old[1:]], table.schema)


@pytest.mark.parametrize("source", ["frame", "file"])
@pytest.mark.parametrize("dtype", ["int8", "Int64", "float32"])
def test_pandas_gets_its_own_types_back(tmp_path, source, dtype):
    frame = pd.DataFrame({"text": TEXTS, "label": pd.Series([0, 1, 1], dtype=dtype)})
    frame.to_parquet(tmp_path / "a.parquet")
    corpus = (
        cs.read(tmp_path / "a.parquet")
        if source == "file"
        else cs.Corpus.from_frame(frame)
    )
    write(corpus, {0: "2"}, tmp_path / "b.parquet")
    copy = pd.read_parquet(tmp_path / "b.parquet")
    assert (copy.label.tolist(), copy.label.dtype.itemsize) == (
        [2, 1, 1],
        frame.label.dtype.itemsize,
    )


def test_categories_keep_their_order_and_an_index_its_values(tmp_path):
    labels = pd.Categorical(
        ["low", "high", "low"], ["low", "mid", "high"], ordered=True
    )
    index = pd.RangeIndex(10, 13, name="id")
    pd.DataFrame({"text": TEXTS, "label": labels}, index).to_parquet(
        tmp_path / "a.parquet"
    )
    corpus = cs.read(tmp_path / "a.parquet")
    assert corpus.ids == ("10", "11", "12")
    write(corpus, {0: "top", 1: None}, tmp_path / "b.parquet")
    copy = pd.read_parquet(tmp_path / "b.parquet")
    assert copy.label.to_dict() == {10: "top", 12: "low"}
    assert copy.label.cat.categories.tolist() == ["low", "mid", "high", "top"]


def test_a_name_among_numbers_is_told(tmp_path):
    frame = pd.DataFrame({"text": TEXTS, "label": pd.array([0, 1, None], "Int64")})
    frame.to_parquet(tmp_path / "a.parquet")
    said = write(cs.read(tmp_path / "a.parquet"), {0: "other"}, tmp_path / "b.parquet")
    assert "'label' is now string" in said
    assert pd.read_parquet(tmp_path / "b.parquet").label.dropna().tolist() == [
        "other",
        "1",
    ]


@pytest.mark.parametrize("dtype", [pl.String, pl.Categorical, pl.Enum(["a", "b"])])
def test_polars_reads_the_copy_of_its_arrow_file(tmp_path, dtype):
    labels = pl.Series(["a", "b", "a"], dtype=dtype)
    frame = pl.DataFrame({"text": TEXTS, "label": labels, "seen": [["x"]] * 3})
    frame.write_ipc(tmp_path / "a.arrow")
    write(cs.read(tmp_path / "a.arrow"), {0: "new", 1: None}, tmp_path / "b.arrow")
    rows = [("oil", "new", ["x"]), ("gas", "a", ["x"])]
    assert pl.read_ipc(tmp_path / "b.arrow").rows() == rows
