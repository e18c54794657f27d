import re
from itertools import pairwise

import numpy as np
import pytest
from playwright.sync_api import expect

from corpuscope.figures.palette import GROUP_COLOURS


@pytest.fixture
def plots(lab):
    lab.show("e = cs.ForwardSearchExplorer(docs, 'stats'); e")
    return lab.view("bundle"), lab.view("traces")


def test_brushing_the_bundle_picks_runs_and_lists_their_subset(lab, plots):
    bundle, traces = plots
    curves, steps = (
        np.array(lab.value("e.bundle.min_dissimilarity")),
        lab.value("e.bundle.steps"),
    )
    window = curves[:, steps.index(40) : steps.index(50) + 1]
    middle = (window.max(axis=1).min() + window.min(axis=1).max()) / 2
    bundle.drag(bundle.share(40, window.max() + 0.02), bundle.share(50, middle))
    expected = np.flatnonzero(window.max(axis=1) >= middle).tolist()
    assert 0 < len(expected) < len(curves)
    assert lab.value("[e.runs, e.step]") == [expected, 45]
    subset = lab.value("e.bundle.ids[e.search.subset(45)]")
    assert lab.value("e.selection") == subset
    assert lab.view("documents").column(1) == subset[:25]
    expect(traces.root).to_contain_text("selected")
    lab.view("documents").root.get_by_text(subset[3], exact=True).click()
    expect(lab.view("reader").root.locator("b")).to_contain_text(subset[3])
    assert lab.view("reader").root.locator(".cs-text").text_content() == lab.value(
        "docs.take([e.focus]).texts[0]"
    )


def test_brushing_traces_adds_subtracts_and_keeps_groups(lab, plots):
    _, traces = plots
    last, ids = (
        np.array(lab.value("e.search.dissimilarities()[:, -1]")),
        np.array(lab.value("e.bundle.ids")),
    )
    lab.run("e.groups = {}")

    def brush(top, bottom, key=None):
        traces.drag(
            traces.share(len(ids) - 1.01, top),
            traces.share(len(ids) + 2, bottom),
            key=key,
        )
        return set(lab.value("e.selection"))

    def between(top, bottom):
        return set(ids[(last < top) & (last > bottom)])

    assert len(brush(0.9, 0.7) ^ between(0.9, 0.7)) <= 2 < len(between(0.9, 0.7))
    assert len(brush(0.72, 0.5, "Shift") ^ between(0.9, 0.5)) <= 2
    chosen = brush(0.95, 0.6, "Alt")
    assert len(chosen ^ between(0.6, 0.5)) <= 2 < len(chosen)
    groups = lab.view("groups")
    groups["title"].fill("middle")
    groups["keep"].click()
    assert lab.value("[sorted(e.groups['middle']), e.selection]") == [
        sorted(chosen),
        [],
    ]
    expect(traces.root.locator(".cs-legend")).to_contain_text("middle")
    groups.choose("recall", f"middle ({len(chosen)})")
    lab.view("search")["restart"].click()
    assert set(lab.value("e.bundle.ids[e.search.start]")) == chosen
    expect(traces.root).to_contain_text("your search")
    groups.unfold()["forget"].click()
    assert lab.value("e.groups") == {}


def test_the_cursor_is_dragged_played_nudged_and_set(lab, plots):
    bundle, traces = plots
    bundle.button("all steps").click()
    lab.settle()
    bundle.drag(
        (bundle.share(lab.value("e.step"), 0)[0], 0.98), (bundle.share(150, 0)[0], 0.98)
    )
    assert lab.value("e.step") == 150
    [entrant] = lab.value(
        "e.bundle.ids[list(set(e.search.subset(150)) - set(e.search.subset(149)))][:1]"
    )
    expect(bundle.root.locator(".cs-footer")).to_contain_text(entrant)
    lab.page.keyboard.press("ArrowRight")
    expect(traces.root).to_contain_text("m = 151")
    bundle.button("play").click()
    expect(traces.root).not_to_contain_text("m = 151")
    bundle.button("pause").click()
    assert lab.value("e.step") > 151
    lab.run("e.step = 33")
    expect(bundle.area).to_contain_text("m = 33")


