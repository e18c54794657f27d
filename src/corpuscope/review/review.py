"""A review with no widgets."""

from functools import cached_property

import numpy as np
import pandas as pd

from corpuscope.corpus.corpus import Corpus, check_corpus
from corpuscope.findings.audit import audit
from corpuscope.findings.finding import frame_of
from corpuscope.findings.report import Report
from corpuscope.review.decisions import Decisions
from corpuscope.review.queue import Queue
from corpuscope.utils.checks import check_integer
from corpuscope.utils.sampling import draw_seed
from corpuscope.utils.typing import FilePath, Seed


class Review:
    """The queue of the workbench's desk: ask for suspects, and decide on them.

    Parameters
    ----------
    corpus : Corpus
        It is never changed.
    report : Report, optional
        An audit of this corpus. Otherwise one is run when it is first needed.
    decisions : path-like or Decisions, optional
        A file that keeps each decision as it is made, and is loaded if it exists; or
        decisions about this corpus to go on with.
    reviewer : str, optional
        Your name, as in `Decisions`.
    random_state : int or None, default=0
        Seeds the audit.

    Attributes
    ----------
    decisions : Decisions
        A document leaves the queue once it is decided on here, or marked unsure.
    """

    def __init__(
        self,
        corpus: Corpus,
        report: Report | None = None,
        decisions: FilePath | Decisions | None = None,
        reviewer: str | None = None,
        random_state: Seed = 0,
    ) -> None:
        check_corpus(corpus)
        if not isinstance(report, Report | None):
            raise TypeError(f"report must come from audit, unlike {report!r:.60}.")
        if report is not None and report.basis.corpus.ids != corpus.ids:
            raise ValueError("The report is of other documents. Audit this corpus.")
        self._corpus = corpus
        self._report = report
        self._seed = draw_seed(random_state)
        self.decisions = _decisions_on(corpus, decisions, reviewer)

    def __repr__(self) -> str:
        decided = f"{len(self.decisions):,} of {len(self._corpus):,} documents decided"
        return f"<Review: {decided}>"

    @property
    def is_audited(self) -> bool:
        """Whether `report` is there without a wait."""
        return self._report is not None

    @property
    def report(self) -> Report:
        """The audit behind the queue. It is of the labels before any decision."""
        if self._report is None:
            self._report = audit(self._corpus, random_state=self._seed)
        return self._report

    @cached_property
    def queue(self) -> Queue:
        """The suspects by position."""
        return Queue(self.report.basis)

    def next(self, n: int = 1) -> pd.DataFrame:
        """Return the next undecided suspects. They stay next until they are decided.

        Parameters
        ----------
        n : int, default=1
            How many. There are fewer only when no more documents are undecided.

        Returns
        -------
        DataFrame
            In the columns of `Report.issues`, with each document's worst finding. When
            the findings run out, the most doubtful of the other documents follow, as
            the kind "doubtful label".
        """
        n = check_integer("n", n, 0)
        queue = self.queue
        ledger = self.decisions.log.sync()
        waiting = np.flatnonzero(queue.waiting(np.arange(len(queue.rows)), ledger))
        # Only findings repeat a document, so this many positions hold the first n.
        positions = queue.first_of_each(waiting[: queue.n_findings + n])[:n]
        return frame_of(self._corpus, [queue.suspect(int(at)) for at in positions])


def _decisions_on(
    corpus: Corpus, given: FilePath | Decisions | None, reviewer: str | None
) -> Decisions:
    if not isinstance(given, Decisions):
        return Decisions(corpus, given, reviewer=reviewer)
    theirs = given.log.corpus
    if (theirs.ids, theirs.labels) != (corpus.ids, corpus.labels):
        raise ValueError("The decisions are about another corpus. Give their file.")
    if reviewer not in (None, given.reviewer):
        raise ValueError(
            f"These decisions are made by {given.reviewer!r}, not {reviewer!r}. Give "
            "their file, to add to it under another name."
        )
    return given
