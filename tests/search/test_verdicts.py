import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score, roc_auc_score
from sklearn.neighbors import NearestNeighbors

import corpuscope as cs
from benchmarks import labelled, problems
from corpuscope.utils.progress import watched
from tests.conftest import need_archive, texts_on, word


@pytest.mark.parametrize("weighting", ["tf", "tfidf"])
def test_shuffled_units_rank_first_and_are_flagged(weighting):
    found = cs.find_outliers(cs.datasets.make_zipf(5), weighting=weighting)
    assert set(found.score.nlargest(5).index) == {95, 96, 97, 98, 99}
    assert found.outlier[95:].all()
    assert found.outlier[:95].sum() <= 4


def test_flags_on_clean_data_come_at_about_the_stated_rate():
    found = cs.find_outliers(
        cs.Corpus(texts_on("ant", 1500)), alpha=0.05, random_state=0
    )
    assert 0.03 < found.outlier.mean() < 0.09


def flagged(corpus):
    """Return the mean shares of clean documents and of strangers that are flagged."""
    topics = problems.pool(corpus)
    shares = []
    for seed in range(20):
        texts, truth = problems.strangers(topics, np.random.default_rng(seed), False)
        found = cs.find_outliers(problems.corpus_of(texts), random_state=0)
        shares.append(found.outlier.groupby(truth).mean())
    return np.mean(shares, axis=0)


def test_alpha_holds_on_reuters_and_strangers_are_caught():
    need_archive("reuters21578.tar.gz")
    clean, caught = flagged(cs.datasets.fetch_reuters(top=None))
    assert clean <= 0.02
    assert caught >= 0.3


def test_alpha_holds_on_short_news():
    need_archive("labels/noisy-ag-news/samples10000valMed.csv")
    news = labelled.ag_news()
    assert flagged(problems.corpus_of(news.text, news.true))[0] <= 0.02


def test_alpha_holds_on_raw_counts():
    corpora = (cs.datasets.make_zipf(0, random_state=seed) for seed in range(5))
    assert all(
        cs.find_outliers(c, weighting="tf").outlier.mean() <= 0.02 for c in corpora
    )


@pytest.mark.parametrize("pull", [0.1, 0.3, 1])
def test_alpha_holds_on_embeddings_of_loose_and_tight_topics(pull):
    vectors = np.random.default_rng(0).normal(pull, 1, (1000, 384))
    assert cs.find_outliers(vectors, random_state=0).outlier.mean() <= 0.02


def test_counts_are_flagged_alike_as_a_dense_and_a_sparse_matrix(docs):
    vectors = docs.category("linalg").vectors()
    sparse, dense = (
        cs.find_outliers(m, alpha=0.1) for m in (vectors, vectors.toarray())
    )
    assert sparse.outlier.any()
    assert sparse.outlier.equals(dense.outlier)


@pytest.mark.parametrize("odd", ["zebra", "zebra lion tiger puma gnu"])
def test_a_text_that_shares_no_word_is_flagged_among_several_groups(odd):
    corpus = cs.Corpus([*texts_on("ant", 25), *texts_on("bee", 25), odd])
    assert cs.find_outliers(corpus, random_state=0).outlier[50]


def test_sharing_no_word_is_no_reason_where_most_words_are_used_once():
    rng = np.random.default_rng(0)
    texts = [f"{word('ant', i)} {word('bee', rng.integers(300))}" for i in range(200)]
    assert cs.find_outliers(cs.Corpus(texts), random_state=0).outlier.mean() <= 0.02


def test_strangers_cannot_mask_each_other():
    found = cs.find_outliers(cs.Corpus(texts_on("ant", 80) + texts_on("bee", 20)))
    assert set(found.score.nlargest(20).index) == set(range(80, 100))


