import pytest

import corpuscope as cs
from tests.files.helpers import write

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def folder_of(root, *names):
    for name in names:
        (root / name).parent.mkdir(exist_ok=True, parents=True)
        (root / name).write_text("oil")
    return root


def test_hidden_and_foreign_files(tmp_path):
    folder_of(tmp_path, "a/1.txt", "b/1.txt", "b/.DS_Store", ".git/x", "a/logo.png")
    corpus = cs.read(tmp_path)
    assert (corpus.ids, corpus.labels) == (("a/1.txt", "b/1.txt"), (("a",), ("b",)))
    assert "logo.png" in corpus.notes[0]


@pytest.mark.parametrize(
    ("names", "labels", "tests", "note"),
    [
        (["Test/a/1", "train/a/1", "train/b/1"], "a a b", 1, "split from"),
        (["data/a/1", "data/b/1"], "a b", 0, "inside 'data'"),
        (["README", "all/test/a/1", "all/train/b/1"], "a b", 1, "split from"),
        (["a/2024/1", "b/1"], "a b", 0, "such as 'a/2024'"),
        (["test/1", "train/1"], "test train", 0, ""),
        (["a/1", "a/2"], "a a", 0, ""),
    ],
)
def test_the_level_that_holds_the_labels(tmp_path, names, labels, tests, note):
    corpus = cs.read(folder_of(tmp_path, *names))
    assert [label for own in corpus.labels for label in own] == labels.split()
    assert (corpus.ids, corpus.split.count("test")) == (tuple(names), tests)
    assert note in " ".join(corpus.notes) if note else not corpus.notes


def test_links_are_followed_and_a_broken_one_is_named(tmp_path):
    root = folder_of(tmp_path, "in/a/1.txt", "elsewhere/1.txt") / "in"
    (root / "b").symlink_to(tmp_path / "elsewhere")
    (root / "a/2.txt").symlink_to(tmp_path / "gone")
    corpus = cs.read(root)
    assert corpus.ids == ("a/1.txt", "b/1.txt")
    assert "a/2.txt" in corpus.notes[0]
    (root / "a/loop").symlink_to(root)
    with pytest.raises(ValueError, match="loop links back"):
        cs.read(root)


def test_a_folder_with_no_text_names_what_it_holds(tmp_path):
    with pytest.raises(ValueError, match=r"no text files, only 'a/1\.pdf'"):
        cs.read(folder_of(tmp_path, "a/1.pdf"))


def test_a_table_beside_the_texts_does_not_replace_them(tmp_path):
    corpus = cs.read(folder_of(tmp_path, "a/1.txt", "b/test.txt", "train.csv"))
    assert corpus.ids == ("a/1.txt", "b/test.txt")


def test_a_copy_moves_files_to_their_new_labels(tmp_path):
    root = folder_of(tmp_path / "in", "a/1.txt", "a/2.txt", "a/3.txt", "b/1.txt")
    corpus = cs.read(root)
    assert "b/1-moved.txt" in write(corpus, {0: "b", 1: None, 2: "c"}, tmp_path / "out")
    assert cs.read(tmp_path / "out").ids == ("b/1-moved.txt", "b/1.txt", "c/3.txt")
    for labels in (["a", "b"], "..", "x/y"):
        with pytest.raises(ValueError, match="lies in one folder"):
            write(corpus, {0: labels}, tmp_path / "other")
    with pytest.raises(FileExistsError, match="Choose a new folder"):
        write(corpus, {0: "c"}, root, overwrite=True)
