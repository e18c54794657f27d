import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

import corpuscope as cs
from benchmarks import labelled, problems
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
