"""The documents in groups by another column: by month, by range or by value."""

import re
import warnings
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pandas.api import types
from pandas.tseries.api import guess_datetime_format

from corpuscope.corpus.indexed import IndexedCorpus
from corpuscope.files.cells import flat, is_blank, key_of
from corpuscope.utils.checks import unknown
from corpuscope.utils.typing import Ints

BLANK = "(blank)"
_RANGES = 5  # Into which a measure is cut.
_RANGE_DIGITS = 3  # Significant digits in the narrowest range's width, for its name.
_SHOWN_LENGTH = 60  # Of a cell, beside a document.
_MOST_NUMBERS = 12  # A column with more values than this may be a measure.
_MOST_GUESSED = 20  # Cells from which the spelling of dates is guessed.
_LEAST_READ = 0.5  # The share of cells that must parse. Others may say "n/a".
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


class Strata(NamedTuple):
    """The groups of one column."""

    column: str
    values: tuple[Any, ...]
    #: For each document, a position in `values`.
    codes: Ints
    #: How many of the first are months or ranges, whose order means something.
    n_ordered: int

    def rows(self, code: int) -> Ints:
        """Return the documents of one group."""
        return np.flatnonzero(self.codes == code)


def column_named(corpus: IndexedCorpus, name: object) -> str:
    """Spell a column of `meta` as the source does, and refuse an unknown one."""
    columns = [str(column) for column in corpus.meta.columns]
    if name in columns:
        return str(name)
    if alike := [column for column in columns if key_of(column) == key_of(name)]:
        return alike[0]
    raise unknown("column", name, columns)


def strata_of(corpus: IndexedCorpus, name: object) -> Strata:
    """Group dates by month, measures by range, and anything else by its spelling."""
    column = column_named(corpus, name)
    cells = corpus.meta[column].reset_index(drop=True)
    filled = cells[~cells.astype(object).map(is_blank).astype(bool)]
    steps = _steps(filled, column)
    others = filled.drop(steps.index)
    other_codes, names = _spellings(others)
    values = [*steps.cat.categories, *names]
    codes = np.full(len(cells), len(values))
    codes[steps.index] = steps.cat.codes
    codes[others.index] = len(steps.cat.categories) + other_codes
    blank = [BLANK] if len(filled) < len(cells) else []
    return Strata(column, (*values, *blank), codes, len(steps.cat.categories))


def spelled_cell(cell: Any) -> str:
    """Spell a cell of `meta` for a list or a line."""
    if isinstance(cell, pd.Timestamp):
        return str(cell).removesuffix(" 00:00:00")
    return " ".join(flat(cell).split())[:_SHOWN_LENGTH]


def columns_of(corpus: IndexedCorpus, row: int) -> str:
    """List what a document has in the other columns."""
    cells = {name: spelled_cell(own.iloc[row]) for name, own in corpus.meta.items()}
    return "; ".join(f"{name}: {cell}" for name, cell in cells.items() if cell)


def _steps(cells: pd.Series, column: str) -> pd.Series:
    """Return the month or the range of the cells that have one, as categories."""
    if (months := _months_in(cells, column)) is not None:
        return months.astype("category")
    if (numbers := _measures_in(cells, column)) is not None:
        return _ranges(numbers)
    return cells.iloc[:0].astype(object).astype("category")


def _ranges(numbers: pd.Series) -> pd.Series:
    fifths = (numbers.rank(method="min") - 1) * _RANGES // len(numbers)
    ends = numbers.groupby(fifths).agg(["min", "max"]).to_numpy()
    narrowest = np.diff(np.unique([*ends[:, 0], numbers.max()])).min()
    decimals = max(_RANGE_DIGITS - int(np.ceil(np.log10(narrowest))), 0)
    spelled = partial(np.format_float_positional, precision=decimals, trim="-")
    names = [f"{spelled(low)} to {spelled(high)}" for low, high in ends]
    return fifths.astype("category").cat.rename_categories(names)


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


def _months_in(cells: pd.Series, column: str) -> pd.Series | None:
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


def _measures_in(cells: pd.Series, column: str) -> pd.Series | None:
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
