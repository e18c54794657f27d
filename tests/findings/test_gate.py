import json

import numpy as np
import pandas as pd
import pytest

import corpuscope as cs
from tests.conftest import texts_on
from tests.files.helpers import json_lines, saved

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
NAMES = ["ant", "bee", "cod"]


def on_topics(n, seed):
    texts = [text for name in NAMES for text in texts_on(name, n, seed)]
    return texts, np.repeat(NAMES, n).tolist()


@pytest.fixture(scope="module")
def trusted():
    return cs.Corpus(*on_topics(100, 0), split=np.resize(["train"] * 3 + ["test"], 300))


def failing(verdict):
    return verdict.to_frame().query("fails").index.tolist()


def test_real_batches_pass_or_fail_and_the_interval_holds_the_share(jira):
    order = np.random.default_rng(0).permutation(len(jira))
    new, rest = jira.iloc[order[:200]], jira.iloc[order[200:2200]]
    known = cs.Corpus(rest.text, rest.true)
    clean = cs.Corpus(new.text, new.true)
    assert cs.check(clean, against=known).passed
    oversampled = cs.Corpus([*rest.text[:1000]] * 3, [*rest.true[:1000]] * 3)
    assert cs.check(clean, against=oversampled).passed
    flipped = new.true[:40].map({"BUG": "NUG", "NUG": "BUG"})
    spoiled = cs.Corpus(new.text, [*flipped, *new.true[40:]])
    verdict = cs.check(spoiled, against=known)
    assert failing(verdict) == ["wrong label"]
    assert not verdict
    assert 0.05 < verdict.wrong.low < 0.2 < verdict.wrong.high < 0.35
    assert (verdict.issues.query("kind == 'wrong label'").id < 40).mean() > 0.7


def test_a_limit_takes_the_place_of_the_comparison(trusted):
    texts, labels = on_topics(20, 1)
    batch = cs.Corpus(texts, ["bee"] * 5 + ["Ants"] + labels[6:])
    verdict = cs.check(batch, against=trusted)
    assert failing(verdict) == ["wrong label", "unknown label"]
    assert verdict.wrong.value == pytest.approx(0.1, abs=0.01)
    found = verdict.issues.set_index("id").loc[range(6)]
    assert set(found.suggested) == {"ant"}
    assert cs.check(batch, against=trusted, max_wrong=0.12).passed
    assert failing(cs.check(batch, against=trusted, max_wrong=0.08)) == ["wrong label"]


def test_the_batch_teaches_no_model(trusted):
    # Among themselves, these swapped labels are consistent.
    texts, labels = on_topics(200, 1)
    batch = cs.Corpus(texts[:400], labels[:400][::-1])
    assert cs.check(batch, against=trusted).wrong.value > 0.95


@pytest.mark.parametrize(
    ("kind", "make"),
    [
        ("copy of a test document", lambda known: known.test.texts[:1]),
        (
            "twin of a test document",
            lambda known: [f"{t} x" for t in known.test.texts[:20]],
        ),
        ("copy of a trusted document", lambda known: known.train.texts[:20]),
        ("unfamiliar text", lambda known: texts_on("owl", 20)),
        ("empty document", lambda known: [""] * 20),
    ],
)
def test_each_other_fault_fails_a_batch_and_names_its_rows(trusted, kind, make):
    texts, labels = on_topics(15, 1)
    extra = make(trusted)
    batch = cs.Corpus([*extra, *texts], ["ant"] * len(extra) + labels)
    verdict = cs.check(batch, against=trusted, max_wrong=1)
    assert failing(verdict) == [kind]
    assert set(verdict.issues.query("kind == @kind").id) >= set(range(len(extra)))
    assert set(verdict.report.issues.kind) <= {kind, "wrong label"}


def test_spelling_a_single_category_and_small_ones_fail_nothing():
    texts, labels = on_topics(40, 0)
    known = cs.Corpus(texts + texts_on("elk", 3), labels + ["elk"] * 3)
    batch = cs.Corpus(
        texts_on("bee", 30, 1) + texts_on("elk", 1, 1), [" BEE"] * 30 + ["elk"]
    )
    verdict = cs.check(batch, against=known)
    assert (verdict.passed, verdict.unjudged) == (True, 1)
    assert "Not judged" in repr(verdict)


