"""Both papers and the audit, on one selection."""

from dataclasses import replace
from typing import Any

import pandas as pd

from corpuscope.corpus.corpus import Corpus
from corpuscope.explorers.base import Live
from corpuscope.explorers.category import Separating
from corpuscope.explorers.search import Searching
from corpuscope.review.decisions import Decisions
from corpuscope.review.report import Report
from corpuscope.state.category import CategoryState
from corpuscope.state.review import ReviewState
from corpuscope.state.search import EVERYTHING, SearchState, Settings, largest_category
from corpuscope.state.selection import Selection
from corpuscope.utils.progress import busy
from corpuscope.utils.typing import FilePath, Seed
from corpuscope.views.categories import CategoriesView
from corpuscope.views.controls.groups import GroupControls
from corpuscope.views.controls.review import ReviewControls
from corpuscope.views.controls.status import StatusBar
from corpuscope.views.documents import DocumentsView
from corpuscope.views.preload import preloading
from corpuscope.views.queue import QueueView
from corpuscope.views.reader import ReaderView


class Workbench(Searching, Separating):
    """What `explore` returns: it has the attributes of both explorers, and these.

    The plots always show the original labels. To see corrected ones, explore
    `corrected()`.

    Attributes
    ----------
    decisions : Decisions
        What was kept, relabelled or dropped. Its methods work like the buttons.
    """

    category = Live(
        lambda self: self._search.result.settings.category,
        lambda self, name: self._open(name),
    )

    @busy("Opening the workbench")
    @preloading()
    def __init__(
        self,
        corpus: Corpus,
        category: str | None = None,
        *,
        decisions: FilePath | None = None,
        report: Report | None = None,
        selection: Selection | None = None,
        random_state: Seed = 0,
    ) -> None:
        self._begin(corpus, selection, random_state)
        selection, seed = self._selection, self._seed
        self.decisions = Decisions(corpus, decisions)
        self._review = ReviewState(selection, self.decisions, report, seed, self._open)
        settings = Settings(largest_category(corpus) if category is None else category)
        self._search = search = SearchState(selection, settings, seed, lenient=True)
        self._plane = plane = None
        if len(corpus.categories) > 1 and corpus.indicator[~corpus._is_test].nnz:
            name = (
                largest_category(corpus)
                if self.category == EVERYTHING
                else self.category
            )
            self._plane = plane = CategoryState(selection, name, None, seed)

        self._show(self._layout(), search, *([plane] if plane else []))

    def _layout(self) -> list[Any]:
        selection, status = self._selection, self._status
        search, plane, review = self._search, self._plane, self._review
        hint = (
            "Select in any plot or list, and the others follow. Shift adds, Alt "
            "subtracts, the wheel zooms."
        )
        self._add(
            StatusBar(
                status, hint + ("" if plane else " A plane needs two categories.")
            ),
            CategoriesView(search, plane, status, self._open),
            GroupControls(selection, status),
            DocumentsView(selection, status, search, plane, review),
            QueueView(review, status),
            ReaderView(selection, status, search, plane, review),
            ReviewControls(review, search, plane, status),
            # The workbench is tall, and an error must be in sight from either end.
            StatusBar(status, "", name="footer"),
        )
        views, box = self.views, self._box
        halves = [
            self._search_panels(False),
            *([self._plane_panels(False, "lead")] if plane else []),
        ]
        plots = box(
            [box(half, "stack") for half in halves], "wide" if plane else "stack"
        )
        lists = box([views["documents"], views["queue"]], "stack", "lists")
        return [
            views["status"],
            box([views["categories"], plots], "sidebar"),
            views["groups"],
            box([lists, views["reader"]], "pair", "desk"),
            views["review"],
            views["footer"],
        ]

    @property
    def report(self) -> Report:
        """The audit behind the queue. It is run the first time that it is needed."""
        with self._working():
            return self._review.audited()

    def corrected(self) -> Corpus:
        """Return a new corpus with the decisions applied. Its `write` saves it."""
        return self.decisions.corrected()

    def refit(self) -> pd.DataFrame:
        """Train in the current space before and after the decisions, and test both.

        Both are scored on the test documents that no decision touches. A corpus with
        no split lends a seeded quarter of its documents.

        Returns
        -------
        DataFrame
            F1 `before` and `after` for the twenty largest categories and those that a
            decision changed, then "macro" and "micro".
        """
        with self._working():
            self._review.refit(self._state.result.space)
        return self._review.effect.copy()

    @busy("Writing the notebook")
    def to_notebook(self, path: FilePath) -> None:
        """Write a notebook that opens this workbench again, as it stands.

        It holds the source, settings, seed, selections, lines and decisions. A corpus
        that came from no file or data set is written into the notebook.
        """
        from corpuscope.explorers.export import write_notebook  # Slow to import.

        write_notebook(path, self._search, self._plane, self._review)

    def _open(self, category: str) -> None:
        """Compute the search and the plane, and show them only if both succeed."""
        search, plane = self._search, self._plane
        if category == self.category:
            return
        searched = search.prepare(replace(search.result.settings, category=category))
        if plane is not None and category != EVERYTHING:
            plane.commit(plane.prepare(category, plane.result.space))
        search.commit(searched)


def explore(
    corpus: Corpus,
    category: str | None = None,
    *,
    decisions: FilePath | None = None,
    report: Report | None = None,
    selection: Selection | None = None,
    random_state: Seed = 0,
) -> Workbench:
    """Open the workbench: searches, plane, suspects, documents and reader, all linked.

    Parameters
    ----------
    corpus : Corpus
        It is never changed.
    category : str, optional
        The one to open first; by default the largest. Others are computed when opened.
    decisions : path-like, optional
        A file that keeps each decision as it is made, and is loaded if it exists.
    report : Report, optional
        An audit of this corpus, to fill the queue. Otherwise a button runs one.
    selection : Selection, optional
        One to share with other explorers.
    random_state : int or None, default=0
        Seeds the starts, the folds and the audit.

    Returns
    -------
    Workbench
    """
    return Workbench(
        corpus,
        category,
        decisions=decisions,
        report=report,
        selection=selection,
        random_state=random_state,
    )
