"""One suspect, with the texts, labels and examples that the desk shows."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from corpuscope.category.planes import Planes, default_space
from corpuscope.findings.audit_result import Reference
from corpuscope.findings.finding import (
    COPIES,
    DISPUTED,
    DRAWN,
    MISSING,
    MISSPELT,
    PROPOSAL,
    SUBGROUP,
    Finding,
)
from corpuscope.review.ledger import Ledger, Standing
from corpuscope.review.queue import Queue
from corpuscope.review.step import Outcome, agree
from corpuscope.state import answers
from corpuscope.utils.matrices import dense
from corpuscope.utils.sampling import sample
from corpuscope.utils.typing import Bools, Floats, Ints, Labels

# One key decides on all that are ticked, and nobody would read a longer list.
_MOST_TICKED = 200
_N_EXAMPLES = 16  # Of each label. They fill the desk under a short text.
# Documents of each side. So few keep a key press quick, and still show a cloud's shape.
_MOST_PLACED = 150
_OFFERED_CHANCE = 0.1  # From this on, a label that nobody voted for gets a key too.


class Place(NamedTuple):
    """A suspect in a small plane, with one label along x and another along y."""

    rows: Ints
    x: Floats
    y: Floats
    #: Which of the rows are of the first side.
    first: Bools
    suspect: tuple[float, float]


class Option(NamedTuple):
    """A label that would settle a text's votes."""

    label: str
    voters: list[str]
    #: None where the model's view would sway the reader, or only echo them.
    chance: float | None


