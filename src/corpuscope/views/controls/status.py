"""The line that shows progress and failures."""

from typing import Any

from ipywidgets import FloatProgress

from corpuscope.state.status import Status
from corpuscope.views.channel import Scene
from corpuscope.views.controls.base import Toolbar


class StatusBar(Toolbar):
    """Progress, the last error, what was last done, or else a hint."""

    def __init__(self, status: Status, name: str = "status") -> None:
        super().__init__(name, status, (status, "progress error news hint"))

    def _changed(self, change: object = None) -> None:
        self._redraw()  # Progress cannot wait for the end of the work.

    def _describe(self) -> Scene:
        # Other panels speak of a lost kernel only when they are used.
        return {"announces": True}

    def _build(self) -> list[Any]:
        bar = self._control(FloatProgress, "progress", "cs-hidden", max=1)
        return [self._row([bar, self._note("message")], "cs-row")]

    def _show(self) -> None:
        stage, fraction = self._status.progress or (None, None)
        self._reveal(["progress"], fraction is not None)
        self.controls["progress"].value = fraction or 0
        if stage is not None:
            self._say("message", f"{stage}…", "work")
        elif self._status.error:
            self._say("message", self._status.error, "error")
        elif self._status.news:
            self._say("message", self._status.news, "news")
        else:
            hint = "" if self.name == "footer" else self._status.hint
            self._say("message", hint, "faint")
