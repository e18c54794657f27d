import numpy as np
from numpy.testing import assert_allclose
from scipy import stats

import corpuscope as cs
from tests.conftest import texts_on


def test_a_profile_holds_the_g_test_of_each_overused_term():
    counts = np.array([[8, 3, 1], [2, 1, 9], [1, 1, 4]])
    model = cs.ProfileClassifier().fit(counts, ["a", "b", "b"])
    tables = ([[8, 4], [3, 15]], [[3, 9], [2, 16]])
    g = [
        stats.chi2_contingency(t, correction=False, lambda_="log-likelihood").statistic
        for t in tables
    ]
    assert_allclose(
        model.profiles_[0].toarray()[0], np.append(g, 0) / np.linalg.norm(g)
    )


def test_a_committee_has_a_member_for_each_group():
    corpus = cs.Corpus(texts_on("ant", 50) + texts_on("bee", 25) + texts_on("cod", 30))
    labels = ["insects"] * 75 + ["fish"] * 30
    committee = cs.CommitteeClassifier(random_state=0).fit(corpus.counts, labels)
    assert committee.profile_classes_.tolist() == ["fish", "insects", "insects"]
    bees = corpus.counts[50:75]
    single = cs.ProfileClassifier().fit(corpus.counts, labels)
    assert (committee.decision_function(bees) > single.decision_function(bees)).all()


def test_dropping_outliers_keeps_their_words_out_of_the_profile():
    corpus = cs.Corpus([*texts_on("ant", 40), "zebra " * 30, *texts_on("cod", 40)])
    zebra, labels = corpus.vocabulary.index("zebra"), [0] * 41 + [1] * 40
    weights = [
        cs.ProfileClassifier(drop_outliers=drop)
        .fit(corpus.counts, labels)
        .profiles_[0, zebra]
        for drop in (False, True)
    ]
    assert weights[0] > 0 == weights[1]


def test_a_matrix_target_gets_the_top_ranked_categories(topics):
    model = cs.ProfileClassifier(n_labels=1).fit(
        topics.counts, topics.indicator.toarray()
    )
    assert (
        model.predict(topics.counts).tolist()
        == np.eye(3)[np.arange(120) // 40].tolist()
    )
