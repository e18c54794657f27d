"""Progress of long work, shown as a line of text or by a widget.

The work only records its stage, and tqdm draws that as the work advances. A widget
gets the stage from a timer instead, so that its page can tell one slow step from a
lost kernel.
"""

import io
import os
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar, copy_context
from dataclasses import dataclass, field
from typing import Any, TypeVar

from tqdm import tqdm

_WITH_BAR = "{desc}: {percentage:3.0f}% [{bar:20}] {elapsed}<{remaining}"
_WITHOUT_BAR = "{desc}... {elapsed}"


@dataclass
class Stage:
    """A part of a job. Its fraction is None if that is unknown."""

    description: str
    fraction: float | None = None
    began: float = field(default_factory=time.monotonic)


class Meter(tqdm):  # type: ignore[misc]
    """A line that appears after `delay` seconds, and is erased when it is closed."""

    monitor_interval = 0  # Otherwise tqdm starts a thread.

    def __init__(self, stage: Stage, delay: float, interval: float) -> None:
        self._stage = stage
        screen = _screen()
        super().__init__(
            file=screen,
            disable=screen is None,
            delay=delay,
            mininterval=interval,
            miniters=0,
            smoothing=0,
            leave=False,
            ascii=" =",
            # A cell has one line, whatever other bars the user has open.
            position=0 if isinstance(screen, _CellLine) else None,
        )

    def show(self, stage: Stage) -> None:
        """Show a stage, if it is time to draw."""
        self._stage = stage
        self.update(0)

    @property
    def format_dict(self) -> dict[str, Any]:
        """What tqdm draws: the present stage, and not the whole job."""
        stage = self._stage
        return dict(
            super().format_dict,
            prefix=stage.description,
            n=stage.fraction or 0,
            total=1,
            elapsed=time.monotonic() - stage.began,
            bar_format=_WITHOUT_BAR if stage.fraction is None else _WITH_BAR,
        )


def _screen() -> Any:
    """Return a file that a person sees, or None for a log or a batch run."""
    if os.environ.get("TQDM_DISABLE"):
        return None
    ipython = sys.modules.get("IPython")
    shell = ipython and ipython.get_ipython()
    if not hasattr(shell, "kernel"):
        return sys.stderr if sys.stderr and sys.stderr.isatty() else None
    request = getattr(shell, "parent_header", {})
    # Only a front end with a person at it offers to answer `input`.
    if request.get("content", {}).get("allow_stdin"):
        return _CellLine(request["header"]["msg_id"])
    return None


class _CellLine(io.TextIOBase):
    """A line in a notebook's cell. On standard error, erasing it would leave a red box.

    JupyterLab hides a cell's outputs past 50 and counts erased ones, so all the jobs
    of one run of a cell share a display.
    """

    _last_shown = ""

    def __init__(self, run: str) -> None:
        self._name = f"progress-{run}"

    def write(self, text: str) -> int:
        from IPython.display import display

        line = text.strip()
        shown = _CellLine._last_shown == self._name
        if line or shown:
            content = {"text/plain": line}
            display(content, raw=True, display_id=self._name, update=shown)
            _CellLine._last_shown = self._name
        if shown and not line:
            # An empty display removes the line, except in the classic Notebook.
            display({}, raw=True, display_id=self._name, update=True)
        return len(text)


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
    """Set the stage of the enclosing `busy` block, where `track` does not fit."""
    if job := _job.get():
        job.stage.description = description
        job.stage.fraction = fraction
        job.tick()


@contextmanager
def quietly() -> Iterator[None]:
    """Hide the progress of one part of a job that shows its own."""
    inner = _Job(Stage(""))
    if outer := _job.get():
        inner.tick = outer.tick  # The outer job's elapsed time keeps running.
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


@contextmanager
def watched(tick: Callable[[Stage], None]) -> Iterator[None]:
    """Call `tick` with the stage whenever the block's work has advanced."""
    job = _Job(Stage("Working"))
    job.tick = lambda: tick(job.stage)
    with _running(job):
        yield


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
