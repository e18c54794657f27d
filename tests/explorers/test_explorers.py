import base64
import gc
import pickle
import tracemalloc

import numpy as np
import pytest
from ipywidgets.widgets import widget
from sklearn.metrics import f1_score

import corpuscope as cs
from corpuscope.search import forward
from corpuscope.state import searches
from corpuscope.views.core.channel import Assets
from tests.conftest import texts_on

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
# ipywidgets 7 keeps its list of open widgets elsewhere.
_instances = (
    widget._instances if hasattr(widget, "_instances") else widget.Widget.widgets
)
KINDS = [cs.ForwardSearchExplorer, cs.CategorySpaceExplorer, cs.explore, cs.Game]


@pytest.mark.parametrize("kind", KINDS)
def test_a_picture_is_shown_and_closing_leaves_no_widget(topics, kind):
    Assets.shared()  # One for the kernel, which stays.
    before = set(_instances)
    explorer = kind(topics)
    assert base64.b64decode(explorer._repr_mimebundle_()["image/png"]).startswith(
        b"\x89PNG"
    )
    explorer.close()
    explorer.close()
    assert set(_instances) <= before


@pytest.mark.parametrize("kind", KINDS[:3])
def test_an_unknown_category_is_refused_and_changes_nothing(topics, kind):
    with pytest.raises(ValueError, match="Did you mean 'bee'"):
        kind(topics, "bea")
    explorer = kind(topics, "ant")
    for name, value in (
        ("category", "bea"),
        ("selection", ["nobody"]),
        ("selection", "a1"),
    ):
        before = getattr(explorer, name)
        with pytest.raises((ValueError, TypeError)):
            setattr(explorer, name, value)
        assert getattr(explorer, name) == before


def test_the_verdict_is_the_starting_selection():
    texts = texts_on("ant", 50) + texts_on("bee", 50)
    explorer = cs.ForwardSearchExplorer(cs.Corpus([*texts, "zebra"]))
    assert explorer.selection[0] == 100
    assert [len(set(ids) - {100}) for ids in explorer.groups.values()] == [50, 50]
    assert explorer.verdict.startswith("These 101 documents form 2 groups, with")


def test_runs_and_step_select_a_subset_without_searching_again(topics, monkeypatch):
    explorer, seen = cs.ForwardSearchExplorer(topics, "*"), []
    explorer.observe(lambda change: seen.append(change.new), "step")
    monkeypatch.setattr(forward, "grow_exactly", None)
    explorer.runs, explorer.step = [3], 17
    assert explorer.selection == tuple(
        explorer.bundle.ids[explorer.bundle.search(3).subset(17)]
    )
    assert seen == [17]


def test_settings_recompute_and_an_interrupt_changes_nothing(topics, monkeypatch):
    explorer = cs.ForwardSearchExplorer(topics, "ant")
    explorer.m0, explorer.n_starts, explorer.weighting, explorer.category = (
        3,
        20,
        "tf",
        "bee",
    )
    expected = cs.random_starts(
        topics.category("bee"), 20, m0=3, weighting="tf", random_state=0
    )
    assert (explorer.bundle.min_dissimilarity == expected.min_dissimilarity).all()

    def interrupt(*args, **options):
        raise KeyboardInterrupt

    monkeypatch.setattr(searches, "verdict_on", interrupt)
    with pytest.raises(KeyboardInterrupt):
        explorer.category = "cod"
    explorer.step = 9
    assert (explorer.category, len(explorer.bundle.ids), explorer.step) == (
        "bee",
        40,
        9,
    )


def test_a_large_category_declares_its_batches_and_its_sample():
    rng = np.random.default_rng(0)
    explorer = cs.ForwardSearchExplorer(
        cs.Corpus.from_matrix(rng.normal(1, 1, (5200, 8))), n_starts=5
    )
    explorer.runs, explorer.step = [1], 3001
    explorer.start_from(range(700))
    assert "batches" in explorer.views["bundle"].scene["titles"][0]
    assert "of 5,200 are drawn" in explorer.views["traces"].emphasis["caption"]


