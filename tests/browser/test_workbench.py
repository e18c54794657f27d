import pytest
from playwright.sync_api import expect

import corpuscope as cs
from tests.browser import driver
from tests.conftest import need_archive

MARKUP = "<img src=x onerror=window.pwned=1> $5 and $6"


def test_from_a_suspect_to_a_corrected_file(lab, server, topics):
    topics.write(server.folder / "in.csv")
    lab.show("e = cs.explore(cs.read('in.csv'), 'bee'); e")
    header, status = lab.view("header"), lab.view("status")
    lab.tab("Review")
    desk = lab.view("desk")
    expect(desk.root).to_contain_text("Reads like 'ant', not 'cod'")
    desk["accept"].dblclick()
    expect(header["saved"]).to_have_text("1 decided, unsaved.")
    header["save"].click()
    expect(header["saved"]).to_contain_text("saved in in-decisions.jsonl")
    header.unfold()["refit"].click()
    expect(desk.root).to_contain_text("say the same of all 30 test documents")
    header.unfold()["write"].click()
    expect(status.root).to_contain_text("Wrote in-corrected.csv")
    for button, name in (
        ("download", "in-corrected.csv"),
        ("journal", "in-decisions.jsonl"),
    ):
        with lab.page.expect_download() as download:
            header[button].click()
        assert download.value.suggested_filename == name
        assert download.value.path().read_bytes() == (server.folder / name).read_bytes()
    with pytest.warns(UserWarning, match="Took"):
        original, copy = (
            cs.read(server.folder / name) for name in ("in.csv", "in-corrected.csv")
        )
    assert (copy.ids, copy.labels) == (topics.ids, (("ant",), *topics.labels[1:]))
    decisions = cs.Decisions(original, server.folder / "in-decisions.jsonl")
    assert decisions.corrected().labels == copy.labels


def test_sizes_plane_and_searches_follow_a_decision_and_its_undoing(lab):
    lab.show("e = cs.explore(docs, 'signal'); e")
    plane, review, header = map(lab.view, ("plane", "review", "header"))
    plane.drag(plane.handles()[1], (0.9, 0.4))
    line, size = lab.value("[e.line, len(e.bundle.ids)]")
    before = plane.counts("train"), lab.view("traces").picture()
    lab.run("e.selection = docs.train.category('fft').ids[:7]")
    review.choose("target", "For all 7 selected")
    review["label"].fill("Signal")
    review["relabel"].dblclick()
    expect(lab.view("search")["verdict"]).to_contain_text(f"These {size + 7} documents")
    assert review["target"].input_value() == "For this document"
    assert lab.value("e.line") == line
    tp, _, fn, _ = after = plane.counts("train")
    assert tp + fn == before[0][0] + before[0][2] + 7
    for counts in (before[0], after):
        header["original"].click()
        lab.settle()
        assert plane.counts("train") == counts
    lab.tab("Overview")
    row = lab.view("categories").root.locator("tr.cs-open")
    expect(row).to_contain_text(str(size + 7))
    header["undo"].click()
    expect(lab.view("status").root).to_contain_text("Undone: relabelled 7 documents")
    expect(row).to_contain_text(str(size))
    lab.tab("Category")
    assert plane.counts("train") == before[0]


def test_no_slip_of_the_hand_erases_another_label(lab):
    need_archive("reuters21578.tar.gz")
    lab.show("e = cs.explore(cs.datasets.fetch_reuters(), 'ship'); e.focus = 1904; e")
    review, labels = lab.view("review"), "e.corrected().take([1904]).labels[0]"
    review["label"].fill("trde")
    review["relabel"].click()
    expect(lab.view("status")["error"]).to_contain_text("Did you mean 'trade'")
    assert lab.value(labels) == ["ship", "crude"]
    review["create"].click()
    assert lab.value(labels) == ["trde", "crude"]
    review["label"].fill("trade")
    review["relabel"].dblclick()
    assert lab.value(labels) == ["trade", "crude"]


def test_a_click_that_arrives_after_the_reader_moved_decides_nothing(lab):
    lab.show("e = cs.explore(docs); e.selection = []; e.focus = 'fft.fft'; e")
    lab.run("e.observe(lambda change: time.sleep(1), 'focus')")
    lab.view("documents").root.locator("tbody tr").first.click()
    lab.view("review")["drop"].click()
    expect(lab.view("status")["error"]).to_contain_text("nothing was decided")
    assert lab.value("len(e.decisions)") == 0


