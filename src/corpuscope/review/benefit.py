"""What the corrections bought: keeping a refit current, and putting it in words."""

from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from corpuscope.review.comparison import score
from corpuscope.review.ledger import Ledger, Standing
from corpuscope.review.refit import Refit, refit
from corpuscope.review.store import Store
from corpuscope.utils.checks import count
from corpuscope.utils.typing import Ints

#: Disputed test documents to read at a time. They tell two fixes in three from chance.
REFIT_SIZE = 50
#: The row that compares the corrected labels with the training twins and without.
TWINS = "dropping twins"
_ROUNDING = 1e-12  # A gain of zero is a difference of two sums.


class Benefit:
    """A refit, scored by the readings so far. `asked` are the rows drawn for it."""

    def __init__(self, fitted: Refit, ledger: Ledger, asked: Ints) -> None:
        self.refit = fitted
        #: The comparison of the labels before and after.
        self.outcome = score(fitted.labels, ledger, asked)
        self._ledger = ledger

    @property
    def is_supported(self) -> bool:
        """Whether the scores rest on a random sample, or need none."""
        return bool(self.outcome.n_sampled) or not self.outcome.n_open

    def to_frame(self) -> pd.DataFrame:
        """Return the table of `Review.refit`."""
        outcome = self.outcome
        table = outcome.table.copy()
        if (twins := self._twins) is not None:
            table = pd.concat([table[:-2], twins.to_frame(TWINS).T, table[-2:]])
        table.attrs = {
            "test_documents": outcome.n_tests,
            "disputed": outcome.n_disputed,
            "unread": outcome.n_open,
            "verdict": " ".join(self.describe()),
        }
        return table

    def summary(self) -> str:
        """Say whether the corrections helped, and by how much."""
        outcome = self.outcome
        if not outcome.n_disputed:
            return f"Both models say the same of all {self._tests}."
        before, after, low, high = outcome.table.iloc[-1]
        reach = f"{_points(low)} to {_points(high)}"
        if not self.is_supported:
            gain = f"may be anything from {reach} points, until a sample is read"
        elif outcome.n_open:
            gain = f"is {_points(after - before)} points (95%: {reach})"
        else:
            gain = f"is {_points(after - before)} points"
        return f"{self._verdict()} The gain in {self._measure} {gain}."

    def describe(self) -> list[str]:
        """Return sentences on the models, the verdict, F1 and any twins."""
        outcome = self.outcome
        lines = [f"Trained {self.refit.model} before and after the decisions."]
        if outcome.n_disputed:
            n_read = outcome.n_disputed - outcome.n_open
            lines[0] += (
                f" The two disagree on {outcome.n_disputed:,} of {self._tests}, and "
                f"{n_read:,} of those {'is' if n_read == 1 else 'are'} read."
            )
        lines.append(self.summary())
        if outcome.n_disputed and self.is_supported:
            before, after, low, high = outcome.table.iloc[-2]
            lines.append(
                f"The gain in macro F1 is about {_points(after - before)} points "
                f"({_points(low)} to {_points(high)})."
            )
        if (twins := self._twins) is not None:
            lines.append(
                f"After the decisions, {self._measure} is {twins['before']:.1%} with "
                f"the training twins of test documents, and {twins['after']:.1%} "
                "without."
            )
        if not self.refit.is_current(self._ledger):
            lines.append("Training documents were decided on since, so refit again.")
        return lines

    def _verdict(self) -> str:
        before, after, low, high = self.outcome.table.iloc[-1]
        gain = after - before
        if low <= _ROUNDING and high >= -_ROUNDING:
            return "No verdict yet." if self.outcome.n_open else "It is a tie."
        doubt = np.hypot(gain - (low if gain > 0 else high), self.outcome.luck)
        way = "better" if gain > 0 else "worse"
        if abs(gain) > doubt:
            return f"The corrected labels train a {way} model."
        return f"The new model is {way} here, but other test documents might undo that."

    @cached_property
    def _twins(self) -> pd.Series | None:
        if self.refit.twins is None:
            return None
        # No sample is drawn for this pair, so its interval allows for any answer.
        none = np.empty(0, dtype=int)
        row = score(self.refit.twins, self._ledger, none).table.iloc[-1].copy()
        # One of these two is the model after the decisions, which has only one score.
        are_dropped = self.refit.twins.after is self.refit.labels.after
        own = row["after" if are_dropped else "before"]
        row[["before", "after"]] += self.outcome.table["after"].iloc[-1] - own
        return row

    @property
    def _tests(self) -> str:
        return count(self.outcome.n_tests, "test document")

    @property
    def _measure(self) -> str:
        return "micro F1" if self.refit.labels.several else "accuracy"


class Refitter:
    """Keeps the last refit, and draws the test documents that it needs read."""

    def __init__(self, store: Store, seed: int) -> None:
        self._store = store
        self._seed = seed
        self._last: Refit | None = None
        self._benefit: tuple[object, Benefit] | None = None

    @property
    def estimator(self) -> Any:
        """What the last refit trained; None for the default."""
        return None if self._last is None else self._last.estimator

    @property
    def benefit(self) -> Benefit | None:
        """The last refit, scored by the readings so far. Nothing is trained."""
        return None if self._last is None else self._scored(self._last)

    def run(self, estimator: Any) -> Benefit:
        """Score an estimator, and train it only if its answers may have changed."""
        ledger = self._store.ledger
        last = self._last
        if last is None or not (last.is_of(estimator) and last.is_current(ledger)):
            last = refit(ledger, estimator, self._seed)
        benefit = self._scored(last)
        self._last = last
        return benefit

    def renewed(self) -> Benefit | None:
        """Repeat the last refit, also one of an earlier sitting, if there is one."""
        if self._last or self._store.bookkeeping.disputes:
            with suppress(ValueError):  # Later decisions may leave nothing to compare.
                return self.run(self.estimator)
        return None

    def draw(self, n: int, estimator: Any) -> Ints:
        """Return disputed rows to read: the rest of the last draw, or a new one."""
        ledger = self._store.ledger
        unread = self.run(estimator).refit.labels.unread(ledger)
        last = next(reversed(self._store.bookkeeping.disputes), unread[:0])
        left = last[ledger.reading[last] == Standing.UNDECIDED]
        is_begun = 0 < len(left) < len(last)
        if is_begun and np.array_equal(left, unread[: len(left)]):
            # To cut a sample short after a look at it would bias the result.
            n = len(left) + max(n - len(last), 0)
        if not np.array_equal(left, unread[:n]):
            self._store.note_disputes(unread[:n])
        return unread[:n]

    def _scored(self, fitted: Refit) -> Benefit:
        store = self._store
        asked = store.bookkeeping.disputed
        sources = fitted.labels, store.ledger.revision, len(asked)
        if self._benefit is None or self._benefit[0] != sources:
            self._benefit = sources, Benefit(fitted, store.ledger, asked)
        return self._benefit[1]


def _points(gain: float) -> str:
    """Spell a difference of shares in percentage points, with no sign before zero."""
    spelled = f"{100 * gain:+.1f}"
    return "0.0" if not float(spelled) else spelled
