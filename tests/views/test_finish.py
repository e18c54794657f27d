"""Finishing a review at the desk."""

import pytest

import corpuscope as cs
from benchmarks.reviewer import n_wrong, read
from tests.conftest import texts_on
from tests.views.test_desk import Desk

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


class Finishing(Desk):
    @property
    def controls(self):
        self.bench.views["finish"].catch_up()
        return self.bench.views["finish"].controls

    @property
    def caption(self):
        self.bench.views["progress"].catch_up()
        return self.bench.views["progress"].emphasis["caption"]

    def press(self, name):
        self.controls[name].click()
        self.bench.views["desk"].catch_up()
        return self.bench._workspace.status.error


@pytest.fixture
def reopen(habits_corpus, habits_report, tmp_path):
    options = {"report": habits_report, "decisions": tmp_path / "d"}
    return lambda name="ann": Finishing(habits_corpus, **options, reviewer=name)


@pytest.fixture
def desk(reopen, habits):
    desk = reopen()
    desk.controls["aim"].value = "informative"
    read(desk.bench.review, habits, 20)
    return desk


def test_from_finish_to_undo_across_a_restart(desk, reopen, habits):
    desk.press("finish")
    assert "most often ant → bee" in desk.controls["verdict"].value
    assert desk.id == str(desk.bench.review.proposals.id[0])
    desk.press("check")
    for _ in range(39):
        assert desk.controls["apply"].disabled
        desk.answer("accept")
    last = desk.id

    desk = reopen()
    assert (desk.id, desk.card["title"]) == (last, "Proposal")
    assert desk.bench.review.order == "informative"
    assert reopen("bob").bench.review.order == "errors"
    desk.answer("accept")
    assert "more labels than it breaks" in desk.card["guide"]
    before = n_wrong(desk.bench.review, habits)
    desk.press("apply")
    assert n_wrong(desk.bench.review, habits) <= 12 < before
    assert desk.send("undo").startswith("Undone: applied")
    assert n_wrong(desk.bench.review, habits) == before
    assert not desk.controls["apply"].disabled


def test_what_a_check_has_not_shown_to_pay_is_refused(desk):
    desk.press("finish")
    desk.press("check")
    for number in range(40):
        desk.answer("keep" if number % 2 else "accept")
    assert "is not shown to pay" in desk.controls["verdict"].value
    desk.controls["apply"].disabled = False
    assert desk.press("apply") == "No check has shown that these proposals pay."
    assert "model" not in set(desk.bench.decisions.history.by)
    desk.press("leave")
    assert desk.card["title"] != "Proposal"


def test_on_right_labels_reading_stops_paying_and_nothing_is_proposed(reopen, habits):
    desk = reopen()
    desk.controls["aim"].value = "informative"
    read(desk.bench.review, habits.assign(true=habits.given), 30)
    assert "stopped paying" not in desk.caption
    read(desk.bench.review, habits.assign(true=habits.given), 30)
    assert desk.caption.startswith("Reading has stopped paying")
    assert "The model guesses" in desk.caption
    assert desk.press("finish").startswith("The model proposes no change")


def test_the_plot_draws_a_spot_checks_interval_above_the_errors_found(desk):
    review = desk.bench.review
    review.decisions.relabel(review.spot_check(10).id[:5], "owl")
    assert "wrong labels left" in desk.caption
    band, level, curve = desk.bench.views["progress"].scene["marks"]
    estimate = review.estimate
    heights = [band.low[0], level.y[0], band.high[0]] - curve.y[-1]
    assert heights.tolist() == [estimate.low, estimate.remaining, estimate.high]


def test_a_check_that_another_reviewer_ends_leads_back_to_the_findings(desk, reopen):
    desk.press("finish")
    desk.press("check")
    reopen("bob").bench.review.apply_proposals()
    assert desk.send("skip") == ""
    assert "Skip returns to all findings" in desk.card["guide"]
    assert "The model has changed" in desk.controls["verdict"].value


def test_keeping_a_label_takes_back_the_models_change(desk):
    [id_, *_] = desk.bench.review.apply_proposals()
    desk.show("decided")
    desk.send("open", "queue", key=int(desk.bench.review.queue.positions_of(id_)[0]))
    desk.answer("keep")
    assert desk.bench.corrected().labels[id_] == ("ant",)


def test_refit_hides_what_the_models_said_and_goes_on_after_a_restart(habits, tmp_path):
    corpus = cs.Corpus(habits.text, habits.given)
    options = {"report": cs.audit(corpus, random_state=0), "decisions": tmp_path / "d"}
    desk = Finishing(corpus, **options, order="informative")
    read(desk.bench.review, habits, 20)
    applied = desk.bench.review.apply_proposals()
    desk.press("refit")
    kept = int(desk.id)
    assert kept in applied
    assert "'bee'" not in str(desk.card)
    assert (desk.card["documents"][0]["verdict"], desk.card["remarks"]) == ("", [])
    assert "→ bee" not in {
        row["cells"][2] for row in desk.bench.views["queue"].scene["rows"]
    }
    desk.answer("keep")
    assert desk.bench.corrected().labels[kept] == ("ant",)
    following = desk.id

    desk = Finishing(corpus, **options)
    desk.press("refit")
    assert desk.id == following
    while "guide" not in desk.card:
        desk.answer("relabel", label="bee")
    assert desk.bench.corrected().labels[int(following)] == ("bee",)
    assert "The corrected labels train a better model" in desk.card["guide"]


def test_the_desk_keeps_to_a_split_also_in_a_batch_and_next_time(tmp_path):
    strays = [f"{text} wasp hornet sting" for text in texts_on("bee", 1) * 8]
    strays = list(map(" ".join, zip(strays, texts_on("bee", 8, 1), strict=True)))
    texts = texts_on("ant", 40) + texts_on("bee", 40, 2) + strays
    labels = ["ant"] * 40 + ["bee"] * 40 + ["ant"] * 8
    corpus = cs.Corpus(texts, labels, split=["train", "test"] * 44)
    desk = Finishing(corpus, decisions=tmp_path / "d")
    assert len(desk.card["ticked"]) == 8
    desk.controls["split"].value = "train"
    desk = Finishing(corpus, decisions=tmp_path / "d")
    assert sorted(desk.card["ticked"]) == [80, 82, 84, 86]
    assert all(desk.bench.review.queue.rows[desk.bench.views["queue"]._keys()] % 2 == 0)
