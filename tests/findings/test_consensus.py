"""The consensus, the annotators and their agreement."""

import pickle
import re
from itertools import product

import krippendorff
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score

import corpuscope as cs
from benchmarks import labelled
from corpuscope.corpus.votes import Votes
from corpuscope.findings import agreement
from corpuscope.findings.agreement import Agreement
from tests.conftest import corpus_of_votes, need_archive, texts_on

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def votes_of(triples, n_labels=3):
    """Return the votes in some triples of a document, an annotator and a label."""
    document, annotator, label = np.array(sorted(triples), dtype=int).reshape(-1, 3).T
    names = tuple("abcdef"), tuple(map(str, range(n_labels)))
    return Votes(document.max(initial=0) + 1, *names, document, annotator, label)


def agreement_of(table):
    """Return the agreement in an array of annotators by texts, with NaN for no vote."""
    filled = np.argwhere(~np.isnan(table))
    return Agreement.of(
        votes_of([(text, who, table[who, text]) for who, text in filled])
    )


def their_alpha(table):
    if len(np.unique((met := table[:, (~np.isnan(table)).sum(0) > 1])[met >= 0])) < 2:
        return np.nan
    return krippendorff.alpha(table, level_of_measurement="nominal")


CELLS = st.sampled_from([0, 1, 2, np.nan])


@given(st.lists(st.tuples(CELLS, CELLS, CELLS, CELLS), min_size=1, max_size=12))
def test_alpha_and_kappa_are_those_of_other_libraries(texts):
    table = np.array(texts, dtype=float).T
    ours = agreement_of(table)
    assert ours.value == pytest.approx(their_alpha(table), nan_ok=True)
    assert np.isnan(ours.value) or ours.low <= ours.value <= ours.high <= 1 + 1e-9
    for label, alpha in ours.by_category.alpha.items():
        binary = np.where(np.isnan(table), np.nan, table == int(label))
        assert alpha == pytest.approx(their_alpha(binary), nan_ok=True)
    has_vote = (~np.isnan(table)).astype(int)
    assert len(ours.by_pair) == np.count_nonzero(np.triu(has_vote @ has_vote.T, 1))
    for pair in ours.by_pair.itertuples():
        both = table[["abcd".index(pair.first), "abcd".index(pair.second)]]
        both = both[:, ~np.isnan(both).any(axis=0)]
        assert (pair.texts, pair.agree) == (both.shape[1], np.equal(*both).mean())
        assert pair.alpha == pytest.approx(their_alpha(both), nan_ok=True)
        kappa = cohen_kappa_score(*both) if np.ptp(both) else np.nan
        assert pair.kappa == pytest.approx(kappa, nan_ok=True)


def test_a_repeated_vote_is_no_agreement():
    once = [(0, 0, 0), (0, 1, 1), (1, 0, 1), (1, 1, 1), (2, 0, 0), (2, 1, 0), (3, 0, 2)]
    repeated = Agreement.of(votes_of([*once, (0, 0, 0), (3, 0, 2), (3, 0, 1)]))
    assert repeated.value == pytest.approx(Agreement.of(votes_of(once)).value)
    assert repeated.texts == 3
    # By hand: 1 of 6 ballots differs from its other one, and 17.5 of 30 pairs do.
    torn = Agreement.of(votes_of([*once, (0, 0, 1)]))
    assert torn.value == pytest.approx(1 - (1 / 6) / (17.5 / 30))


@pytest.mark.parametrize(("n_texts", "care"), [(40, 0.95), (40, 0.5), (300, 0.8)])
def test_alphas_interval_covers_the_true_one(n_texts, care):
    rng = np.random.default_rng(0)
    found = []
    for _ in range(150):
        true, *guesses = rng.choice(3, (4, n_texts), p=[0.6, 0.3, 0.1])
        table = np.where(rng.random((3, n_texts)) < care, true, guesses)
        found.append(
            agreement_of(np.where(rng.random(table.shape) < 0.2, np.nan, table))
        )
    assert 0.91 <= np.mean([own.low <= care**2 <= own.high for own in found]) < 0.995


def test_of_too_many_pairs_only_the_busiest_are_compared(monkeypatch):
    monkeypatch.setattr(agreement, "_MOST_MEETINGS", 50)
    triples = [
        (t, who, t % 2) for t, who in product(range(20), range(4)) if t >= 4 * who
    ]
    with pytest.warns(UserWarning, match="only the 2 busiest of 4"):
        pairs = Agreement.of(votes_of(triples)).by_pair
    assert pairs[["first", "second", "texts"]].to_numpy().tolist() == [["a", "b", 16]]


def n_wrong(labels, crowd):
    return (np.ravel(labels) != crowd.groupby("id", sort=False).true.first()).sum()


def test_the_consensus_beats_the_majority(crowd, crowd_corpus, crowd_report):
    consensus = crowd_report.consensus
    assert list(consensus) == ["label", "confidence", "votes", "agreement"]
    assert n_wrong(consensus.label, crowd) < n_wrong(crowd_corpus.labels, crowd) / 2
    agrees = (crowd.label == crowd.id.map(consensus.label)).groupby(crowd.id).mean()
    assert consensus.agreement.to_dict() == agrees.to_dict()
    assert crowd_report.scores.corr(consensus.confidence, "spearman") < -0.999
    doubtful = crowd_report.issues.query("kind == 'doubtful consensus'")
    assert set(doubtful.id) == set(consensus.query("confidence < 0.75").index)
    assert "wrong label" not in set(crowd_report.issues.kind)


