import numpy as np
import pytest
from scipy import sparse

from corpuscope.utils.matrices import products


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
