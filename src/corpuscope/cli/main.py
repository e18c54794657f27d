"""The command's options, and its entry point."""

import argparse
import io
import sys
import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

from corpuscope import __version__
from corpuscope.cli import launch
from corpuscope.corpus import DEFAULT_MODEL, MULTILINGUAL
from corpuscope.utils.checks import printable

_READING = {
    "text": "the column of texts; repeat it to join several",
    "labels": "the column of labels; repeat it for several 0/1 columns",
    "id": 'the column of ids; "" to number the documents',
    "title": "the column of titles",
    "split": "the column that says train or test (to keep to one, see --only)",
    "vectors": "a column with a vector in each cell, to use in place of the words",
    "annotator": "the column that says who voted, if each row is one vote",
    "votes": "one annotator's column of votes; repeat it for each",
    "label_separator": "what separates several labels in one cell",
    "encoding": "such as windows-1252, if the file is not UTF-8",
    "sheet": "a workbook's sheet",
    "language": "such as german or de (default: english)",
}
_REPEATABLE = ("text", "labels", "votes")
_FORMATS = (
    "CSV, TSV, xlsx, JSON, JSON Lines, Parquet, Arrow or fastText, also compressed; "
    "several of them; or a folder or zip of them, or with one subfolder a label"
)
# For `check`, 1 says that the batch failed, so an error must be told from that.
_ERROR, _FAILED, _CHECK_ERROR = 1, 1, 2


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
        return int(options.run(options) or 0)
    except (ValueError, TypeError, OSError, ImportError) as error:
        print(f"corpuscope: {printable(str(error))}", file=sys.stderr)
    except KeyboardInterrupt:
        return 130
    except Exception:
        traceback.print_exc()
    return _CHECK_ERROR if options.run is _check else _ERROR


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="corpuscope", description="Look inside a labelled text collection."
    )
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    demo, lab, audit, check = (
        _command(commands, run) for run in (_demo, _lab, _audit, _check)
    )
    for command in (demo, audit, check):
        _add_files(command, "+" if command is check else "*")
    for command, words in (
        (check, "the documents whose labels you trust, with any test documents"),
        (demo, "review what `corpuscope check` finds in FILE, against these"),
    ):
        command.add_argument(
            "--against",
            nargs="+",
            type=Path,
            required=command is check,
            metavar="TRUSTED",
            help=words,
        )
    for command in (demo, audit):
        command.add_argument(
            "--only",
            choices=("train", "test"),
            help="keep to the documents of one split",
        )
    for command in (demo, audit, check):
        command.add_argument("--seed", type=int, default=0, help="default: %(default)s")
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
    audit.add_argument(
        "--consensus",
        type=Path,
        metavar="PATH",
        help="of votes, write a table with each text's consensus and confidence",
    )
    audit.add_argument(
        "--decisions",
        type=Path,
        metavar="PATH",
        help="a review's file, for the page to say what that changed and bought, and "
        "for the consensus to take in its settlements",
    )
    audit.add_argument(
        "--by",
        action="append",
        metavar="COLUMN",
        help="count the suspects by this column; repeat it for several",
    )
    audit.add_argument(
        "--jobs", type=int, metavar="N", help="cores to use; -1 for all (default: 1)"
    )
    check.add_argument(
        "--max-wrong",
        type=_share,
        metavar="SHARE",
        help="such as 5%%: fail if more labels seem wrong (default: fail if clearly "
        "more do than among held-out trusted documents)",
    )
    check.add_argument(
        "--json",
        nargs="?",
        const=Path("-"),
        type=Path,
        metavar="PATH",
        help="after FILE: write the result as JSON, or print it in place of the text",
    )
    return parser


def _command(commands: Any, run: Callable[..., object]) -> Any:
    name = run.__name__.removeprefix("_")
    command = commands.add_parser(name, help=run.__doc__, description=run.__doc__)
    command.set_defaults(run=run)
    return command


def _add_files(command: argparse.ArgumentParser, how_many: str) -> None:
    """Add FILE, and the options on how to read it."""
    command.add_argument(
        "files", nargs=how_many, type=Path, metavar="FILE", help=_FORMATS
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
        help="after FILE: use sentence embeddings beside the words, by default from a "
        f"small model for English. MODEL is {MULTILINGUAL} for other languages, or a "
        "model's name or folder",
    )


def _share(typed: str) -> float:
    """Read "5%" or "0.05". A bare 1 could mean either all or one in a hundred."""
    number, sign, rest = typed.replace(",", ".").partition("%")
    with suppress(ValueError):
        share = float(number) / (100 if sign else 1)
        if not rest.strip() and (0 <= share < 1 or (sign and share == 1)):
            return share
    raise argparse.ArgumentTypeError(f"give a share such as 5% or 0.05, not {typed!r}")


def _demo(options: argparse.Namespace) -> None:
    """Open the tour in the browser, or audit FILE and review its suspects."""
    if not options.files:
        _refuse_without_file(options, "decisions", "reviewer", "against", "only")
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
        _refuse_without_file(options, "consensus")
    from corpuscope.cli import commands  # Slow to import.

    commands.audit(options, _reading(options))


def _check(options: argparse.Namespace) -> int:
    """Judge FILE by trusted documents. Exit 0 for a pass, 1 a fail, 2 an error."""
    from corpuscope.cli import commands  # Slow to import.

    return 0 if commands.check(options, _reading(options)) else _FAILED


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
