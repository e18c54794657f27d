import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_hex
from matplotlib.figure import Figure

import corpuscope as cs
from corpuscope.figures.palette import PALETTE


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
    assert name in [text.get_text().strip() for text in ax.get_legend().get_texts()]


def test_one_picked_run_shows_on_the_heavy_curve_of_all_runs(topics):
    bundle, figure = cs.random_starts(topics, random_state=0), Figure(dpi=200)
    ax = cs.figures.plot_bundle(bundle, runs=[3], ax=figure.add_subplot())
    ax.get_legend().remove()
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    red, _, blue, _ = np.asarray(canvas.buffer_rgba()).astype(int).T
    column, _ = ax.transData.transform((bundle.steps[-5], 0))
    assert (red - blue)[int(column)].max() > 80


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
    keys = [line for line in ax.lines if line.get_label().startswith("bunch")]
    bunches = bundle.bunches(step)
    assert [key.get_label() for key in keys] == [
        f"bunch of {len(b)}" for b in bunches[:6]
    ]
    colours = [to_hex(key.get_color()) for key in keys]
    assert len(set(colours)) == len(keys)
    assert {colour for colour, _ in curves} <= {*colours, PALETTE["rest"].lower()}
    for colour, runs in zip(colours, bunches, strict=False):
        heights = {own[step] for c, own in curves if c == colour and step in own}
        assert bundle.min_dissimilarity[runs[0], at] in heights
