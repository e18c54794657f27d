"""The list of categories."""

from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from corpuscope.review.queue import UNDECIDED
from corpuscope.review.review import Review
from corpuscope.state.category import CategoryState
from corpuscope.state.placement import scored_part
from corpuscope.state.status import Status
from corpuscope.utils.progress import track
from corpuscope.utils.typing import Ints
from corpuscope.views.channel import Scene
from corpuscope.views.table import TableView

# A page's F1 takes a plane for each row, and so some seconds at this many documents.
_MOST_SCORED = 50_000


class CategoriesView(TableView):
    """Every category with its size. F1 is computed only for the page in view."""

    _sort = ("size", True)
    _page_size = 15

    def __init__(
        self,
        plane: CategoryState,
        review: Review,
        status: Status,
        open_category: Callable[[str], None],
    ) -> None:
        self._plane = plane
        self._workspace = plane.workspace
        self._review = review
        self._open = open_category
        super().__init__("categories", status, workspace=self._workspace)
        # The open plane need not be computed for this list, so it is not followed.
        self._put_off(plane, "result line")
        self._put_off(self._workspace, "category")

    def _keys(self) -> Ints:
        wanted = self._query.strip().casefold()
        return np.flatnonzero([wanted in name.casefold() for name in self._names])

    def _describe(self) -> Scene:
        self._names = self._workspace.categories()
        columns = {"category": "main", "size": "short"}
        notes = ["Click a category to look inside it."]
        if not self._plane.obstacle:
            columns[f"{scored_part(self._workspace.corpus)} F1"] = "short"
            if not self._scores_are_cheap():
                notes.append("Its F1 appears once it has been opened.")
        columns |= {"to review": "short", "health": "short"}
        notes.append("Health, from 0 to 1, is as the audit found it.")
        guide = "No category has that in its name."
        return self._listing(
            columns,
            title="",
            hint="Find a category",
            guide=guide if self._names else "The documents have no labels.",
            note=" ".join(notes),
        )

    def _scores_are_cheap(self) -> bool:
        is_small = len(self._workspace.corpus) <= _MOST_SCORED
        return is_small and self._plane.space != "evidence"

    def _values(self, column: str, keys: Ints) -> Any:
        names = [self._names[key] for key in keys]
        if column == "size":
            return [self._workspace.shown.size(name) for name in names]
        if column == "health":
            return self._health().reindex(names).tolist()
        if column == "to review":
            queue = self._review.queue
            waiting = queue.listed(UNDECIDED).tolist()
            found = Counter(queue.audited(position).label for position in waiting)
            return [found[name] for name in names]
        if column.endswith("F1"):
            compute = len(keys) <= self._page_size and self._scores_are_cheap()
            scored = track(names, "Scoring the categories", len(names))
            return [self._plane.f1_of(name, compute=compute) for name in scored]
        return names

    def _health(self) -> pd.Series:
        """Return the audit's figures by today's names. Merged categories have none."""
        health = self._review.report.categories.health
        health = health.rename(self._workspace.shown.heir)
        return health[~health.index.duplicated(keep=False)]

    def _classes_of(self, key: int) -> dict[str, object]:
        return {"cs-open": self._names[key] == self._workspace.category}

    def _on_open(self, key: int, **_: object) -> None:
        self._open(self._names[key])
