"""Writing a file whole or not at all."""

import os
import re
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

#: What each line of a decisions file calls its format. No write may replace one.
JOURNAL_FORMAT = "corpuscope-decisions"
#: Those in use, each with its `path`, since an empty one cannot be told by its lines.
open_journals: WeakValueDictionary[int, Any] = WeakValueDictionary()

_JOURNAL_LINE = re.compile(rf'"format":\s*"{JOURNAL_FORMAT}"'.encode())
_SNIFFED_BYTES = 4096


def check_folder(path: Path) -> None:
    """Refuse a path whose folder does not exist."""
    if not path.parent.is_dir():
        raise FileNotFoundError(f"There is no folder {path.parent}. Create it first.")


def cache_folder() -> Path:
    """Return where downloads and computed vectors are kept. It may not exist yet."""
    import pooch  # Slow to import.

    return Path(os.environ.get("CORPUSCOPE_CACHE") or pooch.os_cache("corpuscope"))


@contextmanager
def atomic_folder(path: Path) -> Iterator[Path]:
    """Yield a temporary folder that becomes `path`, which is new or empty."""
    path = path.resolve()
    temporary = path.with_name(f".{uuid.uuid4().hex}")
    temporary.mkdir()
    try:
        yield temporary
        if path.exists():
            path.rmdir()
        temporary.rename(path)
    finally:
        shutil.rmtree(temporary, ignore_errors=True)


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a temporary path that replaces `path` if the block succeeds."""
    path = path.resolve()
    check_folder(path)
    if is_journal(path):
        raise FileExistsError(
            f"{path} is a decisions file, and replacing it would lose them. Choose "
            "another name."
        )
    temporary = path.with_name(f".{uuid.uuid4().hex}{path.suffix}")
    try:
        yield temporary
        with temporary.open("rb+") as file:
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, temporary)
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


def is_journal(path: Path) -> bool:
    """Tell whether a path holds decisions."""
    if any(journal.path == path for journal in open_journals.values()):
        return True
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return _JOURNAL_LINE.search(file.read(_SNIFFED_BYTES)) is not None
