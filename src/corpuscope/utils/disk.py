"""Atomic writes that never replace a decisions file, and the cache on disk."""

import os
import re
import shutil
import sqlite3
import stat
import uuid
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

import diskcache
import psutil

#: The format's name in each line of a decisions file.
JOURNAL_FORMAT = "corpuscope-decisions"
#: The decisions files in use, each with a `path`, since an empty one has no such line.
open_journals: WeakValueDictionary[int, Any] = WeakValueDictionary()

_JOURNAL_LINE = re.compile(rf'"format":\s*"{JOURNAL_FORMAT}"'.encode())
_SNIFFED_BYTES = 4096
#: The start of a temporary file's name. The id of the writing process follows.
_PARTIAL = ".corpuscope-partial-"
#: What a cache raises if it is damaged, locked or not writable.
_CACHE_ERRORS = (OSError, sqlite3.Error, diskcache.Timeout)


def check_folder(path: Path) -> None:
    """Refuse a path whose folder does not exist."""
    if not path.parent.is_dir():
        raise FileNotFoundError(f"There is no folder {path.parent}. Create it first.")


def cache_folder() -> Path:
    """Return where downloads and computed vectors are kept. It may not exist yet."""
    import pooch  # Slow to import.

    return Path(os.environ.get("CORPUSCOPE_CACHE") or pooch.os_cache("corpuscope"))


class _BytesOnly(diskcache.Disk):  # type: ignore[misc]
    """Storage that never unpickles, since others may write to a shared cache."""

    def fetch(self, mode: int, *entry: Any) -> Any:
        if mode == diskcache.core.MODE_PICKLE:
            raise OSError("the cache holds something other than bytes")
        return super().fetch(mode, *entry)


def _open_cache(name: str) -> diskcache.Cache:
    folder = cache_folder() / name
    return diskcache.Cache(folder, disk=_BytesOnly, eviction_policy="none")


def read_cache(name: str, keys: Sequence[bytes]) -> list[bytes | None]:
    """Return what a cache holds for each key. A damaged cache holds nothing."""
    with suppress(*_CACHE_ERRORS), _open_cache(name) as cache:
        return [cache.get(key) for key in keys]
    return [None] * len(keys)


def write_cache(name: str, entries: Mapping[bytes, bytes]) -> Exception | None:
    """Add entries to a cache. A failure is returned, since it only costs time later."""
    try:
        with _open_cache(name) as cache, cache.transact():
            for key, content in entries.items():
                cache[key] = content
    except _CACHE_ERRORS as error:
        return error
    return None


def check_target(path: Path) -> None:
    """Refuse a path in no folder, a decisions file, and a read-only file."""
    check_folder(path)
    if is_journal(path):
        raise FileExistsError(
            f"{path} is a decisions file, and replacing it would lose them. Choose "
            "another name."
        )
    # An administrator may write anywhere, so the owner's write bit is checked too.
    if path.exists() and not (
        os.access(path, os.W_OK) and path.stat().st_mode & stat.S_IWUSR
    ):
        raise PermissionError(
            f"{path} is read-only. Choose another name, or allow writing to it."
        )


@contextmanager
def atomic_folder(path: Path) -> Iterator[Path]:
    """Yield a temporary folder that becomes `path`, which is new or empty."""
    with _partial(path := path.resolve(), Path.mkdir, sweep=True) as temporary:
        yield temporary
        if path.exists():
            path.rmdir()
        temporary.rename(path)


@contextmanager
def atomic(path: Path, *, sweep: bool = True) -> Iterator[Path]:
    """Yield a temporary path that replaces `path` if the block succeeds.

    `sweep` removes abandoned temporary files. That lists the whole folder, so a writer
    of many files asks for it only once.
    """
    with _partial(path := path.resolve(), Path.touch, sweep) as temporary:
        yield temporary
        with temporary.open("rb+") as file:
            os.fsync(file.fileno())
        temporary.replace(path)


@contextmanager
def _partial(path: Path, make: Callable[..., None], sweep: bool) -> Iterator[Path]:
    """Yield a temporary file or folder beside `path`, with the same permissions."""
    check_target(path)
    if sweep:
        _sweep(path.parent)
    name = f"{_PARTIAL}{os.getpid()}-{uuid.uuid4().hex}{path.suffix}"
    temporary = path.with_name(name)
    try:
        if path.exists():
            make(temporary, mode=stat.S_IRWXU)
            # Windows has no groups, and elsewhere the group may not be ours to give.
            with suppress(AttributeError, PermissionError):
                os.chown(temporary, -1, path.stat().st_gid)
            shutil.copymode(path, temporary)
        else:
            make(temporary)
        yield temporary
    except OSError as error:
        if error.errno is None or name not in str(error.filename or name):
            raise
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        _remove(temporary)


def _sweep(folder: Path) -> None:
    """Remove the temporary files of processes that were killed."""
    for other in folder.glob(f"{_PARTIAL}*"):
        writer = other.name.removeprefix(_PARTIAL).partition("-")[0]
        if writer.isdecimal() and not psutil.pid_exists(int(writer)):
            _remove(other)


def _remove(path: Path) -> None:
    shutil.rmtree(path, ignore_errors=True)
    with suppress(OSError):
        path.unlink()


def is_journal(path: Path) -> bool:
    """Tell whether a path holds decisions."""
    if any(journal.path == path for journal in open_journals.values()):
        return True
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return _JOURNAL_LINE.search(file.read(_SNIFFED_BYTES)) is not None
