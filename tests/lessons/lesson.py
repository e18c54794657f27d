"""A notebook in this process, for tests that do its exercises."""

import ast
import re
from pathlib import Path

import nbformat

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"
EXERCISE = "exercise-"


def cells_of(path):
    return {cell.id: cell.source for cell in nbformat.read(path, 4).cells}


class Lesson:
    """Its attributes are the notebook's variables."""

    def __init__(self, number, test):
        [path] = NOTEBOOKS.glob(f"{number}-*.ipynb")
        self.cells = cells_of(path)
        self.names = {"display": lambda *_: None}
        exercise = EXERCISE + test.removeprefix("test_").replace("_", "-")
        self.answer = self.cells.get(exercise, "").partition("</summary>")[2]

    def __getattr__(self, name):
        return self.names[name]

    def run(self, *cells):
        """Run some cells by their ids, and return the last one's value."""
        return [self.evaluate(self.cells[cell]) for cell in cells][-1]

    def run_answer(self):
        return self.evaluate(re.search(r"```python\n(.*?)```", self.answer, re.S)[1])

    def evaluate(self, code):
        module = ast.parse(code)
        last = module.body.pop() if isinstance(module.body[-1], ast.Expr) else None
        exec(compile(module, "<cell>", "exec"), self.names)
        return last and eval(ast.unparse(last), self.names)

    def says(self, words):
        """Tell whether the answer to this test's exercise has some words."""
        return words in self.answer
