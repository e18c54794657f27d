"""Toolbars described as rows of items."""

from collections.abc import Iterable, Mapping
from typing import Any

from corpuscope.views.base import Scene, View, source


class Controls(View):
    """A menu, field or check named "x" calls `_on_x` with its value.

    A button calls it with the text of every draft, by name, and with whatever the
    scene lists as "seen".
    """

    _esm = source("common.js", "controls.js")

    def _describe(self) -> Scene:
        return {"rows": [row for row in self._rows() if row]}

    def _rows(self) -> list[list[Scene]]:
        raise NotImplementedError


def item(
    kind: str, name: str, label: str = "", value: Any = None, **more: Any
) -> Scene:
    """Describe a "button", "note", "number", "check", "draft" or "progress"."""
    return {"kind": kind, "name": name, "label": label, "value": value} | more


def menu(
    name: str,
    label: str,
    value: str,
    options: Mapping[str, str] | Iterable[str],
    **more: Any,
) -> Scene:
    """Describe a menu of values, or of values with the words to show for them."""
    pairs = (
        options.items() if isinstance(options, Mapping) else ((o, o) for o in options)
    )
    return item("menu", name, label, value, options=list(pairs), **more)


def number(name: str, typed: str) -> float:
    """Read a number as people type it."""
    try:
        return float(typed.replace(",", ".").replace("−", "-"))
    except ValueError:
        raise ValueError(f"{name} must be a number, not {typed!r}.") from None
