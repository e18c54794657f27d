"""The map and its search, through their controls and the messages of their scripts."""

import numpy as np
import pytest

import corpuscope as cs
from corpuscope.figures.map_marks import Level
from corpuscope.findings.maps import layout
from tests.conftest import texts_on
from tests.views.test_overview import send

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.fixture
def explorer(topics):
    explorer = cs.MapExplorer(topics)
    yield explorer
    explorer.close()


def lasso(explorer, ids):
    own = explorer.coordinates.loc[list(ids)]
    (left, low), (right, high) = own.min() - 0.01, own.max() + 0.01
    path = [[left, low], [right, low], [right, high], [left, high]]
    send(explorer, "map", "brush", path=path, mode="replace")


def press(explorer, view, button, **typed):
    controls = explorer.views[view].controls
    for name, text in typed.items():
        controls[name].value = text
    controls[button].click()
    return explorer._workspace.status.error


def colours(explorer):
    dots = explorer.views["map"].emphasis["marks"][0]
    return np.array(dots.colours)[dots.layers]


def lit(explorer):
    levels = explorer.views["map"].emphasis["marks"][0].levels
    return np.flatnonzero(levels == Level.STRONG).tolist()


def legend(explorer):
    return [key.label for key in explorer.views["map"].emphasis["legend"]]


def test_a_lasso_becomes_a_category_in_one_step_that_undo_takes_back(explorer, topics):
    before = colours(explorer)
    lasso(explorer, topics.ids[40:80])
    assert explorer.selection == topics.ids[40:80]
    assert "Did you mean 'bee'" in press(
        explorer, "map_review", "relabel", label="beee"
    )
    assert "already" in press(explorer, "map_review", "create", label="ANT")
    assert not press(explorer, "map_review", "create", label="hive")
    assert explorer.decisions.corrected().category("hive").ids == topics.ids[40:80]
    assert set(explorer.decisions.history.by) == {"bulk"}
    assert np.flatnonzero(colours(explorer) != before).tolist() == list(range(40, 80))
    assert legend(explorer) == ["ant", "cod", "hive"]
    explorer.colour = "decision"
    assert legend(explorer) == ["relabelled", "undecided"]
    press(explorer, "map_review", "undo")
    explorer.colour = "category"
    assert (colours(explorer) == before).all()


def test_relabelling_replaces_only_the_label_that_colours(topics):
    labels = [
        ("wet", *own) if row < 3 else own for row, own in enumerate(topics.labels)
    ]
    explorer = cs.MapExplorer(cs.Corpus(topics.texts, labels))
    explorer.decisions.drop(3)
    explorer.selection = [1, 2, 3, 4]
    press(explorer, "map_review", "relabel", label="bee")
    after = explorer.decisions.corrected().take([1, 2, 4]).labels
    assert after == (("wet", "bee"), ("wet", "bee"), ("bee",))
    assert 3 not in explorer.decisions.corrected().ids


def test_a_search_plays_to_the_end_of_the_group_and_is_taken(explorer, topics):
    send(explorer, "map", "click", point=50, mode="replace")
    press(explorer, "map_tools", "grow")
    growth = explorer.views["growth"]
    assert growth.emphasis["plays"]
    sizes = [len(lit(explorer))]
    while growth._on_play():
        sizes.append(len(lit(explorer)))
    assert sizes == sorted(set(sizes))
    assert len(sizes) > 10
    assert lit(explorer) == list(range(40, 80))
    assert "bee" in growth.emphasis["caption"]
    assert "30" in [own.get_text() for own in growth.figure().axes[0].get_xticklabels()]
    send(explorer, "growth", "take")
    assert explorer.selection == topics.ids[40:80]
    assert explorer.grown_size is None


def test_python_grows_and_moves_the_search(explorer, topics):
    for ids in ([], topics.ids):
        with pytest.raises(ValueError, match="Select some, but not all"):
            explorer.grow_from(ids)
    search = explorer.grow_from(topics.ids[-2:])
    assert explorer.grown == topics.ids[80:]
    explorer.grown_size = 7
    assert lit(explorer) == search.subset(7).tolist()
    explorer.selection = topics.ids[:2]
    assert lit(explorer) == [0, 1]


