"""A quiet Jupyter server: ``python -m corpuscope.cli.server MODULE OPTION...``."""

import inspect
import logging
import runpy
import sys
import traceback
from typing import Any

# These packages and modules run a page's cells, and show a cell's error on that page.
# What else they log comes from a page that was closed or reloaded meanwhile.
_CELL_RUNNERS = ("nbclient", "voila.tornado.execution_request_handler")


def _is_of_a_closed_page(record: logging.LogRecord) -> bool:
    _, error, trace = record.exc_info or (None, None, None)
    frames = [*traceback.walk_stack(inspect.currentframe()), *traceback.walk_tb(trace)]
    modules = [frame.f_globals.get("__name__", "") for frame, _ in frames]
    runs_cells = any(module.startswith(_CELL_RUNNERS) for module in modules)
    return runs_cells or type(error).__name__ == "WebSocketClosedError"


def _record(*values: Any, **options: Any) -> logging.LogRecord:
    record = logging.LogRecord(*values, **options)
    if _is_of_a_closed_page(record):
        record.levelno = logging.DEBUG
    return record


if __name__ == "__main__":
    # jsonschema does without this module, whose import takes half of a server's start.
    sys.modules["rfc3987_syntax"] = None  # type: ignore[assignment]
    # Warnings about the server's own code and defaults are of no use to its user. No
    # option turns them off, since importing Voilà switches some back on.
    logging.captureWarnings(True)
    logging.getLogger("tornado").setLevel(logging.ERROR)
    logging.setLogRecordFactory(_record)
    runpy.run_module(sys.argv.pop(1), run_name="__main__", alter_sys=True)
