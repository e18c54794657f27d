"""Outliers and groups, put into a sentence."""

from dataclasses import dataclass, field

from corpuscope.corpus.corpus import Corpus
from corpuscope.search.groups import describe_groups, find_groups
from corpuscope.search.outliers import MIN_DOCUMENTS, find_outliers
from corpuscope.utils.checks import count
from corpuscope.utils.typing import Id


@dataclass(frozen=True)
class Verdict:
    """The outliers, oddest first, and the groups if there are several."""

    sentence: str = ""
    outliers: tuple[Id, ...] = ()
    groups: dict[str, tuple[Id, ...]] = field(default_factory=dict)


def verdict_on(documents: Corpus, weighting: str, random_state: int) -> Verdict:
    """Judge one category."""
    if len(documents) - len(documents.empty) < MIN_DOCUMENTS:
        return Verdict("There are too few documents for a verdict.")
    odd = find_outliers(documents, weighting=weighting, random_state=random_state)
    oddest_first = odd.score[odd.outlier].sort_values(ascending=False, kind="stable")
    outliers = tuple(oddest_first.index.tolist())
    found = find_groups(documents, weighting=weighting, random_state=random_state)
    groups = {}
    shape = "one group"
    if found.max() > 0:
        for number, terms in describe_groups(documents, found).terms.items():
            words = ", ".join(terms[:2])
            name = f"{number + 1}: {words}" if words else f"Group {number + 1}"
            groups[name] = tuple(found.index[found == number].tolist())
        shape = f"{len(groups)} groups"
    strays = count(len(outliers), "outlier") if outliers else "no outliers"
    empty = f" ({len(documents.empty):,} with no words)" if documents.empty else ""
    return Verdict(
        f"These {len(documents):,} documents form {shape}, with {strays}{empty}.",
        outliers,
        groups,
    )
