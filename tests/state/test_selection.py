import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.path import Path
from matplotlib.transforms import Bbox

from corpuscope.state.selection import crossing_box, inside_polygon

generators = st.integers(0, 10_000).map(np.random.default_rng)


@given(generators)
def test_a_lasso_agrees_with_matplotlib(rng):
    points, polygon = rng.random((200, 2)), rng.random((7, 2))
    assert (
        inside_polygon(*points.T, polygon) == Path(polygon).contains_points(points)
    ).all()


@given(generators)
def test_a_box_catches_curves_between_their_vertices(rng):
    steps, curves = np.array([2, 3, 7, 20]), rng.random((30, 4))
    corners = np.sort(rng.random((2, 2)) * [25, 1], axis=0)
    paths = (Path(np.column_stack([steps, curve])) for curve in curves)
    assert crossing_box(steps, curves, corners).tolist() == [
        p.intersects_bbox(Bbox(corners), filled=False) for p in paths
    ]
