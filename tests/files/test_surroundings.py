"""Whatever stands in and around a workbook's table, decisions change nothing else."""

import datetime
import zipfile

import openpyxl
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

import corpuscope as cs
from tests.files.helpers import corrected, write

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

CLASSES = ["fuel", "grain", "metal"]
N_ROWS = 6
DAY = datetime.datetime(2024, 3, 1)
EXTRAS = ["1904", "links", "comments", "list", "notes", "merged", "totals", "formulas"]


def build(path, extras):
    with xlsxwriter.Workbook(path, {"date_1904": "1904" in extras}) as book:
        sheet = book.add_worksheet("My data")
        book.add_worksheet("Rates").write_column("A1", range(4))
        dated = book.add_format({"num_format": "yyyy-mm-dd"})
        sheet.write_row(0, 0, ["id", "text", "label", "day", "more"])
        for n in range(N_ROWS):
            sheet.write_row(n + 1, 0, [f"d{n}", f"the secret{n} text", CLASSES[n % 3]])
            sheet.write_datetime(n + 1, 3, DAY, dated)
            if "links" in extras:
                sheet.write_url(
                    n + 1, 0, f"https://example.org/secret{n}", None, f"d{n}"
                )
            if "comments" in extras:
                sheet.write_comment(n + 1, 1, f"on secret{n}")
            if "formulas" in extras:
                sheet.write_formula(n + 1, 4, "=Rates!$A$3*2", value=4)
        if "merged" in extras:
            sheet.merge_range("D2:D4", "", dated)
            sheet.write_datetime("D2", DAY, dated)
        if "totals" in extras:
            sheet.write_row(N_ROWS + 1, 0, ["Total", None, None, None, "=SUM(E2:E7)"])
        if "list" in extras:
            sheet.write_column("G1", ["Allowed", *CLASSES])
            sheet.data_validation("C2:C7", {"validate": "list", "source": "=$G$2:$G$4"})
        if "notes" in extras:
            sheet.write("J3", "Ask about row three")
            sheet.write("J12", "Checked in March")


def around(path):
    """Return what stands beside the table, by place, and the other sheet."""
    book = openpyxl.load_workbook(path)
    cells = (cell for row in book.active.iter_rows(min_col=6) for cell in row)
    return {c.coordinate: c.value for c in cells if c.value}, [*book["Rates"].values]


def by_document(path):
    def details(cells):
        link, comment = cells[0].hyperlink, cells[1].comment
        return link and link.target, comment and comment.text, cells[4].value

    return {row[0].value: details(row) for row in openpyxl.load_workbook(path).active}


@settings(max_examples=80)
@given(
    extras=st.sets(st.sampled_from(EXTRAS)),
    changes=st.dictionaries(
        st.integers(0, N_ROWS - 1), st.sampled_from([*CLASSES, None]), max_size=3
    ),
)
def test_what_was_not_decided_is_unchanged(tmp_path_factory, extras, changes):
    folder = tmp_path_factory.mktemp("book")
    build(source := folder / "a.xlsx", extras)
    corpus = cs.read(source)
    assert corpus.ids == tuple(f"d{n}" for n in range(N_ROWS))
    write(corpus, changes, copy := folder / "b.xlsx")

    again, expected = cs.read(copy), corrected(corpus, changes)
    assert again.ids == expected.ids
    assert (again.texts, again.labels) == (expected.texts, expected.labels)
    assert set(again.meta["day"]) == {DAY}
    assert around(copy) == around(source)
    before, after = by_document(source), by_document(copy)
    assert all(after[id_] == before[id_] for id_ in expected.ids)
    with zipfile.ZipFile(copy) as package:
        everything = b"".join(map(package.read, package.namelist())).decode()
    for row in range(N_ROWS):
        assert (f"secret{row}" in everything) == (f"d{row}" in expected.ids)
