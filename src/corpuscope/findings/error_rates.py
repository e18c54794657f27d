"""Where errors come from: their share in each group of a column."""

from functools import lru_cache

import numpy as np
import pandas as pd
from scipy.stats import binomtest, hypergeom

from corpuscope.corpus.strata import Strata
from corpuscope.findings.audit_result import AuditResult
from corpuscope.findings.finding import are_suspects
from corpuscope.utils.typing import Bools, Floats, Ints

_ALPHA = 0.05  # The chance that any group of a column stands out by chance.
_KEPT_INTERVALS = 10_000  # Most groups have the same counts again after a decision.


def suspects_by(
    audit: AuditResult, strata: Strata, split: str | None = None
) -> pd.DataFrame:
    """Count an audit's suspects among the labelled documents, by the groups' codes."""
    corpus = audit.corpus
    among = corpus.is_labelled & corpus.in_split(split)
    sizes = counts_by(strata, among)
    n_suspects = counts_by(strata, among & are_suspects(corpus, audit.findings))
    low, high = _intervals(n_suspects, sizes)
    share = n_suspects / np.maximum(sizes, 1)
    columns = {"size": sizes, "suspects": n_suspects, "share": share}
    table = pd.DataFrame(columns | {"low": low, "high": high})[sizes > 0]
    if strata.n_ordered:
        return table
    return table.sort_values(["low", "size"], ascending=False, kind="stable")


def with_confirmed(
    table: pd.DataFrame, strata: Strata, is_read: Bools, is_error: Bools
) -> pd.DataFrame:
    """Add what a review has read and found, with the interval of the group's share."""
    n_errors = counts_by(strata, is_read & is_error)[table.index]
    low, high = _intervals(n_errors, table["size"].to_numpy())
    n_read = counts_by(strata, is_read)[table.index]
    return table.assign(
        read=n_read, confirmed=n_errors, confirmed_low=low, confirmed_high=high
    )


def by_value(table: pd.DataFrame, strata: Strata) -> pd.DataFrame:
    """Put the groups' values in the place of their codes."""
    values = [strata.values[code] for code in table.index]
    return table.set_axis(pd.Index(values, name=strata.column))


def counts_by(strata: Strata, among: Bools) -> Ints:
    """Count some documents in each group."""
    return np.bincount(strata.codes[among], minlength=len(strata.values))


def standing_out(chances: pd.Series) -> pd.Index:
    """Return the groups with more than chance explains, from `chances_of`."""
    return chances.index[chances < _ALPHA]


def chances_of(table: pd.DataFrame, counted: str = "suspects") -> pd.Series:
    """Return the p-values of the groups above the mean, times the number of groups."""
    hits = table[counted]
    # Fisher's exact test of each group against all the others, which is slow.
    sizes = table["size"]
    above = table[hits * sizes.sum() > sizes * hits.sum()]
    above = above[above[counted] > 1]
    chances = hypergeom.sf(above[counted] - 1, sizes.sum(), hits.sum(), above["size"])
    return pd.Series(chances * len(table), above.index, dtype=float)


def _intervals(hits: Ints, sizes: Ints) -> tuple[Floats, Floats]:
    """Return the lower and the upper ends of each group's 95% interval."""
    ends = map(_interval, hits.tolist(), np.maximum(sizes, 1).tolist())
    low, high = np.array(list(ends)).reshape(-1, 2).T
    return low, high


@lru_cache(_KEPT_INTERVALS)
def _interval(hits: int, size: int) -> tuple[float, float]:
    # Wilson's, which holds for small groups too. Testing the observed share itself
    # spares `binomtest` the search for a p-value that nobody reads.
    test = binomtest(hits, size, p=hits / size)
    low, high = test.proportion_ci(method="wilson")
    return float(low), float(high)
