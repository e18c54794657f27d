"""Finding, downloading, checking and caching an archive of documents."""

import io
import json
import os
import tarfile
import warnings
import zipfile
import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from corpuscope.corpus.corpus import Corpus, indexed
from corpuscope.corpus.preprocess import Preprocessor
from corpuscope.utils.disk import cache_folder, read_cache, write_cache
from corpuscope.utils.progress import advance, busy

Record = dict[str, Any]
#: Raise it when a parser changes, so that its cached documents are not used.
_CACHE_VERSION = 1
#: Seconds of silence after which a server counts as gone.
_TIMEOUT = 30
_DAMAGE = (
    ValueError,
    EOFError,
    OSError,
    tarfile.TarError,
    zipfile.BadZipFile,
    zlib.error,
)


@dataclass(frozen=True)
class Archive:
    """A public archive. `parse` raises ValueError if its content is not right."""

    name: str
    url: str
    sha256: str | None
    parse: Callable[[Path], list[Record]]

    def records(self) -> list[Record]:
        """Return the documents, parsing the archive only once."""
        cache = cache_folder()
        supplied = Path(os.environ.get("CORPUSCOPE_DATA") or cache) / self.name
        path = supplied if supplied.is_file() else cache / self.name
        if not path.is_file():
            remedy = (
                f"Fetch it another way and save it as {supplied}, or in the folder "
                "that CORPUSCOPE_DATA names."
            )
            _download(self.url, self.sha256, path, remedy)
        return self._read(path)

    @busy("Reading the archive")
    def _read(self, path: Path) -> list[Record]:
        # The key names this very file, so a replaced archive is parsed anew.
        facts = _CACHE_VERSION, str(path), path.stat().st_size, path.stat().st_mtime_ns
        key = repr(facts).encode()
        [stored] = read_cache("archives", [key])
        with suppress(ValueError):
            total, *records = map(json.loads, io.BytesIO(stored or b""))
            if len(records) == total:
                return records
        try:
            records = self.parse(path)
        except _DAMAGE as error:
            cause = str(error).partition(":\n")[0]
            raise ValueError(
                f"The archive {path} is corrupt ({cause}). Delete it to download it "
                f"again, or replace it with {self.url}."
            ) from None
        # A line each, since one string of them all would double the peak of memory.
        lines = (json.dumps(line).encode() for line in [len(records), *records])
        write_cache("archives", {key: b"\n".join(lines)})
        return records


def corpus_of(
    records: list[Record], preprocessor: Preprocessor | None, call: str, **options: Any
) -> Corpus:
    """Make a corpus that remembers the call that loaded it."""
    column = {key: [record[key] for record in records] for key in records[0]}
    # A known data set's oddities go to `Corpus.notes` without a warning each time.
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        corpus = Corpus(
            column["text"],
            column["labels"],
            ids=column["id"],
            titles=column["title"],
            split=column["split"],
            preprocessor=preprocessor,
        )
    indexed(corpus).origin.recipe = (
        f"datasets.{call}",
        options | {"preprocessor": preprocessor},
    )
    return corpus


@busy("Downloading")
def _download(url: str, sha256: str | None, path: Path, remedy: str) -> None:
    """Save a file whole, or raise an OSError that ends in `remedy`."""
    import pooch  # Slow to import.

    progress = _Progress(path.name)
    downloader = pooch.HTTPDownloader(progressbar=progress, timeout=_TIMEOUT)
    try:
        pooch.retrieve(url, sha256, path.name, path.parent, downloader=downloader)
    except (OSError, ValueError) as error:
        raise OSError(f"Could not download {url}: {_cause(error)}. {remedy}") from error


def _cause(error: Exception) -> str:
    import requests

    if isinstance(error, requests.HTTPError) and error.response is not None:
        response = error.response
        return f"the server answered {response.status_code} {response.reason}"
    if isinstance(error, requests.ConnectionError | requests.Timeout):
        return "no answer came, so you may be offline"
    if isinstance(error, ValueError | requests.exceptions.ChunkedEncodingError):
        return "it arrived corrupt"
    return str(error)


class _Progress:
    """What pooch expects of a progress bar. The total is 0 if the server gives none."""

    def __init__(self, name: str) -> None:
        self.total = 0
        self._name = name
        self._received = 0

    def update(self, size: int) -> None:
        self._received += size
        fraction = min(self._received / self.total, 1) if self.total else None
        advance(f"Downloading {self._name}, {self._received / 1e6:.1f} MB", fraction)

    def reset(self) -> None:
        """Take back the total, which pooch adds once more at the end."""
        self._received -= self.total

    def close(self) -> None:
        """Do nothing, since the enclosing `busy` block ends the progress line."""
