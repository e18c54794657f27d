import contextlib
import math
from pathlib import Path

import nbformat
import pytest

import corpuscope as cs
from tests.notebooks import execute

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
HOSTILE = "'''\"\"\"\n!touch pwned\n%run x\n\\');raise SystemExit#\u2028$x$"
NUMBERS = (
    "(bench.bundle.gap.sum().item(), bench.search.order.tolist(), bench.scores, "
    "bench.line, bench.runs, "
    "bench.step, bench.selection, bench.groups, bench.corrected().labels, "
    "bench.report.scores.sum().item())"
)


def worked_on(corpus):
    bench = cs.explore(corpus, random_state=3)
    first, second = corpus.categories[:2]
    bench.category, bench.line = first, (math.inf, 0.2)
    bench.category, bench.space, bench.m0, bench.n_starts = second, "evidence", 4, 30
    bench.line, bench.step, bench.runs = (0.9, 0.1), 9, [2, 5]
    bench.groups = {HOSTILE: corpus.ids[:3]}
    bench.decisions.relabel(corpus.ids[:2], HOSTILE)
    bench.decisions.drop(corpus.ids[4])
    bench.decisions.drop(corpus.ids[5])
    bench.decisions.undo()
    return bench


def test_the_notebook_runs_to_the_same_numbers_and_text_stays_text(topics, tmp_path):
    labels = [HOSTILE if own == ("bee",) else own for own in topics.labels]
    corpus = cs.Corpus(
        [text + HOSTILE for text in topics.texts],
        labels,
        ids=[id_ + HOSTILE for id_ in topics.ids],
    )
    bench = worked_on(corpus)
    expected = repr(eval(NUMBERS))
    bench.to_notebook(tmp_path / "a.ipynb")
    notebook = nbformat.read(tmp_path / "a.ipynb", 4)
    assert not any(
        "pwned" in cell.source
        for cell in notebook.cells
        if cell.cell_type == "markdown"
    )
    notebook.cells.append(nbformat.v4.new_code_cell(f"print(repr({NUMBERS}), end='')"))
    execute(notebook, tmp_path)
    assert notebook.cells[-1].outputs[0].text == expected
    assert not (tmp_path / "pwned").exists()


@pytest.mark.parametrize(
    "source", ["file", "data set", "corrected", "embeddings", "counts"]
)
def test_every_kind_of_source_is_made_again(
    topics, docs, embedded, tmp_path, source, monkeypatch
):
    topics.write(tmp_path / "a.csv")
    corpus = {
        "file": lambda: cs.read(
            tmp_path / "a.csv",
            preprocessor=cs.Preprocessor(stop_words=None, max_words=25),
        ),
        "data set": lambda: docs.train,
        "corrected": lambda: topics.take(topics.ids[5:]),
        "embeddings": lambda: embedded,
        "counts": lambda: cs.Corpus.from_matrix(topics.counts, topics.labels),
    }[source]()
    if source == "corrected":
        (earlier := cs.Decisions(corpus)).relabel("c1", "ant")
        corpus = earlier.corrected()
    bench, rerun = cs.explore(corpus), {}
    bench.line = (0.9, 0.01)
    bench.start_from(bench.bundle.ids[:8])
    bench.to_notebook(tmp_path / "a.ipynb")
    # As a colleague would have it: the same two files, in another place.
    moved = tmp_path.rename(tmp_path.with_name(f"{tmp_path.name}-moved"))
    monkeypatch.chdir(moved)
    for cell in nbformat.read("a.ipynb", 4).cells[1::2]:
        exec(cell.source, rerun)
    assert eval(NUMBERS, rerun) == eval(NUMBERS)


def run_cells(notebook):
    names = {}
    for cell in notebook.cells[1::2]:
        exec(cell.source, names)
    return names["bench"]


def test_the_frozen_notebook_of_the_first_release_runs():
    bench = run_cells(nbformat.read(Path(__file__).with_name("exported-0.1.json"), 4))
    labels = bench.corrected().labels
    assert labels == (
        *[("oil",)] * 4,
        ("oil", "ship"),
        *[("oil",)] * 4,
        *[("farm",)] * 10,
    )
    assert (bench.line, bench.step, bench.groups["mine"]) == ((0.9, 0.01), 7, (2, 3))


def test_the_desks_decisions_are_made_again(topics, tmp_path):
    bench = cs.explore(topics, tab="overview")
    outcomes = {0: ("ant", "new"), 1: (), 2: None, 3: ("ant",), 41: ()}
    bench.decisions.store.set(outcomes, by="person", note="Seen")
    bench.decisions.unsure("a9")
    bench.to_notebook(tmp_path / "a.ipynb")
    again = run_cells(nbformat.read(tmp_path / "a.ipynb", 4))
    assert again.decisions.to_frame().equals(bench.decisions.to_frame())
    assert (again.tab, again.decisions.history.action.iloc[-1]) == (
        "overview",
        "unsure",
    )


def test_merges_splits_and_a_pairs_line_are_made_again(shop_frame, tmp_path):
    shop_frame.to_csv(tmp_path / "shop.csv", index=False)
    bench = cs.explore(cs.read(tmp_path / "shop.csv"), "ant")
    bench.decisions.merge(["bee", "wasp"], into=HOSTILE, note="One topic")
    bench.decisions.split("ant", range(180, 192), into="fish")
    bench.review.accept(0.5)
    bench.decisions.merge("elk", into="moose")
    bench.against = HOSTILE
    bench.line = (0.8, 0.05)
    bench.column = "annotator"
    bench.to_notebook(tmp_path / "a.ipynb")
    with contextlib.chdir(tmp_path):
        again = run_cells(nbformat.read("a.ipynb", 4))
    assert again.corrected().labels == bench.corrected().labels
    deciders = (
        own.decisions.history.groupby("by").id.nunique() for own in (again, bench)
    )
    assert next(deciders).to_dict() == next(deciders).to_dict()
    assert (again.against, again.column) == (HOSTILE, "annotator")
    assert (again.line, again.scores) == (bench.line, bench.scores)
