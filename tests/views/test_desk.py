"""The desk, through the messages that its script sends."""

import pytest

import corpuscope as cs
from corpuscope.corpus.corpus import as_corpus, indexed
from tests.conftest import texts_on

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


class Desk:
    def __init__(self, corpus, **options):
        self.bench = cs.explore(corpus, tab="review", **options)

    @property
    def card(self):
        return self.bench.views["desk"].emphasis

    @property
    def id(self):
        return self.card["documents"][0]["name"].split()[1].rstrip(",")

    def send(self, gesture, view="desk", **values):
        message = {"type": gesture, "values": values, "token": "", "quiet": False}
        self.bench.views[view]._receive(None, message, [])
        return self.bench._workspace.status.error or self.bench._workspace.status.news

    def answer(self, action, **values):
        card = self.card
        ticked = card["ticked"] if card["batch"] else None
        seen = {"subject": card["subject"], "ticked": ticked, "note": ""}
        return self.send("answer", action=action, **seen | values)

    def show(self, listing):
        self.bench.views["filter"].controls["show"].value = listing


@pytest.fixture(scope="module")
def report(docs):
    return cs.audit(docs, random_state=0)


@pytest.fixture(scope="module")
def batched():
    """Six "bee" texts with words of their own are labelled "ant"."""
    strays = [f"{text} wasp hornet sting" for text in texts_on("bee", 1) * 6]
    strays = [
        f"{text} {extra}"
        for text, extra in zip(strays, texts_on("bee", 6, 1), strict=True)
    ]
    texts = texts_on("ant", 40) + texts_on("bee", 40, 2) + strays
    return cs.Corpus(texts, ["ant"] * 40 + ["bee"] * 40 + ["ant"] * 6)


@pytest.mark.parametrize("listing", ["wrong label", "outlier", "the rest"])
def test_the_tints_are_the_words_of_the_reason(docs, report, listing):
    desk = Desk(docs, report=report)
    desk.show(listing)
    for _ in range(5):
        [document] = desk.card["documents"]
        tinted = [words for words, pull in document["pieces"] if pull]
        terms = set(docs.preprocessor.transform(tinted).indices)
        named = desk.card["reason"].rpartition(": ")[2].rstrip(".").split(", ")
        assert set(indexed(docs).words(terms)) == set(named)
        assert {pull for _, pull in document["pieces"]} == {0, -1}  # The ring's tint.
        desk.send("skip")


@pytest.fixture
def misspelt():
    texts = texts_on("ant", 30) + texts_on("bee", 30)
    labels = ["pin-blocked"] * 3 + ["pin_blocked"] * 27 + ["bee"] * 30
    desk = Desk(cs.Corpus(texts, labels))
    desk.show("misspelt label")
    return desk


def test_one_key_merges_a_misspelt_label_and_one_takes_that_back(misspelt):
    assert misspelt.card["accept"] == "merge pin-blocked into pin_blocked"
    assert misspelt.answer("accept") == "Merged 'pin-blocked' into 'pin_blocked'."
    assert misspelt.bench.corrected().categories == ("bee", "pin_blocked")
    assert "No suspect is left" in misspelt.card["guide"]
    misspelt.send("undo")
    assert misspelt.card["ticked"] == [0, 1, 2]


def test_a_merge_spares_the_documents_that_are_not_ticked(misspelt):
    misspelt.answer("accept", ticked=[0, 2])
    assert misspelt.id == "1"
    labels = [label for [label] in misspelt.bench.corrected().labels[:3]]
    assert labels == ["pin_blocked", "pin-blocked", "pin_blocked"]


def test_a_merge_spares_a_document_whose_label_was_kept(misspelt):
    misspelt.answer("keep", ticked=[0])
    misspelt.answer("accept")
    labels = [label for [label] in misspelt.bench.corrected().labels[:3]]
    assert labels == ["pin-blocked", "pin_blocked", "pin_blocked"]


def test_the_examples_are_the_nearest_under_each_label(topics):
    desk = Desk(topics)
    card = desk.card
    units = desk.bench.report.audit.evidence.units
    cosines = (units @ units[0].T).toarray().ravel()
    for side, label in zip(card["examples"], ["cod", "ant"], strict=True):
        rows = [row for row in range(1, 120) if topics.labels[row] == (label,)]
        nearest = sorted(rows, key=lambda row: -cosines[row])[:16]
        assert (side["label"], [r["row"] for r in side["rows"]]) == (label, nearest)


