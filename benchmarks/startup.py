"""The first minute: from typing ``corpuscope demo`` to what it shows."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks.speed import forget_maps
from corpuscope.cli import launch
from tests.browser import driver

COLUMNS = ("From the command to", "Time", "Plain Voilà", "Ratio", "Target")
N_RUNS = 5
SIGHTS = {
    "The tour's text": "h1",
    "Its first plot": "[data-view=map] .cs-place",
    "Its desk": "[data-view=desk] .cs-text",
}


def seen(browser, address, began):
    with browser.new_page(viewport={"width": 1280, "height": 800}) as page:
        page.goto(address, wait_until="commit")
        times = []
        for sight in SIGHTS.values():
            # A locator would look only twice a second.
            is_there = f"document.querySelector({sight!r})"
            page.wait_for_function(is_there, polling=50, timeout=120_000)
            times.append(time.perf_counter() - began)
        driver.View(page, "upload").root.wait_for()
    return times


def demo(browser, folder):
    forget_maps()
    began = time.perf_counter()
    with driver.command(folder, "demo") as address:
        return seen(browser, address, began)


def plain_voila(browser, folder):
    """Serve the same notebook with Voilà's own settings."""
    forget_maps()
    port = driver.free_port()
    tour = launch.notebooks() / launch.TOUR
    command = [sys.executable, "-m", "voila", tour, "--no-browser", f"--port={port}"]
    began = time.perf_counter()
    with subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL) as server:
        try:
            driver.until(lambda: driver.listening(port))
            return seen(browser, f"http://127.0.0.1:{port}/", began)
        finally:
            server.terminate()


def rows():
    with tempfile.TemporaryDirectory() as folder, driver.chromium() as browser:
        times = [
            [serve(browser, Path(folder)) for serve in (demo, plain_voila)]
            for _ in range(N_RUNS)
        ]
    for sight, ours, plain in zip(SIGHTS, *np.median(times, axis=0), strict=True):
        target = "under 10.5 s" if "plot" in sight else ""
        yield sight, f"{ours:.1f} s", f"{plain:.1f} s", f"{ours / plain:.2f}", target
