"""Reading Parquet files, Arrow files and Arrow tables. It is slow to import."""

from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from corpuscope.files.arrow_copy import ArrowTable
from corpuscope.files.raw import PARQUET_FILES, check_room, suffix_of
from corpuscope.files.table import Table
from corpuscope.files.tools import huggingface
from corpuscope.files.tools.pandas_metadata import UNNAMED_INDEX, with_stored_range
from corpuscope.utils.checks import check_size

#: The first bytes of an Arrow file that can be read in any order, unlike a stream.
_RANDOM_ACCESS = b"ARROW1"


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
            open_arrow = pa.ipc.open_stream if stream else pa.ipc.open_file
            content = open_arrow(raw).read_all()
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
    indexed = with_stored_range(content)
    arrays = map(pd.arrays.ArrowExtensionArray, indexed.columns)
    frame = pd.DataFrame(dict(enumerate(arrays)), copy=False)
    frame.columns = ["index" if n == UNNAMED_INDEX else n for n in indexed.column_names]
    table = Table(frame, original=ArrowTable(content, stream))
    huggingface.name_classes(table, content.schema.metadata or {})
    return table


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
