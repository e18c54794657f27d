"""The page of ``corpuscope demo``, from its first screen to a corrected download."""

import re

from playwright.sync_api import expect

import corpuscope as cs
from tests.browser import driver
from tests.browser.test_front_ends import drag_moves_f1

WINDOW = {"width": 1280, "height": 720}


def uploaded_desk(page):
    upload = driver.View(page, "upload")
    upload.root.scroll_into_view_if_needed(timeout=120_000)
    return page.locator(".cs-uploader [data-view=desk]")


def test_from_the_first_screen_to_a_corrected_download(browser, tmp_path, topics):
    # Jupyter would drop it as one message, and the connection with it.
    large = topics.to_frame().assign(labels=[own for (own,) in topics.labels])
    large.assign(padding="x" * 100_000).to_csv(source := tmp_path / "it's $a$.csv")
    assert source.stat().st_size > 11e6

    with (
        driver.command(tmp_path, "demo") as address,
        browser.new_page(viewport=WINDOW) as page,
    ):
        page.goto(address, timeout=120_000)
        whole = driver.View(page, "map")
        whole.root.locator(".cs-place").first.wait_for(timeout=120_000)
        expect(whole.root).to_be_in_viewport(ratio=1)

        desk = uploaded_desk(page)
        drag_moves_f1(page, nth=1)  # The first plane has no list.
        driver.View(page, "header").unfold()["write"].click()
        expect(page.locator("[data-view=status]", has_text="Wrote")).to_have_count(1)
        assert (tmp_path / "corrected.csv").exists()

        with page.expect_file_chooser() as chooser:
            driver.View(page, "upload")["choose"].click()
        chooser.value.set_files(source)
        expect(desk).to_be_in_viewport(ratio=0.5, timeout=120_000)
        desk.get_by_text("Document a0").click()
        page.keyboard.press("a")
        expect(page.locator(".cs-uploader")).to_contain_text("1 decided")

        with browser.new_page(viewport=WINDOW) as stranger:
            stranger.goto(address, timeout=120_000)
            theirs = uploaded_desk(stranger)
            driver.View(stranger, "upload")["example"].click()
            expect(theirs).to_contain_text("linalg.eigvals", timeout=120_000)
            offered = driver.View(stranger, "upload")["earlier"].locator("option")
            expect(offered).to_have_text([re.compile("example-")])

        page.reload(wait_until="commit")
        page.locator(".cs-view").first.wait_for(timeout=120_000)
        # Its cells are still running, and nothing must be printed of that.
        page.reload(timeout=120_000)
        driver.painted(uploaded_desk(page))
        with page.expect_download() as download:
            driver.View(page, "upload")["download"].click()
        assert download.value.suggested_filename == "it's $a$-corrected.csv"
        download.value.save_as(copy := tmp_path / "copy.csv")
    assert cs.read(copy).labels == (("ant",), *topics.labels[1:])
    assert copy.stat().st_size == source.stat().st_size


def test_a_second_browser_on_the_same_kernel_is_not_shown_an_upload(
    fresh, browser, server
):
    fresh.start("u = cs.Uploader(); u")
    fresh.view("upload")["example"].click()
    driver.painted(uploaded_desk(fresh.page))
    fresh.command("docmanager:save")
    with browser.new_page(viewport=WINDOW) as stranger:
        stranger.goto(server.address(fresh.name))
        upload = driver.View(stranger, "upload")
        expect(upload["choose"]).to_be_visible(timeout=120_000)
        uploaded_desk(stranger).wait_for(state="attached")
        driver.settle(stranger)
        for hidden in (uploaded_desk(stranger), upload["download"], upload["earlier"]):
            expect(hidden).to_be_hidden()
    expect(uploaded_desk(fresh.page)).to_be_visible()
