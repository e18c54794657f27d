"""What a set of runs did, recorded once for each distinct subset."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from corpuscope.utils.typing import Bools, Floats, Ints


@dataclass(frozen=True)
class Moves:
    """Rows that enter or leave a subset, by step, nearest entrant first."""

    #: The position, among the steps, of the subset that the move changes.
    at: Ints
    row: Ints
    enters: Bools


class Runs:
    """Which runs are still distinct, and which have joined another.

    Two runs with one subset stay together for good, so only the first goes on.
    """

    def __init__(self, starts: Ints, n_rows: int, n_steps: int) -> None:
        self.live = np.arange(len(starts))
        self.joins = self.live.copy()
        self.joined_at = np.full(len(starts), n_steps)
        # A subset is known by the sum of its rows' random 64-bit tags.
        self.tags = np.random.default_rng(0).integers(-(2**63), 2**63, n_rows)
        self.keys = self.tags[starts].sum(axis=1)

    def merge(self, at: int) -> Ints | None:
        """Retire the runs that met an earlier one. Return the survivors, if any did."""
        if len(set(self.keys.tolist())) == len(self.keys):
            return None
        _, first, inverse = np.unique(self.keys, return_index=True, return_inverse=True)
        leader = self.live[first[inverse]]
        follows = leader != self.live
        self.joins[self.live[follows]] = leader[follows]
        self.joined_at[self.live[follows]] = at
        kept = np.flatnonzero(~follows)
        self.live = self.live[kept]
        self.keys = self.keys[kept]
        return kept

    def leaders(self, at: int) -> Ints:
        """Return, for each run, the first run with the same subset at a step."""
        leader = np.where(self.joined_at <= at, self.joins, np.arange(len(self.joins)))
        while not np.array_equal(leader, further := leader[leader]):
            leader = further
        return leader

    def pieces(self, chosen: Ints, until: int) -> Ints:
        """Cut some runs into rows of (carrier, first step, last step, runs carried).

        Drawing these draws each distinct trajectory once.
        """
        arrivals: list[list[tuple[int, int]]] = [[] for _ in self.joins]
        for run in chosen.tolist():
            arrivals[run].append((0, 1))
        pieces = []
        # A run joins only an earlier one, so going backwards meets followers first.
        for run in reversed(range(len(arrivals))):
            if not (events := sorted(arrivals[run])):
                continue
            end = min(int(self.joined_at[run]), until)
            carried = 0
            for (first, number), (last, _) in pairwise([*events, (end, 0)]):
                carried += number
                if last > first:
                    pieces.append((run, first, last, carried))
            if end < until:
                arrivals[self.joins[run]].append((end, carried))
        return np.array(pieces, dtype=np.int32).reshape(-1, 4)

    def spread(self, values: Floats) -> Floats:
        """Fill a runs-by-steps array in place from each retired run's leader."""
        for run, at in enumerate(self.joined_at.tolist()):
            values[run, at:] = values[self.joins[run], at:]
        values.flags.writeable = False
        return values


@dataclass(frozen=True)
class History:
    """The statistics and the moves of all runs."""

    steps: Ints
    runs: Runs
    nearest_outside: Floats
    farthest_inside: Floats
    moves: Moves
    #: The run that made each move.
    mover: Ints

    def moves_of(self, run: int) -> Moves:
        """Return the moves of one run, and then those of the runs that it joined."""
        carrier = np.empty(len(self.steps), dtype=self.mover.dtype)
        at = 0
        while at < len(carrier):
            carrier[at:] = run
            at = self.runs.joined_at[run]
            run = self.runs.joins[run]
        own = np.flatnonzero(self.mover == carrier[self.moves.at])
        own = own[np.argsort(self.moves.at[own], kind="stable")]
        return Moves(self.moves.at[own], self.moves.row[own], self.moves.enters[own])


class MoveLog:
    """Collects moves while the runs grow."""

    def __init__(self) -> None:
        self._parts: list[tuple[int, bool, Ints, Ints]] = []

    def add(self, at: int, enters: bool, runs: Ints, rows: Ints) -> None:
        """Note that each of `runs` gains or loses the matching one of `rows`."""
        self._parts.append((at, enters, runs, rows))

    def finish(self) -> tuple[Moves, Ints]:
        """Return all moves, and the run that made each."""
        at, enters, runs, rows = zip(*self._parts, strict=True)
        sizes = [len(part) for part in rows]
        moves = Moves(
            np.repeat(np.array(at, dtype=np.int32), sizes),
            np.concatenate(rows, dtype=np.int32),
            np.repeat(enters, sizes),
        )
        return moves, np.concatenate(runs, dtype=np.int16)
