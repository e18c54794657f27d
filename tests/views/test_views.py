import ipywidgets
import numpy as np
import pytest

import corpuscope as cs
from corpuscope.figures.palette import BUNCH_COLOURS, GROUP_COLOURS
from corpuscope.views.core.channel import Assets, Channel, Script, parts_of
from tests.conftest import texts_on


def two_groups():
    texts = texts_on("ant", 40) + texts_on("bee", 25) + texts_on("cod", 20)
    return cs.ForwardSearchExplorer(cs.Corpus(texts, ["mixed"] * 65 + ["cod"] * 20))


def colours(explorer):
    legend = explorer.views["traces"].emphasis["legend"]
    return {key.label: key.colour for key in legend if key.label in explorer.groups}


@pytest.mark.parametrize("kind", [cs.explore, cs.Game])
def test_every_panel_is_whole_when_the_page_first_hears_of_it(
    topics, monkeypatch, kind
):
    opened, open_ = {}, ipywidgets.Widget.open

    def note(channel):
        opened[channel.name] = channel.scene, channel.emphasis
        open_(channel)

    monkeypatch.setattr(Channel, "open", note)
    views = kind(topics).views
    assert opened == {name: view._message() for name, view in views.items()}


def test_a_bunch_has_a_groups_colour_only_if_they_share_documents(reuters):
    explorer = cs.ForwardSearchExplorer(reuters, "crude")
    view, bundle, groups = explorer.views["bundle"], explorer.bundle, explorer.groups
    assert view.scales["x"].max < len(bundle.ids) / 3
    for number, bunch in enumerate(bundle.bunches(explorer.step)[:2]):
        explorer.runs = bunch
        groups[f"mine {number}"] = explorer.selection
    explorer.groups = groups
    names = {colour: name for name, colour in colours(explorer).items()}
    bunches = view.emphasis["bunches"]
    assert [names[bunch["colour"]] for bunch in bunches[:2]] == ["mine 0", "mine 1"]
    looks = {bunch["run"]: (bunch["colour"], bunch["sign"]) for bunch in bunches[:2]}
    for step in range(explorer.step, 200):  # As in play, until they merge.
        explorer.step = step
        if len(bundle.bunches(step)) < len(bunches):
            break
        now = {b["run"]: (b["colour"], b["sign"]) for b in view.emphasis["bunches"]}
        assert looks.items() <= now.items()
    explorer.groups = {"others": reuters.category("wheat").ids}
    assert not {bunch["colour"] for bunch in view.emphasis["bunches"]} & {
        *GROUP_COLOURS
    }
    assert not set(BUNCH_COLOURS) & set(GROUP_COLOURS)


@pytest.mark.parametrize(
    ("setting", "value"),
    [("n_starts", 50), ("m0", 3), ("envelopes", True), ("weighting", "binary")],
)
def test_a_setting_keeps_the_selection_and_the_colours(docs, setting, value):
    explorer = cs.ForwardSearchExplorer(docs, "linalg")
    explorer.groups |= {"mine": explorer.bundle.ids[:5]}
    explorer.selection = chosen = tuple(explorer.bundle.ids[5:9])
    before = colours(explorer)
    setattr(explorer, setting, value)
    after = colours(explorer)
    assert explorer.selection == chosen
    assert all(after[name] == before[name] for name in {"mine", *before} & {*after})
    assert after == before or setting == "weighting"
    assert "mine" in after


def test_forgetting_a_group_recolours_no_other_and_it_returns_in_its_colour():
    explorer = two_groups()
    explorer.groups |= {"mine": explorer.bundle.ids[:5]}
    groups, before = explorer.groups, colours(explorer)
    first, second, third = groups
    explorer.groups = {third: groups[third]}
    assert colours(explorer) == {third: before[third]}
    explorer.groups |= {second: groups[second]}
    assert colours(explorer) == {k: v for k, v in before.items() if k != first}


def test_python_is_warned_when_it_replaces_a_group(topics):
    selection = cs.Selection(topics)
    selection.groups, selection.ids = {"mine": ["a1"]}, ["a2"]
    with pytest.warns(UserWarning, match="Replaced the group 'mine'"):
        selection.keep("mine")
    assert selection.groups == {"mine": ("a2",)}


def test_a_stride_names_the_changes_of_all_its_steps(docs):
    explorer = cs.ForwardSearchExplorer(docs, "stats")
    explorer.step = 280
    explorer._search.advance(4)
    entered = set(explorer.search.subset(284)) - set(explorer.search.subset(280))
    caption = explorer.views["bundle"].emphasis["caption"]
    assert "Since m = 280" in caption
    assert [id_ in caption for id_ in explorer.bundle.ids[list(entered)]] == [True] * 4


