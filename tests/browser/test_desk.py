"""Reviewing by keyboard alone, across a stop of the server."""

from contextlib import closing

import pytest
from playwright.sync_api import expect

import corpuscope as cs
from tests.browser import driver
from tests.conftest import need_archive

STRAYS = ["a1", "a2", "b1", "b2", "c1", "c2"]
TRUE = {"a": "ant", "b": "bee", "c": "cod"}
GIVEN = {"a": "bee", "b": "cod", "c": "ant"}


@pytest.fixture
def source(topics, tmp_path):
    """A file whose six strays head the queue."""
    labels = [(GIVEN if id_ in STRAYS else TRUE)[id_[0]] for id_ in topics.ids]
    (tmp_path / "data").mkdir()
    cs.Corpus(topics.texts, labels, ids=topics.ids).write(tmp_path / "data/in.csv")
    return tmp_path / "data/in.csv"


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
        driver.settle(page)


def suspect(page):
    name = driver.View(page, "desk").root.locator(".cs-labels .cs-faint").first
    return driver.painted(name).inner_text().split()[-1]


def review_half(page):
    """Decide on four suspects. Return their due labels, and the next suspect."""
    expected = {}
    first = suspect(page)
    expected[first] = (TRUE[first[0]],)
    press(page, "a")
    second = suspect(page)
    press(page, "d", "z")
    expect(driver.View(page, "status").root).to_contain_text(
        f"dropped document {second}"
    )
    assert suspect(page) == second
    press(page, "l", *"wasp", "Enter")  # No such label, so Enter alone does nothing.
    assert suspect(page) == second
    press(page, "ArrowDown", "Enter", "ArrowLeft", "l", *TRUE[second[0]][:2], "Enter")
    expected[second] = (TRUE[second[0]],)
    third = suspect(page)
    expected[third] = (GIVEN[third[0]], "wasp")
    press(page, "m", *"wasp", "ArrowDown", "Enter", "k")
    fourth = suspect(page)
    expected[fourth] = (GIVEN[fourth[0]],)
    press(page, "n", *"ask", "Enter", "u")
    return expected, suspect(page)


def finish(page, expected, waiting):
    assert suspect(page) == waiting
    expect(driver.View(page, "header").root).to_contain_text("3 decided, 1 unsure")
    press(page, "d")
    last = suspect(page)
    expected[last] = (TRUE[last[0]],)
    press(page, "a")
    assert {*expected, waiting} == set(STRAYS)


def check_file(source, expected, dropped):
    with pytest.warns(UserWarning, match="Took"):
        corpus = cs.read(source)
    decisions = cs.Decisions(corpus, source.with_name("in-decisions.jsonl"))
    labels = decisions.corrected().to_frame().labels
    assert labels[list(expected)].to_dict() == expected
    assert set(corpus.ids) - set(labels.index) == {dropped}
    assert decisions.history.query("action == 'unsure'").note.tolist() == ["ask"]


def test_in_jupyterlab(browser, source):
    code = "cs.explore(cs.read('in.csv'), decisions='in-decisions.jsonl', tab='review')"
    for is_first in (True, False):
        with closing(driver.Server(source.parent)) as server:
            lab = driver.Notebook(browser, server, width=1280, height=800)
            lab.kernel.close()
            lab.show(code)
            for _ in range(10):
                if not lab.page.locator(".cs-hint").is_visible():
                    break
                press(lab.page, "Tab")
            if is_first:
                expected, waiting = review_half(lab.page)
            else:
                finish(lab.page, expected, waiting)
            assert lab.page.locator(".jp-Cell").count() == 1
        lab.page.close()
    check_file(source, expected, waiting)


def test_in_voila_from_two_folders(browser, source, tmp_path):
    page = browser.new_page(viewport={"width": 1280, "height": 800})
    with driver.command(tmp_path, "demo", "data/in.csv") as address:
        page.goto(address, timeout=120_000)
        expected, waiting = review_half(page)
    alert = driver.View(page, "desk").root.get_by_role("alert")
    driver.until(lambda: press(page, "d") or alert.inner_text())
    with driver.command(source.parent, "demo", "in.csv") as address:
        page.goto(address, timeout=120_000)
        finish(page, expected, waiting)
    page.close()
    check_file(source, expected, waiting)


