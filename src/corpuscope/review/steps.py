"""One step of a review, and what it does to a document's labels."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, replace
from typing import Self, TypeAlias

from corpuscope.utils.checks import quoted
from corpuscope.utils.typing import Labels

#: A document's labels; None if it is dropped.
Outcome: TypeAlias = Labels | None
#: For a merged or split-off category, those that hold its documents after an undo.
Meanings: TypeAlias = Mapping[str, Set[str]]

#: Who decides. Only the first has read the document. "bulk" is a person who answers for
#: a whole selection at once.
DECIDERS = PERSON, BULK, MODEL, PROGRAM = ("person", "bulk", "model", "program")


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
    #: The merges and splits that stood when it was taken, whose names it uses.
    regroupings: tuple["Step", ...]
    #: One of `DECIDERS`.
    by: str
    reviewer: str | None
    note: str
    time: str

    def renamed(self, labels: Labels) -> Labels:
        """Return some labels by the names that they have after this step."""
        return _renamed(labels, self.renames)

    def applied(self, row: int, original: Labels, before: Outcome) -> Outcome:
        """Return a document's outcome after this step."""
        if self.renames:
            return before and self.renamed(before)
        if row in self.after:
            return self.after[row]
        labels = original if before is None else before
        label = self.label or ""
        match self.action:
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

    def translated(
        self, row: int, original: Labels, before: Outcome, meanings: Meanings
    ) -> Self:
        """Restate this step for one document, without the names that were undone.

        A merged name stands for the part of it that the document has, or had. If it
        has none, nobody chose between the parts, so the document becomes unsure.
        """

        def meant(label: str) -> Labels:
            names = meanings.get(label, {label})
            for labels in (before or (), original, (label,)):
                if own := tuple(name for name in labels if name in names):
                    return own
            return tuple(names) if len(names) == 1 else ()

        named = filter(None, (self.label, self.old))
        then = {name: label for label in named for name in meanings.get(label, ())}
        seen = before and _renamed(before, then)
        if (after := self.applied(row, _renamed(original, then), seen)) is None:
            return self
        if unclear := [label for label in after if not meant(label)]:
            note = (
                f"Was labelled {quoted(unclear[0])}, whose merge is undone. {self.note}"
            )
            return replace(self, action="unsure", after={}, note=note.strip())
        outcome = tuple(dict.fromkeys(name for own in after for name in meant(own)))
        label, old = (n and next(iter(meant(n)), n) for n in (self.label, self.old))
        return replace(self, label=label, old=old, after={row: outcome})


def meanings_of(regroupings: Sequence[Step], standing: Sequence[Step]) -> Meanings:
    """Say what the names from some merges and splits mean, if only some still stand."""
    meanings: dict[str, set[str]] = {}
    for step in regroupings:
        label = step.label or ""
        meanings[label] = {n for old in step.renames for n in meanings.get(old, {old})}
        if step in standing:
            # A split leaves its old category in use.
            for name in meanings if step.action == "merge" else [label]:
                meanings[name] = set(step.renamed(tuple(meanings[name])))
    return meanings


def _renamed(labels: Labels, names: Mapping[str, str]) -> Labels:
    return tuple(dict.fromkeys(names.get(own, own) for own in labels))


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
