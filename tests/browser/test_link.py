"""A slow machine, a reload, and a kernel that is late or gone."""

from playwright.sync_api import expect

from tests.browser import driver

SLOWER = 4
PATIENCE = {"timeout": 180_000}
SECONDS = {"timeout": 10_000}
# anywidget gives a widget two seconds to load. This makes sure that they run out.
NO_TIME_TO_LOAD = """{
  const timeout = AbortSignal.timeout.bind(AbortSignal);
  AbortSignal.timeout = () => timeout(0);
}"""
# JupyterLab's own dialog about a lost server would take the clicks.
NO_DIALOGS = ".jp-Dialog { display: none !important }"
# VS Code's kernel has another's methods, which fail on it. JupyterLab's own calls pass.
UNBOUND_METHODS = """kernel => {
  const methods = Object.getOwnPropertyDescriptors(Object.getPrototypeOf(kernel));
  for (const [name, { value }] of Object.entries(methods)) {
    if (typeof value !== "function") continue;
    kernel[name] = (...values) => {
      const isOurs = new Error().stack.split("\\n")[2].includes("blob:");
      return value.apply(isOurs ? {} : kernel, values);
    };
  }
}"""
FIVE = """
names = ("stats", "signal", "linalg")
five = [cs.ForwardSearchExplorer(docs, name, n_starts=50) for name in names]
five += [cs.CategorySpaceExplorer(docs), cs.explore(docs, "fft")]
e = five[0]
display(*five)
for other in five:
    other.selection = ["fft.fft", "stats.norm"]
"""


def assert_whole_and_live(lab, left):
    page = lab.page
    expect(page.locator(".cs-area[data-view]")).to_have_count(11, **PATIENCE)
    expect(page.locator(".cs-plot .bqplot .axis")).to_have_count(22, **PATIENCE)
    expect(page.locator(".cs-view:not([data-view])")).to_have_count(0, **PATIENCE)
    page.locator("#jupyterlab-splash").wait_for(state="detached", **PATIENCE)
    for box in page.locator(".cs-view-documents input").all():
        expect(box).to_have_value("")
    for reader in page.locator(".cs-view-reader .cs-text").all():
        expect(reader).not_to_be_empty()
    lab.view("traces").drag((left, 0.05), (0.95, 0.3))
    selected = lab.value("len(e.selection)")
    assert selected > 2
    expect(lab.view("documents").root.locator("b")).to_have_text(f"{selected} selected")
    expect(page.locator(".cs-busy, .cs-notice:visible")).to_have_count(0)


def test_five_explorers_open_and_survive_a_reload_on_a_slow_machine(fresh):
    fresh.page.evaluate(NO_TIME_TO_LOAD)
    fresh.page.add_init_script(NO_TIME_TO_LOAD)
    fresh.throttle(SLOWER)
    fresh.start(FIVE)
    titles = fresh.page.locator(".cs-view-documents b")
    expect(titles).to_have_text(["2 selected"] * 5, **PATIENCE)
    assert_whole_and_live(fresh, 0.9)
    fresh.command("docmanager:save")
    fresh.page.reload(**PATIENCE)
    assert_whole_and_live(fresh, 0.4)


def test_gestures_work_where_the_kernels_methods_throw(fresh):
    fresh.page.evaluate_handle(driver.KERNEL).evaluate(UNBOUND_METHODS)
    fresh.show("e = cs.explore(docs, 'stats'); e")
    fresh.view("traces").drag((0.5, 0.1), (0.9, 0.5))
    assert fresh.value("len(e.selection)") > 0
    fresh.view("review")["drop"].click()
    assert fresh.value("len(e.decisions)") == 1
    expect(fresh.page.locator(".cs-notice:visible")).to_have_count(0)


def notice(view):
    return view.root.get_by_role("alert")


def test_a_stopped_server_is_said_and_nothing_looks_saved(browser, tmp_path):
    server = driver.Server(tmp_path)
    try:
        lab = driver.Notebook(browser, server)
        lab.show("cs.explore(cs.datasets.load_scipy_docs(), decisions='d.jsonl')")
        lab.kernel.close()
    finally:
        server.close()
    expect(notice(lab.view("status"))).to_contain_text("start it again", **SECONDS)
    lab.page.add_style_tag(content=NO_DIALOGS)
    review, plane = lab.view("review"), lab.view("plane")
    review["keep"].click()
    expect(notice(review)).to_contain_text("nothing that you do here is saved")
    expect(lab.view("header")["saved"]).to_contain_text("0 decided")
    counts = plane.counts("train")
    plane.drag(plane.handles()[1], (0.9, 0.8))
    expect(notice(plane)).to_contain_text("is lost")
    assert plane.counts("train") == counts
    lab.page.close()


