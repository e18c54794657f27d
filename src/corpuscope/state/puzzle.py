"""The classroom game: two puzzles drawn from a seed, and their marks."""

import numpy as np
import traitlets

from corpuscope.category.classifier import fit_line
from corpuscope.category.lines import DIAGONAL, best_line
from corpuscope.category.scores import Scores, score
from corpuscope.corpus.corpus import as_corpus
from corpuscope.corpus.indexed import IndexedCorpus
from corpuscope.state.plane_state import PlaneState
from corpuscope.state.search_state import SearchState
from corpuscope.state.workspace import EVERYTHING, Workspace
from corpuscope.utils.matrices import members

# Few enough to read in a lesson, with a tenth as many strangers.
_NATIVES = 60
_STRANGERS = 6
_LEAST = 30  # A smaller category has no shape to see.


class Puzzle(traitlets.HasTraits):
    """Round 1 places a line; round 2 hunts strangers. Each is marked once."""

    round = traitlets.Int(1)
    #: Test F1 of the player's line, of FAR's, and of the best line for the test set.
    line_marks = traitlets.Dict()
    hunt_marks = traitlets.Instance(Scores, allow_none=True)

    def __init__(self, corpus: IndexedCorpus, seed: int) -> None:
        super().__init__()
        rng = np.random.default_rng(seed)
        rows = [members(corpus.indicator, c) for c in range(len(corpus.categories))]
        large = [
            c
            for c, own in enumerate(rows)
            if len(own) >= _LEAST and 0 < corpus.is_test[own].sum() < len(own)
        ]
        if len(large) < 2:
            raise ValueError(
                f"The game needs two categories of {_LEAST} documents or more, each "
                "with training and test documents. Give the corpus a split, or use the "
                "default."
            )
        first, home = rng.choice(large, 2, replace=False)
        self.plane = PlaneState(
            Workspace(as_corpus(corpus), corpus.categories[first], seed)
        )
        self.plane.refresh()
        self.plane.show_part("train")
        self.plane.place(DIAGONAL)

        self.home = corpus.categories[home]
        abroad = np.setdiff1d(np.flatnonzero(corpus.is_labelled), rows[home])
        natives = rng.permutation(rows[home])[:_NATIVES]
        strangers = rng.permutation(abroad)[:_STRANGERS]
        drawn = rng.permutation(np.append(natives, strangers))
        # Ids and labels would give the strangers away.
        hidden = corpus.cut(drawn)
        hidden.ids = tuple(range(1, len(drawn) + 1))
        hidden.labels = ((),) * len(drawn)
        self._planted = np.isin(drawn, strangers)
        self.hunt = SearchState(
            Workspace(as_corpus(hidden), EVERYTHING, seed), verdicts=False
        )
        self.hunt.refresh()
        # Both rounds report to one status line.
        self.plane.workspace.status = self.hunt.workspace.status

    def commit(self) -> None:
        """Mark the current round, and reveal its answer."""
        if self.line_marks if self.round == 1 else self.hunt_marks:
            raise ValueError("This round is marked. Another seed gives another puzzle.")
        if self.round == 1:
            self._mark_line()
        else:
            self._mark_hunt()

    def _mark_line(self) -> None:
        result = self.plane.placement
        train = result.at(result.rows("train"))
        test = result.at(result.rows("test"))
        far, _ = fit_line("far", result.space, *train, result.generator())
        lines = {"yours": self.plane.line, "far": far, "best": best_line(*test)}
        marks = {name: result.score(line, "test").f1 for name, line in lines.items()}
        self.plane.show_part("all")
        # The search over angles is fine but finite, so a player could edge past it.
        self.line_marks = marks | {"best": max(marks.values())}

    def _mark_hunt(self) -> None:
        selection = self.hunt.selection
        if not selection.ids:
            raise ValueError("Select your suspects first.")
        accused = np.isin(np.arange(len(self._planted)), selection.rows)
        ids_at = self.hunt.corpus.ids_at
        selection.groups = {
            "wrongly accused": ids_at(np.flatnonzero(accused & ~self._planted))
        }
        selection.ids = ids_at(np.flatnonzero(self._planted))
        self.hunt_marks = score(self._planted, accused)
