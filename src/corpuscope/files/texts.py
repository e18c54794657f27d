"""A folder of text files, with one subfolder for each label."""

from functools import partial
from pathlib import PurePosixPath

import pandas as pd

from corpuscope.files.cells import as_text, key_of, parts_of
from corpuscope.files.folders import Folder
from corpuscope.files.names import SPLITS
from corpuscope.files.raw import decode
from corpuscope.files.table import Edits, Place, Table, Writing
from corpuscope.utils.checks import quoted, some
from corpuscope.utils.progress import track

_TEXT_FILES = ("", ".txt", ".text", ".md", ".rst", ".eml")
_ROLES = ("id", "text", "labels", "split")
#: Characters that some system allows in no folder's name.
_FORBIDDEN = set('/\\:*?"<>|\0')


def is_text_file(name: str) -> bool:
    """Tell by its ending whether a file is plain text. News archives use numbers."""
    suffix = PurePosixPath(name).suffix
    return suffix.lower() in _TEXT_FILES or suffix[1:].isdigit()


def read_texts(folder: Folder, names: list[str], encoding: str | None) -> Table:
    """Read each file as a document, with its path in the folder as its id."""
    files = {n: folder.read(n) for n in track(names, "Reading files", len(names))}
    decoded = (decode(files[name], folder.path / name, encoding) for name in names)
    texts = [text.content.replace("\r\n", "\n").replace("\r", "\n") for text in decoded]
    level, splits, notes = _layout(names)
    columns = {"id": names, "text": texts, "label": _folders_at(level, names)}
    if splits:
        columns["split"] = splits
    table = Table(pd.DataFrame(columns, dtype=object), notes, exact_labels=True)
    table.roles = {role: [own] for role, own in zip(_ROLES, columns, strict=False)}
    table.takes_remarks = False
    table.copy_files = partial(_copy, files, level)
    table.places = partial(_places, names)
    return table


def _places(names: list[str], rows: list[int]) -> list[Place]:
    return [Place(1, names[row]) for row in rows]


def _copy(
    contents: dict[str, bytes], level: int, edits: Edits, writing: Writing
) -> dict[str, bytes]:
    """Return the kept files, each in its new label's folder, `level` folders down."""
    names = list(contents)
    staying = (names[row] for row in edits.kept if row not in edits.by_row)
    files = {name: contents[name] for name in staying}
    taken = {name.casefold() for name in files}
    renamed = []
    for row, cells in edits.by_row.items():
        [cell] = cells.values()
        wanted = path = _moved(names[row], level, list(map(as_text, parts_of(cell))))
        while str(path).casefold() in taken:
            path = path.with_stem(f"{path.stem}-moved")
        if path != wanted:
            renamed.append(str(path))
        taken.add(str(path).casefold())
        files[str(path)] = contents[names[row]]
    if renamed:
        writing.notes.append(
            f"Renamed files whose new folder had their name: {some(renamed)}."
        )
    return files


def _moved(name: str, level: int, labels: list[str]) -> PurePosixPath:
    if len(labels) > 1 or any(_FORBIDDEN & set(n) or n[0] == "." for n in labels):
        raise ValueError(
            f"{name} would need the folder of {some(labels)}, but a file lies in "
            "one folder, with a plain name. Change that, or write .csv or .jsonl."
        )
    *folders, file = name.split("/")
    below = folders[level + 1 :] if labels else []
    return PurePosixPath(*folders[:level], *labels, *below, file)


def _folders_at(level: int, names: list[str]) -> list[str]:
    """Return each file's folder at some depth, or "" if it lies above that."""
    return ["".join(name.split("/")[:-1][level : level + 1]) for name in names]


def _layout(names: list[str]) -> tuple[int, list[str], list[str]]:
    """Find the level of folders that holds the labels, and any split above it."""
    paths = [name.split("/")[:-1] for name in names]
    splits: list[str] = []
    notes = []
    level = 0
    while deeper := [path for path in paths if len(path) > level + 1]:
        here = _folders_at(level, names)
        folders = sorted(set(here) - {""})
        if not splits and set(map(key_of, folders)) <= SPLITS.keys():
            splits = [name or "train" for name in here]
            notes.append(f"Took the split from the folders {some(folders)}.")
        elif len(folders) == 1:
            notes.append(f"Took the labels from the folders inside {some(folders)}.")
        else:
            notes.append(
                f"Files in deeper folders, such as {quoted('/'.join(deeper[0]))}, have "
                f"the label of the folder above, {quoted(deeper[0][level])}."
            )
            break
        level += 1
    return level, splits, notes
