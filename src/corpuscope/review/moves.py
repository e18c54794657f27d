"""What a key or a button does: it answers for one label, and spares the others."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from corpuscope.findings.finding import (
    COPIES,
    DOUBTFUL,
    EMPTY,
    MISSING,
    MISSPELT,
    SPOT,
    SUBGROUP,
    Finding,
)
from corpuscope.review.ledger import Ledger, Standing
from corpuscope.review.log import Log
from corpuscope.review.steps import PERSON, Outcome, agree, replaced, without
from corpuscope.review.wording import deed, sentence
from corpuscope.utils.checks import count, unknown
from corpuscope.utils.typing import Labels

#: In place of the label in question, where the question is which label is missing.
NO_LABEL = ""


class Move(NamedTuple):
    """An answer: "keep", "relabel", "add", "remove", "drop", "unsure" or "side".

    Or "match", which gives a document all the `labels` of its copy and no others. Or
    "merge", which renames the label in question wherever it stands.
    """

    action: str
    #: For "side", the name of the reviewer who is sided with.
    label: str | None = None
    labels: Labels = ()


def question_of(finding: Finding, ledger: Ledger) -> str:
    """Return the label that a finding puts in question."""
    if finding.kind == MISSING or finding.label is None:
        return NO_LABEL
    if finding.kind not in COPIES or finding.suggested is None:
        return finding.label
    # Where the other copy has this label too, the suggestion comes beside it.
    is_shared = finding.label in ledger.labels(finding.company[1])
    return NO_LABEL if is_shared else finding.label


def accepting(finding: Finding, ledger: Ledger) -> Move | None:
    """Return the move that a finding asks for, if it asks for one."""
    if finding.kind in COPIES:
        return _between_copies(finding, ledger)
    if finding.suggested is not None:
        return Move(
            "merge" if finding.kind == MISSPELT else "relabel", finding.suggested
        )
    if finding.kind == EMPTY:
        return Move("drop")
    if finding.kind in (MISSING, SUBGROUP, DOUBTFUL, SPOT):
        return None
    return Move("remove", finding.label)


def offer(finding: Finding, ledger: Ledger) -> Move | None:
    """Return `accepting`, unless the labels that it was made for have changed."""
    move = accepting(finding, ledger)
    labels = ledger.outcome(finding.row)
    if move is None or labels is None:
        return None
    if finding.kind in COPIES:  # Their case is put anew for any labels.
        return move
    if question := question_of(finding, ledger):
        return move if question in labels else None
    was_unlabelled = not ledger.given(finding.row)
    return None if move.label in labels or (was_unlabelled and labels) else move


def _between_copies(finding: Finding, ledger: Ledger) -> Move | None:
    """Make two copies agree, or drop one of two that always did."""
    row, model = finding.company[:2]
    if (labels := ledger.outcome(model)) is None:
        return None
    if not agree(ledger.labels(row), labels):
        return Move("match", finding.suggested, labels) if labels else None
    return None if ledger.changed[[row, model]].any() else Move("drop")


def stand_in(ledger: Ledger, row: int, question: str) -> str | None:
    """Return the label that a document has in the place of the one in question."""
    original = ledger.given(row)
    current: str | None = question
    earlier: set[str | None] = set()
    for step, before, after, _ in ledger.judgements(row):
        replaces_all = step.action == "relabel" and not step.old
        if step.action == "keep":
            current = question
        elif replaces_all or (step.old is not None and step.old in (question, current)):
            # A label that the document had anyway is there in its own right.
            had_anyway = step.label in without(before or original, current)
            current = None if had_anyway and not replaces_all else step.label
        elif row in step.settled and after:
            # Siding with someone may bring theirs back.
            current = next((own for own in after if own in earlier), current)
        earlier.add(current)
    labels = ledger.labels(row)
    return next((own for own in (question, current) if own in labels), None)


def known_label(log: Log, typed: str) -> str:
    """Spell a label that is in use, and refuse what may be a slip of the hand."""
    label = log.spell(typed)
    if label not in (names := log.ledger.names()):
        raise unknown("label", label, names)
    return label


def make(
    log: Log,
    move: Move,
    rows: Sequence[int],
    question: str,
    *,
    note: str,
    bulk: bool,
    by: str = PERSON,
) -> str:
    """Record a move as one step, and say what it did.

    Only a move on one document alone brings it back if it was dropped.
    """
    ledger = log.ledger
    if move.action == "merge":
        return sentence(deed(ledger, log.merge([question], move.label, note)))
    reached = [row for row in rows if not (bulk and ledger.dropped[row])]
    if rows and not reached:
        raise ValueError("These documents are dropped. Bring them back one by one.")
    if move.action == "unsure":
        step = log.take("unsure", reached, by=by, note=note)
    else:
        outcome_of = _outcomes(ledger, move, question)
        outcomes = {row: outcome_of(row) for row in reached}
        is_repeat = all(_is_said(log, *each, by) for each in outcomes.items())
        if outcomes and not note and is_repeat:
            return "That was decided already."
        # Only for `stand_in`: which label now stands where the one in question did.
        standing_in = {"keep": question, "relabel": move.label, "match": move.label}
        label = standing_in.get(move.action) or None
        step = log.set(outcomes, by=by, label=label, old=label and question, note=note)
    spared = len(rows) - len(reached)
    remark = f", and left {count(spared, 'dropped one')} out" if spared else ""
    return sentence(deed(ledger, step) + remark)


def _outcomes(ledger: Ledger, move: Move, question: str) -> Callable[[int], Outcome]:
    def outcome_of(row: int) -> Outcome:
        labels = ledger.labels(row)
        match move:
            case Move("keep") if question in ledger.given(row):
                return replaced(labels, stand_in(ledger, row, question), question)
            case Move("keep"):
                return labels
            case Move("relabel", str(label)):
                return replaced(labels, _to_replace(ledger, row, question), label)
            case Move("add", str(label)):
                return replaced(labels, None, label)
            case Move("remove", label):
                return without(labels, label)
            case Move("match"):
                return move.labels
            case Move("drop"):
                return None
            case Move("side", reviewer):
                return ledger.opinions(row)[reviewer]
        raise ValueError(f"Unknown move {move}.")

    return outcome_of


def _to_replace(ledger: Ledger, row: int, question: str) -> str | None:
    """Return the label that gives way. If none is in question, only a sole one does."""
    found = stand_in(ledger, row, question)
    if found or question == NO_LABEL or question in ledger.given(row):
        return found
    labels: Labels = ledger.labels(row)
    if len(labels) > 1:
        raise ValueError(
            f"Document {ledger.corpus.ids[row]} has several labels, and none is the "
            "open category. Open the one to replace, or add and remove labels."
        )
    return next(iter(labels), None)


def _is_said(log: Log, row: int, outcome: Outcome, by: str) -> bool:
    """Tell whether a move would only repeat this reviewer, as a double click does."""
    ledger = log.ledger
    return (
        ledger.standing[row] == Standing.DECIDED
        and (by != PERSON or ledger.reading[row] == Standing.DECIDED)
        and log.reviewer in ledger.opinions(row)
        and agree(outcome, ledger.outcome(row))
    )
