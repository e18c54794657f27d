"""The report's page, with what a review has done."""

from collections.abc import Iterator

import numpy as np

from corpuscope.findings.page.rendering import Progress, render
from corpuscope.review.ledger import Ledger, Standing
from corpuscope.review.queue import UNDECIDED, Queue
from corpuscope.review.spot import described
from corpuscope.review.wording import deed, sentence
from corpuscope.utils.checks import count


def page_of(queue: Queue, ledger: Ledger, features: str) -> bytes:
    """Return the page, in today's categories."""
    n_waiting = len(np.unique(queue.in_question(queue.listed(UNDECIDED))))
    is_wrong = queue.errors()[queue.checked()]
    progress = Progress(
        n_read=len(is_wrong),
        n_wrong=int(is_wrong.sum()),
        found=queue.errors_found(),
        n_waiting=n_waiting,
        remarks=list(_remarks(queue, ledger)),
    )
    return render(queue.survey, features, queue.by, progress)


def _remarks(queue: Queue, ledger: Ledger) -> Iterator[str]:
    is_new = ~ledger.corpus.is_labelled & ~ledger.dropped
    tallies = {
        "Given a first label": is_new & ledger.changed,
        "Decided unread, by a model, a program or a selection": ledger.decided_unread(),
        "Dropped": ledger.dropped,
        "Set aside as unsure": ledger.standing == Standing.UNSURE,
        "Reviewers disagree on": ledger.standing == Standing.CONFLICT,
    }
    for words, holds in tallies.items():
        if n := int(holds.sum()):
            yield f"{words}: {count(n, 'document')}."
    for step in ledger.regroupings:
        yield sentence(deed(ledger, step))
    estimate = queue.estimate()
    if estimate is None or not estimate.read:
        yield "No random sample has been read, so the number of errors left is unknown."
    else:
        yield described(estimate)
