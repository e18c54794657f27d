"""One tqdm line that follows the stages of a job, wherever someone is watching."""

import io
import os
import sys
import time
from dataclasses import dataclass, field
from typing import Any

from tqdm import tqdm

_WITH_BAR = "{desc}: {percentage:3.0f}% [{bar:20}] {elapsed}<{remaining}"
_WITHOUT_BAR = "{desc}... {elapsed}"


@dataclass
class Stage:
    """A part of a job. Its fraction is None if there is no telling."""

    description: str
    fraction: float | None = None
    began: float = field(default_factory=time.monotonic)


class Meter(tqdm):  # type: ignore[misc]
    """A line that appears after `delay` seconds, and is erased when it is closed."""

    monitor_interval = 0  # Or tqdm starts a thread.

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
    """A display, since an erased line on standard error leaves a red box.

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
            # This frees its room, but the classic Notebook passes over it.
            display({}, raw=True, display_id=self._name, update=True)
        return len(text)