def test_a_click_on_a_bunch_or_a_peak_and_hovering(lab, plots):
    bundle, traces = plots
    bunch = lab.value("e.bundle.bunches(e.step)[0]")
    bundle.root.locator(".cs-bunches button", has_text=f"{len(bunch)} runs").click()
    assert lab.value("e.runs") == bunch
    highest, value = lab.value(
        "[(d := e.search.dissimilarities()[:, -1]).argmax(), d.max()]"
    )
    traces.move(*traces.share(lab.value("e.bundle.steps[-1]"), value + 0.004))
    id_, step = lab.value(f"[e.bundle.ids[{highest}], e.search.entry_step[{highest}]]")
    expect(traces.root.locator(".cs-tip")).to_contain_text(f"{id_}: ")
    expect(traces.root.locator(".cs-tip")).to_contain_text(f"m = {step}")

    label = bundle.root.locator("rect[data-key='0']").bounding_box()
    lab.page.mouse.move(label["x"] + 9, label["y"] + 5)
    entrants = lab.value("e.peaks.ids[0]")
    expect(bundle.root.locator(".cs-tip")).to_contain_text(f"{len(entrants)} enter: ")
    lab.page.mouse.down()
    lab.page.mouse.up()
    assert lab.value("e.selection") == entrants
    lab.view("documents").root.get_by_text(entrants[23], exact=True).click()
    for _ in range(3):
        lab.page.keyboard.press("ArrowDown")
    assert lab.value("[e.focus, e.selection]") == [entrants[26], entrants]
    expect(lab.view("documents").root.locator(".cs-open")).to_be_in_viewport()


def test_settings_recompute_and_a_failure_is_shown(lab, plots):
    controls = lab.view("search").unfold()
    controls["category"].select_option("linalg")
    controls["weighting"].select_option("counts")
    controls["statistic"].select_option("gap")
    controls.type("n_starts", "40")
    controls.type("m0", "3")
    assert lab.value("[e.category, e.weighting, e.bundle.starts.shape]") == [
        "linalg",
        "tf",
        [40, 3],
    ]
    expect(plots[0].root).to_contain_text("Gap: outside")
    controls.type("m0", "5000")
    expect(lab.view("status")["error"]).to_contain_text("Lower m0")
    expect(controls["m0"]).to_have_value("3")
    assert lab.value("e.m0") == 3
    bubble = lab.view("status").root.locator(".cs-bubble")
    expect(bubble).to_be_hidden()

    # With the status line out of sight, the error comes to the pointer.
    lab.view("status").root.evaluate("line => line.style.translate = '0 -2000px'")
    controls["m0"].click()
    controls.type("m0", "6000")
    expect(bubble).to_contain_text("m0=6000")
    expect(bubble).to_be_in_viewport(ratio=1)


def test_a_bundle_that_is_shown_twice_has_one_play(lab):
    lab.show(
        "from ipywidgets import HBox\n"
        "e = cs.ForwardSearchExplorer(docs, 'linalg'); HBox([e.views['bundle']] * 2)"
    )
    before = lab.value("e.step")
    lab.view("bundle", 0).button("play").click()
    lab.view("bundle", 1).button("pause").click()
    lab.page.wait_for_timeout(300)
    paused = lab.value("e.step")
    lab.page.wait_for_timeout(400)
    assert before < paused == lab.value("e.step")
    expect(lab.view("bundle", 0).button("play")).to_be_visible()


def test_the_latest_request_wins_and_long_work_shows_progress(lab, plots):
    lab.run(
        "opened = []; e.observe(lambda change: (opened.append(change.new), "
        "time.sleep(2)), 'category')"
    )
    for name in ("fft", "io", "sparse", "signal"):
        lab.view("search")["category"].select_option(name)
    assert lab.value("opened") == ["fft", "signal"]
    lab.view("search").unfold()["envelopes"].click()
    expect(lab.view("status")["work"]).to_contain_text("Simulating")
    expect(plots[0].root.locator(".cs-legend")).to_contain_text(
        "envelopes", timeout=60_000
    )


def test_a_large_search_shows_at_once_and_the_stop_button_ends_it(lab):
    lab.show("e = cs.ForwardSearchExplorer(docs, '*', n_starts=20); e")
    search, status = lab.view("search").unfold(), lab.view("status")
    expect(search["verdict"]).to_contain_text("documents form", timeout=30_000)
    # A first step that outlasts the test, however fast the machine.
    lab.run(
        "from unittest.mock import patch\n"
        "slow = patch('corpuscope.search.forward.grow_exactly',"
        " lambda *_: [time.sleep(0.01) for _ in range(6000)])\n"
        "slow.start()"
    )
    try:
        search["n_starts"].fill("10000")
        search["n_starts"].press("Enter")
        expect(status["work"]).to_have_text("Searching…", timeout=30_000)
        lab.page.locator("[data-command='notebook:interrupt-kernel']").first.click()
        expect(status["error"]).to_have_text("Interrupted.", timeout=30_000)
    finally:
        lab.run("slow.stop()")
    assert lab.value("len(e.bundle)") == 20
    expect(search["n_starts"]).to_have_value("20")
    search.type("n_starts", "30")
    assert lab.value("len(e.bundle)") == 30