@pytest.mark.parametrize("weighting", ["tf", "tfidf"])
@pytest.mark.parametrize("shuffled", [0, 5])
def test_a_homogeneous_set_is_one_group(shuffled, weighting):
    assert set(
        cs.find_groups(
            cs.datasets.make_zipf(shuffled), weighting=weighting, random_state=0
        )
    ) == {0}


@pytest.mark.parametrize("shape", [(14, 3), (200, 2), (200, 50)])
def test_one_cloud_or_many_copies_are_one_group(shape):
    assert set(
        cs.find_groups(np.random.default_rng(0).normal(8, 1, shape), random_state=0)
    ) == {0}
    assert set(cs.find_groups(np.ones(shape), random_state=0)) == {0}
    assert not cs.find_outliers(np.ones(shape)).outlier.any()


@pytest.mark.parametrize("sizes", [(12, 8, 6), (60, 40), (400, 200, 100, 60)])
def test_groups_are_found_numbered_by_size_and_described(sizes):
    names = ["ant", "bee", "cod", "dog"][: len(sizes)]
    corpus = cs.Corpus(
        [
            text
            for name, size in zip(names, sizes, strict=True)
            for text in texts_on(name, size)
        ]
    )
    groups = cs.find_groups(corpus, random_state=0)
    assert groups.tolist() == np.repeat(range(len(sizes)), sizes).tolist()
    for name, row in zip(
        names, cs.describe_groups(corpus, groups).itertuples(), strict=True
    ):
        assert all(term.startswith(name) for term in row.terms)
        assert set(groups[list(row.typical)]) == {row.Index}


@pytest.mark.parametrize("n", [12, 20, 30])
def test_chance_seldom_splits_a_small_set(n):
    splits = [
        cs.find_groups(cs.Corpus(texts_on("ant", n, seed)), random_state=0).any()
        for seed in range(20)
    ]
    assert sum(splits) <= 2


def test_verdicts_work_on_embeddings(embedded):
    assert (
        adjusted_rand_score(
            np.arange(120) // 40, cs.find_groups(embedded, random_state=0)
        )
        == 1
    )
    assert cs.find_outliers(embedded.category("cod")).score.idxmax() == 0


def test_empty_documents_are_outliers_in_no_group():
    with pytest.warns(UserWarning, match="empty"):
        corpus = cs.Corpus([None, *texts_on("ant", 20)])
    assert cs.find_outliers(corpus).loc[0].tolist() == [1, True]
    assert cs.find_groups(corpus, random_state=0).tolist() == [-1] + [0] * 20


def test_envelopes_hold_a_homogeneous_set_and_not_its_outliers():
    for shuffled in (0, 5):
        corpus = cs.datasets.make_zipf(shuffled)
        bounds = cs.envelopes(corpus, weighting="tf", random_state=0)
        curve = cs.forward_search(corpus, weighting="tf").min_dissimilarity
        above = curve > bounds[0.99]
        assert (
            above.iloc[-5:].all()
            if shuffled
            else (above | (curve < bounds[0.01])).mean() < 0.15
        )


def test_the_score_is_the_one_that_the_manual_defines():
    vectors = cs.Corpus(texts_on("ant", 27) + texts_on("bee", 3)).vectors().toarray()
    core = cs.forward_search(vectors).subset(18)
    expected = []
    for row, vector in enumerate(vectors):
        others = [member for member in core if member != row]
        near = np.sort(np.delete(vectors @ vector, row))[-10:].mean()
        near_core = np.sort(vectors[others] @ vector)[-5:].mean()
        users = (vectors[others] > 0).sum(axis=0)
        familiar = np.sqrt(vector**2 @ np.log1p(users) / np.log1p(18))
        expected.append(1 - np.cbrt(near * near_core * familiar))
    padded = np.pad(vectors, [(0, 0), (0, 500)])  # Columns of zeros change nothing.
    assert cs.find_outliers(padded).score.tolist() == pytest.approx(expected)


