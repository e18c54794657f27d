import numpy as np
import pytest
from matplotlib.path import Path
from playwright.sync_api import expect

from tests.browser import driver


@pytest.fixture
def plane(lab):
    lab.show("e = cs.CategorySpaceExplorer(docs, 'signal'); e")
    return lab.view("plane")


def assert_counts_agree(lab, plane):
    for part in ("train", "test"):
        *counts, f1 = lab.value(f"[(s := e.{part}_scores).tp, s.fp, s.fn, s.tn, s.f1]")
        assert plane.counts(part) == counts
        assert float(plane[f"{part}-f1"].inner_text()) == pytest.approx(f1, abs=6e-4)


def assert_turns_to(lab, plane, place):
    pivot, handle = plane.handles()
    plane.drag(handle, place)
    slope, intercept = lab.value("e.line")
    for u, v in (pivot, place):
        x, _ = plane.data(u, v)
        assert plane.share(x, slope * x + intercept)[1] == pytest.approx(v, abs=0.01)
    assert_counts_agree(lab, plane)


def test_f1_follows_the_drag_before_python_hears_of_it(lab, plane):
    before, counts, middle = (
        lab.value("e.line"),
        plane.counts("train"),
        np.mean(plane.handles(), axis=0),
    )
    plane.drag(middle, middle - [0, 0.1], release=False)
    assert plane.counts("train") != counts
    assert lab.value("e.line") == before
    lab.page.mouse.up()
    low, high = plane.limits()[2:]
    assert lab.value("e.line") == pytest.approx(
        [before[0], before[1] + 0.1 * (high - low)], abs=2e-3
    )
    assert_counts_agree(lab, plane)


def test_the_line_turns_also_after_a_zoom_a_pan_and_a_resize(lab, plane):
    home = plane.limits()
    assert_turns_to(lab, plane, (0.8, 0.45))
    plane.move(*np.mean(plane.handles(), axis=0))
    lab.page.mouse.wheel(0, -250)
    expect(plane.area).not_to_have_attribute(
        "data-view", plane.area.get_attribute("data-view") * (plane.limits() == home)
    )
    zoomed = plane.limits()
    plane.drag((0.2, 0.1), (0.3, 0.1), button="right")
    assert plane.limits()[0] == pytest.approx(
        zoomed[0] - 0.1 * (zoomed[1] - zoomed[0]), abs=1e-3
    )
    plane.button("pan").click()
    assert_turns_to(lab, plane, (0.9, 0.3))
    for width in (1000, 1920, 1400):
        lab.page.set_viewport_size({"width": width, "height": 1500})
        lab.page.wait_for_timeout(400)
        assert_turns_to(lab, plane, (0.85, width / 5000))
    plane.button("reset").click()
    lab.settle()
    assert plane.limits() == home


def test_points_on_the_line_and_vertical_lines(lab, plane):
    for line in (
        "(0, p.y)",
        "(p.y / p.x, 0)",
        "(float('inf'), p.x)",
        "(-float('inf'), p.x)",
    ):
        counts = plane.counts("train")
        lab.run(f"e.line = (0, -1); p = e.points.iloc[7]; e.line = {line}")
        lab.page.wait_for_timeout(400)
        assert plane.counts("train") != counts
        assert_counts_agree(lab, plane)
    lab.run("e.fit('best')")
    expect(lab.view("line").unfold()["slope"]).not_to_have_value("-inf")
    lab.settle()
    pivot, handle = plane.handles()
    plane.drag(handle, (pivot[0], 0.1))
    assert lab.value("e.line[0]") == np.inf
    assert_counts_agree(lab, plane)


def test_box_and_lasso(lab, plane):
    points, ids = (
        np.array(lab.value("e.points[['x', 'y']].to_numpy()")),
        np.array(lab.value("e.points.index")),
    )
    for tool, path in (
        ("box", [(0.3, 0.2), (0.7, 0.45)]),
        ("lasso", [(0.3, 0.2), (0.7, 0.2), (0.35, 0.6)]),
    ):
        plane.button(tool).click()
        plane.drag(*path)
        corners = (
            path
            if tool == "lasso"
            else [(0.3, 0.2), (0.7, 0.2), (0.7, 0.45), (0.3, 0.45)]
        )
        inside = set(
            ids[
                Path([plane.data(*corner) for corner in corners]).contains_points(
                    points
                )
            ]
        )
        assert len(set(lab.value("e.selection")) ^ inside) <= 1 < len(inside)
        assert lab.view("documents").column(1) == lab.value("e.selection[:25]")
    top = points[:, 1].argmax()
    plane.move(*plane.share(*points[top]))
    expect(plane.root.locator(".cs-tip")).to_contain_text(ids[top])
    plane.drag(plane.share(*points[top]))
    assert lab.value("e.selection") == [ids[top]]


