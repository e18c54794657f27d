"""The notebooks and the manual's examples run as they are printed."""

import re
from pathlib import Path

import nbformat
import psutil
import pytest

import corpuscope as cs
from tests.conftest import need_archive
from tests.notebooks import execute

ROOT = Path(__file__).parents[1]
PAGES = [
    page
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    if "```python" in page.read_text()
]


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for example in re.findall(r"```python\n(.*?)```", page.read_text(), re.DOTALL):
        exec(example, names)
    assert names["cs"] is cs


def test_the_api_page_lists_every_public_name():
    listed = set(
        re.findall(r"::: corpuscope\.(\S+)", (ROOT / "docs/api.md").read_text())
    )
    inner = {
        f"{module}.{name}"
        for module in ("datasets", "figures")
        for name in getattr(cs, module).__all__
    }
    assert listed >= (set(cs.__all__) - {"datasets", "figures"}) | inner


@pytest.mark.parametrize(
    "path", sorted(ROOT.glob("notebooks/*.ipynb")), ids=lambda path: path.stem
)
def test_a_notebook_runs_without_error_within_binders_memory(path, tmp_path):
    if "reproduce" in path.name:
        need_archive("reuters21578.tar.gz")
        need_archive("eurlex-triples.zip")
    if "banking77" in path.name:
        need_archive("labels/banking77/train.csv")
    notebook = nbformat.read(path, 4)
    peak = "import resource; resource.getrusage(resource.RUSAGE_SELF).ru_maxrss"
    if psutil.LINUX:  # There, getrusage would count this process too.
        peak = (
            "1024 * int(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
        )
    notebook.cells.append(nbformat.v4.new_code_cell(peak))
    execute(notebook, tmp_path)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    # JupyterLab counts empty outputs towards the number that it shows.
    assert all(output.get("data", True) for output in outputs)
    assert int(notebook.cells[-1].outputs[0].data["text/plain"]) < 1e9
