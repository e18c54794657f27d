import numpy as np
import pytest

import corpuscope as cs


def test_weight(lesson):
    lesson.run("imports", "tiny")
    price = cs.term_weights(lesson.tiny, "crude").loc["price"]
    assert (price.local_presence, price.global_presence) == (1 / 2, 5 / 8)
    assert (price.local_expressiveness, price.local_weight) == (3 / 8, 3 / 16)
    assert lesson.says(f"{price.local_weight:.3f}")


def test_coordinates(lesson):
    lesson.run("imports", "tiny", "tiny-plane")
    weights = cs.term_weights(lesson.tiny, "crude").local_weight
    assert weights[weights > 0].to_dict() == {"oil": 7 / 8, "price": 3 / 16}
    points = lesson.first.points.set_axis(lesson.texts)
    assert points.x["oil price"] == pytest.approx(1)
    assert (points.x["oil"], points.y["oil"]) == pytest.approx((14 / 17, 0))
    assert lesson.says(f"{points.x['oil']:.2f}")


@pytest.mark.parametrize("name", ["petrol", "Crude Oil", "grain"])
def test_renaming_the_first_category_breaks_no_cell(lesson, name):
    lesson.cells["tiny"] = lesson.cells["tiny"].replace('"crude"', repr(name))
    lesson.run("imports", "tiny", "tiny-plane")
    assert lesson.first.category == name


def test_origin(lesson):
    points = lesson.run("imports", "docs").points
    reach = np.hypot(points.x, points.y)
    is_near = (reach < reach.quantile(0.1)).to_numpy()
    lengths = np.array([len(text.split()) for text in lesson.docs.texts])
    assert np.median(lengths[is_near]) < np.median(lengths) / 2
    margins = np.abs(lesson.linalg.line.margin(points.x, points.y))
    assert np.median(margins[is_near]) < np.median(margins[~is_near])


def test_ridge(lesson):
    by_hand = lesson.run("imports", "docs", "by-hand")
    on_diagonal = by_hand.train_scores.f1
    by_hand.fit("best")
    slope, intercept = by_hand.line
    best = by_hand.train_scores.f1

    def f1(steeper, lower):
        by_hand.line = (slope + steeper, intercept - lower)
        return by_hand.train_scores.f1

    assert on_diagonal < best - 0.1
    loss = best - f1(0.2, 0)
    assert loss > 0.2
    assert best - max(f1(0.2, lower) for lower in np.linspace(0, 0.05, 26)) < loss / 4


def test_lines_tried(lesson):
    search = lesson.run("imports", "docs", "far")
    far = search.history.to_frame().groupby("fold").size().tolist()
    search.fit("ar")
    ar = search.history.to_frame().groupby("fold").size().tolist()
    assert (far, ar) == ([36, 16, 16, 16, 16], [36] * 5)
    assert lesson.says(f"{sum(far)} in all. AR tries 36 every time, {sum(ar)} in all")


def test_truthful_score(lesson, capsys):
    lesson.run("imports", "docs", "flattery")

    def printed(every):
        capsys.readouterr()
        lesson.flattery(every)
        lines = capsys.readouterr().out.splitlines()
        return [float(line.split("F1 ")[1][:5]) for line in lines]

    (train, test), (thin_train, thin_test) = printed(1), printed(8)
    assert thin_test < test - 0.02
    assert thin_train > train - 0.02


def test_macro(lesson):
    table = lesson.run("imports", "docs", "spaces")
    assert (table.loc["macro"] < table.loc["micro"]).all()
    sizes = np.array([len(lesson.docs.category(c)) for c in lesson.docs.categories])
    is_small = sizes < np.median(sizes)
    for space in table:
        f1 = lesson.test_f1(space).to_numpy()[:-2]
        assert f1[is_small].mean() < f1[~is_small].mean()


def test_telling_words(lesson):
    pair = lesson.run("imports", "docs", "pair")

    def share(name):
        return np.mean(
            ["filter" in t.lower() for t in lesson.docs.category(name).texts]
        )

    assert 0.4 < share("signal") < min(0.6, share("ndimage"))
    assert "filter" not in pair.words.query("here > there").index
    pair.against = "fft"
    assert pair.words.index[0] == "filter"
