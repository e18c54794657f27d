import numpy as np
from playwright.sync_api import expect

from corpuscope.figures.palette import NEW_COLOURS
from tests.browser import driver

# Smaller samples, so that these few documents get a first picture and a second.
SHOW = """
from unittest.mock import patch
rough = patch("corpuscope.findings.maps.layout._SAMPLES", (100, 2000))
rough.start()
e = cs.MapExplorer(docs, random_state=int(time.time()))
assert e.views["map"].emphasis["is_unfinished"]
e
"""


def test_a_map_is_refined_and_a_click_grows_into_a_new_category(lab):
    lab.show(SHOW)
    whole, growth, deciding = map(lab.view, ("map", "growth", "map_review"))
    driver.painted(lab.page.locator(".cs-final"))
    lab.run("rough.stop()")
    names = whole.root.locator(".cs-place")
    coarse = set(names.all_text_contents())
    place = whole.share(*lab.value("e.coordinates.loc['sparse.csr_array'].tolist()"))
    whole.move(*place)
    expect(whole.root.locator(".cs-tip")).to_contain_text("sparse")
    for _ in range(2):
        lab.page.mouse.wheel(0, -300)
    driver.until(lambda: set(names.all_text_contents()) - coarse)
    whole["reset"].click()
    driver.until(lambda: set(names.all_text_contents()) == coarse)

    corners = np.clip(
        place + 0.03 * np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]), 0, 1
    )
    whole.drag(*corners)
    assert "sparse.csr_array" in lab.value("e.selection")
    lab.run("e.selection = ['sparse.csr_array', 'sparse.hstack', 'sparse.kron']")
    lab.view("map_tools")["grow"].click()
    expect(growth["play"]).to_have_text("pause")
    expect(growth["play"]).to_have_text("play", timeout=60_000)
    expect(growth.root).to_contain_text("A group of")
    grown = lab.value("e.grown")
    growth["take"].click()
    assert lab.value("e.selection") == grown

    deciding["label"].fill("matrices")
    deciding["create"].dblclick()
    assert lab.value("e.decisions.corrected().category('matrices').ids") == grown
    driver.until(lambda: whole.pixels_of(NEW_COLOURS[0]).any())
    deciding["undo"].click()
    driver.until(lambda: not whole.pixels_of(NEW_COLOURS[0]).any())
