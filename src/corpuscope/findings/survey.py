"""What an audit says of the collection as a whole."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from corpuscope.corpus.corpus import Corpus
from corpuscope.corpus.strata import Strata
from corpuscope.findings import wording
from corpuscope.findings.basis import Basis
from corpuscope.findings.blocks import Square, square_of
from corpuscope.findings.confusions import Confusions
from corpuscope.findings.finding import BATCH, SUBGROUP, WRONG, Finding
from corpuscope.findings.margins import MIN_SIZE
from corpuscope.findings.sources import shares_by
from corpuscope.utils.typing import Bools, Labels


class Proposal(NamedTuple):
    """A change to the categories that the evidence speaks for."""

    #: "merge" or "split".
    action: str
    labels: Labels
    #: The documents to split off.
    rows: tuple[int, ...]
    reason: str


class Survey:
    """An audit, read against the labels that `corpus` has. No model is fitted anew.

    `heirs` has today's name for each of the audit's categories, and `findings` are
    those that still stand, in those names.
    """

    def __init__(
        self,
        basis: Basis,
        corpus: Corpus,
        heirs: Sequence[str],
        findings: Sequence[Finding],
    ) -> None:
        self.basis = basis
        self.corpus = corpus
        self.heirs = heirs
        self.findings = findings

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
        """Which documents have a wrong label by the audit, alone or in a batch."""
        found = np.zeros(len(self.corpus), dtype=bool)
        found[[f.row for f in self.findings if f.kind in (WRONG, BATCH)]] = True
        return found

    @cached_property
    def proposals(self) -> list[Proposal]:
        """Merges of what cannot be told apart, and splits of what stands apart."""
        merges = []
        for first, second, error in self.confusions.indistinct():
            labels = self.corpus.categories[first], self.corpus.categories[second]
            reason = wording.indistinct(*labels, error)
            merges.append(Proposal("merge", labels, (), reason))
        groups = (finding for finding in self.findings if finding.kind == SUBGROUP)
        splits = map(self._split, groups)
        return [*merges, *(split for split in splits if len(split.rows) >= MIN_SIZE)]

    def by(self, strata: Strata) -> pd.DataFrame:
        """Count the suspects in each group, among the documents that had a label."""
        return shares_by(strata, self.basis.corpus.is_labelled, self.is_suspect)

    def regroupings(self) -> pd.DataFrame:
        """Return `proposals` with ids for rows."""
        rows = [
            (action, labels, self.corpus.ids_at(rows), reason)
            for action, labels, rows, reason in self.proposals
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
