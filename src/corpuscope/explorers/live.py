"""Attributes of an explorer whose values live in its states."""

from collections.abc import Callable
from typing import Any

import traitlets


class Live(traitlets.TraitType):  # type: ignore[type-arg]
    """A trait that reads and writes a state, and can be observed.

    `needs` brings the state up to date when Python uses the attribute. Looking for
    changes on behalf of observers goes by `read` alone, and so computes nothing.
    """

    def __init__(
        self,
        read: Callable[[Any], Any],
        write: Callable[[Any, Any], None],
        needs: Callable[[Any], None] = lambda explorer: None,
    ) -> None:
        super().__init__(allow_none=True)
        self.read = read
        self.write = write
        self.needs = needs

    def get(self, obj: Any, cls: Any = None) -> Any:
        """Read from the state."""
        self.needs(obj)
        return self.read(obj)

    def set(self, obj: Any, value: Any) -> None:
        """Write to the state. A refused value raises, and changes nothing."""
        with obj._working():
            self.needs(obj)
            self.write(obj, value)
