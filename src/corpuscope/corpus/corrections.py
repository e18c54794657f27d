"""Turning new labels into edits of the table that a corpus was read from."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from corpuscope.corpus import chats
from corpuscope.corpus.column import YES
from corpuscope.corpus.source import Source
from corpuscope.corpus.spelling import Speller
from corpuscope.files.cells import flat, key_of, keys_of
from corpuscope.files.names import distinct
from corpuscope.files.table import Edits
from corpuscope.utils.checks import quoted
from corpuscope.utils.typing import Id, Labels

#: What a header may have beside its stem, as in label_text and category_id.
_SPELLED_AS = re.compile(r"s?([ _.-]?(text|name|str|string|id|idx|index|code|num)s?)?$")
#: Such a column is corrected too if it matches the labels in this share of the rows.
_PARALLEL_SHARE = 0.9


class NewColumn(NamedTuple):
    """A column for a corrected copy, with a cell for some of the documents."""

    header: str
    cells: dict[Id, str]


def edits_for(
    source: Source, ids: Sequence[Id], labels: Sequence[Labels], notes: list[str]
) -> Edits:
    """Keep the source's rows for these ids, with new labels where they changed."""
    documents = [source.row_of[id_] for id_ in ids]
    changed = {
        at: own
        for at, own in zip(documents, labels, strict=True)
        if list(own) != source.labels[at] and keys_of(own) != keys_of(source.labels[at])
    }
    edits, changed = _by_rows(source, documents, changed)
    if not changed:
        return edits
    given = dict.fromkeys(label for own in changed.values() for label in own)
    edits = replace(edits, labels=tuple(given))
    if len(source.columns["labels"]) > 1:
        return _with_flags(edits, source, changed)
    edits = _with_cells(edits, source, changed, notes)
    return _with_parallel_columns(edits, source, changed, notes)


def with_column(edits: Edits, source: Source, new: NewColumn) -> Edits:
    """Add a column. If the table has it already, set only the documents' own cells."""
    table = source.table
    keys = [*table.header_keys(), *map(key_of, edits.added.values())]
    column = [*keys, key_of(new.header)].index(key_of(new.header))
    has_role = any(column in own for own in source.columns.values())
    if has_role or column in edits.added:
        raise ValueError(
            f"The column {quoted(new.header)} is in use. Choose another header."
        )
    index = table.frame.index.tolist()
    by_row: dict[int, str] = {}
    for id_, cell in new.cells.items():
        at = source.row_of[id_]
        rows = source.groups.rows[at] if source.groups else [at]
        by_row |= {index[row]: cell for row in rows}
    is_new = column == len(keys)
    cells = {
        (row, column): by_row.get(edits.origin(row))
        for row in edits.arranged(edits.kept)
        if is_new or edits.origin(row) in by_row
    }
    added = edits.added | ({column: new.header} if is_new else {})
    return replace(edits, cells=edits.cells | cells, added=added, remark=new.header)


def _by_rows(
    source: Source, documents: list[int], changed: dict[int, Labels]
) -> tuple[Edits, dict[int, Labels]]:
    """Return which rows stay, go and come, and the new labels by the rows' index."""
    index = source.table.frame.index.tolist()
    if (groups := source.groups) is None:
        kept = [index[at] for at in documents]
        edits = Edits(kept, frozenset(index).difference(kept))
        return edits, {index[at]: own for at, own in changed.items()}
    staying = {index[row]: None for at in documents for row in groups.rows[at]}
    labels = {}
    repeats: dict[int, int] = {}
    for at, own in changed.items():
        changes, lacking = groups.relabel(at, own, source.labels_of_rows)
        for row, new in changes.items():
            if new is None:
                del staying[index[row]]
            else:
                labels[index[row]] = new
        for label in lacking:
            repeats[new_row := -1 - len(repeats)] = index[groups.rows[at][-1]]
            labels[new_row] = (label,)
    firsts = (index[groups.rows[at][0]] for at in documents)
    kept = list(firsts if groups.are_copies else staying)
    if documents == sorted(documents):  # A document's rows need not be neighbours.
        kept.sort()
    return Edits(kept, frozenset(index).difference(staying), repeats=repeats), labels


