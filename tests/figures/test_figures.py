import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

import corpuscope as cs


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
