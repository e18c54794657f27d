"""A workbench as a notebook that reruns it. Users' text never enters its Markdown."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import nbformat

from corpuscope.explorers.code import call, literal, source_of
from corpuscope.review.ledger import Ledger
from corpuscope.review.review import Review
from corpuscope.review.steps import PERSON, Outcome, Step
from corpuscope.state.category import CategoryState
from corpuscope.state.search import SearchState
from corpuscope.utils.files import atomic
from corpuscope.utils.typing import FilePath, Id, Labels


def _notebook_of(cells: list[tuple[str, str]]) -> Any:
    """Make a notebook of pairs: a heading in Markdown, if any, and its code."""
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook = nbformat.v4.new_notebook(metadata={"kernelspec": kernel})
    for words, code in cells:
        if words:
            notebook.cells.append(nbformat.v4.new_markdown_cell(words))
        notebook.cells.append(nbformat.v4.new_code_cell(code))
    return notebook


def write_notebook(
    path: FilePath, search: SearchState, plane: CategoryState, review: Review, tab: str
) -> None:
    """Write the cells that lead from the source to the present state."""
    path = Path(path).expanduser().resolve()
    if path.suffix != ".ipynb":
        raise ValueError(f"A notebook's name ends in .ipynb, unlike {path.name}.")
    workspace = search.workspace
    opening = (
        f"bench = cs.explore(corpus, random_state={workspace.seed}, tab={literal(tab)}"
    )
    if review.is_audited:
        auditing = f"report = cs.audit(corpus, random_state={review.report.basis.seed})"
        opening = f"{auditing}\n{opening}, report=report"
    # The decisions come first, since the plots follow them.
    deciding = [
        f"{opening})",
        *_decisions(workspace.ledger),
        "corrected = bench.corrected()",
    ]
    source = source_of(workspace.corpus, path.parent)
    cells = [
        ("# A corpuscope analysis\n\n## The documents", source),
        ("## Decisions", "\n".join(deciding)),
        ("## Settings, lines and selections", "\n".join(_settings(search, plane))),
        ("## The workbench", "bench"),
    ]
    with atomic(path) as temporary:
        nbformat.write(_notebook_of(cells), temporary)


def _settings(search: SearchState, plane: CategoryState) -> Iterator[str]:
    workspace = search.workspace
    yield from _assigned(original_labels=workspace.original_labels)
    if plane.result is not None:
        for (space, category, against), line in plane.lines.items():
            if plane.can_show(category, against):
                yield from _assigned(space=space, category=category)
                yield from _assigned(against=against or None, line=line)
        yield from _assigned(space=plane.space, category=plane.result.category)
        yield from _assigned(
            against=plane.against or None, column=workspace.column or None
        )
        yield from _assigned(part=plane.part, region=plane.region)
    yield from _assigned(category=workspace.category, **vars(search.result.settings))
    yield from _assigned(statistic=search.statistic)
    if (traces := search.shown) is not None:
        yield from _assigned(step=search.step, runs=search.runs)
        if traces.run is None:
            start = search.result.documents.ids_at(traces.search.start)
            yield call("bench.start_from", start)
            yield from _assigned(step=search.step)
    selection = workspace.selection
    yield from _assigned(groups=selection.groups, selection=selection.ids)
    yield from _assigned(focus=selection.focus)


def _assigned(**values: object) -> list[str]:
    return [f"bench.{name} = {literal(value)}" for name, value in values.items()]


def _decisions(ledger: Ledger) -> Iterator[str]:
    for step in ledger.steps.values():
        ids = ledger.corpus.ids_at(step.rows)
        note = step.note or None
        if step.action == "set" or step.batch in ledger.meanings:
            yield from _outcomes(ledger, step)
        elif step.action == "merge":
            yield _decision("merge", list(step.renames), step.label, note=note)
        elif step.action == "split":
            yield _decision("split", step.old, ids, step.label, note=note)
        else:
            label = [step.label] if step.action in ("relabel", "add", "remove") else []
            old = step.old if step.action == "relabel" else None
            yield _decision(step.action, ids, *label, old=old, note=note, by=_by(step))


def _outcomes(ledger: Ledger, step: Step) -> Iterator[str]:
    """Spell a step that gives each document its outcome, by the public methods."""
    alike: dict[tuple[Labels, Outcome], list[Id]] = defaultdict(list)
    decide = partial(_decision, by=_by(step))
    for row, change in zip(step.rows, ledger.changes(step), strict=True):
        if change.step.action == "unsure":
            yield decide(
                "unsure", [ledger.corpus.ids[row]], note=change.step.note or None
            )
        else:
            alike[change.given, change.after].append(ledger.corpus.ids[row])
    note = step.note or None
    for (original, outcome), ids in alike.items():
        if outcome is None:
            yield decide("drop", ids, note=note)
        elif outcome and outcome != original:
            yield decide("relabel", ids, outcome[0], note=note)
            yield from (decide("add", ids, label) for label in outcome[1:])
        else:
            yield decide("keep", ids, note=note)
            lost = (label for label in original if label not in outcome)
            yield from (decide("remove", ids, label) for label in lost)


def _by(step: Step) -> str | None:
    """Return who decided, unless that goes without saying."""
    return None if step.by == PERSON else step.by


def _decision(action: str, *values: object, **options: object) -> str:
    # The journal admits only known actions.
    return call(f"bench.decisions.{action}", *values, **options)
