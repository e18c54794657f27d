"""Precision, recall and F."""

from collections.abc import Sequence
from dataclasses import asdict, astuple, dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from corpuscope.utils.matrices import row_sum
from corpuscope.utils.progress import busy
from corpuscope.utils.typing import Bools


@dataclass(frozen=True, repr=False)
class Scores:
    """The four counts of a yes-or-no decision. A ratio of 0 to 0 is NaN.

    Attributes
    ----------
    tp, fp, fn, tn : int
        True positives, false positives, false negatives and true negatives.
    """

    tp: int
    fp: int
    fn: int
    tn: int

    def __repr__(self) -> str:
        f1, precision, recall = map(
            spelled_score, (self.f1, self.precision, self.recall)
        )
        return (
            f"<Scores: F1 {f1}, precision {precision}, recall {recall} on "
            f"{sum(astuple(self)):,} documents>"
        )

    @property
    def precision(self) -> float:
        """The share of accepted documents that belong."""
        return _ratio(self.tp, self.tp + self.fp)

    @property
    def recall(self) -> float:
        """The share of the category's documents that are accepted."""
        return _ratio(self.tp, self.tp + self.fn)

    @property
    def f1(self) -> float:
        """The harmonic mean of precision and recall."""
        return self.fbeta(1)

    def fbeta(self, beta: float) -> float:
        """Return F with recall counting `beta` times as much as precision."""
        hits = (1 + beta**2) * self.tp
        return _ratio(hits, hits + beta**2 * self.fn + self.fp)

    def to_frame(self) -> pd.DataFrame:
        """Return the ratios and the counts as one row."""
        ratios = {"f1": self.f1, "precision": self.precision, "recall": self.recall}
        return pd.DataFrame([ratios | asdict(self)])


def spelled_score(ratio: float) -> str:
    """Write a score with three decimals, or say that there is none."""
    return "undefined" if np.isnan(ratio) else f"{ratio:.3f}"


def _ratio(part: float, whole: float) -> float:
    return part / whole if whole else np.nan


def score(truth: Bools, accepted: Bools) -> Scores:
    """Count the true and false positives and negatives of some predictions."""
    tp = int(np.count_nonzero(truth & accepted))
    fp = int(np.count_nonzero(accepted)) - tp
    fn = int(np.count_nonzero(truth)) - tp
    return Scores(tp, fp, fn, tn=len(truth) - tp - fp - fn)


@busy("Scoring")
def evaluate(
    truth: Any,
    predicted: Any,
    categories: Sequence[str] | None = None,
    *,
    beta: float = 1,
) -> pd.DataFrame:
    """Score predictions for each category, and on average.

    Parameters
    ----------
    truth, predicted : array-like or sparse matrix
        0/1 matrices of documents by categories, such as `Corpus.indicator`.
    categories : sequence of str, optional
        The names of the columns.
    beta : float, default=1
        The weight of recall in F.

    Returns
    -------
    DataFrame
        `f`, `precision` and `recall` for each category, then their mean ("macro")
        and their value on the pooled counts ("micro"). A category that no document has
        or gets has an `f` of NaN, which stays out of the mean. A precision or a recall
        of nothing counts as zero, as in scikit-learn.
    """
    if np.ndim(truth) != 2 or np.shape(truth) != np.shape(predicted):
        raise ValueError(
            "truth and predicted must be 0/1 matrices of one shape, not "
            f"{np.shape(truth)} and {np.shape(predicted)}."
        )
    truth, predicted = (sparse.csr_matrix(m, dtype=bool) for m in (truth, predicted))
    tp, yes, taken = map(row_sum, (truth.multiply(predicted), truth, predicted))
    fp = taken - tp
    fn = yes - tp
    tn = truth.shape[0] - tp - fp - fn
    counts = np.column_stack([tp, fp, fn, tn])
    scores = [Scores(*row) for row in np.vstack([counts, counts.sum(axis=0)])]
    *each, micro = (
        (s.fbeta(beta), *np.nan_to_num([s.precision, s.recall])) for s in scores
    )
    names = range(len(each)) if categories is None else categories
    rows = [*each, pd.DataFrame(each).mean().tolist(), micro]
    return pd.DataFrame(rows, [*names, "macro", "micro"], ["f", "precision", "recall"])
