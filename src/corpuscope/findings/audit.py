"""The audit: gather the evidence, and run each detector on it."""

from collections import Counter

import numpy as np
import pandas as pd

from corpuscope.corpus.corpus import Corpus, check_corpus
from corpuscope.findings.copies import copies
from corpuscope.findings.evidence import Evidence
from corpuscope.findings.finding import BATCH, OUTLIER, WRONG, Finding, frame_of
from corpuscope.findings.margins import measure
from corpuscope.findings.missing import empty_documents, first_labels, further_labels
from corpuscope.findings.pairs import find_pairs
from corpuscope.findings.report import Basis, Report
from corpuscope.findings.shapes import outliers, subgroups
from corpuscope.findings.terms import Terms
from corpuscope.findings.workers import workers
from corpuscope.findings.wrong import wrong_labels
from corpuscope.utils.progress import busy
from corpuscope.utils.sampling import draw_seed
from corpuscope.utils.typing import Matrix, Seed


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
    seed = draw_seed(random_state)
    units = corpus.units
    with workers(units, n_jobs) as run:
        margins = measure(units, corpus.indicator, seed, run)
    evidence = Evidence(margins, len(corpus.categories))
    findings = _detect(corpus, units, evidence, seed)
    names = enumerate(corpus.categories)
    return Report(
        issues=frame_of(corpus, findings),
        scores=pd.Series(evidence.scores, corpus.id_index, name="score", copy=True),
        categories=_health(corpus, evidence, findings),
        skipped=tuple(name for column, name in names if column not in margins.shapes),
        basis=Basis(corpus, seed, evidence, tuple(findings)),
    )


def _detect(
    corpus: Corpus, units: Matrix, evidence: Evidence, seed: int
) -> list[Finding]:
    """Return the findings of every kind, worst first."""
    shapes = evidence.margins.shapes
    terms = Terms(corpus, units, shapes)
    pairs = find_pairs(corpus, units, np.random.default_rng(seed))
    wrong = list(wrong_labels(corpus, units, evidence, terms))
    findings = [
        *wrong,
        *further_labels(corpus, evidence, terms, wrong),
        *first_labels(corpus, evidence, terms),
        *outliers(corpus, shapes, terms, wrong),
        *subgroups(corpus, units, shapes, terms),
        *copies(corpus, pairs, evidence.scores),
        *empty_documents(corpus),
    ]
    return sorted(findings, key=lambda finding: (-finding.score, finding.row))


def _health(
    corpus: Corpus, evidence: Evidence, findings: list[Finding]
) -> pd.DataFrame:
    found = Counter((finding.label, finding.kind) for finding in findings)
    rows = {}
    for category, shape in evidence.margins.shapes.items():
        name = corpus.categories[category]
        size = len(shape.rows)
        n_suspects = found[name, WRONG] + found[name, BATCH]
        n_outliers = found[name, OUTLIER]
        n_groups = shape.groups.max() + 1
        f1 = evidence.f1[category]
        health = f1 * (1 - (n_suspects + n_outliers) / size)
        rows[name] = (size, n_suspects, n_outliers, n_groups, f1, health)
    columns = ["size", "suspects", "outliers", "groups", "f1", "health"]
    table = pd.DataFrame.from_dict(rows, "index", columns=columns)
    return table.rename_axis("category").sort_values("health", kind="stable")
