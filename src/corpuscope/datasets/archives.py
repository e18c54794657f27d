"""Finding, downloading, checking and caching an archive of documents."""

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

from corpuscope.corpus.corpus import Corpus
from corpuscope.corpus.preprocess import Preprocessor
from corpuscope.datasets.download import download
from corpuscope.utils.files import atomic, cache_folder
from corpuscope.utils.progress import busy

Record = dict[str, Any]
_CACHE_VERSION = 1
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
            download(self.url, self.sha256, path, remedy)
        return self._read(path, cache)

    @busy("Reading the archive")
    def _read(self, path: Path, cache: Path) -> list[Record]:
        # The parsed copy stands for this very file, so a replaced archive is read anew.
        stamp = [
            _CACHE_VERSION,
            str(path),
            path.stat().st_size,
            path.stat().st_mtime_ns,
        ]
        parsed = cache / f"{self.name}.jsonl"
        with suppress(OSError, ValueError), parsed.open(encoding="utf-8") as file:
            *cached_stamp, total = json.loads(file.readline())
            records = (
                [json.loads(line) for line in file] if cached_stamp == stamp else []
            )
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
        with suppress(OSError):  # Without a cache the next call is only slower.
            parsed.parent.mkdir(parents=True, exist_ok=True)
            with (
                atomic(parsed) as temporary,
                temporary.open("w", encoding="utf-8") as file,
            ):
                for item in [[*stamp, len(records)], *records]:
                    print(json.dumps(item), file=file)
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
    corpus.origin.recipe = (
        f"datasets.{call}",
        options | {"preprocessor": preprocessor},
    )
    return corpus
