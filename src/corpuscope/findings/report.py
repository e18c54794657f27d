"""The audit's report."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property, partial
from html import escape

import pandas as pd

from corpuscope.corpus.strata import strata_of
from corpuscope.files.table import Table
from corpuscope.files.writing import write_bytes, write_table
from corpuscope.findings.basis import Basis
from corpuscope.findings.finding import KINDS
from corpuscope.findings.margins import MIN_SIZE
from corpuscope.findings.page.rendering import is_page, render
from corpuscope.findings.sheet import sheet_of
from corpuscope.findings.sources import by_value, suspects_by
from corpuscope.findings.survey import Survey
from corpuscope.utils.bidi import isolated
from corpuscope.utils.checks import count, some
from corpuscope.utils.progress import busy
from corpuscope.utils.typing import FilePath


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
        The judged categories: `size`, the numbers of `suspects` of a wrong label,
        `outliers` and `groups`, the out-of-fold `f1` against the nearest rivals, and
        the `share` of its documents that are suspects. The highest share is first.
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
        lines = "".join(f"<p>{escape(isolated(line))}</p>" for line in summary_of(self))
        worst = self.issues.head(10)
        tables = worst.assign(reason=worst["reason"].map(isolated)).to_html(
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

    @cached_property
    def survey(self) -> Survey:
        """What the tables on the whole collection are made from."""
        return Survey.before_review(self.basis)

    @property
    def confusions(self) -> pd.DataFrame:
        """The categories that clash, worst first.

        `count` documents with `label` were taken for `other` by models that had not
        seen them, which is a `share` of that label's documents. One of several labels
        counts only if it was rejected and the other accepted.
        """
        return self.survey.confusions.to_frame()

    @property
    def regroupings(self) -> pd.DataFrame:
        """The merges and splits that the evidence speaks for.

        It has the `action`, its `labels`, the `ids` to split off, and a `reason`.
        """
        return self.survey.regroupings()

    @property
    def unlabelled(self) -> pd.DataFrame:
        """The documents with no label, by id.

        `suggested` is the likeliest label, and `confidence` the chance that it is right
        if any is. Where `novelty` is above zero, no category `fits`, and `topic` may
        name a row of `topics`.
        """
        corpus = self.basis.corpus
        rows, suggestions, _ = self.basis.arrivals
        return suggestions.to_frame(corpus.categories, corpus.id_index[rows])

    @property
    def topics(self) -> pd.DataFrame:
        """Possible new categories among `unlabelled`: `size`, `words` and `ids`."""
        corpus = self.basis.corpus
        rows = [
            (len(rows), corpus.words(terms), corpus.ids_at(rows))
            for rows, terms in self.basis.arrivals.topics
        ]
        index = pd.RangeIndex(1, len(rows) + 1, name="topic")
        return pd.DataFrame(rows, index, ["size", "words", "ids"])

    def by(self, column: str) -> pd.DataFrame:
        """Count the suspects for each value of another column, such as the annotator.

        Parameters
        ----------
        column : str
            One of ``corpus.meta``. Dates are grouped by month, and measures by range.

        Returns
        -------
        DataFrame
            By value: the `size` in labelled documents, the `suspects` of a wrong label
            among them, their `share`, and the `low` and `high` end of its 95% interval.
            Months and ranges are in order, and other values have the highest `low`
            first.
        """
        strata = strata_of(self.basis.corpus, column)
        return by_value(suspects_by(self.basis, strata), strata)

    def to_frame(self) -> pd.DataFrame:
        """Return a copy of `issues`."""
        return self.issues.copy()

    @busy("Writing")
    def write(self, path: FilePath, *, overwrite: bool = False) -> None:
        """Write a page to hand on, or all findings as a table.

        Parameters
        ----------
        path : path-like
            With .html, one page that needs no script or network: a summary, pictures
            and examples. With an ending that `Corpus.write` takes, `issues` with each
            document's text, up to 16,000 characters, and its other columns.
        overwrite : bool, default=False
            As in `Corpus.write`.
        """
        corpus = self.basis.corpus
        sources = corpus.origin.digests
        if is_page(path):
            page = render(self.survey, self.features, partial(suspects_by, self.basis))
            write_bytes(page, path, sources=sources, overwrite=overwrite)
        else:
            table = Table(sheet_of(self.issues, corpus))
            write_table(table, None, path, sources=sources, overwrite=overwrite)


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
    worst = report.categories.query("suspects > 0").index[:3]
    if len(report.categories) > 1 and len(worst):
        lines.append(f"Highest share of suspects: {some(worst)}.")
    if nothing := report.basis.why_unjudged:
        lines.append(nothing)
    if report.skipped:
        lines.append(
            f"Too small to judge (under {MIN_SIZE} documents): {some(report.skipped)}."
        )
    return lines