def test_both_papers_share_one_selection_on_reuters(lab):
    need_archive("reuters21578.tar.gz")
    lab.show("e = cs.explore(cs.datasets.fetch_reuters(), 'ship'); e")
    categories, plane, traces = map(lab.view, ("categories", "plane", "traces"))
    lab.tab("Overview")
    categories.root.get_by_role("searchbox").fill("CRU")
    expect(categories.root.locator("tbody tr")).to_have_count(1)
    listed = categories.column(3)
    categories.root.get_by_text("crude").click()
    assert listed == [f"{lab.value('e.report.categories.f1.crude'):.3f}"]
    assert lab.value("[e.tab, e.category]") == ["category", "crude"]
    for act, follower in (
        (lambda: traces.drag((0.9, 0.01), (0.99, 0.3)), plane),
        (plane["test-fn"].click, traces),
    ):
        before = follower.picture()
        act()
        assert lab.value(
            "bool(e.selection) and e.points.positive[list(e.selection)].all()"
        )
        assert follower.picture() != before


@pytest.mark.parametrize("width", [1000, 1920, 1400])
def test_nothing_sticks_out_and_the_dark_theme_is_followed(lab, width):
    lab.page.set_viewport_size({"width": width, "height": 1500})
    lab.show("e = cs.explore(docs); e")
    overflowing = (
        "all => all.filter(v => v.scrollWidth > v.clientWidth + 1).map(v => "
        "v.dataset.view ?? v.className)"
    )
    for tab in ("Review", "Overview", "Category"):
        lab.tab(tab)
        panels = lab.page.locator(".cs-view, .cs-explorer, .cs-footer")
        assert panels.evaluate_all(overflowing) == []
    if width == 1920:
        corner = (
            "document.querySelector('[data-view=plane] .cs-area "
            "canvas').getContext('2d').getImageData(0, 0, 1, 1).data[0]"
        )
        for theme, test in (("Dark", "< 60"), ("Light", "> 200")):
            lab.command("apputils:change-theme", theme=f"JupyterLab {theme}")
            lab.page.wait_for_function(f"{corner} {test}")
            lab.page.locator("#jupyterlab-splash").wait_for(state="detached")


def test_users_text_stays_text(lab):
    lab.run(
        f"bad = {MARKUP!r}; few = docs.take(docs.ids[::8])\n"
        "few = cs.Corpus([bad + t for t in few.texts], [bad + own[0] for own in "
        "few.labels],"
        " ids=[bad + i for i in few.ids], titles=[bad] * len(few)); report = "
        "cs.audit(few, random_state=0)"
    )
    lab.show(
        "e = cs.explore(few, report=report, reviewer=bad, tab='category')\n"
        "e.groups = {bad: e.bundle.ids[:2]}; "
        "e.selection = e.bundle.ids[:1]; display(e, report)"
    )
    plane = lab.view("plane")
    plane.move(*plane.share(*lab.value("e.points.iloc[0, :2]")))
    expect(plane.root.locator(".cs-tip")).to_contain_text(MARKUP)
    for name in (
        "header",
        "bundle",
        "traces",
        "plane",
        "groups",
        "documents",
        "reader",
    ):
        expect(lab.view(name).root).to_contain_text(MARKUP)
    option = lab.view("review").root.locator("datalist option").first
    assert option.get_attribute("value").startswith(MARKUP)
    lab.view("groups")["title"].fill(MARKUP)
    lab.view("groups")["keep"].click()
    expect(lab.view("groups")["error"]).to_contain_text(MARKUP)
    lab.tab("Review")
    lab.view("desk")["relabel"].click()
    expect(lab.view("desk").root.get_by_role("option").first).to_contain_text(MARKUP)
    lab.page.keyboard.press("Enter")
    for name in ("status", "desk", "queue", "place"):
        expect(lab.view(name).root).to_contain_text(MARKUP)
    lab.tab("Overview")
    expect(lab.view("categories").root).to_contain_text(MARKUP)
    expect(lab.page.locator(".jp-RenderedHTML table").first).to_contain_text(MARKUP)
    lab.page.wait_for_timeout(1000)
    assert lab.page.locator(".jp-OutputArea :is(img, mjx-container)").count() == 0
    assert lab.page.evaluate("window.pwned") is None


def test_the_reader_pages_through_a_long_text(lab):
    lab.show(
        "e = cs.CategorySpaceExplorer(cs.Corpus(['Oil prices rose. ' * 40_000, "
        "'corn'], ['a', 'b'])); e.focus = 0; e"
    )
    reader = lab.view("reader")
    reader.button("›").click()
    expect(reader.root).to_contain_text("page 2 of 57")
    assert set(reader.root.locator(".cs-text mark").all_text_contents()) == {
        "Oil",
        "prices",
        "rose",
    }


