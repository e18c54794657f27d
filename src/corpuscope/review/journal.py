"""The decisions file: JSON Lines that are only ever appended to."""

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeAlias

from corpuscope.utils.files import check_folder

FORMAT = "corpuscope-decisions"
VERSION = 1
ACTIONS = ("keep", "relabel", "add", "remove", "drop")

Record: TypeAlias = dict[str, Any]
_OPENING = json.dumps({"format": FORMAT})[:-1].encode()


class Journal:
    """A file that several notebooks may append to at once."""

    def __init__(self, path: Path) -> None:
        check_folder(path)
        self.path = path
        #: The numbers of the lines that could not be read.
        self.damaged: list[int] = []
        self._start_again()

    def _start_again(self) -> None:
        #: The batches that the file is known to hold.
        self.batches: set[str] = set()
        self._offset, self._lines, self._tail = 0, 0, b""

    def read_new(self) -> list[Record]:
        """Return the records written since the last call. Some may come twice."""
        content = b""
        with suppress(FileNotFoundError), self.path.open("rb") as file:
            file.seek(self._offset - len(self._tail))
            content = file.read()
        if not content.startswith(self._tail):  # Deleted, or replaced by an editor.
            self._start_again()
            return self.read_new()
        known, content = self._tail, content[len(self._tail) :]
        # An unfinished last line may still be growing, so it is read again next time.
        lines, records = content.split(b"\n"), []
        damaged = [number for number in self.damaged if number <= self._lines]
        for number, line in enumerate(lines, self._lines + 1):
            if line := line.removeprefix(b"\xef\xbb\xbf").strip(b"\0 \t\r"):
                first = not (self.batches or damaged)
                if (record := self._parse(line, number, first)) is None:
                    damaged.append(number)
                else:
                    self.batches.add(record["batch"])
                    records.append(record)
        self.damaged = damaged
        finished = content[: len(content) - len(lines[-1])]
        self._offset, self._tail = (
            self._offset + len(finished),
            (known + finished)[-200:],
        )
        self._lines += len(lines) - 1
        return records

    def append(self, records: list[Record]) -> None:
        """Return only once the records are on the disk."""
        text = "".join(json.dumps(record) + "\n" for record in records).encode()
        # One unbuffered write in append mode cannot interleave with another writer's.
        with self.path.open("ab+", buffering=0) as file:
            if size := file.tell():
                file.seek(size - 1)
                text = text if file.read(1) == b"\n" else b"\n" + text
            if file.write(text) != len(text):
                raise OSError(f"Could not save to {self.path}. Is the disk full?")
            os.fsync(file.fileno())
        if not size and os.name == "posix":  # A new file's name must be durable too.
            folder = os.open(self.path.parent, os.O_RDONLY)
            try:
                os.fsync(folder)
            finally:
                os.close(folder)

    def _parse(self, line: bytes, number: int, first: bool) -> Record | None:
        try:
            record = json.loads(line)
        except ValueError:
            record = None
        if not isinstance(record, dict) or record.get("format") != FORMAT:
            if first and not (line.startswith(_OPENING) or _OPENING.startswith(line)):
                raise ValueError(
                    f"{self.path} is not a decisions file. Choose another path."
                )
            return None
        if record.get("version") != VERSION:
            raise ValueError(
                f"{self.path}, line {number}: format version "
                f"{record.get('version')!r}, "
                f"where this corpuscope reads {VERSION}. Upgrade corpuscope."
            )
        return record if _well_formed(record) else None


def _well_formed(record: Record) -> bool:
    match record:
        case {"batch": str(), "action": "undo", "undoes": str()}:
            return True
        case {"batch": str(), "action": str(action), "documents": list(documents)}:
            named = action in ("keep", "drop") or isinstance(record.get("label"), str)
            return action in ACTIONS and named and all(map(_names_document, documents))
    return False


def _names_document(entry: object) -> bool:
    match entry:
        case {"id": str() | int(), "digest": str(), "labels": list(labels)}:
            return all(isinstance(label, str) for label in labels)
    return False
