from functools import cache

import pytest
from matplotlib import pyplot

import corpuscope as cs
from tests.lessons.lesson import Lesson


@pytest.fixture(scope="package", autouse=True)
def _data_sets_once():
    """Every test runs its notebook's first cell, whose data takes seconds to load."""
    with pytest.MonkeyPatch.context() as patch:
        for name in ("fetch_eurlex", "fetch_reuters", "load_scipy_docs"):
            patch.setattr(cs.datasets, name, cache(getattr(cs.datasets, name)))
        yield


@pytest.fixture
def lesson(request, tmp_path, monkeypatch):
    """The notebook whose number is in the module's name, with no cell run yet."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(pyplot, "show", lambda: None)
    number = request.path.stem.split("_")[1]
    yield Lesson(number, request.node.originalname)
    pyplot.close("all")
