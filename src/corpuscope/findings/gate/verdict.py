"""What a check says of a batch: for a person, and as JSON for a program."""

import json
from dataclasses import asdict, dataclass

import pandas as pd

from corpuscope.findings.finding import WRONG
from corpuscope.findings.gate.wrong_share import Share
from corpuscope.findings.report import Report
from corpuscope.utils.checks import count

#: Of the JSON. It changes only if a key goes, or comes to mean something else.
VERSION = 1


@dataclass(frozen=True, eq=False, repr=False)
class Verdict:
    """What `check` found in a batch.

    Attributes
    ----------
    wrong : Share
        The estimated share of its labelled documents that have a wrong label, beyond
        what the trusted ones have. An unknown label is a wrong one.
    issues : DataFrame
        Worst first, in the columns of `Report.issues`, with each document's `file` and
        `line`. Those are empty for a batch that was not read from a file.
    unjudged : int
        How many documents have only labels with too few trusted documents to judge.
    report : Report
        The findings to review: wrong and unknown labels, copies of test documents, and
        any other kind that fails. ``explore(batch, report=report)`` opens them.
    """

    wrong: Share
    issues: pd.DataFrame
    unjudged: int
    report: Report
    _max_wrong: float | None
    _kinds: pd.DataFrame

    def __repr__(self) -> str:
        return "\n".join(describe_verdict(self))

    def __bool__(self) -> bool:
        return self.passed

    @property
    def passed(self) -> bool:
        """Whether no kind of finding `fails`, in `to_frame`."""
        return not self._kinds["fails"].any()

    def to_frame(self) -> pd.DataFrame:
        """Return each kind of finding with its number of `documents`.

        Beside it are their `share` of the batch, the share that is `usual` among
        held-out trusted documents, and whether the kind `fails` the batch. For wrong
        labels the share is the estimate, and none are usual.
        """
        return self._kinds.copy()

    def to_json(self) -> str:
        """Return all of this as JSON, as ``corpuscope check --json`` writes it."""
        content = {
            "format": "corpuscope-check",
            "version": VERSION,
            "passed": self.passed,
            "documents": len(self.report.scores),
            "unjudged": self.unjudged,
            "wrong": asdict(self.wrong),
            "max_wrong": self._max_wrong,
            "kinds": _records(self._kinds.reset_index()),
            "issues": _records(self.issues),
        }
        return json.dumps(content, indent=2)


def describe_verdict(verdict: Verdict) -> list[str]:
    """Return a line on whether the batch passed, and one on each kind of finding."""
    kinds = verdict.to_frame()
    size = count(len(verdict.report.scores), "new document")
    causes = ", ".join(kinds.index[kinds["fails"]])
    lines = [f"Passed: {size}." if verdict.passed else f"Failed: {size}, for {causes}."]
    width = max(map(len, kinds.index))
    for kind, n, share, usual, fails in kinds.itertuples():
        words = f"{n:,} ({share:.1%}), against a usual {usual:.1%}"
        if kind == WRONG:
            limit = verdict._max_wrong
            words = f"about {verdict.wrong.describe()}"
            words += "" if limit is None else f", with a limit of {100 * limit:g}%"
        elif not n:
            words = "none"
        lines.append(f"  {'FAIL' if fails else 'ok':4}  {kind:{width}}  {words}")
    if verdict.unjudged:
        some = count(verdict.unjudged, "document")
        lines.append(f"Not judged, for too few trusted ones with their label: {some}.")
    return lines


def _records(frame: pd.DataFrame) -> object:
    return json.loads(frame.to_json(orient="records"))
