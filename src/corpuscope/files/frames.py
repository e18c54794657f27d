"""Tables that are in memory already: pandas, polars, Arrow and Hugging Face."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from corpuscope.files.parts import join_tables
from corpuscope.files.table import Table
from corpuscope.files.tools import adapt, huggingface


def from_object(source: Any) -> Table:
    """Take a frame or a data set, or several of them by the names of their splits."""
    if not isinstance(source, Mapping) or not source:
        return adapt(_from_one(source))
    tables = {str(name): adapt(_from_one(part)) for name, part in source.items()}
    return join_tables({f"{name}.parquet": t for name, t in tables.items()})


def _from_one(source: Any) -> Table:
    if isinstance(source, pd.DataFrame):
        return from_pandas(source)
    import pyarrow

    from corpuscope.files.arrow import from_arrow

    if huggingface.is_dataset(source):
        return from_arrow(source.with_format("arrow")[:])
    if hasattr(source, "to_arrow"):
        return from_arrow(source.to_arrow())
    if hasattr(source, "__arrow_c_stream__"):
        return from_arrow(pyarrow.table(source))
    raise TypeError(
        "Expected a pandas or polars frame, an Arrow table or a Hugging Face Dataset, "
        f"not a {type(source).__name__}."
    )


def from_pandas(frame: pd.DataFrame, keep_index: bool = False) -> Table:
    """Copy a frame. An index with a name becomes a column."""
    if keep_index and frame.index.names == [None]:
        numbered = list(map(str, frame.index)) == list(map(str, range(len(frame))))
        frame = frame.rename_axis(None if numbered else "index")
    named = any(name not in (None, *frame.columns) for name in frame.index.names)
    return Table(frame.reset_index(drop=not named).copy())
