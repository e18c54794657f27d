"""A workbook as a zip archive of XML parts, and the cells of its sheets."""

import datetime
import io
import posixpath
import re
import zipfile
from collections.abc import Collection, Iterator
from copy import deepcopy
from numbers import Number
from typing import Any

from lxml import etree
from openpyxl.utils import coordinate_to_tuple, get_column_letter
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, to_excel
from openpyxl.worksheet.cell_range import CellRange

from corpuscope.files.cells import flat, is_missing
from corpuscope.files.folders import zipped
from corpuscope.utils.checks import check_limit

MAIN = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"
_LINK = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"
_TYPES = "[Content_Types].xml"
_KEEP_SPACE = {"{http://www.w3.org/XML/1998/namespace}space": "preserve"}
#: The elements of a workbook that come before its options for calculating.
_BEFORE_CALCULATION = ("sheets", "functionGroups", "externalReferences", "definedNames")
#: Elements that must hold at least one other.
_LISTS = (
    "mergeCells", "hyperlinks", "dataValidations", "ignoredErrors", "protectedRanges",
    "conditionalFormattings",
)  # fmt: skip
_NEEDS_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
REMEDY = "Excel cannot hold that: write .csv, .jsonl or .parquet instead."
_MOST_CHARACTERS = 32_767
#: Excel keeps fifteen digits, so longer numbers go as text.
_LARGEST_NUMBER = 1e15


class Package:
    """The parts of a workbook. Those that are never parsed are saved as they were."""

    def __init__(self, raw: bytes) -> None:
        self._archive = zipfile.ZipFile(io.BytesIO(raw))
        self.names = self._archive.namelist()
        self._trees: dict[str, Any] = {}
        self.book = next(iter(self.related("", "officeDocument")), "xl/workbook.xml")

    def size(self) -> int:
        """Return the bytes of all the parts, unpacked."""
        return sum(member.file_size for member in self._archive.infolist())

    def raw(self, name: str) -> bytes:
        """Return a part as it was read."""
        return self._archive.read(name)

    def has_formulas(self, name: str) -> bool:
        """Tell whether a sheet's part had formulas, without parsing it."""
        return re.search(rb"<(?:\w+:)?f[\s>]", self.raw(name)) is not None

    def tree(self, name: str) -> Any:
        """Return a part's root element. Changes to it are saved."""
        if name not in self._trees:
            parser = etree.XMLParser(resolve_entities=False)
            self._trees[name] = etree.fromstring(self.raw(name), parser)
        return self._trees[name]

    def related(self, part: str, *kinds: str) -> list[str]:
        """Return the parts of some kinds, such as "table", that a part links to."""
        links = self._links(part)
        return [name for link, name in links if _kind(link) in kinds]

    def sheets(self) -> dict[str, str]:
        """Return the part of each sheet, by the sheet's name."""
        parts = {link.get("Id"): name for link, name in self._links(self.book)}
        sheets = self.tree(self.book).iter(f"{MAIN}sheet")
        return {sheet.get("name"): parts[sheet.get(_LINK)] for sheet in sheets}

    def remove(self, kind: str) -> None:
        """Take out the workbook's parts of some kind, and every mention of them."""
        for link, name in list(self._links(self.book)):
            if _kind(link) == kind:
                link.getparent().remove(link)
                self.names = [n for n in self.names if n not in (name, _links_of(name))]
                for entry in self.tree(_TYPES).xpath("*[@PartName=$n]", n=f"/{name}"):
                    entry.getparent().remove(entry)

    def remove_macros(self) -> None:
        """Turn an .xlsm workbook into one that may be called .xlsx."""
        self.remove("vbaProject")
        plain = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
        for entry in self.tree(_TYPES):
            if entry.get("ContentType", "").endswith("macroEnabled.main+xml"):
                entry.set("ContentType", f"{plain}.main+xml")

    def forget_unused_texts(self) -> None:
        """Blank the stored texts that no cell shows, so that none is handed on."""
        roots = map(self.tree, self.sheets().values())
        cells = f".//{MAIN}c[@t='s']/{MAIN}v"
        used = {int(value.text) for root in roots for value in root.iterfind(cells)}
        for part in self.related(self.book, "sharedStrings"):
            for number, text in enumerate(self.tree(part).iterfind(f"{MAIN}si")):
                if number not in used:
                    text[:] = [etree.Element(f"{MAIN}t")]

    def forget_unused_links(self, part: str) -> None:
        """Take out the addresses that no link of a sheet leads to any more."""
        used = {link.get(_LINK) for link in self.tree(part).iter(f"{MAIN}hyperlink")}
        for link, _ in list(self._links(part)):
            if _kind(link) == "hyperlink" and link.get("Id") not in used:
                link.getparent().remove(link)

    def recalculate_on_opening(self) -> bool:
        """Ask for fresh results of the formulas, and tell whether there are any."""
        # Excel rebuilds this list of the cells with formulas, but rejects a wrong one.
        self.remove("calcChain")
        if not any(map(self.has_formulas, self.sheets().values())):
            return False
        book = self.tree(self.book)
        if (options := book.find(f"{MAIN}calcPr")) is None:
            options = etree.Element(f"{MAIN}calcPr")
            before = book.iterchildren(*(MAIN + name for name in _BEFORE_CALCULATION))
            list(before)[-1].addnext(options)
        options.set("fullCalcOnLoad", "1")
        return True

    def epoch(self) -> Any:
        """Return the day from which dates are counted."""
        stated = self.tree(self.book).xpath("*/@date1904")
        return MAC_EPOCH if stated in (["1"], ["true"]) else WINDOWS_EPOCH

    def save(self) -> bytes:
        """Return the workbook with the changes to its parts."""
        return zipped({name: self._content(name) for name in self.names})

    def _content(self, name: str) -> bytes:
        if name not in self._trees:
            return self.raw(name)
        tree = self._trees[name]
        return bytes(etree.tostring(tree, encoding="UTF-8", xml_declaration=True))

    def _links(self, part: str) -> Iterator[tuple[Any, str]]:
        folder = posixpath.dirname(part)
        for link in self.tree(_links_of(part)) if _links_of(part) in self.names else ():
            target = posixpath.normpath(posixpath.join(folder, link.get("Target")))
            yield link, target.lstrip("/")


