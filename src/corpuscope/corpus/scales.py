"""Reading a column's cells as dates or as measures, however a file spells them."""

import re
import warnings

import numpy as np
import pandas as pd
from pandas.api import types
from pandas.tseries.api import guess_datetime_format

_MOST_NUMBERS = 12  # A column with more values than this may be a measure.
_MOST_GUESSED = 20  # Cells from which the spelling of dates is guessed.
_LEAST_READ = 0.5  # Of the cells. The others may say "n/a", or "unknown".
# Spreadsheets save dates so too, and pandas guesses none of these.
_SHORT_DAYS = ("%d/%m/%y", "%m/%d/%y", "%d.%m.%y", "%d-%b-%y")
_MONTHS = ("%b-%y", "%b %Y", "%B %Y")
_UNGUESSED = {*_SHORT_DAYS, *(f"{day} %H:%M" for day in _SHORT_DAYS), *_MONTHS}
# A header that ends in one of these says that its numbers name someone or something.
_NAMING = re.compile(
    r"(?:^|[\W_]|(?-i:(?=[A-Z][a-z])|(?<=[a-z])(?=[A-Z])))"
    r"(?:id|code|annotator|labell?er|coder|rater|reviewer|worker|agent|user)\W*$",
    re.IGNORECASE,
)
# Before exactly three digits, a comma might as well set off thousands.
_DECIMAL_COMMA = r"\d,(?:\d{1,2}|\d{4,})$"


def months_in(cells: pd.Series, column: str) -> pd.Series | None:
    """Return the month of each cell that is a date, if most are."""
    cells = cells.astype(object)
    kind = types.infer_dtype(cells)
    if kind in ("datetime", "date", "period"):
        return cells.map(lambda date: f"{date.year:04}-{date.month:02}")
    if kind not in ("string", "mixed"):
        return None
    texts = cells.astype(str).str.strip()
    readings = [_dates(texts, spelling) for spelling in _date_spellings(texts)]
    n_read = max(map(len, readings), default=0)
    if n_read <= _LEAST_READ * len(cells):
        return None
    best = [dates.dt.strftime("%Y-%m") for dates in readings if len(dates) == n_read]
    if not all(months.equals(best[0]) for months in best):
        raise ValueError(
            f"The dates in {column!r}, such as {texts[best[0].index[0]]!r}, may have "
            "the day or the month first. Write them as year-month-day."
        )
    return best[0]


def measures_in(cells: pd.Series, column: str) -> pd.Series | None:
    """Return the cells that are numbers, if most are and they do not name something."""
    if isinstance(cells.dtype, pd.CategoricalDtype) or _NAMING.search(column):
        return None
    numbers = _numbers(cells)
    numbers = numbers[np.isfinite(numbers)]
    if numbers.nunique() <= _MOST_NUMBERS or len(numbers) <= _LEAST_READ * len(cells):
        return None
    return numbers


def _numbers(cells: pd.Series) -> pd.Series:
    if types.is_numeric_dtype(cells):
        return cells.astype(float)
    texts = cells.astype(str).str.normalize("NFKC").str.strip()
    if texts.str.contains(_DECIMAL_COMMA).any():
        texts = texts.str.replace(",", ".")
    return pd.to_numeric(texts, errors="coerce").astype(float)


def _date_spellings(texts: pd.Series) -> list[str]:
    """Return the spellings that some of the first cells fit."""
    first = texts.iloc[:_MOST_GUESSED]
    spellings = _guesses(first) | _UNGUESSED
    return [spelling for spelling in spellings if len(_dates(first, spelling))]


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
    """Return the dates of the texts that fit a spelling."""
    return pd.to_datetime(texts, format=spelling, errors="coerce", utc=True).dropna()
