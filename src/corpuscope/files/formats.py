"""From one file's bytes to a table, by the file's ending."""

from pathlib import Path

from corpuscope.files.delimited import parse_delimited
from corpuscope.files.delimited_copy import DELIMITERS
from corpuscope.files.raw import ARROW_FILES, decode, decompress, suffix_of
from corpuscope.files.records import parse_records
from corpuscope.files.records_copy import RECORD_FILES
from corpuscope.files.table import Reading, Table
from corpuscope.files.tools import adapt, doccano, fasttext

WORKBOOK_FILES = (".xlsx", ".xlsm")
TABLE_FILES = (*DELIMITERS, *RECORD_FILES, *WORKBOOK_FILES, *ARROW_FILES)
#: Endings that leave the format open: delimited cells, or fastText's lines.
PLAIN_FILES = ("", ".txt", ".ft", ".train", ".valid", ".val", ".dev", ".test")


def check_format(path: Path) -> None:
    """Refuse a file of a kind that cannot be read."""
    if suffix_of(path) not in TABLE_FILES + PLAIN_FILES:
        raise ValueError(
            f"Cannot read {path}. Save it as .csv, .tsv, .xlsx, .json, .jsonl or "
            ".parquet. An archive must be .zip, or else be unpacked."
        )


def parse(raw: bytes, path: Path, reading: Reading) -> Table:
    """Read one file, which may be compressed."""
    content = decompress(raw, path)
    suffix = suffix_of(path)
    if suffix in WORKBOOK_FILES:
        from corpuscope.files.workbooks.reading import parse_workbook

        table = parse_workbook(content, path, reading)
    elif suffix in ARROW_FILES:
        from corpuscope.files.arrow import parse_arrow

        table = parse_arrow(content, path)
    else:
        table = _parse_text(content, path, reading)
    table.suffix = suffix
    adapt(table)
    if reading.label_separator is None:
        doccano.split_labels(table)
    return table


def _parse_text(content: bytes, path: Path, reading: Reading) -> Table:
    text, encoding = decode(content, path, reading.encoding)
    if suffix_of(path) in RECORD_FILES:
        table = parse_records(text, encoding, path, reading)
    elif suffix_of(path) in PLAIN_FILES and fasttext.is_fasttext(text):
        table = fasttext.parse_fasttext(text, encoding, path)
    else:
        table = parse_delimited(text, encoding, path, reading)
    table.marked = encoding not in ("utf-8", "utf_8")
    if reading.encoding is None and encoding == "cp1252":
        table.notes.append(
            "Read as Windows-1252. If letters look wrong, pass encoding=."
        )
    return table
