"""The commands' work on documents: auditing, and opening a review. Slow to import."""

import getpass
import sys
import warnings
from argparse import Namespace
from contextlib import suppress
from typing import Any

import corpuscope as cs
from corpuscope.corpus.corpus import indexed
from corpuscope.explorers.python_code import call, source_of
from corpuscope.files.formats import check_writable
from corpuscope.files.raw import suffix_of
from corpuscope.files.writing import source_at
from corpuscope.findings.report import describe_report
from corpuscope.findings.report_page import is_page
from corpuscope.review.export import writable
from corpuscope.utils.checks import printable
from corpuscope.utils.disk import check_target

_MOST_PRINTED = 10  # Findings, which then fit a terminal with the summary.


def review_code(options: Namespace, reading: dict[str, Any]) -> str:
    """Read the files and their decisions, and return code that opens their review."""
    corpus = _read(options, reading)
    path = _decisions(corpus, options).path
    print(f"Decisions are kept in {path}", flush=True)
    reviewer = _login() if options.reviewer is None else options.reviewer
    explore = call("", decisions=str(path), reviewer=reviewer, tab="review")
    lines = [
        # The terminal has shown the notes already.
        'import warnings; warnings.simplefilter("ignore", UserWarning)',
        source_of(indexed(corpus)),
        f"cs.explore(corpus, {explore[1:]}",
    ]
    return "\n".join(lines)


def audit(options: Namespace, reading: dict[str, Any]) -> None:
    """Print the worst findings, and write all of them if asked to."""
    wants_page = options.out is not None and is_page(options.out)
    if options.out is not None:
        if not wants_page:
            check_writable(suffix_of(options.out))
        check_target(options.out)
    corpus = _read(options, reading) if options.files else cs.datasets.load_scipy_docs()
    report = cs.audit(corpus, random_state=options.seed, n_jobs=options.jobs)
    if options.out is not None:
        report.write(options.out)
    lines = [*describe_report(report), ""]
    for finding in report.issues.head(_MOST_PRINTED).itertuples():
        lines += [
            f"{finding.score:.2f}  {finding.id}: {finding.kind}",
            f"      {finding.reason}",
        ]
    rest = "Add --out FILE for the whole table, or --out FILE.html for a report."
    if options.out is not None:
        what = "report" if wants_page else "whole table"
        rest = f"Wrote the {what} to {options.out}."
    print(*map(printable, [*lines, "", rest]), sep="\n")


def _read(options: Namespace, reading: dict[str, Any]) -> cs.Corpus:
    given = dict(reading)
    preprocessor = cs.Preprocessor(given.pop("language") or "english")
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        corpus = cs.read(options.files, **given, preprocessor=preprocessor)
    out = getattr(options, "out", None)
    if out is not None and source_at(out, indexed(corpus).origin.digests):
        raise FileExistsError(
            f"{out} is a file being audited. Give --out another name."
        )
    for note in corpus.notes:
        print(f"Note: {printable(note)}", file=sys.stderr)
    return corpus if options.embed is None else cs.embed(corpus, options.embed)


def _decisions(corpus: cs.Corpus, options: Namespace) -> cs.Decisions:
    """Open the decisions about FILE: beside it, or here if its folder is read-only."""
    if options.decisions is not None:
        return cs.Decisions(corpus, options.decisions)
    file = options.files[0].resolve()
    path = writable(file.parent) / f"{file.stem}-decisions.jsonl"
    return cs.Decisions(corpus, path)


def _login() -> str | None:
    with suppress(KeyError, OSError):  # A container's user may have no name.
        return getpass.getuser()
    return None
