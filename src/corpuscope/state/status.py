"""Work in progress, and the last failure."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import traitlets

from corpuscope.utils.progress import Stage, report_to, reports_to

#: Seconds before progress shows, and the same for work that nobody waits for.
DELAY = 0.3
LONG_DELAY = 2.0


class Status(traitlets.HasTraits):
    """What an explorer is doing, and what went wrong last."""

    #: A description and a fraction, which may be None. None when idle.
    progress = traitlets.Instance(tuple, allow_none=True)
    error = traitlets.Unicode("")
    #: What the last gesture did, if it does not show by itself.
    news = traitlets.Unicode("")
    #: What to say when there is nothing else.
    hint = traitlets.Unicode("")
    #: Counts the times that the browser missed a message.
    losses = traitlets.Int(0)
    _pulse: Callable[[], None] | None = None

    @contextmanager
    def working(self, delay: float = DELAY) -> Iterator[None]:
        """Show the block's progress, after `delay` seconds."""
        if reports_to(self._report):
            yield
            return
        try:
            with report_to(self._report, delay):
                yield
        finally:
            self.progress = None

    @contextmanager
    def answering(
        self, pulse: Callable[[], None], afresh: bool = True, delay: float = DELAY
    ) -> Iterator[None]:
        """Run a gesture, and show its failure, since it has no caller to raise to.

        `pulse` is called meanwhile, so that the page can tell long work from a lost
        kernel. With `afresh`, the last error and news are cleared first.
        """
        if afresh:
            self.error = ""
            self.news = ""
        self._pulse = pulse
        try:
            with self.working(delay):
                yield
        except KeyboardInterrupt:
            self.error = "Interrupted."
        except (ValueError, OSError) as error:
            self.error = str(error)
        except Exception as error:
            logging.getLogger("corpuscope").exception("A gesture failed")
            self.error = f"{type(error).__name__}: {error}"
        finally:
            self._pulse = None

    def _report(self, stage: Stage) -> None:
        self.progress = stage.description, stage.fraction
        if self._pulse is not None:
            self._pulse()
