"""A stand-in for slow work that begins only once the page is up."""

from collections.abc import Callable
from typing import Any

from corpuscope.state.status import Status
from corpuscope.views.controls.base import Toolbar


class Starter(Toolbar):
    """It is behind from the start, so its script asks for the work."""

    def __init__(self, status: Status, words: str, work: Callable[[], None]) -> None:
        self._words = words
        self._work = work
        super().__init__("starter", status)
        self._fall_behind(None)

    def _build(self) -> list[Any]:
        return [self._row([self._note("words")], "cs-row")]

    def _show(self) -> None:
        self._say("words", self._words, "plain")

    def _on_catch_up(self) -> None:
        super()._on_catch_up()
        self._work()
