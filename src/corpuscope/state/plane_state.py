"""One category's plane, with the line being dragged."""

from typing import Any

import numpy as np
import pandas as pd
import traitlets
from scipy import sparse

from corpuscope.category.angular import AngularSearch
from corpuscope.category.classifier import fit_line
from corpuscope.category.lines import DIAGONAL, Line, as_line
from corpuscope.category.planes import SPACES, default_space
from corpuscope.category.scores import Scores
from corpuscope.state.placement import (
    PARTS,
    Placement,
    Placer,
    obstacle_between,
    obstacle_in,
    rows_in,
)
from corpuscope.state.workspace import EVERYTHING, PerCategory, Workspace
from corpuscope.utils.checks import check_option
from corpuscope.utils.typing import Ints, Matrix

#: For each count: whether its documents are in the category, and are accepted.
COUNTS = {
    "tp": (True, True),
    "fp": (False, True),
    "fn": (True, False),
    "tn": (False, False),
}


class PlaneState(PerCategory[Placement | None]):
    """The plane of the open category, on the labels that are shown."""

    #: None until it is first needed, and while there is an `obstacle`.
    result = traitlets.Instance(Placement, allow_none=True)
    #: The other category of a pair; nothing while the plane is against the rest.
    against = traitlets.Unicode("")
    line = traitlets.Instance(Line, args=DIAGONAL)
    part = traitlets.Unicode("all")
    #: The history of the last AR or FAR, and the fold of it that is drawn.
    history = traitlets.Instance(AngularSearch, allow_none=True)
    fold = traitlets.Int(None, allow_none=True)
    region = traitlets.Bool(False)
    heat_map = traitlets.Bool(False)
    unlabelled = traitlets.Bool(True)

    def __init__(self, workspace: Workspace, space: str | None = None) -> None:
        super().__init__(workspace)
        self.space = space or default_space(self.corpus.counted)
        check_option("space", self.space, SPACES)
        #: The lines that the user placed, by space, category and `against`.
        self.lines: dict[tuple[str, str, str], Line] = {}
        self._placer: Placer | None = None
        #: The categories of a pair. It is kept while either is open, even if merged.
        self._pair: tuple[str, ...] = ()
        workspace.observe(self._follow_pair, ["category", "revision"])

    @property
    def obstacle(self) -> str:
        """Why there can be no plane; nothing if there can."""
        return obstacle_in(self.workspace.shown.relabelled())

    @property
    def placement(self) -> Placement:
        """The result. Without one, it raises a ValueError that says why."""
        if self.result is None:
            raise ValueError(self.obstacle)
        return self.result

    @property
    def outdated(self) -> bool:
        """Whether the labels or the open category have changed."""
        if self.result is None:
            return not self.obstacle
        return not self._holds(self._plotted(self.workspace.category), self.space)

    def prepare(self, category: str, space: str | None = None) -> Placement | None:
        """Compute a plane without showing it."""
        if self.obstacle:
            return None
        category = self._plotted(category)
        space = space or self.space
        if self._holds(category, space):
            return self.result
        return self._placer_for(space).place(category, self._rival_of(category))

    def commit(self, result: Placement | None, *, asked: bool) -> None:
        """Show a prepared plane, with the line that the user last gave it."""
        if result is self.result:
            return
        with self.hold_trait_notifications():
            self.result = result
            self.history = None
            self.fold = None
            if result is not None:
                self.space = result.space
                self.line = self.lines.get(_key_of(result), result.best)

    def show_pair(self, category: str, against: object) -> None:
        """Open a category against another, or against the rest if none is named."""
        workspace = self.workspace
        category = self._plotted(workspace.named(category))
        other = "" if against in (None, "", EVERYTHING) else workspace.named(against)
        corpus = workspace.shown.relabelled()
        if other and (
            why := self.obstacle or obstacle_between(corpus, category, other)
        ):
            raise ValueError(why)
        self._pair = (category, other) if other else ()
        with workspace.hold_trait_notifications():
            workspace.category = category
            workspace.revision += 1

    def can_show(self, category: str, against: str) -> bool:
        """Tell whether the decisions have left what a plane needs."""
        shown = self.workspace.shown
        if not against:
            return bool(shown.size(category))
        are_there = shown.size(category) and shown.size(against)
        return bool(are_there) and not obstacle_between(
            shown.relabelled(), category, against
        )

    def show_space(self, space: str) -> None:
        """Open the same category in another space."""
        check_option("space", space, SPACES)
        self.commit(self.prepare(self.placement.category, space), asked=True)

    def place(self, line: Any) -> None:
        """Move the line. It stays there, whatever is decided later."""
        line = as_line(line)
        self.lines[_key_of(self.placement)] = line
        self.line = line

    def fit(self, method: str) -> None:
        """Fit the line to the training documents."""
        result = self.placement
        x, y, positive = result.at(result.rows("train"))
        line, history = fit_line(method, self.space, x, y, positive, result.generator())
        with self.hold_trait_notifications():
            self.history = history
            self.fold = None
            self.place(line)

    def show_part(self, part: str) -> None:
        """Show all labelled documents, or one side of the split."""
        check_option("part", part, PARTS)
        self.part = part

    def show_fold(self, fold: int | None) -> None:
        """Draw the lines that one fold of the last AR or FAR tried."""
        n_folds = 0 if self.history is None else len(self.history.folds)
        if fold is not None and fold not in range(1, n_folds + 1):
            raise ValueError(
                'Folds count from 1, and exist after fit("ar") or fit("far").'
            )
        self.fold = None if fold is None else int(fold)

    def rows(self, part: str | None = None) -> Ints:
        """Return the labelled rows of a part; by default, those shown."""
        return self.placement.rows(part or self.part)

    def unlabelled_rows(self) -> Ints:
        """Return the unlabelled documents that are shown. A pair's plane has none."""
        result = self.placement
        is_new = ~result.corpus.is_labelled & ~self.workspace.shown.dropped
        is_wanted = self.unlabelled and not result.against
        return rows_in(result.corpus, self.part, is_new & is_wanted)

    def dots(self) -> Ints:
        """Return all that is drawn: `rows`, and then `unlabelled_rows`."""
        return np.append(self.rows(), self.unlabelled_rows())

    def points(self) -> pd.DataFrame:
        """Return the labelled documents that are shown."""
        rows = self.rows()
        x, y, positive = self.placement.at(rows)
        split = np.where(self.corpus.is_test[rows], "test", "train")
        columns = {"x": x, "y": y, "positive": positive, "split": split}
        return pd.DataFrame(columns, self.corpus.id_index[rows])

    def scores(self, part: str | None = None) -> Scores:
        """Score the line on a part; by default, on the documents shown."""
        return self.placement.score(self.line, part or self.part)

    def select_count(self, name: str, part: str | None, mode: str = "replace") -> None:
        """Select the documents behind one of the four counts."""
        check_option("count", name, COUNTS)
        check_option("part", part or self.part, PARTS)
        rows = self.rows(part)
        x, y, positive = self.placement.at(rows)
        is_positive, is_accepted = COUNTS[name]
        wanted = (positive == is_positive) & (self.line.accepts(x, y) == is_accepted)
        self.selection.update_rows(rows[wanted], mode)

    def pulls(self, row: int) -> Matrix:
        """Return each term's part in a document's distance from the line."""
        for_x, for_y, _, _ = self.placement.plane.parts(self.corpus.matrix[[row]])
        slope = self.line.slope
        if np.isinf(slope):
            return sparse.csr_matrix(np.sign(slope) * for_x)
        return sparse.csr_matrix(slope * for_x - for_y)

    def _plotted(self, category: str) -> str:
        """Return the category to draw. While all documents are open, the last stays."""
        if category != EVERYTHING:
            return category
        if self.result is not None and self.workspace.shown.size(self.result.category):
            return self.result.category
        return self.workspace.largest()

    def _holds(self, category: str, space: str) -> bool:
        result = self.result
        return (
            result is not None
            and result.corpus is self.workspace.shown.relabelled()
            and (result.category, result.space) == (category, space)
            and result.against == self._rival_of(category)
        )

    def _rival_of(self, category: str) -> str:
        """Return the pair's other category, if the decisions have left one."""
        sides = [self.workspace.successor(name) for name in self._pair]
        if category not in sides:
            return ""
        sides.remove(category)
        return sides[0] if self.can_show(category, sides[0]) else ""

    def _follow_pair(self, change: object) -> None:
        category = self.workspace.category
        if category not in map(self.workspace.successor, self._pair):
            self._pair = ()
        self.against = self._rival_of(category)

    def _placer_for(self, space: str) -> Placer:
        corpus = self.workspace.shown.relabelled()
        placer = self._placer
        if placer is None or placer.corpus is not corpus or placer.space != space:
            placer = self._placer = Placer(corpus, space, self.workspace.seed)
        return placer


def _key_of(result: Placement) -> tuple[str, str, str]:
    return result.space, result.category, result.against
