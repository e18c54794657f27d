import csv

import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import corpuscope as cs
from tests.files.helpers import saved

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

CLEAN = """id,text,label
007,"Café prices rose, again",NA
8,"Two
lines",None
9,,NA
10,No label,
"""
EXPECTED = (
    ("007", "8", "9", "10"),
    ("Café prices rose, again", "Two\nlines", "", "No label"),
    (("NA",), ("None",), ("NA",), ()),
)
FORMATS = [".csv", ".tsv", ".xlsx", ".json", ".jsonl", ".parquet"]


def content(corpus):
    return corpus.ids, corpus.texts, corpus.labels


@pytest.mark.parametrize(
    "data",
    [
        CLEAN,
        CLEAN.replace(",", ";").replace("; again", ", again"),
        CLEAN.replace(",", "\t").replace("\t again", ", again"),
        "sep=;\n" + CLEAN.replace(",", ";").replace("; again", ", again"),
        *(CLEAN.encode(name) for name in ("utf-8-sig", "utf-16")),
        *(CLEAN.replace("\n", ending) for ending in ("\r\n", "\r")),
        CLEAN.replace(",", ", ").replace(",  again", ", again"),
        "Tickets, March\n\n" + CLEAN,
        "Tickets,,\n" + CLEAN.replace("\n9,", "\n,,\n\n9,") + "\n\n",
        "Tickets,March\n" + CLEAN,
        CLEAN.replace("\n9,", "\n\ufeffID,text,label\n9,"),
        CLEAN.replace("id,text,label", " ID, Text ,LABEL"),
    ],
)
@pytest.mark.parametrize("names", [{}, {"text": "text", "labels": "label", "id": "id"}])
def test_tables_as_people_save_them(tmp_path, data, names):
    assert content(cs.read(saved(tmp_path, data), **names)) == EXPECTED


@pytest.mark.parametrize(
    ("data", "options"),
    [
        ("text,label\nx,a|b\ny,b\n", {}),
        ("text,label\nx,a+b\ny,b\n", {"label_separator": "+"}),
        ("text,label\nx,\"['a', 'b']\"\ny,['b']\n", {}),
        ("text,label\nx,['a' 'b']\ny,['b']\n", {}),
        ("text,label\nx,\"('a', 'b')\"\ny,\"('b',)\"\n", {}),
        ("text,a,b\nx,X,X\ny,,X\n", {"labels": ["a", "b"]}),
        ("text,a,b\nx,1,1\ny,0,1\n", {"labels": ["a", "b"]}),
    ],
)
def test_several_labels_are_read_and_written_in_the_files_own_way(
    tmp_path, data, options
):
    corpus = cs.read(saved(tmp_path, data), **options)
    assert corpus.labels == (("a", "b"), ("b",))
    decisions = cs.Decisions(corpus)
    decisions.relabel(1, "a")
    decisions.add(1, "b")
    decisions.corrected().write(tmp_path / "out.csv")
    _, first, second = csv.reader((tmp_path / "out.csv").read_text().splitlines())
    assert second[1:] == first[1:]
    assert cs.read(tmp_path / "out.csv", **options).labels == (("a", "b"),) * 2


@pytest.mark.parametrize(
    ("cells", "labels"),
    [
        (["[1 2]", "[3]", "[]"], [("1", "2"), ("3",), ()]),
        (["{'a', \"b's\"}", "['a'\n 'c, d']"], [("a", "b's"), ("a", "c, d")]),
        (["[a, b c]", "[a]", ""], [("a", "b c"), ("a",), ()]),
        (["[draft]", "[18-25]", "(1)"], [("[draft]",), ("[18-25]",), ("(1)",)]),
        (["1", "1", "1.0", "1.1", "1.10"], [("1",)] * 3 + [("1.1",), ("1.10",)]),
    ],
)
def test_how_a_cell_spells_its_labels(cells, labels):
    frame = pd.DataFrame({"text": "oil", "label": cells})
    assert list(cs.Corpus.from_frame(frame).labels) == labels


def test_a_title_of_two_cells_above_unusual_headers(tmp_path):
    data = "Report,March,\nno,complaint,team\n1,the lift is stuck,a\n2,no hot water,a\n"
    assert cs.read(saved(tmp_path, data)).texts == ("the lift is stuck", "no hot water")


def test_a_header_that_reads_like_a_document_is_taken_once_named(tmp_path):
    path = saved(tmp_path, "How did we do today?,mood\nvery well indeed,a\nfine,a\n")
    with pytest.raises(ValueError, match=r"seems to have no header.*text="):
        cs.read(path)
    assert len(cs.read(path, text="how did we do today?")) == 2


@pytest.mark.parametrize("suffix", [".json", ".jsonl", ".parquet"])
def test_columns_that_share_a_header_are_all_written(tmp_path, suffix):
    corpus = cs.read(saved(tmp_path, "text,label,n,n,n 2,,\noil,a,1,2,3,4,5\n"))
    corpus.write(tmp_path / f"a{suffix}")
    cs.read(tmp_path / f"a{suffix}").write(tmp_path / "b.csv")
    assert (tmp_path / "b.csv").read_text().split("\n")[:2] == [
        "text,label,n,n 3,n 2,,2",
        "oil,a,1,2,3,4,5",
    ]


