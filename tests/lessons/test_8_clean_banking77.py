from pathlib import Path

import numpy as np
import pytest

import corpuscope as cs
from corpuscope.findings.maps import printed_map
from tests.lessons.lesson import Lesson


@pytest.fixture(scope="module")
def audited(banking77, tmp_path_factory):
    """The first cell's variables, since it takes seconds."""
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("banking"))
        first = Lesson(8, "")
        first.run("audit")
    return first.names


@pytest.fixture
def lesson(lesson, audited):
    lesson.names |= audited | {"decisions": cs.Decisions(audited["questions"])}
    return lesson


def accept(review, n):
    for suspect in review.next(n).dropna(subset="suggested").itertuples():
        review.decisions.relabel(suspect.id, suspect.suggested)


def test_clashes(lesson):
    worst = lesson.run("overview").review.confusions.head(5)

    def about(word):
        return worst.label.str.contains(word) & worst.other.str.contains(word)

    assert about("top_up").sum() == about("identity").sum() == 2
    [odd] = worst[~about("top_up") & ~about("identity")].itertuples()
    assert lesson.says(f"`{odd.label}` taken for `{odd.other}`")
    texts = lesson.questions.category(odd.other).texts
    assert np.mean(["pin" in text.lower() for text in texts]) > 0.5


def test_merging(lesson):
    pair = lesson.run("pair")
    worst = lesson.report.confusions.iloc[0]
    assert (worst.label, worst.other) == (pair.category, pair.against)
    for name in (pair.category, pair.against):
        assert sum("go through" in t for t in lesson.questions.category(name).texts) > 2
    assert {"pending", "failed"} <= set(pair.words.index)
    assert pair.test_scores.f1 > 0.9
    assert "merge" not in lesson.report.regroupings.action.tolist()


@pytest.mark.parametrize("decided_before", [0, 30])
def test_learning(lesson, decided_before):
    review = lesson.run("desk").review
    accept(review, decided_before)
    label = "declined_transfer"

    def after(action):
        for _ in range(3):
            coming = review.next(1000).itertuples()
            own = next(s for s in coming if label in (s.label, s.suggested))
            if action == "keep":
                review.decisions.keep(own.id)
            elif isinstance(own.suggested, str):
                review.decisions.relabel(own.id, own.suggested)
            else:
                review.decisions.remove(own.id, own.label)
        count = lesson.run("coming")
        for _ in range(3):
            review.decisions.undo()
        return count

    assert after("keep") < min(lesson.run("coming"), after("accept"))


def test_sample_size(lesson):
    review = lesson.run("desk").review
    found = []
    for number, drawn in enumerate(review.spot_check(100).itertuples(), 1):
        if number % 25:
            review.decisions.keep(drawn.id)
        else:
            review.decisions.relabel(drawn.id, "another intent")
            found.append(review.estimate)
    first, *_, last = found
    assert round(first.remaining, -1) == round(last.remaining, -1) == 520
    assert lesson.says(f"{round(first.high, -2):,} after 25")
    assert lesson.says(f"{round(last.high, -2):,} after 100")
    assert 0.4 < (last.high - last.low) / (first.high - first.low) < 0.6


def test_verdict(lesson):
    review = lesson.run("desk").review
    accept(review, 30)
    drawn = review.check_proposals(40)
    for proposal in drawn.itertuples():
        review.decisions.relabel(proposal.id, proposal.suggested)
    review.decisions.keep(drawn.id[32:])
    assert review.gain.pays
    review.decisions.keep(drawn.id[24:32])
    assert review.gain.value > 0
    assert not review.gain.pays
    assert len(lesson.run("proposals")) == 5


def test_gain(lesson):
    review = lesson.run("desk").review
    accept(review, 30)
    effect = lesson.run("refit")
    assert effect.low["micro"] < 0 < effect.high["micro"]
    assert 0 < effect.before["dropping twins"] - effect.after["dropping twins"] < 0.02
    assert review.leaks["test id"].nunique() > 500
    review.decisions.keep(review.check_refit(49, lesson.model).id)
    effect = review.refit(lesson.model)
    assert effect.low["micro"] == pytest.approx(effect.high["micro"])


def test_report(lesson, monkeypatch):
    monkeypatch.setattr(printed_map, "_MOST_DOTS", 300)  # The whole map takes seconds.
    review = lesson.run("desk").review
    accept(review, 30)
    lesson.run("hand-on")
    assert "errors left is unknown" in Path("banking77-audit.html").read_text()
    review.decisions.keep(review.spot_check(25).id)
    lesson.run("hand-on")
    assert "wrong labels left in" in Path("banking77-audit.html").read_text()
