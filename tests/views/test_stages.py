"""A large category: its first runs, its verdict, and the rest."""

import numpy as np
import pytest

import corpuscope as cs
from corpuscope.state import search_state, searches, verdicts
from tests.conftest import texts_on


@pytest.fixture(scope="module")
def corpus():
    texts = texts_on("ant", 50) + texts_on("bee", 30) + ["zebra"] + texts_on("cod", 30)
    return cs.Corpus(texts, ["mixed"] * 81 + ["cod"] * 30)


@pytest.fixture(autouse=True)
def all_are_large(monkeypatch):
    for module in (searches, search_state):
        monkeypatch.setattr(module, "MOST_EXACT", 40)


def advance(bench):
    bench._search.refine(wait=True)


def test_the_plane_is_there_first_and_the_runs_follow_in_lots(corpus, monkeypatch):
    bench = cs.explore(corpus)
    bundle, plane = bench.views["bundle"], bench.views["plane"]
    assert "running" in bundle.scene["guide"]
    assert len(plane.scene["x"]) == len(corpus)
    # The thread may run ahead, so the lots are read from a second, plain plan.
    stages = bench._search.prepare("mixed").stages
    assert [(len(own.streams.bundle), bool(own.verdict)) for own in stages] == [
        (2, False),
        (2, True),
        (16, True),
        (500, True),
    ]
    while bundle.emphasis["is_unfinished"]:
        advance(bench)
    assert bundle.emphasis["title"] == "500 searches"
    whole = cs.random_starts(corpus.category("mixed"), growth=0.04, random_state=0)
    assert np.array_equal(bench.bundle.min_dissimilarity, whole.min_dissimilarity)


def test_python_always_reads_the_finished_result(corpus):
    assert cs.explore(corpus).selection[0] == 80
    assert list(map(len, cs.explore(corpus).groups.values())) == [51, 30]
    assert len(cs.explore(corpus).bundle) == 500
    assert (
        "500 searches"
        in cs.explore(corpus).views["bundle"].figure().axes[0].get_title()
    )


def test_a_late_verdict_leaves_what_was_selected_meanwhile(corpus):
    bench = cs.explore(corpus)
    bench._selection.update([3])
    assert "2 groups" in bench.verdict
    assert bench.selection == (3,)


def test_another_category_ends_the_work_on_the_last(corpus):
    bench = cs.explore(corpus)
    bench.views["bundle"]._on_refine()
    thread = bench._search.task._thread
    bench.category = "cod"
    thread.join(30)
    assert not thread.is_alive()
    assert bench.verdict.startswith("These 30 documents form one group")
    assert not bench.groups


def test_the_audits_verdict_is_used_while_the_members_are_the_same(corpus, monkeypatch):
    report = cs.audit(corpus, random_state=0)
    with monkeypatch.context() as patch:
        patch.setattr(verdicts, "find_groups", None)
        bench = cs.explore(corpus, report=report, tab="category")
        assert bench.selection[0] == 80
        assert bench._search.shown is None
        assert bench.verdict.startswith("By the audit, these 81")
    bench.decisions.drop(80)
    assert bench.verdict.startswith("These 80")


def test_a_failure_in_the_background_is_shown_and_the_plane_stays(corpus, monkeypatch):
    def fail(*_):
        raise ValueError("Out of room.")

    monkeypatch.setattr(searches, "grow", fail)
    bench = cs.explore(corpus)
    with pytest.raises(ValueError, match="Out of room"):
        bench.bundle  # noqa: B018
    assert bench.views["bundle"].scene["guide"] == "Out of room."
    assert bench.scores.tp
