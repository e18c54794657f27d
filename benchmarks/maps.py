"""The map: its neighbours beside UMAP's, its search, its speed and its memory."""

import json
import os
import resource
import tempfile
from pathlib import Path
from time import perf_counter

import numpy as np
from scipy.stats import mode
from sklearn.neighbors import NearestNeighbors

import corpuscope as cs
from benchmarks import interaction, labelled, problems
from benchmarks.speed import apart, forget_maps
from corpuscope.cli import launch
from tests.browser import driver

COLUMNS = ("Measure", "Documents", "corpuscope", "Against", "Target")
N_STARTS = 100
MAP = "cs.MapExplorer(corpus)"
BLANK_PLOT = """<div data-view="blank" style="height: 100vh"></div><script>
  const plot = document.querySelector("div");
  const paint = () => plot.dispatchEvent(new Event("cs-painted", { bubbles: true }));
  const turn = (event) => (event.preventDefault(), requestAnimationFrame(paint));
  plot.addEventListener("wheel", turn, { passive: false });
</script>"""


def nearest(vectors, k, metric):
    return NearestNeighbors(n_neighbors=k, metric=metric).fit(vectors).kneighbors()[1]


def by_us(corpus):
    forget_maps()
    began = perf_counter()
    points = cs.MapExplorer(corpus).coordinates.to_numpy()
    return points, perf_counter() - began


def by_umap(vectors):
    os.environ["NUMBA_CACHE_DIR"] = tempfile.mkdtemp()  # It compiles, as at first use.
    began = perf_counter()
    from umap import UMAP  # Its import compiles too.

    return UMAP(metric="cosine").fit_transform(vectors), perf_counter() - began


def compared(name, corpus, labels):
    vectors = corpus.vectors()
    true = nearest(vectors, 10, "cosine")
    figures = []
    for points, seconds in (apart(by_us, corpus), apart(by_umap, vectors)):
        # UMAP gives no place to a document with no neighbour.
        found = nearest(np.nan_to_num(points), 30, "euclidean")
        kept = (true[:, :, None] == found[:, None]).any(axis=2).mean()
        vote = (mode(labels[found[:, :10]], axis=1).mode == labels).mean()
        figures.append(f"{kept:.3f}, {vote:.3f}, {seconds:.0f} s")
    return "Kept, vote, time", name, figures[0], f"UMAP {figures[1]}", "as good"


def grown(name, corpus, labels):
    """Score the group around a document by its F1 against the document's category."""
    explorer = cs.MapExplorer(corpus)
    scores = []
    for row in np.random.default_rng(0).choice(len(corpus), N_STARTS, replace=False):
        if corpus.ids[row] not in corpus.empty:
            explorer.grow_from([corpus.ids[row]])
            is_own = labels == labels[row]
            n_right = is_own[list(explorer.grown)].sum()
            size = explorer.grown_size
            scores.append([size, n_right / size, n_right / is_own.sum()])
    size, precision, recall = np.median(scores, axis=0)
    figures = f"{size:.0f}, {precision:.2f}, {recall:.2f}"
    return "A grown group: size, precision, recall", name, figures, "", ""


def pan(notebook, plot):
    plot.drag((0.5, 0.5), button="right", release=False)
    notebook.page.wait_for_timeout(1000)
    notebook.page.evaluate(interaction.STOPWATCH, ["pointermove", ["map"]])
    for step in range(1, 101):
        plot.move(0.5 + 0.1 * np.sin(step / 10), 0.5)
        times = interaction.wait(notebook.page, step)
    notebook.page.mouse.up(button="right")
    return times


def blank_zoom(browser):
    """Return how long a turn of the wheel takes on a page that draws nothing."""
    with browser.new_page() as page:
        page.set_content(BLANK_PLOT)
        page.mouse.move(100, 100)
        return np.median(interaction.turns(page, "blank"))


def in_browser(browser, server, n):
    notebook = driver.Notebook(browser, server, width=1280, height=800)
    page = notebook.page
    interaction.import_generated(notebook)
    notebook.run(f"corpus = generated({n}, 50, length={interaction.WORDS[n]})")
    began = perf_counter()
    notebook.start(MAP, wait=False)
    for measure, sight in (("First picture", ".cs-place"), ("Refined", ".cs-final")):
        is_there = f"document.querySelector({sight!r})"
        page.wait_for_function(is_there, polling=50, timeout=1_800_000)
        target = "5 s" if n == 100_000 and sight == ".cs-place" else ""
        yield measure, f"{n:,}", f"{perf_counter() - began:.1f} s", "", target
    plot = notebook.view("map")
    plot.area.scroll_into_view_if_needed()
    for name, gesture in (("Pan", pan), ("Zoom", interaction.zoom)):
        median, slow = np.percentile(gesture(notebook, plot), [50, 95])
        figures = f"{median:.0f} ms, {slow:.0f} ms"
        blank = f"a blank page {blank_zoom(browser):.0f} ms" if name == "Zoom" else ""
        yield f"{name}: median, 95th percentile", f"{n:,}", figures, blank, "33 ms"
    peak = "__import__('resource').getrusage(0).ru_maxrss"
    yield "The kernel's peak memory", f"{n:,}", gigabytes(notebook.value(peak)), "", ""
    notebook.close()


def tour():
    os.chdir(tempfile.mkdtemp())
    names = {}
    for cell in json.loads((launch.notebooks() / launch.TOUR).read_bytes())["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), names)
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


def gigabytes(kilobytes):
    return f"{kilobytes / 1e6:.2f} GB"


def rows():
    # A child's peak memory begins at its parent's, so this goes first.
    yield "Peak memory", "The tour", gigabytes(apart(tour)), "", "Binder has 2 GB"
    with tempfile.TemporaryDirectory() as folder, driver.chromium() as browser:
        forget_maps()
        server = driver.Server(Path(folder))
        try:
            for n in interaction.WORDS:
                yield from in_browser(browser, server, n)
        finally:
            server.close()
    banking = labelled.banking77("train", "test")
    for name, table in (("AG News", labelled.ag_news()), ("Banking77", banking)):
        words = problems.corpus_of(table.text)
        labels = table.true.factorize()[0]
        for kind, corpus in (("words", words), ("MiniLM", cs.embed(words))):
            yield compared(f"{name}, {kind}", corpus, labels)
            yield grown(f"{name}, {kind}", corpus, labels)
