"""The Forward Search in growing batches, for collections too large for one by one."""

import numpy as np
from scipy import sparse

from corpuscope.search.history import History, MoveLog, Runs
from corpuscope.utils.matrices import blocks, dense, membership, norms, unit_rows
from corpuscope.utils.progress import track
from corpuscope.utils.typing import Bools, Floats, Ints, Matrix

_NO_COSINE = -2  # Below any real one, so that empty documents enter last.
_AT_ONCE = 24  # More centroids than this fall out of the processor's cache.


def batch_steps(m0: int, n: int, growth: float) -> Ints:
    """Return subset sizes whose batches are small at both ends of the search.

    Groups show early and outliers enter last, so a batch is a share of the members
    or, if that is less, three times that share of the documents left outside.
    Every step reads the whole collection, so a huge one hurries through the first.
    """
    steps = [m0]
    while (m := steps[-1]) < n - 1:
        early = min(n // 20_000, m // 4, (n - m) // 10)
        size = max(1, early, round(growth * min(m, 3 * (n - m))))
        steps.append(min(n - 1, m + size))
    return np.array(steps)


def grow_in_batches(vectors: Matrix, starts: Ints, steps: Ints) -> History:
    """Refit each start's centroid at the given subset sizes only."""
    n = vectors.shape[0]
    runs = Runs(starts, n, len(steps))
    log = MoveLog()
    # Single precision speeds up the product, which is nearly all the work.
    units = unit_rows(vectors).astype(np.float32)
    empty = np.flatnonzero(norms(vectors) == 0)
    inside = np.zeros((len(starts), n), dtype=bool)
    inside[runs.live[:, None], starts] = True
    totals = dense(sparse.csr_matrix(inside) @ vectors)
    nearest, farthest = np.empty((2, len(starts), len(steps)))
    for at, size in enumerate(track([*steps[1:], n], "Searching", len(steps))):
        if (kept := runs.merge(at)) is not None:
            inside = inside[kept]
            totals = totals[kept]
        for part in blocks(len(inside), 1, _AT_ONCE):
            moved = []
            for i, cosine in enumerate(_cosines(units, totals[part]), part.start):
                run = runs.live[i]
                member = inside[i]
                farthest[run, at] = 1 - cosine.compress(member).min()
                cosine[empty] = _NO_COSINE
                enters, leaves = _moves(cosine, member, size)
                closest = cosine[enters[0]]
                nearest[run, at] = 1 if closest == _NO_COSINE else 1 - closest
                member[enters] = True
                member[leaves] = False
                runs.keys[i : i + 1] += runs.tags[enters].sum(keepdims=True)
                runs.keys[i : i + 1] -= runs.tags[leaves].sum(keepdims=True)
                log.add(at, True, np.full(len(enters), run, np.int16), enters)
                log.add(at, False, np.full(len(leaves), run, np.int16), leaves)
                moved.append((enters, leaves))
            gains, losses = (membership(rows, n) for rows in zip(*moved, strict=True))
            totals[part] += dense((gains - losses) @ vectors)
    outside = runs.spread(np.maximum(nearest, 0))
    within = runs.spread(np.maximum(farthest, 0))
    return History(steps, runs, outside, within, *log.finish())


def _cosines(units: Matrix, totals: Floats) -> Floats:
    """Return the cosines of some centroids (rows) with every document."""
    tall = units @ np.ascontiguousarray(unit_rows(totals).T, np.float32)
    result = np.empty(tall.shape[::-1], dtype=np.float32)
    for part in blocks(len(tall), len(totals), 30_000):  # Quicker within the cache.
        result[:, part] = tall[part].T
    return result


def _moves(cosine: Floats, member: Bools, size: int) -> tuple[Ints, Ints]:
    """Return the rows that enter, nearest first, and those that leave."""
    least = np.partition(cosine, -size)[-size]
    chosen = cosine >= least
    if surplus := np.count_nonzero(chosen) - size:
        chosen[np.flatnonzero(cosine == least)[-surplus:]] = False
    enters = np.flatnonzero(chosen & ~member).astype(np.int32)
    leaves = np.flatnonzero(member & ~chosen).astype(np.int32)
    return enters[np.argsort(-cosine[enters], kind="stable")], leaves
