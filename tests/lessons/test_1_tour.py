import numpy as np

import corpuscope as cs


def test_grown(lesson):
    whole = lesson.run("map")
    [ringed] = whole.selection
    apart = np.hypot(*(whole.coordinates - whole.coordinates.loc[ringed]).T.to_numpy())
    neighbours = whole.coordinates.index[np.argsort(apart)[1:6]]
    assert neighbours.str.startswith("linalg.").all()
    whole.grow_from(whole.selection)
    assert ringed in whole.grown
    assert len(whole.grown) > 20
    assert np.mean([id_.startswith("linalg.") for id_ in whole.grown]) > 0.9


def test_spoiled(lesson):
    lesson.run("map", "plane")
    first = lesson.first
    points = first.points
    [ringed] = first.selection
    assert not points.positive[ringed]
    apart = np.hypot(points.x - points.x[ringed], points.y - points.y[ringed])
    assert points.positive[apart.drop(ringed).nsmallest(10).index].all()

    first.select("fn")
    assert all(id_.startswith("linalg.") for id_ in first.selection)
    missed, own = lesson.corpus.take(first.selection), lesson.corpus.category("linalg")
    usual = np.median([len(text) for text in own.texts])
    assert np.mean([len(text) < usual for text in missed.texts]) > 0.75


def test_recall(lesson):
    plane = lesson.run("map", "line")
    before = plane.test_scores
    while plane.test_scores.recall < 1:
        plane.line = (plane.line.slope, plane.line.intercept + 0.002)
    assert plane.test_scores.precision < before.precision - 0.15
    plane.fit("best")
    assert plane.test_scores == before


def test_bunches(lesson):
    search = lesson.run("map", "bundle")
    bundle = search.bundle
    assert len(bundle.bunches(search.step)) == 2
    assert len(search.groups) >= 2
    search.step = 80
    heights = bundle.to_frame().loc[80]
    subsets = []
    for bunch in sorted(bundle.bunches(80), key=lambda runs: heights[runs[0]]):
        search.runs = bunch
        subsets.append(set(search.selection))
    lower, upper = subsets
    assert all("continuous" in t for t in lesson.corpus.take(lower).texts)
    assert np.mean(["statistic" in t for t in lesson.corpus.take(upper).texts]) > 0.9

    entrants = search.peaks.ids[0]
    assert (
        np.mean(["continuous" in t for t in lesson.corpus.take(entrants).texts]) > 0.6
    )
    assert len(lower & set(entrants)) > 0.9 * len(lower)


def test_next_suspects(lesson):
    bench = lesson.run("map", "desk")
    first, *others = bench.review.next(4).itertuples()
    assert (first.id, first.suggested) == ("linalg.eigvals", "linalg")
    for suspect in others:
        assert suspect.id.startswith(f"{suspect.label}.")
        assert suspect.suggested != suspect.label


def test_finishing(lesson):
    review = lesson.run("map", "finish").review

    def n_wrong():
        labels = review.decisions.corrected().labels
        return sum(a != b for a, b in zip(labels, lesson.docs.labels, strict=True))

    at_first = sum(map(tuple.__ne__, lesson.careless.labels, lesson.docs.labels))
    assert 250 < at_first < 350
    last = review.check_proposals()
    assert len(last) == 3
    lesson.stand_in(last)
    assert review.gain.pays
    after_reading = n_wrong()
    review.apply_proposals()
    assert after_reading - n_wrong() > at_first - after_reading


def test_the_tour_ends_in_an_uploader_that_leaves_nothing_behind(lesson, tmp_path):
    assert isinstance(lesson.run("map", "upload"), cs.Uploader)
    assert not list(tmp_path.iterdir())