def test_the_keys_obey_the_filter_and_the_queue_follows(docs, report):
    desk = Desk(docs, report=report)
    desk.show("outlier")
    outliers = report.issues.query("kind == 'outlier'")
    label = outliers.label.mode()[0]
    desk.send("search", "queue", query=label.upper())
    wanted = outliers.id[outliers.label == label].tolist()
    assert len(wanted) > 1
    for number in range(len(wanted)):
        rows = desk.bench.views["queue"].scene["rows"]
        assert [row["cells"][2] for row in rows].count("kept") == number
        assert rows[number]["state"] == "cs-open"
        assert (desk.bench.category, desk.bench.focus) == (label, desk.id)
        desk.answer("keep")
    assert set(desk.bench.decisions.to_frame().index) == set(wanted)
    assert "No suspect is left" in desk.card["guide"]
    desk.send("skip")
    assert desk.id == desk.bench.review.next().id[0]


def test_a_key_meant_for_the_last_suspect_decides_nothing(docs, report):
    desk = Desk(docs, report=report)
    subject = desk.card["subject"]
    desk.answer("keep")
    assert "decided nothing" in desk.answer("drop", subject=subject)
    assert not desk.bench.decisions.to_frame().dropped.any()


def test_a_new_label_is_made_only_on_purpose(topics):
    desk = Desk(topics)
    assert "Did you mean 'ant'" in desk.answer("relabel", label="anr")
    assert desk.answer("relabel", label="anr", is_new=True).startswith("Relabelled")
    assert desk.send("undo") == "Undone: relabelled document a0 from 'cod' to 'anr'."
    assert desk.id == "a0"


def test_the_unticked_of_a_batch_come_next(batched):
    desk = Desk(batched)
    desk.show("mislabelled batch")
    rows = desk.card["ticked"]
    assert sorted(rows) == list(range(80, 86))
    desk.answer("drop", ticked=rows[1:3])
    assert sorted(desk.card["ticked"]) == sorted(rows[:1] + rows[3:])
    assert "left 2 dropped ones out" in desk.answer("accept", ticked=rows)
    assert desk.bench.corrected().labels[80:] == (("bee",),) * 4


def test_copies_stand_side_by_side_and_one_is_dropped(topics):
    first = topics.texts[5]
    texts = [*topics.texts[1:], f"{first} zebra"]
    desk = Desk(cs.Corpus(texts, [*topics.labels[1:], "ant"]))
    desk.show("near duplicate")
    desk.send("swap")
    sides = [document["pieces"] for document in desk.card["documents"]]
    assert ["".join(words for words, _ in side) for side in sides] == [first, texts[-1]]
    assert [[words for words, pull in side if pull] for side in sides] == [
        [],
        ["zebra"],
    ]
    assert desk.answer("accept") == "Dropped document 4."
    assert "No suspect is left" in desk.card["guide"]


def test_a_conflict_is_settled_only_once_it_was_seen(topics, tmp_path):
    desk = Desk(topics, decisions=tmp_path / "d", reviewer="ann")
    cs.Decisions(topics, tmp_path / "d", reviewer="bob").relabel("a0", "bee")
    desk.answer("accept")
    assert desk.bench.decisions.conflicts.id.tolist() == ["a0"]
    desk.bench.views["header"].controls["conflicts"].click()
    assert desk.card["opinions"] == ["bob: bee", "ann: ant"]
    desk.send("side", subject=desk.card["subject"], number=0, note="Agreed")
    assert desk.bench.decisions.conflicts.empty
    desk.send("back")
    assert desk.card["remarks"][0] == "ann: Agreed"
    desk.answer("relabel", label="ant")
    assert desk.bench.corrected().labels[0] == ("ant",)


@pytest.mark.parametrize("corpus", ["embedded", "tiny", "unlabelled"])
def test_every_document_of_an_awkward_corpus_can_be_reviewed(embedded, corpus):
    corpus = {
        "embedded": embedded.take(embedded.ids[::4]),
        "tiny": cs.Corpus(["oil", "corn", "", "oil"], ["a", "b", None, "b"]),
        "unlabelled": cs.Corpus(texts_on("ant", 5)),
    }[corpus]
    desk = Desk(corpus)
    for _ in range(len(corpus) + 1):
        assert desk.bench.views["place"].figure().axes
        said = desk.send("skip") if "guide" in desk.card else desk.answer("keep")
        assert not desk.bench._workspace.status.error, said
    assert len(desk.bench.decisions) == len(corpus)


