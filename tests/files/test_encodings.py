"""Text is decoded as it is named, or marked, or else as UTF-8. Nothing is guessed."""

import json

import pytest

import corpuscope as cs
from tests.files.helpers import json_lines, saved, write

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def file_of(suffix, *rows):
    records = [{"text": text, "label": label} for text, label in rows]
    return {
        "csv": "text,label\r\n" + "".join(f"{t},{c}\r\n" for t, c in rows),
        "jsonl": "".join(json.dumps(r, ensure_ascii=False) + "\n" for r in records),
        "txt": "".join(f"__label__{c} {t}\n" for t, c in rows),
    }[suffix]


@pytest.mark.parametrize("suffix", ["csv", "jsonl", "txt"])
@pytest.mark.parametrize(
    ("encoding", "word"),
    [("windows-1252", "café"), ("windows-1251", "Привет"), ("shift_jis", "日本")],
)
def test_another_encoding_must_be_named_and_the_copy_keeps_it(
    tmp_path, suffix, encoding, word
):
    content = file_of(suffix, ("oil", "a"), (word, word)).encode(encoding)
    path = saved(tmp_path, content, f"a.{suffix}")
    line = 3 if suffix == "csv" else 2
    with pytest.raises(ValueError, match=f"line {line}:.*CSV UTF-8.*--encoding"):
        cs.read(path)
    corpus = cs.read(path, encoding=encoding)
    assert corpus.texts == ("oil", word)
    write(corpus, {0: word}, copy := tmp_path / f"b.{suffix}")
    expected = file_of(suffix, ("oil", word), (word, word))
    assert copy.read_bytes() == expected.encode(encoding)


@pytest.mark.parametrize("suffix", ["csv", "jsonl", "txt"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("named", [False, True])
def test_a_byte_order_mark_is_obeyed_and_kept(tmp_path, suffix, encoding, named):
    def marked(label):
        return ("\ufeff" + file_of(suffix, ("café", label))).encode(encoding)

    path = saved(tmp_path, marked("a"), f"a.{suffix}")
    corpus = cs.read(path, encoding=encoding if named else None)
    assert corpus.texts == ("café",)
    write(corpus, {0: "北"}, copy := tmp_path / f"b.{suffix}")
    assert copy.read_bytes() == marked("北")


@pytest.mark.parametrize(
    ("named", "encoding", "mark"),
    [
        ("utf-8-sig", "utf-8", ""),
        ("utf-8-sig", "utf-8", "\ufeff"),
        ("utf-16", "utf-16-be", "\ufeff"),
        ("utf-16", "utf-16-le", ""),
    ],
)
def test_a_codec_that_writes_its_own_mark_changes_none(tmp_path, named, encoding, mark):
    content = (mark + file_of("csv", ("café", "a"))).encode(encoding)
    write(cs.read(saved(tmp_path, content), encoding=named), {}, tmp_path / "b.csv")
    assert (tmp_path / "b.csv").read_bytes() == content


def test_one_stray_byte_spoils_no_other_letter(tmp_path):
    path = saved(tmp_path, "text,label\ncafé,a\n".encode() + b"it\x92s,b\n")
    with pytest.raises(ValueError, match="line 3: the byte 0x92 is not utf-8"):
        cs.read(path)


def test_a_folder_names_the_file_that_is_not_utf_8(tmp_path):
    saved(tmp_path, "oil", "a/1.txt")
    saved(tmp_path, "café".encode("cp1252"), "b/1.txt")
    with pytest.raises(ValueError, match=r"1\.txt, line 1"):
        cs.read(tmp_path)
    assert cs.read(tmp_path, encoding="cp1252").texts == ("oil", "café")


def test_a_label_that_the_encoding_lacks(tmp_path):
    def read(content, name):
        return cs.read(saved(tmp_path, content, name), encoding="cp1252")

    with pytest.raises(ValueError, match=r"cannot hold '北'.*\.xlsx"):
        write(read("text,label\noil,a\n", "a.csv"), {0: "北"}, tmp_path / "b.csv")
    assert not (tmp_path / "b.csv").exists()
    corpus = read(json_lines([{"text": "oil", "label": "a"}]), "a.jsonl")
    write(corpus, {0: "北"}, tmp_path / "b.jsonl")
    assert cs.read(tmp_path / "b.jsonl", encoding="cp1252").labels == (("北",),)


def test_an_unknown_encoding_is_named(tmp_path):
    with pytest.raises(ValueError, match="Unknown encoding 'ansi-ish'"):
        cs.read(saved(tmp_path, "text,label\noil,a\n"), encoding="ansi-ish")
