"""Exports as each tool's documentation and exporter spell them."""

import json
import re
import zipfile

import pandas as pd
import pytest

import corpuscope as cs
from tests.files.helpers import json_lines, notes, saved, write

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def result(value, control="topic"):
    kind = next(iter(value))
    return {"from_name": control, "to_name": "t", "type": kind, "value": value}


def annotation(*choices, **more):
    return {"completed_by": 7, "result": [result({"choices": list(choices)})], **more}


def task(id_, *annotations):
    data = {"review": f"the words of task {id_}", "label": "imported"}
    return {"id": id_, "data": data, "annotations": list(annotations)}


def test_label_studios_tasks(tmp_path):
    tasks = [
        task(1, annotation("a", "b|c")),
        task(2, annotation("a", created_at="2025"), annotation("b", created_at="2024")),
        task(3, annotation("b", ground_truth=True), annotation("a")),
        task(4, annotation("a", was_cancelled=True)),
        task(5) | {"predictions": [annotation("a")]},
    ]
    corpus = cs.read(saved(tmp_path, json.dumps(tasks), "a.json"))
    assert corpus.labels == (("a", "b|c"), ("a",), ("b",), (), ())
    assert corpus.meta.annotator.tolist()[:3] == [7, 7, 7]
    assert "2 tasks disagree" in notes(corpus)
    write(corpus, {0: [], 2: "c", 3: None, 4: ["a", "b"]}, tmp_path / "b.json")
    tasks[0]["annotations"][0]["result"] = []
    tasks[2]["annotations"][0]["result"][0]["value"]["choices"] = ["c"]
    tasks[4]["annotations"] = [{"result": annotation("a", "b")["result"]}]
    del tasks[3]
    assert json.loads((tmp_path / "b.json").read_text()) == tasks
    assert "without Label Studio's tasks" in write(corpus, {}, tmp_path / "b.csv")


def test_label_studio_with_several_controls_asks_which(tmp_path):
    results = [
        result({"taxonomy": [["fuel", "oil"], ["news"]]}),
        result({"choices": ["sad"]}, "mood"),
        result({"choices": ["of a span"], "start": 0, "end": 3}, "span"),
    ]
    path = saved(tmp_path, json.dumps([task(1, {"result": results})]), "a.json")
    assert cs.read(path, labels="mood").labels == (("sad",),)
    with pytest.raises(ValueError, match="could be any of 'topic', 'mood'"):
        cs.read(path)
    corpus = cs.read(path, labels="topic")
    assert corpus.labels == (("fuel > oil", "news"),)
    write(corpus, {0: "fuel > gas"}, tmp_path / "b.json")
    results[0]["value"]["taxonomy"] = [["fuel", "gas"]]
    assert json.loads((tmp_path / "b.json").read_text()) == [
        task(1, {"result": results})
    ]


@pytest.mark.parametrize("suffix", ["json", "csv"])
def test_label_studios_nested_choices_stay_paths(tmp_path, suffix):
    def export(*paths):
        values = [{"choices": [path]} for path in paths]
        if suffix == "json":
            tasks = (task(n, {"result": [result(v)]}) for n, v in enumerate(values))
            return json.dumps(list(tasks))
        cells = {"text": ["oil", "gas"], "topic": map(json.dumps, values)}
        return pd.DataFrame(cells).to_csv(index=False)

    source = saved(tmp_path, export(["fuel", "oil"], ["fuel", "oil"]), f"a.{suffix}")
    corpus = cs.read(source)
    assert corpus.labels == (("fuel > oil",),) * 2
    write(corpus, {1: "fuel > gas"}, copy := tmp_path / f"b.{suffix}")
    assert copy.read_text() == export(["fuel", "oil"], ["fuel", "gas"])


@pytest.mark.parametrize("ending", [".json", ""])
def test_label_studios_cloud_storage_has_a_file_for_each(tmp_path, ending):
    saved(tmp_path / "in", json.dumps(task(1, annotation("a"))), f"1{ending}")
    saved(tmp_path / "in", json.dumps(annotation("b", task=task(2))), f"2{ending}")
    write(cs.read(tmp_path / "in"), {1: "c"}, tmp_path / "out")
    assert cs.read(tmp_path / "out").labels == (("a",), ("c",))


