"""The map's layout, names and colours, and its picture in the report."""

from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.datasets import make_blobs
from sklearn.manifold import trustworthiness
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import normalize

import corpuscope as cs
from corpuscope.corpus.corpus import indexed
from corpuscope.figures.name_marks import Names
from corpuscope.figures.palette import NEW_COLOURS
from corpuscope.findings.maps import colour_schemes, layout, neighbour_graph, tsne
from corpuscope.findings.maps.layout import Layout
from corpuscope.findings.maps.regions import regions_of
from tests.conftest import texts_on

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.fixture
def uncached(monkeypatch):
    monkeypatch.setattr(layout, "read_cache", lambda name, keys: [None])
    monkeypatch.setattr(layout, "write_cache", lambda name, entries: None)


def result_of(work):
    try:
        while True:
            next(work)
    except StopIteration as end:
        return end.value


def nearest_to(points, k):
    return NearestNeighbors(n_neighbors=k).fit(points).kneighbors()[1]


def purity(points, labels):
    labels = np.ravel(labels)
    return (labels[nearest_to(points, 5)] == labels[:, None]).mean()


@pytest.mark.parametrize(("most_exact", "recall"), [(10**9, 1), (0, 0.95)])
def test_neighbours_are_scikit_learns(monkeypatch, most_exact, recall):
    monkeypatch.setattr(neighbour_graph, "_MOST_EXACT", most_exact)
    monkeypatch.setattr(neighbour_graph, "_CELL_SIZE", 200)
    units = normalize(make_blobs(1000, 20, centers=30, random_state=0)[0])
    rng = np.random.default_rng(0)
    found = result_of(neighbour_graph.nearest(units, units, 10, rng, are_first=True))
    assert (found == nearest_to(units, 10)).mean() >= recall


def test_neighbours_stay_near(docs):
    points = Layout(indexed(docs), 0).points
    vectors = docs.vectors().toarray()
    assert trustworthiness(vectors, points, n_neighbors=10, metric="cosine") > 0.95
    assert purity(points, docs.labels) > 0.85


def test_a_seed_gives_one_map_however_it_is_refined(topics, monkeypatch, uncached):
    monkeypatch.setattr(layout, "_SAMPLES", (30, 100))
    monkeypatch.setattr(tsne, "FULL", 100)
    at_once, paced, other = (Layout(indexed(topics), seed) for seed in (0, 0, 1))
    assert not paced.is_final
    assert purity(paced.points, topics.labels) > 0.9
    paced.refine(0)
    interrupting = patch.object(tsne, "_descend", side_effect=KeyboardInterrupt)
    with interrupting, pytest.raises(KeyboardInterrupt):
        paced.finish()
    while not paced.is_final:
        paced.refine(0.001)
    at_once.finish()
    other.finish()
    assert (paced.points == at_once.points).all()
    assert (other.points != at_once.points).any()
    assert purity(paced.points, topics.labels) > 0.95


def test_a_finished_map_comes_from_the_cache(topics, monkeypatch):
    first = Layout(indexed(topics), 7).points
    monkeypatch.setattr(tsne, "fit", None)
    assert (Layout(indexed(topics), 7).points == first).all()
    with pytest.raises(TypeError):
        Layout(indexed(topics.take(topics.ids[::-1])), 7)


TEXTS = st.lists(
    st.sampled_from(["", "oil", "oil price", "corn", "wheat"]), min_size=1, max_size=9
)


@settings(max_examples=10)
@given(TEXTS, st.none() | TEXTS)
def test_every_document_of_any_corpus_has_a_place(texts, earlier):
    corpus = indexed(cs.Corpus(texts))
    found = Layout(corpus, 0, earlier and indexed(cs.Corpus(earlier)))
    assert np.isfinite(found.points).all()
    assert found.is_apart[: len(texts)][[not text for text in texts]].all()
    assert (found.points[found.is_apart, 1] < 0).all()
    regions = regions_of(found)
    assert regions.codes.max() < len(regions.titles)
    assert len(colour_schemes.by_category(corpus, {}, found).codes) == len(texts)


def test_a_batch_leaves_the_old_map_and_its_new_topic_stands_out(topics):
    batch = cs.Corpus(texts_on("eel", 15) + texts_on("bee", 8, seed=1))
    placed = Layout(indexed(batch), 0, indexed(topics))
    assert (placed.points[23:] == Layout(indexed(topics), 0).points).all()
    assert placed.is_novel[:23].tolist() == [True] * 15 + [False] * 8
    nearest = nearest_to(placed.points, 3)
    assert (nearest[:15] < 15).mean() > 0.9
    is_bee = np.r_[[False] * 15, [True] * 8, np.ravel(topics.labels) == "bee"]
    assert is_bee[nearest[15:23]].all()
    assert regions_of(placed).names[0].text.startswith("new: eel")


def test_names_are_their_regions_words_and_get_finer(docs):
    found = Layout(indexed(docs), 0)
    names = Names(regions_of(found).names, 100)
    whole = [name for name, *_ in names.placed([0, 100, 0, 100], 700, 500)]
    [sparse] = [name for name in whole if "sparse" in name.text]
    beside = np.hypot(*(found.points - [sparse.x, sparse.y]).T).argsort()[:10]
    assert np.mean(["sparse" in docs.texts[row].lower() for row in beside]) > 0.5
    quarter = [name for name, *_ in names.placed([25, 75, 25, 75], 700, 500)]
    assert len(quarter) > 5
    assert not set(quarter) & set(whole)


def test_many_categories_differ_from_their_neighbours_and_are_named():
    vectors, labels = make_blobs(600, 10, centers=30, random_state=0)
    corpus = indexed(cs.Corpus.from_matrix(vectors, labels, kind="vectors"))
    found = Layout(corpus, 0)
    scheme = colour_schemes.by_category(corpus, {}, found)
    centres = [found.points[scheme.codes == code].mean(axis=0) for code in range(30)]
    colours = np.array([value.colour for value in scheme.values[:30]])
    assert (colours[nearest_to(centres, 1)[:, 0]] != colours).all()
    assert {name.text for name in scheme.names} == set(corpus.categories)

    moved = dict.fromkeys(np.flatnonzero(labels == 0).tolist(), ("new",))
    after = colour_schemes.by_category(corpus, moved, found)
    assert after.values[:30] == scheme.values[:30]
    assert after.values[30].colour not in colours


def test_the_report_has_the_map_and_a_batchs_has_its_new_topic(topics, tmp_path):
    cs.audit(topics, random_state=0).write(tmp_path / "all.html")
    figure = (tmp_path / "all.html").read_text().split("A map of the documents")[1]
    assert 110 < figure.split("</svg>")[0].count("h0") <= len(topics)
    batch = cs.Corpus(texts_on("eel", 15), ["bee"] * 15)
    cs.check(batch, against=topics).report.write(tmp_path / "new.html")
    page = (tmp_path / "new.html").read_text()
    assert "new: eel" in page
    assert "on the map of 120 trusted documents" in page


def test_the_report_colours_by_the_reviewed_labels(topics, tmp_path):
    review = cs.Review(topics)
    review.decisions.relabel(topics.ids[1:9], "<new>")
    review.decisions.drop(topics.ids[9])
    review.write_report(tmp_path / "page.html")
    caption = (tmp_path / "page.html").read_text().split("<figcaption>")[1]
    assert f'{NEW_COLOURS[0]}">●</span> <bdi>&lt;new&gt;' in caption
    assert "dropped" in caption.split("</figcaption>")[0]
