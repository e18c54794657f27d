"""A quiet Jupyter server: ``python -m corpuscope.cli.server MODULE OPTION...``."""

import logging
import runpy
import sys
from typing import Any

# What Voilà raises and logs when a page is closed or reloaded while its cells run.
_PAGE_IS_GONE = ("DeadKernelError", "WebSocketClosedError")

_KERNEL_IS_GONE = "Kernel died while waiting for execute reply"


def _record(*values: Any, **options: Any) -> logging.LogRecord:
    record = logging.LogRecord(*values, **options)
    raised = record.exc_info and type(record.exc_info[1]).__name__
    if raised in _PAGE_IS_GONE or str(record.msg).startswith(_KERNEL_IS_GONE):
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
