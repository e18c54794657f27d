import numpy as np


def test_list(lesson):
    lesson.run("explorer", "layout")
    plane, listed = lesson.run_answer().children
    assert plane is lesson.explorer.views["plane"]
    lesson.explorer.selection = ["signal.butter", "linalg.solve"]
    shown = [row["cells"][0] for row in listed.scene["rows"]]
    assert shown == ["signal.butter", "linalg.solve"]


def test_middle_of_the_rest(lesson):
    plane = lesson.run("explorer", "layout", "marks")
    lesson.run_answer()
    own, _, rest = plane.bqplot.marks
    line = lesson.explorer.line
    assert line.accepts(own.x, own.y).all()
    assert not line.accepts(rest.x, rest.y).any()


def test_missed(lesson):
    lesson.run("explorer", "layout", "callback")
    lesson.run_answer()
    explorer = lesson.explorer
    slope, intercept = explorer.line
    missed = []
    for rise in (-0.02, 0.005, 0.2):
        explorer.line = (slope, intercept + rise)
        missed.append(len(explorer.selection))
        assert missed[-1] == explorer.scores.fn
    assert missed[0] > missed[1] > missed[2] == 0
    assert len(lesson.tried.x) == 4
    assert (lesson.tried.x[-1], np.argmin(lesson.tried.y)) == (1, 3)
