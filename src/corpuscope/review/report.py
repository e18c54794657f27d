"""The audit, and its report."""

from collections import Counter
from dataclasses import dataclass
from html import escape

import numpy as np
import pandas as pd

from corpuscope.corpus.corpus import Corpus, check_corpus
from corpuscope.files.table import Table
from corpuscope.files.writing import write_table
from corpuscope.review.duplicates import find_duplicates
from corpuscope.review.findings import KINDS, Finding, Findings
from corpuscope.review.margins import MIN_SIZE, measure
from corpuscope.review.workers import workers
from corpuscope.utils.checks import count, some
from corpuscope.utils.matrices import unit_rows
from corpuscope.utils.progress import busy
from corpuscope.utils.sampling import draw_seed
from corpuscope.utils.typing import FilePath, Seed

COLUMNS = ("id", "label", "kind", "score", "suggested", "reason")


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
    """

    issues: pd.DataFrame
    scores: pd.Series
    categories: pd.DataFrame
    skipped: tuple[str, ...]
    _findings: tuple[Finding, ...]
    _corpus: Corpus
    _seed: int

    def __repr__(self) -> str:
        return "\n".join(self._summary())

    def _repr_html_(self) -> str:
        lines = "".join(f"<p>{escape(line)}</p>" for line in self._summary())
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
        sources = self._corpus._digests
        write_table(
            Table(self.issues), None, path, sources=sources, overwrite=overwrite
        )

    def _summary(self) -> list[str]:
        kinds = Counter(finding.kind for finding in self._findings)
        listed = ", ".join(f"{kind} {kinds[kind]:,}" for kind in KINDS if kinds[kind])
        judged = count(len(self.categories), "category", "categories")
        lines = [
            f"Audited {count(len(self.scores), 'document')} and judged {judged}.",
            f"{count(len(self.issues), 'finding')}{': ' if listed else ''}{listed}.",
        ]
        if len(self.categories) > 1:
            lines.append(f"Least healthy: {some(self.categories.index[:3])}.")
        if self.skipped:
            lines.append(
                f"Too small to judge (under {MIN_SIZE} documents): "
                f"{some(self.skipped)}."
            )
        return lines


@busy("Auditing")
def audit(
    corpus: Corpus, *, random_state: Seed = None, n_jobs: int | None = None
) -> Report:
    """Go through every category, and rank what looks wrong.

    The kinds of finding are "wrong label", "missing label", "mislabelled batch",
    "outlier", "subgroup", "duplicate", "near duplicate" and "empty document".

    Parameters
    ----------
    corpus : Corpus
        Texts, counts or embeddings. Training and test documents are both checked.
    random_state : int or None
        Seeds the searches and the folds.
    n_jobs : int, optional
        How many categories to work on at once, as in joblib. Inside
        ``joblib.parallel_config(backend="dask")`` they go to the Dask cluster.
        The result does not depend on it.

    Returns
    -------
    Report
    """
    check_corpus(corpus)
    seed, units = draw_seed(random_state), unit_rows(corpus.vectors())
    with workers(units, n_jobs) as run:
        margins = measure(units, corpus.indicator, seed, run)
    findings = Findings(corpus, units, margins)
    found = findings.all(find_duplicates(corpus, units, np.random.default_rng(seed)))
    rows = [
        (corpus.ids[f.row], f.label, f.kind, f.score, f.suggested, f.reason)
        for f in found
    ]
    issues = pd.DataFrame(rows, columns=COLUMNS).astype({"score": float})
    names = corpus.categories
    skipped = tuple(name for c, name in enumerate(names) if c not in margins.shapes)
    scores = pd.Series(findings.scores, corpus._index, name="score")
    return Report(
        issues, scores, _health(findings, found), skipped, tuple(found), corpus, seed
    )


def _health(findings: Findings, found: list[Finding]) -> pd.DataFrame:
    uses, rows = Counter((finding.label, finding.kind) for finding in found), {}
    for category, shape in findings.margins.shapes.items():
        name, size, f1 = (
            findings.corpus.categories[category],
            len(shape.rows),
            findings.f1[category],
        )
        suspects, odd = (
            uses[name, "wrong label"] + uses[name, "mislabelled batch"],
            uses[name, "outlier"],
        )
        rows[name] = (
            size,
            suspects,
            odd,
            shape.groups.max() + 1,
            f1,
            f1 * (1 - (suspects + odd) / size),
        )
    columns = ["size", "suspects", "outliers", "groups", "f1", "health"]
    table = pd.DataFrame.from_dict(rows, "index", columns=columns).rename_axis(
        "category"
    )
    return table.sort_values("health", kind="stable")
