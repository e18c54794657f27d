"""The rules of the package's layout that import-linter cannot state."""

import ast
from collections import Counter, defaultdict
from pathlib import Path

import corpuscope

ROOT = Path(corpuscope.__file__).parent
# Python's and the libraries' own, which only look private.
FOREIGN = {"_replace", "_fields", "_asdict"}


def is_private(name):
    return name.startswith("_") and not name.startswith("__") and name not in FOREIGN


def test_a_private_member_is_used_only_in_the_layer_that_defines_it():
    defined, used = defaultdict(set), defaultdict(set)
    for path in ROOT.rglob("*.py"):
        layer = path.relative_to(ROOT).parts[0]
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            match node:
                case ast.Attribute(value=ast.Name(id="self" | "cls"), attr=name):
                    defined[layer].add(name)
                case ast.FunctionDef(name=name) | ast.Name(id=name, ctx=ast.Store()):
                    defined[layer].add(name)
                case ast.Attribute(attr=name):
                    used[layer].add(name)
                case ast.ImportFrom(names=names):
                    used[layer] |= {alias.name for alias in names}
    reached = {
        (layer, name)
        for layer, names in used.items()
        for name in names - defined[layer]
        if is_private(name)
    }
    assert not reached


def test_no_two_modules_share_a_name():
    names = Counter(path.name for path in ROOT.rglob("*.py"))
    assert [name for name, count in names.items() if count > 1] == ["__init__.py"]
