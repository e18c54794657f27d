"""From a gesture to its picture, timed inside Chromium."""

import asyncio
import tempfile
import threading
from pathlib import Path

import numpy as np

from tests.browser import driver

COLUMNS = ("Gesture", "Median", "95th percentile", "Target")
ROUND_TRIP = 0.12
WORDS = {100_000: 80, 1_000_000: 24}  # In each document, by their number.

# A task queued while a frame is being drawn runs once that frame is done.
STOPWATCH = """([start, views]) => {
  window.watch?.abort();
  window.watch = new AbortController();
  window.times = [];
  const options = { capture: true, signal: watch.signal };
  let began, waiting = new Set();
  const begin = (time) => ([began, waiting] = [time, new Set(views)]);
  const started = (event) => waiting.size || begin(event.timeStamp);
  if (start) addEventListener(start, started, options);
  else begin(performance.now());
  addEventListener("cs-painted", (event) => {
    const from = began;
    if (waiting.delete(event.target.dataset.view) && !waiting.size) {
      setTimeout(() => times.push(performance.now() - from));
    }
  }, options);
}"""


# The canvases do not wait for bqplot, so its axes are timed too.
AXES_WATCH = """(figures) => {
  const began = performance.now();
  const watch = new MutationObserver(() => {
    // bqplot hides the group around its axes until they are complete.
    const shown = [...document.querySelectorAll(".cs-plot .bqplot .axis")].filter(
      (axis) => !axis.closest("g[style*='display: none']"),
    );
    if (shown.length < 2 * figures) return;
    watch.disconnect();
    const record = () => times.push(performance.now() - began);
    requestAnimationFrame(() => setTimeout(record));
  });
  watch.observe(document.body, { subtree: true, attributeFilter: ["style"] });
}"""


def slow_proxy(target):
    """Forward a new loopback port to `target`, delaying each direction."""

    async def pipe(reader, writer):
        loop = asyncio.get_running_loop()
        while data := await reader.read(1 << 20):
            loop.call_later(ROUND_TRIP / 2, writer.write, data)
        loop.call_later(ROUND_TRIP / 2, writer.close)

    async def connect(reader, writer):
        there, back = await asyncio.open_connection("127.0.0.1", target)
        await asyncio.gather(
            pipe(reader, back), pipe(there, writer), return_exceptions=True
        )

    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    server = asyncio.run_coroutine_threadsafe(
        asyncio.start_server(connect, "127.0.0.1", 0), loop
    ).result()
    return server.sockets[0].getsockname()[1]


def wait(page, n):
    page.wait_for_function(f"times.length >= {n}", timeout=60_000)
    return page.evaluate("times")


def import_generated(notebook):
    root = str(Path(__file__).parents[1])
    notebook.run(
        f"import sys; sys.path.append({root!r}); from benchmarks.problems import "
        "generated"
    )


def show_plane(notebook, n_points):
    import_generated(notebook)
    length = WORDS[n_points]
    notebook.show(
        f"cs.CategorySpaceExplorer(generated({n_points}, 10, length={length}))"
    )
    notebook.run("")  # Returns once the kernel has drawn the notebook's picture.
    return notebook.view("plane")


def drag(notebook, plane):
    u, v = plane.handles()[1]
    plane.drag((u, v), release=False)
    notebook.page.wait_for_timeout(1000)
    notebook.page.evaluate(STOPWATCH, ["pointermove", ["plane"]])
    scores, pictures = set(), set()
    for step in range(1, 201):
        plane.move(u, 0.5 + 0.48 * np.sin(step / 10))
        times = wait(notebook.page, step)
        scores.add(tuple(plane.counts("train")))
        if step % 10 == 0:
            pictures.add(plane.picture())
    notebook.page.mouse.up()
    notebook.settle()
    assert len(scores) > 10, "the line did not move"
    assert len(pictures) > 10, "the crosses did not follow"
    return times


def zoom(notebook, plot):
    plot.move(0.5, 0.5)
    return turns(notebook.page, plot.root.get_attribute("data-view"))


def turns(page, view):
    page.wait_for_timeout(1000)
    page.evaluate(STOPWATCH, ["wheel", [view]])
    for step in range(1, 61):
        page.mouse.wheel(0, -20)
        times = wait(page, step)
    return times


def brush(notebook):
    notebook.show(
        "e = cs.ForwardSearchExplorer(cs.datasets.fetch_reuters().train, 'earn', "
        "n_starts=500); e"
    )
    bundle, times = notebook.view("bundle"), []
    # In the whole plot a box is some hundred steps wide, and catches the most runs.
    bundle.button("all steps").click()
    early = notebook.value("e.bundle.min_dissimilarity[:, 10]")
    for value in np.random.default_rng(0).uniform(min(early), max(early), 50):
        before, (_, v) = notebook.value("e.search.start"), bundle.share(0, value)
        notebook.page.evaluate(STOPWATCH, ["pointerup", ["bundle", "traces"]])
        bundle.drag((0.002, v), (0.04, v + 0.02))
        # Only a brush that switches runs has new traces to compute, send and draw.
        if notebook.value("e.search.start") != before:
            times += wait(notebook.page, 1)
    assert len(times) > 5, "the brush did not switch runs"
    return times


def first_paint(browser, server, explorer, views):
    """Time the first explorer of a fresh kernel and page, imports included."""
    notebook = driver.Notebook(browser, server)
    notebook.run("reuters = cs.datasets.fetch_reuters()")
    notebook.page.wait_for_timeout(2000)
    notebook.page.evaluate(STOPWATCH, [None, views])
    notebook.page.evaluate(AXES_WATCH, len(views))
    notebook.start(f"cs.{explorer}")
    time = max(wait(notebook.page, 2))
    notebook.close()
    return time


def rows():
    def row(gesture, times, target):
        return (
            gesture,
            *(f"{t:,.0f} ms" for t in np.percentile(times, [50, 95])),
            target,
        )

    with tempfile.TemporaryDirectory() as folder, driver.chromium() as browser:
        server = driver.Server(Path(folder))
        try:
            for n_points in WORDS:
                notebook = driver.Notebook(
                    browser, server, port=slow_proxy(server.port)
                )
                plane = show_plane(notebook, n_points)
                yield row(
                    f"Drag to new F1 and picture, {n_points:,} points",
                    drag(notebook, plane),
                    "95th under 33 ms",
                )
                yield row(
                    f"Wheel to new axes and picture, {n_points:,} points",
                    zoom(notebook, plane),
                    "",
                )
                notebook.close()
            notebook = driver.Notebook(browser, server)
            yield row(
                "Brush to linked plots, `earn`, 500 starts",
                brush(notebook),
                "median under 150 ms",
            )
            notebook.close()
            for explorer, views in (
                ("CategorySpaceExplorer(reuters, 'earn')", ["plane", "surface"]),
                ("ForwardSearchExplorer(reuters, 'crude')", ["bundle", "traces"]),
                ("ForwardSearchExplorer(reuters, 'earn')", ["bundle", "traces"]),
            ):
                times = [
                    first_paint(browser, server, explorer, views) for _ in range(3)
                ]
                yield row(f"First paint, `{explorer}`", times, "under 2,000 ms")
        finally:
            server.close()
