"""The overview and the plane of a pair, through the messages of their scripts."""

import numpy as np
import pytest
from sklearn.metrics import f1_score

import corpuscope as cs
from corpuscope.state.desk_state import DeskState

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.fixture
def bench(shop, shop_report):
    bench = cs.explore(shop, "ant", report=shop_report, tab="overview")
    yield bench
    bench.close()


def send(bench, view, gesture, **values):
    message = {"type": gesture, "values": values, "token": "", "quiet": False}
    bench.views[view]._receive(None, message, [])
    assert not bench._workspace.status.error


def click(bench, view, row, column=0, twice=False):
    key = bench.views[view].scene["rows"][row]["key"]
    send(bench, view, "open", key=key, mode="replace", twice=twice, column=column)


def press(bench, button, name=""):
    controls = bench.views["regroup"].controls
    controls["name"].value = name
    controls[button].click()
    return bench._workspace.status.error or bench._workspace.status.news


@pytest.mark.parametrize("space", ["energy", "likelihood", "evidence"])
def test_a_pairs_plane_is_that_of_a_corpus_of_the_two(reuters, space):
    pair = cs.CategorySpaceExplorer(reuters, "crude", against="SHIP", space=space)
    sides = {
        id_: side
        for id_, own in zip(reuters.ids, reuters.labels, strict=True)
        if len(side := [name for name in own if name in ("crude", "ship")]) == 1
    }
    two = reuters.take(sides)
    two = cs.Corpus.from_matrix(
        two.counts, sides.values(), ids=two.ids, split=two.split
    )
    points, alone = (
        pair.points,
        cs.CategorySpaceExplorer(two, "crude", space=space).points,
    )
    assert points.index.tolist() == list(sides)
    rows = points.split == "test" if space == "evidence" else slice(None)
    assert np.allclose(points[["x", "y"]][rows], alone[["x", "y"]][rows])
    accepted = points.y < pair.line.slope * points.x + pair.line.intercept
    assert pair.scores.f1 == pytest.approx(f1_score(points.positive, accepted))
    words = pair.words
    assert "oil" in words.index[:3]
    assert "ships" in words.index[-5:] or "shipping" in words.index[-5:]
    has_oil = two.counts[:, reuters.vocabulary.index("oil")].toarray().ravel() > 0
    assert words.here["oil"] == pytest.approx(has_oil[points.positive].mean())
    assert "have both labels" in pair.views["plane"].emphasis["title"]


def test_a_pair_has_its_own_line_and_ends_with_another_category(topics):
    explorer = cs.CategorySpaceExplorer(topics, "ant")
    explorer.line = (2, 0)
    seen = []
    explorer.observe(lambda change: seen.append(change.new), "against")
    explorer.against = "bee"
    explorer.line = (3, 0)
    assert explorer.classifier().classifier.lines_[0] == (2, 0)
    explorer.category = "cod"
    assert (explorer.against, len(explorer.points), seen) == (None, 120, ["bee", None])
    explorer.category, explorer.against = "ant", "bee"
    assert explorer.line == (3, 0)
    for name, words in (("ant", "other than 'ant'"), ("be", "Did you mean 'bee'")):
        with pytest.raises(ValueError, match=words):
            explorer.against = name
    assert explorer.against == "bee"


def test_a_category_within_another_has_no_line_against_it():
    corpus = cs.Corpus(["oil", "corn", "wheat"], ["a", "b", ["b", "c"]])
    with pytest.raises(ValueError, match="has 'c' without 'b'"):
        cs.CategorySpaceExplorer(corpus, "b", against="c")


def test_a_stop_word_can_tell_short_texts_apart():
    texts = ["why verify me"] * 20 + ["how to verify me"] * 20
    corpus = cs.Corpus(texts, ["why"] * 20 + ["how"] * 20)
    assert (
        cs.CategorySpaceExplorer(corpus, "why", against="how").words.index[0] == "why"
    )


def test_a_merge_and_its_undoing_lead_from_the_pair_and_back(bench):
    click(bench, "proposals", 0)
    assert (bench.tab, bench.category, bench.against) == ("category", "bee", "wasp")
    assert "cannot tell" in bench.views["regroup"].controls["advice"].value
    assert "There is a category 'cod' already" in press(bench, "merge", "COD")
    assert press(bench, "merge", "insect") == "Merged 'bee', 'wasp' into 'insect'."
    assert (bench.category, bench.against, bench.scores.tp + bench.scores.fn) == (
        "insect",
        None,
        120,
    )
    assert set(bench.views["confusion"].scene["names"]) == {"ant", "cod"}
    bench.original_labels = True
    assert "wasp" in bench.views["confusion"].scene["names"]
    bench.original_labels = False
    bench.decisions.undo()
    assert (bench.category, bench.against) == ("bee", "wasp")


