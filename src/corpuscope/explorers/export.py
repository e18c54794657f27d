"""A workbench as a notebook that reruns it.

Users' text enters the notebook only through `literal`, and never enters Markdown.
"""

import base64
import io
import math
from pathlib import Path
from typing import Any

import nbformat
import numpy as np
from scipy import sparse

from corpuscope.corpus.corpus import Corpus
from corpuscope.corpus.preprocess import Preprocessor
from corpuscope.review.decisions import Decisions
from corpuscope.state.category import CategoryState
from corpuscope.state.review import ReviewState
from corpuscope.state.search import SearchState
from corpuscope.utils.files import atomic
from corpuscope.utils.typing import FilePath


def literal(value: Any) -> str:
    """Spell a value as Python that can only evaluate to it."""
    match value:
        case np.generic():
            return literal(value.item())
        case float() if math.isinf(value):
            return f'float("{value}")'
        case str():
            return str.__repr__(value)
        case None | bool() | int() | float():
            return repr(value)
        case dict():
            return (
                "{"
                + ", ".join(f"{literal(k)}: {literal(v)}" for k, v in value.items())
                + "}"
            )
        case set() | frozenset():
            return literal(sorted(value))
        case list() | tuple() | np.ndarray():
            return "[" + ", ".join(map(literal, value)) + "]"
        case Preprocessor():
            return call(
                "cs.Preprocessor",
                **{k: v for k, v in value.get_params().items() if v is not ...},
            )
    raise ValueError(
        f"A notebook cannot hold {value!r:.60}, such as a tokenizer of your own. Save "
        "the decisions instead."
    )


def call(name: str, /, *values: Any, **options: Any) -> str:
    """Spell a call with literal arguments."""
    named = (
        f"{key}={literal(value)}"
        for key, value in options.items()
        if value is not None or key == "stop_words"
    )
    return f"{name}({', '.join([*map(literal, values), *named])})"


def notebook_of(cells: list[tuple[str, str]]) -> Any:
    """Make a notebook of pairs: a heading in Markdown, and its code."""
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook = nbformat.v4.new_notebook(metadata={"kernelspec": kernel})
    for words, code in cells:
        notebook.cells += [
            nbformat.v4.new_markdown_cell(words),
            nbformat.v4.new_code_cell(code),
        ]
    return notebook


def write_notebook(
    path: FilePath,
    search: SearchState,
    plane: CategoryState | None,
    review: ReviewState,
) -> None:
    """Write the cells that lead from the source to the present state."""
    if Path(path).suffix != ".ipynb":
        raise ValueError(f"A notebook's name ends in .ipynb, unlike {path}.")
    settings, selection = search.result.settings, search.selection
    first = settings.category if plane is None else plane.result.category
    opening = [
        f"bench = cs.explore(corpus, {literal(first)}, random_state={search.seed})"
    ]
    if review.report is not None:
        opening = [
            f"report = cs.audit(corpus, random_state={review.report._seed})",
            opening[0][:-1] + ", report=report)",
        ]
    state: list[tuple[str, Any]] = []
    if plane is not None:
        for (space, category), line in plane.lines.items():
            state += [("space", space), ("category", category), ("line", line)]
        state += [
            ("space", plane.result.space),
            ("category", first),
            ("part", plane.part),
            ("region", plane.region),
        ]
    state += [
        (name, getattr(settings, name))
        for name in ("category", "weighting", "m0", "n_starts", "envelopes")
    ]
    state += [("statistic", search.statistic)]
    state += [("step", search.step), ("runs", search.runs)] if search.shown else []
    lines = [f"bench.{name} = {literal(value)}" for name, value in state]
    if search.shown and search.shown.run is None:
        lines.append(
            call(
                "bench.start_from",
                search.result.documents._ids_at(search.shown.search.start),
            )
        )
        lines.append(f"bench.step = {literal(search.step)}")
    chosen = {
        "groups": selection.groups,
        "selection": selection.ids,
        "focus": selection.focus,
    }
    lines += [f"bench.{name} = {literal(value)}" for name, value in chosen.items()]
    cells = [
        ("# A corpuscope analysis\n\n## The documents", source_of(search.corpus)),
        ("## Settings, lines and selections", "\n".join(opening + lines)),
        (
            "## Decisions",
            "\n".join([*_decisions(review.decisions), "corrected = bench.corrected()"]),
        ),
        ("## The workbench", "bench"),
    ]
    with atomic(Path(path).expanduser()) as temporary:
        nbformat.write(notebook_of(cells), temporary)


