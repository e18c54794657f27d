"""A folder of text files, with one subfolder for each label."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from corpuscope.corpus.tables import Table, decode
from corpuscope.corpus.values import SPLITS, check_size, key_of
from corpuscope.utils.checks import count, some
from corpuscope.utils.progress import track

_TEXT_FILES = ("", ".txt", ".text", ".md", ".rst", ".eml")
_SYSTEM_FILES = ("thumbs.db", "desktop.ini", "__macosx")


def read_folder(folder: Path, encoding: str | None) -> Table:
    """Read each text file as a document, with its path in the folder as its id."""
    names: list[str] = []
    others: list[str] = []
    for file in _files(folder, ()):
        is_text = file.suffix.lower() in _TEXT_FILES or file.suffix[1:].isdigit()
        kept = names if is_text and file.is_file() else others
        kept.append(file.relative_to(folder).as_posix())
        check_size(len(names))
    if others and not names:
        raise ValueError(
            f"{folder} holds no text files, only {some(others)}. Save each document "
            "as .txt, or name one table in place of the folder."
        )
    columns, notes = _layout(names)
    if others:
        notes.append(
            f"Left out {count(len(others), 'file')} that cannot be read as text: "
            f"{some(others)}."
        )
    texts = []
    for name in track(names, "Reading files", len(names)):
        text, _ = decode((folder / name).read_bytes(), folder / name, encoding)
        texts.append(text.replace("\r\n", "\n").replace("\r", "\n"))
    frame = pd.DataFrame({"id": names, "text": texts} | columns, dtype=object)
    return Table(frame, notes, folder)


def _files(folder: Path, above: tuple[Path, ...]) -> Iterator[Path]:
    """Walk in order. Unlike `rglob`, follow links and pass over no locked folder."""
    if (real := folder.resolve()) in above:
        raise ValueError(f"{folder} links back to a folder above it. Remove the link.")
    for path in sorted(folder.iterdir()):
        if path.name.startswith((".", "~$")) or path.name.lower() in _SYSTEM_FILES:
            continue
        yield from _files(path, (*above, real)) if path.is_dir() else [path]


def _layout(names: list[str]) -> tuple[dict[str, list[str]], list[str]]:
    """Find the level of folders that holds the labels, and any split above it."""
    paths = [name.split("/")[:-1] for name in names]
    split: dict[str, list[str]] = {}
    level, notes = 0, []
    while deeper := [path for path in paths if len(path) > level + 1]:
        here = ["".join(path[level : level + 1]) for path in paths]
        folders = sorted(set(here) - {""})
        if not split and set(map(key_of, folders)) <= SPLITS.keys():
            split = {"split": [name or "train" for name in here]}
            notes.append(f"Took the split from the folders {some(folders)}.")
        elif len(folders) == 1:
            notes.append(f"Took the labels from the folders inside {folders[0]!r}.")
        else:
            notes.append(
                f"Files in deeper folders, such as {'/'.join(deeper[0])!r}, have the "
                f"label of the folder above, {deeper[0][level]!r}."
            )
            break
        level += 1
    labels = ["".join(path[level : level + 1]) for path in paths]
    return {"label": labels} | split, notes
