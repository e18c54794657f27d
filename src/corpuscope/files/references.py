"""What a workbook's formulas and ranges refer to, and how that moves with the rows."""

import re
from bisect import bisect, bisect_left
from collections.abc import Iterator
from functools import partial
from typing import Any

from openpyxl.formula.translate import Translator
from openpyxl.utils import coordinate_to_tuple

from corpuscope.files.ooxml import MAIN, Sheet, remove
from corpuscope.utils.checks import quoted

_CELL = r"\$?[A-Z]{1,3}\$?\d+"
_AREA = rf"{_CELL}(?::{_CELL})?|\$?[A-Z]{{1,3}}:\$?[A-Z]{{1,3}}|\$?\d+:\$?\d+"
#: Finds the areas in a formula. It also matches what is in quotes or brackets, such as
#: a text or a table's column, to pass over it.
REFERENCE = re.compile(
    rf"""  (?<![\w.$])(?:(?P<sheet>'(?:[^']|'')+'|(?:\[\d+\])?[\w.:]+)!)?
           (?P<area>{_AREA})(?![\w.(!\[])
    | "[^"]*" | '[^']*' | \[[^][]*\]
    """,
    re.VERBOSE,
)
#: A function whose result depends on where it stands.
_POSITIONAL = re.compile(r"\b(?:ROW|OFFSET)\(")
#: Elements outside the cells that hold a formula: of rules, charts and dropdowns.
_FORMULAS = ("{*}formula", "{*}formula1", "{*}formula2", "{*}f")
_CHARTS_AND_PIVOTS = re.compile(r".*/(charts/chart|pivotCache/pivotCacheDef)\w*\.xml")
#: A range that ends in the sheet's last row means "to the end", and stays so.
_LAST_ROW = 1_048_576
_ROWS = re.compile(r"(\$?[A-Z]*\$?)(\d+)(?:(:\$?[A-Z]*\$?)(\d+))?")


def unshare(sheet: Sheet) -> None:
    """Give each cell its own formula, so that any one can be changed or removed."""
    for _, formula, text in list(_cell_formulas(sheet)):
        if formula.get("t") == "shared":
            formula.text = text
            for name in ("t", "si", "ref"):
                formula.attrib.pop(name, None)


def obstacle(sheet: Sheet, first: int) -> str | None:
    """Name a reference that would be wrong if the rows from `first` on moved up.

    A formula that reads only its own row moves with it, and is no obstacle.
    """
    package, name = sheet.package, sheet.name
    for part in package.related(sheet.part, "comments", "drawing"):
        if len(package.tree(part)):
            return "a comment, a picture or a chart is tied to a row"
    if any(span.max_row >= first for span in sheet.arrays()):
        return "one formula fills several rows"
    tables = [package.tree(part) for part in package.related(sheet.part, "table")]
    names = [str(table.get("displayName")) for table in tables]
    for what, home, row, text in _formulas(sheet):
        own_row = row if home == name else None
        if _uses_table(text, names) or _reaches(text, home, own_row, name, first):
            return f"{what} may refer to them"
    return None


def remove_rows(sheet: Sheet, dropped: list[int]) -> None:
    """Remove some rows, given in order, and move up those below.

    No formula may refer to a row that moves, except to its own.
    """
    package, name = sheet.package, sheet.name

    def moved(match: re.Match[str]) -> str:
        area = is_on(match, name, name) and _shifted(match["area"], dropped)
        return match[0].removesuffix(match["area"]) + area if area else match[0]

    for _, formula, text in _cell_formulas(sheet):
        formula.text = REFERENCE.sub(moved, text)
    gone = set(dropped)
    for number, row in sheet.rows.items():
        if number in gone:
            row.getparent().remove(row)
        elif number > dropped[0]:
            sheet.move(number, number - bisect(dropped, number))
    tables = package.related(sheet.part, "table")
    for root in (sheet.root, *map(package.tree, tables)):
        _shift_ranges(root, dropped)
    for defined in package.tree(package.book).iter(f"{MAIN}definedName"):
        if "!" in (defined.text or ""):
            defined.text = REFERENCE.sub(moved, defined.text)


def is_on(match: re.Match[str], home: str | None, name: str) -> bool:
    """Tell whether a match of `REFERENCE` on the sheet `home` may lie on `name`."""
    if not match["area"]:
        return False
    if not match["sheet"]:
        return home == name
    sheet = match["sheet"].removeprefix("'").removesuffix("'").replace("''", "'")
    return ":" in sheet or sheet.casefold() == name.casefold()  # A:B spans sheets.


