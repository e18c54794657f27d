"""How sure a share is."""

import numpy as np

from corpuscope.utils.typing import Floats, Ints

_Z = 1.959964  # Standard deviations on each side of a 95% interval.


def wilson(hits: Floats | Ints, sizes: Floats | Ints) -> tuple[Floats, Floats]:
    """Return the ends of Wilson's 95% interval, which holds for small groups too."""
    sizes = np.maximum(sizes, 1)
    middle = hits + _Z**2 / 2
    reach = _Z * np.sqrt(hits * (sizes - hits) / sizes + _Z**2 / 4)
    low = np.where(hits > 0, (middle - reach) / (sizes + _Z**2), 0)
    return low, np.minimum((middle + reach) / (sizes + _Z**2), 1)
