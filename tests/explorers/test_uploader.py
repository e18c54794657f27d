import base64
import json
import shutil
from pathlib import Path

import ipywidgets
import pytest

import corpuscope as cs

TWO_LABELS = "body,kind,team\n" + "Die Häuser sind alt,x,p\nDer Wagen ist neu,y,q\n" * 5


@pytest.fixture
def uploader(tmp_path, monkeypatch, topics):
    monkeypatch.chdir(tmp_path)
    topics.write("a.csv")
    return cs.Uploader()


def gesture(view, name, **values):
    view._receive(
        None, {"type": name, "values": values, "token": "", "quiet": False}, []
    )


def visit(browser):
    """Open a page with an uploader, as the browser with some key does."""
    uploader = cs.Uploader()
    gesture(uploader.children[0], "identify", key=browser)
    gesture(uploader.children[0], "resume")
    return uploader


def send(uploader, files, browser="ours"):
    """Do what the script does, in two pieces a file. Return any refusal."""
    controls, status = uploader.children[:2]
    listed = [(name, len(content)) for name, content in files.items()]
    gesture(controls, "identify", key=browser)
    gesture(controls, "begin", files=listed)
    if "cs-error" not in status.controls["message"].value:
        for number, content in enumerate(files.values()):
            for piece in (content[:7], content[7:]):
                encoded = base64.b64encode(piece).decode()
                gesture(controls, "piece", number=number, content=encoded)
        gesture(controls, "end")
    said = status.controls["message"].value
    return said if "cs-error" in said else ""


def test_it_stores_nothing_until_there_is_an_upload(uploader):
    assert uploader.bench is None
    assert not Path("corpuscope-uploads").exists()


def test_two_files_of_one_name_keep_their_own_decisions(uploader):
    first = Path("a.csv").read_bytes()
    send(uploader, {"a.csv": first})
    uploader.bench.decisions.relabel("a0", "ant")
    send(uploader, {"a.csv": first.replace(b"bee", b"elk")})
    assert "elk" in uploader.bench.corpus.categories
    assert not len(uploader.bench.decisions.stale) + len(uploader.bench.decisions)
    send(uploader, {"a.csv": first})
    assert uploader.bench.decisions.to_frame().after.to_dict() == {"a0": ("ant",)}


@pytest.mark.parametrize("together", [True, False])
def test_downloaded_decisions_can_be_uploaded_again_and_again(uploader, together):
    cs.Decisions(cs.read("a.csv"), "old.jsonl").relabel("a0", "ant")
    data, decisions = ({n: Path(n).read_bytes()} for n in ("a.csv", "old.jsonl"))
    assert "together with the file" in send(uploader, decisions)
    for files in [decisions | data] * 2 if together else [data, decisions, decisions]:
        assert not send(uploader, files)
    assert uploader.bench.corrected().labels[0] == ("ant",)
    assert uploader.bench.decisions.path.read_bytes() == decisions["old.jsonl"]


def test_several_files_are_one_corpus_in_whatever_order(uploader, topics):
    topics.train.write("train.csv")
    topics.test.write("test.csv")
    uploader.upload(["test.csv", "train.csv"])
    uploader.bench.decisions.drop("a0")
    uploader.upload(["train.csv", "test.csv"])
    assert len(uploader.bench.corrected()) == len(topics) - 1


def test_a_doubt_is_settled_in_the_menus_and_stays_settled(uploader):
    uploader.upload("a.csv")
    send(uploader, {"b.csv": TWO_LABELS.encode()})
    controls = uploader.children[0].controls
    assert uploader.bench is None
    assert "Which column holds the labels" in controls["notes"].value
    assert controls["more"].value
    controls["labels"].value = "team"
    controls["language"].value = "german"
    for opened in (uploader, visit("ours")):
        assert opened.bench.corpus.categories == ("p", "q")
        assert "haus" in opened.bench.corpus.vocabulary


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("a.pdf", "Cannot read a.pdf"),
        ("../a.csv", "no plain"),
        (".upload.json", "no plain"),
    ],
)
def test_a_refused_file_leaves_the_review_open(uploader, name, words):
    uploader.upload("a.csv")
    bench = uploader.bench
    assert words in send(uploader, {name: b"text,label\n"})
    assert uploader.bench is bench


def test_a_file_too_large_or_cut_short_is_refused(uploader):
    controls, status = uploader.children
    gesture(controls, "begin", files=[("a.csv", 10**13)])
    assert "GB of memory" in status.controls["message"].value
    gesture(controls, "begin", files=[("a.csv", 10)])
    gesture(controls, "end")
    assert "did not arrive whole" in status.controls["message"].value
    assert uploader.bench is None


@pytest.mark.parametrize("name", ["a.csv", "a"])
def test_the_download_is_the_corrected_copy(uploader, name):
    content = Path("a.csv").read_bytes()
    send(uploader, {name: content})
    uploader.bench.decisions.relabel("a0", "ant")
    controls = uploader.children[0]
    assert controls.scene["copy"] == "a-corrected.csv"
    assert controls._on_download("a-corrected.csv") == content.replace(
        b",cod,", b",ant,", 1
    )


