import pytest

import corpuscope as cs

pytestmark = pytest.mark.usefixtures("reuters")


def test_diagonal(lesson):
    acq = lesson.run("imports", "figures-1-2", "acq")
    acq.line = (1, 0)
    assert acq.scores.recall > 0.98
    assert acq.scores.precision < 0.6


def test_resolution(lesson):
    lesson.run("imports", "run", "figure-3")
    f1 = lesson.curve.test
    assert f1.loc[4:].min() > f1.max() - 0.02
    assert f1[4] - f1[2] > 5 * (f1.max() - f1[4])


def test_focusing(lesson):
    lesson.run("imports", "run")
    tried = {}
    f1 = {}
    for line in ("ar", "far"):
        model = cs.PlaneClassifier("energy", line, 0, n_intercepts=15, n_slopes=15)
        f1[line] = lesson.names["run"](model)["macro"]
        tried[line] = len(model.searches_[0].to_frame())
    assert tried["far"] < tried["ar"] / 3
    assert f1["far"] == pytest.approx(f1["ar"], abs=0.015)


def test_gap(lesson):
    table = lesson.run("imports", "run", "table-2")
    ours = lesson.evaluate('run(cs.PlaneClassifier("evidence"))')
    for average in ("macro", "micro"):
        far, svm = (table.loc[average, name] for name in ("FAR", "tf-idf SVM"))
        assert far["ours"] == pytest.approx(far["paper"], abs=0.015)
        assert ours[average] > svm.max()
