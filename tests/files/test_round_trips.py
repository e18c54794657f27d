"""Reading, deciding and writing changes only what was decided, in every format.

Each format is written here without corpuscope. The copy must equal what that writer
makes of the corrected rows: byte for byte, unless the format is an archive or binary.
It must also read back as the corrected corpus.
"""

import csv
import gzip
import io
import json
import zipfile
from functools import partial

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import corpuscope as cs
from tests.files.helpers import corrected, json_lines, saved, write

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

CLASSES = ["x", "y", "NA", "é"]
HEADER = ["id", "text", "label", "extra"]
awkward = st.text(st.sampled_from("ab é=+-@'\",;|#\t\r\n\\$<&0北"), max_size=8)
documents = st.lists(
    st.tuples(awkward, st.sampled_from(CLASSES), awkward), min_size=2, max_size=6
)


def one_line(text):
    return " ".join(text.split())


def as_csv(rows, top=(HEADER,), **dialect):
    file = io.StringIO(newline="")
    csv.writer(file, **dialect).writerows([*top, *rows])
    return file.getvalue().encode()


def unquoted_tsv(rows):
    # The first document's quote never closes, so no other reading is possible.
    lines = [HEADER, *([i, one_line(t), c, one_line(e)] for i, t, c, e in rows)]
    lines.insert(1, ["first", '"open" end', "x", ""])
    return "".join("\t".join(line) + "\n" for line in lines).encode()


def records(rows):
    return [dict(zip(HEADER, row, strict=True)) for row in rows]


def as_json(value, **style):
    return json.dumps(value, **style).replace("\\u00e9", "é").encode()


def as_jsonl(values):
    return json_lines(values).replace("\\u00e9", "é").encode()


def tasks(rows):
    def result(label):
        return {"from_name": "label", "type": "choices", "value": {"choices": [label]}}

    return [
        {
            "id": i,
            "data": {"text": t, "extra": e},
            "annotations": [{"result": [result(c)]}],
        }
        for i, t, c, e in rows
    ]


def answers(rows):
    options = [{"id": name, "text": name} for name in CLASSES]
    return [
        {"id": i, "text": t, "_input_hash": int(i), "meta": {"extra": e}}
        | {"options": options, "accept": [c], "answer": "accept"}
        for i, t, c, e in rows
    ]


def chats(rows):
    def turns(text, label):
        said = {"system": "Name the topic.", "user": text, "assistant": label}
        return [{"role": role, "content": words} for role, words in said.items()]

    return [{"id": i, "messages": turns(t, c)} for i, t, c, _ in rows]


def spacy(rows):
    return [
        {"id": i, "text": t, "cats": {name: float(name == c) for name in CLASSES}}
        for i, t, c, _ in rows
    ]


def with_twin(rows):
    # Every class is in use, so that the file says how to number each.
    known = [[name, "oil", name, ""] for name in CLASSES]
    twinned = ([i, t, c, CLASSES.index(c)] for i, t, c, _ in [*rows, *known])
    return as_csv(twinned, top=[["id", "text", "label", "label_id"]])


def arrow(rows, numbered=False):
    table = pa.Table.from_pylist(records(rows))
    if not numbered:
        return table
    codes = pa.array([CLASSES.index(row[2]) for row in rows], pa.int8())
    features = {"label": {"names": CLASSES, "_type": "ClassLabel"}}
    metadata = {"huggingface": json.dumps({"info": {"features": features}})}
    return table.set_column(2, "label", codes).replace_schema_metadata(metadata)


def as_parquet(table):
    pq.write_table(table, file := io.BytesIO())
    return file.getvalue()


def as_stream(table):
    with pa.ipc.new_stream(file := io.BytesIO(), table.schema) as writer:
        writer.write_table(table)
    return file.getvalue()


