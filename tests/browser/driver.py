"""Jupyter servers on loopback, and a notebook in Chromium with a real mouse."""

import ast
import io
import json
import os
import re
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import time
import uuid
from contextlib import contextmanager
from pathlib import Path

import nbformat
import numpy as np
from jupyter_client import BlockingKernelClient
from matplotlib.colors import to_rgb
from matplotlib.image import imread
from playwright.sync_api import sync_playwright

QUIET = {
    "@jupyterlab/apputils-extension/notification": {"fetchNews": "false"},
    "@jupyterlab/notebook-extension/tracker": {"windowingMode": "none"},
    "@jupyterlab/docmanager-extension/plugin": {"autosave": False},
}


KERNEL = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
# Playwright looks at once and then at each frame. A panel that has just appeared turns
# busy only in its first frame, so one look is not enough.
IS_SETTLED = """calm => {
    calm.looks = document.querySelector('.cs-busy') ? 0 : calm.looks + 1;
    return calm.looks > 2;
}"""


def find_chromium():
    return next(filter(None, map(shutil.which, ["chromium", "chromium-browser"])), None)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.03)
    return value


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def chromium(program=None):
    with sync_playwright() as playwright:
        # No name resolves, so a page that needs a CDN fails here as it would offline.
        offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        yield playwright.chromium.launch(
            executable_path=program or find_chromium(), args=[offline]
        )


class Server:
    """One Jupyter server. JupyterLab's serves Notebook 7 too."""

    def __init__(self, folder, python=sys.executable, app="jupyterlab"):
        self.folder, self.port, self.token = folder, free_port(), secrets.token_hex(8)
        for name, settings in QUIET.items():
            path = folder / ".config/lab/user-settings" / f"{name}.jupyterlab-settings"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps(settings))
        options = {
            "ip": "127.0.0.1",
            "port": self.port,
            "ServerApp.root_dir": folder,
            "LabApp.expose_app_in_browser": True,
            "JupyterNotebookApp.expose_app_in_browser": True,
            "LabApp.check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
            "LabApp.extension_manager": "readonly",
            "ServerApp.jpserver_extensions": "jupyter_lsp=False",
        }
        variables = {
            "JUPYTER_TOKEN": self.token,
            "PATH": f"{Path(python).parent}{os.pathsep}{os.environ['PATH']}",
            "JUPYTER_CONFIG_DIR": str(folder / ".config"),
            "JUPYTER_RUNTIME_DIR": str(folder / ".runtime"),
        }
        command = [python, "-m", app, "--no-browser", "--allow-root"]
        command += [f"--{name}={value}" for name, value in options.items()]
        with (folder / ".log").open("w") as log:
            self.process = subprocess.Popen(
                command, cwd=folder, env=os.environ | variables, stdout=log, stderr=log
            )
        until(lambda: listening(self.port))

    def new_notebook(self, code=""):
        name = f"{uuid.uuid4().hex[:8]}.ipynb"
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        cells = [nbformat.v4.new_code_cell(code)]
        notebook = nbformat.v4.new_notebook(cells=cells, metadata=kernel)
        nbformat.write(notebook, self.folder / name)
        return name

    def address(self, name, app="lab", port=None):
        workspace = f"lab/workspaces/{uuid.uuid4().hex[:8]}/tree"
        route = workspace if app == "lab" else "notebooks"
        return f"http://127.0.0.1:{port or self.port}/{route}/{name}?token={self.token}"

    def close(self):
        self.process.terminate()
        self.process.wait(30)


