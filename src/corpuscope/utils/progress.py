"""Progress of long work: as a line of text, or wherever a widget asks for it.

The work only notes where it is. A timer reports that, so that one slow step or one
call into a library is no silent wait, and quick work shows nothing.
"""

import io
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar, copy_context
from dataclasses import dataclass
from typing import TypeVar

from corpuscope.utils.meter import Meter, Stage

T = TypeVar("T")

#: Seconds between reports. Jupyter drops a kernel's messages when they come in bursts.
INTERVAL = 0.2
#: Seconds before a line of text appears.
DELAY = 0.7


@dataclass
class _Job:
    reporter: Callable[[Stage], None] | None
    stage: Stage


_job: ContextVar[_Job | None] = ContextVar("job", default=None)


@contextmanager
def busy(description: str) -> Iterator[None]:
    """Mark a block or a function that may be slow. Within another, it is a stage."""
    with ExitStack() as stack:
        if _job.get() is None:
            meter = Meter()
            stack.callback(meter.erase)
            stack.enter_context(report_to(meter.show, DELAY))
        stack.enter_context(_staged(Stage(description)))
        yield


def track(items: Iterable[T], description: str, total: int) -> Iterator[T]:
    """Yield the items, as a stage of the `busy` block around them."""
    # No `finally`: a loop that is left early may be collected during a later stage.
    job = _job.get() or _Job(None, Stage(description))
    before, stage = job.stage, Stage(description, 0)
    job.stage = stage
    for done, item in enumerate(items, 1):
        yield item
        stage.fraction = done / max(total, done)
    job.stage = before


@contextmanager
def quietly() -> Iterator[None]:
    """Hide the progress of one part of a job that shows its own."""
    with _running(_Job(None, Stage(""))):
        yield


@contextmanager
def report_to(reporter: Callable[[Stage], None], delay: float) -> Iterator[None]:
    """After `delay` seconds, call `reporter` from a thread until the block ends."""
    job, ended = _Job(reporter, Stage("Working")), threading.Event()

    def tick() -> None:
        pause = delay
        while not ended.wait(pause):
            reporter(job.stage)
            pause = INTERVAL

    # The context tells the kernel which cell the output belongs to.
    timer = threading.Thread(target=copy_context().run, args=(tick,), daemon=True)
    try:
        timer.start()
        with _running(job):
            yield
    finally:
        ended.set()
        if timer.is_alive():
            timer.join()


def reports_to(reporter: Callable[[Stage], None]) -> bool:
    """Tell whether progress goes to this reporter already."""
    job = _job.get()
    return job is not None and job.reporter == reporter


@contextmanager
def _running(job: _Job) -> Iterator[None]:
    token = _job.set(job)
    try:
        yield
    finally:
        _job.reset(token)


@contextmanager
def _staged(stage: Stage) -> Iterator[None]:
    job = _job.get() or _Job(None, stage)
    before, job.stage = job.stage, stage
    try:
        yield
    finally:
        job.stage = before


@contextmanager
def tracked_bytes(raw: bytes, description: str) -> Iterator[io.BytesIO]:
    """Yield a file whose reading is a stage, for a library that reports nothing."""
    stage, consumed = Stage(description, 0), 0

    class File(io.BytesIO):
        def read(self, size: int | None = -1, /) -> bytes:
            nonlocal consumed
            consumed += len(data := super().read(size))
            stage.fraction = consumed / max(len(raw), consumed, 1)
            return data

    with _staged(stage), File(raw) as file:
        yield file