def test_several_labels_and_vectors(embedded):
    pairs = [(a, b) for a in NAMES for b in NAMES if a < b]

    def mixed(n, seed):
        texts = [
            f"{first} {second}"
            for number, pair in enumerate(pairs, 3 * seed)
            for first, second in zip(
                *(texts_on(own, n, number) for own in pair), strict=True
            )
        ]
        return texts, [list(pair) for pair in pairs for _ in range(n)]

    known = cs.Corpus(*mixed(40, 0))
    texts, labels = mixed(10, 1)
    assert cs.check(cs.Corpus(texts, labels), against=known).passed
    verdict = cs.check(cs.Corpus(texts, labels[-6:] + labels[6:]), against=known)
    assert set(verdict.issues.query("kind == 'wrong label'").label) == {"cod"}

    new, rest = embedded.take(range(1, 120, 4)), embedded.take(range(2, 120, 2))
    assert cs.check(new, against=rest).passed
    wrong = cs.Corpus.from_matrix(new.vectors(), new.labels[::-1])
    assert "wrong label" in failing(cs.check(wrong, against=rest))
    with pytest.raises(ValueError, match="embed both, or neither"):
        cs.check(new, against=known)


def test_what_cannot_be_checked_is_refused(trusted):
    texts, labels = on_topics(3, 1)
    with pytest.raises(ValueError, match="No document of the batch has a label"):
        cs.check(cs.Corpus(texts), against=trusted)
    with pytest.raises(ValueError, match="two categories of 8"):
        cs.check(trusted, against=cs.Corpus(texts * 9, labels * 9))
    with pytest.raises(ValueError, match="a share from 0 to 1"):
        cs.check(trusted, against=trusted, max_wrong=5)


RECORDS = [{"text": "one\ntwo", "label": "x"}, {"text": "three", "label": "y"}]
CSV = 'Our tickets\n\ntext,label\n"one\ntwo",x\nthree,y\n'


@pytest.mark.parametrize(
    ("files", "places"),
    [
        ({"a.csv": CSV}, [("a.csv", 4), ("a.csv", 6)]),
        ({"a.csv": CSV.replace("\n", "\r\n")}, [("a.csv", 4), ("a.csv", 6)]),
        ({"a.jsonl": "\n" + json_lines(RECORDS)}, [("a.jsonl", 2), ("a.jsonl", 3)]),
        ({"a.json": json.dumps(RECORDS, indent=1)}, [("a.json", 2), ("a.json", 6)]),
        ({"a.txt": "__label__x one\n\n__label__y two"}, [("a.txt", 1), ("a.txt", 3)]),
        ({"a.xlsx": None}, [("a.xlsx", 2), ("a.xlsx", 3)]),
        ({"a.parquet": None}, [("a.parquet", 1), ("a.parquet", 2)]),
        (
            {"a.csv": "text,label\none,x", "b.csv": "text,label\n\ntwo,y"},
            [("a.csv", 2), ("b.csv", 3)],
        ),
        (
            {"in/x/1.txt": "one", "in/y/2.txt": "two"},
            [("in/x/1.txt", 1), ("in/y/2.txt", 1)],
        ),
    ],
)
def test_rows_are_named_by_their_own_file_and_line(
    topics, tmp_path, monkeypatch, files, places
):
    monkeypatch.chdir(tmp_path)
    for name, content in files.items():
        if content is None:
            cs.Corpus.from_frame(pd.DataFrame(RECORDS)).write(name)
        else:
            saved(tmp_path, content, name)
    batch = cs.read("in" if "in/x/1.txt" in files else list(files))
    verdict = cs.check(batch, against=topics)
    issues = json.loads(verdict.to_json())["issues"]
    unknown = (own for own in issues if own["kind"] == "unknown label")
    assert [(own["file"], own["line"]) for own in unknown] == places


def test_a_held_out_document_has_as_many_chances_of_a_twin_as_a_new_one():
    texts, labels = on_topics(30, 0)
    twice = cs.Corpus(texts * 2, labels * 2)
    verdict = cs.check(cs.Corpus(texts, labels), against=twice)
    assert verdict.to_frame().usual["copy of a trusted document"] == 1
    assert verdict.passed
