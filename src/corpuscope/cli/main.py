"""The command's options, and its entry point."""

import argparse
import io
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NoReturn

from corpuscope import __version__
from corpuscope.cli import launch
from corpuscope.corpus import DEFAULT_MODEL
from corpuscope.utils.checks import printable

_READING = {
    "text": "the column of texts; repeat it to join several",
    "labels": "the column of labels; repeat it for several 0/1 columns",
    "id": 'the column of ids; "" to number the documents',
    "title": "the column of titles",
    "split": "the column that says train or test",
    "vectors": "a column with a vector in each cell, to use in place of the words",
    "label_separator": "what separates several labels in one cell",
    "encoding": "such as windows-1252, if the file is not UTF-8",
    "sheet": "a workbook's sheet",
    "language": "such as german or de (default: english)",
}
_REPEATABLE = ("text", "labels")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}. See {self.prog} --help.\n")


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status."""
    options = _parser().parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A label may hold letters that the terminal's encoding lacks.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        options.run(options)
    except (ValueError, TypeError, OSError, ImportError) as error:
        print(f"corpuscope: {printable(str(error))}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="corpuscope", description="Look inside a labelled text collection."
    )
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    demo, lab, audit = (
        commands.add_parser(run.__name__[1:], help=run.__doc__, description=run.__doc__)
        for run in (_demo, _lab, _audit)
    )
    for command, run in ((demo, _demo), (lab, _lab), (audit, _audit)):
        command.set_defaults(run=run)
    for command in (demo, audit):
        formats = (
            "CSV, TSV, xlsx, JSON, JSON Lines, Parquet, Arrow or fastText, also "
            "compressed; several of them; or a folder or zip of them, or with one "
            "subfolder a label"
        )
        command.add_argument(
            "files", nargs="*", type=Path, metavar="FILE", help=formats
        )
        group = command.add_argument_group(
            "reading FILE", "Columns are found unasked when the choice is plain."
        )
        for name, words in _READING.items():
            action = "append" if name in _REPEATABLE else "store"
            group.add_argument(
                f"--{name.replace('_', '-')}", action=action, metavar="NAME", help=words
            )
        group.add_argument(
            "--header",
            action=argparse.BooleanOptionalAction,
            help="whether the first row names the columns; if not, they are 1, 2, ...",
        )
        command.add_argument(
            "--embed",
            nargs="?",
            const=DEFAULT_MODEL,
            metavar="MODEL",
            help="after FILE: use sentence embeddings beside the words, from a model's "
            f"name or folder (default: {DEFAULT_MODEL})",
        )
    for command in (demo, lab):
        command.add_argument(
            "--port", type=int, help="on 127.0.0.1 (default: a free one)"
        )
        command.add_argument(
            "--no-browser", action="store_true", help="only print the address"
        )
    demo.add_argument(
        "--decisions",
        type=Path,
        metavar="PATH",
        help="where to keep decisions (default: NAME-decisions.jsonl, beside FILE)",
    )
    demo.add_argument(
        "--reviewer",
        metavar="NAME",
        help="stored with each decision (default: your login name)",
    )
    lab.add_argument(
        "folder",
        nargs="?",
        type=Path,
        default=Path("corpuscope-notebooks"),
        help="default: %(default)s",
    )
    audit.add_argument(
        "--out",
        type=Path,
        metavar="PATH",
        help="write a page to hand on as .html, or all findings as .csv, .tsv, .xlsx, "
        ".json, .jsonl or .parquet",
    )
    audit.add_argument("--seed", type=int, default=0, help="default: %(default)s")
    audit.add_argument(
        "--jobs", type=int, metavar="N", help="cores to use; -1 for all (default: 1)"
    )
    return parser


def _demo(options: argparse.Namespace) -> None:
    """Open the tour in the browser, or audit FILE and review its suspects."""
    if not options.files:
        _refuse_without_file(options, "decisions", "reviewer")
        return launch.serve_tour(options.port, not options.no_browser)
    from corpuscope.cli import commands  # Slow to import.

    code = commands.review_code(options, _reading(options))
    launch.serve_code(code, options.port, not options.no_browser)


def _lab(options: argparse.Namespace) -> None:
    """Copy any missing tutorials to a folder, and open JupyterLab there."""
    kept = launch.copy_notebooks(options.folder)
    print(
        f"The notebooks are in {options.folder}"
        + (f"; {len(kept)} were there and are unchanged." if kept else ".")
    )
    launch.serve_lab(options.folder, options.port, not options.no_browser)


def _audit(options: argparse.Namespace) -> None:
    """List the suspect labels of FILE, or of SciPy's docstrings."""
    if not options.files:
        _refuse_without_file(options)
    from corpuscope.cli import commands  # Slow to import.

    commands.audit(options, _reading(options))


def _reading(options: argparse.Namespace) -> dict[str, Any]:
    """Return the options on how to read FILE."""
    given = {name: getattr(options, name) for name in (*_READING, "header")}
    for role in _REPEATABLE:
        if given[role] is not None:
            given[role] = [name for name in given[role] if name]
    return given


def _refuse_without_file(options: argparse.Namespace, *others: str) -> None:
    names = (*_READING, "header", "embed", *others)
    if given := [name for name in names if getattr(options, name) is not None]:
        where = " before it" if given[0] == "embed" else ""
        raise ValueError(f"--{given[0].replace('_', '-')} needs a FILE{where}.")
