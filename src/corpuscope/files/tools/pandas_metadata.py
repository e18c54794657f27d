"""What pandas notes in an Arrow table's metadata: its index, and its own types."""

import json
from typing import Any

import pyarrow as pa

#: What pandas calls an index that has no name.
UNNAMED_INDEX = "__index_level_0__"


def with_stored_range(content: Any) -> Any:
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
    header = UNNAMED_INDEX if name is None else str(name)
    described["index_columns"] = [header]
    kinds = {"pandas_type": "int64", "numpy_type": "int64", "metadata": None}
    described["columns"].append({"name": name, "field_name": header, **kinds})
    content = content.append_column(header, pa.array(index, pa.int64()))
    return _with_pandas_metadata(content, described)


def without_pandas_type(content: Any, name: str) -> Any:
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
