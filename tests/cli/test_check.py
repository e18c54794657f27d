import json
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import corpuscope as cs
from corpuscope.cli import commands, launch
from corpuscope.cli.main import main
from tests.conftest import texts_on
from tests.findings.test_page import read_page
from tests.views.test_desk import Desk

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
BAD = "-it's $(bad).csv"


@pytest.fixture(autouse=True)
def _files(topics, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    known = topics.to_frame().iloc[1:].explode("labels")
    known.drop(columns="title").to_csv("known.csv")
    batch = pd.DataFrame({"text": texts_on("ant", 20, 1), "labels": "ant"})
    batch.to_csv("good.csv", index=False)
    batch.loc[:3, "text"] = texts_on("cod", 4, 1)
    batch.to_csv(BAD, index=False)


def status(*arguments):
    try:
        return main(["check", *arguments])
    except SystemExit as end:
        return end.code


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["good.csv"], 0),
        (["good.csv", "--split", "split"], 0),
        ([f"./{BAD}"], 1),
        *(([f"./{BAD}", "--max-wrong", own], 0) for own in ("25%", "25 %", "0,25")),
        ([f"./{BAD}", "--max-wrong", "5%"], 1),
        *((["good.csv", "--max-wrong", own], 2) for own in ("5", "1", "few", "nan%")),
        (["missing.csv"], 2),
        (["good.csv", "--json", "known.csv"], 2),
    ],
)
def test_the_status_tells_a_fail_from_an_error(arguments, expected):
    before = Path("known.csv").read_bytes()
    assert status(*arguments, "--against", "known.csv") == expected
    assert Path("known.csv").read_bytes() == before


def test_a_crash_is_no_fail(monkeypatch, capsys):
    monkeypatch.setattr(commands, "describe_verdict", lambda verdict: 1 / 0)
    assert status("good.csv", "--against", "known.csv") == 2
    assert "ZeroDivisionError" in capsys.readouterr().err


def test_json_goes_to_a_file_or_in_place_of_the_text(capsys):
    status(f"./{BAD}", "--against", "known.csv", "--json")
    printed = json.loads(capsys.readouterr().out)
    status(f"./{BAD}", "--against", "known.csv", "--json", "out.json")
    assert capsys.readouterr().out.startswith(
        "Failed: 20 new documents, for wrong label"
    )
    assert json.loads(Path("out.json").read_text()) == printed
    assert printed["wrong"]["value"] == pytest.approx(0.2, abs=0.02)
    assert {own["line"] for own in printed["issues"][:4]} == {2, 3, 4, 5}


def test_the_printed_command_opens_the_failed_rows(capsys, monkeypatch):
    status(f"./{BAD}", "--against", "known.csv", "--text", "text", "--header")
    printed = capsys.readouterr().out
    assert f"{BAD}:2: wrong label: Reads like 'cod', not 'ant'" in printed
    served = []
    monkeypatch.setattr(launch, "serve_code", lambda code, *_: served.append(code))
    assert main(shlex.split(printed.splitlines()[-1])[1:]) == 0
    *opening, last = served[0].splitlines()
    names = {}
    exec("\n".join([*opening, f"bench = {last}"]), names)

    desk = Desk.__new__(Desk)
    desk.bench = names["bench"]
    assert desk.card["accept"] == "relabel as cod"
    assert desk.card["examples"][1]["size"] == "40 trusted documents"
    assert desk.card["examples"][1]["rows"][0]["id"].startswith("c")
    desk.answer("relabel", label="BEE")  # The batch itself has no such label.
    for _ in range(3):
        desk.answer("accept")
    desk.bench.corrected().write("fixed.csv")
    labels = pd.read_csv("fixed.csv").labels
    assert labels.value_counts().to_dict() == {"ant": 16, "cod": 3, "bee": 1}
    for tab in ("overview", "category"):
        desk.bench.tab = tab
    desk.bench.review.write_report("fixed.html")


def test_audit_keeps_to_a_split_and_counts_by_a_column(shop_frame, capsys):
    split = np.resize(["train", "train", "test"], len(shop_frame))
    shop_frame.assign(split=split).to_csv("shop.csv", index=False)
    command = ["audit", "shop.csv", "--labels", "label"]
    assert main([*command, "--only", "train", "--by", "Day", "--out", "a.html"]) == 0
    printed = capsys.readouterr().out
    assert "Audited 228 documents" in printed
    assert "Suspects by day:" in printed
    assert "Suspects are not counted here by annotator" in read_page(Path("a.html"))[1]
    assert main([*command, "--by", "anotator"]) == 1
    assert main([*command, "--split", "train"]) == 1
    errors = capsys.readouterr().err
    assert "Did you mean 'annotator'" in errors
    assert "--only train" in errors


def test_a_small_batch_has_its_labels_cut_as_the_trusted_ones_are():
    texts = map(
        " ".join, zip(texts_on("ant", 21, 1), texts_on("bee", 21, 1), strict=True)
    )
    both = pd.DataFrame({"text": list(texts), "labels": "ant/bee"})
    pd.concat([pd.read_csv("known.csv")[["text", "labels"]], both[1:]]).to_csv(
        "known.csv", index=False
    )
    both[:1].to_csv("one.csv", index=False)
    assert status("one.csv", "--against", "known.csv") == 0


def test_audit_puts_a_reviews_changes_on_its_page():
    command = ["audit", "known.csv", "--decisions", "d.jsonl", "--out", "a.html"]
    assert main(command) == 1
    cs.Decisions(cs.read("known.csv"), "d.jsonl").relabel("a1", "cod")
    assert main(command[:-2]) == 1
    assert main(command) == 0
    assert "1 document labelled ant that should be cod" in read_page(Path("a.html"))[1]
