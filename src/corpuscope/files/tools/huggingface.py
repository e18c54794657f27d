"""Hugging Face `datasets`: classes are numbers, and -1 stands for no label.

Parquet files, Arrow files and a `Dataset` name the classes in their metadata. CSV and
JSON exports keep only the numbers.
"""

import hashlib
import json
from collections.abc import Collection
from dataclasses import replace
from functools import partial
from pathlib import PurePosixPath
from typing import Any

from corpuscope.files.cells import is_list, is_missing, key_of, parts_of
from corpuscope.files.names import USUAL
from corpuscope.files.table import Edits, Table
from corpuscope.utils.checks import some

NO_LABEL = -1
#: The files that `save_to_disk` puts beside the data.
SIDECARS = (
    "dataset_dict.json", "dataset_info.json", "dataset_infos.json", "state.json"
)  # fmt: skip
_KEY = b"huggingface"
#: The library's names for Arrow's types, where they differ.
_DTYPES = {"float": "float32", "double": "float64"}


def is_dataset(source: object) -> bool:
    """Tell a `Dataset`, without importing the library."""
    return hasattr(source, "with_format") and hasattr(source, "num_rows")


def name_classes(table: Table, metadata: dict[bytes, bytes]) -> None:
    """Show the names of classes in place of their numbers."""
    headers = table.frame.columns.tolist()
    classes = _classes(_described(metadata), headers)
    for column, names in classes.items():
        cells = [_named(cell, names) for cell in table.cells(column)]
        table.replace_cells(column, cells)
        numbered = {str(number): [name] for number, name in enumerate(names)}
        table.aliases[headers[column]] = numbered | {str(NO_LABEL): []}
    if classes:
        if set(USUAL["labels"]).isdisjoint(table.header_keys()):
            table.roles["labels"] = [headers[column] for column in classes]
        table.exact_labels = True
        table.special = "Hugging Face's numbered classes"
        several = {c for c in classes if any(map(is_list, table.cells(c)))}
        table.translations.append(partial(_numbered, classes, several))


def adapt(table: Table) -> None:
    """Take a file whose every label is -1 for a test set with its labels withheld."""
    for column, key in enumerate(table.header_keys()):
        if key in ("label", "labels") and len(table.frame):
            cells = table.cells(column)
            if all(key_of(cell) == str(NO_LABEL) for cell in cells):
                table.replace_cells(column, [None] * len(cells))
                table.aliases[table.frame.columns[column]] = {str(NO_LABEL): []}
                table.notes.append("Every label is -1, which was read as no label.")


def doubt(labels: Collection[str]) -> list[str]:
    """Return a note if -1 may stand for no label, though it may be a class too."""
    if {str(NO_LABEL), "0"} <= set(labels):
        others = (label for label in labels if label != str(NO_LABEL))
        if all(map(str.isdecimal, others)):
            return [
                "Took -1 for a category. If it means no label, as in Hugging Face's "
                "exports, read the Dataset or its Parquet file, or blank those cells."
            ]
    return []


def described_anew(before: Any, after: Any, edits: Edits) -> dict[bytes, bytes]:
    """Return the metadata of an edited schema, with its new classes and types."""
    metadata: dict[bytes, bytes] = after.metadata or {}
    described = _described(metadata)
    if not described or not (edits.labels or edits.dropped or edits.cells):
        return metadata
    classes = _classes(described, after.names)
    for column in classes.keys() & {edits.column}:
        classes[column][:] = _extended(classes[column], edits)
    features = described.get("info", {}).get("features") or {}
    types = dict(zip(before.names, before.types, strict=True))
    for field in after:
        if types.get(field.name) != field.type:
            features[field.name] = _feature(field.type)
    # The library finds cached results by this, and they are of the old labels.
    described.pop("fingerprint", None)
    return metadata | {_KEY: json.dumps(described).encode()}


def refresh_sidecars(files: dict[str, bytes]) -> None:
    """Make the files beside a saved data set describe its corrected copy."""
    states = [name for name in files if PurePosixPath(name).name == "state.json"]
    for name in (name for name in states if b'"_data_files"' in files[name]):
        import pyarrow

        folder = PurePosixPath(name).parent
        state = json.loads(files[name])
        shards = [files[str(folder / f["filename"])] for f in state["_data_files"]]
        state["_fingerprint"] = hashlib.sha256(b"".join(shards)).hexdigest()[:16]
        files[name] = json.dumps(state, indent=2).encode()
        beside = str(folder / "dataset_info.json")
        info = json.loads(files[beside])
        metadata = pyarrow.ipc.open_stream(shards[0]).schema.metadata
        info["features"] = _described(metadata)["info"]["features"]
        files[beside] = json.dumps(info, indent=2).encode()


def _described(metadata: dict[bytes, bytes]) -> dict[str, Any]:
    return dict(json.loads(metadata.get(_KEY, "{}")))


def _feature(kind: Any) -> dict[str, Any]:
    """Describe an Arrow type as the library does."""
    if hasattr(kind, "value_field"):
        return {"feature": _feature(kind.value_type), "_type": "Sequence"}
    if kind.num_fields:
        return {field.name: _feature(field.type) for field in kind}
    return {"dtype": _DTYPES.get(str(kind), str(kind)), "_type": "Value"}


def _classes(described: dict[str, Any], headers: list[str]) -> dict[int, list[str]]:
    """Return the names of the classes in each column that has some."""
    features = described.get("info", {}).get("features") or {}
    classes = {}
    for column, header in enumerate(headers):
        match features.get(header):
            case (
                {"_type": "ClassLabel", "names": list(names)}
                | {"feature": {"_type": "ClassLabel", "names": list(names)}}
                | [{"_type": "ClassLabel", "names": list(names)}]
            ):
                classes[column] = names
    return classes


def _named(cell: Any, names: list[str]) -> Any:
    if is_list(cell):
        return parts_of([_named(part, names) for part in cell])
    if is_missing(cell) or cell == NO_LABEL:
        return None
    # A number without a name is shown as it is, so that nothing is lost.
    return names[int(cell)] if 0 <= cell < len(names) else str(cell)


def _extended(names: list[str], edits: Edits) -> list[str]:
    known = set(map(key_of, names))
    return names + [label for label in edits.labels if key_of(label) not in known]


def _numbered(classes: dict[int, list[str]], several: set[int], edits: Edits) -> Edits:
    cells = dict(edits.cells)
    for column, names in classes.items():
        names = _extended(names, edits) if column == edits.column else names
        number = {key_of(name): at for at, name in enumerate(names)}
        for row, cell in edits.by_column.get(column, {}).items():
            numbers = [number.get(key_of(label), NO_LABEL) for label in parts_of(cell)]
            if column not in several and len(numbers) > 1:
                raise ValueError(
                    "A ClassLabel column holds one label a document, not "
                    f"{some(cell)}. Remove one, or write .jsonl or .csv."
                )
            number_or_none = next(iter(numbers), NO_LABEL)
            cells[row, column] = numbers if column in several else number_or_none
    examples = () if edits.column in classes else edits.examples
    return replace(edits, cells=cells, examples=examples)
