"""The exact Forward Search, for many starts at once."""

from collections.abc import Sequence

import numpy as np

from corpuscope.search.gram import Gram
from corpuscope.search.history import History, MoveLog, Runs
from corpuscope.utils.matrices import reciprocal
from corpuscope.utils.progress import track
from corpuscope.utils.typing import Floats, Ints, Matrix

# Members' sums are lowered by this much. One array then gives the nearest outsider
# as its maximum and the farthest member as its minimum.
_MEMBER = 2**62


def grow_exactly(vectors: Matrix, starts: Ints, last: int) -> History:
    """Grow each start by one document a step, up to the step `last`."""
    n = vectors.shape[0]
    m0 = starts.shape[1]
    steps = np.arange(m0, last + 1)
    gram = Gram(vectors)
    log = MoveLog()
    runs = Runs(starts, n, len(steps))
    sums = sum((gram.rows(rows) for rows in starts.T[1:]), gram.rows(starts[:, 0]))
    sums[runs.live[:, None], starts] -= _MEMBER
    squared = _squared_length(sums, gram, m0)
    seen = []
    offsets = runs.live * n
    for at, m in enumerate(track(steps.tolist(), "Searching", len(steps))):
        if (kept := runs.merge(at)) is not None:
            sums = sums[kept]
            squared = squared[kept]
            offsets = offsets[: len(kept)]
        flat = sums.ravel()
        nearest = sums.argmax(axis=1)
        farthest = sums.argmin(axis=1)
        near = flat[offsets + nearest]
        far = flat[offsets + farthest] + _MEMBER
        seen.append((runs.live, squared, nearest, near, farthest, far))
        if m == last:
            log.add(at, True, runs.live, nearest)
            break

        flat[offsets + nearest] = near - _MEMBER
        log.add(at, True, runs.live, nearest)
        runs.keys += runs.tags[nearest]
        length = gram.lengths[nearest]
        squared = squared + length * (2 * gram.product(near, nearest, m) + length)
        change = gram.rows(nearest)
        # Members leave only if a second outsider is nearer than the farthest of them.
        unsettled = (flat[offsets + sums.argmax(axis=1)] > far).nonzero()[0]
        if len(unsettled):
            _interchange(sums, change, unsettled, gram, runs, log, at)
        sums += change
        if len(unsettled):
            squared[unsettled] = _squared_length(sums[unsettled], gram, m + 1)

    return History(steps, runs, *_statistics(seen, steps, gram, runs), *log.finish())


def _interchange(
    sums: Ints, change: Ints, which: Ints, gram: Gram, runs: Runs, log: MoveLog, at: int
) -> None:
    """Swap members for nearer outsiders, pair by pair, until none is left."""
    while True:
        part = sums[which]
        enters = part.argmax(axis=1)
        leaves = part.argmin(axis=1)
        swaps = sums[which, enters] > sums[which, leaves] + _MEMBER
        which = which[swaps]
        enters = enters[swaps]
        leaves = leaves[swaps]
        if not len(which):
            return
        sums[which, enters] -= _MEMBER
        sums[which, leaves] += _MEMBER
        change[which] += gram.rows(enters) - gram.rows(leaves)
        runs.keys[which] += runs.tags[enters] - runs.tags[leaves]
        log.add(at, True, runs.live[which], enters)
        log.add(at, False, runs.live[which], leaves)


def _squared_length(sums: Ints, gram: Gram, m: int) -> Floats:
    """Return the squared length of the sum of each subset's vectors."""
    cells = (sums < -_MEMBER // 2).ravel().nonzero()[0]
    members = (cells % sums.shape[1]).reshape(-1, m)
    own = gram.product(sums.ravel()[cells].reshape(-1, m) + _MEMBER, members, m)
    return np.asarray(np.einsum("ij,ij->i", own, gram.lengths[members]))


def _statistics(
    seen: Sequence[tuple[Ints, Floats, Ints, Ints, Ints, Ints]],
    steps: Ints,
    gram: Gram,
    runs: Runs,
) -> tuple[Floats, Floats]:
    """Turn the extreme sums of all steps into two runs-by-steps arrays."""
    at = np.repeat(np.arange(len(steps)), [len(step[0]) for step in seen])
    run, squared, nearest, near, farthest, far = map(
        np.concatenate, zip(*seen, strict=True)
    )
    # Signed vectors can cancel; what is left of such a centroid is rounding error.
    cancelled = squared < (1e-7 * gram.lengths.max()) ** 2
    inverse = reciprocal(np.sqrt(np.where(cancelled, 0, squared)))

    def dissimilarity(rows: Ints, sums: Ints) -> Floats:
        cosine = (
            gram.product(sums, rows, steps[at]) * inverse * (gram.lengths[rows] > 0)
        )
        values = np.empty((len(runs.joins), len(steps)))
        values[run, at] = np.clip(1 - cosine, 0, 2)
        return runs.spread(values)

    return dissimilarity(nearest, near), dissimilarity(farthest, far)
