"""Naming a document in a stored decision, and finding it again."""

from functools import cached_property

import numpy as np

from corpuscope.corpus.corpus import Corpus
from corpuscope.files.cells import key_of, keys_of
from corpuscope.review.records import Record
from corpuscope.utils.typing import Id, Ints

_NO_ID = "no document has this id"
_OTHER_TEXT = "its text has changed"
_OTHER_LABELS = "its labels have changed"
_OTHER_COPIES = "copies of it have come or gone"


class Matcher:
    """Finds documents by their ids, or by their texts where ids are mere positions."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        # A part keeps the positions of its whole, so copies are counted there.
        self._whole = corpus.origin.whole or corpus

    def entry(self, row: int) -> Record:
        """Return what a decision stores of a document."""
        corpus = self._corpus
        id_ = corpus.ids[row]
        digest = corpus.fingerprint(row).hex()
        entry: Record = {"id": id_, "digest": digest, "labels": [*corpus.labels[row]]}
        if corpus.origin.numbered:
            copies = self._with_digest(digest)
            before = np.searchsorted(copies, self._whole.row_of[id_])
            entry |= {"copy": int(before) + 1, "copies": len(copies)}
        return entry

    def find(self, entry: Record, action: str) -> int | str:
        """Return a stored document's row, or else the reason why it has none."""
        source = self._corpus.origin.source
        # An earlier release took each annotator's copy for a document.
        if source and (copy := source.annotators_copies.get(entry["id"])):
            id_, n_labelled = copy
            if n_labelled != 1 and (action == "drop" or entry.get("after", ()) is None):
                return _OTHER_COPIES  # Another copy may have been meant to stay.
            entry = entry | {"id": id_}
        found = self._by_id(entry)
        if "copies" in entry:
            found = self._by_text(entry, found)
        elif isinstance(found, str) and self._corpus.origin.numbered:
            found = self._by_only_text(entry, action, found)
        if isinstance(found, str):
            return found
        is_same = keys_of(self._corpus.labels[found]) == keys_of(entry["labels"])
        return found if is_same else _OTHER_LABELS

    def meant(self, *stored: str) -> list[str]:
        """Return the labels that some of the file's own values stand for."""
        aliases = self._corpus.origin.aliases
        return [name for own in stored for name in aliases.get(key_of(own), [own])]

    def respelled(self, record: Record) -> Record:
        """Translate a decision that gives labels as the file stores them.

        An earlier release showed those, such as a class's number in place of its name.
        """
        if not self._corpus.origin.aliases:
            return record
        entries = record["documents"]
        documents = [own | {"labels": self.meant(*own["labels"])} for own in entries]
        if documents == entries:  # The usual case, which needs no digests.
            return record
        translated = record | {"documents": documents}
        if self._count_stale(translated) >= self._count_stale(record):
            return record
        named = {
            key: self.meant(record[key]) for key in ("label", "old") if record.get(key)
        }
        return translated | {key: own[0] for key, own in named.items() if len(own) == 1}

    def _count_stale(self, record: Record) -> int:
        found = (self.find(entry, record["action"]) for entry in record["documents"])
        return sum(isinstance(row, str) for row in found)

    def _by_id(self, entry: Record) -> int | str:
        row = self._corpus.row_of.get(entry["id"])
        if row is None:
            row = self._row_of_key.get(_key_of_id(entry["id"]))
        if row is None:
            return _NO_ID
        is_same = self._corpus.fingerprint(row).hex() == entry["digest"]
        return row if is_same else _OTHER_TEXT

    def _by_text(self, entry: Record, by_id: int | str) -> int | str:
        """Take the same one of as many copies. With fewer, it may be the one gone."""
        copies = self._with_digest(entry["digest"])
        if not len(copies):
            return by_id
        if len(copies) < entry["copies"]:
            return _OTHER_COPIES
        row = self._corpus.row_of.get(self._whole.ids[copies[entry["copy"] - 1]])
        if row is None:
            return _NO_ID
        return row if len(copies) == entry["copies"] or row == by_id else _OTHER_COPIES

    def _by_only_text(self, entry: Record, action: str, reason: str) -> int | str:
        """Follow a document whose copies were not counted, where that is safe."""
        copies = self._with_digest(entry["digest"])
        # What is left of a dropped document may be the copy that was meant to stay.
        if len(copies) != 1 or action == "drop":
            return reason
        return self._corpus.row_of.get(self._whole.ids[copies[0]], reason)

    def _with_digest(self, digest: str) -> Ints:
        """Return the whole's rows that have a digest, in order."""
        digests, rows = self._index
        wanted = digest.encode(errors="replace")
        return rows[
            digests.searchsorted(wanted) : digests.searchsorted(wanted, "right")
        ]

    @cached_property
    def _index(self) -> tuple[np.typing.NDArray[np.bytes_], Ints]:
        whole = self._whole
        spelled = (whole.fingerprint(row).hex() for row in range(len(whole)))
        digests = np.fromiter(spelled, "S16", len(whole))
        rows = np.argsort(digests, kind="stable")
        return digests[rows], rows

    @cached_property
    def _row_of_key(self) -> dict[str, int]:
        return {_key_of_id(id_): row for row, id_ in enumerate(self._corpus.ids)}


def _key_of_id(id_: Id) -> str:
    """Return what 7, "7" and "007" have in common, since readers differ on those."""
    text = str(id_)
    return text.lstrip("0") if text.isdecimal() else text
