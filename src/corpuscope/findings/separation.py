"""Which groups of a category are worth a word."""

import numpy as np
from scipy import sparse

from corpuscope.findings.margins import MIN_SIZE, Shape
from corpuscope.utils.matrices import membership, norms, products, reciprocal
from corpuscope.utils.sampling import sample
from corpuscope.utils.typing import Ints, Matrix

_MOST_COMPARED = 50  # Other categories. Their median needs no more.


def well_separated(
    units: Matrix, shapes: dict[int, Shape], rng: np.random.Generator
) -> dict[int, Shape]:
    """Put each group back into its category's largest, unless it stands apart.

    Short texts fall into groups by mere wording. A group stands apart if it is less
    like the largest than its category is like a typical other category.
    """
    names = np.array(list(shapes), dtype=int)
    if len(names) < 2:
        return shapes
    compared = names[sample(len(names), _MOST_COMPARED, rng)]
    others = _directions(units, [shapes[category].rows for category in compared])
    found = dict(shapes)
    for category, shape in shapes.items():
        sizes = np.bincount(shape.groups)
        if len(sizes) == 1:
            continue
        groups = [shape.rows[shape.groups == group] for group in range(len(sizes))]
        own = _directions(units, [*groups, shape.rows])
        typical = np.median(products(others, own[-1:])[compared != category])
        likeness = products(own[:-1], own[:1])[:, 0]
        is_apart = (likeness < typical) & (sizes >= MIN_SIZE)
        is_apart[0] = False
        renumbered = np.cumsum(is_apart) * is_apart
        found[category] = shape._replace(groups=renumbered[shape.groups])
    return found


def _directions(units: Matrix, sets: list[Ints]) -> Matrix:
    """Return rows whose products are the cosines between the sets' true means.

    A sum's squared length holds each member's product with itself, which is one and
    mostly noise. Left in, it would make small sets look unlike everything.
    """
    sizes = np.array([len(rows) for rows in sets])
    sums = membership(sets, units.shape[0]) @ units
    between_members = norms(sums) ** 2 - sizes
    squared = np.maximum(between_members, 0) * sizes / np.maximum(sizes - 1, 1)
    return sparse.diags(reciprocal(np.sqrt(squared)), format="csr") @ sums
