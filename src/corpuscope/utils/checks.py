"""Argument checks and limits, with messages that say what to change."""

import difflib
import os
from collections.abc import Collection, Iterable
from contextlib import suppress
from numbers import Integral

import psutil

MAX_DOCUMENTS = 2_000_000
MAX_CHARACTERS = 20_000_000
MAX_CATEGORIES = 50_000
MAX_STARTS = 10_000

#: Python calls these unprintable, but words are spelled with them: joiners, as in
#: Persian, direction marks, and spaces that do not break or are wide.
_SPELLING = frozenset("\u200b\u200c\u200d\u200e\u200f\u061c\u00a0\u202f\u3000")


class AmbiguityError(ValueError):
    """A file can be read in several ways. Each of `answers` holds options for one."""

    def __init__(
        self,
        message: str,
        *answers: dict[str, str],
        vote_option: dict[str, str | list[str]] | None = None,
    ) -> None:
        super().__init__(message)
        self.answers = answers
        #: The option that reads the file as votes, if it seems to hold some.
        self.vote_option = vote_option or {}


def count(number: int, noun: str, plural: str | None = None) -> str:
    """Spell a number with its noun, as in "1,200 documents"."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def some(values: Iterable[object], most: int = 5) -> str:
    """Quote the first few values, and count the rest."""
    values = list(values)
    shown = ", ".join(quoted(value)[:80] for value in values[:most])
    return shown + (f" and {len(values) - most:,} more" if len(values) > most else "")


def shortened(text: str, most: int) -> str:
    """Return a text of at most so many characters, with an ellipsis if it was cut."""
    return text if len(text) <= most else f"{text[: most - 1]}…"


def quoted(value: object) -> str:
    """Put a text in quotes. Unlike `repr`, leave its letters as they are spelled."""
    if not isinstance(value, str):
        return repr(value)
    mark = '"' if "'" in value and '"' not in value else "'"
    return f"{mark}{printable(value)}{mark}"


def sentence(words: str) -> str:
    """Add a capital and a full stop, and leave the other letters as they are."""
    return f"{words[:1].upper()}{words[1:]}."


def printable(text: str) -> str:
    """Keep users' text from breaking a line or steering the terminal."""
    if text.isprintable():
        return text
    return "".join(
        c if c.isprintable() or c in _SPELLING else repr(c)[1:-1] for c in text
    )


def unknown(what: str, value: object, options: Collection[str]) -> ValueError:
    """Build the error for a value that is not among the options."""
    nearest = difflib.get_close_matches(str(value), options, n=1, cutoff=0.5)
    hint = f" Did you mean {quoted(nearest[0])}?" if nearest else ""
    choices = f"Choose from {some(options, 12)}." if options else "There are none."
    return ValueError(f"Unknown {what} {quoted(value)}.{hint} {choices}")


def check_option(what: str, value: object, options: Collection[str]) -> None:
    """Refuse a value that is not among the options."""
    if not isinstance(value, str) or value not in options:
        raise unknown(what, value, options)


def check_integer(name: str, value: object, low: int, high: int | None = None) -> int:
    """Return a whole number from `low` to `high`, and refuse anything else."""
    if isinstance(value, Integral) and not isinstance(value, bool):
        number = int(value)
        if number >= low and (high is None or number <= high):
            return number
    span = f"of at least {low:,}" if high is None else f"from {low:,} to {high:,}"
    raise ValueError(f"{name} must be a whole number {span}, not {value!r}.")


def check_limit(what: str, size: int, limit: int, remedy: str) -> None:
    """Refuse input past a stated limit."""
    if size > limit:
        raise ValueError(f"{size:,} {what} exceed the limit of {limit:,}. {remedy}")


def check_size(n: int) -> None:
    """Refuse too many documents."""
    check_limit("documents", n, MAX_DOCUMENTS, "Take a sample, or work in parts.")


def check_memory(what: str, size: float, remedy: str) -> None:
    """Refuse work of `size` bytes before it starts, if it cannot fit."""
    free = psutil.virtual_memory().available
    # JupyterHub and Binder state a container's allowance here; psutil sees the host.
    if (allowance := os.environ.get("MEM_LIMIT", "")).isdigit():
        free = min(free, max(int(allowance) - _memory_in_use(), 0))
    if size > free:
        raise ValueError(
            f"{what} would need about {size / 1e9:,.1f} GB of memory, "
            f"and {free / 1e9:,.1f} GB is free. {remedy}"
        )


def _memory_in_use() -> int:
    """Add up the Jupyter server and all its kernels, which share one allowance."""
    top = psutil.Process()
    server = os.environ.get("JPY_PARENT_PID")
    top = next((parent for parent in top.parents() if str(parent.pid) == server), top)
    used = 0
    for process in [top, *top.children(recursive=True)]:
        with suppress(psutil.Error):  # It has ended meanwhile.
            used += process.memory_info().rss
    return used
