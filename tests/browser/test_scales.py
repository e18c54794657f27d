"""A user's own bqplot marks, and the zoom in the scales."""

import pytest
from playwright.sync_api import expect

from tests.browser import driver

LIMITS = "[limit for s in view.scales.values() for limit in (s.min, s.max)]"
INK = "#000000"
GREEN = "#00ff00"
MARKS = {
    "plane": "Scatter(x=[x], y=[y], default_size=40, **looks)",
    "bundle": "Lines(x=[x - dx, x + dx], y=[y, y], stroke_width=4, **looks)",
    "traces": "Scatter(x=[x], y=[y], marker='square', **looks)",
    "surface": "Label(x=[x], y=[y], text=['■'], align='middle', **looks)",
}


@pytest.mark.parametrize("name", MARKS)
def test_a_mark_stays_on_the_data_through_a_zoom_a_pan_and_a_resize(lab, name):
    lab.show(f"e = cs.explore(docs, 'stats'); view = e.views[{name!r}]; view")
    plot = lab.view(name)
    home, (x, y) = plot.limits(), plot.data(0.6, 0.3)
    lab.run(
        f"import bqplot; x, y, dx = {x}, {y}, {0.02 * (home[1] - home[0])}\n"
        f"looks = dict(scales=view.scales, colors=[{GREEN!r}])\n"
        f"view.bqplot.marks = [bqplot.{MARKS[name]}]"
    )

    def assert_in_place():
        lab.page.wait_for_timeout(600)
        box = plot.area.bounding_box()
        (u, v), (wanted_u, wanted_v) = plot.centre_of(GREEN), plot.share(x, y)
        assert abs(u - wanted_u) * box["width"] < 2
        assert abs(v - wanted_v) * box["height"] < (4 if name == "surface" else 2)
        assert lab.value(LIMITS) == plot.limits()

    assert_in_place()
    plot.move(0.5, 0.4)
    lab.page.mouse.wheel(0, -250)
    driver.until(lambda: plot.limits() != home)
    assert_in_place()
    plot.drag((0.5, 0.5), (0.35, 0.7), button="right")
    assert_in_place()
    for width in (1000, 1400):
        lab.page.set_viewport_size({"width": width, "height": 1500})
        assert_in_place()
    plot.button("reset").click()
    assert_in_place()
    assert plot.limits() == home


def test_python_sets_the_zoom_and_the_canvas_and_the_axes_follow(lab):
    lab.show(
        "e = cs.CategorySpaceExplorer(docs, 'signal'); view = e.views['plane']\n"
        "e.selection = [e.points.y.idxmax()]; view"
    )
    plot = lab.view("plane")
    home, (x, y) = plot.limits(), lab.value("e.points.loc[e.focus, ['x', 'y']]")
    limits = [x - 0.02, x + 0.06, y - 0.06, y + 0.02]
    lab.run(f"X, Y = view.scales.values(); X.min, X.max, Y.min, Y.max = {limits}")
    driver.until(lambda: plot.limits() == limits)
    lab.page.wait_for_timeout(300)
    plot.root.locator(".cs-overlay").evaluate("own => own.style.opacity = 0")
    assert plot.centre_of(INK) == pytest.approx((0.25, 0.25), abs=0.01)
    box = plot.area.bounding_box()
    ticks = plot.root.locator(".axis[text-anchor=middle] .tick text").all()
    assert len(ticks) > 4
    for tick in ticks:
        place = tick.bounding_box()
        u = (place["x"] + place["width"] / 2 - box["x"]) / box["width"]
        assert u == pytest.approx(
            plot.share(float(tick.text_content()), 0)[0], abs=0.005
        )

    # However long the ticks' labels grow, they stay clear of the axis's title.
    lab.run("Y.min, Y.max = -0.123456, -0.123446")
    labels = plot.root.locator(".axis[text-anchor=end] .tick text:visible")
    expect(labels.first).to_contain_text("0.1234")
    lab.page.wait_for_timeout(300)
    title = plot.root.locator(".axis[text-anchor=end] .axislabel").bounding_box()
    for place in (label.bounding_box() for label in labels.all()):
        assert place["y"] > title["y"] + title["height"] - 2
        assert place["x"] >= plot.root.bounding_box()["x"]

    lab.run("X.min = X.max + 1")
    expect(plot.root).to_contain_text("min must be below")
    lab.run("X.min = X.max = Y.min = Y.max = None")
    driver.until(lambda: plot.limits() == home)


def test_a_users_mark_answers_the_pointer_and_the_plot_still_does(lab):
    lab.show("e = cs.CategorySpaceExplorer(docs, 'signal'); (view := e.views['plane'])")
    plot = lab.view("plane")
    x, y = plot.data(0.15, 0.3)
    lab.run(
        "import bqplot; clicks = []\n"
        f"mark = bqplot.Scatter(x=[{x}], y=[{y}], scales=view.scales, names=['mine'])\n"
        "mark.tooltip = bqplot.Tooltip(fields=['name'])\n"
        "mark.on_element_click(lambda _, on: clicks.append(on['data']['index']))\n"
        "view.bqplot.marks = [mark]; e.selection = [docs.ids[0]]"
    )
    plot.root.locator(".svg-figure .dot").wait_for()
    lab.page.wait_for_timeout(300)
    plot.move(0.15, 0.3, steps=3)
    expect(lab.page.locator("[class*=mark_tooltip]", has_text="mine")).to_be_visible()
    plot.drag((0.15, 0.3))
    lab.soon("clicks == [0]")
    assert lab.value("len(e.selection)") == 1

    plot.drag((0.15, 0.3), (0.4, 0.6), (0.5, 0.8))
    lab.soon("len(e.selection) > 20")
    lab.run("mark.enable_move = True; e.selection = []")
    lab.page.wait_for_timeout(300)
    plot.drag((0.15, 0.3), (0.3, 0.2))
    lab.soon(f"mark.x[0] > {plot.data(0.28, 0)[0]}")
    assert lab.value("e.selection") == []
    home = plot.limits()
    lab.page.mouse.wheel(0, -200)
    driver.until(lambda: plot.limits() != home)