def as_workbook(rows):
    book = openpyxl.Workbook()
    for row in [HEADER, *rows]:
        book.active.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def as_zip(files):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def splits(rows):
    test = [row for row in rows if int(row[0]) > 0]
    train = [row for row in rows if row not in test]
    return as_zip({"train.csv": as_csv(train), "test.jsonl": as_jsonl(records(test))})


def unzipped(raw):
    archive = zipfile.ZipFile(io.BytesIO(raw))
    return {name: archive.read(name).strip() for name in archive.namelist()}


def cells_of_workbook(raw):
    return list(openpyxl.load_workbook(io.BytesIO(raw)).active.values)


def cells_of_arrow(raw):
    table = (
        pq.read_table(io.BytesIO(raw))
        if raw[:4] == b"PAR1"
        else pa.ipc.open_stream(raw).read_all()
    )
    return table.to_pylist(), table.schema.types, table.schema.metadata


ORANGE = (
    HEADER,
    ["s", "string", " ".join(CLASSES), "s"],
    ["meta", "meta", "class", "m"],
)
FORMATS = {
    "plain.csv": (as_csv, bytes),
    "all-quoted.csv": (
        partial(as_csv, quoting=csv.QUOTE_ALL, lineterminator="\n"),
        bytes,
    ),
    "titled.csv": (partial(as_csv, top=[["March"], [], HEADER], delimiter=";"), bytes),
    "quoted.tsv": (partial(as_csv, delimiter="\t", quoting=csv.QUOTE_ALL), bytes),
    "unquoted.tsv": (unquoted_tsv, bytes),
    "packed.csv.gz": (lambda rows: gzip.compress(as_csv(rows)), gzip.decompress),
    "excel.txt": (
        lambda rows: as_csv(rows, delimiter="\t", quoting=1).decode().encode("utf-16"),
        bytes,
    ),
    "totals.csv": (lambda rows: as_csv([*rows, ["Total", "", "", "12"]]), bytes),
    "twin.csv": (with_twin, bytes),
    "padded.csv": (
        lambda rows: as_csv([i, t, f" {c} ", e] for i, t, c, e in rows),
        bytes,
    ),
    "chats.jsonl": (lambda rows: as_jsonl(chats(rows)), bytes),
    "spacy.jsonl": (lambda rows: as_jsonl(spacy(rows)), bytes),
    "deeper.json": (lambda rows: as_json({"a": {"b": records(rows), "c": []}}), bytes),
    "lines.jsonl": (lambda rows: as_jsonl(records(rows)), bytes),
    "list.json": (lambda rows: as_json(records(rows), indent=3), bytes),
    "wrapped.json": (lambda rows: as_json({"v": 1.0, "rows": records(rows)}), bytes),
    "table.parquet": (lambda rows: as_parquet(arrow(rows)), cells_of_arrow),
    "book.xlsx": (as_workbook, cells_of_workbook),
    "splits.zip": (splits, unzipped),
    "texts.zip": (
        lambda rows: as_zip({f"{c}/{i}.txt": t for i, t, c, _ in rows}),
        unzipped,
    ),
    "labelstudio.json": (lambda rows: as_json(tasks(rows)), bytes),
    "prodigy.jsonl": (lambda rows: as_jsonl(answers(rows)), bytes),
    "doccano.csv": (partial(as_csv, top=[[*HEADER[:3], "Comments"]]), bytes),
    "fasttext.txt": (
        lambda rows: "".join(
            f"__label__{c} {one_line(t)}\n" for _, t, c, _ in rows
        ).encode(),
        bytes,
    ),
    "orange.tab": (partial(as_csv, top=ORANGE, delimiter="\t"), bytes),
    "huggingface.parquet": (lambda rows: as_parquet(arrow(rows, True)), cells_of_arrow),
    "huggingface.arrow": (lambda rows: as_stream(arrow(rows, True)), cells_of_arrow),
}