def _cell_formulas(sheet: Sheet) -> Iterator[tuple[int, Any, str]]:
    """Yield each formula's row, element and text, also where cells share one."""
    shared: dict[str, tuple[str, int, int]] = {}
    for formula in sheet.root.iter(f"{MAIN}f"):
        cell = formula.getparent()
        text = formula.text or ""
        if formula.get("t") == "shared":
            row, column = coordinate_to_tuple(cell.get("r"))
            text, top, left = shared.setdefault(formula.get("si"), (text, row, column))
            text = REFERENCE.sub(partial(_filled, row - top, column - left), text)
        yield int(cell.getparent().get("r")), formula, text


def _filled(down: int, right: int, match: re.Match[str]) -> str:
    """Move a match of `REFERENCE` as filling a formula into another cell does."""
    if not (area := match["area"]):
        return match[0]
    moved: str = Translator.translate_range(area, down, right)
    return match[0].removesuffix(area) + moved


def _formulas(sheet: Sheet) -> Iterator[tuple[str, str | None, int | None, str]]:
    """Yield what each formula belongs to, its sheet and row if any, and its text."""
    package = sheet.package
    for defined in package.tree(package.book).iter(f"{MAIN}definedName"):
        if not defined.get("name").startswith("_xlnm."):  # A filter's or a print's.
            name = quoted(defined.get("name"))
            yield f"the name {name}", None, None, defined.text or ""
    for home, part in package.sheets().items():
        root = package.tree(part)
        for row, _, text in _cell_formulas(Sheet(package, home)):
            yield f"a formula in row {row} of {quoted(home)}", home, row, text
        for element in root.iter(*_FORMULAS):
            if element.tag != f"{MAIN}f":
                rule = element.text or ""
                yield f"a rule or a dropdown of {quoted(home)}", home, None, rule
        for link in root.iter(f"{MAIN}hyperlink"):
            yield f"a link of {quoted(home)}", home, None, link.get("location", "")
    for part in filter(_CHARTS_AND_PIVOTS.fullmatch, package.names):
        root = package.tree(part)
        for element in root.iter("{*}f"):
            yield "a chart", None, None, element.text or ""
        for source in root.iter(f"{MAIN}worksheetSource"):
            text = source.get("ref") or source.get("name", "")
            yield "a pivot table", source.get("sheet"), None, text


def _uses_table(text: str, tables: list[str]) -> bool:
    """Tell whether a formula reads a table beyond the formula's own row."""
    own_row = r"\[\[#This Row\]|\[@"
    patterns = (rf"(?<![\w.]){re.escape(table)}(?![\w.]|{own_row})" for table in tables)
    return any(re.search(pattern, text, re.IGNORECASE) for pattern in patterns)


def _reaches(
    text: str, home: str | None, row: int | None, name: str, first: int
) -> bool:
    if "INDIRECT(" in text:  # Its target is known only when it runs.
        return True
    if row is not None and row >= first and _POSITIONAL.search(text):
        return True
    for match in REFERENCE.finditer(text):
        if is_on(match, home, name):
            rows = {int(number) for number in re.findall(r"\d+", match["area"])}
            lowest = max(rows, default=first)  # A whole column has no number.
            if "OFFSET(" in text or (lowest >= first and rows != {row}):
                return True
    return False


def _shift_ranges(root: Any, dropped: list[int]) -> None:
    """Move merges, links, filters, rules, dropdowns and tables along with the rows."""

    def shifted(areas: str) -> str:
        moved = (_shifted(area, dropped) for area in areas.split())
        return " ".join(filter(None, moved))

    for element in root.xpath("descendant-or-self::*[@ref or @sqref]"):
        if element.tag != f"{MAIN}selection":
            key = "ref" if element.get("ref") else "sqref"
            element.set(key, shifted(element.get(key)))
            if not element.get(key) and element is not root:
                remove(element)
    # Excel keeps dropdowns with a list on another sheet in an extension.
    for element in list(root.iter("{*}sqref")):
        element.text = shifted(element.text)
        if not element.text:
            remove(element.getparent())


def _shifted(area: str, dropped: list[int]) -> str:
    """Return where an area lies once some rows are gone, or "" if all of it goes."""
    if (match := _ROWS.fullmatch(area)) is None:
        return area  # Whole columns.
    left, top, right, bottom = match.groups()
    first = int(top) - bisect_left(dropped, int(top))
    last = int(bottom or top)
    if last != _LAST_ROW:
        last -= bisect(dropped, last)
    if last < first:
        return ""
    return f"{left}{first}" + (f"{right}{last}" if right else "")
