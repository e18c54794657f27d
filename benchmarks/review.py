"""How soon the workbench opens, and how soon a decision shows."""

import tempfile
from functools import partial
from pathlib import Path
from time import perf_counter

import numpy as np

import corpuscope as cs
from benchmarks.interaction import STOPWATCH, wait
from benchmarks.problems import generated_texts
from benchmarks.speed import apart, forget_maps, timed
from tests.browser import driver

COLUMNS = ("Work", "Time", "Against", "Target")
N_CATEGORIES = 50
N_PRESSES = 60
N_DECISIONS = 15
N_OPENINGS = 5
READING_MS = 300  # Between two keys. Nobody reads a suspect sooner.

GENERATE = f"""
import sys; sys.path.append({str(Path(__file__).parents[1])!r})
from benchmarks.problems import generated_texts
corpus = cs.Corpus(*generated_texts({{n}}, {N_CATEGORIES}))
report = cs.audit(corpus, random_state=0)
"""
BANKING = f"""
import sys; sys.path.append({str(Path(__file__).parents[1])!r})
from benchmarks.labelled import banking77
rows = banking77("train", "test")
corpus = cs.Corpus(rows.text, rows.true)
report = cs.audit(corpus, random_state=0)
"""
CATEGORY_SIGHTS = {
    "the plane": "[data-view=plane] .cs-area[data-view]",
    "the first runs": "[data-view=bundle] .cs-area[data-view]",
    "all 100 runs": "[data-view=bundle].cs-final",
}
FIRST_PICTURE = {100_000: 2, 1_000_000: 10}  # The target, in seconds.
DESK_SHOWN = "document.querySelector('[data-view=desk] .cs-text')"
OVERVIEW_SHOWN = """() => {
  const has = (view, part) => document.querySelector(`[data-view=${view}] ${part}`);
  const isFull = has("pairs", "tbody tr") && has("categories", "tbody tr");
  return isFull && has("map", ".cs-place") && performance.now() - window.began;
}"""


def overview(browser, server):
    """Time the first widget of a fresh kernel and page, imports included."""
    notebook = driver.Notebook(browser, server, width=1280, height=800)
    notebook.run(BANKING)
    forget_maps()
    notebook.page.evaluate("window.began = performance.now()")
    notebook.start("cs.explore(corpus, report=report, tab='overview')", wait=False)
    time = notebook.page.wait_for_function(OVERVIEW_SHOWN).json_value()
    notebook.close()
    return time


def category_tab(browser, server, n):
    """Time each picture of the largest category, in a fresh kernel and page."""
    notebook = driver.Notebook(browser, server, width=1280, height=800)
    notebook.run(GENERATE.format(n=n))
    began = perf_counter()
    notebook.start("cs.explore(corpus, report=report, tab='category')", wait=False)
    for words, sight in CATEGORY_SIGHTS.items():
        is_there = f"document.querySelector({sight!r})"
        notebook.page.wait_for_function(is_there, polling=50, timeout=600_000)
        target = f"{FIRST_PICTURE[n]} s" if "plane" in words else ""
        seconds = perf_counter() - began
        yield f"Category tab, {n:,} documents: {words}", f"{seconds:.1f} s", "", target
    notebook.close()


def coming_back(browser, folder):
    """Time the audit of a file, and its desk: at first, and when the audit is kept."""
    texts, labels = generated_texts(100_000, N_CATEGORIES)
    cs.Corpus(texts, labels).write(folder / "large.csv")

    def audit():
        review = cs.Review(cs.Corpus(texts, labels), decisions=folder / "d.jsonl")
        return timed(lambda: review.report)

    def desk(load):
        began = perf_counter()
        load()
        page.wait_for_function(DESK_SHOWN, polling=50, timeout=600_000)
        return perf_counter() - began

    def row(work, first, again):
        ratio = f"{again:.1f} s, {again / first:.2f} of the first"
        return f"{work} again, 100,000 documents", ratio, f"first {first:.1f} s", "0.1"

    yield row("The audit", audit(), audit())
    times = []
    for _ in range(2):
        began = perf_counter()
        with (
            driver.command(folder, "demo", "large.csv") as address,
            browser.new_page() as page,
        ):
            serving = perf_counter() - began
            loading = desk(partial(page.goto, address))
            times.append((serving + loading, loading, desk(page.reload)))
    yield row("`demo FILE` to the desk", times[0][0], times[1][0])
    yield row("Its page to the desk", times[0][1], times[0][2])


