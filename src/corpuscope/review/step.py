"""The actions of a review, and what a step with each does to a document's labels."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from typing import NamedTuple, Self, TypeAlias

from corpuscope.utils.checks import quoted
from corpuscope.utils.typing import Labels

#: A document's labels; None if it is dropped.
Outcome: TypeAlias = Labels | None
#: For a merged or split-off category, those that hold its documents after an undo.
Meanings: TypeAlias = Mapping[str, Set[str]]

#: Who decides. Only the first has read the document. "bulk" is a person who answers for
#: a whole selection at once.
DECIDERS = PERSON, BULK, MODEL, PROGRAM = ("person", "bulk", "model", "program")


class Command(NamedTuple):
    """How the widgets offer an action."""

    key: str
    title: str
    hint: str
    #: Whether the desk stays on the suspect, which may need the action again.
    stays: bool = False


@dataclass(frozen=True, eq=False)
class Action:
    """One kind of record in a decisions file."""

    name: str
    #: The fields that its record needs.
    fields: tuple[str, ...]
    #: Returns a document's outcome from the step, its given labels and its outcome
    #: before. None for a record that is no step, or that lists its outcomes.
    apply: Callable[[Step, Labels, Outcome], Outcome] | None = None
    command: Command | None = None

    @property
    def takes_label(self) -> bool:
        """Whether it is about a label that the user names."""
        return "label" in self.fields


def _keep(step: Step, given: Labels, before: Outcome) -> Outcome:
    return given


def _relabel(step: Step, given: Labels, before: Outcome) -> Outcome:
    if not step.old:
        return (step.label or "",)
    return replaced(given if before is None else before, step.old, step.label or "")


def _add(step: Step, given: Labels, before: Outcome) -> Outcome:
    return replaced(given if before is None else before, None, step.label or "")


def _remove(step: Step, given: Labels, before: Outcome) -> Outcome:
    return without(given if before is None else before, step.label)


def _drop(step: Step, given: Labels, before: Outcome) -> Outcome:
    return None


def _rename(step: Step, given: Labels, before: Outcome) -> Outcome:
    return before and step.renamed(before)


def _leave(step: Step, given: Labels, before: Outcome) -> Outcome:
    return before


_TABLE = (
    KEEP := Action(
        "keep",
        ("documents",),
        _keep,
        Command("k", "Keep", "The label in question is right"),
    ),
    RELABEL := Action(
        "relabel",
        ("documents", "label"),
        _relabel,
        Command("l", "Relabel", "Put another label in place of the one in question"),
    ),
    DROP := Action(
        "drop",
        ("documents",),
        _drop,
        Command("d", "Drop", "Leave out of the corrected copy"),
    ),
    UNSURE := Action(
        "unsure", ("documents",), _leave, Command("u", "Unsure", "Set aside for later")
    ),
    ADD := Action(
        "add",
        ("documents", "label"),
        _add,
        Command("m", "Add", "Give one more label", stays=True),
    ),
    REMOVE := Action(
        "remove",
        ("documents", "label"),
        _remove,
        Command("r", "Remove", "Take a label away", stays=True),
    ),
    SET := Action("set", ("documents", "after")),
    MERGE := Action("merge", ("merged", "label"), _rename),
    SPLIT := Action("split", ("documents", "label", "old"), _rename),
    UNDO := Action("undo", ("undoes",)),
    COPY := Action("copy", ("digest",)),
    DRAW := Action("draw", ("documents",)),
    CHECK := Action("check", ("documents", "after", "confidence", "size")),
    RESIZE := Action("resize", ("resizes", "size")),
    REFIT := Action("refit", ("documents",)),
    DEFINE := Action("define", ("label", "definition")),
    ORDER := Action("order", ("order",)),
)
#: Every action, by the name that a decisions file gives it.
ACTIONS = {action.name: action for action in _TABLE}


@dataclass(frozen=True, eq=False)
class Step:
    """A stored decision, on the documents of one corpus."""

    batch: str
    action: Action
    rows: tuple[int, ...]
    #: The label that is given or removed, and the one that it replaces.
    label: str | None
    old: str | None
    #: For `SET`: each row's outcome, and the rows whose conflict it settles.
    after: Mapping[int, Outcome]
    settled: Set[int]
    #: For `MERGE` and `SPLIT`, which change the categories and judge no document:
    #: the new name of each old label.
    renames: Mapping[str, str]
    #: The merges and splits in force when it was taken, whose names it uses.
    regroupings: tuple[Step, ...]
    #: One of `DECIDERS`.
    by: str
    reviewer: str | None
    note: str
    time: str
    #: Whether it applies the model's proposals.
    is_proposed: bool = False

    def renamed(self, labels: Labels) -> Labels:
        """Return some labels by the names that they have after this step."""
        return _renamed(labels, self.renames)

    def applied(self, row: int, original: Labels, before: Outcome) -> Outcome:
        """Return a document's outcome after this step."""
        if self.action.apply is None or row in self.after:
            return self.after[row]
        return self.action.apply(self, original, before)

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
            return replace(self, action=UNSURE, after={}, note=note.strip())
        outcome = tuple(dict.fromkeys(name for own in after for name in meant(own)))
        label, old = (n and next(iter(meant(n)), n) for n in (self.label, self.old))
        return replace(self, label=label, old=old, after={row: outcome})


def meanings_of(regroupings: Sequence[Step], in_force: Sequence[Step]) -> Meanings:
    """Return what the names from merges and splits mean, after some were undone."""
    meanings: dict[str, set[str]] = {}
    for step in regroupings:
        label = step.label or ""
        meanings[label] = {n for old in step.renames for n in meanings.get(old, {old})}
        if step in in_force:
            # A split leaves its old category in use.
            for name in meanings if step.action is MERGE else [label]:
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


def spelled(outcome: Outcome) -> str:
    """List a document's labels, for a reader."""
    return "dropped" if outcome is None else ", ".join(outcome) or "no label"
