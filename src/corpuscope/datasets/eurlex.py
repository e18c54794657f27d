"""EU acts with their EuroVoc descriptors."""

import hashlib
import json
import zipfile
from fnmatch import fnmatch
from pathlib import Path

from corpuscope.corpus.corpus import Corpus
from corpuscope.corpus.preprocess import Preprocessor
from corpuscope.datasets.archives import Archive, Record, corpus_of
from corpuscope.utils.progress import track

# GitHub's zips differ from one download to the next, so the content is checked.
CONTENT_SHA256 = "dddb1561a58b199eb9c1c4924ccf4c0a534ec9f70d603a3f8ae4a5a9efce65f5"


def fetch_eurlex(*, preprocessor: Preprocessor | None = None) -> Corpus:
    """Fetch 1,504 English EU acts with their EuroVoc labels (downloaded once).

    The EU Publications Office assigned the descriptors. The acts come from
    EUR-Lex-Triples (Bendahman et al., 2025), which builds on EUR-Lex-Sum (Aumiller,
    Chouhan and Gertz, 2022), under CC BY 4.0.

    Parameters
    ----------
    preprocessor : Preprocessor, optional
        By default the first 1,000 words of each act are counted, since annexes
        swamp the subject. The texts are always whole.

    Returns
    -------
    Corpus
        Ids are CELEX numbers. The source's validation acts count as training.
    """
    preprocessor = (
        Preprocessor(max_words=1000) if preprocessor is None else preprocessor
    )
    return corpus_of(ARCHIVE.records(), preprocessor, "fetch_eurlex")


def _parse(path: Path) -> list[Record]:
    digest = hashlib.sha256()
    records = []
    with zipfile.ZipFile(path) as archive:
        pattern = "*Dataset/Annotated_Documents/*.json"
        names = sorted(name for name in archive.namelist() if fnmatch(name, pattern))
        for name in track(names, "Reading acts", len(names)):
            digest.update(raw := archive.read(name))
            act = json.loads(raw)
            records.append(
                {
                    "id": act.get("celex_id"),
                    "title": act.get("summary", "").strip().partition("\n")[0],
                    "text": act.get("reference"),
                    "labels": act.get("tags"),
                    "split": act.get("split"),
                }
            )
    if digest.hexdigest() != CONTENT_SHA256:
        raise ValueError("its acts differ from the published ones")
    return records


ARCHIVE = Archive(
    "eurlex-triples.zip",
    "https://github.com/NihedB/EUR-Lex-Triples/archive/"
    "c280d4da10184b78e2f6944d3542513b6a2775c7.zip",
    None,
    _parse,
)
