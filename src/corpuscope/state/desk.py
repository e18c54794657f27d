"""The suspect on the desk, and the way to the next one."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import traitlets

from corpuscope.findings.finding import BATCH, COPIES, MISSPELT, SPOT, Finding
from corpuscope.review import moves, wording
from corpuscope.review.duplicates import Pair
from corpuscope.review.ledger import Standing
from corpuscope.review.moves import Move
from corpuscope.review.queue import FINDINGS, LISTS, REST, REVISITS, UNDECIDED
from corpuscope.review.review import Review
from corpuscope.review.steps import agree
from corpuscope.state.case import Case
from corpuscope.state.lineup import Lineup
from corpuscope.state.workspace import Workspace
from corpuscope.utils.checks import check_option
from corpuscope.utils.typing import Bools, Ints

# A suspect that passed this many others is said to have moved up.
_NOTABLE_LEAP = 10


class Seat(NamedTuple):
    """A place in the queue."""

    position: int
    #: Of a set of copies, the two that are shown. They stay while their labels change.
    pair: Pair | None = None
    #: Where the order was left, to finish a batch.
    detour_from: int | None = None

    @property
    def bookmark(self) -> int:
        """The position from which the order goes on."""
        return self.position if self.detour_from is None else self.detour_from


class DeskState(traitlets.HasTraits):
    """One list of the queue, narrowed by a query, with one of its suspects open."""

    #: None when no suspect is left in the list.
    seat = traitlets.Instance(Seat, allow_none=True)
    listing = traitlets.Unicode(FINDINGS)
    query = traitlets.Unicode("")
    #: A column of `meta`, and the code of the one group of it that is listed.
    column = traitlets.Unicode("")
    group = traitlets.Int(None, allow_none=True)

    def __init__(self, workspace: Workspace, review: Review) -> None:
        super().__init__()
        self.workspace = workspace
        self.queue = review.queue
        self.lineup = Lineup(self.queue, workspace.ledger)
        self._review = review
        self._visited: list[Seat] = []
        #: Where each step was taken, so that undoing it leads back there.
        self._seat_of: dict[str, Seat] = {}
        self.seat = self._with_pair(self._next_seat())
        workspace.observe(self._follow_undo, "undone")

    @property
    def finding(self) -> Finding | None:
        """The open suspect."""
        if self.seat is None:
            return None
        if self.listing == SPOT and self.seat.position in self.queue.listed(SPOT):
            return self.queue.drawn(int(self.queue.rows[self.seat.position]))
        if self.seat.pair is not None:
            return self.queue.duplicates.finding(self.seat.position, self.seat.pair)
        return self.queue.suspect(self.seat.position)

    @property
    def case(self) -> Case | None:
        """The open suspect, with what there is to see of it."""
        finding = self.finding
        return finding and Case(finding, self.queue, self.workspace.ledger)

    @property
    def leap(self) -> str:
        """Why the open suspect came up so soon, if that is due to earlier decisions."""
        if self.seat is None or self.listing == SPOT or not (finding := self.finding):
            return ""
        position = self.seat.position
        if self.lineup.overtaken(position) < _NOTABLE_LEAP:
            return ""
        precedents = self.queue.precedents(position)
        return wording.moved_up(position + 1, finding.label, *precedents)

    @property
    def is_filtered(self) -> bool:
        """Whether there may be findings to go through beyond this list."""
        is_narrowed = bool(self.query.strip()) or self.group is not None
        return is_narrowed or self.listing not in (FINDINGS, UNDECIDED)

    def listed(self) -> Ints:
        """Return the positions that pass the filter."""
        self.lineup.follow(below=self.seat and self.seat.bookmark)
        positions = self.lineup.listed(self.listing)
        if self.query.strip():
            positions = positions[self.queue.matches(self.query)[positions]]
        # A part of a random sample would say nothing about the whole.
        if self.group is not None and self.listing != SPOT:
            codes = self.workspace.strata(self.column).codes
            positions = positions[codes[self.queue.rows[positions]] == self.group]
        return positions

    def pending(self) -> Ints:
        """Return those of them that the keys lead to."""
        positions = self.listed()
        if self.listing in REVISITS:
            return positions
        if self.listing == SPOT:
            return positions[self.queue.unread(positions)]
        return positions[self.queue.waiting(positions)]

    def narrow(self, listing: str, query: str) -> None:
        """Change the filter, and open its first suspect."""
        check_option("list", listing, LISTS)
        self.lineup.pinned = self.lineup.pinned[:0]
        self.lineup.rank(below=None)
        self.listing = listing
        self.query = query
        self.open(self._next_seat())

    def confine(self, column: str, group: int | None) -> None:
        """List only one group of a column, or all. `narrow` then opens the first."""
        self.column = column and self.workspace.strata(column).column
        self.group = group

    def spot_check(self) -> None:
        """Go on with the spot check, or draw a new one if none is under way."""
        self.workspace.log.sync()
        if not self.queue.unread(self.queue.listed(SPOT)).any():
            self._review.spot_check()
        self.narrow(SPOT, "")

    def open(self, seat: Seat | None) -> None:
        """Put a suspect on the desk, and point the other tabs at it."""
        seat = self._with_pair(seat)
        if self.seat not in (None, seat):
            self._visited.append(self.seat)
        self._sit(seat)

    def skip(self) -> None:
        """Go on with no decision. From the end of the findings, go to the rest."""
        if self.seat is None and not len(self.pending()):
            onward = FINDINGS if self.is_filtered else REST
            self.group = None
            self.narrow(onward, "")
        else:
            self.open(self._next_seat(self.seat))

    def back(self) -> None:
        """Return to the suspect before: as they were visited, or else as listed."""
        if self._visited:
            return self._sit(self._visited.pop())
        earlier = self.listed()
        if self.seat is not None:
            earlier = earlier[~self._comes_from(self.seat.position)[earlier]]
        if not len(earlier):
            raise ValueError("This is the first suspect in the list.")
        self._sit(self._with_pair(Seat(int(earlier[-1]))))

    def swap(self) -> None:
        """Turn to the other of two copies."""
        if self.seat and self.seat.pair:
            self._sit(self.seat._replace(pair=self.seat.pair[::-1]))

    def answer(
        self, move: Move, ticked: Sequence[int] | None, note: str, *, stay: bool
    ) -> str:
        """Decide on the suspect or on the ticked of its batch, and say what it did."""
        if self.seat is None or (finding := self.finding) is None:
            raise ValueError("No suspect is open.")
        if ticked is not None and not ticked:
            raise ValueError("No document is ticked.")
        log = self.workspace.log
        question = moves.question_of(finding, log.ledger)
        rows = [finding.row] if ticked is None else ticked
        bulk = list(rows) != [finding.row]
        if move.action == "merge" and self._leaves_out(finding, rows):
            move = move._replace(action="relabel")
        said = moves.make(log, move, rows, question, note=note, bulk=bulk)
        if (step := log.last_own()) is not None:
            self._seat_of.setdefault(step.batch, self.seat)
        if not stay:
            rest = self._rest_of_batch(finding, self.seat)
            rest = rest or self._rest_of_conflict(finding, self.seat)
            self.open(rest or self._next_seat(self.seat))
        return said

    def _leaves_out(self, finding: Finding, ticked: Sequence[int]) -> bool:
        """Tell whether a document is to keep a misspelt label: unticked, or decided."""
        ledger = self.workspace.ledger
        unticked = set(Case(finding, self.queue, ledger).batch).difference(ticked)
        holders = ledger.members(finding.label or "")
        is_kept = ledger.standing[holders] == Standing.DECIDED
        return not unticked.isdisjoint(holders.tolist()) or bool(is_kept.any())

    def _rest_of_batch(self, finding: Finding, seat: Seat) -> Seat | None:
        """Find those that were not ticked, so that nobody reads a batch twice."""
        if finding.kind not in (BATCH, MISSPELT) or self.listing in REVISITS:
            return None
        pending = self.pending()
        for position in pending[np.isin(self.queue.rows[pending], finding.company)]:
            if self.queue.audited(position).company == finding.company:
                return Seat(int(position), detour_from=seat.bookmark)
        return None

    def _rest_of_conflict(self, finding: Finding, seat: Seat) -> Seat | None:
        """Stay with a set of copies while one that is undecided has other labels."""
        if finding.kind not in COPIES or self.listing in REVISITS:
            return None
        pair = self.queue.audited(seat.position).company[:2]
        is_open = self.queue.waiting(np.array([seat.position]))[0]
        if not is_open or agree(*map(self.workspace.ledger.labels, pair)):
            return None
        return seat._replace(pair=None)

    def _with_pair(self, seat: Seat | None) -> Seat | None:
        """Choose the two copies to show, if a seat is at a set of them."""
        duplicates = self.queue.duplicates
        if seat is None or seat.pair or seat.position not in duplicates.positions:
            return seat
        if self.listing == SPOT:
            return seat
        row, model = duplicates.finding(seat.position).company[:2]
        # A list of documents that were seen before shows the one that was asked for.
        if self.listing in REVISITS and row != self.queue.rows[seat.position]:
            row, model = int(self.queue.rows[seat.position]), row
        return seat._replace(pair=(row, model))

    def _next_seat(self, after: Seat | None = None) -> Seat | None:
        """Find the next pending suspect, and at the end those that were skipped."""
        pending = self.pending()
        if after is not None:
            rows = self.queue.rows
            pending = pending[rows[pending] != rows[after.position]]
            is_later = self._comes_from(after.bookmark)[pending]
            later = pending[is_later & (pending != after.bookmark)]
            # A list of documents that were seen before would go round for ever.
            if len(later) or self.listing in REVISITS:
                pending = later
        return Seat(int(pending[0])) if len(pending) else None

    def _comes_from(self, position: int) -> Bools:
        """Tell which positions come no sooner than one. All do, if it has no place."""
        sequence = self.lineup.sequence(self.listing)
        comes = np.zeros(len(self.queue.rows), dtype=bool)
        comes[sequence[np.argmax(sequence == position) :]] = True
        return comes

    def _sit(self, seat: Seat | None) -> None:
        self.seat = seat
        if (finding := self.finding) is not None:
            category = moves.question_of(finding, self.workspace.ledger)
            rows = (finding.row, *finding.company)
            self.workspace.visit(category or finding.suggested, rows)

    def _follow_undo(self, change: Any) -> None:
        if (step := change.new).renames and step.batch not in self._seat_of:
            return
        seat = self._seat_of.get(step.batch)
        if seat is None:
            seat = Seat(int(self.queue.positions_of(step.rows[0])[0]))
        if self._visited[-1:] == [seat]:
            self._visited.pop()
        self.seat = self._with_pair(seat)