@dataclass(frozen=True)
class Suspect:
    """A finding, with what the desk shows of it under the present labels.

    A document of a random sample comes without any of the audit's results.
    """

    finding: Finding
    queue: Queue
    ledger: Ledger

    @cached_property
    def question(self) -> str:
        """The label that is in question, if any."""
        return answers.question_of(self.finding, self.ledger)

    @property
    def hides_model(self) -> bool:
        """Whether a model's change to it is hidden, since a refit is to judge that."""
        row = self.finding.row
        return self.finding.kind == DISPUTED and self.ledger.is_left_to_model(row)

    @property
    def labels(self) -> Labels:
        """The labels that the keys start from."""
        ledger = self.ledger
        return (ledger.given if self.hides_model else ledger.labels)(self.finding.row)

    @property
    def compared(self) -> Reference:
        """The corpus that `references` are rows of. The reviewed rows come first."""
        audit = self.queue.audit
        return audit.reference or Reference(self.ledger.corpus, audit.evidence.units)

    @property
    def copy(self) -> int | None:
        """Of a set of copies, the one to keep."""
        return self.finding.related[1] if self.finding.kind in COPIES else None

    @property
    def batch(self) -> tuple[int, ...]:
        """The documents to tick, the suspect first; none if it stands alone."""
        rows = dict.fromkeys((self.finding.row, *self.finding.related))
        others = tuple(row for row in rows if row != self.copy)
        return others[:_MOST_TICKED] if len(others) > 1 else ()

    @property
    def opinions(self) -> dict[str | None, Outcome]:
        """What each reviewer wants, if they disagree."""
        row = self.finding.row
        is_disputed = self.ledger.standing[row] == Standing.CONFLICT
        return self.ledger.opinions(row) if is_disputed else {}

    @cached_property
    def options(self) -> list[Option]:
        """The labels with votes, the most first, and any other that is in question."""
        row = self.finding.row
        if not (voters := self.queue.voters(row)):
            return []
        is_hidden = (
            self.finding.kind in (*DRAWN, PROPOSAL) or row in self.ledger.verdicts
        )
        chances = {} if is_hidden else self.queue.chances(row)
        likely = (label for label in chances if chances[label] >= _OFFERED_CHANCE)
        favoured = filter(None, (*self.labels, self.finding.suggested, *likely))
        return [
            Option(
                label, voters.get(label, []), chances.get(label, 0) if chances else None
            )
            for label in dict.fromkeys((*voters, *favoured))
        ]

    def ticked(self) -> list[int]:
        """Return the documents of the batch that are ticked at first."""
        row = self.finding.row
        if self.finding.kind == SUBGROUP or not self.batch:  # A subgroup is no error.
            return [row]
        if history := self.ledger.judgements(row):  # Going back, to correct that step.
            return [other for other in self.batch if other in history[-1].step.rows]
        standing = self.ledger.standing
        rows = [other for other in self.batch if standing[other] == Standing.UNDECIDED]
        if self.copy is None:
            return rows
        given = self.ledger.given
        return [other for other in rows if agree(given(other), given(row))]

    def other_findings(self) -> list[Finding]:
        """Return what else the audit says of the document."""
        queue = self.queue
        own = self.finding
        if own.kind in (*DRAWN, PROPOSAL):
            return []
        positions = queue.positions_of(own.row).tolist()
        is_obsolete = queue.regrouping.is_obsolete
        reported = (
            at for at in positions if at < queue.n_findings and not is_obsolete[at]
        )
        found = [
            other for other in map(queue.audited, reported) if other.row == own.row
        ]
        # Decisions may have changed this one's suggestion, but for a missing label.
        return [
            other
            for other in found
            if other.kind != own.kind
            or (other.label != own.label and own.kind not in COPIES)
            or (other.kind == MISSING and other.suggested != own.suggested)
        ]

    def candidates(self) -> list[str]:
        """Return the labels that the document may lack, likeliest first."""
        suggested = (f.suggested for f in (self.finding, *self.other_findings()))
        names = (*filter(None, suggested), *self._rivals())
        return [name for name in dict.fromkeys(names) if name not in self.labels]

    def sides(self) -> list[str]:
        """Return the two labels to compare the document with, as far as there are."""
        rivals = (self.finding.suggested, *self._rivals())
        names = dict.fromkeys(filter(None, (self.finding.label, *rivals)))
        return list(names)[:2]

    def members(self, label: str) -> Ints:
        """Return a label's documents. For a new batch, those are the trusted ones."""
        if (reference := self.queue.audit.reference) is None:
            return self.ledger.members(label)
        names = self.queue.regrouping.current_names
        columns = [column for column, name in enumerate(names) if name == label]
        rows = np.unique(reference.corpus.indicator[:, columns].indices)
        return np.asarray(rows[rows >= len(self.ledger.corpus)])

    def references(self, label: str) -> Ints:
        """Return `members`, without those of the same finding."""
        rows = self.members(label)
        is_shared = self.finding.kind not in (SUBGROUP, MISSPELT)
        suspected = (self.finding.row, *(self.finding.related if is_shared else ()))
        return rows[~np.isin(rows, suspected)]

    def examples(self, label: str) -> Ints:
        """Return a label's documents that are nearest to the suspect."""
        units = self.compared.units
        rows = self.references(label)
        cosines = units[rows] @ dense(units[[self.finding.row]])[0]
        best = np.argsort(-cosines, kind="stable")[:_N_EXAMPLES]
        return np.asarray(rows[best[cosines[best] > 0]])

    def place(self, seed: int) -> Place | None:
        """Place the document in a plane that is learnt from samples of `sides`."""
        sides = [self.references(label) for label in self.sides()]
        if len(sides) < 2 or not all(map(len, sides)):
            return None
        corpus = self.compared.corpus
        rng = np.random.default_rng(seed)
        sides[1] = np.setdiff1d(sides[1], sides[0], assume_unique=True)
        sides = [rows[sample(len(rows), _MOST_PLACED, rng)] for rows in sides]
        rows = np.concatenate(sides)
        is_first = np.arange(len(rows)) < len(sides[0])
        indicator = sparse.csc_matrix(np.column_stack([is_first, ~is_first]), dtype=int)
        space = default_space(corpus.counted)
        planes = Planes(space, corpus.matrix[rows], indicator, corpus.counted)
        plane, x, y = planes.fit(0, rng)
        [own_x], [own_y] = plane.place(corpus.matrix[[self.finding.row]])
        return Place(rows, x, y, is_first, (float(own_x), float(own_y)))

    def _rivals(self) -> list[str]:
        if self.finding.kind in DRAWN:
            return []
        voted = (own.label for own in self.options if own.label not in self.labels)
        return [*voted, *self.queue.rivals(self.finding.row)]
