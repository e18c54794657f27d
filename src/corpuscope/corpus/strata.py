"""The documents in groups, by one of the source's other columns."""

import warnings
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pandas.api import types
from pandas.tseries.api import guess_datetime_format

from corpuscope.corpus.corpus import Corpus
from corpuscope.files.cells import flat, is_blank, key_of
from corpuscope.utils.checks import unknown
from corpuscope.utils.typing import Ints

BLANK = "(blank)"
_MOST_NUMBERS = 12  # A measure with more values than this is cut into ranges.
_RANGES = 5
_MOST_GUESSED = 20  # Cells from which the spelling of dates is guessed.
# Spreadsheets save dates so too, and pandas guesses none of these.
_SHORT_DAYS = ("%d/%m/%y", "%m/%d/%y", "%d.%m.%y", "%d-%b-%y")
_MONTHS = ("%b-%y", "%b %Y", "%B %Y")
_UNGUESSED = {*_SHORT_DAYS, *(f"{day} %H:%M" for day in _SHORT_DAYS), *_MONTHS}
_SHOWN_LENGTH = 60  # Of a cell, beside a document.


class Strata(NamedTuple):
    """The groups of one column."""

    column: str
    values: tuple[Any, ...]
    #: For each document, a position in `values`.
    codes: Ints
    #: Whether they are months or ranges, whose order means something.
    is_ordered: bool

    def rows(self, code: int) -> Ints:
        """Return the documents of one group."""
        return np.flatnonzero(self.codes == code)


def column_named(corpus: Corpus, name: object) -> str:
    """Spell a column of `meta` as the source does, and refuse an unknown one."""
    columns = [str(column) for column in corpus.meta.columns]
    if name in columns:
        return str(name)
    if alike := [column for column in columns if key_of(column) == key_of(name)]:
        return alike[0]
    raise unknown("column", name, columns)


def strata_of(corpus: Corpus, name: object) -> Strata:
    """Group dates by month, measures by range, and anything else by its spelling."""
    column = column_named(corpus, name)
    cells = corpus.meta[column].reset_index(drop=True)
    filled = cells[~cells.astype(object).map(is_blank).astype(bool)]
    is_ordered = True
    if (months := _months(filled, column)) is not None:
        codes, values = pd.factorize(months, sort=True)
    elif _is_measure(filled):
        codes, values = _ranges(filled.astype(float))
    else:
        codes, values = _spellings(filled)
        is_ordered = False
    every = np.full(len(cells), len(values))
    every[filled.index] = codes
    blank = [BLANK] if len(filled) < len(cells) else []
    return Strata(column, (*values, *blank), every, is_ordered)


def spelled_cell(cell: Any) -> str:
    """Spell a cell of `meta` for a list or a line."""
    if isinstance(cell, pd.Timestamp):
        return str(cell).removesuffix(" 00:00:00")
    return " ".join(flat(cell).split())[:_SHOWN_LENGTH]


def columns_of(corpus: Corpus, row: int) -> str:
    """List what a document has in the other columns."""
    cells = {name: spelled_cell(own.iloc[row]) for name, own in corpus.meta.items()}
    return "; ".join(f"{name}: {cell}" for name, cell in cells.items() if cell)


def _months(cells: pd.Series, column: str) -> pd.Series | None:
    """Return each cell's month, if all are dates."""
    kind = types.infer_dtype(cells.astype(object)) if len(cells) else "empty"
    if kind in ("datetime", "date", "period"):
        return cells.map(lambda date: f"{date.year:04}-{date.month:02}")
    if kind != "string":
        return None
    texts = cells.astype(str).str.strip()
    readings = [
        dates.dt.strftime("%Y-%m")
        for spelling in _date_spellings(texts)
        if not (dates := _dates(texts, spelling)).hasnans
    ]
    if not all(months.equals(readings[0]) for months in readings):
        raise ValueError(
            f"The dates in {column!r}, such as {texts.iloc[0]!r}, may have the day or "
            "the month first. Write them as year-month-day."
        )
    return readings[0] if readings else None


def _date_spellings(texts: pd.Series) -> list[str]:
    """Return the spellings that the first cells all fit."""
    first = texts.iloc[:_MOST_GUESSED]
    spellings = _guesses(first) | _UNGUESSED
    return [spelling for spelling in spellings if not _dates(first, spelling).hasnans]


def _guesses(texts: pd.Series) -> set[str]:
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        guesses = {
            guess_datetime_format(text, dayfirst=dayfirst) or ""
            for text in texts
            for dayfirst in (False, True)
        }
    # Nobody writes year-day-month. A bare year, or a run of digits, may be a code.
    return {
        guess
        for guess in guesses
        if "%Y" in guess
        and any(month in guess for month in ("%m", "%b", "%B"))
        and not (guess.startswith("%Y") and guess[3:5] == "%d")
        and not guess.replace("%", "").isalpha()
    }


def _dates(texts: pd.Series, spelling: str) -> pd.Series:
    return pd.to_datetime(texts, format=spelling, errors="coerce", utc=True)


def _is_measure(cells: pd.Series) -> bool:
    """Tell measures from numbers that name something, such as an annotator."""
    if not types.is_numeric_dtype(cells) or types.is_bool_dtype(cells):
        return False
    n_values = cells.nunique()
    is_whole = bool((cells % 1 == 0).all())
    return n_values > _MOST_NUMBERS and (not is_whole or n_values > len(cells) / 2)


def _ranges(numbers: pd.Series) -> tuple[Ints, list[str]]:
    fifths = (numbers.rank(method="min") - 1) * _RANGES // len(numbers)
    codes, _ = pd.factorize(fifths, sort=True)
    ends = numbers.groupby(codes).agg(["min", "max"]).to_numpy()
    return codes, [f"{low:.10g} to {high:.10g}" for low, high in ends]


def _spellings(cells: pd.Series) -> tuple[Ints, list[Any]]:
    """Join what differs only in case or space, under its most frequent spelling."""
    if types.is_numeric_dtype(cells):
        codes, numbers = pd.factorize(cells, sort=True)
        return codes, numbers.tolist()
    texts = cells.astype(object).map(lambda cell: flat(cell).strip())
    usual: dict[str, str] = {}
    by_use = texts.value_counts().index
    meant = {text: usual.setdefault(key_of(text), text) for text in by_use}
    codes, names = pd.factorize(texts.map(meant), sort=True)
    return codes, names.tolist()