def _with_cells(
    edits: Edits, source: Source, changed: dict[int, Labels], notes: list[str]
) -> Edits:
    """Set the column of labels, and add one if there is none."""
    table = source.table
    [column] = source.columns["labels"] or [table.frame.shape[1]]
    added = {}
    old: dict[int, Any] = {}
    if source.columns["labels"]:
        old = dict(zip(table.frame.index.tolist(), table.cells(column), strict=True))
    else:
        added[column] = distinct([*table.header_keys(), "label"])[-1]
    is_chat = any(map(chats.is_chat, old.values()))
    shown = [chats.answer_of(cell) if is_chat else cell for cell in old.values()]
    speller = Speller(shown, source.separators, table.exact_labels)
    cells: dict[tuple[int, int], Any] = {(r, column): None for r in edits.kept if added}
    examples = {}
    for row, own in changed.items():
        before = old.get(edits.origin(row))
        if is_chat:
            cell = chats.with_answer(before, speller.cell(own, chats.answer_of(before)))
        else:
            cell = speller.cell(own, before)
        cells[row, column] = examples[own] = cell
    if misfits := [own for own in examples if speller.is_misfit(own)]:
        notes.append(
            f"The labels were numbers, but new ones such as {quoted(flat(misfits[0]))} "
            "are text."
        )
    spelled = tuple(examples.values())
    return replace(edits, cells=cells, added=added, column=column, examples=spelled)


def _with_parallel_columns(
    edits: Edits, source: Source, changed: dict[int, Labels], notes: list[str]
) -> Edits:
    """Correct a column that spells the labels in another way. If unsure, name it."""
    table = source.table
    used = {column for own in source.columns.values() for column in own}
    stems = [_SPELLED_AS.sub("", key, 1) for key in table.header_keys()]
    cells = dict(edits.cells)
    for column in set(range(len(stems))) - used - table.beside - {table.file_column}:
        is_parallel = any(
            stems[column] == stems[own] for own in source.columns["labels"]
        )
        meant = _counterparts(source, column, _PARALLEL_SHARE if is_parallel else 1)
        header = quoted(table.frame.columns[column])
        if meant and is_parallel:
            are_alike = all(keys == {key_of(cell)} for keys, cell in meant.items())
            for row, own in changed.items():
                unknown = flat(own) if are_alike else None
                cells[row, column] = meant.get(keys_of(own), unknown)
            note = (
                f"Corrected the column {header} too, which spells the labels otherwise."
            )
            if any(cells[row, column] is None for row in changed if changed[row]):
                note += " It is blank where it has no value for a new label."
            notes.append(note)
        elif meant and len(table.frame) >= 2 * len(meant):
            notes.append(
                f"The column {header} had one value for each label, and is unchanged. "
                "If it follows from the labels, it is now out of date."
            )
    return replace(edits, cells=cells)


def _counterparts(
    source: Source, column: int, share: float
) -> dict[frozenset[str], Any]:
    """Return a column's own value for each label, if a share of the rows have it."""
    cells = source.table.frame.iloc[:, column]
    if cells.dtype.kind in "Mm":  # Dates cannot spell labels; some even fail tolist.
        return {}
    uses: dict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
    spelled: dict[str, Any] = {}
    for labels, cell in zip(source.labels_of_rows, cells, strict=True):
        if labels:
            (own := uses[tuple(labels)])[key := key_of(cell)] += 1
            spelled.setdefault(key, cell)
            if share == 1 and len(own) > 1:
                return {}
    usual = {labels: own.most_common(1)[0] for labels, own in uses.items()}
    meant = {keys_of(labels): key for labels, (key, _) in usual.items()}
    agreeing = sum(n for _, n in usual.values())
    is_close = agreeing >= share * sum(own.total() for own in uses.values())
    is_distinct = len(set(meant.values()) - {""}) == len(meant) > 1
    if not (is_close and is_distinct):
        return {}
    return {labels: spelled[key] for labels, key in meant.items()}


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
    cells = {
        (row, column): no for row in edits.arranged(edits.kept) for column in added
    }
    for row, own in changed.items():
        before = keys_of(source.labels_of_rows[frame.index.get_loc(edits.origin(row))])
        after = keys_of(own)
        cells |= {
            (row, columns[key]): yes if key in after else no for key in before ^ after
        }
    return replace(edits, cells=cells, added=added)
