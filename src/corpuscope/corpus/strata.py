"""The documents in groups, by one of the source's other columns."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pandas.api import types

from corpuscope.corpus.corpus import Corpus
from corpuscope.corpus.scales import measures_in, months_in
from corpuscope.files.cells import flat, is_blank, key_of
from corpuscope.utils.checks import unknown
from corpuscope.utils.typing import Ints

BLANK = "(blank)"
_RANGES = 5  # Into which a measure is cut.
_RANGE_DIGITS = 3  # Of the narrowest range's width. More would only clutter its name.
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
    steps = _steps(filled, column)
    others = filled.drop(steps.index)
    other_codes, names = _spellings(others)
    values = [*steps.cat.categories, *names]
    codes = np.full(len(cells), len(values))
    codes[steps.index] = steps.cat.codes
    codes[others.index] = len(steps.cat.categories) + other_codes
    blank = [BLANK] if len(filled) < len(cells) else []
    return Strata(column, (*values, *blank), codes, not steps.empty)


def spelled_cell(cell: Any) -> str:
    """Spell a cell of `meta` for a list or a line."""
    if isinstance(cell, pd.Timestamp):
        return str(cell).removesuffix(" 00:00:00")
    return " ".join(flat(cell).split())[:_SHOWN_LENGTH]


def columns_of(corpus: Corpus, row: int) -> str:
    """List what a document has in the other columns."""
    cells = {name: spelled_cell(own.iloc[row]) for name, own in corpus.meta.items()}
    return "; ".join(f"{name}: {cell}" for name, cell in cells.items() if cell)


def _steps(cells: pd.Series, column: str) -> pd.Series:
    """Return the month or the range of the cells that have one, as categories."""
    if (months := months_in(cells, column)) is not None:
        return months.astype("category")
    if (numbers := measures_in(cells, column)) is not None:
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
