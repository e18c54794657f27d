"""Accepting the suggestions for documents that have no label."""

import numpy as np

from corpuscope.findings.arrivals import Arrivals
from corpuscope.review.ledger import Ledger, Standing
from corpuscope.review.log import Log
from corpuscope.review.steps import MODEL
from corpuscope.utils.typing import Bools


def are_waiting(arrivals: Arrivals, ledger: Ledger) -> Bools:
    """Tell which of the unlabelled documents nobody has decided on."""
    is_open = ledger.standing[arrivals.rows] == Standing.UNDECIDED
    return np.asarray(is_open & ~ledger.corpus.is_labelled[arrivals.rows])


def are_sure(arrivals: Arrivals, ledger: Ledger, level: float) -> Bools:
    """Tell which of those fit a category with at least some confidence."""
    found = arrivals.suggestions
    return are_waiting(arrivals, ledger) & found.fits & (found.confidence >= level)


def accept(
    arrivals: Arrivals, heirs: tuple[str, ...], log: Log, level: float
) -> tuple[int, ...]:
    """Give the sure documents their suggestions as one step, and return their rows."""
    if not 0 <= level <= 1:
        raise ValueError(f"level is a confidence from 0 to 1, not {level!r}.")
    sure = are_sure(arrivals, log.ledger, level)
    rows = arrivals.rows[sure].tolist()
    labels = [(heirs[column],) for column in arrivals.suggestions.best[sure]]
    if rows:
        note = f"Accepted unread, at a confidence of {level:.0%} or more."
        log.set(dict(zip(rows, labels, strict=True)), by=MODEL, note=note)
    return tuple(rows)