def opening(n):
    texts, labels = generated_texts(n, N_CATEGORIES)
    counting = timed(lambda: cs.Preprocessor().fit_transform(texts))
    corpus = cs.Corpus(texts, labels)
    began = perf_counter()
    report = cs.audit(corpus, random_state=0)
    auditing = perf_counter() - began
    found = []
    for tab, target in ((None, "1"), ("overview", "")):
        seconds = timed(lambda tab=tab: cs.explore(corpus, report=report, tab=tab))
        where = f", on its {tab.capitalize()} tab" if tab else ""
        found.append(
            (
                f"Opening on {n:,} documents{where}",
                f"{seconds:.2f} s, {seconds / counting:.2f} of the counting",
                f"counting {counting:.2f} s",
                target,
            )
        )
    return [*found, proposing(corpus, report, auditing)]


def proposing(corpus, report, auditing):
    """Time the proposals after 300 readings, each of which accepts the suggestion."""
    review = cs.Review(corpus, report)
    for suspect in review.next(300).dropna(subset="suggested").itertuples():
        review.decisions.relabel(suspect.id, suspect.suggested)
    began = perf_counter()
    n_proposals = len(review.proposals)
    seconds = perf_counter() - began
    return (
        f"{n_proposals:,} proposals for {len(corpus):,} documents",
        f"{seconds:.1f} s, {seconds / auditing:.2f} of the audit",
        f"audit {auditing:.1f} s",
        "1" if len(corpus) == 1_000_000 else "",
    )


def presses(notebook):
    page = notebook.page
    notebook.view("desk").root.focus()
    page.evaluate(STOPWATCH, ["keydown", ["desk"]])
    before = notebook.value("len(e.decisions.store.ledger.steps)")
    for number in range(1, N_PRESSES + 1):
        page.wait_for_timeout(READING_MS)
        can_accept = notebook.view("desk")["accept"].get_attribute("aria-disabled")
        page.keyboard.press("a" if number % 2 and can_accept == "false" else "k")
        times = wait(notebook.page, number)
    after = notebook.value("len(e.decisions.store.ledger.steps)")
    assert after - before == N_PRESSES, "a key decided nothing"
    return times


def decisions(notebook, category, label):
    notebook.show(f"e = cs.explore(reuters, {category!r}, decisions='{category}'); e")
    review, plane, times = notebook.view("review"), notebook.view("plane"), []
    review["label"].fill(label)
    for _ in range(N_DECISIONS):
        notebook.run(
            f"rest = e.corrected().category({category!r}).train\n"
            "e.selection = [rest.ids[0]]"
        )
        notebook.page.wait_for_timeout(READING_MS)
        before = plane.counts("train")
        notebook.page.evaluate(STOPWATCH, ["click", ["plane"]])
        review["relabel"].click()
        times += wait(notebook.page, 1)[:1]
        after = plane.counts("train")
        assert after[0] + after[2] == before[0] + before[2] - 1, "the plane is old"
        notebook.settle()
    return times


def timing(work, times, target):
    median, high = np.percentile(times, [50, 95])
    return work, f"median {median:.0f} ms, 95th percentile {high:.0f} ms", "", target


def rows():
    with tempfile.TemporaryDirectory() as folder, driver.chromium() as browser:
        server = driver.Server(Path(folder))
        try:
            notebook = driver.Notebook(browser, server, width=1280, height=800)
            notebook.run(GENERATE.format(n=100_000))
            notebook.show("e = cs.explore(corpus, report=report, decisions='d'); e")
            work = "Key press to the next suspect, 100,000 documents"
            yield timing(work, presses(notebook), "median under 100 ms")
            notebook.view("finish").choose("aim", "finish soonest")
            work = "The same, in the informative order"
            yield timing(work, presses(notebook), "median under 100 ms")
            notebook.view("finish").choose("aim", "find the most errors now")
            notebook.run(
                "for id_ in e.review.next(1000).id: e.decisions.relabel(id_, '1')"
            )
            notebook.view("desk")["skip"].click()
            notebook.settle()
            work = "The same, after 1,000 more decisions"
            yield timing(work, presses(notebook), "median under 100 ms")
            notebook.close()

            notebook = driver.Notebook(browser, server)
            notebook.run("reuters = cs.datasets.fetch_reuters()")
            for category, label in (("crude", "ship"), ("earn", "acq")):
                work = f"A decision to the updated plane, Reuters `{category}`"
                times = decisions(notebook, category, label)
                yield timing(work, times, "under 500 ms")
            notebook.close()

            times = [overview(browser, server) for _ in range(N_OPENINGS)]
            yield timing("A cell to the Overview, Banking77", times, "under 2,000 ms")
            for n in FIRST_PICTURE:
                yield from category_tab(browser, server, n)
            yield from coming_back(browser, Path(folder))
        finally:
            server.close()
    for n in (100_000, 1_000_000):
        yield from apart(opening, n)
