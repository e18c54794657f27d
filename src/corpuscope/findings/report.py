"""The audit's report."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property, partial
from html import escape

import pandas as pd

from corpuscope.corpus.indexed import IndexedCorpus
from corpuscope.corpus.strata import strata_of
from corpuscope.files.names import distinct
from corpuscope.files.table import Table
from corpuscope.files.writing import write_bytes, write_table
from corpuscope.findings.audit_result import AuditResult
from corpuscope.findings.category_searches import MIN_SIZE
from corpuscope.findings.error_rates import by_value, suspects_by
from corpuscope.findings.finding import KINDS
from corpuscope.findings.report_page import is_page, render
from corpuscope.findings.summary import Summary
from corpuscope.utils.bidi import isolated
from corpuscope.utils.checks import count, some
from corpuscope.utils.progress import busy
from corpuscope.utils.typing import FilePath

# A workbook's cell holds 32,767 units of UTF-16, and an emoji takes two.
_LONGEST_TEXT = 16_000
_CUT = " […]"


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
    audit: AuditResult

    def __repr__(self) -> str:
        return "\n".join(describe_report(self))

    def _repr_html_(self) -> str:
        lines = "".join(
            f"<p>{escape(isolated(line))}</p>" for line in describe_report(self)
        )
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
    def summary(self) -> Summary:
        """What the tables on the whole collection are made from."""
        return Summary.before_review(self.audit)

    @property
    def confusions(self) -> pd.DataFrame:
        """The categories that clash, worst first.

        `count` documents with `label` were taken for `other` by models that had not
        seen them, which is a `share` of that label's documents. One of several labels
        counts only if it was rejected and the other accepted.
        """
        return self.summary.confusions.to_frame()

    @property
    def regroupings(self) -> pd.DataFrame:
        """The merges and splits that the evidence supports.

        It has the `action`, its `labels`, the `ids` to split off, and a `reason`.
        """
        return self.summary.regroupings()

    @property
    def unlabelled(self) -> pd.DataFrame:
        """The documents with no label, by id.

        `suggested` is the likeliest label, and `confidence` the chance that it is right
        if any is. Where `novelty` is above zero, no category `fits`, and `topic` may
        name a row of `topics`.
        """
        corpus = self.audit.corpus
        rows, suggestions, _ = self.audit.unlabelled
        return suggestions.to_frame(corpus.categories, corpus.id_index[rows])

    @property
    def topics(self) -> pd.DataFrame:
        """Possible new categories among `unlabelled`: `size`, `words` and `ids`."""
        corpus = self.audit.corpus
        rows = [
            (len(rows), corpus.words(terms), corpus.ids_at(rows))
            for rows, terms in self.audit.unlabelled.topics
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
        strata = strata_of(self.audit.corpus, column)
        return by_value(suspects_by(self.audit, strata), strata)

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
        corpus = self.audit.corpus
        sources = corpus.origin.digests
        if is_page(path):
            page = render(self.summary, self.features, partial(suspects_by, self.audit))
            write_bytes(page, path, sources=sources, overwrite=overwrite)
        else:
            table = Table(_table_of(self.issues, corpus))
            write_table(table, None, path, sources=sources, overwrite=overwrite)


def describe_report(report: Report) -> list[str]:
    """Return a few lines on what was audited and found."""
    kinds = Counter(finding.kind for finding in report.audit.findings)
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
    if nothing := report.audit.why_unjudged:
        lines.append(nothing)
    if report.skipped:
        lines.append(
            f"Too small to judge (under {MIN_SIZE} documents): {some(report.skipped)}."
        )
    return lines


def _table_of(issues: pd.DataFrame, corpus: IndexedCorpus) -> pd.DataFrame:
    """Return the findings with each document's title, text and other columns."""
    rows = corpus.rows_of(issues.id.tolist())
    own = {
        name: [_shortened(texts[row]) for row in rows]
        for name, texts in (("title", corpus.titles), ("text", corpus.texts))
        if any(texts)
    }
    parts = issues, pd.DataFrame(own), corpus.meta.iloc[rows]
    sheet = pd.concat([part.reset_index(drop=True) for part in parts], axis=1)
    return sheet.set_axis(distinct(sheet.columns), axis=1)


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_TEXT else text[:_LONGEST_TEXT] + _CUT
