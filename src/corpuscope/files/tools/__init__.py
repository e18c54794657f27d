"""What labelling tools and libraries write into a format, one module a tool."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

from corpuscope.files.table import Table

Record: TypeAlias = dict[str, Any]
#: Returns a document's records with some cells changed, and any new ones after them.
Amend: TypeAlias = Callable[[list[Record], Record], list[Record]]


@dataclass(frozen=True)
class Documents:
    """A table whose index holds the position of each document's first record."""

    table: Table
    amend: Amend
    #: The positions of all its records, for a document that has several.
    groups: dict[int, list[int]]
