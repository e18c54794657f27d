"""A saved figure shows what is on screen."""

import bqplot
import numpy as np
import pytest
from matplotlib.colors import to_hex

import corpuscope as cs
from corpuscope.figures.palette import GROUP_COLOURS, TRIED_COLOUR

PLOTS = ("bundle", "traces", "plane", "surface")


@pytest.fixture
def bench(docs):
    bench = cs.explore(docs, "stats")
    yield bench
    bench.close()


def axes_of(view):
    figure = view.figure()
    figure.draw_without_rendering()
    return figure.axes[0]


def test_the_legend_clears_the_names_under_the_confusions(bench):
    ax = axes_of(bench.views["confusion"])
    lowest = min(name.get_window_extent().y0 for name in ax.get_xticklabels())
    legend = ax.get_legend().get_window_extent()
    assert 0 <= legend.y0 < legend.y1 < lowest


@pytest.mark.parametrize("name", PLOTS)
def test_the_zoom_and_a_users_marks_are_kept_and_the_legend_covers_nothing(bench, name):
    view = bench.views[name]
    x, y = view.scales.values()
    x.min, y.max = (x.min + x.max) / 2, (y.min + y.max) / 2
    place = {"x": [x.min, x.max], "y": [y.min, y.max], "scales": view.scales}
    view.bqplot.marks = [
        bqplot.Lines(**place, colors=["lime"]),
        bqplot.Scatter(**place),
        bqplot.Label(**place, text=["$a", "b$"]),
        bqplot.Label(**place, text=["hidden"], visible=False),
    ]
    ax = axes_of(view)
    assert (*ax.get_xlim(), *ax.get_ylim()) == (x.min, x.max, y.min, y.max)
    [line] = [line for line in ax.lines if line.get_color() == "lime"]
    assert line.get_xydata().tolist() == [[x.min, y.min], [x.max, y.max]]
    assert ax.collections[-1].get_offsets().tolist() == line.get_xydata().tolist()
    assert [text.get_text() for text in ax.texts[-2:]] == ["$a", "b$"]
    legend, page = ax.get_legend().get_window_extent(), ax.figure.bbox
    assert legend.y1 < ax.xaxis.label.get_window_extent().y0
    assert page.contains(legend.x0, legend.y0)
    assert page.contains(legend.x1, legend.y1)


def test_a_mark_that_cannot_be_drawn_is_named(bench):
    view = bench.views["plane"]
    view.bqplot.marks = [bqplot.Bars(x=[0.1], y=[0.2], scales=view.scales)]
    with pytest.warns(UserWarning, match="lacks your Bars"):
        view.figure()


def test_the_plane_keeps_its_groups_and_its_fold(bench):
    bench.fit("far")
    bench.fold = 2
    ax = axes_of(bench.views["plane"])
    colours = [(to_hex(line.get_color()), len(line.get_xdata())) for line in ax.lines]
    for colour, ids in zip(GROUP_COLOURS, bench.groups.values(), strict=False):
        assert sum(size for own, size in colours if own == colour) == len(ids)
    assert sum(own == TRIED_COLOUR for own, _ in colours) == 16
    labels = {text.get_text().strip() for text in ax.get_legend().get_texts()}
    assert labels >= {*bench.groups, "16 lines tried"}
    assert f"test {bench.test_scores.f1:.3f}" in ax.get_title()


def test_the_bundle_keeps_the_users_own_search(bench):
    bench.start_from(bench.bundle.ids[:9])
    curves = [list(line.get_ydata()) for line in axes_of(bench.views["bundle"]).lines]
    assert bench.search.min_dissimilarity.tolist() in curves


def test_the_heat_map_is_not_centred_anew(bench):
    view = bench.views["surface"]
    before = axes_of(view).collections[0].get_array()
    bench.line = (bench.line.slope + 0.1, bench.line.intercept)
    ax = axes_of(view)
    assert np.array_equal(ax.collections[0].get_array(), before)
    assert ax.lines[0].get_xydata().tolist() == [list(bench.line)]


def test_a_limit_must_be_finite(bench):
    scale = bench.views["plane"].scales["x"]
    before = scale.max
    with pytest.raises(ValueError, match="must be finite"):
        scale.max = np.nan
    assert scale.max == before
