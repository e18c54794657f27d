"""Right-to-left words within an English sentence that a browser shows."""

import re

_SCRIPTS = "\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
#: A name in quotes, or else words up to the next punctuation of the English sentence.
#: `bidi.js` has the same, for the sentences that a script draws.
_RUN = re.compile(
    rf"""(?<=['"])[{_SCRIPTS}][^'"\n]*(?=['"])|"""
    rf"[{_SCRIPTS}](?:[{_SCRIPTS} \d_./&\u200c\u200d-]*[{_SCRIPTS}])?(?:[ _-]?\d+)?"
)


def direction_of(text: str) -> str:
    """Return HTML's `dir` for a user's text. "auto" goes by its first word alone."""
    return "rtl" if 2 * sum(map(len, _RUN.findall(text))) > len(text) else "auto"


def embedded(text: str) -> str:
    """Give a user's text, within a sentence, the direction of most of its letters."""
    return f"\u2067{text}\u2069" if direction_of(text) == "rtl" else text


def isolated(sentence: str) -> str:
    """Isolate right-to-left words, so that they keep their places in the sentence."""
    return _RUN.sub("\u2067\\g<0>\u2069", sentence)
