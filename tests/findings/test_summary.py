"""The tables on the whole collection, against pandas, SciPy and scikit-learn."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest, fisher_exact
from sklearn.metrics import confusion_matrix
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.svm import LinearSVC

import corpuscope as cs
from corpuscope.findings.confusions import MOST_PICTURED, _arranged
from corpuscope.findings.error_rates import _intervals, chances_of, standing_out
from tests.conftest import texts_on

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def margins_of(report):
    """Return documents by categories; a category that was not tried has no chance."""
    corpus, margins = report.audit.corpus, report.audit.evidence.margins
    table = np.full(corpus.indicator.shape, -np.inf)
    table[margins.row, margins.category] = margins.plain
    return pd.DataFrame(table, columns=corpus.categories)


def counts_of(confusions):
    return confusions.set_index(["label", "other"])["count"].to_dict()


def off_diagonal(given, predicted):
    names = sorted(set(given))
    matrix = confusion_matrix(given, predicted, labels=names)
    np.fill_diagonal(matrix, 0)
    return {(names[a], names[b]): matrix[a, b] for a, b in np.argwhere(matrix)}


def test_confusions_are_scikit_learns_matrix_of_the_out_of_fold_picks(docs):
    report = cs.audit(docs, random_state=0)
    given = pd.Series([own[0] for own in docs.labels])
    found = report.confusions
    assert list(found) == ["label", "other", "count", "share"]
    assert counts_of(found) == off_diagonal(given, margins_of(report).idxmax(axis=1))
    sizes = found.label.map(given.value_counts())
    assert found.share.tolist() == pytest.approx((found["count"] / sizes).tolist())
    assert found["count"].is_monotonic_decreasing


def test_an_independent_classifier_finds_the_same_pairs(shop, shop_report):
    labelled = shop.take(range(312))
    given = [own[0] for own in labelled.labels]
    folds = StratifiedKFold(shuffle=True, random_state=0)
    picks = cross_val_predict(LinearSVC(), labelled.vectors(), given, cv=folds)
    theirs, ours = off_diagonal(given, picks), counts_of(shop_report.confusions)
    assert {pair for pair in theirs if theirs[pair] > 5} == {
        pair for pair in ours if ours[pair] > 5
    }
    assert ours["ant", "cod"] == pytest.approx(theirs["ant", "cod"], abs=1)


def test_of_several_labels_only_a_rejected_one_is_confused(reuters):
    corpus = reuters.take(reuters.ids[:1500])
    report = cs.audit(corpus, random_state=0)
    expected = {}
    for own, (_, row) in zip(corpus.labels, margins_of(report).iterrows(), strict=True):
        rivals = row.drop(list(own))
        for label in own:
            lost = -np.inf < row[label] < rivals.max()
            if lost and (len(own) == 1 or row[label] < 0 < rivals.max()):
                pair = label, rivals.idxmax()
                expected[pair] = expected.get(pair, 0) + 1
    assert counts_of(report.confusions) == expected
    assert len(expected) > 10


def test_a_merge_is_suggested_for_one_topic_under_two_names_alone(shop_report, topics):
    assert shop_report.regroupings[["action", "labels"]].to_numpy().tolist() == [
        ["merge", ("bee", "wasp")]
    ]
    assert cs.audit(topics, random_state=0).regroupings.empty


def test_a_split_is_suggested_for_two_topics_under_one_name():
    sizes = {"ant": 40, "bee": 40, "cod": 40, "elk": 40, "owl": 20}
    texts = [text for name, n in sizes.items() for text in texts_on(name, n)]
    labels = np.repeat(["ant", "bee", "cod", "elk", "elk"], list(sizes.values()))
    # Categories are akin through these words, which the owls lack.
    texts[:160] = [f"{text} alpha beta gamma delta" for text in texts[:160]]
    [row] = cs.audit(cs.Corpus(texts, labels), random_state=0).regroupings.itertuples()
    assert (row.action, row.labels, row.ids) == ("split", ("elk",), (*range(160, 180),))


@pytest.mark.parametrize("column", ["annotator", "day"])
def test_suspects_by_a_column_are_as_pandas_counts_them(
    shop_frame, shop_report, column
):
    issues = shop_report.issues
    accused = issues.id[issues.kind.isin(["wrong label", "mislabelled batch"])]
    frame = shop_frame.assign(day=shop_frame.day.dt.strftime("%Y-%m"))
    frame = frame.assign(suspect=frame.index.isin(accused)).dropna(subset="label")
    expected = frame.groupby(column).suspect.agg(["size", "sum", "mean"])
    found = shop_report.by(column.upper())
    assert list(found) == ["size", "suspects", "share", "low", "high"]
    assert found.index.name == column
    for value, (size, n, share) in expected.iterrows():
        ends = binomtest(int(n), int(size)).proportion_ci(method="wilson")
        assert found.loc[value].tolist() == pytest.approx([size, n, share, *ends], 1e-6)
    assert found.index[0] == {"annotator": "di", "day": "2025-01"}[column]


def test_an_unknown_column_is_named(shop_report):
    with pytest.raises(ValueError, match="Did you mean 'annotator'"):
        shop_report.by("anotator")


def test_a_small_group_is_not_blamed_by_chance():
    table = pd.DataFrame({"size": [1000, 1000, 4, 200], "suspects": [50, 50, 1, 40]})
    assert standing_out(chances_of(table)).tolist() == [3]
    assert fisher_exact([[40, 160], [101, 1903]], "greater").pvalue < 0.05 / 4
    rng = np.random.default_rng(0)
    sizes = rng.integers(3, 300, 40)
    fair = (
        pd.DataFrame({"size": sizes, "suspects": rng.binomial(sizes, 0.05)})
        for _ in range(200)
    )
    assert np.mean([len(standing_out(chances_of(table))) > 0 for table in fair]) <= 0.05


@given(st.integers(1, 10**6), st.floats(0, 1))
def test_an_interval_holds_its_share(size, share):
    hits = round(size * share)
    [low], [high] = _intervals(np.array([hits]), np.array([size]))
    assert 0 <= low <= hits / size <= high + 1e-12
    assert high <= 1
    # Wilson's ends are the shares from which the count lies 1.96 deviations away.
    for end in (low, high):
        expected = 1.959964**2 * size * end * (1 - end)
        assert (hits - size * end) ** 2 == pytest.approx(expected, rel=1e-5, abs=1e-6)


@given(st.permutations(range(9)))
def test_related_categories_form_blocks_in_whatever_order_they_come(order):
    family = np.array(order) // 3
    ties = np.where(family[:, None] == family, 0.2, 0.001) * ~np.eye(9, dtype=bool)
    arranged, blocks = _arranged(ties)
    assert blocks == [(0, 3), (3, 6), (6, 9)]
    assert [len(set(family[arranged[a:b]])) for a, b in blocks] == [1, 1, 1]


def test_the_picture_of_many_categories_holds_the_worst_pairs():
    rng = np.random.default_rng(0)
    vectors = np.repeat(rng.normal(size=(60, 30)), 20, axis=0)
    vectors += rng.normal(scale=0.3, size=vectors.shape)
    report = cs.audit(
        cs.Corpus.from_matrix(vectors, np.arange(1200) // 10), random_state=0
    )
    square, worst = report.summary.confusions.matrix, report.confusions.iloc[0]
    assert len(square.names) == MOST_PICTURED
    cell = square.names.index(worst.label), square.names.index(worst.other)
    assert square.counts[cell] == worst["count"]
    assert abs(cell[0] - cell[1]) == 1


def test_a_merge_buys_what_its_preview_says(shop, shop_report):
    review = cs.Review(shop, shop_report)
    preview = review.preview_merge("BEE", "wasp")
    n_before = review.confusions["count"].sum()
    n_suspects = review.queue.summary.is_suspect.sum()
    assert not review.decisions.store.ledger.steps
    assert preview.describe() in review.regroupings.reason[0]
    review.decisions.merge(["bee", "wasp"], into="bee")
    n_after = review.confusions["count"].sum()
    assert preview.mixups == n_before - n_after > 40
    assert preview.suspects == n_suspects - review.queue.summary.is_suspect.sum()
    assert (preview.before, preview.after) == (1 - n_before / 312, 1 - n_after / 312)
    assert preview.share == preview.mixups / 120
    assert "buy nothing" in review.preview_merge("bee", "elk").describe()
    with pytest.raises(ValueError, match="twice"):
        review.preview_merge("bee", "Bee")
