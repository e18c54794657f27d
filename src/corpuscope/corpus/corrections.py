"""From new labels to the edits that put them into a corpus's source."""

from collections.abc import Sequence
from dataclasses import replace

from corpuscope.corpus.column import YES
from corpuscope.corpus.source import Source
from corpuscope.corpus.spelling import Speller
from corpuscope.files.cells import flat, key_of
from corpuscope.files.names import distinct
from corpuscope.files.table import Edits
from corpuscope.utils.typing import Id, Labels


def edits_for(
    source: Source, ids: Sequence[Id], labels: Sequence[Labels], notes: list[str]
) -> Edits:
    """Keep the source's rows for these ids, with new labels where they changed."""
    index = source.table.frame.index.tolist()
    rows = [source.row_of[id_] for id_ in ids]
    kept = [index[row] for row in rows]
    changed = {
        index[row]: own
        for row, own in zip(rows, labels, strict=True)
        if list(own) != source.labels[row]
        and set(map(key_of, own)) != set(map(key_of, source.labels[row]))
    }
    edits = Edits(kept, frozenset(index).difference(kept))
    if not changed:
        return edits
    given = dict.fromkeys(label for own in changed.values() for label in own)
    edits = replace(edits, labels=tuple(given))
    if len(source.columns["labels"]) > 1:
        return _with_flags(edits, source, changed)
    return _with_cells(edits, source, changed, notes)


def _with_cells(
    edits: Edits, source: Source, changed: dict[int, Labels], notes: list[str]
) -> Edits:
    """Set the column of labels, and add one if there is none."""
    table = source.table
    [column] = source.columns["labels"] or [table.frame.shape[1]]
    added = {}
    if not source.columns["labels"]:
        added[column] = distinct([*table.header_keys(), "label"])[-1]
    speller = Speller(
        source.cells("labels") or [], source.separator, table.exact_labels
    )
    cells = {(row, column): None for row in edits.kept if added}
    cells |= {(row, column): speller.cell(own) for row, own in changed.items()}
    if misfits := [own for own in changed.values() if speller.is_misfit(own)]:
        notes.append(
            f"The labels were numbers, but new ones such as {flat(misfits[0])!r} are "
            "text."
        )
    return replace(edits, cells=cells, added=added, column=column)


def _with_flags(edits: Edits, source: Source, changed: dict[int, Labels]) -> Edits:
    """Set 0/1 columns, and add one for each new label."""
    frame = source.table.frame
    flags = frame.iloc[:, source.columns["labels"]]
    spelled = {key_of(cell) in YES: cell for cell in flags.to_numpy(object).flat}
    yes = spelled.get(True, 1)
    no = spelled.get(False, 0)
    columns = {key_of(frame.columns[c]): c for c in source.columns["labels"]}
    new = [label for label in edits.labels if key_of(label) not in columns]
    added = dict(enumerate(new, frame.shape[1]))
    columns |= {key_of(label): column for column, label in added.items()}
    cells = {(row, column): no for row in edits.kept for column in added}
    for row, own in changed.items():
        before = set(map(key_of, source.labels[frame.index.get_loc(row)]))
        after = set(map(key_of, own))
        cells |= {
            (row, columns[key]): yes if key in after else no for key in before ^ after
        }
    return replace(edits, cells=cells, added=added)
