"""A category's outliers and groups, and the sentence that sums them up."""

from dataclasses import dataclass, field

import numpy as np

from corpuscope.corpus.corpus import as_corpus
from corpuscope.corpus.indexed import IndexedCorpus
from corpuscope.figures.group_names import numbered_name
from corpuscope.findings.audit_result import AuditResult
from corpuscope.search.groups import find_groups
from corpuscope.search.outliers import MIN_DOCUMENTS, find_outliers
from corpuscope.utils.checks import count
from corpuscope.utils.matrices import norms
from corpuscope.utils.typing import Id, Ints


@dataclass(frozen=True)
class Verdict:
    """The outliers, oddest first, and the groups if there are several."""

    sentence: str = ""
    outliers: tuple[Id, ...] = ()
    groups: dict[str, tuple[Id, ...]] = field(default_factory=dict)


def verdict_on(documents: IndexedCorpus, weighting: str, random_state: int) -> Verdict:
    """Find a category's outliers and groups."""
    if len(documents) - len(documents.empty) < MIN_DOCUMENTS:
        return Verdict("There are too few documents for a verdict.")
    corpus = as_corpus(documents)
    odd = find_outliers(corpus, weighting=weighting, random_state=random_state)
    oddest_first = np.argsort(-odd.score.to_numpy(), kind="stable")
    groups = find_groups(corpus, weighting=weighting, random_state=random_state)
    outliers = oddest_first[odd.outlier.to_numpy()[oddest_first]]
    return _worded(documents, outliers, groups.to_numpy(), "These")


def audited_verdict(
    audit: AuditResult, category: str, rows: Ints, documents: IndexedCorpus
) -> Verdict | None:
    """Return what an audit found in a category, if that had the same members then."""
    names = audit.corpus.categories
    searches = audit.evidence.margins.searches
    search = searches.get(names.index(category)) if category in names else None
    is_filled = norms(audit.evidence.units[rows]) > 0
    if search is None or not np.array_equal(rows[is_filled], search.rows):
        return None
    groups = np.full(len(rows), -1)
    groups[is_filled] = search.groups
    oddest_first = np.argsort(search.similarity, kind="stable")
    outliers = np.flatnonzero(is_filled)[oddest_first[search.outlier[oddest_first]]]
    outliers = np.append(np.flatnonzero(~is_filled), outliers)
    return _worded(documents, outliers, groups, "By the audit, these")


def _worded(
    documents: IndexedCorpus, outliers: Ints, groups: Ints, opening: str
) -> Verdict:
    named = {}
    for number in range(groups.max() + 1) if groups.max() > 0 else ():
        rows = np.flatnonzero(groups == number)
        name = numbered_name(number, documents.distinctive_words(rows))
        named[name] = documents.ids_at(rows)
    shape = f"{len(named)} groups" if named else "one group"
    strays = count(len(outliers), "outlier") if len(outliers) else "no outliers"
    empty = f" ({len(documents.empty):,} with no words)" if documents.empty else ""
    return Verdict(
        f"{opening} {len(documents):,} documents form {shape}, with {strays}{empty}.",
        documents.ids_at(outliers),
        named,
    )
