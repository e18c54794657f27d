import os
import warnings
from pathlib import Path

import matplotlib
import numpy as np
import pytest
from hypothesis import settings

import corpuscope as cs
from benchmarks import labelled
from corpuscope.utils import progress

matplotlib.use("agg")
settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=60, database=None
)
settings.load_profile("seeded")


def unavailable(what):
    """Skip on a user's machine, but fail under CI, where nothing may be missing."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(what)


def need_archive(name):
    if not (Path(os.environ.get("CORPUSCOPE_DATA", "")) / name).is_file():
        unavailable(f"{name} is not in the folder that CORPUSCOPE_DATA names")


@pytest.fixture(scope="session", autouse=True)
def _private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CORPUSCOPE_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def docs():
    return cs.datasets.load_scipy_docs()


@pytest.fixture(scope="session")
def reuters():
    need_archive("reuters21578.tar.gz")
    return cs.datasets.fetch_reuters()


@pytest.fixture(scope="session")
def eurlex():
    need_archive("eurlex-triples.zip")
    return cs.datasets.fetch_eurlex()


@pytest.fixture(scope="session")
def jira():
    """Summaries of issues, with the reporters' labels and the true ones."""
    need_archive("labels/bugbang/datasets.zip")
    return labelled.jira()


@pytest.fixture(scope="session")
def jira_report(jira):
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        return cs.audit(cs.Corpus(jira.text, jira.given), random_state=0)


def word(topic, number):
    letters = "bcdfghjklmnpqrtvwxz"
    return f"{topic}{letters[number % 19]}o{letters[number // 19]}"


def texts_on(topic, n, seed=0):
    """Return texts that mix a topic's own words with words common to all topics."""
    rng = np.random.default_rng([seed, *topic.encode()])
    return [
        " ".join(
            [word(topic, i) for i in rng.integers(60, size=20)]
            + [word("com", i) for i in rng.integers(100, size=15)]
        )
        for _ in range(n)
    ]


@pytest.fixture(scope="session")
def topics():
    """Three clean topics of 40 documents, of which a0 is mislabelled as "cod"."""
    names = ["ant", "bee", "cod"]
    labels = ["cod", *np.repeat(names, 40)[1:]]
    ids = [f"{name[0]}{i}" for name in names for i in range(40)]
    texts = [text for name in names for text in texts_on(name, 40)]
    return cs.Corpus(
        texts, labels, ids=ids, split=["train", "train", "train", "test"] * 30
    )


@pytest.fixture(scope="session")
def embedded():
    """The same shape as `topics`, as dense signed vectors."""
    rng = np.random.default_rng(0)
    vectors = np.repeat(rng.normal(size=(3, 24)), 40, axis=0) + rng.normal(
        scale=0.7, size=(120, 24)
    )
    labels = ["cod", *np.repeat(["ant", "bee", "cod"], 40)[1:]]
    return cs.Corpus.from_matrix(vectors, labels)


@pytest.fixture
def stages(monkeypatch):
    """Every stage of progress that begins during the test."""
    begun, stage = [], progress.Stage

    def begin(*arguments):
        begun.append(stage(*arguments))
        return begun[-1]

    monkeypatch.setattr(progress, "Stage", begin)
    return begun
