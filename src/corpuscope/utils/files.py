"""Writing a file whole or not at all."""

import os
import re
import shutil
import stat
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

import psutil

#: What each line of a decisions file calls its format. No write may replace one.
JOURNAL_FORMAT = "corpuscope-decisions"
#: Those in use, each with its `path`, since an empty one cannot be told by its lines.
open_journals: WeakValueDictionary[int, Any] = WeakValueDictionary()

_JOURNAL_LINE = re.compile(rf'"format":\s*"{JOURNAL_FORMAT}"'.encode())
_SNIFFED_BYTES = 4096
#: What is being written has such a name, with the number of the process that writes it.
_PARTIAL = ".corpuscope-partial-"


def check_folder(path: Path) -> None:
    """Refuse a path whose folder does not exist."""
    if not path.parent.is_dir():
        raise FileNotFoundError(f"There is no folder {path.parent}. Create it first.")


def cache_folder() -> Path:
    """Return where downloads and computed vectors are kept. It may not exist yet."""
    import pooch  # Slow to import.

    return Path(os.environ.get("CORPUSCOPE_CACHE") or pooch.os_cache("corpuscope"))


def check_target(path: Path) -> None:
    """Refuse to write where there is no folder, or over what must stay."""
    check_folder(path)
    if is_journal(path):
        raise FileExistsError(
            f"{path} is a decisions file, and replacing it would lose them. Choose "
            "another name."
        )
    # An administrator has access to everything, so the owner's wish is asked too.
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

    To `sweep` lists the whole folder, so a writer of many files asks for it only once.
    """
    with _partial(path := path.resolve(), Path.touch, sweep) as temporary:
        yield temporary
        with temporary.open("rb+") as file:
            os.fsync(file.fileno())
        temporary.replace(path)


@contextmanager
def _partial(path: Path, make: Callable[..., None], sweep: bool) -> Iterator[Path]:
    """Yield a file or folder beside `path`, as private as that. Errors name `path`."""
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
    """Remove what killed processes were writing."""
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
