"""The manual's examples run as they are printed."""

import re
from pathlib import Path

import pytest

import corpuscope as cs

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
