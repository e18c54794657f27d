"""Parquet files, Arrow files and Arrow tables. This module is slow to import."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from corpuscope.files.cells import flat, is_list, is_missing
from corpuscope.files.names import distinct
from corpuscope.files.raw import check_room, suffix_of
from corpuscope.files.table import Edits, Table, Writing
from corpuscope.files.tools import huggingface
from corpuscope.utils.checks import check_size

PARQUET_FILES = (".parquet", ".pq")
#: The first bytes of an Arrow file that can be read in any order, unlike a stream.
_RANDOM_ACCESS = b"ARROW1"
#: What pandas calls an index that has no name.
_UNNAMED_INDEX = "__index_level_0__"
_MISFIT = (pa.ArrowException, OverflowError, TypeError, ValueError)


def parse_arrow(raw: bytes, path: Path) -> Table:
    """Read a Parquet file or an Arrow file."""
    is_parquet = suffix_of(path) in PARQUET_FILES
    stream = not is_parquet and not raw.startswith(_RANDOM_ACCESS)
    try:
        if is_parquet:
            file = pq.ParquetFile(pa.BufferReader(raw))
            check_size(file.metadata.num_rows)
            groups = map(file.metadata.row_group, range(file.num_row_groups))
            check_room(path, sum(group.total_byte_size for group in groups))
            content = file.read()
        else:
            content = (pa.ipc.open_stream if stream else pa.ipc.open_file)(
                raw
            ).read_all()
    except (pa.ArrowException, OSError) as error:
        kind = "Parquet" if is_parquet else "Arrow"
        raise ValueError(f"{path} is cut short or is not {kind}: {error}") from None
    return from_arrow(content, stream)


def from_arrow(content: Any, stream: bool = False) -> Table:
    """Show an Arrow table as a frame, without copying its cells."""
    check_size(content.num_rows)
    fields = [field.with_type(_without_views(field.type)) for field in content.schema]
    schema = pa.schema(fields, content.schema.metadata)
    content = content if schema == content.schema else content.cast(schema)
    indexed = _with_stored_range(content)
    arrays = map(pd.arrays.ArrowExtensionArray, indexed.columns)
    frame = pd.DataFrame(dict(enumerate(arrays)), copy=False)
    frame.columns = [
        "index" if n == _UNNAMED_INDEX else n for n in indexed.column_names
    ]
    table = Table(frame, original=ArrowTable(content, stream))
    huggingface.name_classes(table, content.schema.metadata or {})
    return table


@dataclass(frozen=True)
class ArrowTable:
    """An Arrow table with its types and metadata. A row is known by its position."""

    content: Any
    stream: bool

    def fits(self, suffix: str) -> bool:
        """Tell whether the ending is Parquet's or Arrow's."""
        return suffix in (*PARQUET_FILES, ".arrow", ".feather")

    def copy(self, edits: Edits, writing: Writing) -> bytes:
        """Change the edited cells, and keep each column's type if it can hold them."""
        content = self.content
        rows = list(edits.arranged(range(content.num_rows)))
        moved = rows != list(range(content.num_rows))
        if moved or edits.added:
            content = _with_stored_range(content)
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
        content = _without_pandas_type(content, field.name)
        notes.append(
            f"The column {field.name!r} is now {new.type}, since {old.type} cannot "
            "hold the new labels."
        )
    field = field.with_type(new.type).with_nullable(
        field.nullable or new.null_count > 0
    )
    if pa.types.is_dictionary(new.type):
        # polars lists an Enum's values here, and would read any other as null.
        known = old.combine_chunks().dictionary
        field = field if len(new.dictionary) == len(known) else field.remove_metadata()
    return content.set_column(column, field, new)


def _like(old: Any, cells: list[Any]) -> Any:
    """Return cells in the type of a column, or raise one of `_MISFIT`."""
    kind = old.type
    if pa.types.is_null(kind) or (
        _is_nested(kind) and pa.types.is_null(kind.value_type)
    ):
        return _array(cells)
    if not pa.types.is_dictionary(kind):
        if not _is_nested(kind):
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


def _without_views(kind: Any) -> Any:
    """Replace the type of text that polars writes, of which Arrow cannot take rows."""
    if pa.types.is_string_view(kind):
        return pa.large_string()
    if pa.types.is_large_list(kind):
        return pa.large_list(
            kind.value_field.with_type(_without_views(kind.value_type))
        )
    if pa.types.is_dictionary(kind):
        return pa.dictionary(
            kind.index_type, _without_views(kind.value_type), kind.ordered
        )
    return kind


def _is_nested(kind: Any) -> bool:
    return bool(pa.types.is_nested(kind))


def _as_texts(cell: Any, kind: Any) -> Any:
    if cell is None:
        return None
    return [flat(part) for part in cell] if _is_nested(kind) else flat(cell)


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
