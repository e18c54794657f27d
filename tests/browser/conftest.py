import shutil

import pytest

from tests.browser import driver
from tests.conftest import unavailable

# Many tests open the same category, whose verdict takes a second.
PREPARATION = """
import time
from corpuscope.state import searches, verdicts

def verdict_once(documents, *settings, known={}):
    if (key := (documents.ids, *settings)) not in known:
        known[key] = verdicts.verdict_on(documents, *settings)
    return known[key]

searches.verdict_on = verdict_once
docs = cs.datasets.load_scipy_docs()
"""


@pytest.fixture(scope="package")
def browser():
    # The shell is Chromium without windows, each of which takes a second to set up.
    if not (
        program := shutil.which("chromium-headless-shell") or driver.find_chromium()
    ):
        unavailable("Chromium is not on PATH")
    with driver.chromium(program) as browser:
        yield browser


@pytest.fixture(scope="package")
def server(browser, tmp_path_factory):
    server = driver.Server(tmp_path_factory.mktemp("jupyter"))
    yield server
    server.close()


def notebook_with_docs(browser, server):
    notebook = driver.Notebook(browser, server)
    notebook.run(PREPARATION)
    yield notebook
    notebook.close()


@pytest.fixture(scope="package")
def lab(browser, server):
    yield from notebook_with_docs(browser, server)


@pytest.fixture
def fresh(browser, server):
    """A page and a kernel for one test, which may ruin them."""
    yield from notebook_with_docs(browser, server)
