import numpy as np
import pytest

import corpuscope as cs

pytestmark = pytest.mark.usefixtures("eurlex")


def test_shuffled_last(lesson):
    lesson.run("imports")
    synthetic = cs.datasets.make_zipf(5)
    bundle = cs.random_starts(synthetic, weighting="tf", random_state=0)
    spoilt = np.flatnonzero((bundle.starts >= 95).any(axis=1))
    assert len(spoilt) > 50
    assert len(bundle.bunches(95)) == 1
    assert bundle.search(0).subset(95).tolist() == list(range(95))
    assert all(bundle.search(run).subset(10).max() < 95 for run in spoilt)


def test_figure_2_shows_what_its_text_says(lesson):
    lesson.run("imports", "figure-2")
    heights = lesson.bundles["technical standard"].to_frame().loc[18]
    is_high, is_low = heights > 0.6, heights < 0.55
    assert min(is_high.mean(), is_low.mean()) > 0.1
    assert (is_high | is_low).mean() > 0.9
    assert cs.find_groups(lesson.sets["technical standard"], random_state=0).max() > 0

    bundle = lesson.bundles["union"]
    bunches = bundle.bunches(lesson.marked["union"])[:3]
    assert sum(map(len, bunches)) > 0.9 * len(bundle)
    runs = [bunch[0] for bunch in bunches]
    assert np.diff(np.sort(bundle.to_frame().loc[30, runs])).min() > 0.02
    found = set()
    for run in runs:
        subset = bundle.ids[bundle.search(run).subset(30)]
        inside = {
            n: subset.isin(lesson.acts.category(n).ids).sum() for n in lesson.three
        }
        found |= {name for name, n in inside.items() if n >= 25}
    assert found == set(lesson.three)


def test_leap(lesson):
    lesson.run("imports", "figure-2")
    bundle = lesson.bundles["union"]
    search = bundle.search(bundle.bunches(30)[0][0])
    fish = lesson.acts.category("conservation of fish stocks").ids
    leap = search.to_frame().min_dissimilarity.loc[12:].diff().idxmax()
    assert set(search.ids[search.subset(leap)]) == set(fish)
    assert lesson.says(f"the {leap} acts on fish")


def test_last_acts(lesson):
    search = lesson.run("imports", "figure-2", "vehicles").search
    assert search.min_dissimilarity.argmax() == len(search.steps) - 1
    last = lesson.acts.take(search.ids[search.order[-3:]])
    subjects = ("tax", "crime", "radio")
    for text, labels, subject in zip(last.texts, last.labels, subjects, strict=True):
        assert "vehicle" in text
        assert any(subject in label for label in labels)
        assert lesson.says(subject)


def test_which_helps(lesson, reuters):
    table = lesson.run("imports", "figure-2", "compare", "proposals")
    assert (table["without outliers"] - table.profiles).abs().max() < 0.01
    loss = table.profiles - table.committee
    assert (loss > 0).all()
    assert loss.idxmax() == ("Reuters", "20% errors")
