"""Reuters-21578 with the ModApte split."""

import html
import re
import tarfile
from collections import Counter
from pathlib import Path

from corpuscope.corpus.corpus import Corpus
from corpuscope.corpus.preprocess import Preprocessor
from corpuscope.datasets.archives import Archive, Record, corpus_of
from corpuscope.utils.checks import check_integer

STORIES = 21_578


def fetch_reuters(
    top: int | None = 10, *, preprocessor: Preprocessor | None = None
) -> Corpus:
    """Fetch the ModApte stories of Reuters-21578 (8 MB, downloaded once).

    The stories were labelled by staff of Reuters and Carnegie Group and prepared by
    David D. Lewis. They are for research use only.

    Parameters
    ----------
    top : int or None, default=10
        Keep the most frequent topics, and the stories that have one of them. None
        keeps all 12,902 stories, also those with no topic.
    preprocessor : Preprocessor, optional
        How texts become counts.

    Returns
    -------
    Corpus
        Ids are the stories' NEWID numbers. A text is the title and the body.
    """
    if top is not None:
        check_integer("top", top, 1)
    records = ARCHIVE.records()
    if top is not None:
        sizes = Counter(
            t for r in records if r["split"] == "train" for t in r["labels"]
        )
        kept = {topic for topic, _ in sizes.most_common(top)}
        records = [
            record | {"labels": labels}
            for record in records
            if (labels := [topic for topic in record["labels"] if topic in kept])
        ]
    return corpus_of(records, preprocessor, "fetch_reuters", top=top)


def _parse(path: Path) -> list[Record]:
    stories: list[tuple[str, str]] = []
    with tarfile.open(path) as archive:
        for member in archive:
            if member.name.endswith(".sgm") and (file := archive.extractfile(member)):
                sgml = file.read().decode("latin-1")
                stories += re.findall(r"<REUTERS (.*?)>(.*?)</REUTERS>", sgml, re.S)
    if len(stories) != STORIES:
        raise ValueError(f"it holds {len(stories):,} stories, not {STORIES:,}")
    records = []
    for head, story in stories:
        marks = dict(re.findall(r'(\w+)="(.*?)"', head))
        if marks["TOPICS"] == "YES" and marks["LEWISSPLIT"] in ("TRAIN", "TEST"):
            title = _plain(_inside("TITLE", story))
            body = _plain(_inside("BODY", story))
            topics = re.findall("<D>(.*?)</D>", _inside("TOPICS", story))
            records.append(
                {
                    "id": int(marks["NEWID"]),
                    "title": title,
                    "text": f"{title}\n{body}".strip()
                    or _plain(_inside("TEXT", story)),
                    "labels": list(dict.fromkeys(topics)),
                    "split": marks["LEWISSPLIT"].lower(),
                }
            )
    return sorted(records, key=lambda record: record["id"])


def _inside(tag: str, story: str) -> str:
    match = re.search(f"<{tag}[^>]*>(.*?)</{tag}>", story, re.S)
    return match[1] if match else ""


def _plain(sgml: str) -> str:
    return html.unescape(sgml).strip()


ARCHIVE = Archive(
    "reuters21578.tar.gz",
    "https://kdd.ics.uci.edu/databases/reuters21578/reuters21578.tar.gz",
    "3bae43c9b14e387f76a61b6d82bf98a4fb5d3ef99ef7e7075ff2ccbcf59f9d30",
    _parse,
)
