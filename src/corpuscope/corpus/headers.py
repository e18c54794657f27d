"""Noticing a first row that is no header, before a document is lost as one."""

from corpuscope.corpus.column import SENTENCE
from corpuscope.corpus.roles import Roles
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


def check_header(roles: Roles) -> list[str]:
    """Refuse a header that reads like a document, or return a note if less sure."""
    if has_usual_name(c.key for c in roles.columns if not c.has_header_as_value()):
        return []
    # Naming a column speaks for the header, and naming that of the texts settles it.
    texts = [] if "text" in roles.named else roles.chosen["text"]
    labels = roles.chosen["labels"]
    is_sentence = any(len(column.key.split()) >= SENTENCE for column in texts)
    is_label = len(labels) == 1 and labels[0].has_header_as_value()
    if not (is_sentence or is_label):
        return []
    doubt = (
        f"{roles.table.path} seems to have no header: its first row is "
        f"{some(column.header for column in roles.columns)}. If that is a document, "
        "pass header=False or --no-header."
    )
    if not roles.named or (is_sentence and is_label):
        raise ValueError(
            f"{doubt} If it is the header, pass header=True, or name the texts' column "
            "with text= or --text."
        )
    return [doubt]