@pytest.mark.parametrize("suffix", ["json", "csv", "tsv"])
@pytest.mark.parametrize("several", [True, False])
def test_label_studios_flat_exports(tmp_path, suffix, several):
    def export(*choices):
        cells = [{"choices": c} if len(c) > 1 else c[0] for c in choices]
        frame = pd.DataFrame(
            {"id": [1, 1, 2], "review": "the lift is stuck", "mood": cells}
        )
        frame = frame.assign(annotator=1, annotation_id=[4, 5, 6], lead_time=2.5)
        frame = frame.assign(created_at="2024-01-01", updated_at="2024-01-01")
        if suffix == "json":
            return json.dumps(frame.to_dict("records"))
        frame["mood"] = [c if isinstance(c, str) else json.dumps(c) for c in cells]
        return frame.to_csv(index=False, sep="," if suffix == "csv" else "\t")

    last = ["a", "b"] if several else ["b"]
    corpus = cs.read(saved(tmp_path, export(["a"], ["a"], last), f"a.{suffix}"))
    assert corpus.labels == (("a",), ("a",), tuple(last))
    write(corpus, {0: ["a", "c"], 2: "c"}, copy := tmp_path / f"b.{suffix}")
    # A cell that was in quotes stays so.
    content = re.sub('([,\t])"c"', r"\1c", copy.read_text())
    assert content == export(["a", "c"], ["a"], ["c"])


def test_prodigys_binary_answers(tmp_path):
    def said(text, label, answer):
        return {
            "text": text,
            "_input_hash": len(text),
            "label": label,
            "answer": answer,
        }

    answers = [
        said("oil", "FUEL", "accept"),
        said("oil", "FOOD", "reject"),
        said("corn", "FUEL", "reject"),
        said("wheat", "FOOD", "ignore"),
        said("oil", "NEWS", "accept"),
    ]
    corpus = cs.read(path := saved(tmp_path, json_lines(answers), "a.jsonl"))
    assert (corpus.ids, corpus.labels) == ((0, 2, 3), (("FUEL", "NEWS"), (), ()))
    write(corpus, {0: ["FOOD", "NEWS"], 1: "FOOD", 2: None}, tmp_path / "b.jsonl")
    assert (tmp_path / "b.jsonl").read_text() == json_lines(
        [
            said("oil", "FUEL", "reject"),
            said("oil", "FOOD", "accept"),
            answers[2],
            said("corn", "FOOD", "accept"),
            answers[4],
        ]
    )
    write(corpus, {0: None}, tmp_path / "b.jsonl")
    assert (tmp_path / "b.jsonl").read_text() == json_lines(answers[2:4])
    assert cs.read(path, labels="answer").categories == ("accept", "ignore", "reject")


def test_prodigys_answers_as_people_edit_them(tmp_path):
    question = {"label": "a", "_input_hash": 1}
    answers = [
        question | {"text": "oil"},
        question | {"text": "tea", "answer": "Reject "},
    ]
    assert cs.read(saved(tmp_path, json_lines(answers), "a.jsonl")).labels == (
        ("a",),
        (),
    )
    answers[1]["answer"] = "no"
    with pytest.raises(ValueError, match="Record 2 has the answer 'no'"):
        cs.read(saved(tmp_path, json_lines(answers), "a.jsonl"))


def test_prodigys_choices(tmp_path):
    options = [{"id": 0, "text": "fuel"}, {"id": 1, "text": "food"}]
    answers = [
        {"text": "oil", "options": options, "accept": [0, 1], "answer": "accept"},
        {"text": "tea", "options": options, "accept": [0], "answer": "ignore"},
    ]
    corpus = cs.read(saved(tmp_path, json_lines(answers), "a.jsonl"))
    assert corpus.labels == (("fuel", "food"), ())
    write(corpus, {0: "news", 1: "food"}, tmp_path / "b.jsonl")
    answers[0] |= {
        "options": [*options, {"id": "news", "text": "news"}],
        "accept": ["news"],
    }
    answers[1] |= {"accept": [1], "answer": "accept"}
    assert (tmp_path / "b.jsonl").read_text() == json_lines(answers)


DOCCANO = {
    "csv": 'id,text,label,Comments\n1,oil,a#b,\n2,"tea, hot",{},odd\n3,gas,,\n',
    "jsonl": '{{"id":1,"text":"oil","label":["a","b"],"Comments":[]}}\n'
    '{{"id":2,"text":"tea, hot","label":{},"Comments":["odd"]}}\n'
    '{{"id":3,"text":"gas","label":[],"Comments":[]}}\n',
    "txt": '__label__a __label__b oil \n"{} tea, hot __comment__odd"\n gas \n',
}


@pytest.mark.parametrize(
    ("suffix", "before", "after"),
    [
        ("csv", "C#", "a#c"),
        ("jsonl", '["C#"]', '["a", "c"]'),
        ("txt", "__label__C#", "__label__a __label__c"),
    ],
)
def test_doccanos_zip(tmp_path, suffix, before, after):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr(f"all.{suffix}", DOCCANO[suffix].format(before))
    corpus = cs.read(tmp_path / "a.zip")
    assert corpus.texts == ("oil", "tea, hot", "gas")
    assert corpus.labels == (("a", "b"), ("C#",), ())
    write(corpus, {1: ["a", "c"]}, tmp_path / "b.zip")
    copy = zipfile.Path(tmp_path / "b.zip", f"all.{suffix}")
    assert copy.read_text() == DOCCANO[suffix].format(after)