@pytest.mark.parametrize("part", ["all", "train", "test"])
def test_scores_are_on_the_points_shown(docs, part):
    explorer = cs.CategorySpaceExplorer(docs, "signal")
    explorer.part, explorer.line = part, (0.9, -0.01)
    points = explorer.points
    assert (
        tuple(points.index)
        == {"all": docs, "train": docs.train, "test": docs.test}[part].ids
    )
    assert explorer.scores.f1 == pytest.approx(
        f1_score(points.positive, points.y < 0.9 * points.x - 0.01)
    )


@pytest.mark.parametrize("space", ["energy", "evidence"])
def test_the_classifier_uses_the_line_as_dragged(docs, space):
    explorer = cs.CategorySpaceExplorer(docs, "signal", space=space)
    explorer.part, explorer.line = "test", (1.1, 0.001)
    explorer.category, explorer.category = "stats", "signal"
    labels = pickle.loads(pickle.dumps(explorer.classifier())).predict(docs.test.texts)
    assert ["signal" in own for own in labels] == (
        explorer.points.y < 1.1 * explorer.points.x + 0.001
    ).tolist()


def test_explorers_share_a_selection(topics):
    shared = cs.Selection(topics)
    search, plane = (kind(topics, selection=shared) for kind in KINDS[:2])
    plane.selection = ["a1", "a2"]
    shared.update(["a1"], "subtract")
    assert search.selection == ("a2",)
    assert search.views["reader"].scene["title"].startswith("a2")


@pytest.mark.parametrize(
    "corpus",
    [
        lambda: cs.Corpus(texts_on("ant", 20)),
        lambda: cs.Corpus(texts_on("ant", 20), ["a"] * 20),
        lambda: cs.Corpus(["oil", "corn", ""], ["a", "b", None]),
        lambda: cs.Corpus([""] * 9, list("aaaaaaabb")),
        lambda: cs.Corpus(["same"] * 20, list("ab") * 10, split=["train", "test"] * 10),
        lambda: cs.Corpus.from_matrix(
            np.random.default_rng(0).normal(size=(40, 5)), list("ab") * 20
        ),
    ],
)
def test_the_workbench_opens_on_awkward_corpora(corpus):
    bench = cs.explore(corpus())
    for category in (*bench.corpus.categories, "*"):
        bench.category = category
        bench.selection = bench.corpus.ids[:2]
    assert bench.report.scores.notna().all()
    assert len(bench.views["documents"].scene["rows"]) == 2
    assert "text/plain" in bench._repr_mimebundle_()


def test_refit_compares_on_the_same_documents(topics):
    wrong = [f"a{i}" for i in range(1, 36)]
    spoiled = cs.Decisions(topics)
    spoiled.relabel([id_ for id_ in wrong if id_ in topics.train.ids], "bee")
    bench = cs.explore(spoiled.corrected())
    bench.decisions.relabel(wrong, "ant")
    effect = bench.refit()
    assert effect.attrs["test_documents"] == len(topics.test)
    assert effect.columns.tolist() == ["before", "after", "low", "high"]
    assert effect.equals(bench.review.refit())
    assert effect.before["macro"] < effect.after["macro"]


def test_two_hundred_switches_leave_memory_and_widgets_flat():
    corpus = cs.Corpus(texts_on("ant", 33), list("abc") * 11)
    bench = cs.explore(corpus)
    bench.n_starts, sizes = 10, []
    tracemalloc.start()
    for switches in (12, 200):
        for number in range(switches):
            bench.category = "abc"[number % 3]
        gc.collect()
        sizes.append((tracemalloc.get_traced_memory()[0], len(_instances)))
    tracemalloc.stop()
    assert sizes[1][1] <= sizes[0][1]
    assert sizes[1][0] - sizes[0][0] < 300_000


def test_one_seed_gives_one_puzzle_and_the_test_set_stays_hidden(docs):
    first, second = (cs.Game(docs, random_state=4) for _ in range(2))
    assert first.views["plane"].scene["parts"] == ["train"]
    assert len(first.views["plane"].scene["sides"]) == len(docs.train)
    for game in (first, second):
        game.commit()
        game.round, game.selection = 2, game._selection.corpus.ids
        game.commit()
    assert first.marks == second.marks
    assert first.marks["yours"] < first.marks["best"] >= first.marks["far"]
    assert (first.marks["recall"], first.marks["precision"]) == (
        1,
        6 / len(first._selection.corpus),
    )
    with pytest.raises(ValueError, match="is marked"):
        first.commit()
