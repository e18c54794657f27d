"""A workbench as a notebook that reruns it. Users' text never enters its Markdown."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from corpuscope.explorers.python_code import call, literal, source_of
from corpuscope.review.ledger import Ledger
from corpuscope.review.ranking import ERRORS
from corpuscope.review.step import (
    ADD,
    DEFINE,
    DROP,
    KEEP,
    MERGE,
    PERSON,
    RELABEL,
    REMOVE,
    SET,
    SPLIT,
    UNSURE,
    Action,
    Outcome,
    Step,
)
from corpuscope.state.map_state import MapState
from corpuscope.state.plane_state import PlaneState
from corpuscope.state.search_state import SearchState
from corpuscope.state.workspace import Workspace
from corpuscope.utils.disk import atomic
from corpuscope.utils.typing import FilePath, Id, Labels


def _write_cells(path: Path, cells: list[tuple[str, str]]) -> None:
    """Write a notebook of pairs: a heading in Markdown, if any, and its code."""
    import nbformat  # Slow to import.

    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook = nbformat.v4.new_notebook(metadata={"kernelspec": kernel})
    for words, code in cells:
        if words:
            notebook.cells.append(nbformat.v4.new_markdown_cell(words))
        notebook.cells.append(nbformat.v4.new_code_cell(code))
    with atomic(path) as temporary:
        nbformat.write(notebook, temporary)


def write_notebook(path: FilePath, workspace: Workspace) -> None:
    """Write the cells that lead from the source to the present state."""
    path = Path(path).expanduser().resolve()
    if path.suffix != ".ipynb":
        raise ValueError(f"A notebook's name ends in .ipynb, unlike {path.name}.")
    review = workspace.review
    tab = literal(workspace.tab)
    opening = f"bench = cs.explore(corpus, random_state={workspace.seed}, tab={tab}"
    if review.order != ERRORS:
        opening += f", order={literal(review.order)}"
    if review.split is not None:
        opening += f", split={literal(review.split)}"
    if review.is_audited:
        auditing = f"report = cs.audit(corpus, random_state={review.report.audit.seed})"
        opening = f"{auditing}\n{opening}, report=report"
    # The decisions come first, since the plots follow them.
    deciding = [
        f"{opening})",
        *_decisions(workspace.ledger),
        *(_decision(DEFINE, *own) for own in review.decisions.definitions.items()),
        "corrected = bench.corrected()",
    ]
    source = source_of(workspace.corpus, path.parent)
    cells = [
        ("# A corpuscope analysis\n\n## The documents", source),
        ("## Decisions", "\n".join(deciding)),
        ("## Settings, lines and selections", "\n".join(_settings(workspace))),
        ("## The workbench", "bench"),
    ]
    _write_cells(path, cells)


def _settings(workspace: Workspace) -> Iterator[str]:
    search = workspace.state(SearchState)
    plane = workspace.state(PlaneState)
    yield from _assigned(original_labels=workspace.original_labels)
    yield from _assigned(colour=workspace.state(MapState).colour)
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
        if step.action is SET or step.batch in ledger.meanings:
            yield from _outcomes(ledger, step)
        elif step.action is MERGE:
            yield _decision(MERGE, list(step.renames), step.label, note=note)
        elif step.action is SPLIT:
            yield _decision(SPLIT, step.old, ids, step.label, note=note)
        else:
            label = [step.label] if step.action.takes_label else []
            old = step.old if step.action is RELABEL else None
            yield _decision(step.action, ids, *label, old=old, note=note, by=_by(step))


def _outcomes(ledger: Ledger, step: Step) -> Iterator[str]:
    """Return the calls of public methods that repeat a step's outcomes."""
    alike: dict[tuple[Labels, Outcome], list[Id]] = defaultdict(list)
    decide = partial(_decision, by=_by(step))
    for row, change in zip(step.rows, ledger.changes(step), strict=True):
        if change.step.action is UNSURE:
            yield decide(
                UNSURE, [ledger.corpus.ids[row]], note=change.step.note or None
            )
        else:
            alike[change.given, change.after].append(ledger.corpus.ids[row])
    note = step.note or None
    for (original, outcome), ids in alike.items():
        if outcome is None:
            yield decide(DROP, ids, note=note)
        elif outcome and outcome != original:
            yield decide(RELABEL, ids, outcome[0], note=note)
            yield from (decide(ADD, ids, label) for label in outcome[1:])
        else:
            yield decide(KEEP, ids, note=note)
            lost = (label for label in original if label not in outcome)
            yield from (decide(REMOVE, ids, label) for label in lost)


def _by(step: Step) -> str | None:
    """Return the `by` argument of a step, unless it is the default."""
    return None if step.by == PERSON else step.by


def _decision(action: Action, *values: object, **options: object) -> str:
    return call(f"bench.decisions.{action.name}", *values, **options)
