"""One line of progress that is rewritten in place, and erased at the end."""

import sys
import time
import uuid
from collections.abc import Callable
from dataclasses import dataclass, field

from tqdm import tqdm

_WITH_BAR = "{desc}: {percentage:3.0f}% [{bar:20}] {elapsed}<{remaining}"


@dataclass
class Stage:
    """A part of a job. Its fraction is None if there is no telling."""

    description: str
    fraction: float | None = None
    began: float = field(default_factory=time.monotonic)


class Meter:
    """Writes to the cell's output in a notebook, and to standard error elsewhere."""

    def __init__(self) -> None:
        self._write: Callable[[str], None] | None = None

    def show(self, stage: Stage) -> None:
        """Show a stage, with the time that it has taken."""
        description, fraction = stage.description, stage.fraction
        elapsed = time.monotonic() - stage.began
        if fraction is None:
            line = f"{description}... {tqdm.format_interval(elapsed)}"
        else:
            line = tqdm.format_meter(
                fraction, 1, elapsed, None, description, " =", bar_format=_WITH_BAR
            )
        if self._write is None:
            self._write = _to_cell() if _in_kernel() else _to_stderr()
        self._write(line)

    def erase(self) -> None:
        """Remove the line, if there is one."""
        if self._write is not None:
            self._write("")


def _in_kernel() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


def _to_cell() -> Callable[[str], None]:
    """Use a display, since an erased line on standard error leaves a red box."""
    from IPython.display import display

    name, shown = uuid.uuid4().hex, False

    def write(line: str) -> None:
        nonlocal shown
        display({"text/plain": line}, raw=True, display_id=name, update=shown)
        shown = True
        if not line:  # This frees its room, but the classic Notebook passes over it.
            display({}, raw=True, display_id=name, update=True)

    return write


def _to_stderr() -> Callable[[str], None]:
    overwrite = tqdm.status_printer(sys.stderr)

    def write(line: str) -> None:
        overwrite(line)
        if not line:
            print(end="\r", file=sys.stderr, flush=True)

    return write
