import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import sparse

from corpuscope.category import angular
from corpuscope.category.lines import Line
from corpuscope.category.planes import Planes


def test_planes_made_together_are_those_made_alone(docs):
    rng = np.random.default_rng(0)
    labels = rng.random((len(docs), 120)) < np.linspace(0, 0.05, 120)
    planes = Planes("energy", docs.counts, sparse.csc_matrix(labels), True)
    placed = list(planes.fit_all([rng] * 120))
    assert len(placed) == 120
    for plane, *together in placed:
        assert_allclose(together, plane.place(docs.counts), atol=1e-12)


@given(st.lists(st.tuples(st.integers(-4, 4), st.integers(-4, 4))), st.integers(-3, 3))
def test_a_grid_counts_what_each_of_its_lines_accepts(points, least):
    x, y = np.array(points, dtype=float).reshape(-1, 2).T
    intercepts = np.array([-1.0, 0.0])
    slopes = least + np.array([[0, 0.5], [1, 2]])
    side = angular._deal(x, y, 2, np.random.default_rng(0))
    expected = [
        [Line(slope, intercept).accepts(x, y).sum() for slope in row]
        for row, intercept in zip(slopes, intercepts, strict=True)
    ]
    near = side.within_reach(slopes, intercepts)
    assert near.accepted(slopes, intercepts).tolist() == expected


def test_the_folds_of_a_huge_side_are_about_equal():
    x = np.zeros(50_000)
    folds = angular._deal(x, x, 5, np.random.default_rng(0)).folds
    assert np.bincount(folds) == pytest.approx([10_000] * 5, rel=0.03)