@pytest.mark.parametrize(
    "header", ["ID,TEXT,LABEL,COMMENTS", "id ,text ,label ,Comments "]
)
def test_doccanos_header_as_people_retype_it(tmp_path, header):
    corpus = cs.read(saved(tmp_path, f"{header}\n1,the oil,a#b,\n2,the tea,c,\n"))
    assert corpus.labels == (("a", "b"), ("c",))
    write(corpus, {1: ["a", "c"]}, copy := tmp_path / "b.csv")
    assert copy.read_text() == f"{header}\n1,the oil,a#b,\n2,the tea,a#c,\n"


def test_doccanos_other_shapes(tmp_path):
    intent = {"id": 1, "text": "oil", "entities": [[0, 3, "X"]], "cats": ["buy"]}
    assert cs.read(saved(tmp_path, json_lines([intent]), "a.jsonl")).categories == (
        "buy",
    )
    older = "id,data,label\n1,the oil,a#b\n2,the tea,a\n3,the gas,b\n"
    assert cs.read(saved(tmp_path, older)).categories == ("a", "b")
    assert "a#b" in cs.read(saved(tmp_path, older), label_separator="").categories
    foreign = "id,text,label\n1,oil,FOOD#PRICE\n2,tea,FOOD#TASTE\n"
    assert cs.read(saved(tmp_path, foreign)).categories == ("FOOD#PRICE", "FOOD#TASTE")
    spans = {"id": 1, "text": "oil", "label": [[0, 3, "X"]]}
    assert "no labels" in notes(
        cs.read(saved(tmp_path, json_lines([spans]), "a.jsonl"))
    )


def test_fasttext(tmp_path):
    content = '__label__a __label__b oil, "up"\r\n\r\ntea\t__label__a\r\nno label'
    corpus = cs.read(saved(tmp_path, content, "news.train"))
    assert corpus.texts == ('oil, "up"', "tea", "no label")
    assert corpus.labels == (("a", "b"), ("a",), ())
    write(corpus, {0: [], 1: ["b", "c"], 2: "a"}, tmp_path / "b.train")
    expected = 'oil, "up"\r\n\r\ntea\t__label__b __label__c\r\n__label__a no label'
    assert (tmp_path / "b.train").read_bytes().decode() == expected
    with pytest.raises(ValueError, match="is one word"):
        write(corpus, {0: "two words"}, tmp_path / "b.txt")


def test_a_folder_of_fasttext_splits(tmp_path):
    for name in ("news.train", "news.test", "readme.txt"):
        saved(tmp_path, "__label__a oil\n", name)
    assert cs.read(tmp_path).split == ("train", "test")


ORANGE = (
    "Kind\tHead\tStory\tlabel\n{}\ts\tstring\td\nclass\tmeta title=True\tinclude=True\n"
)


@pytest.mark.parametrize("suffix", ["tab", "csv"])
def test_oranges_three_rows(tmp_path, suffix):
    def file(values, label):
        text = ORANGE.format(values) + f"{label}\tOil\toil is up\tx\n?\tTea\ttea\tx\n"
        return text.replace("\t", ",") if suffix == "csv" else text

    corpus = cs.read(saved(tmp_path, file(r"big\ deal b", "big deal"), f"a.{suffix}"))
    assert (corpus.texts, corpus.titles) == (("oil is up", "tea"), ("Oil", "Tea"))
    assert corpus.labels == (("big deal",), ())
    write(corpus, {0: "new one"}, copy := tmp_path / f"b.{suffix}")
    assert copy.read_text() == file(r"big\ deal b new\ one", "new one")
    with pytest.raises(ValueError, match="one class a document"):
        write(corpus, {0: ["a", "b"]}, copy)


@pytest.mark.parametrize("rows", ["d\ts\n\t\n", "\nd\ts\n\nclass\n", "d\ts\n"])
def test_oranges_rows_with_empty_ones(tmp_path, rows):
    corpus = cs.read(saved(tmp_path, f"kind\tstory\n{rows}a\toil\na\ttea\n", "a.tab"))
    assert (corpus.texts, corpus.categories) == (("oil", "tea"), ("a",))


def test_oranges_rows_with_a_foreign_column_get_a_note(tmp_path):
    content = "label\ttext\tseen\nd\ts\tyes\nclass\tmeta\tyes\na\tthe oil\tno\n"
    corpus = cs.read(saved(tmp_path, content, "a.tab"))
    assert "Rows 2 and 3 count as documents" in notes(corpus)


def test_oranges_one_row(tmp_path):
    content = "cD#kind,mS#story,i#label\na,oil is up,x\nb,tea is up,x\n"
    corpus = cs.read(saved(tmp_path, content), text="story")
    assert corpus.labels == (("a",), ("b",))
    write(corpus, {0: "b"}, tmp_path / "b.csv")
    assert (tmp_path / "b.csv").read_text() == content.replace("\na,", "\nb,")
