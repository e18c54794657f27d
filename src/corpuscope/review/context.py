"""A suspect among the documents of its label and of a rival."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from corpuscope.category.planes import Planes, default_space
from corpuscope.corpus.corpus import Corpus
from corpuscope.utils.matrices import dense
from corpuscope.utils.sampling import sample
from corpuscope.utils.typing import Bools, Floats, Ints, Matrix

# Of each side. So few keep a key press quick, and still show a cloud's shape.
_MOST_PLACED = 150


class Place(NamedTuple):
    """A plane with one side along x and the other along y."""

    rows: Ints
    x: Floats
    y: Floats
    #: Which of the rows are of the first side.
    first: Bools
    suspect: tuple[float, float]


def nearest(units: Matrix, row: int, among: Ints, most: int) -> Ints:
    """Return the rows that are most like a document, if they are like it at all."""
    cosines = units[among] @ dense(units[[row]])[0]
    best = np.argsort(-cosines, kind="stable")[:most]
    return np.asarray(among[best[cosines[best] > 0]])


def place(corpus: Corpus, row: int, first: Ints, second: Ints, *, seed: int) -> Place:
    """Learn a plane from a sample of two sides without a document, and place it."""
    rng = np.random.default_rng(seed)
    second = np.setdiff1d(second, first, assume_unique=True)
    sides = [rows[sample(len(rows), _MOST_PLACED, rng)] for rows in (first, second)]
    rows = np.concatenate(sides)
    is_first = np.arange(len(rows)) < len(sides[0])
    indicator = sparse.csc_matrix(np.column_stack([is_first, ~is_first]), dtype=int)
    space = default_space(corpus.counted)
    planes = Planes(space, corpus.matrix[rows], indicator, corpus.counted)
    plane, x, y = planes.fit(0, rng)
    [own_x], [own_y] = plane.place(corpus.matrix[[row]])
    return Place(rows, x, y, is_first, (float(own_x), float(own_y)))
