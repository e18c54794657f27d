"""Steps and outcomes, in English."""

from corpuscope.review.ledger import Ledger, Standing
from corpuscope.review.steps import Outcome, Step, agree
from corpuscope.utils.checks import count, quoted, some
from corpuscope.utils.typing import Ints

DRAWN = "Drawn at random, to estimate how many wrong labels are left."
LEARNT = "Earlier decisions point to this."
MOOT = "What the audit held against it ended with a merge or a split."
_LATELY = 20  # Documents. Fewer would tell only of luck.
_UNNAMED = "someone unnamed"


def deed(ledger: Ledger, step: Step) -> str:
    """Say what a step did, as in "dropped document 7"."""
    whom = count(len(step.rows), "document")
    if len(step.rows) == 1:
        whom = f"document {ledger.corpus.ids[step.rows[0]]}"
    if step.action == "unsure":
        return f"marked {whom} as unsure"
    if step.action == "split":
        return f"split {whom} off {quoted(step.old)} as {quoted(step.label)}"
    if step.action == "merge" and len(step.renames) == 1:
        return f"renamed {some(step.renames)} to {quoted(step.label)}"
    if step.action == "merge":
        others = (name for name in step.renames if name != step.label)
        return f"merged {some(others)} into {quoted(step.label)}"
    changes = ledger.changes(step)
    if all(change.after is None for change in changes):
        return f"dropped {whom}"
    if all(change.before is None for change in changes):
        return f"brought back {whom}"
    taken: set[str] = set()
    given: set[str] = set()
    for _, before, after, _ in changes:
        taken |= set(before or ()) - set(after or ())
        given |= set(after or ()) - set(before or ())
    if taken and given:
        return f"relabelled {whom} from {some(sorted(taken))} to {some(sorted(given))}"
    if given:
        return f"added {some(sorted(given))} to {whom}"
    if taken:
        return f"removed {some(sorted(taken))} from {whom}"
    return f"kept the labels of {whom}"


def sentence(words: str) -> str:
    """Begin with a capital and end with a stop, and leave labels as they are."""
    return f"{words[:1].upper()}{words[1:]}."


def spelled(outcome: Outcome) -> str:
    """List a document's labels."""
    return "dropped" if outcome is None else ", ".join(outcome) or "no label"


def verdict(ledger: Ledger, row: int) -> str:
    """Say in a word or two what became of a document; nothing if it is undecided."""
    standing = Standing(ledger.standing[row])
    if standing is Standing.UNDECIDED:
        return ""
    if standing is not Standing.DECIDED:
        return standing.name.lower()
    if (outcome := ledger.outcome(row)) is None:
        return "dropped"
    is_kept = agree(outcome, ledger.given(row))
    return "kept" if is_kept else f"→ {spelled(outcome)}"


def opinion(reviewer: str | None, outcome: Outcome) -> str:
    """Say who wants what."""
    return f"{reviewer or _UNNAMED}: {spelled(outcome)}"


def moved_up(place: int, label: str | None, n_decided: int, n_changed: int) -> str:
    """Say that a suspect comes sooner than the audit had it, and on what grounds."""
    words = f"Moved up by earlier decisions: the audit had it in place {place:,}."
    if label is None or not n_changed:
        return words
    alike = count(n_decided, "decided suspect")
    return f"{words} Of {alike} under {quoted(label)}, {n_changed:,} needed a change."


def now_called(old: str | None, new: str | None) -> str:
    """Explain a name in one of the audit's reasons."""
    return f"({quoted(old)} is now {quoted(new)}.)"


def harvest(found: Ints) -> str:
    """Say how many errors were found, and lately, from their count after each read."""
    n_read = len(found) - 1
    if not n_read:
        return "The curve flattens as errors run out. A spot check tells what is left."
    words = f"{found[-1]:,} wrong in {n_read:,} read"
    if n_read > _LATELY:
        words += f", and {found[-1] - found[-1 - _LATELY]} in the last {_LATELY}"
    return f"{words}. A spot check tells what is left."


def notes(ledger: Ledger, row: int) -> list[str]:
    """Return the reviewers' notes on a document."""
    steps = (change.step for change in ledger.judgements(row))
    return [f"{step.reviewer or 'Note'}: {step.note}" for step in steps if step.note]
