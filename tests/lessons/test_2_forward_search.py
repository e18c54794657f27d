import numpy as np
import pytest

import corpuscope as cs


def members(search, step):
    return set(search.ids[search.subset(step)])


def test_length(lesson, capsys):
    lesson.run("imports", "cosine")
    first, second = (box.value for box in lesson.compare.widget.children[:2])
    capsys.readouterr()
    lesson.compare(first, second)
    once = capsys.readouterr().out
    lesson.compare(f"{first} {first}", second)
    assert capsys.readouterr().out == once
    assert lesson.says(f"stays at {once.split()[1]}")


def test_columns(lesson):
    lesson.run("imports", "mahalanobis")

    def lead(columns):
        *others, outlier = lesson.distances(columns)
        return outlier - max(others)

    assert lead(3) > 2
    assert lesson.says(f"{lead(20):.2f} at 20 columns and {lead(25):.2f} at 25")
    assert lesson.distances(25)[-1] < 1.1 * lesson.distances(3)[-1]
    equal = [n for n in range(2, 41) if np.ptp(lesson.distances(n)) < 1e-6]
    assert equal == list(range(29, 41))


def test_last_one_out(lesson):
    steps = lesson.run("imports", "steps")
    football = 7
    inside = []
    for step in range(2, 8):
        steps.step = step
        inside.append(football in steps.selection)
    assert inside[0]
    assert not any(inside[-3:])
    curve = steps.search.to_frame().min_dissimilarity
    assert curve[7] == pytest.approx(1)
    assert curve[:-1].max() < 0.8


def test_the_strangers_are_masked_at_the_last_step(lesson):
    search = lesson.run("imports", "masking").search
    early, last = search.dissimilarities([60, search.steps[-1]]).T
    is_strange = search.ids.isin(lesson.strangers)

    def gap(values):
        return np.median(values[is_strange]) - np.median(values[~is_strange])

    assert 0 < gap(last) < 0.7 * gap(early)


def test_interchanges(lesson):
    masked = lesson.run("imports", "masking")
    masked.start_from(masked.selection)
    strangers = set(lesson.strangers)
    left = {m: len(members(masked.search, m) & strangers) for m in range(25, 60)}
    first_out = min(m for m in left if left[m] < 25)
    last_out = min(m for m in left if left[m] == 0)
    assert 30 <= first_out < last_out <= 50
    assert first_out - 25 == pytest.approx(12, abs=4)
    assert last_out - first_out <= 10
    assert masked.selection == lesson.strangers


@pytest.mark.parametrize("shuffled", [0, 1, 5, 30])
def test_counting_outliers(lesson, shuffled):
    lesson.run("imports", "zipf")
    lesson.figure_1(shuffled)
    axes = lesson.plt.gca()
    steps, median = axes.lines[0].get_data()
    rises = np.diff(median)
    if shuffled:
        assert steps[rises.argmax() + 1] == 100 - shuffled
    assert (rises.max() > 0.5) == bool(shuffled)


def test_crossing_traces(lesson):
    stats = lesson.run("imports", "masking", "bunches")
    larger, smaller = stats.bundle.bunches(stats.step)
    groups = []
    for bunch in (larger, smaller):
        stats.runs = bunch
        groups.append(stats.bundle.ids.isin(stats.selection))
    for bunch, own, other in ((larger, *groups), (smaller, *groups[::-1])):
        stats.runs = bunch
        now, later = stats.search.dissimilarities([80, 200]).T
        assert now[own].max() + 0.05 < now[other].min()
        assert (later[own].mean() > later[other].mean()) == (bunch is smaller)


def test_unusual(lesson):
    outliers = lesson.run("imports", "masking", "verdicts").selection
    assert len(outliers) > 5
    assert all(id_.startswith("special.") for id_ in outliers)
    issues = cs.audit(lesson.docs, random_state=0).issues
    moved = issues.id[issues.suggested.notna()]
    assert np.isin(outliers, moved).mean() < 0.1
