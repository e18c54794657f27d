"""Workbooks with formulas and references, as LibreOffice and Excel save them."""

import io
import re
import shutil
import subprocess
import zipfile

import openpyxl
import pandas as pd
import pytest
import xlsxwriter

import corpuscope as cs
from tests.conftest import unavailable
from tests.files.helpers import notes, saved, write

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

ROWS = [["oil", 1], ["gas", 1], ["corn", 2], ["tea", 9], ["rice", None]]


def recalculated(path):
    """Return the workbook as LibreOffice saves it, having computed every formula.

    Only this file may call it, since two LibreOffices clash on their extension cache.
    """
    if shutil.which("soffice") is None:
        unavailable("LibreOffice is not on the PATH")
    folder = path.parent / "libreoffice"
    # It trusts stored results, so it is given none.
    bare = patched(
        path, lambda xml: re.sub(rb"(</f>|<f [^>]*/>)<v>[^<]*</v>", rb"\1", xml)
    )
    source = saved(folder / "bare", bare, path.name)
    profile = f"-env:UserInstallation={(path.parents[1] / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir"]
    subprocess.run([*command, folder, source], check=True, timeout=120)
    return folder / path.name


def patched(path, change):
    with (
        zipfile.ZipFile(path) as old,
        zipfile.ZipFile(file := io.BytesIO(), "w") as new,
    ):
        for name in old.namelist():
            new.writestr(name, change(old.read(name)))
    return file.getvalue()


def part(path, name="xl/worksheets/sheet1.xml"):
    return zipfile.ZipFile(path).read(name).decode()


def tickets(path, extra=lambda book, sheet: None):
    """Write a sheet whose texts and labels are formulas of their own rows."""
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet("My data")
        lists = book.add_worksheet("Lists")
        lists.write_column("A1", [1, 2])
        lists.write_column("B1", ["fuel", "grain"])
        sheet.write_row(0, 0, ["word", "code", "text", "label"])
        for row, cells in enumerate(ROWS, 2):
            sheet.write_row(row - 1, 0, cells)
            sheet.write_formula(
                f"C{row}", f'=A{row}&" at A3"', value=f"{cells[0]} at A3"
            )
            lookup = f'=IF(B{row}="","",VLOOKUP(B{row},Lists!A1:B2,2,FALSE))'
            sheet.write_formula(f"D{row}", lookup, value="stored")
        sheet.write_rich_string("A4", book.add_format({"bold": True}), "co", "rn")
        sheet.data_validation(
            "D2:D6", {"validate": "list", "source": "=Lists!$B$1:$B$2"}
        )
        extra(book, sheet)
    return path


def sheets(path):
    return pd.read_excel(path, sheet_name=None, header=None)


def assert_reads_as(path, expected):
    for actual in (sheets(path), sheets(recalculated(path))):
        assert list(actual) == list(expected)
        for name, frame in expected.items():
            pd.testing.assert_frame_equal(actual[name], frame.reset_index(drop=True))


@pytest.fixture(scope="module")
def from_libreoffice(tmp_path_factory):
    def extra(book, sheet):
        columns = [{"header": name} for name in ("word", "code", "text", "label")]
        sheet.add_table("A1:D6", {"columns": columns})

    return recalculated(tickets(tmp_path_factory.mktemp("book") / "a.xlsx", extra))


def test_an_error_or_an_empty_result_is_no_label(from_libreoffice):
    corpus = cs.read(from_libreoffice)
    assert corpus.texts[2] == "corn at A3"
    assert corpus.labels == (("fuel",), ("fuel",), ("grain",), (), ())


