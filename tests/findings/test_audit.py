import os
import threading

import joblib
import numpy as np
import pytest
from distributed import Client, LocalCluster
from pandas.testing import assert_frame_equal
from scipy import sparse
from sklearn.metrics.pairwise import cosine_similarity

import corpuscope as cs
from corpuscope.corpus.corpus import indexed
from corpuscope.findings import parallel
from corpuscope.findings.copies import find_copies
from tests.conftest import texts_on, word

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.fixture(scope="module")
def planted():
    rows = {
        f"{name}{i}": (text, name)
        for name in ("ant", "bee", "cod")
        for i, text in enumerate(texts_on(name, 60))
    }
    rows |= {f"dog{i}": (text, "cod") for i, text in enumerate(texts_on("dog", 30))}
    both = zip(texts_on("ant", 30, 1), texts_on("cod", 30, 1), strict=True)
    rows |= {
        f"both{i}": (f"{a} {b}", ["ant", "cod"] if i else "ant")
        for i, (a, b) in enumerate(both)
    }
    jargon = " ".join(word("elk", i) for i in range(10))
    rows |= {
        f"batch{i}": (f"{text} {jargon}", "bee")
        for i, text in enumerate(texts_on("ant", 8, 2))
    }
    rows |= {
        "wrong": (texts_on("bee", 1, 3)[0], "ant"),
        "unlabelled": (texts_on("bee", 1, 4)[0], None),
        "odd": (texts_on("fox", 1)[0], "ant"),
        "copy": (rows["bee1"][0], "tiny"),
        "leak": (rows["ant2"][0] + " " + word("com", 1), "ant"),
        "empty": ("?!", "ant"),
    }
    texts, labels = zip(*rows.values(), strict=True)
    corpus = cs.Corpus(
        texts,
        labels,
        ids=list(rows),
        split=["test" if id_ == "leak" else "train" for id_ in rows],
    )
    return cs.audit(corpus, random_state=0)


@pytest.mark.parametrize(
    ("ids", "kind", "suggested", "words"),
    [
        (["wrong"], "wrong label", "bee", "Reads like 'bee', not 'ant': bee"),
        (["both0"], "missing label", "cod", "Also reads like 'cod'"),
        (["unlabelled"], "missing label", "bee", "Has no label"),
        (["batch3"], "mislabelled batch", "ant", "One of 8 similar"),
        (["odd"], "outlier", "", "'ant': fox"),
        (
            [f"dog{i}" for i in range(30)],
            "subgroup",
            "",
            "30 of the 119 audited documents, which form a group",
        ),
        (["copy"], "duplicate", "bee", "bee1, which is labelled 'bee'"),
        (["leak"], "near duplicate", "", "other side of the split"),
        (["empty"], "empty document", "", "No words"),
    ],
)
def test_each_kind_is_found_with_its_reason(planted, ids, kind, suggested, words):
    issues = planted.issues.fillna("")
    [found] = issues[issues.id.isin(ids) & (issues.kind == kind)].itertuples()
    assert found.suggested == suggested
    assert words in found.reason


def test_the_report(planted, tmp_path):
    assert planted.issues.score.is_monotonic_decreasing
    assert set(planted.scores.nlargest(10).index) >= {
        "wrong",
        *(f"batch{i}" for i in range(8)),
    }
    assert planted.skipped == ("tiny",)
    assert planted.categories.index[0] == "bee"
    assert "Too small to judge" in planted._repr_html_()
    planted.write(tmp_path / "issues.xlsx")
    assert cs.read(
        tmp_path / "issues.xlsx", text="id", labels="kind", id=[]
    ).texts == tuple(planted.issues.id)


@pytest.mark.parametrize(
    "labels",
    [None, ["a"] * 30, list(range(30)), ["a"] * 29 + ["b"], ["a"] * 15 + [None] * 15],
)
@pytest.mark.parametrize("texts", [texts_on("ant", 30), ["same words"] * 30, [""] * 30])
def test_corpora_with_little_to_judge_accuse_nobody_without_cause(texts, labels):
    report = cs.audit(cs.Corpus(texts, labels), random_state=0)
    assert report.scores.between(0, 0.75).all()
    assert "Audited 30 documents" in repr(report)


def test_embeddings(embedded):
    assert cs.audit(embedded, random_state=0).issues.loc[
        0, ["id", "suggested"]
    ].tolist() == [0, "ant"]
    vectors = np.vstack([embedded.vectors(), embedded.vectors()[7] + 0.01])
    issues = cs.audit(cs.Corpus.from_matrix(vectors), random_state=0).issues
    assert issues[["id", "kind"]].to_numpy().tolist() == [[120, "near duplicate"]]


def test_hashing_finds_the_documents_that_all_pairs_would(docs):
    cosines = cosine_similarity(docs.vectors()) - np.eye(len(docs))
    sets = find_copies(indexed(docs), [docs.vectors()], np.random.default_rng(0))
    found = {row for own in sets for row in own.rows}
    for own in sets:
        nearness = cosines[own.rows[0], list(own.rows[1:])]
        assert nearness.min() == pytest.approx(own.cosine)
        assert own.cosine >= 0.9
    expected = set(np.flatnonzero(cosines.max(axis=1) >= 0.9))
    assert found <= expected
    assert len(found) > 0.9 * len(expected)


@pytest.mark.parametrize("storage", [np.array, sparse.csr_matrix])
@pytest.mark.parametrize("value", [2, 1.5], ids=["counts", "weights"])
def test_the_same_text_is_a_duplicate_whatever_its_vector(storage, value):
    corpus = cs.Corpus.from_matrix(
        storage(value * np.eye(3)), texts=["oil up", "oil up", "wheat"]
    )
    sets = find_copies(indexed(corpus), [corpus.vectors()], np.random.default_rng(0))
    assert sets == [((0, 1), 1.0, True)]


def test_two_cores_give_the_serial_result(topics):
    assert_frame_equal(
        cs.audit(topics, random_state=0, n_jobs=2).issues,
        cs.audit(topics, random_state=0).issues,
    )


def test_a_cluster_of_threads_gives_the_serial_result(docs):
    options = {"n_workers": 1, "threads_per_worker": 4, "host": "127.0.0.1"}
    with (
        Client(**options, dashboard_address=None),
        joblib.parallel_config(backend="dask"),
    ):
        threaded = cs.audit(docs, random_state=0, n_jobs=-1)
    assert threaded.scores.equals(cs.audit(docs, random_state=0).scores)


def test_a_cluster_gives_the_serial_result_though_a_worker_is_killed(docs, monkeypatch):
    serial, killed = cs.audit(docs, random_state=0), threading.Event()
    options = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": None,
    }
    with (
        LocalCluster(**options) as cluster,
        Client(cluster) as client,
        joblib.parallel_config(backend="dask"),
    ):
        pids = set(client.run(os.getpid).values())

        def kill_on_the_way(results, description, total):
            for result in results:
                if not killed.is_set() and description.startswith("Checking"):
                    assert list(
                        client.run(lambda: len(parallel._received)).values()
                    ) == [1, 1]
                    os.kill(min(pids), 9)
                    killed.set()
                yield result

        monkeypatch.setattr(parallel, "track", kill_on_the_way)
        clustered = cs.audit(docs, random_state=0, n_jobs=-1)
        client.wait_for_workers(2)
        assert set(client.run(lambda: len(parallel._received)).values()) == {0}
    assert killed.is_set()
    assert_frame_equal(clustered.issues, serial.issues)
    assert clustered.scores.equals(serial.scores)
