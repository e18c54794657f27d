"""One suspect, as the desk's script draws it."""

from corpuscope.corpus import passages
from corpuscope.corpus.passages import Pieces
from corpuscope.corpus.strata import columns_of
from corpuscope.review import moves, wording
from corpuscope.review.moves import Move
from corpuscope.state.case import Case
from corpuscope.utils.checks import count
from corpuscope.views.channel import Scene
from corpuscope.views.reader import NO_TEXT

_EXCERPT_LENGTH = 400  # More than the few lines that a list shows of a text.


def card_of(case: Case, reading: int, page: int) -> Scene:
    """Describe a case, with one page of the document that is being read."""
    finding = case.finding
    ledger = case.ledger
    rows = [reading] if case.copy is None else [reading, case.copy]
    pages = max(passages.count_pages(ledger.corpus.texts[row]) for row in rows)
    page = min(max(page, 0), pages - 1)
    texts = _texts(case, rows, page)
    move = moves.offer(finding, ledger)
    return {
        "title": finding.kind.capitalize(),
        "reason": finding.reason,
        "remarks": _remarks(case),
        "opinions": [wording.opinion(*each) for each in case.opinions.items()],
        "accept": move and _offer(case, move),
        "documents": [
            _facts(case, row) | {"pieces": pieces}
            for row, pieces in zip(rows, texts, strict=True)
        ],
        "page": page,
        "pages": pages,
        "reading": reading,
        "batch": [_member(case, row) for row in case.batch],
        "ticked": case.ticked(),
        "size": len(finding.company) - (case.copy is not None),
        "examples": [_examples(case, label) for label in case.sides()],
        "own": ledger.labels(finding.row),
        "question": moves.stand_in(ledger, finding.row, case.question),
        "candidates": case.candidates(),
    }


def _texts(case: Case, rows: list[int], page: int) -> list[Pieces]:
    """Mark where two copies differ, or else exactly the words that the reason names."""
    corpus = case.ledger.corpus
    texts = [passages.page_of(corpus.texts[row], page) or NO_TEXT for row in rows]
    if case.copy is not None:
        return passages.differing(*texts)
    # The reason's terms are those of the corpus that was audited.
    return [passages.named(case.queue.corpus, texts[0], case.finding.terms)]


def _facts(case: Case, row: int) -> Scene:
    corpus = case.ledger.corpus
    part = ", for testing" if corpus.is_test[row] else ""
    title = corpus.titles[row].strip()
    is_repeated = corpus.texts[row].lstrip().startswith(title)
    return {
        "name": f"Document {corpus.ids[row]}{part}",
        "title": "" if is_repeated else title[:_EXCERPT_LENGTH],
        "labels": wording.spelled(case.ledger.given(row)),
        "verdict": wording.verdict(case.ledger, row),
        "columns": columns_of(corpus, row),
    }


def _offer(case: Case, move: Move) -> str:
    """Say what accepting would do."""
    if move.action == "drop":
        if case.copy is None:
            return "drop it"
        if case.batch:
            return "drop the ticked copies, and keep the one on the right"
        return "drop the copy on the left"
    if move.action == "match":
        whom = "the ticked copies" if case.batch else "the left copy"
        return f"label {whom} like the right one: {wording.spelled(move.labels)}"
    if move.action == "merge":
        return f"merge {case.question} into {move.label}"
    if move.action == "remove":
        is_last = case.ledger.labels(case.finding.row) == (move.label,)
        return f"remove {move.label}" + (", which leaves no label" if is_last else "")
    return f"relabel as {move.label}" if case.question else f"add {move.label}"


def _remarks(case: Case) -> list[str]:
    others = (f"Also, {other.kind}: {other.reason}" for other in case.other_findings())
    return [*wording.notes(case.ledger, case.finding.row), *others]


def _examples(case: Case, label: str) -> Scene:
    return {
        "label": label,
        "size": count(case.ledger.size(label), "document"),
        "rows": [_excerpt(case, row) for row in case.examples(label).tolist()],
    }


def _member(case: Case, row: int) -> Scene:
    """Describe one of a batch. Copies can be told apart only by their labels."""
    excerpt = _excerpt(case, row)
    if case.copy is not None and not excerpt["verdict"]:
        excerpt["verdict"] = wording.spelled(case.ledger.given(row))
    return excerpt


def _excerpt(case: Case, row: int) -> Scene:
    corpus = case.ledger.corpus
    text = " ".join(corpus.texts[row][:_EXCERPT_LENGTH].split())
    return {
        "row": row,
        "id": str(corpus.ids[row]),
        "text": text or corpus.heading(row) or f"({corpus.ids[row]})",
        "verdict": wording.verdict(case.ledger, row),
    }
