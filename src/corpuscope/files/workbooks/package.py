"""A workbook as the zip archive of XML parts that it is."""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterator
from typing import Any

from lxml import etree

from corpuscope.files.folders import zipped

MAIN = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"
_LINK = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"
_TYPES = "[Content_Types].xml"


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
                if (entry := self._content_type(name)) is not None:
                    entry.getparent().remove(entry)

    def remove_macros(self) -> None:
        """Turn an .xlsm workbook into one that may be called .xlsx."""
        self.remove("vbaProject")
        plain = (
            "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml"
        )
        for entry in self.tree(_TYPES):
            if entry.get("ContentType", "").endswith("macroEnabled.main+xml"):
                entry.set("ContentType", plain)

    def save(self) -> bytes:
        """Return the workbook with the changes to its parts."""
        return zipped({name: self._content(name) for name in self.names})

    def _content(self, name: str) -> bytes:
        if name not in self._trees:
            return self.raw(name)
        tree = self._trees[name]
        return bytes(etree.tostring(tree, encoding="UTF-8", xml_declaration=True))

    def _content_type(self, name: str) -> Any:
        entries = self.tree(_TYPES)
        return next((e for e in entries if e.get("PartName") == f"/{name}"), None)

    def _links(self, part: str) -> Iterator[tuple[Any, str]]:
        folder = posixpath.dirname(part)
        for link in self.tree(_links_of(part)) if _links_of(part) in self.names else ():
            target = posixpath.normpath(posixpath.join(folder, link.get("Target")))
            yield link, target.lstrip("/")


def _links_of(part: str) -> str:
    folder, name = posixpath.split(part)
    return posixpath.join(folder, "_rels", f"{name}.rels")


def _kind(link: Any) -> str:
    return str(link.get("Type").rpartition("/")[2])
