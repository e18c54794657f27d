import pickle

import numpy as np
import pandas as pd
import pytest

import corpuscope as cs
from corpuscope.findings import consensus, kept_results
from tests.conftest import texts_on


@pytest.fixture
def runs(monkeypatch):
    """The audits that were really run."""
    seen = []

    def audit(corpus, **options):
        seen.append(corpus)
        return cs.audit(corpus, **options)

    monkeypatch.setattr(kept_results, "audit", audit)
    return seen


def mixed(last="bee", first="ant", **options):
    """Return texts with a wrong label, a copy, a leak and some without a label."""
    texts = texts_on("ant", 25) + texts_on("bee", 25) + texts_on("cod", 12)
    texts = [f"{first} {texts[0]}", *texts[1:], texts[3], texts[30]]
    labels = ["bee"] + ["ant"] * 24 + ["bee"] * 25 + [None] * 12 + ["ant", last]
    return cs.Corpus(texts, labels, split=["train"] * 63 + ["test"], **options)


def review_of(corpus, folder, **options):
    return cs.Review(corpus, decisions=folder / "d.jsonl", **options)


@pytest.mark.parametrize("has_vectors", [False, True])
def test_a_kept_audit_is_the_same_in_all_that_it_tells(tmp_path, runs, has_vectors):
    def told():
        corpus = mixed()
        if has_vectors:
            corpus = corpus.with_vectors(corpus.vectors().toarray() - 0.01)
        review = review_of(corpus, tmp_path)
        report = review.report
        frames = report.issues, report.scores, report.categories, report.leaks
        return report, (*frames, report.unlabelled, review.next(30))

    (first, ours), (second, theirs) = told(), told()
    assert len(runs) == 1
    assert {"wrong label", "duplicate", "missing label"} <= set(first.issues.kind)
    assert all(a.equals(b) for a, b in zip(ours, theirs, strict=True))
    assert first.audit.findings == second.audit.findings


@pytest.mark.parametrize(
    ("changes", "seed"),
    [
        ({"last": "ant"}, 0),
        ({"first": "Ant!"}, 0),
        ({"ids": range(1, 65)}, 0),
        ({"preprocessor": cs.Preprocessor(max_words=500)}, 0),
        ({}, 1),
    ],
)
def test_other_content_or_settings_are_audited_anew(tmp_path, runs, changes, seed):
    assert review_of(mixed(), tmp_path).report
    assert review_of(mixed(**changes), tmp_path, random_state=seed).report
    assert len(runs) == 2
    assert len(list(tmp_path.glob("*/*.npz"))) == 1


class Trap:
    def __reduce__(self):
        return pytest.fail, ("The cache was unpickled.",)


def pickle_within(path):
    with np.load(path) as arrays:
        kept = dict(arrays)
    np.savez(path, **kept | {"0": np.array([Trap()])})


def flip_a_bit(path):
    content = bytearray(path.read_bytes())
    content[len(content) // 4] ^= 1
    path.write_bytes(content)


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: path.write_bytes(b""),
        lambda path: path.write_bytes(path.read_bytes()[:-100]),
        lambda path: path.write_bytes(pickle.dumps(Trap())),
        pickle_within,
        flip_a_bit,
    ],
)
def test_a_damaged_cache_is_rebuilt_and_never_unpickled(tmp_path, runs, damage):
    issues = review_of(mixed(), tmp_path).report.issues
    damage(next(tmp_path.glob("*/*.npz")))
    for _ in range(2):
        assert review_of(mixed(), tmp_path).report.issues.equals(issues)
    assert len(runs) == 2


def test_a_cache_that_cannot_be_written_costs_only_time(tmp_path):
    (tmp_path / ".corpuscope-cache").write_text("in the way")
    assert len(review_of(mixed(), tmp_path).report.issues)


def test_an_upload_is_audited_once(tmp_path, runs):
    mixed().write(source := tmp_path / "mine.csv")
    cs.Uploader(tmp_path / "uploads").upload(source)
    assert len(cs.Uploader(tmp_path / "uploads").bench.report.issues)
    assert len(runs) == 1


def test_votes_are_weighed_once_unless_one_changes(tmp_path, runs, monkeypatch):
    def consensus_of(last):
        texts = texts_on("ant", 20) + texts_on("bee", 20)
        ann = ["ant"] * 20 + ["bee"] * 20
        sheet = pd.DataFrame({"text": texts, "ann": ann, "bob": ann})
        sheet["cy"] = [*ann[1:], last]
        corpus = cs.Corpus.from_frame(sheet, votes=["ann", "bob", "cy"])
        return review_of(corpus, tmp_path).report.consensus

    first = consensus_of("bee")
    monkeypatch.setattr(consensus, "weigh_votes", lambda *_: 1 / 0)
    assert consensus_of("bee").equals(first)
    assert len(runs) == 1
    with pytest.raises(ZeroDivisionError):
        consensus_of("ant")