def test_each_tab_fits_the_window_in_voila(browser, reuters, tmp_path):
    need_archive("reuters21578.tar.gz")
    reuters.take(reuters.ids[::3]).write(tmp_path / "news.csv")
    page = browser.new_page(viewport={"width": 1280, "height": 800})
    with driver.command(tmp_path, "demo", "news.csv") as address:
        page.goto(address, timeout=120_000)
        suspect(page)
        for name in ("Overview", "Category", "Review"):
            driver.open_tab(page, name)
            box = page.locator(".cs-explorer").bounding_box()
            assert 700 < box["y"] + box["height"] <= 800, name
    page.close()


def test_keys_that_come_too_soon_or_are_held_decide_nothing_unseen(lab):
    lab.show("e = cs.explore(docs, tab='review'); e")
    lab.run("e.decisions.store.listeners.append(lambda: time.sleep(0.5))")
    keyboard = lab.page.keyboard
    lab.view("desk").root.locator(".cs-text").first.click()
    keyboard.type("kd")
    lab.settle()
    for _ in range(3):
        keyboard.down("u")
        lab.settle()
    keyboard.up("u")
    assert lab.value("list(e.decisions.history.action.unique())") == ["set", "unsure"]
    assert lab.value("len(e.decisions.store.ledger.steps)") == 2
    # The picker stays open for the next suspect, or its letters would be commands.
    keyboard.type("kl")
    lab.settle()
    keyboard.type("ndimage")
    assert lab.value("len(e.decisions.store.ledger.steps)") == 3
    assert not lab.value("e.decisions.to_frame().dropped.any()")


def test_a_batch_is_ticked_and_a_conflict_settled_by_keys(lab):
    need_archive("reuters21578.tar.gz")
    lab.show(
        "news = cs.datasets.fetch_reuters().train\n"
        "e = cs.explore(news, tab='review', decisions='two.jsonl', reviewer='ann'); e"
    )
    page, desk = lab.page, lab.view("desk")
    lab.view("filter").choose("show", "mislabelled batch")
    desk.root.locator(".cs-ticks span").first.click()
    n_members = desk.root.get_by_role("checkbox").count()
    press(page, "ArrowDown", " ")
    spared = suspect(page)
    press(page, "a")
    assert lab.value("len(e.decisions)") == n_members - 1
    assert suspect(page) == spared
    expect(desk.root.get_by_role("checkbox", checked=True)).to_have_count(1)
    lab.run(f"cs.Decisions(news, 'two.jsonl', reviewer='bob').drop({spared})")
    press(page, "k", "k")
    lab.view("header")["conflicts"].click()
    expect(desk.root.locator(".cs-dispute")).to_contain_text("bob: dropped")
    press(page, "1")
    assert lab.value(
        f"[len(e.decisions.conflicts), {spared} in e.corrected().ids]"
    ) == [0, False]


def test_a_set_of_copies_stands_side_by_side_above_its_ticks(lab):
    lab.show("cs.explore(cs.Corpus(['stop it'] * 4, list('abaa')), tab='review')")
    desk = lab.view("desk").root
    left, right = (own.bounding_box() for own in desk.locator(".cs-document").all())
    assert left["y"] == right["y"]
    expect(desk.locator(".cs-ticks .cs-verdict")).to_have_text(["b", "a", "a"])


def test_rows_stay_under_the_pointer_and_a_spot_check_gives_an_estimate(lab):
    lab.show("e = cs.explore(docs, tab='review'); e")
    page, queue = lab.page, lab.view("queue")
    rows = queue.root.locator("tbody tr")

    def keys():
        return rows.evaluate_all("rows => rows.map(row => row.dataset.key)")

    rows.first.click()
    lab.settle()
    before = keys()
    press(page, *"kkkkk")
    assert keys() == before
    lab.view("desk").root.locator(".cs-text").first.hover()
    press(page, *"kkkk")
    assert keys()[:6] == before[:6]
    assert keys() != before

    lab.view("filter")["spot"].dblclick()
    lab.settle()
    press(page, *"kkl", *"wasp", "ArrowDown", "Enter")
    expect(lab.view("progress").root).to_contain_text("1 of 3 wrong, 97 to go")
    found = lab.value("e.review.estimate.remaining")
    expect(lab.view("progress").root).to_contain_text(f"About {found:,} wrong labels")


