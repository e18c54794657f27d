"""Which column gets which role, and what becomes of the others."""

import datetime

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import corpuscope as cs
from tests.files.helpers import corrected, notes, saved

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

N = 30
TEXTS = [f"the printer number {i} is jammed" for i in range(N)]
LABELS = ["a", "b"] * (N // 2)


@pytest.mark.parametrize(
    "misfit",
    [
        {"text": range(N)},
        {"review": [4.5, 3.0, 1.0] * 10},
        {"answer": ["yes", "no"] * 15},
        {"document": [f"scan_{i}.pdf" for i in range(N)]},
        {"content": [None] * N},
        {"label": [f"what I think of ticket {i}" for i in range(N)]},
        {"label": [None] * N},
        {"label": [{"a": 1}] * N},
        {"id": [1, 2] * 15},
        {"id": [None, *range(1, N)]},
    ],
)
def test_a_usual_name_does_not_outweigh_the_values(misfit):
    text = "text" if "label" in misfit else "complaint"
    frame = pd.DataFrame({text: TEXTS, "category": LABELS} | misfit)
    corpus = cs.Corpus.from_frame(frame)
    assert (corpus.texts, corpus.categories) == (tuple(TEXTS), ("a", "b"))
    assert corpus.ids == tuple(range(N))
    assert f"Passed over the column {next(iter(misfit))!r}" in notes(corpus)


def test_labels_and_dates_are_not_taken_for_missing_texts():
    frame = pd.DataFrame({"label": LABELS, "when": "2024-03-01T10:00", "team": "north"})
    assert set(cs.Corpus.from_frame(frame.assign(text=None)).texts) == {""}
    with pytest.raises(ValueError, match="Which column holds the text"):
        cs.Corpus.from_frame(frame.drop(columns="team"))


def test_short_texts_and_very_many_categories_keep_their_columns():
    labels = np.arange(6000) // 2  # A sample of every fourth row has no repeat.
    texts = [f"thanks {number % 50}" for number in range(6000)]
    frame = pd.DataFrame({"text": texts, "label": labels, "context": TEXTS * 200})
    corpus = cs.Corpus.from_frame(frame)
    assert (corpus.texts, len(corpus.categories)) == (tuple(texts), 3000)


def test_sets_of_labels_may_all_differ():
    labels = [f"t{i // 6};u{i % 6}" for i in range(N)]
    frame = pd.DataFrame({"text": TEXTS, "label": labels, "team": LABELS})
    assert len(cs.Corpus.from_frame(frame).categories) == 11


@pytest.mark.parametrize(
    "column",
    [
        pa.array([b"\x89PNG\xff"] * N),
        pa.array([{"bytes": b"\xff", "path": "a.png"}] * N),
        pa.array([[0.1] * 300] * N),
        pa.array([2**62] * N, pa.timestamp("us")),
    ],
)
@pytest.mark.parametrize("name", ["title", "image", "id", "split", "user_id"])
def test_a_column_that_is_not_needed_breaks_nothing(tmp_path, column, name):
    table = pa.table({name: column, "words": TEXTS, "team": LABELS})
    pq.write_table(table, tmp_path / "a.parquet")
    corpus = cs.read(tmp_path / "a.parquet")
    assert (corpus.texts, corpus.categories) == (tuple(TEXTS), ("a", "b"))
    assert list(corpus.meta) == [name]
    corpus.write(tmp_path / "b.parquet")
    assert pq.read_table(tmp_path / "b.parquet")[name].equals(
        pq.read_table(tmp_path / "a.parquet")[name]
    )


def test_repeated_ids_can_be_left_out(tmp_path):
    path = saved(tmp_path, "id,text,label\n1,oil,a\n1,gas,b\n")
    assert cs.read(path, id="").ids == cs.read(path).ids == (0, 1)
    assert cs.read(path).meta["id"].tolist() == [1, 1]
    with pytest.raises(ValueError, match='id=""'):
        cs.read(path, id="id")
    assert cs.read(saved(tmp_path, ",text,label\nx,oil,a\n"), id="").ids == ("x",)


@pytest.mark.parametrize("first", ["ham", "comment"])
def test_a_file_without_a_header(tmp_path, first):
    rows = [(first, "see you at the station"), ("spam", "win a big prize now")]
    rows += [(label, f"{text} again") for label, text in rows]
    path = saved(tmp_path, "".join(f"{a}\t{b}\n" for a, b in rows), "a.tsv")
    for options in ({}, {"text": "2", "labels": 1}):
        assert len(cs.read(path, header=False, **options).category(first)) == 2
    for options in ({}, {"labels": first}):
        with pytest.raises(ValueError, match="header=False"):
            cs.read(path, **options)
    assert "header=False" in notes(cs.read(path, text=rows[0][1], labels=first))
    assert len(cs.read(path, header=True, text=rows[0][1], labels=first)) == 3


def test_a_title_and_a_body_are_one_text(tmp_path):
    path = saved(tmp_path, "title,body,label\nOil,is up,a\n,Tea too,b\n")
    corpus = cs.read(path, text=["title", "body"])
    assert corpus.texts == ("Oil\n\nis up", "Tea too")


def test_the_other_columns_have_their_types_and_follow_the_documents(tmp_path):
    content = (
        "id,text,label,n,score,zip,when,ok,who,\n"
        "x,oil,a,1,0.5,01234,2024-03-01,TRUE,ann,\n"
        "y,tea,b,,2,98765,2024-04-01 10:30,false,,\n"
        "z,gas,a,9007199254740993,1e-3,,,true,bob,\n"
    )
    corpus = cs.read(saved(tmp_path, content))
    meta = corpus.meta
    assert "".join(dtype.kind for dtype in meta.dtypes) == "ifOMbO"
    assert (meta.index.name, meta.n["z"], meta.zip["x"]) == ("id", 2**53 + 1, "01234")
    assert meta.when["y"] == datetime.datetime(2024, 4, 1, 10, 30)
    parts = {
        ("z", "x"): corpus.take(["z", "x"]),
        ("x", "z"): corpus.category("a"),
        ("y", "z"): corrected(corpus, {0: None, 1: "a"}),
        ("y",): corpus.with_vectors(np.eye(3)).category("b"),
    }
    for ids, part in parts.items():
        pd.testing.assert_frame_equal(part.meta, meta.loc[list(ids)])
    assert cs.Corpus(["oil"], ids=["x"]).meta.index.tolist() == ["x"]


@pytest.mark.parametrize("convert", [pd.DataFrame, pl.DataFrame, pa.table])
def test_frames_of_every_library(convert):
    when = [datetime.datetime(2024, 3, 1)] * 2
    columns = {"text": ["oil", "tea"], "label": [1, 2], "n": [0.5, 1.0], "when": when}
    corpus = cs.Corpus.from_frame(convert(columns))
    assert corpus.labels == (("1",), ("2",))
    assert corpus.meta.to_dict("list") == {"n": [0.5, 1.0], "when": when}


SENTENCES = [f"this is sentence number {n}" for n in range(6)]
LONGER = [
    f"{sentence}, which goes on and on for a long while" for sentence in SENTENCES
]
TOPICS = ["oil", "gas"] * 3


def read_columns(folder, **columns):
    lines = pd.DataFrame(columns).to_json(orient="records", lines=True)
    return cs.read(saved(folder, lines, "a.jsonl"))


@pytest.mark.parametrize(
    "pair",
    [
        ("premise", "hypothesis"),
        ("sentence1", "sentence2"),
        ("question", "answer"),
        ("text", "text_pair"),
    ],
)
def test_two_columns_that_could_be_the_text_are_both_named(tmp_path, pair):
    columns = dict(zip(pair, (LONGER, SENTENCES), strict=True))
    with pytest.raises(ValueError, match=f"any of '{pair[0]}', '{pair[1]}'"):
        read_columns(tmp_path, **columns, label=TOPICS)


@pytest.mark.parametrize("name", ["instruction", "text", "description"])
def test_a_column_with_one_value_is_no_text(tmp_path, name):
    columns = {name: LONGER[0], "input": SENTENCES, "output": TOPICS}
    corpus = read_columns(tmp_path, **columns)
    assert corpus.texts == tuple(SENTENCES)
    assert corpus.categories == ("gas", "oil")


def test_one_value_under_the_usual_name_and_only_phrases_beside_it(tmp_path):
    phrases = [f"phrase {letter}" for letter in "abcdef"]
    with pytest.raises(ValueError, match="any of 'text', 'input'"):
        read_columns(tmp_path, text="Name the topic", input=phrases, label=TOPICS)


def test_spacys_cats_are_the_labels(tmp_path):
    cats = [{name: float(name == own) for name in TOPICS} for own in TOPICS]
    corpus = read_columns(tmp_path, text=SENTENCES, cats=cats, source=["a", "b"] * 3)
    assert corpus.labels == tuple((own,) for own in TOPICS)


def test_scores_under_cats_do_not_give_way_to_another_column(tmp_path):
    cats = [{"oil": n / 10, "gas": 0.5} for n in range(6)]
    with pytest.raises(ValueError, match="any of 'cats', 'source'"):
        read_columns(tmp_path, text=SENTENCES, cats=cats, source=["a", "b"] * 3)


@pytest.mark.parametrize(
    ("keys", "speakers"),
    [
        (("role", "content"), ("system", "user", "assistant")),
        (("from", "value"), ("system", "human", "gpt")),
    ],
)
def test_a_chat_is_a_text_and_its_short_answer_a_label(tmp_path, keys, speakers):
    def chat(*said):
        turns = zip(speakers, ("Name the topic.", *said), strict=True)
        return [dict(zip(keys, turn, strict=True)) for turn in turns]

    corpus = read_columns(tmp_path, messages=list(map(chat, SENTENCES, TOPICS)))
    assert corpus.texts == tuple(SENTENCES)
    assert corpus.labels == tuple((own,) for own in TOPICS)
    chats = list(map(chat, SENTENCES, LONGER))
    chats[0].insert(2, {keys[0]: speakers[2], "tool_calls": []})
    corpus = read_columns(tmp_path, messages=chats, label=TOPICS)
    assert corpus.texts[0] == f"{SENTENCES[0]}\n\n{LONGER[0]}"
