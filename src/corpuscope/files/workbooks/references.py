"""What in a workbook refers to the rows of one sheet."""

import re
from collections.abc import Iterator

from corpuscope.files.workbooks.package import MAIN, Package
from corpuscope.files.workbooks.sheet import Sheet

_CELL = r"\$?[A-Z]{1,3}\$?\d+"
_AREA = rf"{_CELL}(?::{_CELL})?|\$?[A-Z]{{1,3}}:\$?[A-Z]{{1,3}}|\$?\d+:\$?\d+"
#: Finds the areas in a formula. It also matches a quoted text, to pass over it.
REFERENCE = re.compile(
    rf"""  "[^"]*"
    | (?<![\w.$])(?:(?P<sheet>'(?:[^']|'')+'|[\w.:]+)!)?(?P<area>{_AREA})(?![\w(])
    """,
    re.VERBOSE,
)
#: A function whose result depends on where it stands.
_POSITIONAL = re.compile(r"\b(?:ROW|OFFSET)\(")
#: Elements outside the cells that hold a formula: of rules, charts and dropdowns.
_FORMULAS = ("{*}formula", "{*}formula1", "{*}formula2", "{*}f")
_CHARTS_AND_PIVOTS = re.compile(
    r".*/(charts|pivotCache)/(chart|pivotCacheDefinition)\w*\.xml"
)


def obstacle(package: Package, name: str, sheet: Sheet, first: int) -> str | None:
    """Name something that would point astray if the rows from `first` on moved up.

    A formula that reads only its own row moves with it, and is no obstacle.
    """
    parts = package.sheets()
    for part in package.related(parts[name], "comments", "drawing"):
        if len(package.tree(part)):
            return "a comment, a picture or a chart is tied to a row"
    if any(span.max_row >= first for span in sheet.arrays()):
        return "one formula fills several rows"
    tables = [package.tree(part) for part in package.related(parts[name], "table")]
    names = [str(table.get("displayName")) for table in tables]
    for what, home, row, text in _formulas(package, name, sheet):
        own_row = row if home == name else None
        if _uses_table(text, names) or _reaches(text, home, own_row, name, first):
            return f"{what} may refer to them"
    return None


def is_on(match: re.Match[str], home: str | None, name: str) -> bool:
    """Tell whether a match of `REFERENCE` on the sheet `home` may lie on `name`."""
    if not match["area"]:
        return False
    if not match["sheet"]:
        return home == name
    sheet = match["sheet"].removeprefix("'").removesuffix("'").replace("''", "'")
    return ":" in sheet or sheet.casefold() == name.casefold()  # A:B spans sheets.


def _formulas(
    package: Package, name: str, sheet: Sheet
) -> Iterator[tuple[str, str | None, int | None, str]]:
    """Yield what each formula belongs to, its sheet and row if any, and its text."""
    for defined in package.tree(package.book).iter(f"{MAIN}definedName"):
        if not defined.get("name").startswith("_xlnm."):  # A filter's or a print's.
            yield f"the name {defined.get('name')!r}", None, None, defined.text or ""
    for home, part in package.sheets().items():
        root = package.tree(part)
        for row, _, text in (sheet if home == name else Sheet(root)).formulas():
            yield f"a formula in row {row} of {home!r}", home, row, text
        for element in root.iter(*_FORMULAS):
            if element.tag != f"{MAIN}f":
                rule = element.text or ""
                yield f"a rule or a dropdown of {home!r}", home, None, rule
        for link in root.iter(f"{MAIN}hyperlink"):
            yield f"a link of {home!r}", home, None, link.get("location", "")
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
