"""What is decided unread changes labels, and passes for nobody's reading."""

import shutil
from pathlib import Path

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import corpuscope as cs
from benchmarks.reviewer import read

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def frozen(name, corpus, folder):
    return cs.Decisions(corpus, shutil.copy(Path(__file__).with_name(name), folder))


def test_accepting_thousands_erases_nothing_that_the_queue_learnt(jira):
    labels = jira.given.where(jira.index % 2 == 0)
    review = cs.Review(cs.Corpus(jira.text, labels))
    read(review, jira, 100)

    def suspects():
        found = review.next(len(jira))
        return found[labels[found.id].notna().to_numpy()][:100].reset_index(drop=True)

    before = suspects(), review.progress
    assert len(review.accept(0)) > 2000
    assert_frame_equal(suspects(), before[0])
    assert_frame_equal(review.progress, before[1])


@pytest.mark.parametrize("by", ["model", "program", "bulk"])
def test_it_counts_in_no_figure_of_what_was_read(shop, shop_report, by):
    review = cs.Review(shop, shop_report)
    review.decisions.relabel(180, "cod")
    drawn = review.spot_check(40).id
    review.decisions.keep(drawn[:20])
    before = review.estimate, review.progress, review.by("annotator")
    review.decisions.relabel([*drawn[15:30], 181, 182], "owl", by=by)
    review.decisions.keep([180, *drawn[30:]], by=by)
    assert review.estimate == before[0]
    assert_frame_equal(review.progress, before[1])
    assert_frame_equal(review.by("annotator"), before[2])
    assert "owl" not in set(review.next(50).suggested)
    assert review.decisions.corrected().labels[181] == ("owl",)
    assert review.decisions.history.by.iloc[-1] == by


def test_labels_that_were_kept_unread_can_still_be_drawn(topics):
    review = cs.Review(topics)
    review.decisions.keep(topics.ids[:100], by="program")
    review.decisions.relabel(topics.ids[100:], "ant", by="program")
    assert set(review.spot_check(120).id) == set(topics.ids[:100])


def test_a_reader_overrules_a_model_with_no_conflict(shop, shop_report, tmp_path):
    first, *_ = cs.Review(shop, shop_report, tmp_path / "d", "ann").accept(0)
    bob = cs.Decisions(shop, tmp_path / "d", reviewer="bob")
    bob.relabel(first, "elk")
    assert bob.conflicts.empty
    cs.Decisions(shop, tmp_path / "d", reviewer="ann").drop(first, by="program")
    assert bob.conflicts.id.tolist() == [first]


@pytest.mark.parametrize(("target", "by"), [("one", "person"), ("all", "bulk")])
def test_a_whole_selection_is_decided_unread(topics, target, by):
    bench = cs.explore(topics, "ant")
    bench.selection = ["a1", "a2", "a3"]
    controls = bench.views["review"].controls
    controls["target"].value = target
    controls["keep"].click()
    assert set(bench.decisions.history.by) == {by}


def test_an_unknown_decider_is_refused(topics):
    with pytest.raises(ValueError, match="'person', 'bulk', 'model'"):
        cs.Decisions(topics).keep("a0", by="ann")


def test_the_frozen_sample_of_version_3_opens(tmp_path):
    corpus = cs.Corpus(["oil", "corn", "ship", "bank", "gold"], list("abcde"))
    decisions = frozen("decisions-v3.jsonl", corpus, tmp_path)
    assert decisions.history[["id", "action", "by"]].to_numpy().tolist() == [
        [0, "relabel", "person"],
        [1, "add", "model"],
        [2, "drop", "program"],
        [3, "keep", "bulk"],
        [4, "merge", "bulk"],
    ]
    assert decisions.corrected().labels == (("b",), ("b", "c"), ("d",), ("f",))


def test_what_version_2_accepted_unread_opens_as_the_models(tmp_path):
    texts = ["oil well", "oil rig", "corn field", "corn seed", "oil", "corn"]
    corpus = cs.Corpus(texts, [*"aabb", None, None])
    decisions = frozen("decisions-v2-accept.jsonl", corpus, tmp_path)
    assert decisions.corrected().labels == tuple(zip("aabbab"))
    expected = pd.DataFrame({"id": [0, 4, 5], "by": ["person", "model", "model"]})
    assert_frame_equal(decisions.history[["id", "by"]], expected)
