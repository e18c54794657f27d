"""`Review`: the queue and its results, for use without widgets."""

from collections.abc import Sequence
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd

from corpuscope.corpus.corpus import Corpus, as_corpus, indexed
from corpuscope.corpus.strata import strata_of
from corpuscope.files.writing import write_bytes
from corpuscope.findings.agreement import Agreement
from corpuscope.findings.consensus import with_consensus
from corpuscope.findings.error_rates import by_value
from corpuscope.findings.finding import SPOT, frame_of
from corpuscope.findings.kept_results import kept_audit
from corpuscope.findings.report import Report, frame_of_leaks
from corpuscope.findings.report_page import is_page
from corpuscope.findings.summary import MergePreview
from corpuscope.review.benefit import REFIT_SIZE, Refitter
from corpuscope.review.check import CHECK_SIZE, Gain, in_full
from corpuscope.review.decisions import Decisions
from corpuscope.review.export import report_page
from corpuscope.review.queue import CHECK, REFIT, Options, Queue, drawn, first_of_each
from corpuscope.review.ranking import ERRORS, ORDERS
from corpuscope.review.sample import Estimate
from corpuscope.review.step import BULK, DROP, MODEL
from corpuscope.utils.checks import check_integer, check_option, quoted
from corpuscope.utils.progress import busy
from corpuscope.utils.sampling import draw_seed
from corpuscope.utils.typing import FilePath, Id, Seed