def test_renaming_and_splitting_keep_the_category_open(bench):
    ant = bench.report.categories.loc["ant"]
    assert press(bench, "rename") == "Type the new name first."
    assert press(bench, "rename", "emmet") == "Renamed 'ant' to 'emmet'."
    rows = {
        row["cells"][0]: row["cells"] for row in bench.views["categories"].scene["rows"]
    }
    assert rows["emmet"][2:] == (f"{ant.f1:.3f}", "12", f"{12 / 72:.1%}")
    assert ant.share == 12 / 72
    assert "F1 before" in dict(bench.views["categories"].scene["columns"])
    bench.selection = [*range(180, 192), 200]
    assert press(bench, "split", "fish") == "Split 12 documents off 'emmet' as 'fish'."
    assert bench.category == "emmet"
    assert bench.corrected().category("fish").ids == tuple(range(180, 192))


def test_a_box_in_the_picture_selects_the_confused_documents(bench):
    names = bench.views["confusion"].scene["names"]
    x, y = names.index("cod"), len(names) - names.index("ant")
    path = [[x + 0.2, y - 0.2], [x + 0.8, y - 0.8]]
    send(bench, "confusion", "brush", path=path, mode="replace")
    assert set(bench.selection) == set(range(180, 192))
    assert len(bench.views["confusion"].emphasis["marks"][0].x) == 1
    [ax] = bench.views["confusion"].figure().axes
    assert [label.get_text() for label in ax.get_yticklabels()] == list(names)


def test_a_column_selects_filters_colours_and_shows(bench, shop_frame):
    by_di = shop_frame.query("annotator == 'di'")
    click(bench, "sources", 0)
    assert set(bench.selection) == set(by_di.dropna(subset="label").index)
    click(bench, "sources", 0, column=2)
    assert len(bench.selection) == bench.report.by("annotator").suspects["di"]
    bench.decisions.relabel(180, "cod")
    click(bench, "sources", 0, column=4)
    assert bench.selection == (180,)

    click(bench, "sources", 0, twice=True)
    assert bench.tab == "review"
    listed = bench.views["queue"].scene["total"]
    assert listed >= bench.report.issues.id.isin(by_di.index).sum()
    assert set(
        bench._workspace.state(DeskState).queue.rows[
            bench._workspace.state(DeskState).listed()
        ]
    ) <= set(by_di.index)
    assert "annotator: di" in bench.views["desk"].emphasis["documents"][0]["columns"]
    bench.views["filter"].controls["spot"].click()
    assert bench.views["queue"].scene["total"] == 100

    bench.column, bench.selection = "Annotator", [4]
    legend = [key.label for key in bench.views["plane"].emphasis["legend"]]
    assert {"ann", "bo", "cy", "di"} <= set(legend)
    assert "di" in bench.views["documents"].scene["rows"][0]["cells"]
    assert "annotator: di" in bench.views["reader"].scene["facts"]


def test_unlabelled_documents_are_drawn_and_caught_but_not_scored(bench):
    plane = bench.views["plane"]
    assert len(plane.scene["x"]) - len(plane.scene["sides"]) == 30
    assert len(bench.points) == 312
    send(
        bench,
        "plane",
        "brush",
        path=[[-1, -1], [2, -1], [2, 2], [-1, 2]],
        mode="replace",
    )
    assert len(bench.selection) == 342
    click(bench, "arrivals", 0)
    assert bench.selection == tuple(range(332, 342))
    bench.views["accept"].controls["confidence"].value = 0.5
    bench.views["accept"].controls["accept"].click()
    assert len(bench.points) == 332
    assert bench.views["arrivals"].scene["total"] == 1


def test_leaks_are_counted_opened_dropped_and_brought_back(topics):
    texts = [*topics.texts, topics.texts[3], topics.texts[43]]
    labels = [*topics.labels, "ant", "cod"]
    corpus = cs.Corpus(texts, labels, split=[*topics.split, "train", "train"])
    bench = cs.explore(corpus, tab="overview")
    send(bench, "auditor", "catch_up")
    small_tabs = bench._tabs.widget.children[0].children[1]
    assert small_tabs.get_title(2) == "Leaks: 2"
    click(bench, "leaks", 1)
    assert (bench.tab, set(bench.selection)) == ("category", {43, 121})
    assert len(bench.views["documents"].scene["rows"]) == 2
    bench.views["twins"].controls["drop"].click()
    assert (small_tabs.get_title(2), len(bench.corrected())) == ("Leaks: 0", 120)
    bench.views["header"].catch_up()
    bench.views["header"].controls["undo"].click()
    assert small_tabs.get_title(2) == "Leaks: 2"


def test_a_pair_says_what_its_merge_would_buy_once_it_is_audited(shop):
    bench = cs.explore(shop, "bee")
    bench.against = "wasp"
    controls = bench.views["regroup"].controls
    assert not controls["advice"].value
    press(bench, "preview")
    assert (
        bench.review.preview_merge("bee", "wasp").describe() in controls["advice"].value
    )
