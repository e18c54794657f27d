"""JSON and JSON Lines."""

import json
import math
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from corpuscope.corpus.tables import USUAL, Table, has_usual_name
from corpuscope.corpus.values import check_size, is_list, is_missing, key_of
from corpuscope.utils.checks import some

RECORD_FILES = (".json", ".jsonl", ".ndjson")


def parse_records(text: str, path: Path) -> Table:
    """Parse a list of objects, an object of columns, or one object a line."""
    decoder, found, at = json.JSONDecoder(), [], 0
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    try:
        while (at := json.decoder.WHITESPACE.match(text, at).end()) < len(text):  # type: ignore[attr-defined]
            value, at = decoder.raw_decode(text, at)
            found.append(value)
    except json.JSONDecodeError as error:
        raise ValueError(
            f"{path}, line {error.lineno}, column {error.colno}: not valid JSON "
            f"({error.msg}). The file may be cut short."
        ) from None
    whole = len(found) == 1 and (
        path.suffix.lower() == ".json" or isinstance(found[0], list)
    )
    wrapper = None
    if whole and (key := _key_of_records(found[0], path)) is not None:
        records, wrapper = found[0][key], (found[0] | {key: None}, key)
    else:
        records = _as_records(found[0], path) if whole else found
    check_size(len(records))
    spelling: dict[str, str] = {}
    for number, record in enumerate(records, 1):
        if not isinstance(record, dict):
            raise ValueError(
                f"{path}, record {number}: expected an object such as "
                f'{{"text": ..., "label": ...}}, not {record!r:.40}.'
            )
        # A key in another case is the same column, unless a record has both.
        if len({key_of(name) for name in record}) == len(record):
            records[number - 1] = {
                spelling.setdefault(key_of(name), name): value
                for name, value in record.items()
            }
    return Table(pd.DataFrame(records, dtype=object), path=path, wrapper=wrapper)


def write_records(table: Table, path: Path, lines: bool) -> None:
    """Write one object a row, as JSON Lines or as a list."""
    names = table.distinct_headers()
    # In a table from JSON, null is None, and NaN marks a key that a record lacked.
    from_json = table.path is not None and table.path.suffix.lower() in RECORD_FILES
    records = [
        {
            name: _plain(cell)
            for name, cell in zip(names, row, strict=True)
            if not (from_json and isinstance(cell, float) and math.isnan(cell))
        }
        for row in table.frame.astype(object).itertuples(index=False, name=None)
    ]
    dumps = partial(json.dumps, ensure_ascii=False, default=str)
    if lines:
        text = "".join(f"{dumps(record)}\n" for record in records)
    elif table.wrapper:
        around, key = table.wrapper
        text = dumps(around | {key: records}, indent=2) + "\n"
    else:
        text = "[\n" + ",\n".join(map(dumps, records)) + "\n]\n"
    path.write_text(text, encoding="utf-8", errors="backslashreplace")


def _key_of_records(value: Any, path: Path) -> str | None:
    """Find the list of records in an object such as {"version": 1, "rows": [...]}."""
    if not isinstance(value, dict):
        return None
    lists = {key: v for key, v in value.items() if isinstance(v, list) and v}
    keys: list[str] = [key for key, v in lists.items() if isinstance(v[0], dict)]
    if any(key_of(key) in USUAL["text"] for key in lists.keys() - keys):
        return None  # These are columns, though some may hold objects.
    if len(keys) > 1:
        raise ValueError(
            f"{path} holds several lists of records: {some(keys)}. Save the documents "
            'as one list. A "split" key in each can say "train" or "test".'
        )
    return keys[0] if keys else None


def _as_records(value: Any, path: Path) -> list[Any]:
    """Turn each of the layouts that pandas writes into a list of records."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    if {"columns", "data"} <= value.keys():
        frame = pd.DataFrame(
            value["data"], value.get("index"), value["columns"], object
        )
    elif not value or not all(isinstance(v, list | dict) for v in value.values()):
        return [value]
    elif all(isinstance(v, dict) and has_usual_name(v) for v in value.values()):
        return [row if "id" in row else {"id": k} | row for k, row in value.items()]
    elif len({len(column) for column in value.values()}) > 1:
        raise ValueError(
            f"{path}: the columns differ in length. Save a list of objects."
        )
    else:
        frame = pd.DataFrame(value, dtype=object)
    return list(Table.of(frame, keep_index=True).frame.to_dict("records"))


def _plain(cell: Any) -> Any:
    if is_missing(cell):
        return None
    if hasattr(cell, "tolist"):
        return cell.tolist()
    return list(cell) if is_list(cell) and not isinstance(cell, dict) else cell
