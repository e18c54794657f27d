"""`Review`: the queue and its results, for use without widgets."""

from functools import cached_property
from itertools import compress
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
from corpuscope.review.check import CHECK_SIZE, Gain, in_full
from corpuscope.review.decisions import Decisions
from corpuscope.review.export import report_page
from corpuscope.review.queue import CHECK, Queue, first_of_each
from corpuscope.review.ranking import ERRORS, ORDERS
from corpuscope.review.refit import f1_before_and_after
from corpuscope.review.sample import Estimate
from corpuscope.review.step import MODEL
from corpuscope.utils.checks import check_integer, check_option, quoted
from corpuscope.utils.progress import busy
from corpuscope.utils.sampling import draw_seed
from corpuscope.utils.typing import FilePath, Id, Seed

_UNCHECKED = "No random check had shown what these proposals gain."


class Review:
    """The queue of the workbench's desk: ask for suspects, and decide on them.

    It learns. Each decision on a document that a person read, also one loaded from a
    file, teaches a model of the true labels. That model ranks the rest, suggests their
    labels, and makes the `proposals` that finish the review.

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
        Seeds the audit, the random samples and `refit`.
    order : {"errors", "informative"}, default="errors"
        What `next` returns first: the likeliest errors, or the documents that teach
        the model most. Choose the second if you mean to apply its proposals.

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
        *,
        order: str = ERRORS,
    ) -> None:
        self.order = order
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
    def order(self) -> str:
        """The order of the queue: "errors" or "informative". It can be set."""
        return self._order

    @order.setter
    def order(self, order: str) -> None:
        check_option("order", order, ORDERS)
        self._order = order
        if "queue" in vars(self):
            self.queue.order = order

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
        return Queue(self.report.audit, self.decisions.store, self.order)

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
        Those that had no label are left out, and so are those of a random sample.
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
            The least confidence. That is the one in `Report.unlabelled` until readings
            revise it. Documents that fit no category, or were decided on, are left as
            they are.

        Returns
        -------
        tuple
            The ids of the documents that got a label.
        """
        if not 0 <= level <= 1:
            raise ValueError(f"level is a confidence from 0 to 1, not {level!r}.")
        rows = self.report.audit.unlabelled.rows
        is_sure = self.queue.awaiting_label(level)
        labels = compress(self.queue.first_labels.labels, is_sure)
        pairs = zip(rows[is_sure].tolist(), labels, strict=True)
        if outcomes := {row: (label,) for row, label in pairs}:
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
        store.note_draw(n, self._generator())
        rows = queue.rows[queue.listed(SPOT)].tolist()
        return frame_of(self._corpus, [queue.drawn(row) for row in rows])

    @property
    def estimate(self) -> Estimate | None:
        """How many wrong labels are left, by a `spot_check`.

        It is None before the first, and again once proposals are applied.
        """
        # With no draw, no audit is needed.
        return self.queue.estimate() if self.decisions.store.draws else None

    @property
    def proposals(self) -> pd.DataFrame:
        """The changes that the model proposes for unread documents, surest first.

        It has `id`, the `label`, the `proposed` one, and the model's `confidence` in
        that. Where documents may have several labels, those two hold tuples of all.
        Decided, unsure and test documents get no proposal.

        `check_proposals` fixes them. They are then renewed only when they are applied,
        or when ten others have been read and no check is under way or has shown a gain.
        """
        several = self.report.audit.evidence.margins.is_multi_label
        return self.queue.proposals.to_frame(self.queue.ledger, several=several)

    def check_proposals(self, n: int = CHECK_SIZE) -> pd.DataFrame:
        """Draw some `proposals` at random. Decide on each, and then read `gain`.

        The proposals and the draw are kept with the decisions. While a check is under
        way, this returns what is left of it, also to another reviewer. After a finished
        one it draws `n` more, or begins anew if ten other documents were read since.

        Parameters
        ----------
        n : int, default=40
            How many. Four times as many halve the interval.

        Returns
        -------
        DataFrame
            In the columns of `next`, as the kind "proposal", with no `score`. It is
            empty if the model proposes nothing.
        """
        n = check_integer("n", n, 1)
        queue = self.queue
        store = self.decisions.store
        check = store.check
        if check is None or check.is_outdated(store.ledger):
            if len((proposals := queue.new_proposals).rows):
                store.note_check(proposals, n, self._generator())
        elif (size := check.size_for(n, store.ledger)) != check.size:
            store.note_size(check, size)
        positions = queue.listed(CHECK) if queue.check else np.empty(0, dtype=int)
        rows = queue.rows[positions[queue.unread(positions)]].tolist()
        return frame_of(self._corpus, [*filter(None, map(queue.proposed, rows))])

    @property
    def gain(self) -> Gain | None:
        """What applying the `proposals` would gain; None until `check_proposals`."""
        # With no check, no audit is needed.
        return self.queue.gain if self.decisions.store.check else None

    def apply_proposals(self) -> tuple[Id, ...]:
        """Apply all the `proposals`, as one step that `undo` takes back.

        The step is stored as the model's, with what the check has shown. Unlike the
        desk, this does not insist on a check, so look at `gain` first.

        Returns
        -------
        tuple
            The ids of the documents that were changed.
        """
        if not len((proposals := self.queue.proposals).rows):
            return ()
        gain = self.gain
        shown = in_full(gain) if gain and gain.is_final else _UNCHECKED
        step = self.decisions.store.apply(proposals, shown)
        return self._corpus.ids_at(step.rows if step else [])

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
        labels as they now stand. Dropped ones are left out, and so are those that
        a proposal has changed unread. A category that was merged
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

    def _generator(self) -> np.random.Generator:
        # With the same seed, a later draw would depend on an earlier one.
        n_steps = len(self.decisions.store.ledger.steps)
        return np.random.default_rng([self._seed, n_steps])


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
