"""The two commands, and the front ends beside JupyterLab in Chromium."""

import json
import os
import re
from contextlib import closing, suppress

import psutil
import pytest
import websocket
from playwright.sync_api import expect

from tests.browser import driver
from tests.conftest import unavailable

QUOTED = '"></option><img src=x onerror=window.pwned=1>'


def drag_moves_f1(page, nth=0):
    plane = driver.View(page, "plane", nth)
    driver.painted(plane.root.locator(".cs-handle").first)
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


def test_colabs_versions_in_the_classic_notebook(browser, tmp_path):
    if not (python := os.environ.get("CORPUSCOPE_COLAB_PYTHON")):
        unavailable("CORPUSCOPE_COLAB_PYTHON names no Python with .ci/colab.txt")
    server = driver.Server(tmp_path, python, "notebook")
    name = server.new_notebook(f"""
import bqplot, ipywidgets, corpuscope as cs
assert (ipywidgets.__version__, bqplot.__version__[:4]) == ("7.7.1", "0.12")
docs = cs.datasets.load_scipy_docs()
labels = [{QUOTED!r} if own == ("fft",) else own for own in docs.labels]
e = cs.explore(cs.Corpus(docs.texts, labels, ids=docs.ids), "stats")
e""")
    try:
        page = browser.new_page(viewport={"width": 1400, "height": 2000})
        page.goto(server.address(name, "notebook"))
        page.wait_for_function("window.Jupyter?.notebook?.kernel?.info_reply?.status")
        page.evaluate("Jupyter.notebook.execute_all_cells()")
        drag_moves_f1(page)
        kernel = driver.Kernel(server, page.evaluate("Jupyter.notebook.kernel.id"))
        plane, groups = driver.View(page, "plane"), driver.View(page, "groups")
        groups.type("title", "caught")
        driver.until(lambda: "caught" in kernel.value("list(e.groups)"))
        driver.View(page, "search").unfold().type("n_starts", "40")
        expect(driver.View(page, "bundle").root).to_contain_text("40 searches")

        kernel.run("""
view = e.views["plane"]
dot = bqplot.Scatter(x=[0.2], y=[0.15], scales=view.scales, colors=["#00ff00"])
view.bqplot.marks, view.scales["x"].min = [dot], 0.1""")
        driver.until(lambda: plane.limits()[0] == 0.1)
        plane.root.locator(".bqplot .dot").wait_for()
        page.wait_for_timeout(1000)
        expected = pytest.approx(plane.share(0.2, 0.15), abs=0.01)
        assert plane.centre_of("#00ff00") == expected
        labels = driver.View(page, "review").root.locator("datalist option")
        assert QUOTED in labels.evaluate_all("all => all.map(option => option.value)")
        assert page.evaluate("window.pwned") is None
        overlay = plane.area.locator(".cs-overlay")
        assert overlay.bounding_box() == pytest.approx(plane.area.bounding_box())
        expect(page.locator(".output")).not_to_contain_text("Opening the workbench")
        kernel.run("e.tab = 'review'")
        driver.View(page, "desk").root.locator(".cs-text").first.click()
        page.keyboard.press("k")
        expect(driver.View(page, "status").root).to_contain_text("Kept the labels")
        kernel.close()
        page.close()
    finally:
        server.close()


def kernels():
    children = psutil.Process().children(recursive=True)
    return {
        c for c in children if c.status() != "zombie" and "voila_" in str(c.cmdline())
    }


def test_the_demo_of_a_file_is_private_and_live_and_a_reload_ends_its_kernel(
    browser, tmp_path, topics
):
    topics.write(tmp_path / "it's.csv")
    with (
        driver.command(tmp_path, "demo", "it's.csv") as address,
        browser.new_page() as page,
    ):
        root, token = address.split("/?token=")
        assert "/login" in page.request.get(root, max_redirects=0).headers["location"]
        wrong = page.request.get(f"{root}/?token={token[::-1]}", max_redirects=0)
        assert wrong.status == 302
        assert page.request.get(address, headers={"Host": "a.example"}).status == 403
        assert not kernels()
        for process in psutil.Process().children(recursive=True):
            assert token not in str(process.cmdline())

        page.goto(address, timeout=120_000)
        page.locator(".cs-area[data-view]").first.wait_for(timeout=120_000)
        [first] = kernels()
        with_no_xsrf_token = page.request.post(f"{root}/api/kernels")
        assert with_no_xsrf_token.status == 403
        page.reload(timeout=120_000)
        page.locator(".cs-area[data-view]").first.wait_for(timeout=120_000)
        driver.until(lambda: not first.is_running())

        driver.open_tab(page, "Category")
        drag_moves_f1(page)
        driver.View(page, "header").unfold()["write"].click()
        expect(driver.View(page, "status").root).to_contain_text("Wrote")
    assert (tmp_path / "it's-corrected.csv").exists()


def test_the_demo_prints_nothing_of_pages_that_leave_before_their_cells_run(
    browser, tmp_path
):
    with driver.command(tmp_path, "demo") as address, browser.new_page() as page:
        root, token = address.split("/?")
        kernel = re.search(r'"kernelId": "(.*?)"', page.request.get(address).text())[1]
        cells = f"{root.replace('http', 'ws')}/voila/execution/{kernel}?{token}"
        websocket.create_connection(cells).close()
        with closing(websocket.create_connection(cells, timeout=60)) as line:
            line.recv()
            line.send(
                json.dumps({"action": "execute", "payload": {"kernel_id": kernel}})
            )
            assert page.request.post(f"{root}/voila/api/shutdown/{kernel}?{token}").ok
            # The server has noticed once it reports a failed cell, or hangs up.
            with suppress(websocket.WebSocketConnectionClosedException):
                line.recv()
        assert not kernels()


def test_lab_keeps_a_users_edits_and_needs_its_token(browser, tmp_path):
    (tmp_path / "1-tour.ipynb").write_text("mine")
    with driver.command(tmp_path, "lab", ".") as address, browser.new_page() as page:
        root, token = address.split("/lab/")[0], address.split("?")[1]
        contents = f"{root}/api/contents"
        assert page.request.get(contents).status == 403
        foreign = page.request.get(f"{contents}?{token}", headers={"Host": "a.example"})
        assert foreign.status == 403
        assert len(page.request.get(f"{contents}?{token}").json()["content"]) == 10
        page.goto(address.replace("1-tour", "7-game"))
        expect(page.get_by_text("| Idle")).to_be_visible(timeout=60_000)
    assert (tmp_path / "1-tour.ipynb").read_text() == "mine"
