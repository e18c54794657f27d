"""Jupyter servers on loopback, and a notebook in Chromium with a real mouse."""

import ast
import json
import os
import re
import secrets
import shutil
import socket
import subprocess
import sys
import time
import uuid
from contextlib import contextmanager

import nbformat
from jupyter_client import BlockingKernelClient
from playwright.sync_api import sync_playwright

QUIET = {
    "@jupyterlab/apputils-extension/notification": {"fetchNews": "false"},
    "@jupyterlab/notebook-extension/tracker": {"windowingMode": "none"},
    "@jupyterlab/docmanager-extension/plugin": {"autosave": False},
}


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
def chromium():
    with sync_playwright() as playwright:
        # No name resolves, so a page that needs a CDN fails here as it would offline.
        offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        yield playwright.chromium.launch(
            executable_path=find_chromium(), args=[offline]
        )


class Server:
    """One Jupyter server, which serves both JupyterLab and Notebook 7."""

    def __init__(self, folder):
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
        }
        variables = {
            "JUPYTER_TOKEN": self.token,
            "JUPYTER_CONFIG_DIR": str(folder / ".config"),
            "JUPYTER_RUNTIME_DIR": str(folder / ".runtime"),
        }
        command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root"]
        command += [f"--{name}={value}" for name, value in options.items()]
        with (folder / ".log").open("w") as log:
            self.process = subprocess.Popen(
                command, env=os.environ | variables, stdout=log, stderr=log
            )
        until(lambda: listening(self.port))

    def close(self):
        self.process.terminate()
        self.process.wait(30)


class Notebook:
    """An open notebook. `show` runs a cell; `value` asks the kernel directly."""

    def __init__(
        self, browser, server, width=1400, height=1500, app="lab", port=None, name=None
    ):
        if name is None:
            name = f"{uuid.uuid4().hex[:8]}.ipynb"
            kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
            cells = [nbformat.v4.new_code_cell()]
            nbformat.write(
                nbformat.v4.new_notebook(cells=cells, metadata=kernel),
                server.folder / name,
            )
        self.page = browser.new_page(viewport={"width": width, "height": height})
        self.errors = []
        self.page.on(
            "pageerror",
            lambda error: (
                "blob:" in (error.stack or "") and self.errors.append(error.stack)
            ),
        )
        self.page.on("dialog", lambda dialog: dialog.accept())
        route = (
            f"lab/workspaces/{uuid.uuid4().hex[:8]}/tree"
            if app == "lab"
            else "notebooks"
        )
        root = f"http://127.0.0.1:{port or server.port}"
        self.page.goto(f"{root}/{route}/{name}?token={server.token}")
        kernel = (
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
        )
        self.page.wait_for_function(f"{kernel}?.status === 'idle'", timeout=90_000)
        self.page.locator("#jupyterlab-splash").wait_for(state="detached")
        self.kernel = BlockingKernelClient()
        self.kernel.load_connection_file(
            str(
                server.folder
                / f".runtime/kernel-{self.page.evaluate(f'{kernel}.id')}.json"
            )
        )
        self.kernel.start_channels(iopub=False, stdin=False, hb=False)
        self.run("import corpuscope as cs")

    def close(self):
        self.kernel.stop_channels()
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
        self.page.locator(".cs-area[data-view]").first.wait_for()
        self.settle()

    def run(self, code, expression="None"):
        reply = self.kernel.execute(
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
        self.settle()
        return json.loads(
            ast.literal_eval(
                self.run(
                    "import json",
                    f"json.dumps({expression}, default=lambda v: v.tolist())",
                )
            )
        )

    def settle(self):
        settle(self.page)
        assert not self.errors

    def view(self, name, nth=0):
        return View(self.page, name, nth)


def settle(page):
    page.wait_for_function("!document.querySelector('.cs-busy')", timeout=120_000)
    page.evaluate(
        "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"
    )


class View:
    """One panel. Places in a plot are shares of its area, from the top left."""

    def __init__(self, page, name, nth=0):
        self.page, self.root = (
            page,
            page.locator(f".cs-view[data-view={name}]").nth(nth),
        )
        self.area = self.root.locator(".cs-area")

    def __getitem__(self, name):
        return self.root.locator(f"[data-name='{name}'], [data-score='{name}']")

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

    def counts(self, part):
        return [
            int(self[f"{part}-{name}"].inner_text().replace(",", ""))
            for name in ("tp", "fp", "fn", "tn")
        ]

    def column(self, number):
        return self.root.locator(f"tbody td:nth-child({number})").all_text_contents()
