"""The map: its layout, its colours, and a search that grows on it."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
import traitlets

from corpuscope.corpus.indexed import IndexedCorpus
from corpuscope.findings.maps import colour_schemes
from corpuscope.findings.maps.colour_schemes import Scheme
from corpuscope.findings.maps.layout import Layout
from corpuscope.findings.maps.regions import Regions, regions_of
from corpuscope.review.ledger import Standing
from corpuscope.review.step import BULK, PERSON, RELABEL, replaced
from corpuscope.search.forward import forward_search
from corpuscope.search.group_ends import group_ends
from corpuscope.search.results import Search
from corpuscope.state.overview_state import OverviewState
from corpuscope.state.searches import MOST_EXACT, nearest_step, step_after
from corpuscope.state.workspace import Derived, Workspace
from corpuscope.utils.checks import check_integer, check_option, quoted, sentence
from corpuscope.utils.matrices import norms
from corpuscope.utils.typing import Id, Ints

CATEGORY, REGION, NOVELTY = "category", "region", "novelty"
SUSPICION, DECISION = "suspicion", "decision"
_GROWTH = 0.03  # A batch's share of the subset, and so the precision of a peak.
_FRAME_GROWTH = 1.08  # The subset's factor from one frame of play to the next.


@dataclass(frozen=True, eq=False)
class Growth:
    """A search of the whole collection from some documents."""

    search: Search
    #: The steps at which a group ends, the clearest first.
    ends: list[int]
    #: Whether the page is to play it from its start.
    plays: bool


class MapState(Derived[Layout]):
    """The layout as far as it is refined, and what is shown on it."""

    is_slow = True

    #: One of `colours`. The workspace's column, if it has one, goes before it.
    colour = traitlets.Unicode()
    growth = traitlets.Instance(Growth, allow_none=True)
    step = traitlets.Int(0)
    #: Counts the selections that were made on the map or by its controls.
    picks = traitlets.Int(0)

    def __init__(
        self, workspace: Workspace, earlier: IndexedCorpus | None = None
    ) -> None:
        """With `earlier` documents, the corpus is placed on their map."""
        super().__init__(workspace)
        self._earlier = earlier
        #: The ways to colour the dots, besides the columns.
        self.colours = [CATEGORY, SUSPICION, DECISION, REGION]
        if earlier is not None:
            self.colours.insert(0, NOVELTY)
        is_blank = earlier is None and not workspace.categories()
        self.colour = REGION if is_blank else self.colours[0]
        self._regions: tuple[int, Regions] | None = None
        self._scheme: tuple[object, Scheme] | None = None

    def _selected(self, change: object) -> None:
        self.growth = None  # A search's subset would hide the selection.

    def compute(self) -> Layout:
        """Return the layout at its first picture."""
        return Layout(self.corpus, self.workspace.seed, self._earlier)

    def refine(self, seconds: float) -> None:
        """Work on the layout for a moment."""
        if self.result.refine(seconds):
            self.version += 1

    def coordinates(self) -> pd.DataFrame:
        """Finish the layout, and return it."""
        self.refresh()
        if not self.result.is_final:
            self.result.finish()
            self.version += 1
        points = self.result.points[: len(self.corpus)]
        return pd.DataFrame(points, self.corpus.id_index, ["x", "y"], copy=True)

    @property
    def regions(self) -> Regions:
        """The regions of the present picture."""
        if self._regions is None or self._regions[0] != self.version:
            self._regions = self.version, regions_of(self.result)
        return self._regions[1]

    @property
    def scheme(self) -> Scheme:
        """The dots' colours."""
        workspace = self.workspace
        shown = workspace.shown
        key = (
            self.version,
            self.colour,
            workspace.column,
            id(shown),
            workspace.ledger.revision,
        )
        if self._scheme is None or self._scheme[0] != key:
            self._scheme = key, self._scheme_of(self.colour, workspace.column)
        return self._scheme[1]

    def colour_by(self, colour: str) -> None:
        """Choose one of `colours`, in place of any column."""
        check_option("colour", colour, self.colours)
        if colour == SUSPICION:  # An audit may fail, which must change nothing.
            _ = self.workspace.review.report
        self.workspace.show_column(None)
        self.colour = colour

    def pick(self, rows: Ints, mode: str = "replace") -> None:
        """Select documents, end any search, and open the category that most are in."""
        self.growth = None
        self.selection.update_rows(rows, mode)
        if len(self.selection.rows):
            self._open_category(self.selection.rows)
            self.picks += 1

    def grow_from(self, ids: Iterable[Id], *, plays: bool) -> Growth:
        """Search the whole collection from some documents.

        Unless the page `plays` the search, it goes straight to the clearest end.
        """
        units = self.corpus.units
        rows = self.corpus.rows_of(self.selection.known(ids))
        if not (len(rows) < len(self.corpus) and norms(units[rows]).any()):
            raise ValueError(
                "Select some, but not all, documents to grow from. One must have words."
            )
        growth = _GROWTH if len(self.corpus) > MOST_EXACT else 0
        search = forward_search(units, rows, growth=growth)
        found = Growth(search, group_ends(search), plays)
        with self.hold_trait_notifications():
            self.growth = found
            self.step = found.ends[0] if found.ends and not plays else len(rows)
        return found

    @property
    def grown(self) -> Growth:
        """The search on the map, which must have been started."""
        if self.growth is None:
            raise ValueError("No search is on the map. Start one with grow_from.")
        return self.growth

    @property
    def subset(self) -> Ints:
        """The rows in the search's subset."""
        return self.grown.search.subset(self.step)

    def move(self, step: int) -> None:
        """Go to the search's step that is nearest to one."""
        self.step = nearest_step(
            self.grown.search.steps, check_integer("step", step, 1)
        )

    def advance(self, by: int) -> None:
        """Go some steps forward, or back if `by` is negative."""
        self.step = step_after(self.grown.search.steps, self.step, by)

    def play(self) -> bool:
        """Go one frame forward, and tell whether to go on.

        Play rests at the clearest end of a group, at later ones, and at the last step.
        """
        search, ends = self.grown.search, self.grown.ends
        rests = [m for m in ends if m >= ends[0]] + [int(search.steps[-1])]
        rest = min((m for m in rests if m > self.step), default=self.step)
        later = search.steps[search.steps > self.step * _FRAME_GROWTH]
        self.step = min([rest, *later[:1].tolist()])
        return self.step < rest

    def relabel(self, typed: str, *, is_new: bool) -> str:
        """Give the selected documents a label in one step, and say what that did.

        Of several labels, it replaces the one that colours the document.
        """
        store = self.workspace.store
        ledger = store.ledger
        label = store.spell(typed) if is_new else store.spell_known(typed)
        if is_new and ledger.size(label):
            raise ValueError(
                f"There is a category {quoted(label)} already. Choose a new name, or "
                "press Relabel."
            )
        rows = [row for row in self.selection.rows.tolist() if not ledger.dropped[row]]
        if not rows:
            raise ValueError("Select some documents that are not dropped.")
        # The reader shows one document, so nobody has read the rest of a selection.
        by = PERSON if self.selection.ids == (self.selection.focus,) else BULK
        if all(len(ledger.labels(row)) <= 1 for row in rows):
            step = store.take(RELABEL, rows, by=by, label=label)
        else:
            outcomes = {}
            for row in rows:
                labels = ledger.labels(row)
                old = colour_schemes.main_label(self.corpus, row, labels)
                outcomes[row] = replaced(labels, old, label)
            step = store.set(outcomes, by=by, label=label)
        self._open_category(np.array(rows))
        if self.colour != DECISION or self.workspace.column:
            self.colour_by(CATEGORY)
        return sentence(ledger.describe(step))

    def _open_category(self, rows: Ints) -> None:
        """Have the Category tab show the selection, unless it shows half already."""
        workspace = self.workspace
        if 2 * np.isin(rows, workspace.members(workspace.category)).sum() >= len(rows):
            return
        labels = Counter(
            own for row in rows.tolist() for own in workspace.shown.outcome(row) or ()
        )
        for category, _ in labels.most_common(1):
            workspace.turn_to(category)

    def _scheme_of(self, colour: str, column: str) -> Scheme:
        workspace = self.workspace
        layout = self.result
        if column:
            return colour_schemes.by_column(workspace.strata(column), layout)
        if colour == REGION:
            return colour_schemes.by_region(self.regions, layout)
        if colour == NOVELTY:
            return colour_schemes.by_novelty(layout)
        if colour == SUSPICION:
            scores = workspace.review.report.scores.to_numpy()
            return colour_schemes.by_suspicion(
                workspace.state(OverviewState).summary, scores
            )
        if colour == DECISION:
            ledger = workspace.ledger
            statuses = {
                "dropped": ledger.dropped,
                "unsure": np.isin(
                    ledger.standing, [Standing.UNSURE, Standing.CONFLICT]
                ),
                "relabelled": ledger.changed,
                "kept": ledger.standing == Standing.DECIDED,
            }
            return colour_schemes.by_status("undecided", statuses)
        return colour_schemes.by_category(
            self.corpus, workspace.shown.all_outcomes(), layout
        )
