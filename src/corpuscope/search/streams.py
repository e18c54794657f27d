"""A bundle as streams: small ones flow into larger ones, until one is left.

A stream follows one bunch through the steps. Where bunches merge, the stream of the
largest goes on and the others end.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from corpuscope.search.results import Bundle
from corpuscope.utils.typing import Ints

#: The stream of the steps at which every run has the same subset.
COMMON = -1
#: A bunch with a smaller share of the runs is a straggler, and no sign of a group.
NOTABLE_SHARE = 0.02
# Curves that are closer than this share of their widest spread look like one.
_VISIBLE_SHARE = 0.1
#: As many bunches as a reader can tell apart in one plot.
MOST_BUNCHES = 5


@dataclass(frozen=True, eq=False)
class Streams:
    """Every distinct stretch of a bundle's trajectories, once.

    Attributes
    ----------
    pieces : ndarray of shape (n_pieces, 4)
        A run that takes the stretch, the positions of its first and last step, and
        the number of runs that share it.
    stream : ndarray of shape (n_pieces,)
        Each piece's stream, numbered from the one with the most runs for the longest.
    """

    bundle: Bundle
    pieces: Ints
    stream: Ints

    @classmethod
    def of(cls, bundle: Bundle) -> Self:
        """Follow the bunches of a bundle."""
        runs = bundle._history.runs
        # One step beyond the last, so that runs that merge at the last one show it.
        pieces = runs.pieces(np.arange(len(bundle)), len(bundle.steps))
        pieces = pieces[np.argsort(pieces[:, 1], kind="stable")]
        sources = np.empty(len(pieces), dtype=int)
        # For each run and step, the size and the source of the largest inflow.
        inflows: dict[tuple[int, int], tuple[int, int]] = {}
        for number, (run, first, last, size) in enumerate(pieces.tolist()):
            _, source = inflows.get((run, first), (0, run))
            sources[number] = source
            heir = int(runs.joins[run]) if runs.joined_at[run] == last else run
            inflows[heir, last] = max(inflows.get((heir, last), (0, 0)), (size, source))

        _, first, last, size = pieces.T
        apart = size < len(bundle)
        volume = np.bincount(sources, weights=apart * size * (last - first))
        rank = np.argsort(np.argsort(-volume, kind="stable"))
        pieces[:, 2] = np.minimum(last, len(bundle.steps) - 1)
        return cls(bundle, pieces, np.where(apart, rank[sources], COMMON))

    @cached_property
    def parted_until(self) -> int:
        """The last step at which the curves of notable bunches lie visibly apart."""
        _, _, last, size = self.pieces.T
        end = last[size < len(self.bundle)].max(initial=0)
        curves = self.bundle.min_dissimilarity[:, : end + 1]
        low, high = np.quantile(curves, [NOTABLE_SHARE, 1 - NOTABLE_SHARE], axis=0)
        visible = np.flatnonzero(high - low > _VISIBLE_SHARE * np.max(high - low))
        return int(self.bundle.steps[visible.max(initial=0)])

    @property
    def telling_step(self) -> int:
        """A step at which the notable bunches are still apart, and few are left."""
        steps = self.bundle.steps
        runs = self.bundle._history.runs
        end = int(np.searchsorted(steps, self.parted_until))
        merges = np.sort(runs.joined_at)
        few_left = merges[-MOST_BUNCHES - 1] if len(merges) > MOST_BUNCHES else 0
        # Early on, the curves still show their starts more than their groups.
        settled = np.searchsorted(steps, (2 * steps[0] + steps[end]) / 3)
        return int(steps[min(max(few_left, settled), end)])

    def at(self, step: int) -> Ints:
        """Return the pieces of the bunches at a step, from the largest."""
        position = self.bundle._position(step)
        run, first, _, size = self.pieces.T
        leaders = self.bundle._history.runs.leaders(position)
        # A run's pieces are in order, so its last one so far overwrites the others.
        begun = np.flatnonzero((first <= position) & (leaders[run] == run))
        latest = np.array(list(dict(zip(run[begun], begun, strict=True)).values()))
        return np.asarray(latest[np.lexsort((run[latest], -size[latest]))])

    def nearest(self, stream: int, step: int) -> tuple[int, int]:
        """Return a run of a stream, and the step in its course nearest to `step`."""
        own = self.pieces[self.stream == stream]
        position = self.bundle._position(step)
        begun = int(np.searchsorted(own[:, 1], position, "right"))
        run, first, last, _ = own[max(begun - 1, 0)]
        # At its last step a piece has merged already, unless the search ends there.
        ends = last == len(self.bundle.steps) - 1
        position = np.clip(position, first, last if ends else last - 1)
        return int(run), int(self.bundle.steps[position])

    def taken_by(self, runs: Ints) -> Ints:
        """Return the pieces of some runs alone."""
        return self.bundle._history.runs.pieces(runs, len(self.bundle.steps) - 1)
