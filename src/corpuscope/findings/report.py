"""The audit's report."""

from collections import Counter
from dataclasses import dataclass
from html import escape
from typing import NamedTuple

import pandas as pd

from corpuscope.corpus.corpus import Corpus
from corpuscope.files.table import Table
from corpuscope.files.writing import write_table
from corpuscope.findings.evidence import Evidence
from corpuscope.findings.finding import KINDS, Finding
from corpuscope.findings.margins import MIN_SIZE
from corpuscope.utils.checks import count, some
from corpuscope.utils.progress import busy
from corpuscope.utils.typing import FilePath, Matrix


class Basis(NamedTuple):
    """What a report's tables were made from, and a review goes on with."""

    corpus: Corpus
    seed: int
    #: What the models worked on, one row a document.
    units: Matrix
    evidence: Evidence
    findings: tuple[Finding, ...]


@dataclass(frozen=True, eq=False, repr=False)
class Report:
    """What `audit` found.

    Attributes
    ----------
    issues : DataFrame
        Worst first: `id`, `label`, `kind`, `score`, `suggested` and `reason`.
    scores : Series
        By id, in corpus order, from 0 to 1: high means that a label is probably
        wrong. It ranks documents and is no probability. Zero if none was judged.
    categories : DataFrame
        The judged categories, least healthy first: `size`, the numbers of `suspects`,
        `outliers` and `groups`, the out-of-fold `f1` against the nearest rivals, and
        `health`, which is that F1 times the share of documents that are neither
        suspects nor outliers.
    skipped : tuple of str
        The categories that are too small to judge.
    features : str
        What the audit read in the documents.
    """

    issues: pd.DataFrame
    scores: pd.Series
    categories: pd.DataFrame
    skipped: tuple[str, ...]
    features: str
    basis: Basis

    def __repr__(self) -> str:
        return "\n".join(summary_of(self))

    def _repr_html_(self) -> str:
        lines = "".join(f"<p>{escape(line)}</p>" for line in summary_of(self))
        tables = self.issues.head(10).to_html(
            index=False, na_rep="", float_format="{:.2f}".format
        )
        tables += self.categories.head(10).to_html(float_format="{:.2f}".format)
        # Jupyter typesets what lies between two dollar signs, unless they are apart.
        html = (
            (lines + tables)
            .replace("$", "<span>$</span>")
            .replace("\\", "<span>\\</span>")
        )
        return f'<div class="tex2jax_ignore mathjax_ignore">{html}</div>'

    def to_frame(self) -> pd.DataFrame:
        """Return a copy of `issues`."""
        return self.issues.copy()

    @busy("Writing")
    def write(self, path: FilePath, *, overwrite: bool = False) -> None:
        """Write `issues` to a file. The arguments are as in `Corpus.write`."""
        sources = self.basis.corpus.origin.digests
        write_table(
            Table(self.issues), None, path, sources=sources, overwrite=overwrite
        )


def summary_of(report: Report) -> list[str]:
    """Return a few lines on what was audited and found."""
    kinds = Counter(finding.kind for finding in report.basis.findings)
    listed = ", ".join(f"{kind} {kinds[kind]:,}" for kind in KINDS if kinds[kind])
    judged = count(len(report.categories), "category", "categories")
    lines = [
        f"Audited {count(len(report.scores), 'document')} and judged {judged}.",
        f"Judged by {report.features}.",
        f"{count(len(report.issues), 'finding')}{': ' if listed else ''}{listed}.",
    ]
    if len(report.categories) > 1:
        lines.append(f"Least healthy: {some(report.categories.index[:3])}.")
    if report.skipped:
        lines.append(
            f"Too small to judge (under {MIN_SIZE} documents): {some(report.skipped)}."
        )
    return lines
