"""One step of a review, and what it does to a document's labels."""

from collections.abc import Mapping, Set
from dataclasses import dataclass
from typing import TypeAlias

from corpuscope.utils.typing import Labels

#: A document's labels; None if it is dropped.
Outcome: TypeAlias = Labels | None


@dataclass(frozen=True, eq=False)
class Step:
    """A stored decision, on the documents of one corpus."""

    batch: str
    action: str
    rows: tuple[int, ...]
    #: The label that is given or removed, and the one that it replaces.
    label: str | None
    old: str | None
    #: For "set": each row's outcome, and the rows whose conflict it settles.
    after: Mapping[int, Outcome]
    settled: Set[int]
    #: For "merge" and "split", which change the categories and judge no document:
    #: the name that each old label goes by from now on.
    renames: Mapping[str, str]
    reviewer: str | None
    note: str
    time: str

    def renamed(self, labels: Labels) -> Labels:
        """Return some labels by the names that they have after this step."""
        return tuple(dict.fromkeys(self.renames.get(own, own) for own in labels))

    def applied(self, row: int, original: Labels, before: Outcome) -> Outcome:
        """Return a document's outcome after this step."""
        if self.renames:
            return before and self.renamed(before)
        labels = original if before is None else before
        label = self.label or ""
        match self.action:
            case "set":
                return self.after[row]
            case "unsure":
                return before
            case "keep":
                return original
            case "drop":
                return None
            case "remove":
                return without(labels, label)
            case "relabel" if not self.old:
                return (label,)
        return replaced(labels, self.old if self.action == "relabel" else None, label)


def replaced(labels: Labels, old: str | None, new: str) -> Labels:
    """Put a label in the place of another, or last if that is not there."""
    swapped = (new if own == old else own for own in labels)
    return tuple(dict.fromkeys((*swapped, new)))


def without(labels: Labels, label: str | None) -> Labels:
    """Take a label away."""
    return tuple(own for own in labels if own != label)


def agree(first: Outcome, second: Outcome) -> bool:
    """Tell whether two outcomes are the same, in whatever order."""
    if first is None or second is None:
        return first is second
    return set(first) == set(second)
