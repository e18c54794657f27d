"""The findings as a table to hand on, with each document's text and columns."""

import pandas as pd

from corpuscope.corpus.corpus import Corpus
from corpuscope.files.names import distinct

# A workbook's cell holds 32,767 units of UTF-16, and an emoji takes two.
_LONGEST_TEXT = 16_000
_CUT = " […]"


def sheet_of(issues: pd.DataFrame, corpus: Corpus) -> pd.DataFrame:
    """Add the title and the text, as far as there are any, and the other columns."""
    rows = corpus.rows_of(issues.id.tolist())
    own = {
        name: [_shortened(texts[row]) for row in rows]
        for name, texts in (("title", corpus.titles), ("text", corpus.texts))
        if any(texts)
    }
    parts = issues, pd.DataFrame(own), corpus.meta.iloc[rows]
    sheet = pd.concat([part.reset_index(drop=True) for part in parts], axis=1)
    return sheet.set_axis(distinct(sheet.columns), axis=1)


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_TEXT else text[:_LONGEST_TEXT] + _CUT
