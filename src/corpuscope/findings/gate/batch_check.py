"""`check`: judge a new batch by the trusted documents, and pass or fail it."""

from numbers import Real

import numpy as np
import pandas as pd
from scipy.stats import binom, hypergeom

from corpuscope.category.suggester import Suggestions
from corpuscope.corpus.batches import combine, places_of
from corpuscope.corpus.corpus import Corpus, indexed
from corpuscope.corpus.indexed import IndexedCorpus
from corpuscope.findings import wording
from corpuscope.findings.audit_result import AuditResult, Reference, Unlabelled
from corpuscope.findings.category_searches import MIN_SIZE
from corpuscope.findings.consensus import with_consensus
from corpuscope.findings.copies import Twins
from corpuscope.findings.evidence import Evidence, Margins, f1_of
from corpuscope.findings.features import choose_features
from corpuscope.findings.finding import TEST_COPY, UNKNOWN, WRONG, Finding, frame_of
from corpuscope.findings.gate.batch_findings import Fault, Inspector
from corpuscope.findings.gate.label_scores import (
    N_FOLDS,
    Judged,
    LabelScorer,
    Scale,
    Scored,
)
from corpuscope.findings.gate.verdict import Verdict
from corpuscope.findings.gate.wrong_share import Share, wrong_share
from corpuscope.findings.report import report_of
from corpuscope.utils.matrices import members, norms
from corpuscope.utils.progress import busy
from corpuscope.utils.sampling import draw_seed
from corpuscope.utils.typing import Ints, Matrix, Seed

# The chance that a clean batch fails for its labels, and for any one other kind.
_LABELS_ALPHA = 0.005
_OTHERS_ALPHA = 0.002
# A large batch shows the slightest difference beyond doubt. So it must also have this
# share of wrong labels, or this many times the usual share of another kind.
_LEAST_WRONG = 0.01
_LEAST_EXCESS = 1.5
# These are plain defects: if the trusted documents have none, one is too many.
_DEFECTS = (UNKNOWN, TEST_COPY)
_COLUMNS = ["documents", "share", "usual", "fails"]


@busy("Checking the batch")
def check(
    new: Corpus,
    *,
    against: Corpus,
    max_wrong: float | None = None,
    random_state: Seed = 0,
) -> Verdict:
    """Judge a new batch by models of trusted documents, and pass or fail it.

    It fails if it has clearly more of any of these than held-out trusted documents do:
    wrong labels, unknown labels, copies of trusted or of test documents, unfamiliar
    texts, missing labels or empty documents.

    Parameters
    ----------
    new : Corpus
        The batch. Only its documents are judged, and no model learns from them.
    against : Corpus
        The documents whose labels you trust, with their split if they have one.
    max_wrong : float, optional
        A share from 0 to 1, such as 0.05. With it, the labels fail if their estimated
        share of wrong and unknown ones is higher, and not by the comparison.
    random_state : int or None, default=0
        Seeds the folds.

    Returns
    -------
    Verdict
    """
    batch, trusted = (with_consensus(indexed(own)) for own in (new, against))
    limit = _limit_of(max_wrong)
    if not batch.categories:
        raise ValueError(
            "No document of the batch has a label, so there is nothing to check. If it "
            "has labels, name their column."
        )
    seed = draw_seed(random_state)
    both = combine(batch, trusted)
    features = choose_features(both)
    texts, _ = pd.factorize(pd.Series(map(both.fingerprint, range(len(both)))))
    # Copies share a fold, or a held-out document would be answered from memory.
    folds = np.random.default_rng(seed).permutation(len(both))[texts] % N_FOLDS
    audit, scored, scale = _judge(batch, both, features.units, texts, folds, seed)
    audit = audit._replace(reference=Reference(both, features.units, trusted))
    inspector = Inspector(audit, trusted, features.wordings[0], texts, folds == 0)
    unknown = inspector.unknown_labels()
    faults = [unknown, *inspector.others()]

    is_known = ~np.isin(np.arange(len(batch)), unknown.rows)
    is_judged = is_known & (audit.evidence.most_doubted >= 0)
    # Nothing held out is like a copy with its trusted label, so that counts as right.
    is_scored = is_judged & ~inspector.are_vouched_for()
    share, chance = wrong_share(scored.take(is_scored), scale)
    suspects = inspector.wrong_labels(scored, is_scored, share.value)
    wrong = _overall(share, int(is_scored.sum()), int(is_judged.sum()), unknown)

    is_worse = chance < _LABELS_ALPHA and share.value >= _LEAST_WRONG
    kinds = {WRONG: (len(suspects), wrong.value, 0.0, is_worse)}
    kinds |= {fault.kind: _compared(fault, len(batch)) for fault in faults}
    table = pd.DataFrame.from_dict(kinds, "index", columns=_COLUMNS).rename_axis("kind")
    if limit is not None:
        table.loc[[WRONG, UNKNOWN], "fails"] = wrong.value > limit, False

    findings = [*suspects, *(own for fault in faults for own in fault.findings)]
    findings.sort(key=lambda finding: (-finding.score, finding.row))
    to_review = {WRONG, *_DEFECTS, *table.index[table["fails"]]}
    failed = tuple(finding for finding in findings if finding.kind in to_review)
    scores = np.where(is_known, scored.scores * is_scored, 1)
    is_unjudged = is_known & ~is_judged & batch.is_labelled & ~audit.is_empty
    return Verdict(
        wrong=wrong,
        issues=frame_of(batch, findings).join(_places(batch, findings)),
        unjudged=int(is_unjudged.sum()),
        report=report_of(audit._replace(findings=failed), scores, features.name),
        _max_wrong=limit,
        _kinds=table,
    )