def test_the_view_widens_for_the_cursor_but_a_zoom_stays(docs):
    explorer = cs.ForwardSearchExplorer(docs, "stats")
    scale = explorer.views["bundle"].scales["x"]
    explorer.step = 250
    assert scale.min < 5 < 298 < scale.max
    explorer.n_starts = 400
    scale.max = 60
    explorer.step = 250
    assert scale.max == 60


def test_the_reader_tints_the_few_strongest_terms(docs):
    explorer = cs.CategorySpaceExplorer(docs, "signal")
    explorer.focus = "signal.butter"
    pieces = explorer.views["reader"].scene["pieces"]
    tinted = [words for words, pull in pieces if pull]
    terms = docs.preprocessor.transform(tinted).indices
    pulls = np.abs(explorer._plane.pulls(docs.ids.index("signal.butter")).toarray()[0])
    assert set(terms) == set(np.argsort(-pulls)[:8])


def test_the_f1_on_screen_can_be_checked_from_the_points(docs):
    explorer = cs.CategorySpaceExplorer(docs, "signal")
    slope, intercept = explorer.line
    for part, points in explorer.points.groupby("split"):
        accepted = points.y < slope * points.x + intercept
        f1 = (
            2
            * (accepted & points.positive).sum()
            / (accepted.sum() + points.positive.sum())
        )
        assert tuple(points.index) == getattr(docs, part).ids
        assert getattr(explorer, f"{part}_scores").f1 == pytest.approx(f1)


def test_all_views_share_one_copy_of_the_scripts_which_outlives_them(topics):
    first, second = cs.explore(topics), cs.Game(topics)
    views = [*first.views.values(), *second.views.values()]
    scripts = [part for part in parts_of(views) if isinstance(part, Script)]
    assert len(scripts) == len(views)
    [assets] = {script.assets for script in scripts}
    assert all(len(script._esm) < len(assets.script) / 20 for script in scripts)
    first.close()
    assert Assets.shared() is assets


def test_a_group_has_one_number_and_colour_in_python_and_in_every_plot():
    explorer = two_groups()
    found = cs.find_groups(explorer.corpus.category("mixed"))
    bundle, traces = (explorer.views[name] for name in ("bundle", "traces"))
    expected = {("0", GROUP_COLOURS[0]), ("1", GROUP_COLOURS[1])}
    for name, ids in explorer.groups.items():
        assert ids == tuple(found.index[found == int(name[0])])
    assert {(b["sign"], b["colour"]) for b in bundle.emphasis["bunches"]} >= expected
    assert {(n.text, n.colour) for n in traces.emphasis["marks"][-1].names} == expected


def test_a_peak_says_what_enters_and_selects_it():
    explorer = two_groups()
    bundle = explorer.views["bundle"]
    number = int(explorer.peaks["step"].idxmax())
    labels = {name.key: name.text for name in bundle.emphasis["marks"][-1].names}
    assert labels[number].startswith("25 enter last: bee")
    bundle._on_click("replace", peak=number)
    assert explorer.selection == explorer.peaks.ids[number] == tuple(range(40, 65))
    assert explorer.search.subset(explorer.step).tolist() == list(range(40))


def test_picking_keeps_the_traces_zoom_and_clearing_ends_the_pick():
    explorer = two_groups()
    scale = explorer.views["traces"].scales["x"]
    scale.max = 30
    for bunch in explorer.bundle.bunches(8)[:8]:
        explorer.runs = bunch
        assert scale.max == 30
    explorer.views["groups"].controls["clear"].click()
    assert explorer.runs == ()


def test_the_arrow_keys_step_through_the_list_across_its_pages():
    explorer = two_groups()
    documents = explorer.views["documents"]
    explorer.selection = ()
    with documents._answering():
        documents._on_open(24, "replace", False)
    documents._on_step(1)
    assert (explorer.focus, documents.scene["first"]) == (25, 25)
    explorer.selection = [7, 9]
    for by, focus in ((1, 9), (1, 9), (-1, 7)):
        documents._on_step(by)
        assert (explorer.focus, explorer.selection) == (focus, (7, 9))


@pytest.mark.parametrize(
    ("typed", "number"),
    [("-1,000", -1000), ("−2,500.5", -2500.5), ("0,125", 0.125), ("1,5", 1.5)],
)
def test_a_typed_comma_is_for_thousands_or_for_decimals(topics, typed, number):
    explorer = cs.CategorySpaceExplorer(topics)
    field = explorer.views["line"].controls["intercept"]
    field.value = typed
    assert explorer.line.intercept == number
    field.value = "1,234"
    assert "may be 1234 or 1.234" in explorer._workspace.status.error
    assert explorer.line.intercept == number
