"""What an audit says of the collection as a whole."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from corpuscope.corpus.corpus import Corpus
from corpuscope.findings import wording
from corpuscope.findings.basis import Basis
from corpuscope.findings.blocks import Square, square_of
from corpuscope.findings.confusions import Confusions
from corpuscope.findings.finding import MISSPELT, SUBGROUP, Finding, are_suspects
from corpuscope.findings.margins import MIN_SIZE
from corpuscope.utils.typing import Bools, Labels


class Proposal(NamedTuple):
    """A change to the categories that the evidence speaks for."""

    #: "merge" or "split".
    action: str
    labels: Labels
    #: The documents to split off.
    rows: tuple[int, ...]
    reason: str
    #: Whether the second label of a merge is a misspelling of the first.
    is_misspelt: bool = False


@dataclass(frozen=True, eq=False, repr=False)
class Survey:
    """An audit, read against the labels as they stand. No model is fitted anew."""

    basis: Basis
    #: Row for row the audited one. Dropped documents have no labels in it.
    corpus: Corpus
    #: Today's name for each of the audit's categories.
    heirs: Sequence[str]
    #: Those that nobody has decided on, in today's names.
    findings: Sequence[Finding]
    #: The subgroups, which a decision on their most typical document does not end.
    groups: Sequence[Finding]
    is_decided: Bools
    is_dropped: Bools

    @classmethod
    def before_review(cls, basis: Basis) -> Self:
        """Return the survey of an audit that nobody has acted on."""
        corpus = basis.corpus
        groups = [finding for finding in basis.findings if finding.kind == SUBGROUP]
        none = np.zeros(len(corpus), dtype=bool)
        return cls(basis, corpus, corpus.categories, basis.findings, groups, none, none)

    @cached_property
    def confusions(self) -> Confusions:
        """Which categories are taken for which."""
        return Confusions(self.basis.evidence.margins, self.heirs, self.corpus)

    @cached_property
    def square(self) -> Square:
        """The same, arranged for a picture."""
        return square_of(self.confusions)

    @cached_property
    def is_suspect(self) -> Bools:
        """Which documents may still have a wrong label, alone or in a batch."""
        return are_suspects(self.corpus, self.findings)

    @cached_property
    def is_unlabelled(self) -> Bools:
        """Which documents have no label, and are not dropped."""
        return np.asarray(~self.corpus.is_labelled & ~self.is_dropped)

    @cached_property
    def judged(self) -> set[str]:
        """Today's names of the categories that the audit judged."""
        return {self.heirs[column] for column in self.basis.evidence.margins.shapes}

    @cached_property
    def proposals(self) -> list[Proposal]:
        """Merges of slips and of what cannot be told apart, and splits of groups."""
        merges = {}
        for own in self.findings:
            if own.kind == MISSPELT and own.label and own.suggested:
                labels = own.suggested, own.label
                merge = Proposal("merge", labels, (), own.reason, is_misspelt=True)
                merges[frozenset(labels)] = merge
        for first, second, error in self.confusions.indistinct():
            labels = self.corpus.categories[first], self.corpus.categories[second]
            reason = wording.indistinct(*labels, error)
            merges.setdefault(frozenset(labels), Proposal("merge", labels, (), reason))
        splits = map(self._split, self.groups)
        return [*merges.values(), *(own for own in splits if len(own.rows) >= MIN_SIZE)]

    def regroupings(self) -> pd.DataFrame:
        """Return `proposals` with ids for rows."""
        rows = [
            (action, labels, self.corpus.ids_at(rows), reason)
            for action, labels, rows, reason, _ in self.proposals
        ]
        return pd.DataFrame(rows, columns=["action", "labels", "ids", "reason"])

    def _split(self, group: Finding) -> Proposal:
        label = group.label or ""
        # Strays stand apart too, but they have other categories to go to.
        sound = (row for row in group.company if not self.is_suspect[row])
        rows = tuple(row for row in sound if label in self.corpus.labels[row])
        words = self.basis.corpus.words(group.terms)
        reason = wording.separate(label, len(rows), words)
        return Proposal("split", (label,), rows, reason)