_UNCHECKED = "No random check had shown what these proposals gain."
_TWIN = "Dropped unread, as the twin of a test document."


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
        An audit of this corpus. Otherwise one is run when it is first needed, and is
        kept beside the decisions' file for the next time.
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
    split : {"train", "test"}, optional
        Keep the queue, the spot check, `accept` and `by` to one split. With "train",
        what is read among the test documents teaches the model nothing.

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
        split: str | None = None,
    ) -> None:
        self._corpus = indexed(corpus)
        self._options = Options()
        self.order = order
        self.split = split
        if not isinstance(report, Report | None):
            raise TypeError(f"report must come from audit, unlike {report!r:.60}.")
        if report is not None and report.audit.corpus.ids != corpus.ids:
            raise ValueError("The report is of other documents. Audit this corpus.")
        self._report = report
        self._seed = draw_seed(random_state)
        if report is not None and report.audit.corpus.consensus is not None:
            corpus = as_corpus(report.audit.corpus)  # It may rest on a user's model.
        self.decisions = _decisions_on(corpus, decisions, reviewer)
        self._corpus = self.decisions.store.corpus
        self.refitter = Refitter(self.decisions.store, self._seed)
        if report is None or report.audit.reference is None:
            self.decisions.queue = lambda: self.queue
        else:
            self.decisions.store.ledger.offered = report.audit.corpus.name_of

    def __repr__(self) -> str:
        n_decided = len(self.decisions.store.ledger.outcomes)
        return f"<Review: {n_decided:,} of {len(self._corpus):,} documents decided>"

    @property
    def order(self) -> str:
        """The order of the queue: "errors" or "informative". It can be set."""
        return self._options.order

    @order.setter
    def order(self, order: str) -> None:
        check_option("order", order, ORDERS)
        self._options.order = order

    @property
    def split(self) -> str | None:
        """The split that the queue keeps to, or None for all. It can be set."""
        return self._options.split

    @split.setter
    def split(self, split: str | None) -> None:
        self._corpus.in_split(split)  # It refuses one that has no documents.
        self._options.split = split

    @property
    def is_audited(self) -> bool:
        """Whether the audit has been run or given."""
        return self._report is not None

    @property
    def report(self) -> Report:
        """The audit behind the queue. It is of the labels before any decision."""
        if self._report is None:
            self._report = kept_audit(self._corpus, self._seed, self.decisions.path)
        return self._report

    @cached_property
    def queue(self) -> Queue:
        """The suspects by position."""
        return Queue(self.report.audit, self.decisions.store, self._options)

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
        order = queue.within_split(queue.ranking.order)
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

    @property
    def consensus(self) -> pd.DataFrame:
        """`Report.consensus` as the settlements improve it, without dropped texts.

        A text that a person has settled has a confidence of one. The others have the
        labels that `apply_proposals` would leave.
        """
        queue = self.queue
        consensus = queue.consensus
        proposals = queue.proposals
        proposed = dict(zip(proposals.rows.tolist(), proposals.outcomes, strict=True))
        corpus = queue.ledger.relabelled().relabelled(proposed)
        return consensus.to_frame(corpus.labels, corpus.id_index)[~queue.ledger.dropped]

    @property
    def annotators(self) -> pd.DataFrame:
        """`Report.annotators`, as the settlements improve it."""
        return self.queue.voting.annotators.copy()

    @property
    def agreement(self) -> Agreement:
        """`Report.agreement`, with the categories as merges and splits leave them."""
        return self.queue.voting.agreement

    def preview_merge(self, first: str, second: str) -> MergePreview:
        """Say what merging two categories would buy, without merging them.

        The figures are the audit's, on held-out documents, so no model is trained.

        Parameters
        ----------
        first, second : str
            Two categories, as they are named now.

        Returns
        -------
        MergePreview
        """
        names = map(self.decisions.store.spell_in_use, (first, second))
        return self.queue.summary.preview_merge(*names)

    @property
    def leaks(self) -> pd.DataFrame:
        """`Report.leaks`, without the pairs of which one document is dropped."""
        return frame_of_leaks(self._corpus, self.queue.leaks)

    def drop_leaks(self) -> tuple[Id, ...]:
        """Drop the training documents of `leaks`, as one step that `undo` takes back.

        Returns
        -------
        tuple
            The ids of the documents that were dropped.
        """
        if len(rows := np.unique(self.queue.leaks.others)):
            self.decisions.store.take(DROP, rows.tolist(), by=BULK, note=_TWIN)
        return self._corpus.ids_at(rows)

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
        return by_value(self.queue.by(strata, self.split), strata)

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
        store.note_draw(n, self.split, self._generator())
        rows = queue.rows[queue.listed(SPOT)].tolist()
        return frame_of(self._corpus, [drawn(store.ledger, row, SPOT) for row in rows])

    @property
    def estimate(self) -> Estimate | None:
        """How many wrong labels are left, by a `spot_check`.

        It is None before the first, and again once proposals are applied.
        """
        # With no draw, no audit is needed.
        draws = self.decisions.store.bookkeeping.draws(self.split)
        return self.queue.estimate() if draws else None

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
        check = store.bookkeeping.check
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
        return self.queue.gain if self.decisions.store.bookkeeping.check else None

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
    def write_report(
        self, path: FilePath, *, by: str | Sequence[str] | None = None
    ) -> None:
        """Write the page of `Report.write`, with what the review changed and bought.

        Parameters
        ----------
        path : path-like
            It ends in .html.
        by : str or sequence of str, optional
            As in `Report.write`.
        """
        if not is_page(path):
            raise ValueError(
                f"The page's name ends in .html, unlike {path}. For a table of the "
                "findings, use report.write."
            )
        sources = self._corpus.origin.digests
        write_bytes(self.page(by), path, sources=sources, overwrite=False)

    def page(self, by: str | Sequence[str] | None = None) -> bytes:
        """Return the content of `write_report`."""
        return report_page(
            self.queue, self.report.features, self.refitter.renewed(), by
        )

    def refit(self, estimator: Any = None) -> pd.DataFrame:
        """Train before and after the decisions, and compare on true test labels.

        Test labels are as often wrong as training labels, so only reading settles
        which model is better. Until you have read a `check_refit`, the interval allows
        for any answer on the unread documents that the two disagree on.

        The test documents are the corpus's own, or else a seeded quarter of it. Merges,
        renames and dropped twins of test documents apply to both models.

        Parameters
        ----------
        estimator : scikit-learn classifier or pipeline, optional
            Copies of it are fitted on the texts, or on `Corpus.vectors` if it takes no
            texts. With several labels a document, one copy serves each category. By
            default, a linear SVM on what the audit reads.

        Returns
        -------
        DataFrame
            F1 `before` and `after`, and the `low` and `high` end of a 95% interval for
            the gain: by category, and then "macro" and "micro". With one label a
            document, the last is accuracy. With several, the categories are the twenty
            largest and the changed ones. If there are leaks, the row "dropping twins"
            has the second model's micro F1 with the training twins and without.
            ``attrs["verdict"]`` says it all in words.
        """
        return self.refitter.run(estimator).to_frame()

    def check_refit(self, n: int = REFIT_SIZE, estimator: Any = None) -> pd.DataFrame:
        """Draw test documents on which the two models of `refit` disagree.

        Give each its right label, and call `refit` with the same estimator. The draw is
        kept with the decisions. While it is under way, this returns what is left of it.
        After a finished one it draws `n` more.

        Parameters
        ----------
        n : int, default=50
            How many at most. Once all are read, the gain in accuracy is exact.
        estimator : scikit-learn classifier or pipeline, optional
            As in `refit`.

        Returns
        -------
        DataFrame
            In random order and in the columns of `next`, as the kind "disputed test
            document". Nothing in it says what either model answered.
        """
        n = check_integer("n", n, 1)
        rows = self.refitter.draw(n, estimator).tolist()
        findings = [drawn(self.decisions.store.ledger, row, REFIT) for row in rows]
        return frame_of(self._corpus, findings)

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
    ours = with_consensus(indexed(corpus))
    if (theirs.ids, theirs.labels) != (ours.ids, ours.labels):
        raise ValueError("The decisions are about another corpus. Give their file.")
    if reviewer not in (None, given.reviewer):
        raise ValueError(
            f"These decisions are made by {quoted(given.reviewer)}, not "
            f"{quoted(reviewer)}. Give their file, to add to it under another name."
        )
    return given
