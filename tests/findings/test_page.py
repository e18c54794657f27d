"""The report that is handed on: the page, and the spreadsheet."""

import lxml.html
import pandas as pd
import pytest

import corpuscope as cs
from benchmarks.reviewer import decide
from tests.conftest import texts_on

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
MARKUP = '</title></svg><script>alert(1)</script><img src="x">{{ 7*7 }}'


def read_page(path):
    tree = lxml.html.fromstring(path.read_bytes())
    return tree, " ".join(tree.body.text_content().split())


def test_the_page_has_the_reports_numbers_and_examples(shop, shop_report, tmp_path):
    shop_report.write(tmp_path / "audit.HTML")
    tree, text = read_page(tmp_path / "audit.HTML")
    pair = shop_report.confusions.iloc[0]
    n_suspects = shop_report.categories.suspects.sum()
    for words in (
        "342 documents in 5 categories",
        f"{n_suspects} documents may have a wrong label",
        f"{pair.label} taken for {pair.other}, in {pair['count']} documents",
        "By annotator, more suspects than chance explains come from di.",
        "Merge? 'bee' and 'wasp' cannot be told apart",
        "Of 30, 20 read like an existing category",
        "30 documents have no label to check",
    ):
        assert words in text
    assert any(shop.texts[row][:100] in text for row in range(180, 192))
    assert len(tree.xpath("//figure//rect[title]")) == len(shop_report.confusions)


def test_the_page_shows_labels_that_were_left_off(tmp_path):
    both = map(
        " ".join, zip(texts_on("ant", 40, 1), texts_on("bee", 40, 1), strict=True)
    )
    texts = [*both, *texts_on("ant", 40), *texts_on("bee", 40), *texts_on("cod", 40)]
    labels = ["ant"] * 3 + [["ant", "bee"]] * 37
    labels += ["ant"] * 40 + ["bee"] * 40 + ["cod"] * 40
    cs.audit(cs.Corpus(texts, labels), random_state=0).write(tmp_path / "a.html")
    _, text = read_page(tmp_path / "a.html")
    assert "3 documents seem to need one more label, most often bee." in text
    assert sum(own[:100] in text for own in texts[:3]) == 2


def test_a_reviews_page_tells_its_progress(shop, shop_report, tmp_path):
    review = cs.Review(shop, shop_report)
    review.decisions.relabel(range(180, 185), "cod")
    review.decisions.keep([0, 1])
    review.decisions.merge(["bee", "wasp"], into="insect")
    review.accept(0)
    review.write_report(tmp_path / "a.html")
    _, text = read_page(tmp_path / "a.html")
    assert "7 labelled documents read, and 5 found wrong" in text
    assert "Merged 'bee', 'wasp' into 'insect'." in text
    assert "Given a first label: 20 documents." in text
    assert "Merge?" not in text
    with pytest.raises(ValueError, match=r"ends in \.html"):
        review.write_report(tmp_path / "a.csv")


def test_users_text_stays_text_and_nothing_is_fetched(shop_frame, tmp_path):
    frame = shop_frame.rename(columns={"annotator": MARKUP})
    frame["id"] = [f"{MARKUP}{row}" for row in frame.index]
    for column in ("text", "label", MARKUP):
        frame[column] = MARKUP + frame[column]
    frame.loc[0, "label"] = f"{MARKUP}rare"
    frame.to_csv(path := tmp_path / "a&amp;b.csv", index=False)
    review = cs.Review(cs.read(path, text="text", labels="label", id="id"))
    review.decisions.merge(f"{MARKUP}elk", into=f"{MARKUP}moose")
    review.write_report(tmp_path / "a.html")
    tree, text = read_page(tmp_path / "a.html")
    assert not tree.xpath("//script | //img | //link | //*[@src or @href]")
    assert b"url(" not in (tmp_path / "a.html").read_bytes()
    assert f"{MARKUP}bee" in text
    assert f"too few to learn from: {MARKUP}rare" in text
    assert "Label audit of a&amp;b.csv" in text
    assert str(tmp_path) not in text


