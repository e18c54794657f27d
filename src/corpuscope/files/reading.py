"""From paths to one table."""

import os
from collections.abc import Callable
from pathlib import Path, PurePosixPath

from corpuscope.files.contents import tables_among
from corpuscope.files.folders import Folder, open_folder, open_zip
from corpuscope.files.formats import check_format, parse
from corpuscope.files.parts import join_tables
from corpuscope.files.raw import load
from corpuscope.files.table import Reading, Table
from corpuscope.files.texts import is_text_file, read_texts
from corpuscope.files.tools import huggingface
from corpuscope.utils.checks import check_size, count, some
from corpuscope.utils.progress import quietly, track


def read_table(paths: list[Path], reading: Reading) -> Table:
    """Read a file, a folder or an archive, or several files as one table."""
    for path in paths:
        if not path.exists():
            raise FileNotFoundError(
                f"There is no file or folder {path}. Check the path."
            )
    digests: dict[Path, bytes] = {}
    path = paths[0]
    if len(paths) > 1:
        path, table = _read_files(paths, reading, digests)
    elif path.is_dir():
        table = _read_folder(open_folder(path), reading, digests)
    elif path.suffix.lower() == ".zip":
        table = _read_folder(open_zip(load(path, digests), path), reading, digests)
    else:
        check_format(path)
        table = parse(load(path, digests), path, reading)
    table.path = path.resolve()
    table.digests = digests
    return table


def _read_files(
    paths: list[Path], reading: Reading, digests: dict[Path, bytes]
) -> tuple[Path, Table]:
    """Join some files. Also return the folder that they share."""
    for path in paths:
        if path.is_dir() or path.suffix.lower() == ".zip":
            raise ValueError(f"{path} is no single table, so it must be read alone.")
        check_format(path)
    if len({path.resolve() for path in paths}) < len(paths):
        raise ValueError(f"A file is given twice among {some(map(str, paths))}.")
    paths = [path.parent.resolve() / path.name for path in paths]
    folder = Path(os.path.commonpath([path.parent for path in paths]))
    names = [path.relative_to(folder).as_posix() for path in paths]
    tables = _tables(folder, names, lambda name: load(folder / name, digests), reading)
    return folder, join_tables(tables)


def _read_folder(folder: Folder, reading: Reading, digests: dict[Path, bytes]) -> Table:
    def read(name: str) -> bytes:
        return folder.read(name) if folder.packed else load(folder.path / name, digests)

    if used := tables_among(folder):
        sidecars = [
            n for n in folder.names if PurePosixPath(n).name in huggingface.SIDECARS
        ]
        table = join_tables(_tables(folder.path, used, read, reading))
        table.companions = {name: read(name) for name in sidecars}
        used += sidecars
        why = "that did not count as a table of documents"
    elif used := list(filter(is_text_file, folder.names)):
        table = read_texts(folder, used, reading.encoding)
        why = "that cannot be read as text"
    elif others := folder.names + folder.unreadable:
        raise ValueError(
            f"{folder.path} holds no text files, only {some(others)}. Save each "
            "document as .txt, or name one table in place of the folder."
        )
    else:
        raise ValueError(f"{folder.path} holds no documents.")
    taken = set(used)
    table.companions |= {n: folder.read(n) for n in folder.packed if n not in taken}
    if others := [n for n in folder.names + folder.unreadable if n not in taken]:
        table.notes.append(
            f"Left out {count(len(others), 'file')} {why}: {some(others)}."
        )
    return table


def _tables(
    folder: Path, names: list[str], read: Callable[[str], bytes], reading: Reading
) -> dict[str, Table]:
    tables = {}
    rows = 0
    for name in track(names, "Reading files", len(names)):
        with quietly():
            tables[name] = parse(read(name), folder / name, reading)
        rows += len(tables[name].frame)
        check_size(rows)
    return tables
