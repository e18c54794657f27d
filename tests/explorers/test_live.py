"""Everything follows the decisions, and nothing is computed before it is wanted."""

import numpy as np
import pytest
from pandas.testing import assert_frame_equal

import corpuscope as cs
from corpuscope.findings import kept_results
from corpuscope.state import searches
from corpuscope.state.placement import Placer
from tests.conftest import texts_on

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def cells(bench, name):
    return {
        row["cells"][0]: row["cells"][1:] for row in bench.views[name].scene["rows"]
    }


def numbers(bench):
    # The other columns are the audit's, which is of the labels before any decision.
    sizes = {name: own[0] for name, own in cells(bench, "categories").items()}
    return bench.scores, bench.line, tuple(bench.bundle.ids), sizes


@pytest.fixture
def work(monkeypatch):
    """The names of the slow computations, as they are called."""
    done = []
    slow = {"audit": kept_results, "grow": searches, "place": Placer}

    def noting(compute):
        def noted(*values, **options):
            done.append(compute.__name__)
            return compute(*values, **options)

        return noted

    for name, holder in slow.items():
        monkeypatch.setattr(holder, name, noting(getattr(holder, name)))
    return done


def test_all_is_as_in_a_new_workbench_on_the_corrected_corpus(docs):
    bench = cs.explore(docs, "signal")
    before = numbers(bench)
    bench.decisions.relabel(docs.category("fft").ids[:7], "signal")
    bench.decisions.drop(docs.category("signal").ids[:3])
    bench.decisions.add("linalg.solve", "new")
    fresh = cs.explore(bench.corrected(), "signal")
    assert numbers(bench) == numbers(fresh) != before
    assert_frame_equal(bench.points, fresh.points)
    assert np.array_equal(*(own.views["plane"].scene["x"] for own in (bench, fresh)))
    assert "new" in bench.classifier().categories
    bench.original_labels = True
    assert numbers(bench) == before
    bench.original_labels = False
    for _ in range(3):
        bench.decisions.undo()
    assert numbers(bench) == before


def test_a_dragged_line_a_zoom_and_the_selection_outlast_a_decision(docs):
    bench = cs.explore(docs, "signal")
    bench.line, bench.selection, bench.step = (0.9, -0.01), ["fft.fft"], 30
    bench.views["plane"].scales["x"].max = 0.1
    bench.decisions.relabel(docs.category("fft").ids, "signal")
    assert (bench.line, bench.step, bench.selection) == ((0.9, -0.01), 30, ("fft.fft",))
    assert bench.views["plane"].scales["x"].max == 0.1


def test_a_tab_computes_nothing_until_it_is_opened(topics, work):
    bench = cs.explore(topics, tab="review")
    seen = []
    bench.observe(lambda change: seen.append(change.new), "tab")
    bench.decisions.relabel("a0", "ant")
    assert work == ["audit"]
    bench.tab = "category"
    assert (sorted(work), seen) == (["audit", "grow", "place"], ["category"])
    work.clear()
    bench.decisions.keep("a1")
    assert bench.scores.tp
    assert not work
    bench.decisions.relabel("b1", "ant")
    assert not work
    assert len(bench.bundle.ids) == 40
    assert bench.scores.tp
    assert work == ["place"]


def test_an_emptied_category_gives_way_and_labels_make_a_plane():
    bench = cs.explore(cs.Corpus(texts_on("ant", 12) + texts_on("bee", 10)))
    assert bench.line is None
    bench.decisions.relabel(range(12), "ant")
    bench.decisions.relabel(range(12, 22), "bee")
    bench.category = "Bee"
    assert bench.scores.tp == 10
    bench.decisions.undo()
    assert (bench.category, bench.line) == ("ant", None)
    for tab in ("overview", "review", "category"):
        bench.tab = tab
    assert "two categories" in bench.views["plane"].scene["guide"]
    assert all(view.name == name for name, view in bench.views.items())


@pytest.mark.parametrize("kind", [cs.CategorySpaceExplorer, cs.explore])
def test_with_a_shared_selection_each_plots_its_own_labels(topics, kind):
    (decisions := cs.Decisions(topics)).relabel(topics.ids[:10], "bee")
    explorer = kind(decisions.corrected(), "bee", selection=cs.Selection(topics))
    assert explorer.points.positive.sum() == 50
    explorer.focus = "a1"
    assert explorer.views["reader"].scene["facts"] == "Labels: bee"


def test_a_colleagues_decision_arrives(topics, tmp_path):
    bench = cs.explore(topics, "bee", decisions=tmp_path / "d", reviewer="ann")
    cs.Decisions(topics, tmp_path / "d", reviewer="bob").relabel("a1", "bee")
    assert bench.points.positive["a1"]


def test_closing_a_workbench_with_all_tabs_open_stops_it_following(topics):
    bench = cs.explore(topics, decisions=(decisions := cs.Decisions(topics)))
    views = list(bench.views.values())
    bench.close()
    decisions.drop("a1")
    assert not decisions.store.listeners
    assert all(view.comm is None for view in views)


def test_a_notebook_still_opens_on_a_category_that_its_decisions_emptied(topics):
    (decisions := cs.Decisions(topics)).relabel(topics.category("bee").ids, "ant")
    bench = cs.explore(topics, "bee", decisions=decisions)
    assert bench.category == "ant"
    with pytest.raises(ValueError, match="leave no document in 'bee'"):
        bench.category = "bee"
    bench.original_labels, bench.category = True, "bee"
    assert len(bench.bundle.ids) == 40