def test_a_key_typed_into_a_control_decides_nothing(lab, shop_frame, server):
    shop_frame.to_csv(server.folder / "shop.csv", index=False)
    lab.show("e = cs.explore(cs.read('shop.csv'), tab='review'); e")
    menus, header = lab.view("filter"), lab.view("header")
    tab = lab.page.locator(".cs-tabs").get_by_role("tab", name="Review")
    # What a menu makes of several letters depends on the time between them.
    menus["where"].focus()
    press(lab.page, "d")
    expect(menus["where"]).to_have_value("day")
    controls = menus["show"], menus["where"], menus["spot"], header["original"], tab
    for control in controls:
        for key in "daku":
            control.focus()
            press(lab.page, key)
        expect(lab.page.locator(".cs-hint")).to_be_visible()
    assert lab.value("len(e.decisions.history)") == 0

    menus.choose("show", "all findings")
    menus["show"].focus()
    press(lab.page, "Escape", "u")
    menus["spot"].click()
    lab.settle()
    press(lab.page, "k")
    actions = lab.value("e.decisions.history.action.unique().tolist()")
    assert actions == ["unsure", "set"]


LEFT_EDGES = """(node, words) => {
  const walker = document.createTreeWalker(node, NodeFilter.SHOW_TEXT);
  const texts = [];
  while (walker.nextNode()) texts.push(walker.currentNode);
  return words.map((word) => {
    const text = texts.find((own) => own.data.includes(word));
    const range = new Range();
    range.setStart(text, text.data.indexOf(word));
    range.setEnd(text, text.data.indexOf(word) + word.length);
    return range.getBoundingClientRect().left;
  });
}"""


def test_right_to_left_words_stand_in_their_order(lab):
    lab.show(
        "texts = [f'iPhone ראשון USB אחרון {n} שלום רב' for n in range(30)]\n"
        "texts += [f'فاتورة دفع حساب {n}' for n in range(30)]\n"
        "labels = ['מכשיר-חדש'] * 3 + ['מכשיר חדש'] * 27 + ['مالی'] * 30\n"
        "bench = cs.explore(cs.Corpus(texts, labels), tab='review'); bench"
    )
    driver.View(lab.page, "filter").choose("show", "misspelt label")

    def edges(selector, *words):
        return lab.page.locator(selector).first.evaluate(LEFT_EDGES, words)

    for text in (".cs-desk .cs-text", ".cs-ticks span", ".cs-view-queue td"):
        found = edges(text, "iPhone", "ראשון", "USB")
        assert found == sorted(found, reverse=True)
    found = edges(".cs-reason > :nth-child(2)", "מכשיר-", "3", "like", "מכשיר ", "27")
    assert found == sorted(found)
    lab.page.locator(".cs-desk .cs-is-accept").click()
    lab.soon("len(bench.corrected().categories) == 2")


def test_defining_checking_and_applying(lab, habits, tmp_path):
    habits.to_csv(source := tmp_path / "habits.csv", index=False)
    lab.show(
        f"c = cs.read({str(source)!r}, text='text', labels='given')\n"
        "e = cs.explore(c, tab='review'); e"
    )
    page, finish, desk = lab.page, lab.view("finish"), lab.view("desk").root
    finish.choose("aim", "finish soonest")
    lab.run(
        "for _ in range(2):\n"
        "    for i in e.review.next(10).id: e.decisions.relabel(i, c.meta.true[i])"
    )
    finish["finish"].dblclick()
    expect(finish["verdict"]).to_contain_text("most often ant → bee")
    press(page, "f", "Enter")
    page.keyboard.type("<b>Small</b> and $black$")
    press(page, "Enter", "f", "Enter", "k", "Escape")
    expect(desk.locator(".cs-definitions")).to_have_text(
        "ant: <b>Small</b> and $black$"
    )
    lab.run("e.decisions.relabel(e.review.check_proposals(40).id[:-2], 'bee')")
    finish["check"].click()
    expect(finish["verdict"]).to_contain_text("38 of 40")
    expect(finish["apply"]).to_be_disabled()
    expect(desk).to_contain_text("39 of 40, 2 to go")
    press(page, "a", "k")
    expect(desk).to_contain_text("39 were right and 1 would have broken")
    finish["apply"].dblclick()
    expect(lab.view("status").root).to_contain_text("Applied")
    assert lab.value("len(e.decisions.store.ledger.applied)") == 1
    press(page, "z")
    expect(finish["apply"]).to_be_enabled()
