"""What a folder or a zip archive holds."""

import io
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from corpuscope.files.raw import DAMAGE, check_room, load
from corpuscope.utils.checks import check_size

_SYSTEM_FILES = ("thumbs.db", "desktop.ini", "__macosx", "_success")


@dataclass(frozen=True)
class Folder:
    """Files by their paths inside a folder or an archive, in order."""

    path: Path
    names: list[str]
    read: Callable[[str], bytes]
    #: Links that lead nowhere, and other things that are no files.
    unreadable: list[str]
    #: Everything in an archive, hidden files too, which its copy must not lose.
    packed: list[str]

    def peek(self, name: str) -> bytes:
        """Return a file's bytes, without making it one of the sources."""
        return self.read(name) if self.packed else (self.path / name).read_bytes()


def open_folder(path: Path, digests: dict[Path, bytes]) -> Folder:
    """List a folder's files, without the hidden ones. Reading one notes its digest."""
    names: list[str] = []
    unreadable: list[str] = []
    for file in _files(path, ()):
        name = file.relative_to(path).as_posix()
        (names if file.is_file() else unreadable).append(name)
        check_size(len(names))
    return Folder(path, names, lambda name: load(path / name, digests), unreadable, [])


def open_zip(raw: bytes, path: Path) -> Folder:
    """List an archive's files, without the hidden ones."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(raw))
    except zipfile.BadZipFile as error:
        raise ValueError(f"{path} is cut short or no zip archive: {error}.") from None
    files = (member for member in archive.infolist() if not member.is_dir())
    members = {str(PurePosixPath(member.filename)): member for member in files}
    names = [n for n in members if not any(map(_is_hidden, PurePosixPath(n).parts))]
    check_room(path, sum(member.file_size for member in members.values()))

    def read(name: str) -> bytes:
        try:
            return archive.read(members[name])
        # RuntimeError is for a password, or a compression that Python lacks.
        except (*DAMAGE, zipfile.BadZipFile, RuntimeError) as error:
            raise ValueError(f"Cannot unpack {name} from {path}: {error}.") from None

    return Folder(path, sorted(names, key=PurePosixPath), read, [], list(members))


def zipped(files: dict[str, bytes]) -> bytes:
    """Return an archive of some files."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, raw in files.items():
            archive.writestr(name, raw)
    return content.getvalue()


def _is_hidden(name: str) -> bool:
    hidden = name.startswith((".", "~$")) and name != ".."
    return hidden or name.lower() in _SYSTEM_FILES


def _files(folder: Path, above: tuple[Path, ...]) -> Iterator[Path]:
    """Walk in order. Unlike `rglob`, follow links and pass over no locked folder."""
    if (real := folder.resolve()) in above:
        raise ValueError(f"{folder} links back to a folder above it. Remove the link.")
    for path in sorted(folder.iterdir()):
        if not _is_hidden(path.name):
            yield from _files(path, (*above, real)) if path.is_dir() else [path]