@pytest.mark.parametrize("clustered", [False, True])
def test_strangers_in_a_category_rank_no_worse_than_by_neighbours(docs, clustered):
    topics = problems.pool(docs, least=60)
    id_of = dict(zip(docs.texts, docs.ids, strict=True))
    areas = []
    for seed in range(20):
        rng = np.random.default_rng(seed)
        texts, truth = problems.strangers(topics, rng, clustered, 70)
        ours = cs.find_outliers(docs.take(id_of[text] for text in texts)).score
        near = NearestNeighbors(n_neighbors=10, metric="cosine")
        distances, _ = near.fit(problems.peer_vectors(texts)).kneighbors()
        areas.append([roc_auc_score(truth, s) for s in (ours, distances.mean(axis=1))])
    ours, peer = np.mean(areas, axis=0)
    assert ours >= peer + (0.15 if clustered else -0.01)  # One standard error.


def test_texts_of_one_word_have_no_pairs_and_are_scored():
    found = cs.find_outliers(cs.Corpus([*["ant"] * 9, "zebra"]))
    assert found.score.idxmax() == 9


def test_groups_do_not_depend_on_the_seed_and_unstable_ones_are_left_out():
    need_archive("eurlex-triples.zip")
    acts = cs.datasets.fetch_eurlex().category("approximation of laws")
    first, second = (cs.find_groups(acts, random_state=seed) for seed in (1, 2))
    assert first.equals(second)
    assert min(first.attrs["stability"]) >= 0.75
    shaky = cs.find_groups(acts, min_stability=0)
    assert min(shaky.attrs["stability"]) < 0.75


def test_a_document_between_two_groups_has_a_weak_membership():
    rng = np.random.default_rng(0)
    ends = np.repeat(np.eye(8)[:2], 30, axis=0) + rng.normal(0, 0.1, (60, 8))
    middle = sum(
        own / np.linalg.norm(own) for own in ends.reshape(2, 30, 8).mean(axis=1)
    )
    found = cs.find_groups(np.vstack([ends, middle, np.zeros(8)]), as_frame=True)
    assert (found.membership[:60] == 1).all()
    assert 0 < found.membership[60] < 0.9
    assert found.stability[:61].between(0.95, 1).all()
    assert found.group[61] == -1
    assert found.loc[61, ["stability", "membership"]].isna().all()


@pytest.mark.parametrize("n_groups", [1, 2, 3, 5])
def test_the_number_of_groups_can_be_set_and_invented_ones_are_unstable(n_groups):
    corpus = cs.Corpus(texts_on("ant", 30) + texts_on("bee", 20) + texts_on("cod", 15))
    table = cs.describe_groups(corpus, cs.find_groups(corpus, n_groups=n_groups))
    assert len(table) == n_groups
    if n_groups == 3:
        assert table[["size", "stability"]].T.to_numpy().tolist() == [
            [30, 20, 15],
            [1, 1, 1],
        ]
    assert n_groups <= 3 or table.stability.min() < 0.75


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"n_groups": 9}, "do not fall into 9 groups"),
        ({"n_groups": 0}, "n_groups"),
        ({"min_stability": 75}, "from 0 to 1"),
    ],
)
def test_impossible_groups_are_refused(options, message):
    with pytest.raises(ValueError, match=message):
        cs.find_groups(cs.Corpus(texts_on("ant", 14)), **options)


def test_a_grouping_that_rests_in_the_background_holds_no_other_up():
    corpus = cs.Corpus(texts_on("ant", 12) + texts_on("bee", 12))
    resting, done = threading.Event(), threading.Event()

    def rest(stage):
        if stage.description == "Testing the groups":
            resting.set()
            done.wait(20)

    def group():
        with watched(rest):
            cs.find_groups(corpus)

    with ThreadPoolExecutor(2) as pool:
        pool.submit(group)
        resting.wait(20)
        try:
            assert pool.submit(cs.find_groups, corpus).result(10).max() == 1
        finally:
            done.set()