def test_the_consensus_takes_no_seed(crowd, crowd_report):
    again = pickle.loads(pickle.dumps(cs.audit(corpus_of_votes(crowd), random_state=5)))
    pd.testing.assert_frame_equal(again.consensus, crowd_report.consensus)
    pd.testing.assert_frame_equal(again.annotators, crowd_report.annotators)


def test_a_text_with_one_vote_profits_from_the_others(crowd):
    """The guesser's sole vote gives way to the text, and a careful one is trusted."""
    sole = {"t1": ("di", "cod"), "t0": ("ann", "cod"), "t3": ("di", "cod")}
    rows = crowd.drop_duplicates("id").set_index("id").loc[list(sole)]
    rows[["annotator", "label"]] = list(sole.values())
    rows = pd.concat([crowd[~crowd.id.isin(sole)], rows.reset_index()])
    consensus = cs.audit(corpus_of_votes(rows)).consensus
    assert consensus.label[["t1", "t0"]].tolist() == ["ant", "cod"]
    assert consensus.confidence["t3"] < 0.75 < consensus.confidence["t0"]


def test_texts_that_say_nothing_hardly_overrule_sole_votes():
    rng = np.random.default_rng(0)
    labels = rng.choice(["x", "y", "z"], 300, p=[0.7, 0.2, 0.1])
    columns = {"annotator": rng.choice(["ann", "bo"], 300), "label": labels}
    rows = pd.DataFrame(columns | {"text": texts_on("fog", 300)})
    assert (cs.audit(corpus_of_votes(rows)).consensus.label != labels).mean() < 0.02


def test_a_users_model_has_a_say(crowd, crowd_corpus, crowd_report):
    true = pd.get_dummies(crowd.groupby("id").true.first()) * 0.97 + 0.01
    report = cs.audit(crowd_corpus, probabilities=true)
    assert n_wrong(report.consensus.label, crowd) == 0
    assert n_wrong(crowd_report.consensus.label, crowd) > 0
    exported = cs.Review(crowd_corpus, report).decisions.corrected()
    assert n_wrong(exported.labels, crowd) == 0


def test_annotators_are_ranked_and_their_habits_named(crowd, crowd_report):
    table = crowd_report.annotators
    true = (crowd.label == crowd.true).groupby(crowd.annotator).mean().sort_values()
    assert list(table.index) == list(true.index)
    assert ((table.low <= true) & (true <= table.high)).all()
    assert (table.high - table.low).max() < 0.2
    assert table.habit["cy"] == "takes 'bee' for 'ant' in half of all cases"
    assert table.habit["ann"] == ""
    assert table.self_agreement.isna().all()
    assert "The weakest annotator seems to be 'di'" in repr(crowd_report)


def test_agreement_with_oneself(crowd):
    again = crowd.query("annotator == 'bo'").head(8)
    again = again.assign(label=[*again.label[:6], "owl", "owl"])
    table = cs.audit(corpus_of_votes(pd.concat([crowd, again]))).annotators
    assert table.self_agreement.dropna().to_dict() == {"bo": 0.75}
    assert table.votes["bo"] == 188


@pytest.mark.parametrize(
    "cells",
    [["x", "x"], ["x", None], ["x", "y"]],
    ids=["one label", "one annotator", "no agreement"],
)
@pytest.mark.parametrize("text", ["Oil prices rose", ""])
def test_the_least_votes_give_a_report(cells, text, tmp_path):
    rows = pd.DataFrame([[text, *cells]] * 2, columns=["text", "ann", "bo"])
    report = cs.audit(cs.Corpus.from_frame(rows, text="text", votes=["ann", "bo"]))
    assert report.consensus.label.tolist() == ["x", "x"]
    assert np.isnan(report.agreement.value) == (cells[1] != "y")
    report.write(tmp_path / "page.html")
    assert not re.search(r"\bnan\b", (tmp_path / "page.html").read_text())


def test_the_page_has_the_votes_as_text(crowd, tmp_path):
    rows = crowd.replace({"di": "<i>di", "bee": "<b>bee"})
    cs.audit(corpus_of_votes(rows)).write(tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text()
    assert "<i>di" not in page
    assert "<b>bee" not in page
    for words in (
        "&lt;i&gt;di",
        "in half of all cases",
        "Pair",
        "The least sure texts",
    ):
        assert words in page


def test_a_corpus_without_votes_names_the_options(shop_report):
    with pytest.raises(ValueError, match=r"annotator=.*votes="):
        _ = shop_report.consensus


def test_on_real_votes_it_beats_the_majority_and_knows_how_sure_it_is():
    need_archive("votes/party.zip")
    votes = labelled.party_votes()
    corpus = corpus_of_votes(votes)
    consensus = cs.audit(corpus).consensus
    wrong = n_wrong(consensus.label, votes)
    assert wrong < n_wrong(corpus.labels, votes)
    assert consensus.confidence.mean() == pytest.approx(1 - wrong / 500, abs=0.06)