@pytest.mark.parametrize("name", FORMATS)
@settings(max_examples=30)
@given(documents=documents, data=st.data())
def test_only_the_decided_cells_change(tmp_path_factory, name, documents, data):
    folder = tmp_path_factory.mktemp("trip")
    render, load = FORMATS[name]
    rows = [[f"00{i}", *document] for i, document in enumerate(documents)]
    if name == "book.xlsx":  # openpyxl makes a formula of any text that starts with =.
        rows = [[cell.lstrip("=") for cell in row] for row in rows]
    options = {} if name in ("fasttext.txt", "chats.jsonl") else {"text": "text"}
    corpus = cs.read(saved(folder, render(rows), name), **options)
    position = {id_: at for at, id_ in enumerate(corpus.ids)}
    if name == "fasttext.txt":
        places = range(len(rows))
    elif name == "texts.zip":
        places = [position[f"{row[2]}/{row[0]}.txt"] for row in rows]
    else:
        places = [position[row[0]] for row in rows]
    assert [corpus.labels[at] for at in places] == [(row[2],) for row in rows]

    outcomes = st.sampled_from([*CLASSES, None])
    decided = data.draw(
        st.dictionaries(st.integers(0, len(rows) - 1), outcomes, max_size=len(rows) - 1)
    )
    changes = {places[row]: label for row, label in decided.items()}
    write(corpus, changes, folder / f"copy-{name}", escape=False)
    for row, label in decided.items():
        rows[row][2] = label
    expected = render([row for row in rows if row[2] is not None])
    assert load((folder / f"copy-{name}").read_bytes()) == load(expected)

    def documents_of(own):
        return sorted(zip(own.texts, own.labels, strict=True))

    again = cs.read(folder / f"copy-{name}", **options)
    assert documents_of(again) == documents_of(corrected(corpus, changes))


WITHOUT_COLUMNS = ("texts.zip", "labelstudio", "prodigy", "fasttext", "orange")


@pytest.mark.parametrize("name", FORMATS)
def test_a_copy_says_who_changed_each_label_or_why_it_cannot(tmp_path, name):
    rows = [
        [f"00{i}", f"oil {c}", "x", "z"] for i, c in enumerate(["rig", "well", "tank"])
    ]
    options = {} if name in ("fasttext.txt", "chats.jsonl") else {"text": "text"}
    corpus = cs.read(saved(tmp_path, FORMATS[name][0](rows), name), **options)
    id_of = dict(zip(corpus.texts, corpus.ids, strict=True))
    rig, well, tank = (next(i for t, i in id_of.items() if r[1] in t) for r in rows)
    decisions = cs.Decisions(corpus, reviewer="ann")
    decisions.relabel(rig, "y")
    decisions.keep(tank)
    decisions.relabel(well, "y", by="model")
    result = decisions.corrected(changed_by="who")
    copy = tmp_path / f"copy-{name}"
    if name.startswith(WITHOUT_COLUMNS):
        with pytest.raises(ValueError, match="no place for the column 'who'"):
            result.write(copy)
        copy = tmp_path / "copy.csv"
        options |= {"labels": "accept"} if "prodigy" in name else {}
    result.write(copy)
    again = cs.read(copy, **options)
    assert again.labels == result.labels
    said = dict(zip(corpus.ids, again.meta.who.fillna(""), strict=True))
    assert [said[id_] for id_ in (rig, well, tank)] == ["person: ann", "model", ""]


def test_a_second_review_keeps_what_the_column_says_of_the_first(tmp_path):
    content = b"text,label,Who\noil,x,model\ncorn,x,\n"
    decisions = cs.Decisions(cs.read(saved(tmp_path, content, "a.csv"), labels="label"))
    decisions.relabel(1, "y")
    decisions.corrected(changed_by="who").write(copy := tmp_path / "b.csv")
    assert copy.read_bytes() == b"text,label,Who\noil,x,model\ncorn,y,person\n"
    with pytest.raises(ValueError, match="'label' is in use"):
        decisions.corrected(changed_by="label").write(copy)