def test_a_copy_reads_as_its_source_does_but_for_the_decisions(
    from_libreoffice, tmp_path
):
    write(cs.read(from_libreoffice), {0: "=new", 1: None}, copy := tmp_path / "b.xlsx")
    expected = sheets(from_libreoffice)
    expected["My data"].iloc[1, 3] = "=new"
    expected["My data"] = expected["My data"].drop(2)
    assert_reads_as(copy, expected)
    sheet = openpyxl.load_workbook(copy, rich_text=True)["My data"]
    assert [table.ref for table in sheet.tables.values()] == ["A1:D5"]
    assert [str(rule.sqref) for rule in sheet.data_validations.dataValidation] == [
        "D2:D5"
    ]
    assert sheet["A3"].value[0].font.b
    assert "gas" not in part(copy, "xl/sharedStrings.xml")


def test_another_sheet_goes_on_pointing_at_its_record(tmp_path):
    def extra(book, sheet):
        book.add_worksheet("Summary").write_formula("A1", "='My data'!A4")

    source = recalculated(tickets(tmp_path / "a.xlsx", extra))
    said = write(cs.read(source), {1: None}, copy := tmp_path / "b.xlsx")
    assert "Emptied 1 dropped row (3)" in said
    assert "row 1 of 'Summary'" in said
    expected = sheets(source)
    expected["My data"].iloc[2] = float("nan")
    assert expected["Summary"].iloc[0, 0] == "corn"
    assert_reads_as(copy, expected)
    assert len(cs.read(copy)) == 4


def chart(book, sheet):
    drawn = book.add_chart({"type": "bar"})
    drawn.add_series({"values": "='My data'!$B$2:$B$6"})
    book.add_worksheet("Chart").insert_chart("A1", drawn)


def elsewhere(formula):
    return lambda book, sheet: book.get_worksheet_by_name("Lists").write("D1", formula)


@pytest.mark.parametrize(
    ("extra", "emptied"),
    [
        (elsewhere("='My data'!A2"), False),
        (elsewhere("=A5&\"'My data'!A5\"&LOG10(2)"), False),
        (elsewhere("=COUNTA('my DATA'!D:D)"), True),
        (elsewhere('=INDIRECT("My data!A5")'), True),
        (lambda book, sheet: sheet.write("B5", "=B4"), True),
        (lambda book, sheet: sheet.write("B5", "=ROW()"), True),
        (lambda book, sheet: sheet.write_comment("A5", "Check"), True),
        (lambda book, sheet: sheet.write_url("A2", "internal:'My data'!A5"), True),
        (lambda book, sheet: book.define_name("best", "='My data'!$A$5"), True),
        (lambda book, sheet: sheet.autofilter("A1:D6"), False),
        (chart, True),
    ],
)
def test_a_row_is_removed_unless_that_moves_what_is_referred_to(
    tmp_path, extra, emptied
):
    corpus = cs.read(tickets(tmp_path / "a.xlsx", extra))
    said = write(corpus, {1: None}, tmp_path / "b.xlsx")
    assert ("Emptied" in said) == emptied
    sheet = openpyxl.load_workbook(tmp_path / "b.xlsx").active
    assert sheet["A3"].value == (None if emptied else "corn")
    assert sheet.auto_filter.ref in (None, "A1:D5")
    assert (
        zipfile.ZipFile(tmp_path / "b.xlsx").namelist()
        == zipfile.ZipFile(tmp_path / "a.xlsx").namelist()
    )


def test_excels_shared_formulas_and_extended_dropdowns(tmp_path):
    dropdown = (
        b'<extLst><ext uri="x" xmlns:x14="urn:x14" xmlns:xm="urn:xm">'
        b'<x14:dataValidations count="1"><x14:dataValidation><x14:formula1>'
        b"<xm:f>Lists!$B$1:$B$2</xm:f></x14:formula1><xm:sqref>D2:D6</xm:sqref>"
        b"</x14:dataValidation></x14:dataValidations></ext></extLst></worksheet>"
    )

    def as_excel(xml):
        if b"<f>A2&" not in xml:
            return xml
        xml = xml.replace(b"<f>A2&", b'<f t="shared" si="0" ref="C2:C6">A2&')
        xml = re.sub(rb"<f>A\d&[^<]*</f>", b'<f t="shared" si="0"/>', xml)
        return xml.replace(b"</worksheet>", dropdown)

    source = saved(tmp_path, patched(tickets(tmp_path / "0.xlsx"), as_excel), "a.xlsx")
    write(cs.read(source), {0: None}, copy := tmp_path / "b.xlsx")
    formulas = [cell.value for cell in openpyxl.load_workbook(copy).active["C"][1:]]
    assert formulas == [f'=A{row}&" at A3"' for row in range(2, 6)]
    assert "<xm:sqref>D2:D5</xm:sqref>" in part(copy)


