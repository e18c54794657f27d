"""From a file or a folder to a corpus."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from corpuscope.corpus.columns import interpret
from corpuscope.corpus.corpus import Corpus
from corpuscope.corpus.delimited import parse_delimited
from corpuscope.corpus.folders import read_folder
from corpuscope.corpus.preprocess import Preprocessor
from corpuscope.corpus.records import RECORD_FILES, parse_records
from corpuscope.corpus.tables import Table, decode
from corpuscope.corpus.values import check_size
from corpuscope.utils.checks import check_memory
from corpuscope.utils.progress import busy
from corpuscope.utils.typing import FilePath

_DELIMITED = (".csv", ".tsv", ".tab", ".txt")


def read(
    path: FilePath,
    *,
    text: str | None = None,
    labels: str | Sequence[str] | None = None,
    id: str | None = None,
    label_separator: str | None = None,
    title: str | None = None,
    split: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    preprocessor: Preprocessor | None = None,
) -> Corpus:
    """Read a corpus from a table, or from a folder of text files.

    Columns that you do not name are chosen when the choice is plain. A warning and
    `Corpus.notes` say what was chosen.

    Parameters
    ----------
    path : path-like
        A CSV, TSV, xlsx, JSON, JSON Lines or Parquet file, or a folder with one
        subfolder for each label.
    text : str, optional
        The column of texts. Case and surrounding space do not matter.
    labels : str or list of str, optional
        The column of labels, several 0/1 columns, or an empty list for none.
    id : str, optional
        The column of ids, read as text. Without one, documents are numbered from 0.
    label_separator : str, optional
        What separates the labels in one cell. An empty string keeps cells whole.
    title, split : str, optional
        The columns of titles, and of "train" or "test".
    encoding : str, optional
        For text that is not UTF-8, UTF-16 or Windows-1252.
    sheet : str, optional
        A workbook's sheet. By default, the one with most rows.
    preprocessor : Preprocessor, optional
        How texts become counts.

    Returns
    -------
    Corpus

    Raises
    ------
    ValueError
        If the file is malformed or cut short, or if a column is in doubt.
    """
    path = Path(path).expanduser()
    if not path.exists():
        raise FileNotFoundError(f"There is no file or folder {path}. Check the path.")
    names = {"text": text, "labels": labels, "id": id, "title": title, "split": split}
    with busy("Reading"):
        if path.is_dir():
            table, label_separator = read_folder(path, encoding), label_separator or ""
        else:
            named = [name for name in names.values() if isinstance(name, str)]
            table = _read_file(path, named, encoding, sheet)
        table.path = path.resolve()
        source = interpret(table, names, label_separator)
        corpus = Corpus._from_source(source, preprocessor)
    options = names | {"label_separator": label_separator, "encoding": encoding}
    options |= {"path": str(table.path), "sheet": sheet}
    given = {name: value for name, value in options.items() if value is not None}
    corpus._recipe = ("read", given | {"preprocessor": preprocessor})
    return corpus._announce()


def _read_file(
    path: Path, named: list[str], encoding: str | None, sheet: str | None
) -> Table:
    suffix = path.suffix.lower()
    check_memory(f"Reading {path}", 8 * path.stat().st_size, "Read a part of it.")
    if suffix in (".xlsx", ".xlsm"):
        from corpuscope.corpus.workbooks import read_workbook  # Slow to import.

        return read_workbook(path, sheet, named)
    if suffix in (".parquet", ".pq"):
        return _read_parquet(path)
    if suffix not in _DELIMITED + RECORD_FILES:
        raise ValueError(
            f"Cannot read {path}. Save it as .csv, .tsv, .xlsx, .json, .jsonl or "
            ".parquet."
        )
    content, used = decode(path.read_bytes(), path, encoding)
    if suffix in RECORD_FILES:
        table = parse_records(content, path)
    else:
        table = parse_delimited(content, path, named)
    table.encoding = used
    if encoding is None and used == "cp1252":
        table.notes.append(
            "Read as Windows-1252. If letters look wrong, pass encoding=."
        )
    return table


def _read_parquet(path: Path) -> Table:
    import pyarrow.parquet

    try:
        with pyarrow.parquet.ParquetFile(path) as file:
            check_size(file.metadata.num_rows)
            frame = file.read().to_pandas(types_mapper=pd.ArrowDtype)
    except (pyarrow.ArrowException, OSError) as error:
        raise ValueError(f"{path} is cut short or is not Parquet: {error}") from None
    return Table.of(frame, keep_index=True)
