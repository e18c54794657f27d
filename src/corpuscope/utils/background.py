"""Work in a thread of its own, which goes on only while somebody asks for it."""

import threading
import time
from collections.abc import Iterator
from concurrent.futures import CancelledError
from typing import Generic, TypeVar

from corpuscope.utils.progress import INTERVAL, Stage, advance, watched

T = TypeVar("T")

# Seconds of work that one request allows. It outlasts a round trip to a slow server.
_ALLOWANCE = 0.3


class Task(Generic[T]):
    """Runs a generator of ever fuller results.

    The thread rests when nobody has asked lately. So a hidden plot costs nothing, and
    other work, which keeps the requests away, soon has the processor to itself.

    It rests wherever the work reports progress, so no lock may be held there. In Python
    3.11 that includes `cached_property`, whose lock all instances of a class share.

    Attributes
    ----------
    stage : Stage
        What it is doing.
    is_done : bool
        Whether `poll` has given the last result.
    """

    def __init__(self, results: Iterator[T]) -> None:
        self.stage = Stage("Working")
        self.is_done = False
        self._results = results
        self._changed = threading.Condition()
        self._deadline = 0.0
        self._latest: T | None = None
        self._error: Exception | None = None
        self._has_ended = False
        self._is_cancelled = False
        self._thread = threading.Thread(target=self._run, daemon=True)

    def poll(self, patience: float = 0) -> T | None:
        """Let the work go on, and return a new result if any. Its failure is raised."""
        with self._changed:
            if self._thread.ident is None:
                self._thread.start()
            self._deadline = time.monotonic() + _ALLOWANCE
            self._changed.notify_all()
            self._changed.wait_for(self._has_news, patience)
            latest, self._latest = self._latest, None
            self.is_done = self._has_ended and (latest is None or self._error is None)
            if self.is_done and self._error is not None:
                raise self._error
            return latest

    def wait(self) -> T | None:
        """Wait for the next result, and show the progress. None if there is no more."""
        while (latest := self.poll(INTERVAL)) is None and not self.is_done:
            advance(self.stage.description, self.stage.fraction)
        return latest

    def cancel(self) -> None:
        """End the work at its next step."""
        with self._changed:
            self._is_cancelled = True
            self._changed.notify_all()

    def _has_news(self) -> bool:
        return self._latest is not None or self._has_ended

    def _run(self) -> None:
        try:
            with watched(self._rest):
                for result in self._results:
                    with self._changed:
                        self._latest = result
                        self._changed.notify_all()
        except Exception as error:
            self._error = error
        with self._changed:
            self._has_ended = True
            self._changed.notify_all()

    def _rest(self, stage: Stage) -> None:
        self.stage = stage
        with self._changed:
            self._changed.wait_for(
                lambda: self._is_cancelled or time.monotonic() < self._deadline
            )
        if self._is_cancelled:
            raise CancelledError
