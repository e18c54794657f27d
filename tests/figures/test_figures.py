from itertools import combinations

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.text import Text

import corpuscope as cs
from corpuscope.figures.palette import PALETTE
from tests.conftest import texts_on


@pytest.mark.parametrize(
    ("suffix", "start"), [("png", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF")]
)
def test_every_plot_has_a_static_twin(topics, tmp_path, suffix, start):
    bench = cs.explore(topics)
    bench.region, bench.envelopes, bench.runs = True, True, [0, 1]
    for name in ("bundle", "traces", "plane", "surface"):
        bench.views[name].save(path := tmp_path / f"{name}.{suffix}")
        assert path.read_bytes().startswith(start)


@pytest.mark.parametrize("n", [6, 7, 30])
def test_the_first_and_last_steps_can_be_drawn(topics, n):
    explorer = cs.ForwardSearchExplorer(topics.take(topics.ids[:n]), "*")
    for step in (5, n - 1):
        explorer.step, explorer.runs = step, [0]
        assert "image/png" in explorer._repr_mimebundle_()


def test_the_plane_crosses_exactly_the_errors(docs):
    explorer = cs.CategorySpaceExplorer(docs)
    ax = cs.figures.plot_plane(explorer.points, explorer.line)
    sizes = {line.get_label(): len(line.get_xdata()) for line in ax.lines}
    assert (sizes["false positive"], sizes["false negative"]) == (
        explorer.scores.fp,
        explorer.scores.fn,
    )


def test_names_are_not_mathematics(topics):
    name, figure = r"_$\nope$", Figure()
    ax = cs.figures.plot_traces(
        cs.forward_search(topics), groups={name: ["a1"]}, ax=figure.add_subplot()
    )
    figure.draw_without_rendering()
    assert ax.get_legend().get_texts()[-1].get_text() == f" {name} (1)"
    assert [text.get_text() for text in ax.texts] == [name]


def test_one_picked_run_shows_on_the_heavy_curve_of_all_runs(topics):
    bundle, figure = cs.random_starts(topics, random_state=0), Figure(dpi=200)
    ax = cs.figures.plot_bundle(bundle, runs=[3], ax=figure.add_subplot())
    ax.get_legend().remove()
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    place = bundle.steps[-15], bundle.min_dissimilarity[3, -15]
    column, row = ax.transData.transform(place).astype(int)
    assert (
        np.asarray(canvas.buffer_rgba())[::-1][row - 3 : row + 4, column, 0].min() < 80
    )


def test_envelopes_are_drawn_only_where_they_apply(topics):
    ants = topics.category("ant")
    bundle = cs.random_starts(ants, 20, random_state=0)
    fitting = cs.envelopes(ants, n_simulations=2)
    ax = cs.figures.plot_bundle(bundle, envelopes=fitting)
    assert "envelopes" in ax.get_legend_handles_labels()[1]
    with pytest.raises(ValueError, match="say nothing of 'gap'"):
        cs.figures.plot_bundle(bundle, statistic="gap", envelopes=fitting)
    for corpus, weighting, words in (
        (ants, "tf", "'tf'"),
        (topics, "tfidf", "for 120"),
    ):
        other = cs.envelopes(corpus, n_simulations=2, weighting=weighting)
        with pytest.raises(ValueError, match=words):
            cs.figures.plot_bundle(bundle, envelopes=other)


@pytest.mark.parametrize("at", [3, 25, 75, -1])
def test_each_bunch_in_the_legend_has_the_curve_of_its_colour(docs, at):
    bundle = cs.random_starts(docs.category("stats"), 200, random_state=0)
    step = int(bundle.steps[at])
    ax = cs.figures.plot_bundle(bundle, step=step)
    curves = [
        (to_hex(colour), dict(points.tolist()))
        for lines in ax.collections[1:]
        for colour in lines.get_colors()
        for points in lines.get_segments()
    ]
    keys = [line for line in ax.lines if ": bunch" in line.get_label()]
    bunches = bundle.bunches(step)
    assert [key.get_label() for key in keys] == [
        f"{letter}: bunch of {len(b)}"
        for letter, b in zip("ABCDE", bunches, strict=False)
    ]
    colours = [to_hex(key.get_color()) for key in keys]
    assert len(set(colours)) == len(keys)
    assert {colour for colour, _ in curves} <= {*colours, PALETTE["rest"].lower()}
    for colour, runs in zip(colours, bunches, strict=False):
        heights = {own[step] for c, own in curves if c == colour and step in own}
        assert bundle.min_dissimilarity[runs[0], at] in heights


@pytest.mark.parametrize("as_frame", [False, True])
def test_traces_of_found_groups_can_be_read_in_grey_at_a_columns_width(as_frame):
    texts = texts_on("ant", 30) + texts_on("bee", 20) + texts_on("cod", 15)
    corpus = cs.Corpus([*texts, *texts_on("dog", 9)], ["mixed"] * 65 + ["dog"] * 9)
    mixed = corpus.category("mixed")
    figure = Figure(figsize=(3.4, 3.2), layout="constrained")
    ax = cs.figures.plot_traces(
        cs.forward_search(mixed),
        groups=cs.find_groups(mixed, as_frame=as_frame),
        selection=[3, 4, 5],
        corpus=corpus,
        ax=figure.add_subplot(),
    )
    figure.draw_without_rendering()
    assert sorted(text.get_text() for text in ax.texts) == list("012345")
    boxes = [Text.get_window_extent(text) for text in ax.texts]
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))
    for box in (*boxes, ax.get_legend().get_window_extent()):
        assert 0 <= box.x0 < box.x1 <= figure.bbox.x1
    assert ax.bbox.height > 0.45 * figure.bbox.height
    keys = {own.get_label().strip()[:6]: own.get_linestyle() for own in ax.lines}
    assert len({keys["0: ant"], keys["1: bee"], keys["2: cod"]}) == 3


@pytest.mark.parametrize("width", [3.4, 6])
def test_a_saved_plane_keeps_its_room_among_many_groups(topics, width):
    explorer = cs.CategorySpaceExplorer(topics, "ant")

    def inches():
        figure = explorer.views["plane"].figure(width=width)
        figure.draw_without_rendering()
        return figure.axes[0].bbox.size / figure.dpi

    alone = inches()
    explorer.groups = {f"a long name {id_} " * 5: [id_] for id_ in topics.ids[:40]}
    assert (inches() > 0.9 * alone).all()
