import openpyxl
import pytest

import corpuscope as cs

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def test_a_corrected_workbook_keeps_its_title_formulas_and_other_sheets(tmp_path):
    book = openpyxl.Workbook()
    for row in (
        ["Survey"],
        ["text", "label", "length"],
        ["oil", "a", "=LEN(A3)"],
        [],
        ["corn", "a", "=LEN(A5)"],
    ):
        book.active.append(row)
    book.create_sheet("Notes").append(["kept"])
    book.save(tmp_path / "a.xlsx")
    decisions = cs.Decisions(cs.read(tmp_path / "a.xlsx"))
    decisions.relabel(1, "b")
    decisions.corrected().write(tmp_path / "b.xlsx")
    copy = openpyxl.load_workbook(tmp_path / "b.xlsx")
    assert (copy.active["A1"].value, copy["Notes"]["A1"].value) == ("Survey", "kept")
    assert [(cell.value, cell.data_type) for cell in copy.active[5]] == [
        ("corn", "s"),
        ("b", "s"),
        ("=LEN(A5)", "f"),
    ]
    decisions.drop(0)
    decisions.corrected().write(tmp_path / "b.xlsx")
    assert list(openpyxl.load_workbook(tmp_path / "b.xlsx").active.values)[2:] == [
        (None,) * 3,
        ("corn", "b", "=LEN(A4)"),
    ]


@pytest.fixture
def merged(tmp_path):
    """A sheet whose labels are merged in threes and twos, with a link in each text."""
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.append(["text", "label"])
    for row, text in enumerate(["oil", "gas", "coal", "corn", "rice"], 2):
        sheet.cell(row, 1, text).hyperlink = f"{text}.html"
        sheet.row_dimensions[row].height = 10 * row
    sheet["B2"], sheet["B5"] = "fuel", "grain"
    sheet.merge_cells("B2:B4")
    sheet.merge_cells("B5:B6")
    book.save(tmp_path / "a.xlsx")
    return cs.read(tmp_path / "a.xlsx")


def test_a_merged_label_belongs_to_every_row_that_it_spans(merged):
    assert merged.labels == (("fuel",),) * 3 + (("grain",),) * 2


@pytest.mark.parametrize("row", range(5))
@pytest.mark.parametrize("drop", [False, True])
def test_a_decision_on_a_merged_row_changes_no_other(merged, tmp_path, row, drop):
    decisions = cs.Decisions(merged)
    decisions.drop(row) if drop else decisions.relabel(row, "new")
    corrected = decisions.corrected()
    corrected.write(tmp_path / "b.xlsx")
    copy = cs.read(tmp_path / "b.xlsx")
    assert (copy.texts, copy.labels) == (corrected.texts, corrected.labels)
    sheet = openpyxl.load_workbook(tmp_path / "b.xlsx").active
    assert len(sheet.merged_cells.ranges) == 1
    assert [
        (cell.hyperlink.target, sheet.row_dimensions[cell.row].height)
        for cell in sheet["A"][1:]
    ] == [(f"{merged.texts[i]}.html", 10 * (i + 2)) for i in corrected.ids]


def test_a_slow_workbook_shows_progress(topics, tmp_path, stages):
    topics.write(tmp_path / "a.xlsx")
    cs.read(tmp_path / "a.xlsx")
    reached = {stage.description: stage.fraction for stage in stages}
    assert reached["Reading rows"] > 0.8
