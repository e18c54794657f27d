"""Parquet files, Arrow files and Arrow tables. A copy keeps types and metadata."""

import json
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from corpuscope.files.cells import flat, is_list, is_missing
from corpuscope.files.names import distinct
from corpuscope.files.raw import check_room, suffix_of
from corpuscope.files.table import Edits, Reading, Table, Writing
from corpuscope.files.tools import huggingface
from corpuscope.utils.checks import check_size

_PARQUET_FILES = (".parquet", ".pq")
_ARROW_FILES = (".arrow", ".feather")
#: What pandas calls an index that has no name.
_UNNAMED_INDEX = "__index_level_0__"
_MISFIT = (pa.ArrowException, OverflowError, TypeError, ValueError)


def read(content: bytes, path: Path, reading: Reading) -> Table:
    """Read Parquet, an Arrow file or an Arrow stream, as its first bytes say."""
    try:
        if content.startswith(b"PAR1"):
            file = pq.ParquetFile(pa.BufferReader(content))
            check_size(file.metadata.num_rows)
            groups = map(file.metadata.row_group, range(file.num_row_groups))
            check_room(path, sum(group.total_byte_size for group in groups))
            return from_arrow(file.read(), {suffix_of(path): pq.ParquetWriter})
        if content.startswith(b"ARROW1"):
            return from_arrow(pa.ipc.open_file(content).read_all(), {})
        stream = pa.ipc.open_stream(content).read_all()
        return from_arrow(stream, {".arrow": pa.ipc.new_stream})
    except (pa.ArrowException, OSError, RecursionError) as error:
        message = f"{path} is cut short, or is neither Parquet nor Arrow: {error}"
        raise ValueError(message) from None


def from_arrow(content: Any, writers: dict[str, Any]) -> Table:
    """Show an Arrow table as a frame. `writers` overrule what some endings suggest."""
    check_size(content.num_rows)
    fields = [field.with_type(_without_views(field.type)) for field in content.schema]
    schema = pa.schema(fields, content.schema.metadata)
    content = content if schema == content.schema else content.cast(schema)
    indexed = _with_stored_range(content)
    arrays = map(pd.arrays.ArrowExtensionArray, indexed.columns)
    frame = pd.DataFrame(dict(enumerate(arrays)), copy=False)
    frame.columns = indexed.column_names
    table = Table(frame.rename(columns={_UNNAMED_INDEX: "index"}))
    table.copy = partial(_copy, content, writers)
    table.suffixes = (*_PARQUET_FILES, *_ARROW_FILES)
    huggingface.name_classes(table, content.schema.metadata or {})
    return table


def write(frame: pd.DataFrame, table: Table, writing: Writing) -> bytes:
    """Write a new file."""
    arrays = [_array(cells) for _, cells in frame.items()]
    return _spell(pa.table(arrays, distinct(frame.columns)), writing.suffix, {})


def _copy(
    content: Any, writers: dict[str, Any], edits: Edits, writing: Writing
) -> bytes:
    """Change the edited cells, and keep each column's type if it can hold them."""
    before = content.schema
    rows = list(edits.arranged(range(content.num_rows)))
    moved = rows != list(range(content.num_rows))
    if moved or edits.added:
        content = _with_stored_range(content)
    for header in edits.added.values():
        content = content.append_column(header, pa.nulls(content.num_rows))
    if moved:
        content = content.take(pa.array(map(edits.origin, rows), pa.int64()))
    examples = {} if edits.column is None else {edits.column: edits.examples}
    for column in sorted(edits.by_column.keys() | examples.keys()):
        changes = edits.by_column.get(column, {})
        cells = [*map(changes.get, rows, content.column(column).to_pylist())]
        cells += examples.get(column, ())
        content = _with_cells(content, column, cells, writing.notes)
    metadata = huggingface.described_anew(before, content.schema, edits)
    content = content.replace_schema_metadata(metadata or None)
    return _spell(content, writing.suffix, writers)


def _spell(content: Any, suffix: str, writers: dict[str, Any]) -> bytes:
    usual = pq.ParquetWriter if suffix in _PARQUET_FILES else pa.ipc.new_file
    file = pa.BufferOutputStream()
    with writers.get(suffix, usual)(file, content.schema) as writer:
        writer.write_table(content.unify_dictionaries())
    return bytes(file.getvalue())


def _without_views(kind: Any) -> Any:
    """Replace the type of text that polars writes, of which Arrow cannot take rows."""
    if pa.types.is_string_view(kind):
        return pa.large_string()
    if pa.types.is_large_list(kind):
        values = _without_views(kind.value_type)
        return pa.large_list(kind.value_field.with_type(values))
    if pa.types.is_dictionary(kind):
        values = _without_views(kind.value_type)
        return pa.dictionary(kind.index_type, values, kind.ordered)
    return kind


def _array(cells: Any) -> Any:
    try:
        return pa.array(cells, from_pandas=True)
    except _MISFIT:
        # A column has one type, and text can hold any cell.
        return pa.array([None if is_missing(cell) else flat(cell) for cell in cells])


def _with_cells(content: Any, column: int, cells: list[Any], notes: list[str]) -> Any:
    """Replace a column. Extra cells at the end only help to choose its type."""
    field = content.field(column)
    old = content.column(column)
    try:
        new = _like(old, cells)
    except _MISFIT:
        new = _array([_as_texts(cell, old.type) for cell in cells])
        content = _without_pandas_type(content, field.name)
        notes.append(
            f"The column {field.name!r} is now {new.type}, since {old.type} cannot "
            "hold the new labels."
        )
    new = new[: len(old)]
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
    if pa.types.is_struct(kind):  # It has a field for each label, and may gain one.
        new = pa.array(cells)
        return new.cast(kind) if new.type.num_fields == kind.num_fields else new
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
    codes = pa.array(map(code.get, cells), kind.index_type)
    names = pa.array(values, kind.value_type)
    return pa.DictionaryArray.from_arrays(codes, names, ordered=kind.ordered)


def _as_texts(cell: Any, kind: Any) -> Any:
    if cell is None:
        return None
    return [flat(part) for part in cell] if pa.types.is_nested(kind) else flat(cell)


def _with_stored_range(content: Any) -> Any:
    """Make a column of an index that pandas stored only as its ends and its step."""
    described = content.schema.pandas_metadata or {}
    match described.get("index_columns"):
        case [{"kind": "range", "name": name, "start": a, "stop": b, "step": step}]:
            index = range(a, b, step)
        case _:
            return content
    plain = name is None and index == range(content.num_rows)
    if plain or len(index) != content.num_rows or name in content.column_names:
        return content
    header = _UNNAMED_INDEX if name is None else str(name)
    described["index_columns"] = [header]
    kinds = {"pandas_type": "int64", "numpy_type": "int64", "metadata": None}
    described["columns"].append({"name": name, "field_name": header, **kinds})
    content = content.append_column(header, pa.array(index, pa.int64()))
    return _with_pandas_metadata(content, described)


def _without_pandas_type(content: Any, name: str) -> Any:
    """Keep pandas from forcing a column back into its former type."""
    if not (described := content.schema.pandas_metadata):
        return content
    for column in described["columns"]:
        if column["field_name"] == name:
            column |= {"pandas_type": "object", "numpy_type": "object"}
    return _with_pandas_metadata(content, described)


def _with_pandas_metadata(content: Any, described: dict[str, Any]) -> Any:
    metadata = content.schema.metadata | {b"pandas": json.dumps(described)}
    return content.replace_schema_metadata(metadata)
