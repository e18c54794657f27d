"""A rare label that is spelled almost like a common one."""

import pytest

import corpuscope as cs
from corpuscope.corpus.corpus import as_corpus
from tests.conftest import texts_on

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def audited(rare, common, size=7, topic="ant"):
    texts = texts_on(topic, size, 1) + texts_on("ant", 40) + texts_on("bee", 40)
    labels = [rare] * size + [common] * 40 + ["other"] * 40
    return cs.audit(cs.Corpus(texts, labels), random_state=0)


def misspelt(report):
    return report.issues.query("kind == 'misspelt label'")


@pytest.mark.parametrize(
    ("rare", "common", "size"),
    [
        ("pin-blocked", "pin_blocked", 7),
        ("Pin Blocked", "pin_blocked", 30),
        ("pinblocked", "pin_blocked", 1),
        ("pin_bloked", "pin_blocked", 12),
        ("biling", "billing", 1),
        ("bgu", "bug", 2),
        ("sports", "sport", 5),
        ("postiv", "positive", 3),
        ("qualite", "qualité", 3),
    ],
)
def test_a_slip_is_one_finding_a_document_and_one_merge(rare, common, size):
    report = audited(rare, common, size)
    found = report.issues.query("label == @rare and suggested == @common")
    assert found["id"].tolist() == list(range(size))
    assert set(found["kind"]) == {"misspelt label"}
    assert report.scores[:size].min() >= 0.9
    merges = report.regroupings.query("action == 'merge'")
    assert merges["labels"].tolist() == [(common, rare)]


@pytest.mark.parametrize(
    ("rare", "common"),
    [
        ("level 1", "level 2"),
        ("1.1", "11"),
        ("-1", "1"),
        ("type a", "type b"),
        ("cpi", "ipi"),
        ("C++", "C#"),
        ("sun-oil", "soy-oil"),
        ("turn off", "turn on"),
        ("import", "export"),
        ("invalid", "valid"),
    ],
)
def test_names_that_differ_on_purpose_are_left_alone(rare, common):
    assert misspelt(audited(rare, common)).empty


def test_a_near_name_with_a_topic_of_its_own_is_left_alone():
    assert misspelt(audited("Austria", "Australia", topic="cod")).empty
    assert len(misspelt(audited("Austria", "Australia"))) == 7


def test_a_merge_from_python_ends_the_findings():
    report = audited("pin-blocked", "pin_blocked")
    review = cs.Review(as_corpus(report.audit.corpus), report)
    assert "misspelt label" in set(review.next(20)["kind"])
    review.decisions.merge(["pin-blocked"], "pin_blocked")
    assert "misspelt label" not in set(review.next(20)["kind"])
