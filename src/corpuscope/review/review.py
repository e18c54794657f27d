"""`Review`: the queue and its results, for use without widgets."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from corpuscope.category.planes import SPACES, default_space
from corpuscope.corpus.corpus import Corpus, as_corpus, indexed
from corpuscope.corpus.strata import strata_of
from corpuscope.files.writing import write_bytes
from corpuscope.findings.audit import audit
from corpuscope.findings.error_rates import by_value
from corpuscope.findings.finding import SPOT, frame_of
from corpuscope.findings.report import Report
from corpuscope.findings.report_page import is_page
from corpuscope.review.decisions import Decisions
from corpuscope.review.export import report_page
from corpuscope.review.queue import Queue, first_of_each
from corpuscope.review.refit import f1_before_and_after
from corpuscope.review.sample import Estimate
from corpuscope.review.step import MODEL
from corpuscope.utils.checks import check_integer, check_option, quoted
from corpuscope.utils.progress import busy
from corpuscope.utils.sampling import draw_seed
from corpuscope.utils.typing import FilePath, Id, Seed


class Review:
    """The queue of the workbench's desk: ask for suspects, and decide on them.

    It learns. Each decision on a document that a person read, also one loaded from a
    file, ranks the rest anew and informs their suggestions.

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
        Seeds the audit, the spot checks and `refit`.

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
        self._corpus = indexed(corpus)
        if not isinstance(report, Report | None):
            raise TypeError(f"report must come from audit, unlike {report!r:.60}.")
        if report is not None and report.audit.corpus.ids != corpus.ids:
            raise ValueError("The report is of other documents. Audit this corpus.")
        self._report = report
        self._seed = draw_seed(random_state)
        self.decisions = _decisions_on(corpus, decisions, reviewer)

    def __repr__(self) -> str:
        n_decided = len(self.decisions.store.ledger.outcomes)
        return f"<Review: {n_decided:,} of {len(self._corpus):,} documents decided>"

    @property
    def is_audited(self) -> bool:
        """Whether the audit has been run or given."""
        return self._report is not None

    @property
    def report(self) -> Report:
        """The audit behind the queue. It is of the labels before any decision."""
        if self._report is None:
            self._report = audit(as_corpus(self._corpus), random_state=self._seed)
        return self._report

    @cached_property
    def queue(self) -> Queue:
        """The suspects by position."""
        return Queue(self.report.audit, self.decisions.store)

    def next(self, n: int = 1) -> pd.DataFrame:
        """Return the next undecided suspects. Only a decision changes which they are.

        Parameters
        ----------
        n : int, default=1
            How many. There are fewer only when no more documents are undecided.

        Returns
        -------
        DataFrame
            In the columns of `Report.issues`, with each document's worst finding. When
            the findings run out, the most doubtful of the other documents follow, as
            the kind "doubtful label". Decisions can bring such a one forward.
        """
        n = check_integer("n", n, 0)
        queue = self.queue
        order = queue.ranking.order
        waiting = order[queue.waiting(order)]
        # Only findings repeat a document, so this many positions hold the first n.
        waiting = waiting[: queue.n_findings + n]
        positions = first_of_each(waiting, queue.in_question(waiting))[:n]
        return frame_of(self._corpus, [queue.suspect(int(at)) for at in positions])

    @property
    def progress(self) -> pd.DataFrame:
        """The read documents in order: `id`, and how many were `read` and `wrong`.

        A document was wrong if its labels changed, or if it was dropped and is no copy.
        Those that had no label are left out, and so are those of a spot check.
        """
        rows = self.queue.worked_through()
        columns = {
            "id": list(self._corpus.ids_at(rows)),
            "read": np.arange(len(rows)) + 1,
            "wrong": self.queue.errors_found(),
        }
        return pd.DataFrame(columns)

    @property
    def confusions(self) -> pd.DataFrame:
        """`Report.confusions`, with the labels as the decisions leave them."""
        return self.queue.summary.confusions.to_frame()

    @property
    def regroupings(self) -> pd.DataFrame:
        """`Report.regroupings`, with the labels as the decisions leave them."""
        return self.queue.summary.regroupings()

    def by(self, column: str) -> pd.DataFrame:
        """Count suspects and confirmed errors for each value of another column.

        Parameters
        ----------
        column : str
            As in `Report.by`.

        Returns
        -------
        DataFrame
            That method's columns, which are from before any decision, and how many
            documents were `read` and `confirmed` wrong. `confirmed_low` and
            `confirmed_high` are the 95% interval of the latter's share of `size`.
        """
        strata = strata_of(self._corpus, column)
        return by_value(self.queue.by(strata), strata)

    def accept(self, level: float = 0.9) -> tuple[Id, ...]:
        """Give unlabelled documents their suggested labels, as one step for `undo`.

        The step is stored as the model's, so it teaches the queue nothing.

        Parameters
        ----------
        level : float, default=0.9
            The least `confidence` in `Report.unlabelled`. Documents that fit no
            category, or were decided on, are left as they are.

        Returns
        -------
        tuple
            The ids of the documents that got a label.
        """
        if not 0 <= level <= 1:
            raise ValueError(f"level is a confidence from 0 to 1, not {level!r}.")
        rows, suggestions, _ = self.report.audit.unlabelled
        is_sure = self.queue.awaiting_label(level)
        names = self.queue.regrouping.current_names
        pairs = zip(rows[is_sure].tolist(), suggestions.best[is_sure], strict=True)
        if outcomes := {row: (names[column],) for row, column in pairs}:
            note = f"Accepted unread, at a confidence of {level:.0%} or more."
            self.decisions.store.set(outcomes, by=MODEL, note=note)
        return self._corpus.ids_at(rows[is_sure])

    def spot_check(self, n: int = 100) -> pd.DataFrame:
        """Draw unread documents at random. Decide on them, and read `estimate`.

        The draw is kept with the decisions. An earlier one gives the estimate until
        this one is finished, or has as many documents read.

        Parameters
        ----------
        n : int, default=100
            How many. Four times as many halve the interval.

        Returns
        -------
        DataFrame
            In the columns of `Report.issues`, as the kind "spot check", with no `score`
            and no suggestion.
        """
        n = check_integer("n", n, 1)
        queue = self.queue
        store = self.decisions.store
        # With the same seed, a later draw would depend on this one.
        store.note_draw(n, np.random.default_rng([self._seed, len(store.ledger.steps)]))
        rows = queue.rows[queue.listed(SPOT)].tolist()
        return frame_of(self._corpus, [queue.drawn(row) for row in rows])

    @property
    def estimate(self) -> Estimate | None:
        """How many wrong labels are left; None before the first `spot_check`."""
        # With no draw, no audit is needed.
        return self.queue.estimate() if self.decisions.store.draws else None

    @busy("Writing")
    def write_report(self, path: FilePath) -> None:
        """Write the page of `Report.write`, with the decisions and the progress."""
        if not is_page(path):
            raise ValueError(
                f"The page's name ends in .html, unlike {path}. For a table of the "
                "findings, use report.write."
            )
        page = report_page(self.queue, self.report.features)
        write_bytes(page, path, sources=self._corpus.origin.digests, overwrite=False)

    @busy("Refitting")
    def refit(self, estimator: Any = None, *, space: str | None = None) -> pd.DataFrame:
        """Train before and after the decisions, and score both on one test set.

        That is the corpus's test documents, or else a seeded quarter of it, with their
        labels as they now stand. Dropped ones are left out. A category that was merged
        into another or renamed is so on both sides.

        Parameters
        ----------
        estimator : scikit-learn classifier or pipeline, optional
            Copies of it are fitted on the texts, or on `Corpus.vectors` if it takes no
            texts. With several labels a document, one copy serves each category. By
            default, each category gets a plane and its best line.
        space : {"energy", "likelihood", "evidence"}, optional
            The space of those planes. By default "energy", or "evidence" for vectors.

        Returns
        -------
        DataFrame
            F1 `before` and `after`, and the `low` and `high` end of a 95% interval for
            the gain, by category and then "macro" and "micro". Where each category
            has a model of its own, they are the twenty largest and the changed ones.
        """
        space = space or default_space(self._corpus.counted)
        check_option("space", space, SPACES)
        ledger = self.decisions.store.ledger
        return f1_before_and_after(ledger, estimator, space, self._seed)


def _decisions_on(
    corpus: Corpus, given: FilePath | Decisions | None, reviewer: str | None
) -> Decisions:
    if not isinstance(given, Decisions):
        return Decisions(corpus, given, reviewer=reviewer)
    theirs = given.store.corpus
    if (theirs.ids, theirs.labels) != (corpus.ids, corpus.labels):
        raise ValueError("The decisions are about another corpus. Give their file.")
    if reviewer not in (None, given.reviewer):
        raise ValueError(
            f"These decisions are made by {quoted(given.reviewer)}, not "
            f"{quoted(reviewer)}. Give their file, to add to it under another name."
        )
    return given
