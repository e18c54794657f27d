"""Finding the table of documents among all else that a file holds."""

import json

import openpyxl
import pytest
from openpyxl.worksheet.table import Table

import corpuscope as cs
from tests.files.helpers import json_lines, notes, saved, write

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

TEXTS = ("the lift is stuck again", "there is no hot water", "the lift makes a noise")
LABELS = (("lift",), ("water",), ("lift",))
ROWS = [[text, label] for text, [label] in zip(TEXTS, LABELS, strict=True)]
RECORDS = [{"text": text, "intent": label} for text, label in ROWS]


def book_of(*rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book


def read(book, folder, **options):
    book.save(folder / "a.xlsx")
    return cs.read(folder / "a.xlsx", **options)


def as_text(*rows):
    return "".join(",".join(str(c or "") for c in row) + "\n" for row in rows)


@pytest.mark.parametrize("state", ["hidden", "veryHidden"])
def test_a_hidden_sheet_is_read_only_by_name(tmp_path, state):
    book = book_of(["text", "label"], *ROWS)
    old = book.create_sheet("Old")
    old.sheet_state = state
    for row in [["text", "label"], *ROWS * 3]:
        old.append(row)
    assert (corpus := read(book, tmp_path)).texts == TEXTS
    assert "not 'Old'" in notes(corpus)
    assert len(read(book, tmp_path, sheet="Old")) == 9


@pytest.mark.parametrize("names", [{}, {"text": "text"}])
def test_a_question_about_a_longer_sheet_names_the_other(tmp_path, names):
    book = book_of(["text", "label"], *ROWS)
    rates = book.create_sheet("Rates")
    for number in range(20):
        rates.append([number])
    with pytest.raises(ValueError, match="'Rates' and not 'Sheet'; sheet="):
        read(book, tmp_path, **names)


@pytest.mark.parametrize(
    ("upper", "lower", "merges"),
    [
        (["text", "Coding", None], [None, "label", "coder"], ["A1:A2", "B1:C1"]),
        (["Input", "Coding", None], ["text", "label", "coder"], ["B1:C1"]),
        (["text", "label", "coder"], [None] * 3, ["A1:A2", "B1:B2", "C1:C2"]),
    ],
)
def test_a_header_of_two_rows(tmp_path, upper, lower, merges):
    rows = [upper, lower, *([*row, "ann"] for row in ROWS)]
    book = book_of(*rows)
    for merge in merges:
        book.active.merge_cells(merge)
    for corpus in (read(book, tmp_path), cs.read(saved(tmp_path, as_text(*rows)))):
        assert (corpus.texts, corpus.labels) == (TEXTS, LABELS)
        assert corpus.meta.columns.tolist() == ["coder"]


@pytest.mark.parametrize(
    "totals",
    [
        ["Total", None, 6],
        ["TOTAL:", "3 tickets", "$6"],
        [None, None, "=SUM(C2:C4)"],
        ["Summe", None, 6],
    ],
)
def test_a_row_of_totals_is_no_document_and_stays(tmp_path, totals):
    book = book_of(["text", "label", "hours"], *([*row, 2] for row in ROWS), totals)
    if totals[0] == "Summe":
        book.active.add_table(Table(displayName="T", ref="A1:C5", totalsRowCount=1))
    corpus = read(book, tmp_path)
    assert corpus.texts == TEXTS
    assert "totals in row 5" in notes(corpus)
    write(corpus, {0: None}, copy := tmp_path / "b.xlsx")
    assert list(openpyxl.load_workbook(copy).active.values)[-1] == tuple(totals)
    assert cs.read(copy).texts == TEXTS[1:]


@pytest.mark.parametrize("last", [["total", "lift"], ["Total loss of power", None]])
def test_a_last_document_may_speak_of_totals(tmp_path, last):
    assert len(cs.read(saved(tmp_path, as_text(["text", "label"], *ROWS, last)))) == 4


def test_the_word_total_may_have_a_number_for_its_label(tmp_path):
    assert len(cs.read(saved(tmp_path, "text,label\noil,1\ngas,2\ntotal,1\n"))) == 3


def test_a_list_beside_the_table_makes_no_documents_and_stays(tmp_path):
    side = ["Allowed", "lift", "water", "heat", "doors", "light"]
    table = [["text", "label"], *ROWS, ["", ""], ["", ""]]
    rows = [[*row, "", name] for row, name in zip(table, side, strict=True)]
    corpus = cs.read(saved(tmp_path, as_text(*rows)))
    assert corpus.texts == TEXTS
    write(corpus, {1: None}, tmp_path / "b.csv")
    rows[2][:2] = ["", ""]
    assert (tmp_path / "b.csv").read_text() == as_text(*rows)
    assert cs.read(tmp_path / "b.csv").texts == TEXTS[::2]


@pytest.mark.parametrize(
    "value",
    [
        {"rasa_nlu_data": {"common_examples": RECORDS, "regex_features": []}},
        {"status": "ok", "result": {"page": 1, "data": {"items": RECORDS}}},
        {"classes": [{"name": name} for name in "abcde"], "set": {"rows": RECORDS}},
    ],
)
def test_records_that_lie_deeper_down(tmp_path, value):
    corpus = cs.read(saved(tmp_path, json.dumps(value), "a.json"))
    assert (corpus.texts, corpus.labels) == (TEXTS, LABELS)


def test_two_lists_of_documents_are_both_named(tmp_path):
    value = {"data": {"train": RECORDS, "test": RECORDS[:1]}}
    with pytest.raises(ValueError, match=r"'data\.train', 'data\.test'"):
        cs.read(saved(tmp_path, json.dumps(value), "a.json"))


@pytest.mark.parametrize("depth", [101, 100_000])
@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
def test_json_that_is_nested_too_deeply_is_refused(tmp_path, name, depth):
    content = '{"text": "oil", "label": "a", "x": ' + "[" * depth + "]" * depth + "}"
    with pytest.raises(ValueError, match="nested too deeply"):
        cs.read(saved(tmp_path, content, name))


def test_json_just_within_the_depth_is_copied(tmp_path):
    content = '{"text": "oil", "label": "a", "x": ' + "[" * 99 + "]" * 99 + "}"
    write(cs.read(saved(tmp_path, content, "a.json")), {0: "b"}, tmp_path / "b.json")
    assert (tmp_path / "b.json").read_text() == content.replace('"a"', '"b"')


@pytest.mark.parametrize(
    "content",
    [
        json_lines(RECORDS),
        json.dumps(RECORDS, indent=1),
        as_text(["text", "label"], *ROWS),
    ],
)
def test_a_file_with_no_ending_is_known_by_its_start(tmp_path, content):
    for name in ("part-0", "part-1"):
        saved(tmp_path / "in", content, name)
    assert cs.read(tmp_path / "in/part-0").labels == LABELS
    assert cs.read(tmp_path / "in", id="").labels == LABELS * 2