def test_python_gets_errors_raised(uploader):
    with pytest.raises(ValueError, match="Did you mean 'labels'"):
        uploader.upload("a.csv", label="x")
    with pytest.raises(ValueError, match="Unknown column 'x'"):
        uploader.upload("a.csv", labels="x")
    with pytest.raises(FileNotFoundError, match="zip"):
        uploader.upload(".")
    uploader.upload("a.csv", labels=None)
    assert uploader.bench.corpus.categories == ("ant", "bee", "cod")


@pytest.mark.parametrize("version", [1, 2])
def test_a_frozen_record_opens_and_a_later_one_is_refused(uploader, version):
    folder = Path("corpuscope-uploads/a-0123456789")
    folder.mkdir(parents=True)
    (folder / "a.csv").write_text(TWO_LABELS, encoding="utf-8")
    record = folder / ".upload.json"
    shutil.copy(Path(__file__).with_name(f"upload-v{version}.json"), record)
    assert uploader.bench.corpus.categories == ("p", "q")
    record.write_text(record.read_text().replace('"version": 2', '"version": 3'))
    with pytest.raises(ValueError, match="later corpuscope"):
        _ = cs.Uploader().bench


PAIRS = "premise,hypothesis,label\n" + "".join(
    f"this is short {n},the café of number {n} is a longer text,{n % 2}\n"
    for n in range(9)
)
LONG = "id,text,label\n1,oil,a\n1,oil,b\n2,tin,b\n2,tin,c\n"


@pytest.mark.parametrize(
    ("content", "options", "menus"),
    [
        (
            "text,label\nПривет,a\nмир,a\n".encode("cp1251"),
            {"encoding": "windows-1251"},
            {"encoding": "windows-1251"},
        ),
        (
            PAIRS.encode(),
            {"text": ["premise", "hypothesis"]},
            {"text": "premise", "second": "hypothesis"},
        ),
        (LONG.encode(), {"id": "id"}, {"id": "id"}),
        (LONG.encode(), {"id": ""}, {"id": "\0"}),
    ],
)
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_each_question_has_its_menu(uploader, content, options, menus):
    send(uploader, {"b.csv": content})
    assert uploader.bench is None
    controls = uploader.children[0].controls
    for name, value in menus.items():
        controls[name].value = value
    Path("b.csv").write_bytes(content)
    assert uploader.bench.corpus.texts == cs.read("b.csv", **options).texts
    assert {name: controls[name].value for name in menus} == menus


@pytest.mark.parametrize(
    ("content", "former"),
    [
        (PAIRS.encode("cp1252"), {"encoding": "cp1252", "text": "hypothesis"}),
        (LONG.encode(), {"id": ""}),
    ],
)
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_version_1_opens_as_it_was_read_when_its_decisions_were_made(
    uploader, content, former
):
    folder = Path("corpuscope-uploads/a-0123456789")
    folder.mkdir(parents=True)
    (folder / "a.csv").write_bytes(content)
    record = {"format": "corpuscope-upload", "version": 1, "files": ["a.csv"]}
    (folder / ".upload.json").write_text(json.dumps(record | {"options": {}}))
    corpus = cs.read(folder / "a.csv", **former)
    cs.Decisions(corpus, folder / "a-decisions.jsonl").drop(1)
    for opened in (uploader, cs.Uploader()):
        assert opened.bench.corrected().texts == corpus.texts[:1] + corpus.texts[2:]


def test_a_replaced_workbench_is_closed(uploader):
    uploader.upload("a.csv")
    first = uploader.bench
    uploader.upload("a.csv", language="german")
    assert first.comm is None
    assert [w for w in uploader.children if isinstance(w, cs.Workbench)] == [
        uploader.bench
    ]
    parts = uploader.children
    uploader.close()
    assert all(isinstance(w, ipywidgets.Widget) and w.comm is None for w in parts)


def test_an_upload_belongs_to_the_browser_that_made_it(uploader):
    file = {"a.csv": Path("a.csv").read_bytes()}
    send(uploader, file)
    uploader.bench.decisions.relabel("a0", "ant")
    stranger = visit("theirs")
    assert stranger.bench is None
    assert cs.Uploader().bench is None
    send(stranger, file, "theirs")
    assert not len(stranger.bench.decisions)
    send(stranger, {"b.csv": file["a.csv"]}, "theirs")
    again = visit("ours")
    assert again.bench.corrected().labels[0] == ("ant",)
    assert len(again.children[0].controls["earlier"].options) == 1
    assert "ours" not in str(list(Path().rglob("*")))


def test_decisions_never_join_the_upload_of_another_browser(uploader):
    cs.Decisions(cs.read("a.csv"), "d.jsonl").drop("a0")
    send(uploader, {"a.csv": Path("a.csv").read_bytes()})
    refusal = send(uploader, {"d.jsonl": Path("d.jsonl").read_bytes()}, "theirs")
    assert "together with the file" in refusal


def test_an_upload_of_no_browser_opens_in_python_or_with_its_very_file(uploader):
    uploader.upload("a.csv", language="german")
    uploader.bench.decisions.relabel("a0", "ant")
    page = visit("ours")
    assert len(page.children) == 2
    send(page, {"a.csv": Path("a.csv").read_bytes()})
    assert page.bench.corpus.preprocessor.language == "german"
    assert "relabelled document a0" in page.bench.decisions.undo()
    assert len(cs.Uploader().bench.decisions) == 1
