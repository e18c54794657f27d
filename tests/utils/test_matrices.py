import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy import sparse

from corpuscope.utils.matrices import products, top_columns


@pytest.mark.parametrize("n_right", [1, 20, 300, None], ids=str)
def test_each_way_to_multiply_agrees_with_numpy(n_right):
    rng = np.random.default_rng(0)
    present = rng.random((800, 500)) < 10 / np.arange(1, 501)
    array = rng.normal(size=present.shape) * present
    left = sparse.csr_matrix(array)
    right = left if n_right is None else left[:n_right]
    np.testing.assert_allclose(
        products(left, right), array @ array[:n_right].T, atol=1e-10
    )


@given(
    arrays(float, array_shapes(min_dims=2, max_dims=2), elements=st.integers(-2, 2)),
    st.integers(1, 8),
)
def test_the_top_columns_are_those_of_a_full_sort(values, k):
    for row, top in zip(values, top_columns(values, k), strict=True):
        assert row[top].tolist() == sorted(row, reverse=True)[:k]
        assert len(set(top)) == len(top)
