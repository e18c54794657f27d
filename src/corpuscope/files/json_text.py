"""Editing JSON as text, so that what does not change keeps its spelling."""

import json
import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

_DECODER = json.JSONDecoder()
_SPACE = re.compile(r"[ \t\r\n]*")
_PUNCTUATION = re.compile(r"[ \t\r\n]*[,:]?[ \t\r\n]*")

dumps = partial(json.dumps, ensure_ascii=False, default=str)


class Span(NamedTuple):
    """A value, and where it stands in a text."""

    value: Any
    start: int
    stop: int


def values_in(text: str) -> Iterator[Span]:
    """Yield the values of a text that holds any number of them."""
    at = _after(_SPACE, text, 0)
    while at < len(text):
        value, stop = _DECODER.raw_decode(text, at)
        yield Span(value, at, stop)
        at = _after(_SPACE, text, stop)


def items_in(text: str, start: int) -> list[Span]:
    """Return the items of the valid list at `start`, or an object's keys and values."""
    items = []
    at = _after(_SPACE, text, start + 1)
    while text[at] not in "]}":
        value, stop = _DECODER.raw_decode(text, at)
        items.append(Span(value, at, stop))
        at = _after(_PUNCTUATION, text, stop)
    return items


def members_in(text: str, start: int) -> dict[str, Span]:
    """Return the values of the valid object at `start`, by their keys."""
    items = items_in(text, start)
    return {key.value: own for key, own in zip(items[::2], items[1::2], strict=True)}


def depth_of(value: Any) -> int:
    """Count the lists and objects within each other, level by level."""
    depth = 0
    level = [value]
    while level:
        depth += 1
        parts = (own.values() if isinstance(own, dict) else own for own in level)
        level = [p for own in parts for p in own if isinstance(p, (list, dict))]
    return depth


def patched(text: str, old: Span, new: Any, spell: Callable[[Any], str]) -> str:
    """Spell a new value, keeping the text of each part that it shares with the old."""
    value = old.value
    if dumps(value) == dumps(new):  # Unlike ==, this tells true from 1, and knows NaN.
        return text[old.start : old.stop]
    added = ""
    if isinstance(value, dict) and isinstance(new, dict) and value.keys() <= new.keys():
        members = members_in(text, old.start)
        pairs = [(span, new[key]) for key, span in members.items()]
        for key in (key for key in new if key not in value):
            added += f", {spell(key)}: {spell(new[key])}"
    elif isinstance(value, list) and isinstance(new, list) and len(value) == len(new):
        pairs = list(zip(items_in(text, old.start), new, strict=True))
    else:
        pairs = []
    if not pairs:
        return spell(new)
    pieces = []
    at = old.start
    for span, part in sorted(pairs, key=lambda pair: pair[0].start):
        pieces += [text[at : span.start], patched(text, span, part, spell)]
        at = span.stop
    return "".join([*pieces, added, text[at : old.stop]])


def _after(pattern: re.Pattern[str], text: str, at: int) -> int:
    match = pattern.match(text, at)
    return match.end() if match else at