def test_a_formula_that_was_never_computed_is_no_label(tmp_path):
    frame = pd.DataFrame({"text": ["=oil", "tea"], "label": ["=VLOOKUP(1,A:B,2)", "a"]})
    frame.to_excel(tmp_path / "a.xlsx", engine="openpyxl", index=False)
    corpus = cs.read(tmp_path / "a.xlsx")
    assert (corpus.texts, corpus.labels) == (("=oil", "tea"), ((), ("a",)))
    assert "never got a result" in notes(corpus)


def test_a_strict_workbook_is_named(tmp_path):
    def strict(xml):
        usual = b"http://schemas.openxmlformats.org/spreadsheetml/2006/main"
        return xml.replace(usual, b"http://purl.oclc.org/ooxml/spreadsheetml/main")

    path = saved(tmp_path, patched(tickets(tmp_path / "0.xlsx"), strict), "a.xlsx")
    with pytest.raises(ValueError, match=r"Strict Open XML.*Save it as"):
        cs.read(path)


def test_macros_stay_under_their_own_ending(tmp_path):
    project = saved(tmp_path, "macros", "vbaProject.bin")
    corpus = cs.read(
        tickets(tmp_path / "a.xlsm", lambda book, _: book.add_vba_project(project))
    )
    write(corpus, {0: "b"}, tmp_path / "b.xlsm")
    assert part(tmp_path / "b.xlsm", "xl/vbaProject.bin") == "macros"
    assert "no macros" in write(corpus, {0: "b"}, copy := tmp_path / "b.xlsx")
    assert "macroEnabled" not in part(copy, "[Content_Types].xml")
    assert cs.read(copy).labels[0] == ("b",)


def test_numbers_stay_numbers_and_a_new_column_gets_its_header(tmp_path):
    frame = pd.DataFrame({"text": ["oil", "tea"], "label": [1, 2]})
    for source, options in ((frame, {}), (frame[["text"]], {"labels": []})):
        source.to_excel(tmp_path / "a.xlsx", index=False)
        write(
            cs.read(tmp_path / "a.xlsx", **options),
            {0: "3", 1: "2"},
            tmp_path / "b.xlsx",
        )
        cells = [
            row[1] for row in openpyxl.load_workbook(tmp_path / "b.xlsx").active.values
        ]
        assert cells == (["label", "3", "2"] if options else ["label", 3, 2])


def test_a_shared_formula_keeps_the_name_of_its_sheet(tmp_path):
    def rates(book, sheet):
        for row in range(2, 7):
            sheet.write_formula(f"E{row}", f"='Lists'!A{row}+SUM(Lists!A:A)", value=1)
        sheet.write("E1", "rate")

    def shared(xml):
        first = b"<f>'Lists'!A2+"
        xml = xml.replace(
            first, first.replace(b"f>", b'f t="shared" si="0" ref="E2:E6">')
        )
        return re.sub(rb"<f>'Lists'![^<]*</f>", b'<f t="shared" si="0"/>', xml)

    tickets(tmp_path / "a.xlsx", rates)
    source = saved(tmp_path, patched(tmp_path / "a.xlsx", shared), "shared.xlsx")
    assert part(source).count('si="0"') == 5
    write(cs.read(source), {0: None}, tmp_path / "b.xlsx")
    cells = openpyxl.load_workbook(tmp_path / "b.xlsx").active["E"][1:]
    expected = [f"='Lists'!A{row}+SUM(Lists!A:A)" for row in range(3, 7)]
    assert [cell.value for cell in cells if cell.value] == expected
