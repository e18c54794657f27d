import os
import warnings
from pathlib import Path

import matplotlib
import numpy as np
import pandas as pd
import pytest
from hypothesis import settings

import corpuscope as cs
from benchmarks import labelled
from corpuscope.state import verdicts
from corpuscope.utils import progress
from corpuscope.utils.array_files import digest_of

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


@pytest.fixture(scope="session", autouse=True)
def _groups_once():
    """Many tests open the same category, whose groups take a second to find."""
    known = {}

    def find_groups(corpus, *, weighting, random_state):
        key = digest_of([corpus.vectors(weighting), corpus.ids, random_state])
        if key not in known:
            settings = {"weighting": weighting, "random_state": random_state}
            known[key] = cs.find_groups(corpus, **settings)
        return known[key]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(verdicts, "find_groups", find_groups)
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
def banking77():
    need_archive("labels/banking77/train.csv")
    return cs.datasets.fetch_banking77()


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
def shop_frame():
    """Labels with every fault that the overview is for.

    "bee" and "wasp" are one topic. Annotator "di" gave 12 texts on cod the label "ant".
    The last 30 have no label: 10 on ants, 10 on cod, and 10 on owls, which are new.
    """
    sizes = {"ant": 60, "bee": 120, "cod": 72, "elk": 60}
    texts = [text for name, n in sizes.items() for text in texts_on(name, n)]
    texts += [text for name in ("ant", "cod", "owl") for text in texts_on(name, 10, 1)]
    labels = [*np.repeat(list(sizes), list(sizes.values())), *[None] * 30]
    labels[60:180:2] = ["wasp"] * 60
    frame = pd.DataFrame({"text": texts, "label": labels})
    frame["annotator"] = np.resize(["ann", "ann", "bo", "cy", "di"], len(frame))
    frame.loc[180:191, ["label", "annotator"]] = "ant", "di"
    frame["day"] = pd.date_range("2025-01-01", periods=len(frame), freq="8h")
    return frame


@pytest.fixture(scope="session")
def shop(shop_frame):
    return cs.Corpus.from_frame(shop_frame, text="text", labels="label")


@pytest.fixture(scope="session")
def shop_report(shop):
    return cs.audit(shop, random_state=0)


@pytest.fixture(scope="session")
def habits():
    """Texts with a habit in their errors: a rule files what mentions wasps under "ant".

    So many share it that the audit takes it for right. Every tenth is for testing.
    """
    names = ["ant", "bee", "cod"]
    texts = [text for name in names for text in texts_on(name, 100)]
    texts += [f"{text} wasp hornet sting nest" for text in texts_on("bee", 120, 1)]
    true = [*np.repeat(names, 100), *["bee"] * 120]
    split = np.resize(["test", *["train"] * 9], len(texts))
    given = [*true[:300], *["ant"] * 120]
    return pd.DataFrame({"text": texts, "given": given, "true": true, "split": split})


@pytest.fixture(scope="session")
def habits_corpus(habits):
    return cs.Corpus(habits.text, habits.given, split=habits.split)


@pytest.fixture(scope="session")
def habits_report(habits_corpus):
    return cs.audit(habits_corpus, random_state=0)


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


@pytest.fixture(scope="session")
def crowd():
    """A row for each vote, with the true label. Every third text gives no clue to it.

    "ann" and "bo" are mostly right, "cy" often takes bees for ants, and "di" guesses.
    """
    rng = np.random.default_rng(0)
    names = ["ant", "bee", "cod"]
    rows = []
    for id_, true in enumerate(np.repeat(names, 60).tolist()):
        [text] = texts_on(true if id_ % 3 else "fog", 1, id_)
        for annotator, care in {"ann": 0.95, "bo": 0.85, "cy": 0.95, "di": 0}.items():
            label = true if rng.random() < care else names[rng.integers(3)]
            if annotator == "cy" and true == "bee" and id_ % 2:
                label = "ant"
            rows.append((f"t{id_}", text, annotator, label, true))
    return pd.DataFrame(rows, columns=["id", "text", "annotator", "label", "true"])


def corpus_of_votes(rows):
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        return cs.Corpus.from_frame(rows, annotator="annotator")


@pytest.fixture(scope="session")
def crowd_corpus(crowd):
    return corpus_of_votes(crowd)


@pytest.fixture(scope="session")
def crowd_report(crowd_corpus):
    return cs.audit(crowd_corpus, random_state=0)
