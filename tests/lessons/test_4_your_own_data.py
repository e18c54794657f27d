import pandas as pd
import pytest

from tests.explorers.test_uploader import gesture


@pytest.fixture
def example(lesson):
    uploader = lesson.run("uploader")
    gesture(uploader.children[0], "example")
    return uploader.bench


def test_german(lesson):
    texts = [f"Die {thing} sind wieder kaputt" for thing in ("Häuser", "Autos")] * 10
    columns = {"Antwort": texts, "Thema": ["Bau", "Auto"] * 10}
    pd.DataFrame(columns | {"Stadt": ["Ulm"] * 10 + ["Hof"] * 10}).to_csv(
        "antworten.csv", index=False
    )
    uploader = lesson.run("uploader")
    with pytest.raises(ValueError, match="Which column holds the labels"):
        uploader.upload("antworten.csv")
    lesson.run_answer()
    assert uploader.bench.corpus.categories == ("Auto", "Bau")
    assert "haus" in uploader.bench.corpus.vocabulary


def test_duplicates(lesson, example):
    reasons = example.report.issues.query("kind == 'near duplicate'").reason
    assert "is on the other side of the split" in reasons.iloc[0]
    assert lesson.says("is on the other side of the split")


def test_refit(example):
    [first] = example.review.next().itertuples()
    example.decisions.relabel(first.id, first.suggested)
    effect = example.review.refit().tail(2)
    assert ((effect.after - effect.before).abs() < 0.02).all()
    assert ((effect.low <= 0) & (effect.high >= 0)).all()


def test_new_texts(lesson, example):
    [suggested] = lesson.run_answer().suggested
    assert lesson.says(f"suggests `{suggested}`")


def test_running_the_cell_again_keeps_the_upload_and_its_decisions(lesson, topics):
    topics.write("mine.csv")
    uploader = lesson.run("uploader")
    uploader.upload("mine.csv")
    uploader.bench.decisions.relabel("a0", "ant")
    corrected = lesson.run("uploader").bench.corrected()
    assert corrected.labels == (("ant",), *topics.labels[1:])
