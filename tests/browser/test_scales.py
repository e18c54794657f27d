"""A user's own bqplot marks, and the zoom in the scales."""

import pytest
from playwright.sync_api import expect

from corpuscope.figures.palette import PALETTE
from tests.browser import driver

LIMITS = "[limit for s in view.scales.values() for limit in (s.min, s.max)]"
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
    assert plot.centre_of(PALETTE["selected"]) == pytest.approx((0.25, 0.25), abs=0.01)
    box = plot.area.bounding_box()
    ticks = plot.root.locator(".axis[text-anchor=middle] .tick text").all()
    assert len(ticks) > 4
    for tick in ticks:
        place = tick.bounding_box()
        u = (place["x"] + place["width"] / 2 - box["x"]) / box["width"]
        assert u == pytest.approx(
            plot.share(float(tick.text_content()), 0)[0], abs=0.005
        )

    lab.run("X.min = X.max + 1")
    expect(plot.root).to_contain_text("min must be below")
    lab.run("X.min = X.max = Y.min = Y.max = None")
    driver.until(lambda: plot.limits() == home)
