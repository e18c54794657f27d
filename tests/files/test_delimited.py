import bz2
import csv
import gzip
import lzma
import pickle

import pytest

import corpuscope as cs
from corpuscope.files import delimited
from tests.files.helpers import notes, saved, write

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def rows_of(path):
    with path.open(newline="", encoding="utf-8-sig") as file:
        return list(csv.reader(file))


@pytest.mark.parametrize("closing", [None, 4, 20])
@pytest.mark.parametrize("text_first", [True, False])
def test_stray_quotes_in_a_tsv_take_in_no_rows(tmp_path, closing, text_first):
    texts = [f"ticket {number}" for number in range(36)]
    texts[3] = '"never again'
    if closing:
        texts[closing] = 'my screen is 27"'
    rows = [("text", "label"), *((text, "a") for text in texts)]
    content = "".join("\t".join(row[:: 1 if text_first else -1]) + "\n" for row in rows)
    corpus = cs.read(saved(tmp_path, content, "a.tsv"))
    assert corpus.texts == tuple(texts)
    assert "quotes as part of its text" in notes(corpus)
    with pytest.raises(ValueError, match="uses no quotes"):
        write(corpus, {0: "a\tb"}, tmp_path / "b.tsv")


def test_a_quoted_tsv_keeps_its_texts_of_several_lines(tmp_path):
    content = 'text\tlabel\n"one\ntwo ""2"""\ta\nthree\tb\n'
    assert cs.read(saved(tmp_path, content, "a.tsv")).texts == ('one\ntwo "2"', "three")
    doubtful = '"text"\tlabel\n"one\tb\ntwo"\ta\n'
    assert cs.read(saved(tmp_path, doubtful, "a.tsv")).texts == ("one\tb\ntwo",)


def test_a_csv_text_that_looks_like_rows_gets_a_note(tmp_path):
    content = 'text,label\n"never,a\nprinter,b\n27",a\nlast,b\n'
    assert "lines 2 to 4 is one document" in notes(cs.read(saved(tmp_path, content)))


HARMLESS = [
    "@united my bag",
    "- seat broken",
    "+44 20 7946 0001",
    "+44 (0)20 7946 0001",
    "@united lost my bag(s) on UA123, again (twice)!",
    "@a thanks | see you!",
    "-5",
    "--- cut here ---",
    "'=1+1",
    "one\r\ntwo\rthree\n",
]
RUNNING = [
    "=1+1",
    "\t=A1",
    "@SUM(A1:A9)",
    '+HYPERLINK("x")',
    '-1+ WEBSERVICE ("x")',
    '@a b WEBSERVICE("x"&A1)',
    "+A1",
    "-$B$2*3",
    "+Sheet2!A1",
    "-2+3+cmd|' /C calc'!A0",
    "@x|y!z",
]


def test_a_copy_guards_only_what_could_run(tmp_path):
    rows = [["text", "label"], *([text, "a"] for text in HARMLESS + RUNNING)]
    with (tmp_path / "a.csv").open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    corpus = cs.read(tmp_path / "a.csv")
    said = write(corpus, {}, tmp_path / "b.csv")
    guarded = [f"'{text}" for text in RUNNING]
    assert [row[0] for row in rows_of(tmp_path / "b.csv")[1:]] == HARMLESS + guarded
    assert f"before {len(RUNNING)} cells" in said
    assert cs.read(tmp_path / "b.csv").texts == corpus.texts
    assert not write(corpus, {}, tmp_path / "c.csv", escape=False)
    assert (tmp_path / "c.csv").read_bytes() == (tmp_path / "a.csv").read_bytes()


def test_a_new_label_and_a_header_are_guarded_too(tmp_path):
    corpus = cs.read(saved(tmp_path, "text,label,=A1\noil,a,1\n"))
    write(corpus, {0: "=2+2"}, tmp_path / "b.csv")
    assert (tmp_path / "b.csv").read_text() == "text,label,'=A1\noil,'=2+2,1\n"


def test_a_conversion_guards_whatever_opens_like_a_formula(tmp_path):
    corpus = cs.read(saved(tmp_path, '{"text": "@united hi", "label": "a"}', "a.jsonl"))
    corpus.write(tmp_path / "b.csv")
    assert rows_of(tmp_path / "b.csv")[1] == ["'@united hi", "a"]
    corpus.write(tmp_path / "b.csv", escape=False)
    assert rows_of(tmp_path / "b.csv")[1] == ["@united hi", "a"]


def test_a_copy_keeps_the_layout_around_its_documents(tmp_path):
    content = '\ufeffMarch\r\n\r\ntext, label\r\n"oil", a\r\n,\r\ntext, label\r\ntea, b'
    corpus = cs.read(saved(tmp_path, content))
    write(corpus, {0: "c, d"}, tmp_path / "b.csv")
    assert (tmp_path / "b.csv").read_bytes().decode() == content.replace(
        " a\r", ' "c, d"\r'
    )
    corpus.take([1, 0]).write(tmp_path / "b.csv")
    assert cs.read(tmp_path / "b.csv").texts == ("tea", "oil")


@pytest.mark.parametrize(
    ("content", "options", "expected"),
    [
        ("text\noil, up\ntea\n", {}, 'text,label\n"oil, up",z\ntea,\n'),
        ("text,a,b\noil,1,0\ntea,0,1\n", {}, "text,a,b,z\noil,0,0,1\ntea,0,1,0\n"),
        ("oil up,a\ntea up,a\n", {"header": False}, "oil up,z\ntea up,a\n"),
    ],
)
def test_columns_are_added_where_a_label_needs_one(
    tmp_path, content, options, expected
):
    if ",a,b" in content:
        options = {"labels": ["a", "b"]}
    write(cs.read(saved(tmp_path, content), **options), {0: "z"}, tmp_path / "b.csv")
    assert (tmp_path / "b.csv").read_text() == expected


@pytest.mark.parametrize(
    ("suffix", "codec"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)]
)
def test_compressed_files(tmp_path, suffix, codec):
    packed = codec.compress(b"text,label\noil,a\n")
    corpus = cs.read(saved(tmp_path, packed, f"a.csv.{suffix}"))
    write(
        pickle.loads(pickle.dumps(corpus)),
        {0: "b"},
        copy := tmp_path / f"b.csv.{suffix}",
    )
    assert codec.decompress(copy.read_bytes()) == b"text,label\noil,b\n"
    with pytest.raises(ValueError, match="cut short"):
        cs.read(saved(tmp_path, packed[:-5], f"a.csv.{suffix}"))


def test_too_many_rows_are_refused_before_they_are_kept(tmp_path, monkeypatch):
    monkeypatch.delattr(delimited, "table_in")
    with pytest.raises(ValueError, match="2,000,001 documents exceed"):
        cs.read(saved(tmp_path, "text,label\n" + "a,b\n" * 2_000_001))


def test_a_source_that_has_changed_is_not_replaced(tmp_path):
    corpus = cs.read(path := saved(tmp_path, "text,label\noil,a\n"))
    for label in "bc":  # Its own earlier copy is no change.
        write(corpus, {0: label}, path, overwrite=True)
    saved(tmp_path, later := "text,label\noil,c\nadded,a\n")
    with pytest.raises(FileExistsError, match="changed since it was read"):
        corpus.write(path, overwrite=True)
    with pytest.raises(FileExistsError, match="changed since it was read"):
        cs.audit(corpus).write(path, overwrite=True)
    assert path.read_text() == later
