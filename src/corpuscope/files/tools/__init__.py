"""What labelling tools and libraries write, one module a tool."""

from corpuscope.files.table import Table
from corpuscope.files.tools import doccano, huggingface, labelstudio


def adapt(table: Table) -> Table:
    """Read what tools put into the cells of a plain table, whatever its format."""
    for tool in (labelstudio, doccano, huggingface):
        tool.adapt(table)
    return table
