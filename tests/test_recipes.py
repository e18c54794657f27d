"""The recipes of docs/contributing.md work, in a copy of the package."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import corpuscope

PAGE = (Path(__file__).parents[1] / "docs/contributing.md").read_text()
MODULE = re.compile(r"```py\n# (\S+)\n(.*?)```", re.DOTALL)
ROW = re.compile(r"`([^`]+,)` to `(\w+)` in `([^`]+)`")
IMPORTS = {
    "findings/detectors/__init__.py": "corpuscope.findings.detectors import capitals",
    "explorers/tabs.py": "corpuscope.views.overview.lengths import LengthsView",
}
USE = """
from pathlib import Path
import corpuscope as cs

lines = [f"oil: crude barrel price {n}" for n in range(9)] + ["ship: PORT PORT STRIKE"]
Path("news.tagged").write_text("\\n".join(lines))
corpus = cs.read("news.tagged")
assert corpus.categories == ("oil", "ship")
corpus.write("news.csv")
assert cs.read("news.csv").texts == corpus.texts

bench = cs.explore(corpus, tab="review")
assert bench.report.issues.query("kind == 'capitals'").id.tolist() == [9]
assert "capitals" in bench.review.next(10).kind.tolist()
bench.report.write("audit.html")
assert "It has no small letters." in Path("audit.html").read_text()

bench.tab = "overview"
[axes] = bench.views["lengths"].figure().axes
dots = {tuple(dot) for own in axes.lines for dot in own.get_xydata().tolist()}
assert dots == {(3, 3), (3, 2)}, dots
"""


def follow_recipes(folder):
    package = folder / "corpuscope"
    shutil.copytree(Path(corpuscope.__file__).parent, package)
    for name, code in MODULE.findall(PAGE):
        (package / name).write_text(code)
    for row, table, name in ROW.findall(PAGE):
        code = (package / name).read_text()
        start = re.search(rf"^{table}\b.*\n", code, re.MULTILINE)
        imports = f"from {IMPORTS[name]}\n" if name in IMPORTS else ""
        (package / name).write_text(code.replace(start[0], imports + start[0] + row))


def test_a_format_a_detector_and_a_plot_can_be_added(tmp_path):
    follow_recipes(tmp_path)
    subprocess.run([sys.executable, "-c", USE], cwd=tmp_path, check=True)
