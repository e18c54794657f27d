import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

import corpuscope as cs
from tests.browser import driver
from tests.conftest import need_archive

pytestmark = pytest.mark.xdist_group("browser")
MARKUP = "<img src=x onerror=window.pwned=1> $5 and $6"


def test_from_a_suspect_to_a_corrected_file(lab, server, topics):
    topics.write(server.folder / "in.csv")
    lab.show("e = cs.explore(cs.read('in.csv'), 'bee'); e")
    review = lab.view("review")
    review.button("Run the audit").click()
    expect(lab.view("reader").root).to_contain_text("Reads like 'ant', not 'cod'")
    assert lab.value("[e.category, e.selection]") == ["cod", ["a0"]]
    expect(review["label"]).to_have_value("ant")
    review["relabel"].click()
    expect(review["saved"]).to_have_text("1 document decided, unsaved.")
    review["save"].click()
    expect(review["saved"]).to_contain_text("saved in decisions.jsonl")
    lab.run("e.selection = ['b1', 'b2']")
    expect(review["target"]).to_contain_text("all 2 selected")
    review["target"].select_option("all")
    for action, label, labels in (
        ("add", "Cod", ["bee", "cod"]),
        ("remove", "bee", ["cod"]),
        ("keep", "", ["bee"]),
    ):
        lab.settle()
        review["label"].fill(label)
        review[action].click()
        assert lab.value("e.corrected().take(['b1', 'b2']).labels") == [labels] * 2
    review["drop"].click()
    assert lab.value("len(e.corrected())") == 118
    review["undo"].click()
    review["refit"].click()
    expect(review.root).to_contain_text("30 untouched test documents")
    review["write"].click()
    expect(review.root).to_contain_text("Wrote in-corrected.csv")
    with pytest.warns(UserWarning, match="Took"):
        original, copy = (
            cs.read(server.folder / name) for name in ("in.csv", "in-corrected.csv")
        )
    assert (copy.ids, copy.labels) == (topics.ids, (("ant",), *topics.labels[1:]))
    assert (
        cs.Decisions(original, server.folder / "decisions.jsonl").corrected().labels
        == copy.labels
    )


def test_a_click_that_arrives_after_the_reader_moved_decides_nothing(lab):
    lab.show("e = cs.explore(docs, report=cs.audit(docs, random_state=0)); e")
    lab.run("e.observe(lambda change: time.sleep(1), 'focus')")
    lab.view("review")["next"].click()
    lab.view("review")["drop"].click()
    expect(lab.view("footer")["error"]).to_contain_text("nothing was decided")
    assert lab.value("len(e.decisions)") == 0


def test_both_papers_share_one_selection_on_reuters(lab):
    need_archive("reuters21578.tar.gz")
    lab.show("e = cs.explore(cs.datasets.fetch_reuters(), 'ship'); e")
    categories, plane, traces = map(lab.view, ("categories", "plane", "traces"))
    categories.root.get_by_role("searchbox").fill("CRU")
    expect(categories.root.locator("tbody tr")).to_have_count(1)
    categories.root.get_by_text("crude").click()
    assert categories.column(3) == [f"{lab.value('e.test_scores.f1'):.3f}"]
    for act, follower in (
        (lambda: traces.drag((0.9, 0.01), (0.99, 0.3)), plane),
        (plane["test-fn"].click, traces),
    ):
        before = follower.root.locator("canvas").evaluate(
            "canvas => canvas.toDataURL()"
        )
        act()
        assert lab.value(
            "bool(e.selection) and e.points.positive[list(e.selection)].all()"
        )
        assert (
            follower.root.locator("canvas").evaluate("canvas => canvas.toDataURL()")
            != before
        )


