import json

import numpy as np
import pytest

from tests.browser.driver import KERNEL, Kernel, until
from tests.browser.firefox import find_firefox, firefox
from tests.conftest import unavailable

CELL = """
import corpuscope as cs
docs = cs.datasets.load_scipy_docs()
e = cs.CategorySpaceExplorer(docs, "signal")
e"""
AREA = ".cs-view-plane .cs-area"


def counts(tab):
    cells = (f"[data-score=train-{name}]" for name in ("tp", "fp", "fn", "tn"))
    return [int(tab.text(cell)) for cell in cells]


def test_the_drag_a_brush_and_the_reader(server, tmp_path):
    if find_firefox() is None:
        unavailable("Firefox is not on PATH")
    with firefox(tmp_path) as tab:
        tab.goto(server.address(server.new_notebook(CELL)))
        until(lambda: tab.evaluate(f"{KERNEL}?.status") == "idle", 120)
        until(lambda: tab.text("#jupyterlab-splash") is None)
        kernel = Kernel(server, tab.evaluate(f"{KERNEL}.id"))
        tab.evaluate("jupyterapp.commands.execute('notebook:run-cell')")
        until(lambda: tab.text(".cs-handle") is not None, 120)
        until(lambda: tab.text(".cs-view-plane .axislabel"))

        line, before = kernel.value("e.line"), counts(tab)
        tab.mouse(
            tab.place(".cs-handle + .cs-handle"), "Down", tab.place(AREA, 0.9, 0.7)
        )
        assert until(lambda: counts(tab) != before)
        assert kernel.value("e.line") == line
        tab.mouse("Up")
        until(lambda: kernel.value("e.line") != line)
        scores = kernel.value("[(s := e.train_scores).tp, s.fp, s.fn, s.tn]")
        assert counts(tab) == scores

        tab.mouse(tab.place(AREA, 0.3, 0.1), "Down", tab.place(AREA, 0.7, 0.45), "Up")
        selected = until(lambda: kernel.value("e.selection"))
        view = tab.evaluate(f"document.querySelector('{AREA}').dataset.view")
        left, right, bottom, top = json.loads(view)
        x, y = np.array(kernel.value("e.points[['x', 'y']].to_numpy()")).T
        u, v = (x - left) / (right - left), (top - y) / (top - bottom)
        inside = (u > 0.3) & (u < 0.7) & (v > 0.1) & (v < 0.45)
        assert len(selected) == pytest.approx(inside.sum(), rel=0.05)

        until(lambda: tab.text(".cs-view-documents b") == f"{len(selected)} selected")
        tab.mouse(tab.place(".cs-rows tbody tr:nth-child(3)"), "Down", "Up")
        until(lambda: tab.text(".cs-reader b").startswith(selected[2]))
        assert tab.text(".cs-text") == kernel.value("docs.take([e.focus]).texts[0]")
        assert tab.text(".cs-text mark")
        kernel.close()
        tab.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
