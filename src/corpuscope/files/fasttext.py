"""fastText: a document a line, with its labels as words that start with __label__.

doccano writes such lines as a CSV file of one column, with its comments at their ends.
"""

import re
from functools import partial
from pathlib import Path

import pandas as pd

from corpuscope.files.cells import as_text, cell_of, parts_of
from corpuscope.files.names import starts_with_usual_header
from corpuscope.files.raw import Text, decode, joined, lines_at
from corpuscope.files.table import Edits, Place, Reading, Table, Writing
from corpuscope.utils.checks import check_size, quoted
from corpuscope.utils.progress import track

PREFIX = "__label__"
_COMMENT = " __comment__"
_LABEL = re.compile(rf"(?<!\S){PREFIX}(\S+)")
#: Labels that follow each other, and the space between them.
_RUN = re.compile(rf"(?<!\S){PREFIX}\S+(?:[ \t]+{PREFIX}\S+)*")
#: A record in doccano's quotes, which hold a label or a space first, or else a line.
_RECORD = re.compile(
    rf'(?:"((?:{PREFIX}| )(?:[^"]++|"")*+)"(?=[\r\n]|\Z)|([^\r\n]*))(\r\n|\r|\n|\Z)'
)


def recognises(start: str) -> bool:
    """Tell whether a line near the top starts or ends with a label, under no header."""
    labelled = re.search(rf'^"?{PREFIX}\S|\s{PREFIX}\S+\s*$', start, re.MULTILINE)
    return bool(labelled) and not starts_with_usual_header(start)


def read(content: bytes, path: Path, reading: Reading) -> Table:
    """Read each line that is not blank as a document."""
    file = decode(content, path, reading.encoding)
    text = file.content
    rows = {}
    records = track(_RECORD.finditer(text), "Reading lines", text.count("\n"))
    for number, record in enumerate(records):
        if (line := _line(record)).strip():
            words, *comments = line.split(_COMMENT)
            row = {"text": _without_labels(words).strip()}
            row["label"] = cell_of(_LABEL.findall(words))
            rows[number] = row | ({"comments": comments} if comments else {})
            check_size(len(rows))
    table = Table(pd.DataFrame(list(rows.values()), list(rows), dtype=object))
    table.roles = {"text": ["text"], "labels": ["label"]}
    table.exact_labels = True
    table.takes_remarks = False
    table.copy = partial(_copy, file)
    table.places = partial(_places, text)
    table.suffixes = (".txt",)
    return table


def _places(text: str, rows: list[int]) -> list[Place]:
    """Return the lines of some records. One in quotes may take several."""
    starts = [record.start() for record in _RECORD.finditer(text)]
    return [Place(line) for line in lines_at(text, (starts[row] for row in rows))]


def _copy(file: Text, edits: Edits, writing: Writing) -> bytes:
    """Put new labels where the old ones stood. A row is known by its line."""
    records = [record for record in _RECORD.finditer(file.content) if record[0]]
    lines = []
    for row in edits.arranged(range(len(records))):
        record = records[edits.origin(row)]
        if row not in edits.by_row:
            lines.append(record[0])
            continue
        [cell] = edits.by_row[row].values()
        line = _relabelled(_line(record), [as_text(p) for p in parts_of(cell)])
        if record[1] is not None:
            line = line if line.startswith((PREFIX, " ")) else f" {line}"
            line = '"' + line.replace('"', '""') + '"'
        lines.append(line + record[3])
    return file.encode(joined(lines, file.content))


def _line(record: re.Match[str]) -> str:
    return record[2] if record[1] is None else record[1].replace('""', '"')


def _without_labels(line: str) -> str:
    return re.sub(rf"{_RUN.pattern}[ \t]?", "", line)


def _relabelled(line: str, labels: list[str]) -> str:
    if spaced := [label for label in labels if len(label.split()) > 1]:
        raise ValueError(
            f"A fastText label is one word, unlike {quoted(spaced[0])}. Use an "
            "underscore, or write .csv or .jsonl."
        )
    words = " ".join(PREFIX + label for label in labels)
    if not words:
        return _without_labels(line)
    if (first := _RUN.search(line)) is None:
        return f"{words} {line.removeprefix(' ')}"
    return line[: first.start()] + words + _without_labels(line[first.end() :])
