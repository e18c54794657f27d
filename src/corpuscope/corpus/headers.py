"""Noticing a first row that is no header, before a document is lost as one."""

from corpuscope.corpus.columns import SENTENCE, Columns
from corpuscope.files.cells import flat
from corpuscope.files.grid import TOP_ROWS
from corpuscope.files.names import has_usual_name, is_usual_header
from corpuscope.files.table import Table
from corpuscope.utils.checks import some


def check_no_header_below(table: Table) -> None:
    """Refuse a frame that took a title for its header, as `pandas.read_csv` does."""
    if has_usual_name(table.frame.columns):
        return
    top = table.frame.head(TOP_ROWS).select_dtypes(exclude="datetime")
    for number, row in enumerate(top.to_numpy(object), 1):
        if is_usual_header(row):
            raise ValueError(
                f"{table.path or 'The frame'} seems to have its header in row {number}"
                f": {some(map(flat, row))}. Give the original file to `read`, which "
                "passes over titles. If that row is a document, name the texts' column "
                "with text= or --text."
            )


def check_header(
    columns: Columns, chosen: dict[str, list[int]], named: set[str]
) -> None:
    """Refuse or note a header that reads like a document.

    `named` holds the roles whose columns the user named, which speaks for a header.
    """
    headers = (key for at, key in enumerate(columns.keys) if not columns.recurs(at))
    if has_usual_name(headers):
        return
    texts = (columns.keys[column] for column in chosen["text"])
    is_sentence = any(len(key.split()) >= SENTENCE for key in texts)
    is_label = len(chosen["labels"]) == 1 and columns.recurs(chosen["labels"][0])
    signs = is_sentence + is_label
    doubt = (
        f"{columns.table.path} seems to have no header: its first row is "
        f"{some(columns.headers)}. If that is a document, pass header=False or "
        "--no-header."
    )
    if signs > bool(named) and "text" not in named:
        raise ValueError(
            f"{doubt} If it is the header, pass header=True, or name the texts' column "
            "with text= or --text."
        )
    if is_label or (is_sentence and "text" not in named):
        columns.notes.append(doubt)
