"""The corpuscope command."""

import argparse
import getpass
import io
import sys
import warnings
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

import corpuscope as cs
from corpuscope.corpus.embedding import DEFAULT_MODEL
from corpuscope.files.writing import check_destination, source_at
from corpuscope.findings.page.rendering import is_page
from corpuscope.findings.report import summary_of
from corpuscope.review.copying import writable
from corpuscope.utils.files import check_folder

_READING = {
    "text": "the column of texts; repeat it to join several",
    "labels": "the column of labels; repeat it for several 0/1 columns",
    "id": 'the column of ids; "" to number the documents',
    "title": "the column of titles",
    "split": "the column that says train or test",
    "vectors": "a column with a vector in each cell, to use in place of the words",
    "label_separator": "what separates several labels in one cell",
    "encoding": "if the file is not UTF-8, UTF-16 or Windows-1252",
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
        print(f"corpuscope: {_printable(str(error))}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="corpuscope", description="Look inside a labelled text collection."
    )
    parser.add_argument("--version", action="version", version=cs.__version__)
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
    import nbformat

    from corpuscope import launch
    from corpuscope.explorers.code import call, source_of
    from corpuscope.explorers.export import notebook_of

    if not options.files:
        _refuse_without_file(options, "decisions", "reviewer")
        notebook = nbformat.read(launch.notebooks() / launch.TOUR, 4)
    else:
        corpus = _read(options)
        path = _decisions(corpus, options).path
        print(f"Decisions are kept in {path}", flush=True)
        reviewer = _login() if options.reviewer is None else options.reviewer
        explore = call("", decisions=str(path), reviewer=reviewer, tab="review")
        code = [
            # The terminal has shown the notes already.
            'import warnings; warnings.simplefilter("ignore", UserWarning)',
            source_of(corpus),
            f"cs.explore(corpus, {explore[1:]}",
        ]
        notebook = notebook_of([("", "\n".join(code))])
    launch.serve_notebook(notebook, options.port, not options.no_browser)


def _decisions(corpus: cs.Corpus, options: argparse.Namespace) -> cs.Decisions:
    """Open the decisions about FILE, which lie beside it unless they cannot."""
    if options.decisions is not None:
        return cs.Decisions(corpus, options.decisions)
    file = options.files[0].resolve()
    here = Path(f"{file.stem}-decisions.jsonl").resolve()
    decisions = cs.Decisions(corpus)
    if here.exists():  # Where an earlier release kept them, if they are about FILE.
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            found = cs.Decisions(corpus, here)
        decisions = found if len(found.history) else decisions
    decisions.save(writable(file.parent) / here.name)
    return decisions


def _login() -> str | None:
    with suppress(KeyError, OSError):  # A container's user may have no name.
        return getpass.getuser()
    return None


def _lab(options: argparse.Namespace) -> None:
    """Copy the tutorials to a folder, never over yours, and open JupyterLab there."""
    from corpuscope import launch

    kept = launch.copy_notebooks(options.folder)
    print(
        f"The notebooks are in {options.folder}"
        + (f"; {len(kept)} were there and are unchanged." if kept else ".")
    )
    launch.serve_lab(options.folder, options.port, not options.no_browser)


def _audit(options: argparse.Namespace) -> None:
    """List the suspect labels of FILE, or of SciPy's docstrings."""
    wants_page = options.out is not None and is_page(options.out)
    if wants_page:
        check_folder(options.out)
    elif options.out is not None:
        check_destination(options.out)
    if not options.files:
        _refuse_without_file(options)
    corpus = _read(options) if options.files else cs.datasets.load_scipy_docs()
    report = cs.audit(corpus, random_state=options.seed, n_jobs=options.jobs)
    if options.out is not None:
        report.write(options.out)
    lines = [*summary_of(report), ""]
    for finding in report.issues.head(10).itertuples():
        lines += [
            f"{finding.score:.2f}  {finding.id}: {finding.kind}",
            f"      {finding.reason}",
        ]
    rest = "Add --out FILE for the whole table, or --out FILE.html for a report."
    if options.out is not None:
        what = "report" if wants_page else "whole table"
        rest = f"Wrote the {what} to {options.out}."
    print(*map(_printable, [*lines, "", rest]), sep="\n")


def _read(options: argparse.Namespace) -> cs.Corpus:
    given = {name: getattr(options, name) for name in _READING}
    preprocessor = cs.Preprocessor(given.pop("language") or "english")
    for role in _REPEATABLE:
        if given[role] is not None:
            given[role] = [name for name in given[role] if name]
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        corpus = cs.read(
            options.files, **given, header=options.header, preprocessor=preprocessor
        )
    out = getattr(options, "out", None)
    if out is not None and source_at(out, corpus.origin.digests):
        raise FileExistsError(
            f"{out} is a file being audited. Give --out another name."
        )
    for note in corpus.notes:
        print(f"Note: {_printable(note)}", file=sys.stderr)
    return corpus if options.embed is None else cs.embed(corpus, options.embed)


def _refuse_without_file(options: argparse.Namespace, *others: str) -> None:
    names = (*_READING, "header", "embed", *others)
    if given := [name for name in names if getattr(options, name) is not None]:
        where = " before it" if given[0] == "embed" else ""
        raise ValueError(f"--{given[0].replace('_', '-')} needs a FILE{where}.")


def _printable(text: str) -> str:
    """Keep users' text from breaking the line or steering the terminal."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)