def _limit_of(max_wrong: object) -> float | None:
    if max_wrong is None:
        return None
    if isinstance(max_wrong, Real) and 0 <= (limit := float(max_wrong)) <= 1:
        return limit
    raise ValueError(
        f"max_wrong is a share from 0 to 1, such as 0.05, not {max_wrong!r}."
    )


def _judge(
    batch: IndexedCorpus,
    both: IndexedCorpus,
    units: Matrix,
    texts: Ints,
    folds: Ints,
    seed: int,
) -> tuple[AuditResult, Scored, Scale]:
    """Learn the trusted labels, and score the batch's. Categories are `both`'s."""
    n = len(batch)
    is_usable = (norms(units) > 0) & (np.arange(len(both)) >= n)
    is_distinct = is_usable.copy()
    is_distinct[n:] &= ~pd.Index(texts[n:]).duplicated()
    columns = np.flatnonzero(both.indicator.T @ is_distinct >= MIN_SIZE)
    if len(columns) < 2:
        raise ValueError(
            f"The trusted documents need two categories of {MIN_SIZE} distinct texts "
            f"or more, and have {len(columns)}. If they have labels, name their column."
        )
    labels = both.indicator[:, columns].tocsr()
    taught = np.flatnonzero(is_usable & (labels.getnnz(axis=1) > 0))
    scorer = LabelScorer(units[taught], labels[taught], folds[taught], seed)
    judged = scorer.judge(units[:n], labels[:n])
    scored, held = (
        own._replace(labels=columns[own.labels])
        for own in (judged.scored, scorer.scale.own)
    )
    audit = _audit_of(batch, both, units, columns, judged, seed)
    return audit, scored, scorer.scale._replace(own=held)


def _audit_of(
    batch: IndexedCorpus,
    both: IndexedCorpus,
    units: Matrix,
    columns: Ints,
    judged: Judged,
    seed: int,
) -> AuditResult:
    """Put the models' margins into the form in which a review reads an audit's."""
    n = len(batch)
    corpus = both.cut(np.arange(n))
    corpus.categories = both.categories
    corpus.origin = batch.origin
    corpus.split = batch.split
    at = np.flatnonzero(norms(units[:n])[judged.rows] > 0)
    at = at[np.argsort(judged.columns[at], kind="stable")]
    entries = judged.rows[at], columns[judged.columns[at]], judged.is_own[at]
    margin = judged.margins[at]
    n_labels = corpus.indicator.getnnz(axis=1)
    margins = Margins({}, *entries, margin, margin, n_labels)
    evidence = Evidence(units[:n], margins, f1_of(margins, len(both.categories)))
    cores = {int(column): members(both.indicator, column) for column in columns}
    terms = wording.ReasonTerms(both, {c: own[own >= n] for c, own in cores.items()})
    rows = np.flatnonzero(~corpus.is_labelled)
    unlabelled = Unlabelled(rows, Suggestions.none(len(rows)), ())
    return AuditResult(corpus, seed, evidence, terms, unlabelled, [], Twins.none())


def _overall(share: Share, n_scored: int, n_judged: int, unknown: Fault) -> Share:
    """Return the share among all, where unknown labels beyond the usual are wrong."""
    n_unknown = len(unknown.rows)
    if not (total := n_judged + n_unknown):
        return share
    n_excess = max(n_unknown - unknown.usual * total, 0)
    n_alike = n_scored + n_unknown - n_excess
    ends = share.value, share.low, share.high
    return Share(*((n_excess + n_alike * end) / total for end in ends))


def _compared(fault: Fault, size: int) -> tuple[int, float, float, bool]:
    """Return a row of `Verdict.to_frame`."""
    n = len(fault.rows)
    if fault.kind in _DEFECTS:
        chance = binom.sf(n - 1, size, fault.usual)
    else:  # Fisher's exact test.
        chance = hypergeom.sf(n - 1, size + fault.n_compared, n + fault.n_usual, size)
    fails = chance < _OTHERS_ALPHA and n / size > _LEAST_EXCESS * fault.usual
    return n, n / size, fault.usual, bool(fails)


def _places(batch: IndexedCorpus, findings: list[Finding]) -> pd.DataFrame:
    """Return the `file` and the `line` of each finding's document."""
    places = places_of(batch, [finding.row for finding in findings])
    table = pd.DataFrame(places, range(len(findings)), ["file", "line"], object)
    return table.astype({"line": "Int64"})
