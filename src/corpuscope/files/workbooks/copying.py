"""A workbook's corrected copy. Only the XML of what was decided on changes.

openpyxl would lose the results of formulas, rich text, charts and some dropdowns.
"""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import pandas as pd
from lxml import etree
from openpyxl.worksheet.cell_range import CellRange

from corpuscope.files.table import Edits, Writing, edited
from corpuscope.files.workbooks.package import MAIN, Package
from corpuscope.files.workbooks.references import obstacle
from corpuscope.files.workbooks.rows import remove, remove_rows
from corpuscope.files.workbooks.sheet import Sheet
from corpuscope.files.workbooks.writing import write_workbook
from corpuscope.utils.checks import count, some

#: The elements of a workbook that come before its options for calculating.
_BEFORE_CALCULATION = ("sheets", "functionGroups", "externalReferences", "definedNames")


@dataclass(frozen=True)
class WorkbookFile:
    """A workbook's bytes. A row is known by its number in the sheet that was read."""

    raw: bytes
    name: str
    frame: pd.DataFrame
    header_rows: list[int]
    suffix: str

    def fits(self, suffix: str) -> bool:
        """Tell whether the ending is the workbook's own, or the usual one."""
        return suffix in (".xlsx", self.suffix)

    def copy(self, edits: Edits, writing: Writing) -> bytes:
        """Change the edited cells, and remove or empty the dropped rows."""
        if edits.kept != sorted(edits.kept):
            return self._reordered(edits, writing)
        package = Package(self.raw)
        if writing.suffix != self.suffix:
            package.remove_macros()
            writing.notes.append("The copy has no macros. Write .xlsm to keep them.")
        if edits.cells or edits.dropped:
            self._edit(package, edits, writing.notes)
        return package.save()

    def _reordered(self, edits: Edits, writing: Writing) -> bytes:
        if writing.suffix != ".xlsx":
            raise ValueError("Rows in another order make a new workbook. Write .xlsx.")
        writing.notes.append(
            "The rows are in another order, so the copy is a new workbook, without "
            "the original's formulas, formats and other sheets."
        )
        frame = edited(self.frame, edits)
        return write_workbook(
            frame, [frame.columns.tolist()] if self.header_rows else []
        )

    def _edit(self, package: Package, edits: Edits, notes: list[str]) -> None:
        sheet = Sheet(package.tree(package.sheets()[self.name]))
        sheet.unshare()
        cells = {(row, column + 1): cell for (row, column), cell in edits.cells.items()}
        for row in self.header_rows:
            cells |= {(row, column + 1): name for column, name in edits.added.items()}
        _check_arrays(sheet, cells, edits.dropped)
        cells = self._unmerge(sheet, cells, edits.dropped) | cells
        for (row, column), value in cells.items():
            sheet.put(row, column, value)
        if edits.dropped:
            self._drop(package, sheet, edits, notes)
        if edits.added:
            # The stated size is optional, and readers trust it.
            etree.strip_elements(sheet.root, f"{MAIN}dimension", with_tail=False)
        _recalculate_on_opening(package, notes)

    def _unmerge(
        self, sheet: Sheet, cells: Collection[tuple[int, int]], dropped: frozenset[int]
    ) -> dict[tuple[int, int], Any]:
        """Split the merges that an edit touches. Return each document's own cell."""
        own = {}
        for merge in list(sheet.root.iter(f"{MAIN}mergeCell")):
            span = CellRange(merge.get("ref"))
            if _is_touched(span, cells, dropped):
                remove(merge)
                for row, column in span.left[1:]:
                    if row in self.frame.index and column <= self.frame.shape[1]:
                        own[row, column] = self.frame.loc[row].iloc[column - 1]
        return own

    def _drop(
        self, package: Package, sheet: Sheet, edits: Edits, notes: list[str]
    ) -> None:
        dropped = sorted(edits.dropped)
        for row in dropped:
            sheet.empty(row)
        if edits.kept:
            why = obstacle(package, self.name, sheet, dropped[0])
        else:
            why = "a table needs a row"
        if why is None:
            remove_rows(package, self.name, sheet, dropped)
        else:
            for link in list(sheet.root.iter(f"{MAIN}hyperlink")):
                if CellRange(link.get("ref")).min_row in edits.dropped:
                    remove(link)
            notes.append(
                f"Emptied {count(len(dropped), 'dropped row')} ({some(dropped)}) and "
                f"moved none of the rows below, since {why}."
            )
        _forget_unused_texts(package)


def _is_touched(
    span: Any, cells: Collection[tuple[int, int]], dropped: frozenset[int]
) -> bool:
    """Tell whether a range has a cell that is edited, or in a dropped row."""
    return any((row, column) in cells or row in dropped for row, column in span.cells)


def _check_arrays(
    sheet: Sheet, cells: Collection[tuple[int, int]], dropped: frozenset[int]
) -> None:
    for span in sheet.arrays():
        if _is_touched(span, cells, dropped):
            raise ValueError(
                f"One formula fills {span.coord}, so no cell of it can change alone. "
                "Write .csv, or paste that range as values and read the workbook again."
            )


def _forget_unused_texts(package: Package) -> None:
    """Blank the stored texts that no cell shows any more, so that none is handed on."""
    roots = map(package.tree, package.sheets().values())
    cells = f".//{MAIN}c[@t='s']/{MAIN}v"
    used = {int(value.text) for root in roots for value in root.iterfind(cells)}
    for part in package.related(package.book, "sharedStrings"):
        for number, text in enumerate(package.tree(part).iterfind(f"{MAIN}si")):
            if number not in used:
                text[:] = [etree.Element(f"{MAIN}t")]


def _recalculate_on_opening(package: Package, notes: list[str]) -> None:
    """Ask for fresh results of the formulas, of which some may depend on an edit."""
    # Excel rebuilds this list of the cells with formulas, but rejects a wrong one.
    package.remove("calcChain")
    if not any(map(package.has_formulas, package.sheets().values())):
        return
    book = package.tree(package.book)
    if (options := book.find(f"{MAIN}calcPr")) is None:
        options = etree.Element(f"{MAIN}calcPr")
        before = book.iterchildren(*(MAIN + name for name in _BEFORE_CALCULATION))
        list(before)[-1].addnext(options)
    options.set("fullCalcOnLoad", "1")
    notes.append(
        "Formulas keep their stored results until a spreadsheet recalculates them."
    )
