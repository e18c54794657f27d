from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score
from sklearn.model_selection import cross_val_predict

import corpuscope as cs
from benchmarks import labelled, problems
from corpuscope.corpus.corpus import indexed
from corpuscope.corpus.phrases import Phrases
from corpuscope.findings import features
from tests.conftest import need_archive, texts_on

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.fixture(scope="module")
def banking():
    need_archive("labels/banking77/train.csv")
    rows = labelled.banking77("train")
    return rows[rows.true.isin(rows.true.unique()[::5])]


def kinds_of(texts, labels=None, **options):
    report = cs.audit(cs.Corpus(texts, labels, **options), random_state=0)
    return report.issues.kind.tolist()


@pytest.mark.parametrize(
    "texts",
    [
        ["my card is working", "my card is not working"],
        ["where are you from", "who are you"],
        ["order 123", "order 456"],
        ["from euros to dollars", "from dollars to euros"],
        ["nice 👍", "nice 👎", "👍"],
    ],
)
def test_little_differences_count(texts):
    assert kinds_of(texts) == []


def test_case_punctuation_and_a_users_own_stop_words_do_not():
    assert kinds_of(["Where is it?", "where is it", "..."]) == [
        "empty document",
        "near duplicate",
    ]
    reader = cs.Preprocessor(stop_words=["please"])
    assert kinds_of(["not now", "not now please"], preprocessor=reader) == [
        "near duplicate"
    ]


@given(st.lists(st.lists(st.sampled_from(["a", "not", "7", "cards"])), min_size=1))
def test_phrases_count_what_a_loop_would(texts):
    phrases = Phrases([" ".join(own) for own in texts], cs.Preprocessor())
    for counts, items in ((phrases.words(), iter), (phrases.pairs(), pairwise)):
        bags = [Counter(items(own)) for own in texts]
        products = [[sum(a[key] * b[key] for key in a) for b in bags] for a in bags]
        assert (counts @ counts.T).toarray().tolist() == products


def test_the_report_says_what_it_read(topics, docs, embedded, monkeypatch):
    def name(corpus):
        return features.choose_features(indexed(corpus)).name

    assert "Judged by all words, word pairs and pieces" in repr(cs.audit(topics))
    assert name(docs) == "the counted words"
    assert name(embedded) == "the vectors"
    monkeypatch.setattr(features, "_MOST_CUT", 100)
    assert name(topics).startswith("all words and word pairs,")
    monkeypatch.setattr(features, "_MOST_PAIRED", 100)
    assert name(topics) == "all words, since the texts are short"


def test_a_set_of_copies_is_one_finding_that_blames_the_odd_one():
    corpus = cs.Corpus(["stop it"] * 5 + ["go on"], list("aabaaa"))
    [found] = cs.audit(corpus).issues.itertuples()
    assert (found.id, found.kind, found.suggested) == (2, "duplicate", "a")
    assert "The set has 5 documents" in found.reason


def test_a_chain_of_small_changes_is_not_one_set():
    words = " ".join(texts_on("ant", 10)).split()
    texts = [" ".join(words[start : start + 200]) for start in range(0, 150, 5)]
    corpus = cs.Corpus(texts)
    findings = cs.audit(corpus, random_state=0).audit.findings
    rows = [row for finding in findings for row in finding.related]
    assert len(findings) > 1
    assert len(rows) == len(set(rows))


def test_a_clean_set_gets_a_short_report_and_a_merged_intent_its_group(banking):
    labels = banking.true.replace(*banking.true.unique()[[1, -1]])
    report = cs.audit(cs.Corpus(banking.text, labels), random_state=0)
    assert len(report.issues) < len(banking) / 10
    split = report.categories.query("groups > 1").index
    assert banking.true.unique()[-1] in split
    assert len(split) <= 3


def test_errors_by_rules_and_by_a_model_are_ranked_ahead_of_self_confidence():
    need_archive("labels/semeval-mixtral/semeval_train.csv")
    for rows, least in ((labelled.hausa(), 0.6), (labelled.semeval(), 0.78)):
        wrong = rows.given != rows.true
        report = cs.audit(problems.corpus_of(rows.text, rows.given), random_state=0)
        classes = np.unique(rows.given, return_inverse=True)[1]
        vectors = TfidfVectorizer(sublinear_tf=True).fit_transform(rows.text)
        model = LogisticRegression(C=10)
        chances = cross_val_predict(model, vectors, classes, method="predict_proba")
        peer = average_precision_score(wrong, -chances[rows.index, classes])
        assert average_precision_score(wrong, report.scores) > max(peer, least)
