"""The cells of one sheet, edited in its XML."""

from collections.abc import Iterator
from numbers import Number
from typing import Any

from lxml import etree
from openpyxl.formula.translate import Translator
from openpyxl.utils import coordinate_to_tuple, get_column_letter
from openpyxl.utils.datetime import to_excel
from openpyxl.worksheet.cell_range import CellRange

from corpuscope.files.workbooks.package import MAIN
from corpuscope.files.workbooks.writing import storable

_KEEP_SPACE = {"{http://www.w3.org/XML/1998/namespace}space": "preserve"}


class Sheet:
    """A sheet whose rows and columns are counted from 1."""

    def __init__(self, root: Any) -> None:
        self.root = root
        self.rows: dict[int, Any] = {}
        number = 0
        for row in root.iterfind(f"{MAIN}sheetData/{MAIN}row"):
            number = int(row.get("r", number + 1))  # It may be left out.
            row.set("r", str(number))
            self.rows[number] = row

    def cells(self, number: int) -> dict[int, Any]:
        """Return the cells that a row has, by column."""
        cells = {}
        column = 0
        for cell in self.rows[number].iterfind(f"{MAIN}c"):
            place = cell.get("r")
            column = coordinate_to_tuple(place)[1] if place else column + 1
            cells[column] = cell
        return cells

    def put(self, number: int, column: int, value: Any) -> None:
        """Give a cell a value in place of its own or its formula. Its style stays."""
        cell = self._cell(number, column)
        self._clear(cell)
        match storable(value, cell.get("r")):
            case str(text):
                cell.set("t", "inlineStr")
                inline = etree.SubElement(cell, f"{MAIN}is")
                etree.SubElement(inline, f"{MAIN}t", _KEEP_SPACE).text = text
            case bool(truth):
                cell.set("t", "b")
                etree.SubElement(cell, f"{MAIN}v").text = str(int(truth))
            case None:
                pass
            case other:
                serial = other if isinstance(other, Number) else to_excel(other)
                etree.SubElement(cell, f"{MAIN}v").text = str(serial)

    def empty(self, number: int) -> None:
        """Clear every cell of a row."""
        for cell in self.cells(number).values():
            self._clear(cell)

    def move(self, number: int, to: int) -> None:
        """Give a row and its cells another number."""
        for column, cell in self.cells(number).items():
            cell.set("r", f"{get_column_letter(column)}{to}")
        self.rows[number].set("r", str(to))

    def formulas(self) -> Iterator[tuple[int, Any, str]]:
        """Yield each formula's row, element and text, also where cells share one."""
        shared = {}
        for formula in self.root.iter(f"{MAIN}f"):
            cell = formula.getparent()
            text = formula.text or ""
            if formula.get("t") == "shared":
                if text:
                    shared[formula.get("si")] = Translator(f"={text}", cell.get("r"))
                else:
                    first = shared[formula.get("si")]
                    text = first.translate_formula(cell.get("r")).removeprefix("=")
            yield int(cell.getparent().get("r")), formula, text

    def unshare(self) -> None:
        """Give each cell its own formula, so that any one can be changed or removed."""
        for _, formula, text in list(self.formulas()):
            if formula.get("t") == "shared":
                formula.text = text
                for name in ("t", "si", "ref"):
                    formula.attrib.pop(name, None)

    def arrays(self) -> list[Any]:
        """Return the ranges of several cells that one formula fills."""
        formulas = self.root.iterfind(f".//{MAIN}f[@t='array']")
        return [CellRange(f.get("ref")) for f in formulas if ":" in f.get("ref", "")]

    def _cell(self, number: int, column: int) -> Any:
        if number not in self.rows:
            above = max(n for n in self.rows if n < number)
            self.rows[number] = etree.Element(f"{MAIN}row", r=str(number))
            self.rows[above].addnext(self.rows[number])
        self.move(number, number)  # Every cell now states its place.
        cells = self.cells(number)
        if column not in cells:
            place = f"{get_column_letter(column)}{number}"
            row = self.rows[number]
            row.attrib.pop("spans", None)
            position = sum(other < column for other in cells)
            row.insert(position, etree.Element(f"{MAIN}c", r=place))
            return row[position]
        return cells[column]

    def _clear(self, cell: Any) -> None:
        cell[:] = []
        for name in ("t", "cm", "vm"):
            cell.attrib.pop(name, None)