def test_a_decision_takes_the_label_on_screen_however_late_python_is(lab):
    lab.show("e = cs.explore(docs, 'fft'); e.selection = ['fft.fft']; e")
    review = lab.view("review")
    lab.run("e.decisions.store.listeners.append(lambda: time.sleep(1))")
    for label in ("io", "stats", "signal"):
        review["label"].fill(label)
        review["add"].click()
    labels = lab.value("e.corrected().take(['fft.fft']).labels")
    assert labels == [["fft", "io", "stats", "signal"]]


def test_views_in_a_users_box_keep_their_titles_and_their_widths(lab):
    lab.page.set_viewport_size({"width": 1100, "height": 1500})
    lab.show(
        "from ipywidgets import HBox, VBox; e = cs.explore(docs, 'stats')\n"
        "rows = [('bundle', 'plane'), ('documents', 'reader')]\n"
        "VBox([HBox([e.views[name] for name in row]) for row in rows])"
    )
    bundle, widths = lab.view("bundle"), set()
    for step in (20, 21, 22, 90):
        lab.run(f"e.step = {step}; e.focus = e.bundle.ids[{step}]")
        expect(bundle.root.locator(".cs-footer")).to_contain_text(f"m = {step}")
        boxes = lab.page.locator(".cs-view").all()
        widths |= {round(box.bounding_box()["width"]) for box in boxes}
    assert len(widths) == 1
    for title in lab.page.locator(".cs-title").all():
        assert title.bounding_box()["height"] < 30  # At most two lines.
    cell = lab.view("documents").root.locator("td.cs-main").first
    assert cell.bounding_box()["width"] > 0.4 * widths.pop()
    lab.page.set_viewport_size({"width": 1400, "height": 1500})


@pytest.mark.parametrize("place", [".cs-area", ".cs-is-title input", "tbody tr"])
def test_ctrl_s_saves_and_bare_letters_leave_the_cells_alone(lab, server, place):
    code = f"e = cs.CategorySpaceExplorer(docs); e  # {place}"
    lab.show(code)
    lab.page.locator(f".cs-view {place}").first.click()
    lab.page.keyboard.type("xab")
    lab.page.keyboard.press("Control+s")
    saved = server.folder / lab.name
    driver.until(lambda: code in saved.read_text(), 20)
    assert lab.page.locator(".jp-Cell").count() == 1


def test_round_two_is_played_in_the_list(lab):
    lab.show("e = cs.Game(docs, random_state=1); e.round = 2; e")
    table = lab.view("documents")
    table.button("enters").click()
    table.button("enters ▴").click()
    lab.settle()
    ids, rows = list(map(int, table.column(1))), table.root.locator("tbody tr")
    rows.nth(1).click()
    assert lab.value("[e.selection, e.focus]") == [[ids[1]], ids[1]]
    for number in (0, 2, 3):
        rows.nth(number).click(modifiers=["Shift"])
    rows.nth(2).click(modifiers=["Alt"])
    rows.nth(0).click()  # Reading a selected document changes nothing else.
    assert lab.value("[e.selection, e.focus]") == [[ids[1], ids[0], ids[3]], ids[0]]
    assert list(map(int, table.column(1))) == ids
    expect(table.root.locator("tr.cs-selected")).to_have_count(3)
    rows.nth(3).dblclick()
    assert lab.value("e.selection") == [ids[3]]
    lab.view("puzzle")["commit"].dblclick()
    expect(lab.view("puzzle")["marks"]).to_contain_text("You caught")
    lab.settle()
    expect(lab.view("status")["error"]).to_have_count(0)


def test_the_game(lab):
    lab.show("e = cs.Game(docs, random_state=1); e")
    puzzle, plane = lab.view("puzzle"), lab.view("plane")
    plane.drag(plane.handles()[1], (0.9, 0.4))
    expect(plane["test-f1"]).to_have_count(0)
    puzzle["commit"].click()
    expect(puzzle["marks"]).to_contain_text(f"yours {plane['test-f1'].inner_text()}")
    puzzle["switch"].click()
    driver.painted(lab.view("traces").root.locator("[data-view]"))
    lab.view("traces").drag((0.9, 0.01), (0.99, 0.25))
    puzzle["commit"].click()
    expect(puzzle["marks"]).to_contain_text(
        f"recall {lab.value('e.marks')['recall']:.2f}"
    )
