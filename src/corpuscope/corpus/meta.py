"""The columns that have no role, with the types that their cells stand for."""

from collections.abc import Collection
from contextlib import suppress

import pandas as pd

from corpuscope.files.cells import is_blank
from corpuscope.files.names import distinct
from corpuscope.files.table import Table

# A leading zero or plus marks a code, such as a postcode, and so does great length.
_WHOLE = r"-?(0|[1-9]\d{0,17})"
_NUMBER = rf"{_WHOLE}(\.\d+)?([eE][+-]?\d+)?"
_DATE = r"\d{4}-\d\d-\d\d([T ].*)?"


def other_columns(table: Table, used: Collection[int]) -> pd.DataFrame:
    """Return the columns that are not `used`, with a row for each of the table's."""
    others = {}
    for column, header in enumerate(distinct(table.frame.columns)):
        cells = table.frame.iloc[:, column].reset_index(drop=True)
        padding = not table.frame.columns[column] and all(map(is_blank, cells))
        if column not in used and not padding:
            others[header] = _typed(cells, table)
    return pd.DataFrame(others, pd.RangeIndex(len(table.frame)))


def _typed(cells: pd.Series, table: Table) -> pd.Series:
    if isinstance(cells.dtype, pd.ArrowDtype):
        arrow = cells.array.__arrow_array__()
        # NumPy would turn whole numbers with gaps into floats, and round long ones.
        return (
            cells if cells.hasnans and cells.dtype.kind in "iu" else arrow.to_pandas()
        )
    if cells.dtype != object or table.path is None:
        return cells
    cells = cells.mask(cells.map(is_blank), None)
    if (
        table.untyped
        and (parsed := _parsed(cells.dropna().astype(str).str.strip())) is not None
    ):
        cells = parsed.astype(object).reindex(cells.index)
    if cells.hasnans and pd.api.types.infer_dtype(cells) in ("integer", "boolean"):
        with suppress(OverflowError, TypeError):  # pandas has no type so long.
            return pd.Series(pd.array(cells.where(cells.notna(), None).tolist()))
    return cells.infer_objects()


def _parsed(texts: pd.Series) -> pd.Series | None:
    """Read texts as numbers, truth values or ISO dates, if all of them are such."""
    if texts.str.fullmatch(_NUMBER).all():
        return pd.to_numeric(texts)
    if (lower := texts.str.lower()).isin(["true", "false"]).all():
        return lower == "true"
    if texts.str.fullmatch(_DATE).all():
        zoned = bool(texts.str.contains(r":\d\d(?:\.\d+)?(?:Z|[+-]\d)").any())
        dates = pd.to_datetime(texts, format="ISO8601", errors="coerce", utc=zoned)
        return None if dates.hasnans else dates
    return None
