import pytest
from playwright.sync_api import expect

import corpuscope as cs
from tests.browser import driver


@pytest.fixture
def shown(lab, server, shop_frame):
    shop_frame.to_csv(server.folder / "shop.csv", index=False)
    lab.show("e = cs.explore(cs.read('shop.csv'), 'ant', tab='overview'); e")
    driver.painted(lab.view("pairs").root)
    return lab


def open_shelf(page, title, view):
    page.get_by_role("tab", name=title).click()
    driver.painted((found := driver.View(page, view)).root)
    return found


def test_from_the_overview_to_a_pair_to_a_merge_and_back(shown, server):
    lab = shown
    picture = open_shelf(lab.page, "Confusions", "confusion")
    pairs, regroup = map(lab.view, ("pairs", "regroup"))
    frame = lab.value("e.report.confusions.to_dict('list')")
    assert pairs.column(1) == frame["label"]
    assert pairs.column(3) == list(map(str, frame["count"]))

    names = picture.root.locator(".cs-name[text-anchor=end]").all_text_contents()
    cell = names.index("wasp") + 0.5, len(names) - names.index("bee") - 0.5
    picture.move(*picture.share(*cell))
    expect(picture.root.locator(".cs-tip")).to_contain_text("taken for wasp")
    lab.page.wait_for_timeout(
        250
    )  # Any sooner, it is half of a double click on the tab.
    lab.page.mouse.down()
    lab.page.mouse.up()
    expect(regroup["advice"]).to_contain_text("cannot tell these two apart")
    assert lab.value("[e.category, e.against]") == ["bee", "wasp"]
    plane = lab.view("plane")
    driver.painted(plane.root.locator(".cs-handle").first)
    before = plane.counts("train")
    assert sum(before) == 120
    plane.drag(plane.handles()[1], (0.9, 0.9))
    assert plane.counts("train") != before
    assert plane["train-f1"].inner_text() == f"{lab.value('e.scores.f1'):.3f}"

    regroup["name"].fill("insect")
    regroup["merge"].dblclick()
    expect(lab.view("search")["verdict"]).to_contain_text("These 120 documents")
    assert lab.value("[e.category, len(e.decisions.store.ledger.steps)]") == [
        "insect",
        1,
    ]
    lab.tab("Overview")
    expect(pairs.root.locator("tbody tr")).to_have_count(1)
    expect(picture.root.locator(".cs-name", has_text="wasp")).to_have_count(0)
    expect(lab.view("categories").root).to_contain_text("insect")

    header = lab.view("header").unfold()
    with lab.page.expect_download() as download:
        header["report"].click()
    assert download.value.suggested_filename == "shop-audit.html"
    assert "into &#39;insect&#39;" in download.value.path().read_text()
    header["undo"].click()
    expect(pairs.root.locator("tbody tr")).to_have_count(len(frame["label"]))
    expect(picture.root.locator(".cs-name", has_text="wasp")).to_have_count(2)


def test_a_pairs_words_select_their_documents(shown):
    shown.view("pairs").root.locator("tbody tr", has_text="cod").first.dblclick()
    cell = shown.view("words").root.locator("tbody td").first
    word = cell.inner_text().split()[0]
    assert word.startswith("ant")
    assert shown.value("sorted(e.selection)") == list(range(180, 192))
    cell.click()
    texts = shown.value("e.corpus.take(e.selection).texts")
    assert len(texts) > 12
    assert all(word in text.split() for text in texts)


def test_a_pair_clicked_far_down_the_page_opens_in_view(shown):
    size = shown.page.viewport_size
    shown.page.set_viewport_size({"width": 1000, "height": 600})
    try:
        pair = shown.view("pairs").root.locator("tbody tr").first
        pair.scroll_into_view_if_needed()
        expect(shown.view("header").root).not_to_be_in_viewport()
        pair.click()
        expect(shown.view("header").root).to_be_in_viewport()
        expect(shown.view("plane").area).to_be_in_viewport()
    finally:
        shown.page.set_viewport_size(size)


def test_from_an_annotator_to_their_suspects(shown):
    sources = open_shelf(shown.page, "By column", "sources")
    expect(sources.root.locator("tr.cs-strong td").first).to_have_text("di")
    sources.root.locator("tbody td").nth(2).click()
    assert str(shown.value("len(e.selection)")) == sources.column(3)[0]
    shown.view("source")["review"].click()
    expect(shown.view("desk").root).to_contain_text("annotator: di")
    assert shown.view("filter")["group"].input_value() == "is di"
    shown.tab("Overview")
    shown.view("source").choose("column", "day")
    assert sources.column(1) == ["2025-01", "2025-02", "2025-03", "2025-04"]


def test_new_documents_are_accepted_lassoed_and_given_a_new_label(shown):
    lab = shown
    arrivals = open_shelf(lab.page, "Unlabelled", "arrivals")
    arrivals.root.get_by_text("New topic 1?").click()
    review, plane = lab.view("review"), lab.view("plane")
    review.choose("target", "For all 10 selected")
    review["label"].fill("owl")
    review["relabel"].click()
    review["create"].click()
    assert lab.value("e.corrected().category('owl').ids") == list(range(332, 342))

    lab.view("groups")["clear"].click()
    lab.settle()
    expect(plane.root).to_contain_text("322 + 20 unlabelled")
    plane.button("lasso").click()
    plane.drag((0.5, 0.7), (0.999, 0.7), (0.999, 0.999), (0.5, 0.999))
    caught = lab.value("[id_ for id_ in e.selection if id_ >= 312]")
    assert caught
    assert set(caught) <= set(range(312, 322))

    lab.tab("Overview")
    lab.view("accept").choose("confidence", "50%")
    lab.view("accept").button("Accept 20").dblclick()
    expect(arrivals.root).to_contain_text("No unlabelled document is waiting")
    assert lab.value("len(e.decisions.store.ledger.steps)") == 2


def test_the_report_fetches_nothing_and_fits_its_page(
    browser, shop, shop_report, tmp_path
):
    cs.Review(shop, shop_report).write_report(path := tmp_path / "audit.html")
    page = browser.new_page(viewport={"width": 700, "height": 900})
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(path.as_uri())
    page.emulate_media(media="print")
    assert requests == [path.as_uri()]
    assert page.evaluate("document.documentElement.scrollWidth") <= 700
    expect(page.get_by_role("img", name="Which categories")).to_be_visible()
    page.close()


def test_from_an_annotator_to_settling_their_votes(lab, server, crowd):
    crowd.to_csv(server.folder / "votes.csv", index=False)
    reading = "cs.read('votes.csv', annotator='annotator')"
    lab.show(f"e = cs.explore({reading}, tab='overview'); e")
    open_shelf(lab.page, "Votes", "annotators")
    driver.painted(lab.view("annotators").root.locator("tbody tr").first)
    expect(lab.view("alpha")["verdict"]).to_contain_text("Krippendorff's alpha is 0.")
    lab.view("annotators").root.locator("tbody tr", has_text="cy").dblclick()
    buttons = lab.view("desk").root.locator(".cs-votes button")
    driver.painted(buttons.first)
    expect(lab.view("filter")["show"]).to_contain_text("disputed by cy")
    chosen = [buttons.nth(1).locator("bdi").inner_text()]
    buttons.nth(1).dblclick()
    lab.settle()
    chosen.append(buttons.first.locator("bdi").inner_text())
    lab.page.keyboard.press("1")
    lab.settle()
    assert lab.value("[own for [own] in e.decisions.to_frame().after]") == chosen