@pytest.mark.parametrize("labels", [None, ["a", "a", "b"]])
def test_a_page_says_so_when_nothing_was_judged(labels, tmp_path):
    cs.audit(cs.Corpus(["oil", "corn", ""], labels)).write(tmp_path / "a.html")
    text = read_page(tmp_path / "a.html")[1]
    assert "Nothing was judged: " in text
    assert "No category was taken" not in text


def test_vectors_alone_have_ids_for_examples(embedded, tmp_path):
    cs.audit(embedded, random_state=0).write(tmp_path / "a.html")
    assert "Such as document 0. There is no text" in read_page(tmp_path / "a.html")[1]


@pytest.mark.parametrize("ending", ["csv", "xlsx", "parquet", "jsonl"])
def test_the_spreadsheet_has_each_documents_text_and_columns(
    shop_frame, tmp_path, ending
):
    frame = shop_frame.assign(score=7)
    frame.loc[180, "text"] += " 🐟" * 20_000
    report = cs.audit(
        cs.Corpus.from_frame(frame, text="text", labels="label"), random_state=0
    )
    report.write(path := tmp_path / f"a.{ending}")
    readers = {
        "csv": pd.read_csv,
        "xlsx": pd.read_excel,
        "parquet": pd.read_parquet,
        "jsonl": lambda path: pd.read_json(path, lines=True),
    }
    sheet = readers[ending](path)
    assert list(sheet) == [*report.issues, "text", "annotator", "day", "score 2"]
    source = frame.loc[report.issues.id]
    assert sheet.annotator.tolist() == source.annotator.tolist()
    assert sheet.text.str[:150].tolist() == source.text.str[:150].tolist()
    assert sheet.text[sheet.id == 180].str.endswith("[…]").all()


def test_the_page_says_who_changed_what_and_what_it_bought(
    habits, habits_corpus, habits_report, tmp_path
):
    def page():
        review.write_report(tmp_path / "a.html")
        tree, text = read_page(tmp_path / "a.html")
        rows = tree.xpath("//table[tr/th='From']/tr")
        return [" ".join(row.text_content().split()) for row in rows[1:]], text

    review = cs.Review(habits_corpus, habits_report, tmp_path / "d", split="train")
    review.decisions.relabel(range(301, 310), "bee")
    n = len(review.apply_proposals())
    review.decisions.relabel(1, "cod")
    review.decisions.drop(2, by="program")
    moves, text = page()
    assert moves == [
        f"ant bee 9 {n} 0",
        *("ant cod 1 0 0", "ant (dropped) 0 0 1", f"All 10 {n} 1"),
    ]
    # The models, which learnt the old labels, have it the other way round.
    assert tuple(review.confusions.iloc[0, :2]) == ("bee", "ant")
    assert "readers confirmed is 9 documents labelled ant that should be bee" in text
    assert "That has not been measured" in text

    decide(review, review.check_refit().id, habits)
    review = cs.Review(habits_corpus, habits_report, tmp_path / "d")
    assert "train a better model. The gain in accuracy is +28.6 points." in page()[1]


def test_the_annotator_is_found_behind_many_other_columns(shop_frame, tmp_path):
    frame = shop_frame[["text", "label"]].copy()
    for number in range(35):  # These tell the suspects better than the annotator does.
        frame[f"flag {number}"] = frame.label.isin(["bee", "wasp"])
    frame["labelled_by"] = shop_frame.annotator
    frame["split"] = ["train", "test"] * 171
    report = cs.audit(cs.Corpus.from_frame(frame, labels="label"), random_state=0)

    def columns(**options):
        report.write(tmp_path / "a.html", **options)
        return read_page(tmp_path / "a.html")[0].xpath("//th/bdi/text()")

    assert columns()[0] == "labelled_by"
    assert columns(by=["flag 34", "flag 1"]) == ["flag 34", "flag 1"]
    halves = (report.by("labelled_by", split=own) for own in ("train", "test"))
    summed = pd.concat(halves).groupby(level=0)[["size", "suspects"]].sum()
    assert summed.equals(report.by("labelled_by")[["size", "suspects"]].sort_index())
