import numpy as np
from hypothesis import given
from hypothesis import strategies as st

import corpuscope as cs
from corpuscope.search.streams import COMMON, Streams
from tests.conftest import texts_on


@given(st.integers(0, 999), st.integers(4, 25), st.integers(1, 30), st.integers(1, 3))
def test_streams_follow_the_subsets_themselves(seed, n, n_starts, m0):
    vectors = np.random.default_rng(seed).normal(size=(n, 3))
    bundle = cs.random_starts(vectors, n_starts, m0=m0, random_state=seed)
    streams, before = Streams.of(bundle), {}
    assert streams.telling_step in bundle.steps
    for m in bundle.steps.tolist():
        subsets = [tuple(bundle.search(run).subset(m)) for run in range(len(bundle))]
        pieces = streams.at(m)
        assert len(pieces) == len(set(subsets)) == len(set(streams.stream[pieces]))
        now = {}
        for piece in pieces:
            run, _, _, size = streams.pieces[piece]
            stream = streams.stream[piece]
            assert size == subsets.count(subsets[run])
            assert (stream == COMMON) == (size == len(bundle))
            assert streams.nearest(stream, m) == (run, m)
            now[stream] = run, size
            inflows = {
                s: k for s, (r, k) in before.items() if subsets[r] == subsets[run]
            }
            if inflows and stream != COMMON:
                assert inflows[stream] == max(inflows.values())
        before = now


def test_two_topics_are_two_streams_that_part_until_one_runs_out():
    corpus = cs.Corpus(texts_on("ant", 40) + texts_on("bee", 20))
    streams = Streams.of(cs.random_starts(corpus, 200, random_state=0))
    pieces = streams.at(streams.telling_step)
    assert streams.stream[pieces[:2]].tolist() == [0, 1]
    assert 20 <= streams.parted_until < 60