class Kernel:
    """A second line to a page's kernel, to see what Python holds."""

    def __init__(self, server, kernel_id):
        self.client = BlockingKernelClient()
        path = server.folder / f".runtime/kernel-{kernel_id}.json"
        self.client.load_connection_file(str(path))
        self.client.start_channels(iopub=False, stdin=False, hb=False)
        self.run("import json, corpuscope as cs")

    def close(self):
        self.client.stop_channels()

    def run(self, code, expression="None"):
        reply = self.client.execute(
            code,
            user_expressions={"value": expression},
            silent=True,
            reply=True,
            timeout=300,
        )["content"]
        result = (
            reply if reply["status"] != "ok" else reply["user_expressions"]["value"]
        )
        assert result["status"] == "ok", re.sub(
            r"\x1b\[.*?m", "", "\n".join(result["traceback"])
        )
        return result["data"]["text/plain"]

    def value(self, expression):
        dumped = f"json.dumps({expression}, default=lambda v: v.tolist())"
        return json.loads(ast.literal_eval(self.run("", dumped)))


class Notebook:
    """An open notebook. `show` runs a cell; `value` asks the kernel directly."""

    def __init__(self, browser, server, width=1400, height=1500, app="lab", port=None):
        self.name = server.new_notebook()
        self.page = browser.new_page(viewport={"width": width, "height": height})
        self.errors = []
        self.page.on(
            "pageerror",
            lambda error: (
                "blob:" in (error.stack or "") and self.errors.append(error.stack)
            ),
        )
        self.page.on("dialog", lambda dialog: dialog.accept())
        self.page.goto(server.address(self.name, app, port))
        self.page.wait_for_function(f"{KERNEL}?.status === 'idle'", timeout=90_000)
        self.page.locator("#jupyterlab-splash").wait_for(state="detached")
        self.kernel = Kernel(server, self.page.evaluate(f"{KERNEL}.id"))

    def close(self):
        self.kernel.close()
        self.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
        self.page.close()

    def command(self, name, **arguments):
        self.page.evaluate(
            "async ([n, a]) => { await jupyterapp.commands.execute(n, a) }",
            [name, arguments],
        )

    def start(self, code, wait=True):
        cell = "jupyterapp.shell.currentWidget.content.widgets[0]"
        self.page.evaluate(f"code => {cell}.model.sharedModel.setSource(code)", code)
        if wait:
            self.command("notebook:run-cell")
        else:
            self.page.evaluate("void jupyterapp.commands.execute('notebook:run-cell')")

    def show(self, code):
        self.start(code)
        assert not (
            errors := self.page.locator(
                "[data-mime-type$='stderr']", has_text="Traceback"
            ).all_inner_texts()
        ), errors
        painted(self.page.locator(".cs-area[data-view]").first)
        assert not self.errors

    def run(self, code):
        self.kernel.run(code)

    def value(self, expression):
        self.settle()
        return self.kernel.value(expression)

    def soon(self, expression):
        """Wait until an expression is true in the kernel."""
        until(lambda: self.value(f"bool({expression})"), 30)

    def throttle(self, rate):
        self.session = self.page.context.new_cdp_session(self.page)
        self.session.send("Emulation.setCPUThrottlingRate", {"rate": rate})

    def settle(self):
        settle(self.page)
        assert not self.errors

    def tab(self, name):
        open_tab(self.page, name)

    def view(self, name, nth=0):
        return View(self.page, name, nth)


def settle(page):
    """Wait until no panel is busy, and the page has been painted so."""
    page.wait_for_function(IS_SETTLED, arg={"looks": 0}, timeout=120_000)


def painted(locator):
    """Wait until an element is on screen, and return it.

    An element exists before its first frame, and until then its panel takes no keys.
    """
    locator.wait_for(timeout=120_000)
    settle(locator.page)
    return locator


def open_tab(page, name):
    page.locator(".cs-tabs").get_by_role("tab", name=name).click()
    views = page.locator(f".cs-page-{name.lower()} .cs-view:visible")
    views.first.wait_for(timeout=120_000)
    page.wait_for_function("!document.querySelector('.cs-view:not([data-view])')")
    settle(page)


