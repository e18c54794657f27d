"""What a box or a lasso catches."""

import numpy as np

from corpuscope.utils.typing import Bools, Floats, Ints


def inside_polygon(x: Floats, y: Floats, polygon: Floats) -> Bools:
    """Tell which points a closed path surrounds, by the even-odd rule."""
    (left, low), (right, high) = polygon.min(axis=0), polygon.max(axis=0)
    inside: Bools = (x >= left) & (x <= right) & (y >= low) & (y <= high)
    x, y = x[inside], y[inside]
    odd = np.zeros(len(x), dtype=bool)
    for (x0, y0), (x1, y1) in zip(polygon, np.roll(polygon, 1, axis=0), strict=True):
        if y0 != y1:
            odd ^= ((y0 > y) != (y1 > y)) & (x < x0 + (y - y0) * (x1 - x0) / (y1 - y0))
    inside[inside] = odd
    return inside


def crossing_box(steps: Ints, curves: Floats, corners: Floats) -> Bools:
    """Tell which curves pass through a box, between their vertices too."""
    (left, low), (right, high) = corners.min(axis=0), corners.max(axis=0)
    if right < steps[0] or left > steps[-1]:
        return np.zeros(len(curves), dtype=bool)
    start, stop = np.interp([left, right], steps, np.arange(len(steps)))
    ends = [
        curves[:, int(at)] * (1 - at % 1) + curves[:, int(np.ceil(at))] * (at % 1)
        for at in (start, stop)
    ]
    values = np.column_stack([*ends, curves[:, int(np.ceil(start)) : int(stop) + 1]])
    return np.asarray((values.min(axis=1) <= high) & (values.max(axis=1) >= low))
