"""Questions to a bank, each with its intent."""

import csv
import hashlib
import io
from functools import partial
from pathlib import Path

from corpuscope.corpus.corpus import Corpus
from corpuscope.corpus.preprocess import Preprocessor
from corpuscope.datasets.archives import Archive, Record, corpus_of

_FOLDER = (
    "https://raw.githubusercontent.com/PolyAI-LDN/task-specific-datasets/"
    "57ec275d8078af65b7731c2a98be812d844a6d6b/banking_data"
)
_SHA256 = {
    "train": "b06e26ac675513959a63135f11b94ea7786ed02da65db93a5650d8838cbc664b",
    "test": "d12d6e3bc4c3103966ae786dc435913c0c563dfa328f5a3646d0e62cfeeb474d",
}


def fetch_banking77(*, preprocessor: Preprocessor | None = None) -> Corpus:
    """Fetch 13,083 questions to a bank, in 77 intents (1 MB, downloaded once).

    The questions and their labels are PolyAI's Banking77 (Casanueva et al., 2020),
    under CC BY 4.0.

    Parameters
    ----------
    preprocessor : Preprocessor, optional
        How texts become counts.

    Returns
    -------
    Corpus
        With the published split. Ids number the questions from 0, the 10,003 for
        training first.
    """
    questions = [record for split in _SHA256 for record in _archive(split).records()]
    records = [record | {"id": id_} for id_, record in enumerate(questions)]
    return corpus_of(records, preprocessor, "fetch_banking77")


def _archive(split: str) -> Archive:
    name = f"labels/banking77/{split}.csv"
    url = f"{_FOLDER}/{split}.csv"
    return Archive(name, url, _SHA256[split], partial(_parse, split))


def _parse(split: str, path: Path) -> list[Record]:
    raw = path.read_bytes()
    if hashlib.sha256(raw).hexdigest() != _SHA256[split]:
        raise ValueError("its questions differ from the published ones")
    rows = csv.DictReader(io.StringIO(raw.decode(), newline=""))
    return [
        {"title": "", "text": row["text"], "labels": row["category"], "split": split}
        for row in rows
    ]