class View:
    """One panel. Places in a plot are shares of its area, from the top left."""

    def __init__(self, page, name, nth=0):
        self.page, self.root = (
            page,
            page.locator(f".cs-view[data-view={name}]").nth(nth),
        )
        self.area = self.root.locator(".cs-area")

    def __getitem__(self, name):
        own = f".cs-is-{name}"
        return self.root.locator(
            f"{own}:is(button, .cs-note), {own} :is(input, select), "
            f"[data-score='{name}'], .cs-note .cs-{name}"
        )

    def unfold(self):
        self["more"].click()
        painted(self.root.locator(".cs-folded > *").first)
        return self

    def choose(self, name, words):
        """Choose from a menu, whose options ipywidgets knows by their words."""
        self[name].select_option(words)
        settle(self.page)

    def button(self, words):
        return self.root.get_by_role("button", name=words, exact=True)

    def type(self, name, value):
        self[name].fill(value)
        self[name].press("Enter")
        settle(self.page)

    def limits(self):
        return json.loads(self.area.get_attribute("data-view"))

    def data(self, u, v):
        left, right, low, high = self.limits()
        return left + u * (right - left), high - v * (high - low)

    def share(self, x, y):
        left, right, low, high = self.limits()
        return (x - left) / (right - left), (high - y) / (high - low)

    def handles(self):
        box = self.area.bounding_box()
        circles = self.root.locator(".cs-handle").evaluate_all(
            "all => all.map(c => [c.cx.baseVal.value, c.cy.baseVal.value])"
        )
        return [(u / box["width"], v / box["height"]) for u, v in circles]

    def move(self, u, v, steps=1):
        box = self.area.bounding_box()
        self.page.mouse.move(
            box["x"] + u * box["width"], box["y"] + v * box["height"], steps=steps
        )

    def drag(self, *places, key=None, button="left", release=True):
        self.area.scroll_into_view_if_needed()
        self.move(*places[0])
        if key:
            self.page.keyboard.down(key)
        self.page.mouse.down(button=button)
        for place in places[1:]:
            self.move(*place, steps=3)
        if release:
            self.page.mouse.up(button=button)
        if key:
            self.page.keyboard.up(key)
        settle(self.page)

    def pixels_of(self, colour):
        """Tell which of the plot's pixels on screen have a colour."""
        pixels = imread(io.BytesIO(self.area.screenshot()))[..., :3]
        return np.abs(pixels - to_rgb(colour)).max(axis=2) < 0.1

    def centre_of(self, colour):
        """Return the middle of the pixels of one colour on screen, as `share` would."""
        own = self.pixels_of(colour)
        rows, columns = np.nonzero(own)
        assert len(rows), f"nothing is {colour}"
        height, width = own.shape
        return (columns.mean() + 0.5) / width, (rows.mean() + 0.5) / height

    def picture(self):
        return self.area.locator("canvas").evaluate("canvas => canvas.toDataURL()")

    def counts(self, part):
        return [
            int(self[f"{part}-{name}"].inner_text().replace(",", ""))
            for name in ("tp", "fp", "fn", "tn")
        ]

    def column(self, number):
        return self.root.locator(f"tbody td:nth-child({number})").all_text_contents()


@contextmanager
def command(folder, *arguments, python=sys.executable):
    """Run a corpuscope command, yield its address, and stop it with Ctrl-C."""
    port = free_port()
    call = [
        python,
        "-m",
        "corpuscope",
        *arguments,
        "--no-browser",
        "--port",
        str(port),
    ]
    env = os.environ | {"JUPYTER_CONFIG_DIR": str(folder / ".config")}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(call, cwd=folder, env=env, text=True, **pipes) as process:
        try:
            address = next(line for line in process.stdout if "http" in line).split()[
                -1
            ]
            assert address.startswith(f"http://127.0.0.1:{port}/")
            yield address
        finally:
            process.send_signal(signal.SIGINT)
        complaints = process.stderr.read()
    assert process.returncode == 0
    lines = [line for line in complaints.splitlines() if not line.startswith("Note: ")]
    assert "".join(lines) == "Stopping.", complaints
    assert not listening(port)
