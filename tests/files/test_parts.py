"""Several tables as one: a list of files, a folder, or a zip archive."""

import shutil
import zipfile

import pandas as pd
import pytest

import corpuscope as cs
from corpuscope.corpus.corpus import indexed
from corpuscope.files.writing import copy_name
from tests.files.helpers import notes, saved, write

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

FILES = {
    "train.csv": "id,text,label\n1,oil,a\n2,gas,a\n",
    "dev.tsv": "Label\tID\tText\nb\t1\ttea\n",
    "test.jsonl": '{"id": 1, "text": "corn"}\n',
}
OTHERS = {
    "README.md": "Tickets",
    "notes.txt": "To do",
    "docs/guide.md": "How to label",
    "sample_submission.csv": "id,label\n1,a\n",
    "train-corrected.csv": FILES["train.csv"],
}


@pytest.fixture
def folder(tmp_path):
    for name, content in (FILES | OTHERS).items():
        saved(tmp_path / "in", content, name)
    return tmp_path / "in"


@pytest.fixture(params=["list", "folder", "zip"])
def corpus(request, folder):
    if request.param == "zip":
        return cs.read(shutil.make_archive(folder, "zip", folder))
    return cs.read(folder if request.param == "folder" else [folder / n for n in FILES])


def test_the_names_give_the_split_and_columns_match_by_name(corpus):
    assert corpus.texts == ("oil", "gas", "tea", "corn")
    assert corpus.labels == (("a",), ("a",), ("b",), ())
    assert corpus.split == ("train", "train", "train", "test")
    assert corpus.ids == ("train.csv:1", "train.csv:2", "dev.tsv:1", "test.jsonl:1")
    assert corpus.meta["file"].tolist() == ["train.csv", *FILES]
    assert "test.jsonl has no column 'label'" in notes(corpus)


def test_each_file_goes_back_in_its_own_form(corpus, tmp_path):
    changes = {0: None, 2: "a", 3: "b"}
    expected = {
        "train.csv": "id,text,label\n2,gas,a\n",
        "dev.tsv": "Label\tID\tText\na\t1\ttea\n",
        "test.jsonl": '{"id": 1, "text": "corn", "label": "b"}\n',
    }
    write(corpus, changes, tmp_path / "out")
    write(corpus, changes, tmp_path / "out.zip")
    for root in (tmp_path / "out", zipfile.Path(tmp_path / "out.zip")):
        assert {name: (root / name).read_text() for name in FILES} == expected
    with pytest.raises(FileExistsError, match="holds other files"):
        write(corpus, changes, tmp_path / "out")
    write(corpus, changes, tmp_path / "all.csv")
    assert pd.read_csv(tmp_path / "all.csv")["split"].tolist() == [
        "train",
        "dev",
        "test",
    ]


def test_what_is_left_out_is_named(folder):
    assert all(name in notes(cs.read(folder)) for name in OTHERS)


def test_one_table_among_notes(tmp_path):
    others = {"README": "Tickets", "notes.txt": "To do", "state.json": "{}"}
    for name, content in (others | {"tickets.csv": FILES["train.csv"]}).items():
        saved(tmp_path / "in", content, name)
    cs.read(tmp_path / "in").write(tmp_path / "out")
    assert cs.read(tmp_path / "out").texts == ("oil", "gas")


def test_a_folder_is_replaced_only_when_told_and_unchanged(folder):
    corpus = cs.read(folder)
    with pytest.raises(FileExistsError, match="overwrite=True"):
        write(corpus, {0: "b"}, folder)
    write(corpus, {0: "b"}, folder, overwrite=True)
    assert cs.read(folder).labels[0] == ("b",)
    saved(folder, FILES["test.jsonl"] * 2, "test.jsonl")
    with pytest.raises(FileExistsError, match=r"test\.jsonl has changed"):
        write(corpus, {0: "c"}, folder, overwrite=True)
    assert ",b\n" in (folder / "train.csv").read_text()


def test_a_replaced_archive_keeps_its_other_files(folder):
    saved(folder, "*.csv text", ".gitattributes")
    path = shutil.make_archive(folder, "zip", folder)
    write(cs.read(path), {0: "b"}, path, overwrite=True)
    assert set(zipfile.ZipFile(path).namelist()) == {*FILES, *OTHERS, ".gitattributes"}


@pytest.mark.parametrize("name", ["a.zip", "a.csv.zip"])
def test_one_zipped_table_is_that_table(tmp_path, name):
    frame = pd.DataFrame({"text": ["oil", "tea"], "label": [1, 2]})
    frame.to_csv(tmp_path / name, index=False)
    corpus = cs.read(tmp_path / name)
    assert list(corpus.meta) == []
    for copy in ("b.zip", "b.csv"):
        write(corpus, {0: "3"}, tmp_path / copy)
        assert pd.read_csv(tmp_path / copy).equals(frame.assign(label=[3, 2]))


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (
            {"train.csv": "text\na\n", "train.json": '[{"text": "a"}]'},
            "several formats",
        ),
        ({"train.csv": "text\na\n", "test.csv": "body\nb\n"}, "has no column 'text'"),
        (
            {"train.csv": "text,label\na,b\n", "test.csv": "text,label\na"},
            r"test\.csv, line 2",
        ),
    ],
)
def test_a_folder_in_doubt_is_refused(tmp_path, files, message):
    for name, content in files.items():
        saved(tmp_path, content, name)
    with pytest.raises(ValueError, match=message):
        cs.read(tmp_path)


def test_an_archive_cannot_write_outside_its_copy(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("../train.csv", FILES["train.csv"])
    with pytest.raises(ValueError, match="would lie outside"):
        cs.read(tmp_path / "a.zip").write(tmp_path / "out")


def test_lists_that_make_no_sense(folder):
    for paths, message in [([], "empty"), ([folder, folder], "alone")]:
        with pytest.raises(ValueError, match=message):
            cs.read(paths)
    with pytest.raises(ValueError, match="given twice"):
        cs.read([folder / "train.csv"] * 2)
    with pytest.raises(TypeError, match="from_frame"):
        cs.read(pd.DataFrame({"text": ["oil"]}))


def test_the_proposed_name_keeps_the_form(folder):
    pd.read_csv(folder / "train.csv").to_csv(folder / "a.b.CSV.gz", compression="gzip")
    names = [
        copy_name(indexed(cs.read(p)).origin.source.table)
        for p in (folder, folder / "a.b.CSV.gz")
    ]
    assert names == ["in-corrected.zip", "a.b-corrected.CSV.gz"]
