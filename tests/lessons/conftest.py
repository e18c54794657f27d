import pytest
from matplotlib import pyplot

from tests.lessons.lesson import Lesson


@pytest.fixture
def lesson(request, tmp_path, monkeypatch):
    """The notebook whose number is in the module's name, with no cell run yet."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(pyplot, "show", lambda: None)
    number = request.path.stem.split("_")[1]
    yield Lesson(number, request.node.originalname)
    pyplot.close("all")
