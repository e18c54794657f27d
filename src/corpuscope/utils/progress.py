"""Progress of long work: on standard error, or wherever a widget asks for it."""

import io
import sys
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from tqdm import tqdm

T = TypeVar("T")
Reporter = Callable[[str, float], None]

_reporter: ContextVar[Reporter | None] = ContextVar("reporter", default=None)


@contextmanager
def report_to(reporter: Reporter) -> Iterator[None]:
    """Send progress to ``reporter(description, fraction)`` inside the block."""
    token = _reporter.set(reporter)
    try:
        yield
    finally:
        _reporter.reset(token)


@contextmanager
def quietly() -> Iterator[None]:
    """Hide the progress of one part of a job that shows its own."""
    with report_to(lambda description, fraction: None):
        yield


def announce(description: str) -> None:
    """Show a widget's bar at once, for work whose first item is slow."""
    if reporter := _reporter.get():
        reporter(description, 0)


def track(items: Iterable[T], description: str, total: int) -> Generator[T, None, None]:
    """Yield the items, and show progress if they take long."""
    reporter = _reporter.get()
    if reporter is None:
        layout = "{desc}: {percentage:3.0f}%|{bar}| {elapsed}<{remaining}"
        # In a notebook an erased bar would leave an empty red box.
        leave = "ipykernel" in sys.modules and not sys.stderr.isatty()
        yield from tqdm(
            items, description, total, leave=leave, delay=0.7, bar_format=layout
        )
        return
    due = time.monotonic() + 0.2
    for done, item in enumerate(items):
        # Jupyter drops a kernel's messages when they come in bursts.
        if time.monotonic() > due:
            reporter(description, done / total)
            due = time.monotonic() + 0.2
        yield item


class TrackedBytes(io.BytesIO):
    """A file whose reading shows progress, for a library that reports none."""

    def __init__(self, raw: bytes, description: str) -> None:
        super().__init__(raw)
        self._size, self._read, self._percent = len(raw) or 1, 0, 0
        self._steps = track(range(100), description, 100)

    def read(self, size: int | None = -1, /) -> bytes:
        """Read, and move the bar by as much."""
        data = super().read(size)
        self._read += len(data)
        while self._percent < min(100, 100 * self._read // self._size):
            self._percent += 1
            next(self._steps, None)
        return data

    def close(self) -> None:
        """Close the file and its bar."""
        self._steps.close()
        super().close()