class Sheet:
    """A sheet whose rows and columns are counted from 1."""

    def __init__(self, package: Package, name: str) -> None:
        self.package = package
        self.name = name
        self.part = package.sheets()[name]
        self.root = package.tree(self.part)
        self.rows: dict[int, Any] = {}
        number = 0
        for row in self.root.iterfind(f"{MAIN}sheetData/{MAIN}row"):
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
        _clear(cell)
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
                if not isinstance(other, Number):
                    other = to_excel(other, self.package.epoch())
                etree.SubElement(cell, f"{MAIN}v").text = str(other)

    def repeat(self, number: int, to: int, column: int) -> None:
        """Give a cell the stored value and the style of one in another row."""
        model = self._cell(number, column)
        cell = self._cell(to, column)
        _clear(cell)
        cell.attrib.update({key: model.get(key) for key in "ts" if model.get(key)})
        cell[:] = [deepcopy(part) for part in model if part.tag != f"{MAIN}f"]

    def erase(self, rows: Collection[int], spared: Collection[int]) -> None:
        """Clear the cells, links and comments of some rows, but for some columns."""

        def is_erased(element: Any) -> bool:
            span = CellRange(element.get("ref"))
            return all(row in rows and c not in spared for row, c in span.cells)

        for number in rows:
            for column, cell in self.cells(number).items():
                if column not in spared:
                    _clear(cell)
        for link in filter(is_erased, list(self.root.iter(f"{MAIN}hyperlink"))):
            remove(link)
        self.package.forget_unused_links(self.part)
        for part in self.package.related(self.part, "comments", "threadedComment"):
            comments = self.package.tree(part).iter("{*}comment", "{*}threadedComment")
            for comment in filter(is_erased, comments):
                for text in comment.iter("{*}t", "{*}text"):
                    text.text = None

    def move(self, number: int, to: int) -> None:
        """Give a row and its cells another number."""
        for column, cell in self.cells(number).items():
            cell.set("r", f"{get_column_letter(column)}{to}")
        self.rows[number].set("r", str(to))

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


def _clear(cell: Any) -> None:
    cell[:] = []
    for name in ("t", "cm", "vm"):
        cell.attrib.pop(name, None)


def storable(value: Any, place: str) -> Any:
    """Return a value as a cell can hold it: nothing, a time, a number or a text."""
    if is_missing(value):
        return None
    timed = isinstance(value, datetime.date | datetime.time | datetime.timedelta)
    if timed and getattr(value, "tzinfo", None) is None:
        return value
    if isinstance(value, Number) and abs(value) < _LARGEST_NUMBER:  # type: ignore[arg-type]
        return value
    text = _NEEDS_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", flat(value))
    check_limit(f"characters in cell {place}", len(text), _MOST_CHARACTERS, REMEDY)
    return text or None


def remove(element: Any) -> None:
    """Take an element out of its list, and the list too if that leaves it empty."""
    parent = element.getparent()
    parent.remove(element)
    if parent.get("count"):
        parent.set("count", str(len(parent)))
    if not len(parent) and parent.tag.rpartition("}")[2] in _LISTS:
        remove(parent)


def _links_of(part: str) -> str:
    folder, name = posixpath.split(part)
    return posixpath.join(folder, "_rels", f"{name}.rels")


def _kind(link: Any) -> str:
    return str(link.get("Type").rpartition("/")[2])
