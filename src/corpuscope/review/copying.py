"""Taking the corrected copy away."""

import os
import tempfile
import warnings
from pathlib import Path

from corpuscope.corpus.corpus import Corpus
from corpuscope.files.raw import digest
from corpuscope.files.writing import copy_name
from corpuscope.review.decisions import Decisions


def source_path(corpus: Corpus) -> Path | None:
    """Return the file or folder that a corpus was read from."""
    source = corpus.origin.source
    return None if source is None else source.table.path


def proposed_name(corpus: Corpus) -> str:
    """Return a name for the corrected copy."""
    source = corpus.origin.source
    return copy_name(None if source is None else source.table)


def decisions_name(corpus: Corpus) -> str:
    """Return a name for the decisions file."""
    source = source_path(corpus)
    return "decisions.jsonl" if source is None else f"{source.stem}-decisions.jsonl"


def report_name(corpus: Corpus) -> str:
    """Return a name for the report's page."""
    source = source_path(corpus)
    return "audit.html" if source is None else f"{source.stem}-audit.html"


def beside_source(corpus: Corpus, name: str) -> Path:
    """Return where a typed name leads: beside the source, if there is one."""
    if not name.strip():
        raise ValueError("Give a name for the file.")
    source = source_path(corpus)
    # Files that were read together have their folder as their source.
    here = Path.cwd()
    folder = here if source is None or source == here else writable(source.parent)
    return (folder / Path(name.strip()).expanduser()).resolve()


def writable(folder: Path) -> Path:
    """Return a folder if files can be made in it, and else the working one."""
    return folder if os.access(folder, os.W_OK) else Path.cwd()


def write_copy(decisions: Decisions, path: Path) -> list[str]:
    """Write the copy over nothing but an earlier, untouched one. Return any notes."""
    decisions.log.sync()
    if path.exists() and _digest_of(path) not in decisions.log.copies:
        raise FileExistsError(
            f"{path} exists, and is not an unchanged copy from this review. Choose "
            "another name."
        )
    notes = _write(decisions, path)
    if written := _digest_of(path):
        decisions.log.note_copy(path.name, written)
    return notes


def copy_content(decisions: Decisions, name: str) -> tuple[bytes, list[str]]:
    """Return the copy as a file of that name would hold it, and any notes."""
    if not Path(name).suffix:
        raise ValueError("Give a file's name with its ending, such as .csv or .zip.")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / Path(name).name
        notes = _write(decisions, path)
        return path.read_bytes(), notes


def _write(decisions: Decisions, path: Path) -> list[str]:
    with warnings.catch_warnings(record=True, action="always") as notes:
        decisions.corrected().write(path)
    return [str(note.message) for note in notes]


def _digest_of(path: Path) -> str | None:
    return digest(path.read_bytes()).hex() if path.is_file() else None