def test_an_ended_kernel_is_said(fresh):
    for ending in ("restart", "shutdown"):
        fresh.page.wait_for_function(f"{driver.KERNEL}.status === 'idle'")
        fresh.show(
            "import corpuscope as cs\n"
            "cs.ForwardSearchExplorer(cs.datasets.make_zipf(), n_starts=20)"
        )
        expect(fresh.page.locator(".cs-notice:visible")).to_have_count(0)
        fresh.page.evaluate(f"{driver.KERNEL}.{ending}()")
        expect(notice(fresh.view("status"))).to_contain_text("has ended", **SECONDS)
        fresh.view("traces").drag((0.5, 0.1), (0.9, 0.5))
        expect(notice(fresh.view("traces"))).to_contain_text("Run the notebook again")


def test_a_connection_that_comes_back_is_live_again(lab):
    lab.show(
        "e = cs.ForwardSearchExplorer(docs, 'stats'); e.selection = ['stats.t']; e"
    )
    groups, kernel = lab.view("groups"), lab.page.evaluate_handle(driver.KERNEL)
    no_dialogs = lab.page.add_style_tag(content=NO_DIALOGS)
    kernel.evaluate("""kernel => {
      kernel.serverSettings.WebSocket = class { close() {} };
      kernel.reconnect().catch(() => {});
    }""")
    expect(notice(lab.view("status"))).to_contain_text("is lost", **SECONDS)
    groups["keep"].click()
    kernel.evaluate("""kernel => {
      kernel.serverSettings.WebSocket = WebSocket;
      return kernel.reconnect();
    }""")
    expect(lab.page.locator(".cs-notice:visible")).to_have_count(0, **SECONDS)
    # The press was said not to count, so it must not have been kept for later.
    assert "Group 2" not in lab.value("e.groups")
    groups["keep"].click()
    assert "Group 2" in lab.value("e.groups")
    no_dialogs.evaluate("style => style.remove()")


def test_a_lost_answer_is_said_and_the_page_catches_up(lab):
    lab.show("e = cs.ForwardSearchExplorer(docs, 'stats'); e")
    traces = lab.view("traces")
    traces.move(0.5, 0.99)
    lab.run("""
from unittest.mock import patch
from ipywidgets import Widget
silence, channel = patch.object(Widget, "_send"), e.views["traces"]._channel
silence.start()
channel.on_msg(lambda _, sent, buffers: sent["type"] == "brush" and silence.stop())
""")
    traces.drag((0.5, 0.99), (0.9, 0.5))
    expect(notice(traces)).to_contain_text("An answer from Python was lost")
    selected = lab.value("len(e.selection)")
    expect(lab.view("documents").root.locator("b")).to_have_text(f"{selected} selected")
    expect(lab.view("groups")["keep"]).to_be_enabled()
    traces.drag((0.5, 0.99), (0.9, 0.1))
    expect(notice(traces)).to_have_count(0)
    assert lab.value("len(e.selection)") > selected


def test_a_kernel_held_up_is_said_but_long_work_is_not(lab):
    lab.show(
        "e = cs.ForwardSearchExplorer(docs, 'stats'); e.selection = ['stats.t']; e"
    )
    groups = lab.view("groups")
    lab.kernel.client.execute("with e._working(): time.sleep(7)", silent=True)
    lab.page.wait_for_timeout(300)
    groups["keep"].click()
    expect(notice(groups)).to_contain_text("not done or saved yet", **SECONDS)
    assert "Group 2" in lab.value("e.groups")
    expect(notice(groups)).to_have_count(0)

    lab.run("e.observe(lambda change: time.sleep(6), 'selection')")
    groups["recall"].select_option("Group 2 (1)")
    lab.page.wait_for_timeout(5000)
    assert groups.root.evaluate("root => root.matches('.cs-busy')")
    assert notice(groups).count() == 0
    lab.settle()
