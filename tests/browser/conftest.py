import pytest

from tests.browser import driver
from tests.conftest import unavailable


@pytest.fixture(scope="package")
def browser():
    if driver.find_chromium() is None:
        unavailable("Chromium is not on PATH")
    with driver.chromium() as browser:
        yield browser


@pytest.fixture(scope="package")
def server(browser, tmp_path_factory):
    server = driver.Server(tmp_path_factory.mktemp("jupyter"))
    yield server
    server.close()


def notebook_with_docs(browser, server):
    notebook = driver.Notebook(browser, server)
    notebook.run("import time; docs = cs.datasets.load_scipy_docs()")
    yield notebook
    notebook.close()


@pytest.fixture(scope="package")
def lab(browser, server):
    yield from notebook_with_docs(browser, server)


@pytest.fixture
def fresh(browser, server):
    """A page and a kernel for one test, which may ruin them."""
    yield from notebook_with_docs(browser, server)