def _decisions(decisions: Decisions) -> list[str]:
    decisions._current()
    lines = []
    for record in decisions._standing():
        if ids := [d["id"] for d in record["documents"] if not decisions._mismatch(d)]:
            # The journal admits only the five known actions.
            label = (
                [record["label"]] if record["action"] not in ("keep", "drop") else []
            )
            old = record.get("old") if record["action"] == "relabel" else None
            lines.append(
                call(f"bench.decisions.{record['action']}", ids, *label, old=old)
            )
    return lines


def source_of(corpus: Corpus) -> str:
    """Return code that makes the corpus again, with the vocabulary of its whole."""
    return f"import corpuscope as cs\n\n{_part_of_whole(corpus)}"


def _whole(corpus: Corpus) -> str:
    if corpus._recipe is not None:
        name, options = corpus._recipe
        return f"corpus = {call(f'cs.{name}', **options)}"
    if corpus._base is not None:
        return f"{_part_of_whole(corpus._base)}\n{_embedding(corpus)}"
    described = {
        name: getattr(corpus, name) for name in ("labels", "ids", "titles", "split")
    }
    if (fitted := corpus.preprocessor) is not None:
        made = call("cs.Corpus", corpus.texts, **described, preprocessor=fitted)
        return f"corpus = {made}" + (
            "" if corpus._counted else f"\n{_embedding(corpus)}"
        )
    described |= {"texts": corpus.texts, "vocabulary": corpus.vocabulary or None}
    rest = call("", **described, kind=corpus.kind)[1:]
    return f"{_matrix(corpus._matrix)}\ncorpus = cs.Corpus.from_matrix(matrix, {rest}"


def _part_of_whole(corpus: Corpus) -> str:
    whole = corpus._whole or corpus
    code = _whole(whole)
    if corpus.ids != whole.ids:
        code += f"\ncorpus = {call('corpus.take', corpus.ids)}"
    before = (whole.labels[whole._row_of[id_]] for id_ in corpus.ids)
    if changed := {
        id_: (old, new)
        for id_, old, new in zip(corpus.ids, before, corpus.labels, strict=True)
        if old != new
    }:
        steps = [
            call(f"earlier.{action}", [id_], label)
            for id_, labels in changed.items()
            for action, own in zip(("remove", "add"), labels, strict=True)
            for label in own
        ]
        code += "\n".join(
            ["\nearlier = cs.Decisions(corpus)", *steps, "corpus = earlier.corrected()"]
        )
    return code


def _embedding(corpus: Corpus) -> str:
    return f"{_matrix(corpus._matrix)}\ncorpus = corpus.with_vectors(matrix)"


def _matrix(matrix: Any) -> str:
    packed = io.BytesIO()
    if sparse.issparse(matrix):
        sparse.save_npz(packed, matrix)
        imports, load = "from scipy.sparse import load_npz", "load_npz"
    else:
        np.save(packed, matrix)
        imports, load = "from numpy import load", "load"
    content = literal(base64.b64encode(packed.getvalue()).decode())
    return (
        f"from base64 import b64decode\nfrom io import BytesIO\n{imports}\n\nmatrix "
        f"= {load}(BytesIO(b64decode({content})))"
    )
