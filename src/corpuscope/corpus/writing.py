"""Tables out: corrected copies and exports."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from corpuscope.corpus.cells import printed_list
from corpuscope.corpus.columns import YES, Source
from corpuscope.corpus.delimited import flat, write_delimited
from corpuscope.corpus.records import write_records
from corpuscope.corpus.tables import Table
from corpuscope.corpus.values import is_list, is_missing, key_of
from corpuscope.utils.checks import check_option
from corpuscope.utils.files import atomic, check_folder
from corpuscope.utils.typing import FilePath, Id, Labels

SUFFIXES = (".csv", ".tsv", ".xlsx", ".json", ".jsonl", ".parquet")


def check_destination(path: FilePath, source: Source | None, overwrite: bool) -> Path:
    """Refuse an unknown format, and the source unless it may be replaced."""
    path = Path(path).expanduser()
    check_option("file type", path.suffix.lower(), SUFFIXES)
    check_folder(path)
    origin = source and source.table.path
    exists = origin and origin.exists() and path.exists()
    if origin and exists and path.samefile(origin) and not overwrite:
        raise FileExistsError(
            f"{path} is the file that was read. Choose another name, or pass "
            "overwrite=True to replace it."
        )
    return path


def write_table(
    table: Table, path: FilePath, source: Source | None, overwrite: bool
) -> None:
    """Write a table atomically, in the format that the path's ending names."""
    path = check_destination(path, source, overwrite)
    suffix = path.suffix.lower()
    with atomic(path) as temporary:
        if suffix == ".xlsx":
            from corpuscope.corpus.workbooks import write_workbook  # Slow to import.

            write_workbook(table, temporary, source.table if source else None)
        elif suffix == ".parquet":
            _write_parquet(table, temporary)
        elif suffix in (".json", ".jsonl"):
            write_records(table, temporary, lines=suffix == ".jsonl")
        else:
            same = table.path is not None and table.path.suffix.lower() == suffix
            usual = "," if suffix == ".csv" else "\t"
            write_delimited(table, temporary, (same and table.delimiter) or usual)


def corrected_table(
    source: Source, ids: Sequence[Id], labels: Sequence[Labels]
) -> Table:
    """Copy the source's rows for these ids, with new labels where they changed."""
    row_of = {id_: row for row, id_ in enumerate(source.ids)}
    rows = [row_of[id_] for id_ in ids]
    frame = source.table.frame.iloc[rows].copy()
    changed = {
        at: labels[at]
        for at, row in enumerate(rows)
        if set(map(key_of, labels[at])) != set(map(key_of, source.labels[row]))
    }
    if changed:
        (_set_flags if source.flags else _set_cells)(frame, source, changed)
    return replace(source.table, frame=frame)


def _set_cells(frame: pd.DataFrame, source: Source, changed: dict[int, Labels]) -> None:
    """Spell new labels as the column spells its others."""
    if source.label_columns:
        column = source.label_columns[0]
        original = source.table.frame.iloc[:, column].tolist()
    else:
        column, original = frame.shape[1], []
        frame.insert(column, "label", None, allow_duplicates=True)
    cells = frame.iloc[:, column].tolist()
    as_lists = any(map(is_list, original))
    as_literals = any(is_list(printed_list(cell)) for cell in original)
    parts = [part for cell in original for part in (cell if is_list(cell) else [cell])]
    number = {key_of(part): part for part in parts if not isinstance(part, str)}
    for at, labels in changed.items():
        typed = [number.get(key_of(label), label) for label in labels]
        if as_lists:
            cells[at] = typed
        elif as_literals:
            cells[at] = repr(list(labels))
        elif len(labels) > 1:
            cells[at] = (
                source.separator.join(labels) if source.separator else flat(labels)
            )
        else:
            cells[at] = typed[0] if typed else None
    frame.isetitem(column, pd.Series(cells, frame.index, dtype=object))


def _set_flags(frame: pd.DataFrame, source: Source, changed: dict[int, Labels]) -> None:
    """Set 0/1 columns, and add one for each new label."""
    spelled = {
        key_of(cell) in YES: cell
        for cell in source.table.frame.iloc[:, source.label_columns]
        .to_numpy(object)
        .flat
    }
    yes, no = spelled.get(True, 1), spelled.get(False, 0)
    columns = {key_of(frame.columns[i]): i for i in source.label_columns}
    for label in dict.fromkeys(label for own in changed.values() for label in own):
        if key_of(label) not in columns:
            columns[key_of(label)] = frame.shape[1]
            frame.insert(frame.shape[1], label, no, allow_duplicates=True)
    for key, column in columns.items():
        cells = frame.iloc[:, column].tolist()
        for at, labels in changed.items():
            if (wanted := key in map(key_of, labels)) != (key_of(cells[at]) in YES):
                cells[at] = yes if wanted else no
        frame.isetitem(column, pd.Series(cells, frame.index, dtype=object))


def _write_parquet(table: Table, path: Path) -> None:
    import pyarrow.parquet

    def column(cells: pd.Series) -> Any:
        try:
            return pyarrow.array(cells, from_pandas=True)
        except (pyarrow.ArrowException, OverflowError):
            # A Parquet column has one type, and text can hold any cell.
            return pyarrow.array([None if is_missing(c) else flat(c) for c in cells])

    arrays = [column(cells) for _, cells in table.frame.items()]
    pyarrow.parquet.write_table(pyarrow.table(arrays, table.distinct_headers()), path)
