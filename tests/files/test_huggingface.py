"""The library itself writes each source, and reads each copy."""

import shutil
from pathlib import Path

import datasets
import pytest

import corpuscope as cs
from tests.files.helpers import notes, write

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

NAMED = (("billing",), ("hardware",), ("billing",), ())


@pytest.fixture
def data():
    tags = datasets.Sequence(datasets.ClassLabel(names=["x", "y"]))
    label = datasets.ClassLabel(names=["billing", "hardware"])
    features = datasets.Features(text=datasets.Value("string"), label=label, tags=tags)
    columns = {
        "text": ["refund", "printer", "invoice", "toner"],
        "label": [0, 1, 0, -1],
        "tags": [[0], [0, 1], [], [1]],
    }
    return datasets.Dataset.from_dict(columns, features)


def from_parquet(path):
    return datasets.Dataset.from_parquet(str(path), cache_dir=path.parent / "cache")


@pytest.mark.parametrize("source", ["memory", "parquet"])
def test_classes_have_their_names_and_go_back_as_numbers(data, tmp_path, source):
    data.to_parquet(tmp_path / "a.parquet")
    corpus = (
        cs.Corpus.from_frame(data)
        if source == "memory"
        else cs.read(tmp_path / "a.parquet")
    )
    assert corpus.labels == NAMED
    assert corpus.meta.tags.tolist() == [["x"], ["x", "y"], [], ["y"]]
    write(corpus, {0: "other", 1: [], 2: None, 3: "hardware"}, tmp_path / "b.parquet")
    copy = from_parquet(tmp_path / "b.parquet")
    assert copy.features["label"].names == ["billing", "hardware", "other"]
    assert copy.features["tags"] == data.features["tags"]
    assert copy[:]["label"] == [2, -1, 1]
    with pytest.raises(ValueError, match="holds one label a document"):
        write(corpus, {0: ["a", "b"]}, tmp_path / "b.parquet")
    write(corpus, {}, tmp_path / "b.csv")
    assert cs.read(tmp_path / "b.csv").labels == NAMED


def test_a_list_of_classes(data, tmp_path):
    write(
        cs.Corpus.from_frame(data, labels="tags"),
        {2: ["y", "z"]},
        tmp_path / "b.parquet",
    )
    copy = from_parquet(tmp_path / "b.parquet")
    assert copy[2]["tags"] == [1, 2]
    assert copy.features["tags"].feature.names == ["x", "y", "z"]
    assert copy.features["label"] == data.features["label"]


def test_a_selection_and_a_dict_of_splits(data):
    assert cs.Corpus.from_frame(data.select([2, 1])).texts == ("invoice", "printer")
    corpus = cs.Corpus.from_frame(datasets.DatasetDict(validation=data, test=data))
    assert (corpus.labels, corpus.test.ids) == (NAMED * 2, (4, 5, 6, 7))


def test_a_saved_data_set_loads_again(data, tmp_path):
    splits = datasets.DatasetDict(train=data, test=data, extra=data)
    splits.save_to_disk(tmp_path / "in", num_shards={"train": 2, "test": 1, "extra": 1})
    corpus = cs.read(tmp_path / "in")
    assert corpus.labels == NAMED * 3
    write(corpus, {corpus.split.index("test"): "other"}, tmp_path / "out")
    copy = datasets.load_from_disk(tmp_path / "out")
    assert copy["test"][:]["label"] == [2, 1, 0, -1]
    assert copy["train"][:] == data[:]
    assert copy["train"].features["label"].names == ["billing", "hardware", "other"]


def test_exports_without_names(data, tmp_path):
    data.to_csv(tmp_path / "train.csv")
    corpus = cs.read(tmp_path / "train.csv")
    assert "Took -1 for a category" in notes(corpus)
    data.select([3, 3]).to_json(tmp_path / "test.json")
    assert cs.read(tmp_path).test.labels == ((), ())


def test_decisions_stored_by_class_number_still_apply(data, tmp_path):
    data.to_parquet(tmp_path / "a.parquet")
    corpus = cs.read(tmp_path / "a.parquet")
    stored = shutil.copy(
        Path(__file__).with_name("decisions-by-number-v1.jsonl"), tmp_path
    )
    decisions = cs.Decisions(corpus, stored)
    assert decisions.stale.empty
    assert decisions.corrected().labels == (("hardware",), ("hardware",), ("billing",))
    # An exported notebook names them in the same way.
    decisions.relabel([1], "0", old="1")
    assert decisions.corrected().category("0").ids == (1, 3)


@pytest.mark.parametrize("label", [[0, 1, 0, 1], None])
def test_the_features_follow_a_column_that_is_new_or_changes_type(tmp_path, label):
    columns = {"text": ["refund", "printer", "invoice", "toner"]}
    data = datasets.Dataset.from_dict(columns | ({"label": label} if label else {}))
    data.save_to_disk(tmp_path / "in", num_shards=2)
    write(cs.read(tmp_path / "in"), {3: "hardware"}, tmp_path / "out")
    copy = datasets.load_from_disk(tmp_path / "out")
    assert copy.features["label"] == datasets.Value("string")
    assert copy[3]["label"] == "hardware"
