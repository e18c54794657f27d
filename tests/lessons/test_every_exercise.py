from importlib import import_module
from pathlib import Path

import pytest

from tests.lessons.lesson import EXERCISE, NOTEBOOKS, cells_of


@pytest.mark.parametrize(
    "path", sorted(NOTEBOOKS.glob("*.ipynb")), ids=lambda p: p.stem
)
def test_each_exercise_has_a_test_of_its_name(path):
    [module] = Path(__file__).parent.glob(f"test_{path.name.split('-')[0]}_*.py")
    tests = vars(import_module(f"{__package__}.{module.stem}"))
    exercises = [name for name, text in cells_of(path).items() if "**Exercise" in text]
    assert exercises
    for name in exercises:
        assert name.startswith(EXERCISE)
        assert f"test_{name.removeprefix(EXERCISE).replace('-', '_')}" in tests
