"""New topics: documents that are like each other, and unlike the labelled ones."""

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from corpuscope.utils.matrices import blocks, norms, products
from corpuscope.utils.progress import track
from corpuscope.utils.sampling import sample
from corpuscope.utils.typing import Floats, Ints, Matrix

NO_TOPIC = -1
_NEIGHBOURS = 3  # More than one, since the nearest may be a duplicate.
_MOST_SEARCHED = 10_000  # Documents among which neighbours are looked for.
_MOST_GROUPED = 3000  # Grouping compares all pairs.
_SMALLEST_TOPIC = 5  # Fewer similar documents could be chance.
# A topic may be a little looser than the median category, or half would be cut up.
_COHESION = 0.8


def known_similarity(new: Matrix, known: Matrix, rng: np.random.Generator) -> Floats:
    """Return each new row's mean cosine with its nearest known ones."""
    known = known[sample(known.shape[0], _MOST_SEARCHED, rng)]
    parts = blocks(new.shape[0], known.shape[0])
    tracked = track(parts, "Looking for new topics", len(parts))
    return np.concatenate([_nearest(products(new[part], known)) for part in tracked])


def peer_similarity(units: Matrix, n_peers: int, rng: np.random.Generator) -> Floats:
    """Return each row's mean cosine with its nearest in a sample of the same rows."""
    n = units.shape[0]
    found = np.zeros(n)
    if n_peers > _NEIGHBOURS:
        peers = sample(n, n_peers, rng)
        for part in blocks(n, n_peers):
            cosines = products(units[part], units[peers])
            cosines[np.arange(n)[part, None] == peers] = -1  # Not its own neighbour.
            found[part] = _nearest(cosines)
    return found


def topics_of(new: Matrix, known: Matrix, indicator: Matrix) -> Ints:
    """Find the groups that are as cohesive as categories are. The largest is 0.

    Of very many rows, only the first are grouped.
    """
    topics = np.full(new.shape[0], NO_TOPIC)
    if len(topics) < _SMALLEST_TOPIC:
        return topics
    grouped = new[:_MOST_GROUPED]
    distances = np.maximum(1 - products(grouped, grouped), 0)
    tree = linkage(squareform(distances, checks=False), "average")
    groups = fcluster(tree, 1 - _least_cosine(known, indicator), "distance")
    sizes = np.bincount(groups)
    by_size = np.argsort(-sizes, kind="stable")
    for number, group in enumerate(by_size[sizes[by_size] >= _SMALLEST_TOPIC]):
        topics[np.flatnonzero(groups == group)] = number
    return topics


def _nearest(cosines: Floats) -> Floats:
    k = min(_NEIGHBOURS, cosines.shape[1])
    return np.asarray(np.partition(cosines, -k, axis=1)[:, -k:].mean(axis=1))


def _least_cosine(units: Matrix, indicator: Matrix) -> float:
    """Return the mean cosine that the members of a topic must have with each other."""
    sizes = indicator.T @ (norms(units) > 0)
    if not (has_pairs := sizes > 1).any():
        return 1.0
    sums = norms(indicator.T.tocsr() @ units) ** 2 - sizes
    within = sums[has_pairs] / (sizes * (sizes - 1))[has_pairs]
    return _COHESION * float(np.median(within))
