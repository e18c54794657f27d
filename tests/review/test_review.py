import pytest
from pandas.testing import assert_frame_equal

import corpuscope as cs
from corpuscope.review import export


@pytest.fixture(scope="module")
def report(docs):
    return cs.audit(docs, random_state=0)


def test_next_is_the_report_without_what_was_decided(docs, report, tmp_path):
    review = cs.Review(docs, report, tmp_path / "d", "ann")
    worst = report.issues.drop_duplicates("id").reset_index(drop=True)
    assert_frame_equal(review.next(10), worst[:10])
    review.decisions.unsure(worst.id[0])
    resumed = cs.Review(docs, report, tmp_path / "d", "bob")
    assert_frame_equal(resumed.next(9), worst[1:10].reset_index(drop=True))
    review.decisions.keep(worst.id[1])
    assert not resumed.next(len(docs)).id.isin(worst.id[:2]).any()
    review.decisions.undo()
    assert_frame_equal(resumed.next(9), worst[1:10].reset_index(drop=True))


def test_the_most_doubtful_of_the_rest_follow_until_all_are_decided(topics):
    review = cs.Review(topics)
    assert not review.is_audited
    assert review.next(120).score[len(review.report.issues) :].is_monotonic_decreasing
    seen = []
    while len(suspects := review.next(7)):
        assert suspects.columns.equals(review.report.issues.columns)
        review.decisions.keep(suspects.id)
        seen += suspects.itertuples()
    assert sorted(suspect.id for suspect in seen) == sorted(topics.ids)
    rest = [suspect.id for suspect in seen if suspect.kind == "doubtful label"]
    assert set(rest) == set(topics.ids) - set(review.report.issues.id)


def test_what_belongs_to_another_corpus_is_refused(topics, docs, report):
    with pytest.raises(ValueError, match="other documents"):
        cs.Review(topics, report)
    with pytest.raises(ValueError, match="another corpus"):
        cs.Review(topics, decisions=cs.Decisions(docs))
    with pytest.raises(ValueError, match="made by 'ann'"):
        cs.Review(docs, report, cs.Decisions(docs, reviewer="ann"), "bob")


def test_a_copy_replaces_only_an_untouched_one_of_the_same_review(topics, tmp_path):
    copy, path = tmp_path / "copy.csv", tmp_path / "d"
    export.write_copy(cs.Decisions(topics, path), copy)
    (later := cs.Decisions(topics, path)).drop("a1")
    export.write_copy(later, copy)
    assert "a1," not in copy.read_text()
    with pytest.raises(FileExistsError, match="not an unchanged copy"):
        export.write_copy(cs.Decisions(topics), copy)
    copy.write_text(edited := copy.read_text() + "mine")
    with pytest.raises(FileExistsError, match="not an unchanged copy"):
        export.write_copy(later, copy)
    assert copy.read_text() == edited
