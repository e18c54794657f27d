"""A group's name, number and colour, which are the same in every plot."""

import re
from collections.abc import Collection, Mapping, Sequence
from itertools import count

_NUMBERED = re.compile(r"(\d+): .*|Group (\d+)")
_WORDS = 2


def numbered_name(number: int, words: Sequence[str]) -> str:
    """Name a group of `find_groups` by its number, and by its first words if any."""
    return f"{number}: {', '.join(words[:_WORDS])}" if words else f"Group {number}"


def short_name(name: str) -> str:
    """Return a group's number if its name has one, and else the name."""
    match = _NUMBERED.fullmatch(name)
    return match[1] or match[2] if match else name


def colour_numbers(
    names: Collection[str], earlier: Mapping[str, int] | None = None
) -> dict[str, int]:
    """Choose each group's colour: as it was, or as its name says, or a free one."""
    # Of two names that have had one colour, the later keeps it.
    owners = {number: name for name, number in (earlier or {}).items() if name in names}
    numbers = {name: number for number, name in owners.items()}
    for name in names:
        is_numbered = name not in numbers and _NUMBERED.fullmatch(name)
        if is_numbered and (number := int(short_name(name))) not in owners:
            owners[number] = name
            numbers[name] = number
    free = (number for number in count() if number not in owners)
    return {name: numbers[name] if name in numbers else next(free) for name in names}