@pytest.mark.parametrize("width", [1000, 1920, 1400])
def test_nothing_sticks_out_and_the_dark_theme_is_followed(lab, width):
    lab.page.set_viewport_size({"width": width, "height": 1500})
    lab.show("e = cs.explore(docs); e")
    overflowing = (
        "all => all.filter(v => v.scrollWidth > v.clientWidth + 1).map(v => "
        "v.dataset.view ?? v.className)"
    )
    assert (
        lab.page.locator(".cs-view, .cs-explorer, .cs-footer").evaluate_all(overflowing)
        == []
    )
    if width == 1920:
        corner = (
            "document.querySelector('[data-view=plane] "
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
        "e = cs.explore(few, report=report); e.groups = {bad: e.bundle.ids[:2]}; "
        "e.selection = e.bundle.ids[:1]; display(e, report)"
    )
    plane = lab.view("plane")
    plane.move(*plane.share(*lab.value("e.points.iloc[0, :2]")))
    expect(plane.root.locator(".cs-tip")).to_contain_text(MARKUP)
    for name in (
        "categories",
        "bundle",
        "traces",
        "plane",
        "groups",
        "documents",
        "queue",
        "reader",
        "review",
    ):
        expect(lab.view(name).root).to_contain_text(MARKUP)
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


def test_the_game(lab):
    lab.show("e = cs.Game(docs, random_state=1); e")
    puzzle, plane = lab.view("puzzle"), lab.view("plane")
    plane.drag(plane.handles()[1], (0.9, 0.4))
    expect(plane["test-f1"]).to_have_count(0)
    puzzle["commit"].click()
    expect(puzzle["marks"]).to_contain_text(f"yours {plane['test-f1'].inner_text()}")
    puzzle["switch"].click()
    lab.view("traces").root.locator("[data-view]").wait_for()
    lab.view("traces").drag((0.9, 0.01), (0.99, 0.25))
    puzzle["commit"].click()
    expect(puzzle["marks"]).to_contain_text(
        f"recall {lab.value('e.marks')['recall']:.2f}"
    )


def drag_moves_f1(page):
    plane = driver.View(page, "plane")
    plane.root.locator(".cs-handle").first.wait_for(timeout=120_000)
    before = plane.counts("train")
    plane.drag(plane.handles()[1], (0.9, 0.8))
    assert plane.counts("train") != before
    plane["train-tp"].click()
    expect(
        page.locator(
            "[data-view=documents] b", has_text=f"{plane.counts('train')[0]} selected"
        ).first
    ).to_be_visible()


def test_notebook_7(browser, server):
    notebook = driver.Notebook(browser, server, app="notebook")
    notebook.show("cs.explore(cs.datasets.load_scipy_docs())")
    drag_moves_f1(notebook.page)
    notebook.close()


@contextmanager
def command(folder, *arguments):
    port = driver.free_port()
    call = [
        sys.executable,
        "-m",
        "corpuscope",
        *arguments,
        "--no-browser",
        "--port",
        str(port),
    ]
    with subprocess.Popen(
        call, cwd=folder, stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            address = next(line for line in process.stdout if "http" in line).split()[
                -1
            ]
            assert address.startswith(f"http://127.0.0.1:{port}/")
            yield address
        finally:
            process.send_signal(signal.SIGINT)
    assert process.returncode == 0
    assert not driver.listening(port)


@pytest.mark.parametrize("file", [[], ["it's.csv"]])
def test_the_demo_runs_in_voila_and_stops_on_ctrl_c(browser, tmp_path, topics, file):
    topics.write(tmp_path / "it's.csv")
    with command(tmp_path, "demo", *file) as address, browser.new_page() as page:
        page.goto(address, timeout=120_000)
        drag_moves_f1(page)
        driver.View(page, "review")["write"].click()
        expect(driver.View(page, "review").root).to_contain_text("Wrote")
    assert len(list(tmp_path.glob("*corrected.csv"))) == 1


def test_lab_keeps_a_users_edits_and_needs_its_token(browser, tmp_path):
    (tmp_path / "1-tour.ipynb").write_text("mine")
    with command(tmp_path, "lab", ".") as address, browser.new_page() as page:
        root, token = address.split("/lab/")[0], address.split("?")[1]
        assert page.request.get(f"{root}/api/contents").status == 403
        assert (
            len(page.request.get(f"{root}/api/contents?{token}").json()["content"]) == 7
        )
    assert (tmp_path / "1-tour.ipynb").read_text() == "mine"