def test_a_slow_cell_shows_its_progress_and_leaves_no_line(lab):
    lab.run("slow = cs.Preprocessor(tokenizer=lambda text: time.sleep(0.3) or [text])")
    outputs = lab.page.locator(".jp-OutputArea-output")
    code = "for _ in range(4): slow.fit(['oil'] * 5)\nprint('done')"
    lab.start(code, wait=False)
    expect(outputs.first).to_contain_text("Counting words: ", timeout=30_000)
    expect(outputs.last).to_have_text("done", timeout=30_000)
    assert "".join(outputs.all_inner_texts()).strip() == "done"
    # Erased outputs count towards JupyterLab's limit, so the jobs shared one.
    cell = "jupyterapp.shell.currentWidget.content.widgets[0]"
    assert lab.page.evaluate(f"{cell}.model.outputs.length") == 2


def test_the_bundle_opens_on_its_bunches_in_their_groups_colours(lab, plots):
    bundle, _ = plots
    assert 120 < bundle.limits()[1] < 160
    lab.run("e.step = 80; e.groups = {}")
    expect(bundle.area).to_contain_text("m = 80")
    heights = lab.value(
        "[e.bundle.min_dissimilarity[b[0], 100 - e.m0] for b in e.bundle.bunches(80)]"
    )
    labels, thickness = bundle.root.locator(".cs-bunches button"), []
    for number, height in enumerate(heights):
        labels.nth(number).click()
        lab.settle()
        lab.view("groups")["keep"].click()
        expect(bundle.root.get_by_title(f"“Group {number + 1}”")).to_be_visible()
        lab.run("e.runs = ()")
        expect(bundle.root.locator(".cs-legend")).not_to_contain_text("picked")
        lab.settle()
        # Well beyond the cursor, the bunch still has its group's colour.
        own = bundle.pixels_of(GROUP_COLOURS[number + 1])  # "Group 1" is the first.
        u, v = bundle.share(100, height)
        column = np.flatnonzero(own[:, int(u * own.shape[1])])
        assert column.mean() / len(own) == pytest.approx(v, abs=0.03)
        thickness.append(
            own[:, int(0.35 * own.shape[1]) : int(0.45 * own.shape[1])].sum()
        )
        label = labels.nth(number).bounding_box()
        assert label["y"] + label["height"] <= bundle.area.bounding_box()["y"]
    assert thickness[0] > thickness[1] > 0


def test_play_starts_from_the_selection_and_names_every_change(lab):
    lab.show(
        "natives, strangers = (docs.category(c).ids for c in ('linalg', 'ndimage'))\n"
        "e = cs.ForwardSearchExplorer(docs.take(natives + strangers[:8]), '*')\n"
        "e.selection, e.step = natives[:4] + strangers[:3], 60; e"
    )
    bundle = lab.view("bundle")
    lab.view("search")["restart"].click()
    assert lab.value("e.step") == 7
    bundle.root.locator(".cs-footer").evaluate("""footer => {
      window.captions = [];
      new MutationObserver(() => captions.push(footer.textContent))
        .observe(footer, { childList: true });
    }""")
    bundle.button("play").click()
    lab.soon("e.step > 20")
    bundle.button("pause").click()
    captions, left = lab.page.evaluate("captions"), 0
    subsets = lab.value("[e.bundle.ids[e.search.subset(m)] for m in range(7, 21)]")
    for m, (before, after) in enumerate(pairwise(map(set, subsets)), 8):
        caption = next(caption for caption in captions if f"m = {m}." in caption)
        parts = caption.split("In: ")
        for words, ids in zip(parts, (before - after, after - before), strict=True):
            named = sum(bool(re.search(rf"{id_}\b", words)) for id_ in ids)
            unnamed = sum(map(int, re.findall(r"and (\d+) more", words)))
            assert (named, unnamed) == (min(len(ids), 4), max(len(ids) - 4, 0))
        left += len(before - after)
    assert left
    assert len(lab.value("e.selection")) == 7


def test_no_group_is_lost_to_a_double_click_or_a_name_used_twice(lab, plots):
    groups, before = lab.view("groups").unfold(), lab.value("e.groups")
    for ids in (["stats.norm"], ["stats.t"]):
        lab.run(f"e.selection = {ids}")
        expect(groups["keep"]).to_be_enabled()
        groups["title"].press_sequentially("mine")
        groups["title"].press("Enter")
        assert lab.value("e.groups") == before | {"mine": ["stats.norm"]}
    expect(groups["error"]).to_contain_text("“mine” already")
    assert lab.value("e.selection") == ["stats.t"]
    expect(groups["title"]).to_have_value("mine")

    groups.choose("recall", "mine (1)")
    groups["forget"].dblclick()
    assert lab.value("e.groups") == before
    expect(groups["forgotten"]).to_have_text("Forgot “mine”.")
    groups["forget_all"].dblclick()
    assert lab.value("e.groups") == {}
    for _ in range(2):
        groups["restore"].click()
    assert lab.value("e.groups") == before | {"mine": ["stats.norm"]}
