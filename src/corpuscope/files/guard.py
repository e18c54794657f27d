"""Keeping a spreadsheet from running the text in a CSV file.

A spreadsheet takes a cell that starts with = + - or @ for a formula, unless an
apostrophe comes first.
"""

import re

_OPENING = re.compile(r"'*[=+\-@\t\r].", re.DOTALL)
_NUMBER = re.compile(r"[+-][\d.,]+(e[+-]?\d+)?%?", re.IGNORECASE)

_SIGN = re.compile(r"[\t\r\n]*([=+\-@]).", re.DOTALL)
_CELL = r"\$?[a-z]{1,3}\$?\d+"
_EFFECT = re.compile(
    rf"""
      [-+*/^&=<>(,;@]\s*[a-z_][\w.]*\(           # A call: @SUM(
    | [a-z]\s*\(\s*(?:"|{_CELL}|[a-z][\w.]*\()   # One behind a word, unlike bag(s)
    | ^[-+@\s\d.*/^&(]+{_CELL}\s*(?:$|[-+*/^&=<>:)])  # A reference: +A1
    | [\w'\]]!{_CELL}\b                          # One to another sheet or file
    | \|\s*(?:'[^']*'|"[^"]*"|[^\s!|]+)![\w'"]   # A program: cmd|'/c calc'!A0
    """,
    re.IGNORECASE | re.VERBOSE,
)


def could_run(text: str) -> bool:
    """Tell a formula from a text that only opens like one, such as "@united hello"."""
    sign = _SIGN.match(text)
    return sign is not None and (sign[1] == "=" or _EFFECT.search(text) is not None)


def guard(text: str) -> str:
    """Put an apostrophe before any text that opens like a formula."""
    opens = _OPENING.match(text) and not _NUMBER.fullmatch(text)
    return f"'{text}" if opens or could_run(text) else text


def unguard(text: str) -> str:
    """Take off an apostrophe that `guard` would have put there."""
    return text[1:] if text.startswith("'") and guard(text[1:]) == text else text
