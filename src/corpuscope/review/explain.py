"""Finding documents by their words, and showing which words matter."""

import numpy as np

from corpuscope.corpus.corpus import Corpus
from corpuscope.utils.typing import Ints

PAGE = 12_000
# A tint stands out only if most words have none. So it goes to a fifth of a
# document's terms, within these limits, and to none that is weak beside the strongest.
_TINTED_SHARE = 0.2
_FEWEST_TINTED = 3
_MOST_TINTED = 8
_WEAKEST_TINTED = 0.2


def matching(corpus: Corpus, query: str, rows: Ints) -> Ints:
    """Return the rows with the query's words in any form, or that id or title."""
    wanted = query.strip().casefold()
    fitted, hit = corpus.preprocessor, np.zeros(len(rows), dtype=bool)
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


def page_of(text: str, page: int) -> str:
    """Return one page of a long text, cut between words."""

    def cut(at: int) -> int:
        return at if at == 0 or (space := text.find(" ", at, at + 100)) < 0 else space

    return text[cut(page * PAGE) : cut((page + 1) * PAGE)]


def tinted(
    corpus: Corpus, text: str, pulls: dict[int, float]
) -> list[tuple[str, float]]:
    """Cut a text into pieces. The few telling terms have their pull, from -1 to 1."""
    telling = _telling(pulls)
    if corpus.preprocessor is None or not telling:
        return [(text, 0.0)]
    pieces, at = [], 0
    for start, end, term in corpus.preprocessor._locate(text):
        if term in telling:
            start = max(start, at)  # Character n-grams overlap.
            pieces += [(text[at:start], 0.0), (text[start:end], telling[term])]
            at = end
    return [*pieces, (text[at:], 0.0)]


def _telling(pulls: dict[int, float]) -> dict[int, float]:
    """Keep the strongest pulls, as shares of the very strongest."""
    if not (strongest := max(map(abs, pulls.values()), default=0)):
        return {}
    number = int(np.clip(_TINTED_SHARE * len(pulls), _FEWEST_TINTED, _MOST_TINTED))
    terms = sorted(pulls, key=lambda term: -abs(pulls[term]))[:number]
    shares = {term: round(pulls[term] / strongest, 2) for term in terms}
    return {t: share for t, share in shares.items() if abs(share) >= _WEAKEST_TINTED}
