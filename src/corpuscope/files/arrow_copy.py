"""Writing Parquet and Arrow: a copy that keeps types and metadata, or a new file."""

from dataclasses import dataclass
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from corpuscope.files.cells import flat, is_list, is_missing
from corpuscope.files.names import distinct
from corpuscope.files.raw import ARROW_FILES, PARQUET_FILES
from corpuscope.files.table import Edits, Writing
from corpuscope.files.tools import huggingface
from corpuscope.files.tools.pandas_metadata import (
    with_stored_range,
    without_pandas_type,
)

_MISFIT = (pa.ArrowException, OverflowError, TypeError, ValueError)


@dataclass(frozen=True)
class ArrowTable:
    """An Arrow table with its types and metadata. A row is known by its position."""

    content: Any
    stream: bool

    def fits(self, suffix: str) -> bool:
        """Tell whether the ending is Parquet's or Arrow's."""
        return suffix in ARROW_FILES

    def copy(self, edits: Edits, writing: Writing) -> bytes:
        """Change the edited cells, and keep each column's type if it can hold them."""
        content = self.content
        rows = list(edits.arranged(range(content.num_rows)))
        moved = rows != list(range(content.num_rows))
        if moved or edits.added:
            content = with_stored_range(content)
        metadata = huggingface.with_new_classes(
            content.schema.metadata or {}, content.column_names, edits
        )
        content = content.replace_schema_metadata(metadata or None)
        for header in edits.added.values():
            content = content.append_column(header, pa.nulls(content.num_rows))
        for column, changes in sorted(edits.by_column.items()):
            content = _with_cells(content, column, changes, writing.notes)
        if moved:
            content = content.take(pa.array(rows, pa.int64()))
        return _spell(content, writing.suffix, self.stream)


def write_arrow(frame: pd.DataFrame, writing: Writing) -> bytes:
    """Write a new Parquet or Arrow file."""
    arrays = [_array(cells) for _, cells in frame.items()]
    return _spell(pa.table(arrays, distinct(frame.columns)), writing.suffix, False)


def _spell(content: Any, suffix: str, stream: bool) -> bytes:
    file = pa.BufferOutputStream()
    if suffix in PARQUET_FILES:
        pq.write_table(content, file)
    else:
        begin = pa.ipc.new_stream if stream and suffix == ".arrow" else pa.ipc.new_file
        with begin(file, content.schema) as writer:
            writer.write_table(content.unify_dictionaries())
    return bytes(file.getvalue())


def _array(cells: Any) -> Any:
    try:
        return pa.array(cells, from_pandas=True)
    except _MISFIT:
        # A column has one type, and text can hold any cell.
        return pa.array([None if is_missing(cell) else flat(cell) for cell in cells])


def _with_cells(
    content: Any, column: int, changes: dict[int, Any], notes: list[str]
) -> Any:
    field = content.field(column)
    old = content.column(column)
    cells = old.to_pylist()
    for row, value in changes.items():
        cells[row] = value
    try:
        new = _like(old, cells)
    except _MISFIT:
        new = _array([_as_texts(cell, old.type) for cell in cells])
        content = without_pandas_type(content, field.name)
        notes.append(
            f"The column {field.name!r} is now {new.type}, since {old.type} cannot "
            "hold the new labels."
        )
    nullable = field.nullable or new.null_count > 0
    field = field.with_type(new.type).with_nullable(nullable)
    if pa.types.is_dictionary(new.type):
        # polars lists an Enum's values here, and would read any other as null.
        known = old.combine_chunks().dictionary
        field = field if len(new.dictionary) == len(known) else field.remove_metadata()
    return content.set_column(column, field, new)


def _like(old: Any, cells: list[Any]) -> Any:
    """Return cells in the type of a column, or raise one of `_MISFIT`."""
    kind = old.type
    nested = pa.types.is_nested(kind)
    if pa.types.is_null(kind.value_type if nested else kind):  # It was all blank.
        return _array(cells)
    if not pa.types.is_dictionary(kind):
        if not nested:
            cells = [flat(cell) if is_list(cell) else cell for cell in cells]
        return pa.array(cells).cast(kind)
    known = old.combine_chunks().dictionary.to_pylist()
    values = list(dict.fromkeys([*known, *(c for c in cells if c is not None)]))
    code = {value: number for number, value in enumerate(values)}
    return pa.DictionaryArray.from_arrays(
        pa.array(map(code.get, cells), kind.index_type),
        pa.array(values, kind.value_type),
        ordered=kind.ordered,
    )


def _as_texts(cell: Any, kind: Any) -> Any:
    if cell is None:
        return None
    return [flat(part) for part in cell] if pa.types.is_nested(kind) else flat(cell)
