"""Taking rows out of a sheet, with the ranges that span them."""

import re
from bisect import bisect, bisect_left
from typing import Any

from corpuscope.files.workbooks.package import MAIN, Package
from corpuscope.files.workbooks.references import REFERENCE, is_on
from corpuscope.files.workbooks.sheet import Sheet

#: A range that ends in the sheet's last row means "to the end", and stays so.
_LAST_ROW = 1_048_576
#: Elements that must hold at least one other.
_LISTS = (
    "mergeCells",
    "hyperlinks",
    "dataValidations",
    "ignoredErrors",
    "protectedRanges",
    "conditionalFormattings",
)
_ROWS = re.compile(r"(\$?[A-Z]*\$?)(\d+)(?:(:\$?[A-Z]*\$?)(\d+))?")


def remove_rows(package: Package, name: str, sheet: Sheet, dropped: list[int]) -> None:
    """Remove some rows, given in order, and move up those below.

    No formula may refer to a row that moves, except to its own.
    """

    def moved(match: re.Match[str]) -> str:
        area = is_on(match, name, name) and _shifted(match["area"], dropped)
        if not area:
            return match[0]
        return match[0].removesuffix(match["area"]) + area

    for _, formula, text in sheet.formulas():
        formula.text = REFERENCE.sub(moved, text)
    gone = set(dropped)
    for number, row in sheet.rows.items():
        if number in gone:
            row.getparent().remove(row)
        elif number > dropped[0]:
            sheet.move(number, number - bisect(dropped, number))
    tables = package.related(package.sheets()[name], "table")
    for root in (sheet.root, *map(package.tree, tables)):
        _shift_ranges(root, dropped)
    for defined in package.tree(package.book).iter(f"{MAIN}definedName"):
        if "!" in (defined.text or ""):
            defined.text = REFERENCE.sub(moved, defined.text)


def remove(element: Any) -> None:
    """Take an element out of its list, and the list too if that leaves it empty."""
    parent = element.getparent()
    parent.remove(element)
    if parent.get("count"):
        parent.set("count", str(len(parent)))
    if not len(parent) and parent.tag.rpartition("}")[2] in _LISTS:
        remove(parent)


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
