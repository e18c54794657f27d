"""One line of the decisions file, as docs/decisions.md describes it."""

import uuid
from datetime import UTC, datetime
from typing import Any, TypeAlias

from corpuscope.review.steps import BULK, DECIDERS, MODEL, PERSON
from corpuscope.utils.files import JOURNAL_FORMAT

Record: TypeAlias = dict[str, Any]

#: Those that are read. The last is written, also after lines of an earlier one.
VERSIONS = (1, 2, 3)
_OPTIONAL_TEXTS = ("label", "old", "reviewer", "note", "time")
# Before version 3, this note was the only sign that a model had decided.
_MODELS_NOTE = "Accepted unread, at a confidence of "


def new_record(reviewer: str | None, **content: object) -> Record:
    """Make a record of this moment. Content that is None is left out."""
    fields = {
        "format": JOURNAL_FORMAT,
        "version": VERSIONS[-1],
        "batch": uuid.uuid4().hex,
        "time": datetime.now(UTC).isoformat(timespec="seconds"),
        "reviewer": reviewer,
        **content,
    }
    return {key: value for key, value in fields.items() if value is not None}


def decider_of(record: Record) -> str:
    """Return which of `DECIDERS` took a step, in any version of the format."""
    if "by" in record:
        return str(record["by"])
    if record["action"] in ("merge", "split"):
        return BULK
    return MODEL if (record.get("note") or "").startswith(_MODELS_NOTE) else PERSON


def is_well_formed(record: Record) -> bool:
    """Tell whether a record has all that its action needs."""
    if not isinstance(record.get("batch"), str):
        return False
    if not all(isinstance(record.get(key), str | None) for key in _OPTIONAL_TEXTS):
        return False
    if record.get("by", PERSON) not in DECIDERS:
        return False
    match record:
        case {"action": "undo", "undoes": str()} | {"action": "copy", "digest": str()}:
            return True
        case {
            "action": "keep" | "drop" | "unsure" | "draw",
            "documents": list(entries),
        }:
            return all(map(_names_document, entries))
        case {"action": "relabel" | "add" | "remove", "documents": list(entries)}:
            return bool(record.get("label")) and all(map(_names_document, entries))
        case {
            "action": "split",
            "label": str(),
            "old": str(),
            "documents": list(entries),
        }:
            return all((record["label"], record["old"], *map(_names_document, entries)))
        case {"action": "merge", "label": str(label), "merged": merged}:
            return bool(label and merged) and _are_labels(merged)
        case {"action": "set", "documents": list(entries)}:
            return all(map(_names_document, entries)) and all(map(_has_after, entries))
    return False


def _names_document(entry: object) -> bool:
    match entry:
        case {"id": str() | int(), "digest": str(), "labels": labels, **others}:
            return _are_labels(labels) and _counts_copies(others)
    return False


def _counts_copies(entry: dict[Any, Any]) -> bool:
    match entry:
        case {"copy": int(copy), "copies": int(copies)}:
            return 1 <= copy <= copies
    return "copies" not in entry


def _has_after(entry: Record) -> bool:
    return "after" in entry and (entry["after"] is None or _are_labels(entry["after"]))


def _are_labels(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(label, str) for label in value)
