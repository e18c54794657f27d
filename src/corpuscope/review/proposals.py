"""The changes that the model proposes for the documents that nobody has read."""

from collections.abc import Mapping
from typing import NamedTuple, TypeVar

import numpy as np
import pandas as pd

from corpuscope.findings.audit_result import AuditResult
from corpuscope.review.candidates import NO_LABEL
from corpuscope.review.ledger import Ledger, Standing
from corpuscope.review.model import Beliefs, Model
from corpuscope.utils.matrices import blocks
from corpuscope.utils.progress import busy, track
from corpuscope.utils.typing import Bools, Floats, Ints, Labels

T = TypeVar("T")

# How much likelier a change must be to fix than to break. Closer calls gain next to
# nothing, and would blur the check.
_LEAST_LEAD = 0.1
#: The number of documents that are judged at once, which bounds the memory.
BLOCK = 20_000
# Neighbours can tip only a close call, so only so many are judged again with them.
_MOST_IN_CONTEXT = 10_000
_CONTEXT_BLOCK = 1000  # With its neighbours, a text has some seven times the terms.
_MOST_READ_IN_CONTEXT = 2000


class Proposals(NamedTuple):
    """New labels for some documents."""

    rows: Ints
    outcomes: list[Labels]
    #: The model's chance that each is right.
    confidence: Floats

    def take(self, positions: Ints) -> "Proposals":
        """Return those at some positions."""
        outcomes = [self.outcomes[at] for at in positions.tolist()]
        return Proposals(self.rows[positions], outcomes, self.confidence[positions])

    def surest_first(self) -> "Proposals":
        """Return them in order of confidence."""
        return self.take(np.lexsort((self.rows, -self.confidence)))

    def to_frame(self, ledger: Ledger, *, several: bool) -> pd.DataFrame:
        """Return them beside the given labels, which are tuples if `several`."""
        given = [ledger.given(row) for row in self.rows.tolist()]
        columns = {
            name: pd.Series(
                labels if several else [next(iter(own), None) for own in labels],
                dtype=object,
            )
            for name, labels in (("label", given), ("proposed", self.outcomes))
        }
        ids = list(ledger.corpus.ids_at(self.rows))
        return pd.DataFrame({"id": ids, **columns, "confidence": self.confidence})


def may_change(ledger: Ledger) -> Bools:
    """Tell which documents a proposal may touch: undecided ones for training."""
    return np.asarray((ledger.standing == Standing.UNDECIDED) & ~ledger.corpus.is_test)


def still_open(entries: Mapping[int, T], ledger: Ledger) -> dict[int, T]:
    """Leave out the proposals that another reviewer's step has come before."""
    is_open = may_change(ledger)
    return {row: entry for row, entry in entries.items() if is_open[row]}


@busy("Proposing labels")
def propose(
    audit: AuditResult, ledger: Ledger, verdicts: Mapping[int, Labels]
) -> Proposals:
    """Return the changes that are likelier to fix than to break, surest first."""
    is_open = may_change(ledger) & ~audit.is_empty
    # Where there are one at a time, a document with several is for a person to read.
    if not (margins := audit.evidence.margins).is_multi_label:
        is_open &= margins.n_labels <= 1
    rows = np.flatnonzero(is_open)
    found, leads = _judged(audit, ledger, Model(audit, ledger, verdicts), rows, BLOCK)
    if verdicts:
        latest = dict(list(verdicts.items())[-_MOST_READ_IN_CONTEXT:])
        model = Model(audit, ledger, latest, in_context=True)
        close = np.sort(rows[np.argsort(leads, kind="stable")[:_MOST_IN_CONTEXT]])
        again, _ = _judged(audit, ledger, model, close, _CONTEXT_BLOCK)
        found = {row: found[row] for row in found.keys() - close.tolist()} | again
    return Proposals(
        np.array(list(found), dtype=int),
        [outcome for outcome, _ in found.values()],
        np.array([confidence for _, confidence in found.values()]),
    ).surest_first()


def _judged(
    audit: AuditResult, ledger: Ledger, model: Model, rows: Ints, size: int
) -> tuple[dict[int, tuple[Labels, float]], Floats]:
    """Return the new labels with their confidence by row, and each row's `lead`."""
    unlabelled = audit.unlabelled
    is_novel = np.zeros(len(ledger.corpus), dtype=bool)
    is_novel[unlabelled.rows] = ~unlabelled.suggestions.fits
    found = {}
    leads = np.empty(len(rows))
    parts = blocks(len(rows), 1, size)
    for part in track(parts, "Judging unread documents", len(parts)):
        beliefs = model.beliefs(rows[part])
        leads[part] = beliefs.lead
        entries = np.flatnonzero(_changes(beliefs))
        documents, firsts = np.unique(beliefs.candidates.document[entries], True)
        groups = np.split(entries, firsts)[1:]
        for row, own in zip(beliefs.rows[documents].tolist(), groups, strict=True):
            outcome, confidence = _outcome(beliefs, own, ledger.given(row))
            # Only a category that readers have made can take what fits no other.
            if not is_novel[row] or outcome[0] not in audit.corpus.categories:
                found[row] = outcome, confidence
    return found, leads


def _changes(beliefs: Beliefs) -> Bools:
    """Tell which entries to take away or to give. No document is left with no label."""
    found = beliefs.candidates
    is_label = found.label != NO_LABEL
    changes = is_label & (beliefs.doubt > (1 + _LEAST_LEAD) / 2)
    n_given, n_kept = (
        np.bincount(found.document, own)
        for own in (found.is_given, found.is_given ^ changes)
    )
    # Where one label must take another's place, it need only be the likelier.
    is_swap = (n_given > 0) & (~found.is_independent | (n_kept == 0))
    changes[is_swap[found.document]] = False
    old, new = beliefs.most_doubted, beliefs.alternative
    is_swap &= is_label[new] & (
        beliefs.chances[new] > beliefs.chances[old] + _LEAST_LEAD
    )
    changes[old[is_swap]] = changes[new[is_swap]] = True
    return np.asarray(changes)


def _outcome(beliefs: Beliefs, entries: Ints, given: Labels) -> tuple[Labels, float]:
    """Return a document's labels after some changes, and the least one's chance."""
    names = [beliefs.name(entry) for entry in entries.tolist()]
    kept = (label for label in given if label not in names)
    added = (label for label in names if label not in given)
    return (*kept, *added), float(beliefs.doubt[entries].min())
