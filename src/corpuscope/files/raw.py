"""Bytes on the disk: their ending, their compression, and their encoding."""

import bz2
import codecs
import gzip
import hashlib
import io
import lzma
import re
import zlib
from bisect import bisect
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path, PurePath
from typing import Any

import webencodings

from corpuscope.utils.checks import AmbiguityError, check_memory, quoted, unknown

COMPRESSIONS: dict[str, Any] = {".gz": gzip, ".bz2": bz2, ".xz": lzma}
#: What the standard library raises for compressed data that is cut short or damaged.
DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError)
#: Bytes of memory that reading takes for each byte of a file.
_GROWTH = 8
_CHUNK = 2**24
#: The bytes by which a format is recognised.
_START = 100_000
_MARK = "\ufeff"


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
    if (size := path.stat().st_size) > _CHUNK:  # Small files are not worth the check.
        check_room(path, size)
    raw = path.read_bytes()
    digests[path.resolve()] = digest(raw)
    return raw


def digest(raw: bytes) -> bytes:
    """Return a hash of a file's content."""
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


@dataclass(frozen=True)
class Text:
    """The decoded content of a file, with its encoding."""

    content: str
    path: Path
    encoding: str
    #: The byte-order mark that came before them, if any.
    mark: str

    def encode(self, content: str) -> bytes:
        """Encode a text with the file's encoding and byte-order mark."""
        try:
            return (self.mark + content).encode(self.encoding)
        except UnicodeEncodeError as error:
            raise ValueError(
                f"{self.path} is {self.encoding}, so its copy cannot hold "
                f"{quoted(error.object[error.start : error.end])}. Change that label, "
                "or write .xlsx or .parquet."
            ) from None


def decode(raw: bytes, path: Path, encoding: str | None) -> Text:
    """Decode by the named encoding, or else by a byte-order mark, or else as UTF-8."""
    used = encoding
    try:
        if used is None:
            content, found = webencodings.decode(raw, "utf-8", errors="strict")
            used = found.codec_info.name
        else:
            # These two would give a copy their own mark, whatever the file has.
            order = "be" if raw.startswith(codecs.BOM_UTF16_BE) else "le"
            unmarked = {"utf-8-sig": "utf-8", "utf-16": f"utf-16-{order}"}
            used = unmarked.get(codecs.lookup(used).name, used)
            content = raw.decode(used)
    except LookupError:
        raise unknown("encoding", encoding, ["utf-8", "windows-1252"]) from None
    except UnicodeDecodeError as error:
        used = used or error.encoding
        before = error.object[: error.start].decode(used, "ignore")
        raise AmbiguityError(
            f"{path}, line {len(lines_of(f'{before}.'))}: the byte "
            f"0x{error.object[error.start]:02X} is not {used}, so the file has another "
            'encoding, or is damaged there. In Excel, save it as "CSV UTF-8", or else '
            "give its encoding. Name it with encoding= or --encoding, such as "
            '"windows-1252".',
            {"encoding": "windows-1252"},
        ) from None
    mark = _MARK if raw[:4].decode(used, "ignore").startswith(_MARK) else ""
    return Text(content.removeprefix(_MARK), path, used, mark)


def start_of(raw: bytes) -> str:
    """Return the first characters of a file, only to tell its format by them."""
    return str(webencodings.decode(raw[:_START], "utf-8")[0])


def lines_of(text: str) -> list[str]:
    """Cut a text at its line ends, and keep them as they are."""
    return io.StringIO(text, newline="").readlines()


def lines_at(text: str, offsets: Iterable[int]) -> list[int]:
    """Return the line, from 1, on which each of some characters stands."""
    ends = list(accumulate(map(len, lines_of(text))))
    return [bisect(ends, offset) + 1 for offset in offsets]


def joined(records: list[str], original: str) -> str:
    """Join records that bring their line ends, which only the last one may lack."""
    found = re.search("\r\n|\r|\n", original)
    end = found[0] if found else "\n"
    ended = (r if r.endswith(("\r", "\n")) else r + end for r in records[:-1])
    return "".join([*ended, *records[-1:]])