def test_a_parquet_files_index_is_kept(tmp_path):
    frame = pd.DataFrame({"text": ["oil", "corn", "tea"], "label": "a"}, [9, 4, 7])
    frame.to_parquet(tmp_path / "a.parquet")
    cs.read(tmp_path / "a.parquet").write(tmp_path / "b.parquet")
    assert pd.read_parquet(tmp_path / "b.parquet").index.tolist() == [9, 4, 7]


def test_tabs_with_no_quoting(tmp_path):
    assert cs.read(saved(tmp_path, 'text\tlabel\n"Oil" is up\ta\n', "a.tsv")).texts == (
        '"Oil" is up',
    )


def test_long_cells_and_single_columns(tmp_path):
    assert (
        len(cs.read(saved(tmp_path, f"text,label\n{'oil ' * 100_000},a\n")).texts[0])
        == 400_000
    )
    assert cs.read(saved(tmp_path, "text\noil, gas\ncorn\nwheat\n")).texts == (
        "oil, gas",
        "corn",
        "wheat",
    )
    assert cs.read(
        saved(tmp_path, "text\nнефть\n".encode("cp1251")), encoding="cp1251"
    ).texts == ("нефть",)


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.csv", CLEAN[:58], "line 3.*cut short"),
        ("a.csv", CLEAN + "11,cut", "line 7: only 2 of 3"),
        ("a.csv", CLEAN + "11,a,b,c\n", "line 7: 4 cells"),
        ("a.csv", "", "is empty"),
        (
            "a.csv",
            "q,r\none two,three four\nfive six,seven ten\n",
            "Which column holds the text.*'q', 'r'",
        ),
        ("a.csv", "oil is up again,a\ncorn is down,b\ntea is flat,b\n", "no header"),
        ("a.csv", "oil is up,b\ncorn is down,b\ntea is flat,b\n", "no header"),
        ("a.txt", "oil is up again\ncorn is down\n", "no header"),
        ("a.json", '{"train": [{}], "test": [{}]}', "several lists.*'train', 'test'"),
        ("a.jsonl", '{"text": "a"}\n{"text": "b', "line 2"),
        ("a.json", '[{"text": "a"}, 3]', "record 2"),
        ("a.xlsx", "PK", "cut short"),
        ("a.parquet", "PAR1", "cut short"),
        ("a.docx", "x", "Save it as"),
    ],
)
def test_a_malformed_file_is_an_error_that_names_the_place(
    tmp_path, name, data, message
):
    with pytest.raises(ValueError, match=message):
        cs.read(saved(tmp_path, data, name))


cell = st.text(st.sampled_from("ab é=+-@'\",;\t\n$<0北"), max_size=8)
rows = st.lists(
    st.tuples(cell, st.sampled_from(["x", "y", "NA", "=1"]), cell),
    min_size=1,
    max_size=6,
)


@pytest.mark.parametrize("suffix", FORMATS)
@settings(max_examples=40)
@given(rows=rows, data=st.data())
def test_reading_correcting_and_writing_keeps_every_row_id_and_column(
    tmp_path_factory, suffix, rows, data
):
    folder, ids = tmp_path_factory.mktemp("trip"), [f"00{i}" for i in range(len(rows))]
    texts, labels, extra = map(list, zip(*rows, strict=True))
    names = {"text": "text", "labels": "label", "id": "id"}
    frame = pd.DataFrame({"id": ids, "text": texts, "label": labels, "extra": extra})
    cs.Corpus.from_frame(frame, **names).write(folder / f"in{suffix}")
    decisions = cs.Decisions(cs.read(folder / f"in{suffix}", **names))
    row = data.draw(st.integers(0, len(rows) - 1))
    decisions.relabel(ids[row], "z")
    labels[row] = "z"
    decisions.corrected().write(folder / f"out{suffix}")
    assert content(cs.read(folder / f"out{suffix}", **names)) == (
        tuple(ids),
        tuple(texts),
        tuple((name,) for name in labels),
    )
    assert cs.read(folder / f"out{suffix}", **names | {"text": "extra"}).texts == tuple(
        extra
    )


def test_a_formula_stays_text(tmp_path):
    corpus = cs.Corpus(["=SUM(A1:A9) oil"], ["@x"])
    corpus.write(tmp_path / "a.xlsx")
    corpus.write(tmp_path / "a.csv")
    assert "f" not in {
        cell.data_type for cell in openpyxl.load_workbook(tmp_path / "a.xlsx").active[2]
    }
    assert ",'=SUM(A1:A9) oil,'@x," in (tmp_path / "a.csv").read_text()


def test_the_source_is_replaced_only_when_told_and_a_failed_write_leaves_nothing(
    tmp_path,
):
    corpus = cs.read(path := saved(tmp_path, CLEAN))
    with pytest.raises(FileExistsError, match="overwrite=True"):
        corpus.write(path)
    corpus.take(["8"]).write(path, overwrite=True)
    assert cs.read(path).ids == ("8",)
    old = saved(tmp_path, "old", "b.xlsx")
    with pytest.raises(ValueError, match="Excel cannot hold"):
        cs.Corpus(["oil " * 9000]).write(old)
    assert (old.read_text(), len(list(tmp_path.iterdir()))) == ("old", 2)
