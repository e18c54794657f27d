"""Reading JSON and JSON Lines."""

import json
from pathlib import Path
from typing import Any

import pandas as pd

from corpuscope.files.cells import key_of
from corpuscope.files.frames import from_pandas
from corpuscope.files.json_text import values_in
from corpuscope.files.names import USUAL, has_usual_name
from corpuscope.files.raw import suffix_of
from corpuscope.files.records_copy import RecordFile
from corpuscope.files.table import Reading, Table
from corpuscope.files.tools import labelstudio, prodigy
from corpuscope.files.tools.documents import Documents, Record
from corpuscope.utils.checks import check_size, some
from corpuscope.utils.progress import track

_STRICTNESS = "JSON allows no comments, no other text and no comma before a bracket."


def parse_records(text: str, encoding: str, path: Path, reading: Reading) -> Table:
    """Parse a list of objects, an object of columns, or one object a line."""
    values = _values(text, path)
    whole = values[0] if len(values) == 1 else None
    inside: tuple[str, ...] | None = None
    records = values
    if isinstance(whole, list):
        records = whole
        inside = ()
    elif isinstance(whole, dict) and _may_hold_records(whole, path):
        if (key := _key_of_records(whole, path)) is not None:
            records = whole[key]
            inside = (key,)
        elif (frame := _pandas_layout(whole, path)) is not None:
            table = from_pandas(frame, keep_index=True)
            table.special = "the layout by columns or ids"
            return table
    _check_records(records, path)
    documents = (
        labelstudio.documents_in(records)
        or prodigy.documents_in(records, reading)
        or _plain_documents(records)
    )
    table = documents.table
    headers = table.frame.columns.tolist()
    table.original = RecordFile(
        text, encoding, path, inside, headers, documents.groups, documents.amend
    )
    return table


def _values(text: str, path: Path) -> list[Any]:
    if text.startswith("{"):  # Counting the records is far quicker than parsing them.
        check_size(1 + text.count("\n{"))
    try:
        spans = track(values_in(text), "Reading records", text.count("\n"))
        return [span.value for span in spans]
    except json.JSONDecodeError as error:
        cut = error.pos >= len(text.rstrip()) or "Unterminated" in error.msg
        raise ValueError(
            f"{path}, line {error.lineno}, column {error.colno}: not valid JSON at "
            f"{text[error.pos : error.pos + 20]!r} ({error.msg}). "
            + ("The file may be cut short." if cut else _STRICTNESS)
        ) from None


def _check_records(records: list[Any], path: Path) -> None:
    check_size(len(records))
    for number, record in enumerate(records, 1):
        if not isinstance(record, dict):
            raise ValueError(
                f"{path}, record {number}: expected an object such as "
                f'{{"text": ..., "label": ...}}, not {record!r:.40}.'
            )


def _plain_documents(records: list[Record]) -> Documents:
    spelling: dict[str, str] = {}
    names = dict.fromkeys(name for record in records for name in record)
    usual = {name: spelling.setdefault(key_of(name), name) for name in names}

    def respelled(record: Record) -> Record:
        # A key in another case is the same column, unless a record has both.
        row = {usual[name]: value for name, value in record.items()}
        return row if len(row) == len(record) else record

    rows = records if len(spelling) == len(names) else list(map(respelled, records))
    return Documents(Table(pd.DataFrame(rows, dtype=object)), _amend_plain, {})


def _amend_plain(records: list[Record], cells: Record) -> list[Record]:
    record = dict(records[0])
    own = {key_of(name): name for name in record}
    for header, value in cells.items():
        name = header if header in record else own.get(key_of(header), header)
        if value is not None or name in record:
            record[name] = value
    return [record]


def _may_hold_records(value: Record, path: Path) -> bool:
    """Tell whether a file's only object can be more than one document."""
    return suffix_of(path) == ".json" and not labelstudio.is_task(value)


def _key_of_records(value: Record, path: Path) -> str | None:
    """Find the list of records in an object such as {"version": 1, "rows": [...]}."""
    lists = {key: v for key, v in value.items() if isinstance(v, list) and v}
    keys = [key for key, v in lists.items() if isinstance(v[0], dict)]
    if any(key_of(key) in USUAL["text"] for key in lists.keys() - keys):
        return None  # These are columns, though some may hold objects.
    if len(keys) > 1:
        raise ValueError(
            f"{path} holds several lists of records: {some(keys)}. Save the documents "
            'as one list. A "split" key in each can say "train" or "test".'
        )
    return keys[0] if keys else None


def _pandas_layout(value: Record, path: Path) -> pd.DataFrame | None:
    """Read the other layouts that pandas writes. None means a single record."""
    parts = value.values()
    if {"columns", "data"} <= value.keys():
        return pd.DataFrame(value["data"], value.get("index"), value["columns"], object)
    if not value or not all(isinstance(part, list | dict) for part in parts):
        return None
    if all(isinstance(part, dict) and has_usual_name(part) for part in parts):
        rows = [row if "id" in row else {"id": id_} | row for id_, row in value.items()]
        return pd.DataFrame(rows, dtype=object)
    if len(set(map(len, parts))) > 1:
        raise ValueError(
            f"{path}: the columns differ in length. Save a list of objects."
        )
    return pd.DataFrame(value, dtype=object)
