"""The line that shows progress and failures."""

from corpuscope.state.status import Status
from corpuscope.views.base import Scene
from corpuscope.views.controls.base import Controls, item


class StatusBar(Controls):
    """Progress, the last error, or else a hint."""

    def __init__(self, status: Status, hint: str, name: str = "status") -> None:
        self._hint = hint
        super().__init__(name, status, (status, "progress error"))

    def _changed(self, change: object = None) -> None:
        self._redraw()  # Progress cannot wait for the end of the work.

    def _rows(self) -> list[list[Scene]]:
        if (progress := self._status.progress) is not None:
            return [
                [
                    item("progress", "progress", value=progress[1]),
                    item("note", "work", f"{progress[0]}…"),
                ]
            ]
        if self._status.error:
            return [[item("note", "error", self._status.error, tone="error")]]
        return [[item("note", "hint", self._hint, tone="faint")]]