def test_a_set_of_copies_is_dropped_at_one_key_but_for_its_model():
    desk = Desk(cs.Corpus(["stop it"] * 4 + ["go on"], list("aaaab")))
    assert desk.card["ticked"] == [1, 2, 3]
    assert desk.answer("accept") == "Dropped 3 documents."
    assert desk.bench.corrected().ids == (0, 4)


def test_the_desk_follows_the_learning_queue_and_says_so(jira, jira_report):
    desk = Desk(as_corpus(jira_report.audit.corpus), report=jira_report)
    leaps = []
    for _ in range(25):
        row = int(desk.id)
        leaps.append(desk.card["promotion"])
        ticked = [row] if desk.card["batch"] else None
        desk.answer("relabel", label=jira.true[row], ticked=ticked)
        if not ticked:  # The rest of a batch comes first.
            assert int(desk.id) == desk.bench.review.next().id[0]
    assert not leaps[0]
    assert any("under 'BUG'" in leap for leap in leaps)
    found = desk.bench.review.progress.wrong
    curve = desk.bench.views["progress"].figure().axes[0].lines[0].get_ydata()
    assert curve.tolist() == [0, *found]


def test_a_spot_check_shows_nothing_that_the_audit_thinks(topics):
    desk = Desk(topics.take(topics.ids[::2]))
    assert desk.id == "a0"
    desk.bench.views["filter"].controls["spot"].click()
    seen = set()
    while "guide" not in (card := desk.card):
        seen.add(desk.id)
        assert not any(
            card[part] for part in ("accept", "remarks", "promotion", "candidates")
        )
        assert [side["label"] for side in card["examples"]] == list(card["own"])
        assert not any(pull for _, pull in card["documents"][0]["pieces"])
        desk.answer("keep")
    assert len(seen) == 60


def test_pressing_spot_check_again_keeps_the_estimate(docs, report):
    desk = Desk(docs, report=report)
    desk.bench.decisions.keep(desk.bench.review.spot_check().id)
    caption = desk.bench.views["progress"].emphasis["caption"]
    assert "0 of 100 wrong" in caption
    desk.bench.views["filter"].controls["spot"].click()
    assert desk.bench.views["progress"].emphasis["caption"].startswith(caption)
    assert desk.card["progress"] == "1 of 100, 100 to go"


@pytest.mark.parametrize(
    ("labels", "why"),
    [
        (None, "no document has a label"),
        (list("abc") * 7, "a category needs 8 documents, and the largest has 7"),
        (["a"] * 21, "all labels are the same"),
    ],
)
def test_it_says_when_nothing_was_judged_and_why(labels, why):
    desk = Desk(cs.Corpus(texts_on("ant", 21), labels))
    said = f"Nothing was judged: {why}"
    assert desk.card["guide"].startswith(said)
    assert said in repr(desk.bench.report)
    assert desk.bench.report.categories.f1.isna().all()
    desk.bench.tab = "overview"
    for name in ("confusion", "pairs", "proposals", "kinds"):
        assert said in desk.bench.views[name].scene["guide"]
    assert "F1" not in dict(desk.bench.views["categories"].scene["columns"])


def test_the_end_of_the_queue_names_the_categories_that_were_too_small(topics):
    desk = Desk(topics.take(topics.ids[1:85]))
    assert "1 category was too small to judge: 'cod'" in desk.card["guide"]


def test_the_search_finds_labels_given_in_the_review(topics):
    desk = Desk(topics)
    desk.answer("relabel", label="emmet", is_new=True)
    desk.show("decided")
    desk.send("search", "queue", query="EMMET")
    desk.bench.decisions.relabel("b1", "emmet")
    desk.bench.decisions.relabel("b2", "ant")
    found = desk.bench.views["queue"].scene["rows"]
    assert [row["cells"][1:] for row in found] == [
        ("cod", "→ emmet"),
        ("bee", "→ emmet"),
    ]


def test_no_suggestion_outlives_its_label(topics):
    desk = Desk(topics)
    assert desk.card["accept"] == "relabel as ant"
    desk.answer("relabel", label="bee")
    desk.send("back")
    assert (desk.id, desk.card["accept"]) == ("a0", None)
