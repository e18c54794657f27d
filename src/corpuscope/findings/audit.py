"""The audit: gather the evidence, and run each detector on it."""

from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

from corpuscope.corpus.corpus import Corpus, check_corpus
from corpuscope.findings.arrivals import Arrivals, first_labels, sort_arrivals
from corpuscope.findings.basis import Basis
from corpuscope.findings.copies import copies
from corpuscope.findings.evidence import Evidence, f1_of
from corpuscope.findings.features import Features, choose_features
from corpuscope.findings.finding import (
    BATCH,
    MISSPELT,
    OUTLIER,
    WRONG,
    Finding,
    frame_of,
)
from corpuscope.findings.missing import empty_documents, further_labels
from corpuscope.findings.misspelt import misspelt_labels
from corpuscope.findings.models import measure
from corpuscope.findings.pairs import find_copies
from corpuscope.findings.probabilities import joined, read_probabilities
from corpuscope.findings.report import Report
from corpuscope.findings.separation import well_separated
from corpuscope.findings.shapes import outliers, subgroups
from corpuscope.findings.terms import Terms
from corpuscope.findings.workers import workers
from corpuscope.findings.wrong import wrong_labels
from corpuscope.utils.matrices import norms
from corpuscope.utils.progress import busy
from corpuscope.utils.sampling import draw_seed
from corpuscope.utils.typing import Seed


@busy("Auditing")
def audit(
    corpus: Corpus,
    *,
    probabilities: Any = None,
    random_state: Seed = None,
    n_jobs: int | None = None,
) -> Report:
    """Go through every category, and rank what looks wrong.

    The kinds of finding are "wrong label", "missing label", "mislabelled batch",
    "misspelt label", "outlier", "subgroup", "duplicate", "near duplicate" and "empty
    document".

    Short texts are read with their stop words, word pairs and pieces of words, and
    vectors beside any words. `Report.features` says what was chosen.

    Parameters
    ----------
    corpus : Corpus
        Texts, counts or embeddings. Training and test documents are both checked.
    probabilities : DataFrame or array-like, optional
        Your own model's, out of sample as from ``cross_val_predict``. They get as
        much say as the built-in models. A frame has a column for each category, and
        the ids or no index; an array follows ``corpus.ids`` and ``corpus.categories``.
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
    if probabilities is not None:
        probabilities = read_probabilities(probabilities, corpus)
    features = choose_features(corpus)
    with workers(features.units, n_jobs) as run:
        margins = measure(features.units, corpus.indicator, probabilities, seed, run)
    margins.shapes = well_separated(
        features.units, margins.shapes, np.random.default_rng(seed)
    )
    f1 = f1_of(margins, len(corpus.categories))
    judged_by = features.name
    if probabilities is not None:
        margins = joined(margins, probabilities)
        judged_by = f"your probabilities and by {judged_by}"
    evidence = Evidence(margins, f1)
    arrivals = sort_arrivals(corpus, seed)
    findings = _detect(corpus, features, evidence, arrivals, seed)
    basis = Basis(corpus, seed, features.units, evidence, tuple(findings), arrivals)
    scores = evidence.scores.copy()
    for finding in findings:
        if finding.kind == MISSPELT:  # Its category may be too small to judge.
            scores[finding.row] = max(scores[finding.row], finding.score)
    return Report(
        issues=frame_of(corpus, findings),
        scores=pd.Series(scores, corpus.id_index, name="score"),
        categories=_by_category(corpus, evidence, findings),
        skipped=basis.skipped,
        features=judged_by,
        basis=basis,
    )


def _detect(
    corpus: Corpus,
    features: Features,
    evidence: Evidence,
    arrivals: Arrivals,
    seed: int,
) -> list[Finding]:
    """Return the findings of every kind, worst first."""
    units = features.units
    shapes = evidence.margins.shapes
    terms = Terms(corpus, shapes)
    empty = norms(units) == 0
    alike = find_copies(corpus, features.wordings, np.random.default_rng(seed))
    wrong = list(wrong_labels(corpus, units, evidence, terms))
    misspelt = list(misspelt_labels(corpus, units))
    slips = {(finding.label, finding.suggested) for finding in misspelt}
    findings = [
        *misspelt,
        *(own for own in wrong if (own.label, own.suggested) not in slips),
        *further_labels(corpus, evidence, terms, wrong + misspelt),
        *first_labels(corpus, arrivals, terms, empty),
        *outliers(corpus, evidence.margins, terms, wrong),
        *subgroups(corpus, units, shapes, terms),
        *copies(corpus, alike, evidence.scores),
        *empty_documents(corpus, empty),
    ]
    return sorted(findings, key=lambda finding: (-finding.score, finding.row))


def _by_category(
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
        # A sole category has nothing to be told from.
        f1 = evidence.f1[category] if len(corpus.categories) > 1 else np.nan
        rows[name] = (size, n_suspects, n_outliers, n_groups, f1, n_suspects / size)
    columns = ["size", "suspects", "outliers", "groups", "f1", "share"]
    table = pd.DataFrame.from_dict(rows, "index", columns=columns)
    table = table.sort_values(["share", "f1"], ascending=[False, True], kind="stable")
    return table.rename_axis("category")
