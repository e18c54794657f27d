"""Where each document lies on the map: a first picture at once, then better ones."""

import hashlib
import time
from collections.abc import Iterator

import numpy as np
from scipy import sparse
from scipy.stats import binom

from corpuscope.corpus.batches import combine
from corpuscope.corpus.indexed import IndexedCorpus
from corpuscope.findings.maps import tsne
from corpuscope.findings.maps.neighbour_graph import NONE, nearest
from corpuscope.utils.disk import read_cache, write_cache
from corpuscope.utils.progress import advance, busy
from corpuscope.utils.typing import Bools, Floats, Ints, Matrix

#: The longer side of a map, in its coordinates.
SIDE = 100
# The sizes of the samples that t-SNE lays out, one for each picture. A picture is
# left out if the corpus is less than three times its sample.
_SAMPLES = (1000, 10_000, 100_000)
_WORTH_A_SAMPLE = 3
_CACHE = "maps/1"  # The number must rise whenever a seed would give another map.
_STORED = "<f8"
_LEAST_SIDE = 5  # In t-SNE's units. Copies of one text would be enlarged without end.
_GAP = 0.025 * SIDE  # Between the map and the documents that have no neighbour.
# A new document is novel if most of its neighbours are new too, and chance would make
# so many of them new only this often.
_NOVELTY_ALPHA = 0.001
_DRAWING = "Drawing the map"


class Layout:
    """A map, which `refine` improves. However it is paced, a seed gives one result.

    Attributes
    ----------
    documents : IndexedCorpus
        The corpus, followed by any earlier documents on whose map it is placed.
    points : ndarray of shape (len(documents), 2)
        The latest picture.
    is_apart : ndarray of bool
        Which documents are like no other, and lie below the map.
    is_novel : ndarray of bool
        Which are of a batch, and like each other rather than like earlier ones.
    done : float
        The share of the work on the next picture that is done.
    """

    points: Floats
    is_apart: Bools

    @busy(_DRAWING)
    def __init__(
        self, corpus: IndexedCorpus, seed: int, earlier: IndexedCorpus | None = None
    ) -> None:
        self.documents = corpus if earlier is None else combine(corpus, earlier)
        self.n_own = len(corpus)
        self.is_novel = np.zeros(len(self.documents), dtype=bool)
        self.is_final = False
        self.done = 0.0
        self._seed = seed
        self._earlier = earlier
        self._work = self._pictures()
        if len(self.documents) <= _WORTH_A_SAMPLE * _SAMPLES[0]:
            self.finish()
        while not hasattr(self, "points"):
            self.refine(0)
            advance(_DRAWING, self.done)

    def refine(self, seconds: float) -> bool:
        """Work for about so long, and tell whether there is a new picture."""
        deadline = time.monotonic() + seconds
        while not self.is_final:
            try:
                news = next(self._work)
            except BaseException:  # An interrupt ends a generator for good.
                self._work = self._pictures()
                raise
            if isinstance(news, tuple):
                self._show(*news)
                return True
            self.done = news
            if time.monotonic() >= deadline:
                break
        return False

    @busy(_DRAWING)
    def finish(self) -> None:
        """Do all the work that is left."""
        while not self.is_final:
            self.refine(0)
            advance(_DRAWING, self.done)

    def _pictures(self) -> Iterator[float | tuple[Floats, bool]]:
        """Yield shares of work, and pictures with whether each is the last."""
        if self._earlier is None:
            yield from _pictures_of(self.documents.units, self._seed)
            return
        units = self.documents.units.astype(np.float32)
        own, others = units[: self.n_own], units[self.n_own :]
        for news in _pictures_of(self._earlier.units, self._seed):
            if not isinstance(news, tuple):
                yield news
                continue
            earlier, _ = news
            rng = np.random.default_rng(self._seed)
            placed = yield from tsne.place(own, others, earlier, rng)
            points = np.vstack([placed, earlier])
            yield points, False
        k = tsne.n_neighbours(len(points))
        finding = nearest(own, units, k, rng, are_first=True)
        neighbours = yield from tsne.within(0, 0.3, finding)
        moved = yield from tsne.within(0.3, 1, tsne.join(neighbours, points, rng))
        self.is_novel[: self.n_own] = _are_novel(neighbours, len(points))
        yield np.vstack([moved, earlier]), True

    def _show(self, points: Floats, is_final: bool) -> None:
        # A batch must not move the earlier documents, so they alone set the scale.
        first = 0 if self._earlier is None else self.n_own
        self.is_apart = np.isnan(points[:, 0])
        self.points = _scaled(points, points[first:])
        rng = np.random.default_rng(self._seed)
        for part in (slice(first, None), slice(first)):
            apart = self.is_apart[part]
            self.points[part][apart] = _strip(apart.sum(), len(apart), rng)
        self.is_final = is_final
        self.done = 0
        if is_final:
            self._work = iter(())  # That frees its copy of the vectors.


def _pictures_of(units: Matrix, seed: int) -> Iterator[float | tuple[Floats, bool]]:
    """Lay out ever larger samples, each from the last, unless the cache has the end."""
    units = units.astype(np.float32)
    n = units.shape[0]
    points = np.zeros((n, 2))
    key = _digest(units, seed)
    [stored] = read_cache(_CACHE, [key])
    if stored and len(stored) == points.nbytes:
        yield np.frombuffer(stored, _STORED).reshape(n, 2), True
        return
    rng = np.random.default_rng(seed)
    for size in _SAMPLES[:-1]:
        if n > _WORTH_A_SAMPLE * size:
            points = yield from tsne.fit(units, points, size, tsne.ROUGH, rng)
            yield points, False
    points = yield from tsne.fit(units, points, _SAMPLES[-1], tsne.FULL, rng)
    write_cache(_CACHE, {key: points.astype(_STORED).tobytes()})
    yield points, True


def _digest(units: Matrix, seed: int) -> bytes:
    digest = hashlib.sha256(repr((units.shape, seed)).encode())
    is_sparse = sparse.issparse(units)
    for part in (units.indptr, units.indices, units.data) if is_sparse else (units,):
        digest.update(np.ascontiguousarray(part).data)
    return digest.digest()


def _are_novel(neighbours: Ints, n_documents: int) -> Bools:
    n_found = (neighbours != NONE).sum(axis=1)
    n_new = (neighbours < len(neighbours)).sum(axis=1, where=neighbours != NONE)
    chance = binom.sf(n_new - 1, n_found, (len(neighbours) - 1) / (n_documents - 1))
    return np.asarray((2 * n_new > n_found) & (chance < _NOVELTY_ALPHA))


def _scaled(points: Floats, ruling: Floats) -> Floats:
    """Shift and scale points, so that the `ruling` ones lie from zero to `SIDE`."""
    ruling = ruling[~np.isnan(ruling[:, 0])]
    if not len(ruling):
        return points.copy()
    side = max(np.ptp(ruling, axis=0).max(), _LEAST_SIDE)
    return np.asarray((points - ruling.min(axis=0)) * SIDE / side)


def _strip(n: int, n_all: int, rng: np.random.Generator) -> Floats:
    """Scatter points below the map, in a strip that grows with their share of all."""
    length = SIDE * np.sqrt(n / max(n_all, 1))
    return rng.uniform([0, -2 * _GAP], [length, -_GAP], (n, 2))
