"""After any decisions, the screen, the report and the export tell one story."""

import re
from collections import Counter

import numpy as np
import pytest

import corpuscope as cs
from corpuscope.corpus.corpus import indexed
from tests.findings.test_page import read_page
from tests.views.test_desk import Desk

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def decide_at_random(desk, other, rng):
    bench = desk.bench
    decisions = rng.choice([bench.decisions, other])
    corpus = decisions.corrected()
    label, second = map(str, rng.choice(corpus.categories, 2))
    suspects = bench.report.issues.id[:30]
    ids = [*rng.choice(suspects, 2).tolist(), *rng.choice(corpus.ids, 3).tolist()]
    new = f"new{rng.integers(1000)}"
    by = str(rng.choice(["person", "program"]))
    match rng.integers(11):
        case 0:
            decisions.relabel(ids, str(rng.choice([label, new])), by=by)
        case 1:
            decisions.add(ids, label, by=by)
        case 2:
            decisions.remove(ids, label, by=by)
        case 3:
            getattr(decisions, rng.choice(["keep", "drop", "unsure"]))(ids, by=by)
        case 4:
            decisions.merge([label, second], new)
        case 5:
            decisions.split(label, corpus.category(label).ids[:9], new)
        case 6 if decisions.store.last_own():
            decisions.undo()
        case 7:
            bench.review.accept(0.5)
        case _ if "guide" not in desk.card:
            desk.answer(str(rng.choice(["accept", "keep", "drop"])))


def number(pattern, text):
    found = re.search(pattern.replace("#", r"([\d,]+)"), text)
    return int(found[1].replace(",", "")) if found else 0


def rows_of(bench, view):
    return [row["cells"] for row in bench.views[view].scene["rows"]]


@pytest.mark.parametrize("seed", range(12))
def test_screen_report_and_export_agree(shop, shop_report, tmp_path, seed):
    rng = np.random.default_rng(seed)
    desk = Desk(shop, report=shop_report, decisions=tmp_path / "d", reviewer="ann")
    other = cs.Decisions(shop, tmp_path / "d", reviewer="bob")
    for _ in range(1 + 2 * seed):
        decide_at_random(desk, other, rng)
    bench = desk.bench
    bench.corrected().write(tmp_path / "copy.jsonl")
    export = cs.read(tmp_path / "copy.jsonl", text="text", labels="label")
    sizes = Counter(label for own in export.labels for label in own)
    bench.review.write_report(tmp_path / "a.html")
    tree, page = read_page(tmp_path / "a.html")
    waiting = bench.review.next(len(shop))
    mislabelled = ["wrong label", "mislabelled batch"]
    # The subgroup's finding may come before a document's own.
    accused = shop_report.issues.id[shop_report.issues.kind.isin(mislabelled)]
    is_hidden = (waiting.kind == "subgroup") & waiting.id.isin(accused)
    suspects = waiting[waiting.kind.isin(mislabelled) | is_hidden]
    decided = set(bench.decisions.history.query("action not in ['merge', 'split']").id)
    assert decided.isdisjoint(suspects.id)

    assert f"has {len(export)} documents in {len(sizes)} categories" in page
    assert number("# documents? ha(?:s|ve) no label", page) == export.labels.count(())
    assert number("# documents? may have a wrong label", page) == len(suspects)
    worst = re.findall(r"(\w+): (\d+) suspects? in (\d+) doc", page)
    by_label = Counter(suspects.label)
    assert {w: (int(n), int(size)) for w, n, size in worst} == {
        name: (n, sizes[name]) for name, n in by_label.items()
    }
    assert decided.isdisjoint(map(int, re.findall(r"\(document (\d+)", page)))
    now = dict(zip(shop.categories, indexed(shop).sizes, strict=True))
    for row in tree.xpath("//table[starts-with(tr/th, 'Category that')]/tr[td]"):
        now[row.findtext("td/bdi")] = int(row[2].text)
    assert +Counter(now) == sizes

    bench.tab = "overview"
    listed = {name: rest for name, *rest in rows_of(bench, "categories")}
    assert {name: int(cells[0]) for name, cells in listed.items()} == sizes
    assert +Counter({name: int(c[2] or 0) for name, c in listed.items()}) == by_label
    kinds = {
        kind.capitalize(): int(n) for kind, _, n in rows_of(bench, "kinds") if n != "0"
    }
    table = tree.xpath("//table[tr/th = 'Finding']/tr[td]")
    assert {row[0].text: int(row[1].text) for row in table} == kinds
    for label, _, n, share in rows_of(bench, "pairs"):
        assert share == f"{int(n) / sizes[label]:.1%}"
    assert "before the review" in bench.views["sources"].scene["note"]
    assert "Documents before" in page
