import numpy as np
import pytest

import corpuscope as cs
from corpuscope.search.group_ends import group_ends
from tests.conftest import texts_on


@pytest.mark.parametrize(("start", "size"), [([0], 25), ([30, 31, 32], 60)])
def test_the_clearest_end_is_the_starts_own_topic(start, size):
    texts = texts_on("ant", 25) + texts_on("bee", 60) + texts_on("cod", 100)
    search = cs.forward_search(cs.Corpus(texts), start)
    ends = group_ends(search)
    assert ends[0] == size
    assert all(np.isin(start, search.subset(m)).mean() >= 0.5 for m in ends)


def test_a_few_documents_have_no_end():
    assert group_ends(cs.forward_search(np.eye(4), [0])) == []


def test_a_scattered_start_and_a_steady_rise_are_no_ends():
    rng = np.random.default_rng(0)
    vectors = 1 + rng.normal(size=(600, 20)) * rng.exponential(size=(600, 1))
    search = cs.forward_search(vectors, range(12))
    assert search.min_dissimilarity[-1] > search.min_dissimilarity[100]
    assert group_ends(search) == []
