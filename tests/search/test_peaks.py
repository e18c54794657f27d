import numpy as np
import pytest

import corpuscope as cs
from corpuscope.search.peaks import peaks_of
from corpuscope.search.streams import Streams
from tests.conftest import texts_on
from tests.search.textbook import textbook_search


def peaks(corpus, **options):
    return peaks_of(Streams.of(cs.random_starts(corpus, random_state=0, **options)))


@pytest.mark.parametrize("growth", [0, 0.05])
def test_each_group_ends_in_a_peak_at_which_the_other_enters(growth):
    found = peaks(cs.Corpus(texts_on("ant", 60) + texts_on("bee", 40)), growth=growth)
    assert len(found) == 2
    for peak, size, others in zip(
        sorted(found), (40, 60), (range(60), range(60, 100)), strict=True
    ):
        assert abs(peak.step - size) <= 20 * growth * 2
        assert set(peak.rows) <= set(others)
        assert len(peak.rows) > 0.9 * len(others)


def test_the_papers_outliers_enter_last_and_copies_have_no_peak():
    [peak] = peaks(cs.datasets.make_zipf(5), weighting="tf")
    assert (peak.rows.tolist(), peak.is_last) == ([95, 96, 97, 98, 99], True)
    assert not peaks(np.ones((40, 3)))


@pytest.mark.parametrize("weighting", ["tfidf", "tf"])
def test_the_band_is_that_of_the_other_categories_documents(topics, weighting):
    ants = topics.category("ant")
    search = cs.forward_search(ants, weighting=weighting)
    others = topics.take(id_ for id_ in topics.ids if id_ not in ants.ids)
    strangers = others.vectors(weighting).toarray()
    strangers /= np.linalg.norm(strangers, axis=1, keepdims=True)
    vectors = ants.vectors(weighting)
    expected = []
    for subset, _ in textbook_search(vectors, search.start):
        centroid = vectors[subset].toarray().mean(axis=0)
        cosines = strangers @ centroid / np.linalg.norm(centroid)
        expected.append(np.quantile(1 - cosines, [0.05, 0.5, 1]))
    assert search.band(topics).to_numpy() == pytest.approx(np.array(expected))


def test_a_band_needs_strangers_with_the_same_terms(topics, docs):
    search = cs.forward_search(topics.category("ant"))
    with pytest.raises(ValueError, match="must have the terms"):
        search.band(docs)
    with pytest.raises(ValueError, match="no labelled document beyond"):
        search.band(topics.category("ant"))