def test_finding_and_the_legend_select(explorer, topics):
    word = topics.texts[45].split()[0]
    press(explorer, "map_tools", "find", query=word.upper())
    having = [row for row, text in enumerate(topics.texts) if word in text.split()]
    rings = explorer.views["map"].emphasis["marks"][-1]
    assert rings.x == pytest.approx(explorer.coordinates.x.iloc[having], abs=1e-4)
    send(explorer, "map", "key", code=2, mode="replace")
    send(explorer, "map", "key", code=1, mode="add")
    assert lit(explorer) == [0, *range(40, 120)]  # The first is labelled cod.


def test_every_way_to_colour(shop, shop_report):
    bench = cs.explore(shop, report=shop_report, tab="overview")
    bench.colour = "suspicion"
    assert lit(bench) == np.flatnonzero(shop_report.summary.is_suspect).tolist()
    for column, cells in shop.meta.items():
        bench.views["map_tools"].controls["colour"].value = f"{column} "
        assert bench.column == column
        assert len(set(colours(bench))) > 1
        assert all(len(set(colours(bench)[cells == own])) == 1 for own in cells[:9])
    bench.colour = "region"
    assert bench.column is None
    with pytest.raises(ValueError, match="colour"):
        bench.colour = "novelty"
    texts = [own.get_text() for own in bench.views["map"].figure().axes[0].texts]
    assert set(legend(bench)) & set(texts)


def test_the_category_tab_follows_the_lasso_and_the_map_follows_it(topics):
    bench = cs.explore(topics, "ant", tab="overview")
    assert not bench.review.is_audited
    lasso(bench, topics.ids[40:80])
    bench.tab = "category"
    assert (bench.category, bench.selection) == ("bee", topics.ids[40:80])
    assert bench.views["reader"].scene["title"].startswith(topics.ids[40])
    bench.category = "*"
    bench.step = 40
    bench.selection = topics.ids[40:80]
    keys = bench.views["bundle"].emphasis["legend"]
    assert "like the selection" in [key.label for key in keys]
    bench.selection = topics.ids[:50]
    assert lit(bench) == list(range(50))


def test_no_labels_get_regions_and_then_a_first_category(topics):
    corpus = cs.Corpus(topics.texts)
    bench = cs.explore(corpus, report=cs.audit(corpus))
    assert (bench.tab, bench.colour) == ("overview", "region")
    lasso(bench, range(40))
    press(bench, "map_review", "create", label="first")
    assert legend(bench) == ["first", "no label"]


def test_vectors_alone_have_a_map(embedded):
    explorer = cs.MapExplorer(embedded)
    assert explorer.coordinates.index.tolist() == list(embedded.ids)
    explorer.grow_from(embedded.ids[50:53])
    explorer.grown_size = 40
    assert explorer.grown == embedded.ids[40:80]


def test_a_checked_batch_lies_on_the_trusted_map(topics):
    batch = cs.Corpus(texts_on("eel", 15), ["bee"] * 15)
    bench = cs.explore(batch, report=cs.check(batch, against=topics).report)
    assert legend(bench) == ["new topic", "earlier documents"]
    assert bench.coordinates.equals(cs.MapExplorer(batch, against=topics).coordinates)
    assert "an earlier document" in bench.views["map"]._on_hover(20)
    send(bench, "map", "click", point=20, mode="replace")
    assert not bench.selection


def test_refining_keeps_the_zoom_and_the_selection(topics, monkeypatch):
    monkeypatch.setattr(layout, "_SAMPLES", (30, 200))
    explorer = cs.MapExplorer(topics, random_state=11)
    view = explorer.views["map"]
    first = view.scene["x"]
    view.scales["x"].min = 50
    explorer.selection = topics.ids[:2]
    while view.emphasis["is_unfinished"]:
        send(explorer, "map", "refine")
    assert view.scene["x"] == pytest.approx(explorer.coordinates.x, abs=1e-4)
    assert (view.scene["x"] != first).any()
    assert (view.scales["x"].min, explorer.selection) == (50, topics.ids[:2])
