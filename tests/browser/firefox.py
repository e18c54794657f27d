"""Firefox as released, over WebDriver BiDi. Playwright needs a build of its own."""

import itertools
import json
import shutil
import subprocess
from contextlib import contextmanager

import websocket

from tests.browser.driver import free_port, listening, until


def find_firefox():
    return next(filter(None, map(shutil.which, ["firefox-esr", "firefox"])), None)


@contextmanager
def firefox(profile):
    port = free_port()
    options = ["--headless", "--profile", profile, f"--remote-debugging-port={port}"]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    # Every name is this machine, so a page that needs a CDN fails as it would offline.
    (profile / "user.js").write_text(
        'user_pref("network.dns.forceResolve", "127.0.0.1");'
    )
    with subprocess.Popen([find_firefox(), *options], **quiet) as process:
        try:
            until(lambda: listening(port))
            yield Tab(port)
        finally:
            process.terminate()


class Tab:
    def __init__(self, port):
        address = f"ws://127.0.0.1:{port}/session"
        self.socket = websocket.create_connection(address, 120, suppress_origin=True)
        self.numbers = itertools.count()
        self.call("session.new", capabilities={})
        self.context = self.call("browsingContext.create", type="tab")["context"]
        size = {"width": 1400, "height": 1200}
        self.call("browsingContext.setViewport", context=self.context, viewport=size)

    def call(self, method, **params):
        number = next(self.numbers)
        self.socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (reply := json.loads(self.socket.recv())).get("id") != number:
            pass
        assert reply["type"] == "success", reply
        return reply["result"]

    def goto(self, url):
        self.call(
            "browsingContext.navigate", context=self.context, url=url, wait="complete"
        )

    def evaluate(self, expression):
        value = f"(await ({expression})) ?? null"
        reply = self.call(
            "script.evaluate",
            expression=f"(async () => JSON.stringify({value}))()",
            target={"context": self.context},
            awaitPromise=True,
        )
        assert reply["type"] == "success", reply["exceptionDetails"]["text"]
        return json.loads(reply["result"]["value"])

    def text(self, selector):
        return self.evaluate(f"document.querySelector({selector!r})?.textContent")

    def place(self, selector, u=0.5, v=0.5):
        """Return a point of an element, given as shares of its box."""
        box = self.evaluate(
            f"document.querySelector({selector!r}).getBoundingClientRect()"
        )
        return round(box["x"] + u * box["width"]), round(box["y"] + v * box["height"])

    def mouse(self, *steps):
        """Move to each point, or press or release for "Down" and "Up"."""
        actions = [
            {"type": f"pointer{step}", "button": 0}
            if isinstance(step, str)
            else {"type": "pointerMove", "x": step[0], "y": step[1], "duration": 60}
            for step in steps
        ]
        source = {"type": "pointer", "id": "mouse", "actions": actions}
        self.call("input.performActions", context=self.context, actions=[source])
