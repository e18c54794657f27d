"""From a table and its edits to a file or a folder."""

import codecs
from dataclasses import replace
from pathlib import Path

from corpuscope.files.delimited_copy import DELIMITERS, write_delimited
from corpuscope.files.folders import zipped
from corpuscope.files.raw import ARROW_FILES, compress, digest, stem_of, suffix_of
from corpuscope.files.records_copy import RECORD_FILES, write_records
from corpuscope.files.table import Edits, Table, Writing, edited
from corpuscope.files.tools import huggingface
from corpuscope.utils.checks import check_option
from corpuscope.utils.files import atomic, atomic_folder, check_folder
from corpuscope.utils.typing import FilePath

#: The endings that any table can be written with, as they are offered to the user.
SUFFIXES = (".csv", ".tsv", ".xlsx", ".json", ".jsonl", ".parquet")
_OTHER_SUFFIXES = (".zip", *DELIMITERS, *RECORD_FILES, *ARROW_FILES)


def copy_name(source: Table | None) -> str:
    """Propose a name for a corrected copy that has its source's form."""
    if source is None or source.path is None:
        return "corrected.csv"
    name = source.path.name
    if source.parts or source.texts:
        return f"{name.removesuffix('.zip')}-corrected.zip"
    return f"{stem_of(name)}-corrected{name.removeprefix(stem_of(name))}"


def check_destination(path: Path, table: Table | None = None) -> None:
    """Refuse an ending that a table cannot be written with, and a missing folder."""
    suffix = suffix_of(path)
    if suffix not in _OTHER_SUFFIXES and not (table and _keeps_form(table, path)):
        check_option("file type", suffix, SUFFIXES)
    check_folder(path)


def write_table(
    table: Table,
    edits: Edits | None,
    path: FilePath,
    *,
    sources: dict[Path, bytes],
    overwrite: bool,
    escape: bool = True,
) -> list[str]:
    """Write a table atomically, in the form that the path names. Return any notes.

    `sources` holds the digests of the files that must not be replaced unawares.
    """
    path = Path(path).expanduser()
    check_destination(path, table)
    edits = edits or Edits(table.frame.index.tolist())
    writing = Writing(suffix_of(path), escape, [])
    if _is_folder(table, path):
        _write_folder(_files(table, edits, writing, path), path, sources, overwrite)
    else:
        _check_replaceable(path, sources, overwrite)
        if writing.suffix == ".zip":
            content = zipped(_files(table, edits, writing, path))
        else:
            content = _file(table, edits, writing, path.name)
        _write_file(content, path, sources)
    return list(dict.fromkeys(writing.notes))


def write_bytes(
    content: bytes, path: FilePath, *, sources: dict[Path, bytes], overwrite: bool
) -> None:
    """Write any other file with the same care."""
    path = Path(path).expanduser()
    check_folder(path)
    _check_replaceable(path, sources, overwrite)
    _write_file(content, path, sources)


def _is_folder(table: Table, path: Path) -> bool:
    return bool(table.parts or table.texts) and (not path.suffix or path.is_dir())


def _keeps_form(table: Table, path: Path) -> bool:
    parts = table.parts.parts.values() if table.parts else ()
    alone = next(iter(parts)).table if len(parts) == 1 else table
    fits = alone.original is not None and alone.original.fits(suffix_of(path))
    return fits or _is_folder(table, path)


def _check_replaceable(path: Path, sources: dict[Path, bytes], overwrite: bool) -> None:
    if (source := source_at(path, sources)) is None:
        return
    if not overwrite:
        raise FileExistsError(
            f"{path} is the file that was read. Choose another name, or pass "
            "overwrite=True to replace it."
        )
    if digest(path.read_bytes()) != sources[source]:
        raise FileExistsError(
            f"{path} has changed since it was read, and replacing it would lose that. "
            "Choose another name, or read it again."
        )


def source_at(path: Path, sources: dict[Path, bytes]) -> Path | None:
    """Return the source that a path leads to, under whatever name."""
    if not path.exists():
        return None
    if (resolved := path.resolve()) in sources:
        return resolved
    return next((s for s in sources if s.exists() and path.samefile(s)), None)


def _write_file(content: bytes, path: Path, sources: dict[Path, bytes]) -> None:
    source = source_at(path, sources)
    with atomic(path) as temporary:
        temporary.write_bytes(content)
    if source is not None and source.samefile(path):
        sources[source] = digest(content)  # Our own change may be replaced in turn.


def _write_folder(
    files: dict[str, bytes], folder: Path, sources: dict[Path, bytes], overwrite: bool
) -> None:
    for name in files:  # An archive may name any place.
        if not (folder / name).parent.resolve().is_relative_to(folder.resolve()):
            raise ValueError(f"{name} would lie outside {folder}. Write .zip instead.")
    if not folder.exists() or not any(folder.iterdir()):
        with atomic_folder(folder) as temporary:
            for name, content in files.items():
                (temporary / name).parent.mkdir(parents=True, exist_ok=True)
                (temporary / name).write_bytes(content)
        return
    if not all(source_at(folder / name, sources) for name in files):
        raise FileExistsError(f"{folder} holds other files. Choose a new folder.")
    for name in files:
        _check_replaceable(folder / name, sources, overwrite)
    for name, content in files.items():
        _write_file(content, folder / name, sources)


def _files(
    table: Table, edits: Edits, writing: Writing, path: Path
) -> dict[str, bytes]:
    """Return the files of a folder or an archive by their names."""
    if table.texts:
        return table.companions | table.texts.files(edits, writing.notes)
    if not table.parts:
        name = (
            path.stem if suffix_of(path.stem) else path.stem + (table.suffix or ".csv")
        )
        check_destination(path.with_name(name), table)
        return {name: _file(table, edits, writing, name)}
    files = dict(table.companions)
    for name, share in table.parts.divide(edits).items():
        files[name] = _file(table.parts.parts[name].table, share, writing, name)
    huggingface.refresh_sidecars(files)
    return files


def _file(table: Table, edits: Edits, writing: Writing, name: str) -> bytes:
    """Return a file in the format, and with the compression, that its name asks for."""
    content = _content(table, edits, replace(writing, suffix=suffix_of(name)))
    return compress(content, name)


def _content(table: Table, edits: Edits, writing: Writing) -> bytes:
    """Return one file: the edited original if it fits, and else a new one."""
    if table.parts and len(table.parts.parts) == 1:
        [(name, share)] = table.parts.divide(edits).items()
        return _content(table.parts.parts[name].table, share, writing)
    if (copy := table.copy(edits, writing)) is not None:
        return copy
    if table.special:
        writing.notes.append(f"The copy is a plain table, without {table.special}.")
    frame = edited(table.frame, edits)
    headers = [] if table.header_rows == [] else [frame.columns.tolist()]
    if writing.suffix in DELIMITERS:
        content = write_delimited(frame, [*table.preamble, *headers], writing)
        # Excel reads UTF-8 only behind a byte-order mark.
        return codecs.BOM_UTF8 + content if table.marked else content
    if writing.suffix in RECORD_FILES:
        return write_records(frame, writing)
    if writing.suffix in ARROW_FILES:
        from corpuscope.files.arrow_copy import write_arrow

        return write_arrow(frame, writing)
    from corpuscope.files.workbooks.writing import write_workbook

    return write_workbook(frame, headers)
