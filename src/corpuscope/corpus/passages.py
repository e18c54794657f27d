"""Searching documents by their words, and cutting texts into highlighted pieces."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import TypeAlias

import numpy as np

from corpuscope.corpus.indexed import IndexedCorpus
from corpuscope.utils.typing import Ints

#: A text in parts, each with its pull: from -1, against the label, to 1, for it.
#: Most parts have 0, and are not highlighted.
Pieces: TypeAlias = list[tuple[str, float]]

_PAGE = 12_000  # Characters. More would slow the page down.
_LONGEST_WORD = 100
_WORD = re.compile(r"\s*(?:\w+|\S)")  # With the space before it.
# A tint stands out only if most words have none. So it goes to a fifth of a
# document's terms, within these limits, and to none that is weak beside the strongest.
_TINTED_SHARE = 0.2
_FEWEST_TINTED = 3
_MOST_TINTED = 8
_WEAKEST_TINTED = 0.2


def matching(corpus: IndexedCorpus, query: str, rows: Ints) -> Ints:
    """Return the rows with the query's words in any form, or that id or title."""
    wanted = query.strip().casefold()
    fitted = corpus.preprocessor
    hit = np.zeros(len(rows), dtype=bool)
    terms = [] if fitted is None else fitted.transform([query]).indices
    if len(terms) >= len(wanted.split()) and wanted.replace(" ", "").isalpha():
        hit = np.diff(corpus.counts[rows][:, terms].indptr) == len(terms)
        fields = [corpus.titles]
    else:  # Numbers, stop words and unknown words are not counted, so read the texts.
        fields = [corpus.titles, corpus.texts]
    for at, row in enumerate(rows.tolist()):
        hit[at] = (
            hit[at]
            or wanted == str(corpus.ids[row]).casefold()
            or any(wanted in field[row].casefold() for field in fields)
        )
    return rows[hit]


def count_pages(text: str) -> int:
    """Return how many pages a text has: at least one."""
    return max(1, -(-len(text) // _PAGE))


def page_of(text: str, page: int) -> str:
    """Return one page of a long text, cut between words."""

    def cut(at: int) -> int:
        space = text.find(" ", at, at + _LONGEST_WORD)
        return at if at == 0 or space < 0 else space

    return text[cut(page * _PAGE) : cut((page + 1) * _PAGE)]


def tinted(corpus: IndexedCorpus, text: str, pulls: dict[int, float]) -> Pieces:
    """Cut a text into pieces. The few telling terms have their pull, from -1 to 1."""
    return _pieces(corpus, text, _telling(pulls))


def named(corpus: IndexedCorpus, text: str, terms: Sequence[int]) -> Pieces:
    """Cut a text into pieces, of which exactly the given terms have a pull of -1."""
    # A positive pull would say that these words support the label.
    return _pieces(corpus, text, dict.fromkeys(terms, -1.0))


def differing(first: str, second: str) -> list[Pieces]:
    """Cut two texts into pieces. Words that the other lacks there have a pull of -1."""
    words = [_WORD.findall(text) for text in (first, second)]
    left, right = ([word.strip() for word in side] for side in words)
    sides: list[Pieces] = [[], []]
    for tag, *ends in SequenceMatcher(None, left, right).get_opcodes():
        pull = 0.0 if tag == "equal" else -1.0
        for side, own, (start, end) in zip(
            sides, words, (ends[:2], ends[2:]), strict=True
        ):
            passage = "".join(own[start:end])
            space = passage.removesuffix(passage.lstrip())
            side += [(space, 0.0), (passage.lstrip(), pull if passage else 0.0)]
    return sides


def _pieces(corpus: IndexedCorpus, text: str, pulls: dict[int, float]) -> Pieces:
    if not pulls:
        return [(text, 0.0)]
    pieces = []
    at = 0
    for start, end, term in corpus.locate(text):
        if term in pulls:
            start = max(start, at)  # Character n-grams overlap.
            pieces += [(text[at:start], 0.0), (text[start:end], pulls[term])]
            at = end
    return [*pieces, (text[at:], 0.0)]


def _telling(pulls: dict[int, float]) -> dict[int, float]:
    """Keep the terms with the strongest pulls, scaled so that the largest is 1."""
    if not (strongest := max(map(abs, pulls.values()), default=0)):
        return {}
    number = int(np.clip(_TINTED_SHARE * len(pulls), _FEWEST_TINTED, _MOST_TINTED))
    terms = sorted(pulls, key=lambda term: -abs(pulls[term]))[:number]
    shares = {term: round(pulls[term] / strongest, 2) for term in terms}
    return {t: share for t, share in shares.items() if abs(share) >= _WEAKEST_TINTED}
