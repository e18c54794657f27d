"""The decisions file on the disk, which several people may append to at once."""

import codecs
import json
import os
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from corpuscope.review.record_format import (
    VERSIONS,
    Record,
    is_well_formed,
)
from corpuscope.utils.disk import JOURNAL_FORMAT, check_folder, open_journals

_OPENING = json.dumps({"format": JOURNAL_FORMAT})[:-1].encode()
_TAIL_BYTES = 200  # These are compared, to notice that the file has been replaced.
_LOCK_SECONDS = 10  # An append takes milliseconds, so its writer must be stuck.
_LOCK_POLL_SECONDS = 0.005
_LOCK_MODE = 0o666  # The lock's file is empty, and every reviewer must open it.


def encoded(records: Iterable[Record]) -> bytes:
    """Spell records as the file holds them."""
    return "".join(json.dumps(record) + "\n" for record in records).encode()


class Journal:
    """A decisions file: JSON Lines that several people may append to at once."""

    def __init__(self, path: Path) -> None:
        check_folder(path)
        self.path = path
        #: The numbers of the lines that could not be read.
        self.damaged: list[int] = []
        self._version_read: object = None
        self._start_again()

    def _start_again(self) -> None:
        #: The batches that the file is known to hold.
        self.batches: set[str] = set()
        self._offset = 0
        self._n_lines = 0
        self._tail = b""

    def has_changed(self) -> bool:
        """Tell whether `read_new` may have something to return. This is quick."""
        return self._version() != self._version_read

    def read_new(self) -> list[Record]:
        """Return the records written since the last call. Some may come twice."""
        version = self._version()
        content = b""
        with suppress(FileNotFoundError), self.path.open("rb") as file:
            file.seek(self._offset - len(self._tail))
            content = file.read()
        if not content.startswith(self._tail):  # Deleted, or replaced by an editor.
            self._start_again()
            return self.read_new()
        lines = content[len(self._tail) :].split(b"\n")
        records = self._parse_all(lines)

        # An unfinished last line may still be growing, so it is read again next time.
        finished = content[: len(content) - len(lines[-1])]
        self._offset += len(finished) - len(self._tail)
        self._tail = finished[-_TAIL_BYTES:]
        self._n_lines += len(lines) - 1
        self._version_read = version
        open_journals[id(self)] = self
        return records

    def append(self, records: list[Record]) -> None:
        """Return only once the records are on the disk."""
        # Appends are not atomic on Windows, nor on network drives.
        lock = FileLock(self.path.with_name(f".{self.path.name}.lock"), mode=_LOCK_MODE)
        try:
            with lock.acquire(_LOCK_SECONDS, poll_interval=_LOCK_POLL_SECONDS):
                was_empty = self._write(encoded(records))
        except Timeout:
            raise TimeoutError(
                f"Another program is keeping {self.path} locked, so nothing was "
                "saved. Try again, or close that program."
            ) from None
        if was_empty:
            _sync_folder(self.path.parent)

    def _version(self) -> object:
        try:
            facts = self.path.stat()
        except FileNotFoundError:
            return None
        # A network drive may answer `stat` from its cache. With the clock in the
        # version, the file itself is still read once a second.
        return facts.st_ino, facts.st_size, facts.st_mtime_ns, int(time.monotonic())

    def _write(self, text: bytes) -> bool:
        """Append on a line of its own, and tell whether the file was empty."""
        with self.path.open("ab+", buffering=0) as file:
            if size := file.tell():
                file.seek(size - 1)
                if file.read(1) != b"\n":
                    text = b"\n" + text
            if file.write(text) != len(text):
                raise OSError(f"Could not save to {self.path}. Is the disk full?")
            os.fsync(file.fileno())
        return not size

    def _parse_all(self, lines: list[bytes]) -> list[Record]:
        records = []
        damaged = [number for number in self.damaged if number <= self._n_lines]
        for number, line in enumerate(lines, self._n_lines + 1):
            if line := line.removeprefix(codecs.BOM_UTF8).strip(b"\0 \t\r"):
                first = not (self.batches or damaged)
                if (record := self._parse(line, number, first)) is None:
                    damaged.append(number)
                else:
                    self.batches.add(record["batch"])
                    records.append(record)
        self.damaged = damaged
        return records

    def _parse(self, line: bytes, number: int, first: bool) -> Record | None:
        try:
            record = json.loads(line)
        except (ValueError, RecursionError):
            record = None
        if not isinstance(record, dict) or record.get("format") != JOURNAL_FORMAT:
            if first and not (line.startswith(_OPENING) or _OPENING.startswith(line)):
                raise ValueError(
                    f"{self.path} is not a decisions file. Choose another path."
                )
            return None
        if (version := record.get("version")) not in VERSIONS:
            raise ValueError(
                f"{self.path}, line {number}: format version {version!r}, where this "
                f"corpuscope reads up to {VERSIONS[-1]}. Upgrade corpuscope."
            )
        return record if is_well_formed(record) else None


def _sync_folder(path: Path) -> None:
    """Make a new file's name durable. Windows and some shares refuse to."""
    with suppress(OSError):
        folder = os.open(path, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
