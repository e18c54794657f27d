"""Progress of long work: as a line of text, or wherever a widget asks for it.

The work only notes where it is. tqdm draws that as the work goes by. A widget is told
by a timer instead, since its page must tell one slow step from a lost kernel.
"""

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
    stage: Stage
    #: Called whenever the work has advanced.
    tick: Callable[[], None] = lambda: None
    reporter: Callable[[Stage], None] | None = None


_job: ContextVar[_Job | None] = ContextVar("job", default=None)


@contextmanager
def busy(description: str) -> Iterator[None]:
    """Mark a block or a function that may be slow. Within another, it is a stage."""
    stage = Stage(description)
    with ExitStack() as stack:
        job = _job.get() or stack.enter_context(_metered(stage))
        stack.callback(setattr, job, "stage", job.stage)
        job.stage = stage
        job.tick()
        yield


def track(items: Iterable[T], description: str, total: int) -> Iterator[T]:
    """Yield the items, as a stage of the `busy` block around them."""
    # No `finally`: a loop that is left early may be collected during a later stage.
    stage = Stage(description, 0)
    job = _job.get() or _Job(stage)
    before = job.stage
    job.stage = stage
    for done, item in enumerate(items, 1):
        yield item
        stage.fraction = done / max(total, done)
        job.tick()
    job.stage = before


def advance(description: str, fraction: float | None) -> None:
    """Say how far the present `busy` block is, for work that is no loop of ours."""
    if job := _job.get():
        job.stage.description = description
        job.stage.fraction = fraction
        job.tick()


@contextmanager
def quietly() -> Iterator[None]:
    """Hide the progress of one part of a job that shows its own."""
    inner = _Job(Stage(""))
    if outer := _job.get():
        inner.tick = outer.tick  # Its clock goes on.
    with _running(inner):
        yield


@contextmanager
def report_to(reporter: Callable[[Stage], None], delay: float) -> Iterator[None]:
    """After `delay` seconds, call `reporter` from a thread until the block ends."""
    job = _Job(Stage("Working"), reporter=reporter)
    ended = threading.Event()

    def report() -> None:
        pause = delay
        while not ended.wait(pause):
            reporter(job.stage)
            pause = INTERVAL

    # The context tells the kernel which cell the output belongs to.
    timer = threading.Thread(target=copy_context().run, args=(report,), daemon=True)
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
def _metered(stage: Stage) -> Iterator[_Job]:
    job = _Job(stage)
    with Meter(stage, DELAY, INTERVAL) as meter, _running(job):
        job.tick = lambda: meter.show(job.stage)
        yield job


@contextmanager
def _running(job: _Job) -> Iterator[None]:
    token = _job.set(job)
    try:
        yield
    finally:
        _job.reset(token)
