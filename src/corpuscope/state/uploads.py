"""Files that came through a browser, each upload in a folder of its own.

The folder is named after the content. So the same file finds its decisions again, and
another file of the same name never does. Each browser has a folder for its uploads.
Those that Python makes lie beside these, and belong to no browser.
"""

import hashlib
import json
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from corpuscope.files.raw import stem_of
from corpuscope.utils.checks import some
from corpuscope.utils.disk import atomic, atomic_folder

_RECORD = ".upload.json"
_FORMAT = "corpuscope-upload"
#: The versions of the record that are read. The last is written.
VERSIONS = (1, 2)
_DIGITS = 10  # Of the digest. They keep two uploads of one name apart.
_BROWSER_DIGITS = 24  # Of the digest of a browser's key, which nobody can guess.
_LONGEST_STEM = 40  # Characters, so that any file system takes the folder's name.


@dataclass(frozen=True)
class Upload:
    """Some files, and the options with which they are to be read."""

    folder: Path
    names: list[str]
    options: dict[str, Any]
    version: int = VERSIONS[-1]

    @classmethod
    def load(cls, folder: Path) -> Self:
        """Read the record in an upload's folder."""
        path = folder / _RECORD
        try:
            record = json.loads(path.read_bytes())
        except (ValueError, RecursionError):
            record = None
        match record:
            case {"version": version, "files": [*names], "options": dict(options)}:
                if version in VERSIONS:
                    return cls(folder, names, options, version)
        raise ValueError(
            f"{path} is damaged, or from a later corpuscope. Delete it, and upload the "
            "file again: its decisions stay."
        )

    @property
    def paths(self) -> list[Path]:
        """The files."""
        return [self.folder / name for name in self.names]

    @property
    def decisions(self) -> Path:
        """The decisions file, which may not exist yet."""
        return self.folder / f"{stem_of(self.names[0])}-decisions.jsonl"

    def save(self) -> None:
        """Write the record, which also makes this the latest upload."""
        record = {"format": _FORMAT, "version": VERSIONS[-1]}
        content = record | {"files": self.names, "options": self.options}
        with atomic(self.folder / _RECORD) as temporary:
            temporary.write_text(json.dumps(content))


def store(paths: list[Path], root: Path, browser: Path | None) -> Upload:
    """Copy some files into a browser's folder, or else `root`, unless they are there.

    If the very same files lie in `root`, the browser gets a copy with their decisions.
    """
    if lacking := [str(path) for path in paths if not path.is_file()]:
        raise FileNotFoundError(
            f"There is no file {some(lacking)}. Put a folder in a zip."
        )
    # Backwards, so that train.csv comes before test.csv in whatever order they came.
    paths = sorted(paths, key=lambda path: path.name, reverse=True)
    names = [path.name for path in paths]
    check_names(names)
    stem = stem_of(names[0])[:_LONGEST_STEM]
    unowned = root / f"{stem}-{_digest(paths)}"
    folder = (browser or root) / unowned.name
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with atomic_folder(folder) as temporary:
            for path in unowned.iterdir() if unowned.exists() else paths:
                if path.is_file():
                    shutil.copyfile(path, temporary / path.name)
    if (folder / _RECORD).exists():
        return Upload.load(folder)
    return Upload(folder, names, {})


def check_names(names: list[str]) -> None:
    """Refuse names that cannot stand side by side in one folder."""
    odd = [name for name in names if Path(name).name != name or name.startswith(".")]
    if odd:
        raise ValueError(f"{some(odd)} is no plain name for a file. Rename it.")
    if len({name.casefold() for name in names}) < len(names):
        raise ValueError(f"Two of {some(names)} have the same name. Rename one.")


def browser_folder(root: Path, key: str) -> Path:
    """Return where the browser that has a secret key keeps its uploads."""
    digest = hashlib.sha256(key.encode()).hexdigest()
    return root / f"browser-{digest[:_BROWSER_DIGITS]}"


def folders_in(*roots: Path | None) -> list[Path]:
    """Return the folders of the uploads in some places, the latest first."""
    records = (path for root in roots if root for path in root.glob(f"*/{_RECORD}"))
    by_time = sorted(records, key=lambda path: -path.stat().st_mtime_ns)
    return [record.parent for record in by_time]


def _digest(paths: list[Path]) -> str:
    whole = hashlib.sha256()
    for path in paths:
        with path.open("rb") as file:
            whole.update(hashlib.file_digest(file, "sha256").digest())
        whole.update(path.name.encode(errors="backslashreplace"))
    return whole.hexdigest()[:_DIGITS]
