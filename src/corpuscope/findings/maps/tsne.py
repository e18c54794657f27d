"""Points in the plane for documents, by t-SNE on the graph of their neighbours.

Each function yields the share of its work that is done, so that its caller can rest.
A document that has no neighbour gets NaN for its point.
"""

from collections.abc import Generator
from typing import Any, TypeAlias, TypeVar

import numpy as np
from sklearn.preprocessing import normalize

from corpuscope.findings.maps.neighbour_graph import NONE, graph_of, nearest
from corpuscope.utils.matrices import blocks
from corpuscope.utils.sampling import sample
from corpuscope.utils.typing import Floats, Ints, Matrix

T = TypeVar("T")
Work: TypeAlias = Generator[float, None, T]

# They all attract alike. That keeps more of them near than weights by distance do.
_N_NEIGHBOURS = 15
_EXAGGERATIONS = (12, 1)  # Of the attraction in each phase. The first forms clusters.
#: Iterations in each phase, for a finished map and for one that is soon replaced.
FULL, ROUGH = 250, 100
# Iterations between two rests: at most so many, and so many points in all of them.
_MOST_ITERATIONS = 10
_MOST_UPDATES = 200_000
_START_SPREAD = 1e-4
# Up to so many points, Barnes and Hut's tree is the quicker way to their repulsion. The
# other is a grid, on which openTSNE can crash if there are only two or three.
_MOST_BARNES_HUT = 400
# A grid half as fine as openTSNE's own takes a third of the time, for a like map.
_OPTIONS = {"ints_in_interval": 2, "min_num_intervals": 10, "max_step_norm": 5}
_N_VOTERS = 5  # The neighbours that place a document which t-SNE did not move.
_JITTER = 0.6  # Around such a place, in the mean spacing of the points that it did.


def fit(
    units: Matrix, start: Floats, most: int, n_iterations: int, rng: np.random.Generator
) -> Work[Floats]:
    """Lay out a sample of `most` documents from `start`, and place the others by it."""
    points = np.full((units.shape[0], 2), np.nan)
    rows = sample(len(points), most, rng)
    own = units[rows]
    k = n_neighbours(len(rows))
    neighbours = yield from within(0, 0.3, nearest(own, own, k, rng, are_first=True))
    graph = graph_of(neighbours, len(rows))
    graph += graph.T
    is_linked = graph.getnnz(axis=1) > 0
    if not is_linked.any():
        return points
    affinities = graph[is_linked][:, is_linked] / graph.sum()
    begun = np.nan_to_num(start[rows[is_linked]])
    begun = _START_SPREAD * (begun + rng.normal(size=begun.shape)) / (1 + begun.std())
    points[rows[is_linked]] = yield from within(
        0.3, 0.7, _descend(begun, affinities, n_iterations, len(begun))
    )
    others = np.setdiff1d(np.arange(len(points)), rows)
    points[others] = yield from within(
        0.7, 1, place(units[others], own, points[rows], rng)
    )
    return points


def place(
    units: Matrix, base: Matrix, points: Floats, rng: np.random.Generator
) -> Work[Floats]:
    """Put documents beside their neighbours in `base`, which lie at `points`.

    Each goes to its most central neighbour, since their mean may be in an empty place.
    """
    placed = np.full((units.shape[0], 2), np.nan)
    is_laid = np.isfinite(points[:, 0])
    if not (len(placed) and is_laid.any()):
        return placed
    points = points[is_laid]
    voters = yield from nearest(units, base[is_laid], _N_VOTERS, rng, are_first=False)
    rows = np.flatnonzero(voters[:, 0] != NONE)
    for part in blocks(len(rows), _N_VOTERS**2):
        placed[rows[part]] = _medoids(voters[rows[part]], points)
        yield 1
    spacing = np.sqrt(points.var(axis=0).sum() / len(points))
    placed += rng.normal(0, _JITTER * spacing, placed.shape)
    return placed


def join(neighbours: Ints, points: Floats, rng: np.random.Generator) -> Work[Floats]:
    """Move the first points toward their `neighbours`, while all others hold still."""
    n_moved = len(neighbours)
    graph = graph_of(neighbours, len(points))
    graph.resize(len(points), len(points))
    is_laid = np.isfinite(points[:, 0])
    is_laid[:n_moved] = graph.getnnz(axis=1)[:n_moved] > 0
    moved = np.full((n_moved, 2), np.nan)
    if not (n_laid := int(is_laid[:n_moved].sum())):
        return moved
    affinities = normalize(graph[is_laid][:, is_laid], "l1") / is_laid.sum()
    begun = points[is_laid]
    # Those that share nothing with the others have no place yet, and must not coincide.
    begun = np.where(np.isnan(begun), rng.normal(size=begun.shape), begun)
    ended = yield from _descend(begun, affinities, FULL, n_laid)
    # openTSNE centres all points after each step, which is taken back here.
    shift = begun[-1] - ended[-1] if n_laid < len(begun) else 0
    moved[is_laid[:n_moved]] = ended[:n_laid] + shift
    return moved


def n_neighbours(n_documents: int) -> int:
    """Return how many attract a document. In a small corpus, many would blur all."""
    return min(_N_NEIGHBOURS, int(np.sqrt(n_documents)))


def within(low: float, high: float, work: Work[T]) -> Work[T]:
    """Do some work as a part of a whole, which it takes from `low` to `high`."""
    try:
        while True:
            yield low + (high - low) * next(work)
    except StopIteration as end:
        return end.value  # type: ignore[no-any-return]


def _medoids(voters: Ints, points: Floats) -> Floats:
    voters = np.where(voters == NONE, voters[:, :1], voters)
    places = (points[:, 0] + 1j * points[:, 1])[voters]
    distances = np.abs(places[:, :, None] - places[:, None]).sum(axis=2)
    central = voters[np.arange(len(voters)), distances.argmin(axis=1)]
    return np.asarray(points[central])


def _descend(
    start: Floats, affinities: Matrix, n_iterations: int, n_moved: int
) -> Work[Floats]:
    """Run t-SNE's gradient descent, on the first `n_moved` points."""
    from openTSNE import TSNEEmbedding, affinity, tsne  # Slow to import.

    is_small = len(start) <= _MOST_BARNES_HUT
    method = tsne.kl_divergence_bh if is_small else tsne.kl_divergence_fft

    def objective(*arguments: Any, **options: Any) -> tuple[float, Floats]:
        divergence, gradient = method(*arguments, **options)
        gradient[n_moved:] = 0
        return divergence, gradient

    embedding = TSNEEmbedding(
        start,
        affinity.PrecomputedAffinities(affinities, normalize=False),
        negative_gradient_method=objective,
        **_OPTIONS,
    )
    stride = min(_MOST_ITERATIONS * len(start), _MOST_UPDATES)
    for number, exaggeration in enumerate(_EXAGGERATIONS):
        for part in blocks(n_iterations, len(start), stride):
            embedding.optimize(
                part.stop - part.start, inplace=True, exaggeration=exaggeration
            )
            yield (number + part.stop / n_iterations) / len(_EXAGGERATIONS)
    return np.array(embedding)
