"""Bytes on the disk: their ending, their compression, and their encoding."""

import bz2
import codecs
import gzip
import hashlib
import io
import lzma
import re
import zlib
from pathlib import Path, PurePath
from typing import Any

import charset_normalizer

from corpuscope.utils.checks import check_memory, unknown

#: These endings stand here since their reader is too slow to import for them.
PARQUET_FILES = (".parquet", ".pq")
ARROW_FILES = (*PARQUET_FILES, ".arrow", ".feather")
COMPRESSIONS: dict[str, Any] = {".gz": gzip, ".bz2": bz2, ".xz": lzma}
#: What the standard library raises for compressed data that is cut short or damaged.
DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError)
#: Bytes of memory that reading takes for each byte of a file.
_GROWTH = 8
_CHUNK = 2**24


def suffix_of(name: str | PurePath) -> str:
    """Return a name's ending in lower case, looking behind that of a compression."""
    path = PurePath(name)
    if path.suffix.lower() in COMPRESSIONS:
        path = path.with_suffix("")
    return path.suffix.lower()


def stem_of(name: str) -> str:
    """Return a name without its ending, and without that of a compression."""
    suffix = suffix_of(name) or PurePath(name).suffix.lower()
    return name[: name.lower().rindex(suffix)] if suffix else name


def check_room(path: Path, size: int) -> None:
    """Refuse a file of `size` bytes if reading it would not fit in the memory."""
    check_memory(f"Reading {path}", _GROWTH * size, "Read a part of it.")


def load(path: Path, digests: dict[Path, bytes]) -> bytes:
    """Return a file's bytes, and note their digest."""
    check_room(path, path.stat().st_size)
    raw = path.read_bytes()
    digests[path.resolve()] = digest(raw)
    return raw


def digest(raw: bytes) -> bytes:
    """Return what tells one content from another."""
    return hashlib.sha256(raw).digest()


def decompress(raw: bytes, path: Path) -> bytes:
    """Undo the compression that the path's ending names, if any."""
    if (codec := COMPRESSIONS.get(path.suffix.lower())) is None:
        return raw
    content = io.BytesIO()
    try:
        with codec.open(io.BytesIO(raw)) as file:
            while content.write(file.read(_CHUNK)):
                check_room(path, content.tell())
    except DAMAGE as error:
        raise ValueError(f"{path} is cut short or damaged ({error}).") from None
    return content.getvalue()


def compress(content: bytes, name: str) -> bytes:
    """Apply the compression that a name's ending asks for, if any."""
    codec = COMPRESSIONS.get(PurePath(name).suffix.lower())
    return content if codec is None else bytes(codec.compress(content))


def decode(raw: bytes, path: Path, encoding: str | None) -> tuple[str, str]:
    """Return the text of a file, and the encoding that it was read with."""
    if encoding is not None:
        try:
            return raw.decode(encoding).removeprefix("\ufeff"), encoding
        except LookupError:
            raise unknown("encoding", encoding, ["utf-8", "utf-16", "cp1252"]) from None
        except UnicodeError as error:
            raise ValueError(f"{path} is not {encoding}: {error}.") from None
    match = charset_normalizer.from_bytes(
        raw,
        cp_isolation=["utf_8", "utf_16", "cp1252"],
        # Judging how natural the text looks misreads short UTF-8 files. With next to
        # nothing to judge, the first encoding that fits the whole file wins.
        steps=1,
        chunk_size=1,
        threshold=10,
        preemptive_behaviour=False,
    ).best()
    if match is None:
        raise ValueError(
            f"{path} is not UTF-8, UTF-16 or Windows-1252 text. Name its encoding."
        )
    marked = match.bom and match.encoding == "utf_8"
    return str(match), "utf-8-sig" if marked else match.encoding


def encode(text: str, read_as: str, notes: list[str], mark: bool = False) -> bytes:
    """Return a copy's text as UTF-8, and say so if the original was something else.

    Excel reads UTF-8 only behind a byte-order mark, which `mark` adds to such a copy.
    """
    name = codecs.lookup(read_as).name
    if name not in ("utf-8", "utf-8-sig"):
        notes.append(f"The copy is UTF-8, where the original was {name}.")
        name = "utf-8-sig" if mark else "utf-8"
    return text.encode(name, "backslashreplace")


def lines_of(text: str) -> list[str]:
    """Cut a text at its line ends, and keep them as they are."""
    return io.StringIO(text, newline="").readlines()


def joined(records: list[str], original: str) -> str:
    """Join records that bring their line ends, which only the last one may lack."""
    found = re.search("\r\n|\r|\n", original)
    end = found[0] if found else "\n"
    ended = (r if r.endswith(("\r", "\n")) else r + end for r in records[:-1])
    return "".join([*ended, *records[-1:]])