def test_counts_select_their_documents(lab, plane):
    plane["train-fn"].click()
    errors = (
        "e.points.query('positive and y >= @e.line.slope * x + "
        "@e.line.intercept').index"
    )
    assert (
        lab.value("e.selection")
        == lab.value(f"[i for i in {errors} if i in docs.train.ids]")
        != []
    )


def test_buttons_fields_keys_and_the_heat_map_place_the_line(lab, plane):
    controls = lab.view("line").unfold()
    for method in ("ar", "best", "svm", "far"):
        controls[method].click()
        model = (
            f"cs.PlaneClassifier('energy', '{method}', 0).fit(docs.train.counts, "
            "docs.train.indicator)"
        )
        assert lab.value("e.line") == pytest.approx(
            lab.value(f"{model}.lines_[docs.categories.index('signal')]")
        )
    controls["fold"].select_option(index=2)
    controls["region"].click()
    expect(plane.root.locator(".cs-tried")).to_have_count(16)
    expect(plane.root.locator(".cs-fitted")).to_have_count(2)
    controls.type("slope", "0,9")
    controls.type("intercept", "-0.02")
    assert lab.value("e.line") == [0.9, -0.02]
    plane.area.press("ArrowUp")
    assert lab.value("e.line[0] == 0.9 and e.line[1] > -0.02")
    plane.area.press("ArrowLeft")
    assert lab.value("e.line[0]") > 0.9
    surface = lab.view("surface")
    surface.drag((0.6, 0.4))
    assert surface.share(*lab.value("e.line")) == pytest.approx((0.6, 0.4), abs=0.02)
    assert_counts_agree(lab, plane)
    for space in ("likelihood", "evidence"):
        controls["space"].select_option(space)
        assert lab.value("e.space") == space
        assert_counts_agree(lab, plane)


def test_the_table_searches_sorts_and_pages(lab, plane):
    table = lab.view("documents")
    table.root.get_by_role("searchbox").fill("filtering")
    expect(table.root.locator("b")).not_to_have_text("None selected")
    expected = lab.value(
        "docs.to_frame().index[docs.counts[:, "
        "docs.vocabulary.index('filter')].nonzero()[0]]"
    )
    assert lab.value("e.selection") == expected
    expect(table.root.locator(".cs-footer")).to_contain_text("filter")
    table.button("id").click()
    table.button("id ▴").click()
    table.button("›").click()
    lab.settle()
    assert table.column(1) == sorted(expected, key=str.casefold, reverse=True)[25:50]
    expect(
        lab.view("reader").root.locator(".cs-text .cs-toward", has_text="filter").first
    ).to_be_attached()


def test_one_explorer_shown_twice_and_two_in_one_notebook(lab):
    lab.show(
        "e, other = (cs.CategorySpaceExplorer(docs, c) for c in ('stats', 'fft')); "
        "display(other.views['plane'], e.views['plane'], e)"
    )
    before = lab.view("plane").counts("train")
    assert_turns_to(lab, lab.view("plane", 1), (0.8, 0.6))
    assert_counts_agree(lab, lab.view("plane", 2))
    assert lab.view("plane").counts("train") == before


def test_a_reloaded_page_is_still_live(lab, plane):
    assert_turns_to(lab, plane, (0.8, 0.5))
    lab.command("docmanager:save")
    lab.page.reload()
    driver.painted(lab.page.locator(".cs-area[data-view]").first)
    lab.page.locator("#jupyterlab-splash").wait_for(state="detached")
    assert_counts_agree(lab, plane)
    assert_turns_to(lab, plane, (0.8, 0.2))


def test_among_very_many_points_the_counts_and_the_crosses_follow_a_drag(lab):
    lab.show(
        "import numpy as np; rng = np.random.default_rng(0)\n"
        "labels = rng.integers(2, size=30_000)\n"
        "vectors = rng.normal(size=(30_000, 6)) + labels[:, None]\n"
        "split = ['train', 'test'] * 15_000\n"
        "many = cs.Corpus.from_matrix(vectors, labels, split=split)\n"
        "e = cs.CategorySpaceExplorer(many); e"
    )
    plane = lab.view("plane")
    before, middle = plane.picture(), np.mean(plane.handles(), axis=0)
    plane.drag(middle, middle - [0.1, 0.1], release=False)
    during = plane.picture()
    lab.page.mouse.up()
    assert_counts_agree(lab, plane)
    assert before != during == plane.picture()
