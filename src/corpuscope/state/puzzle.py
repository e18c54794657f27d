"""The classroom game: two puzzles drawn from a seed, and their marks."""

from typing import Any

import numpy as np
import traitlets

from corpuscope.category.classifier import fit_line
from corpuscope.category.lines import DIAGONAL, best_line
from corpuscope.category.scores import Scores
from corpuscope.corpus.corpus import Corpus
from corpuscope.state.category import CategoryState, Placed
from corpuscope.state.search import EVERYTHING, SearchState, Settings
from corpuscope.state.selection import Selection
from corpuscope.utils.matrices import members

_NATIVES, _STRANGERS, _LEAST = 60, 6, 30


class Puzzle(traitlets.HasTraits):
    """Round 1 places a line; round 2 hunts strangers. Each is marked once."""

    round = traitlets.Int(1)
    #: Test F1 of the player's line, of FAR's, and of the best line for the test set.
    line_marks: Any = traitlets.Any(None)
    hunt_marks: Any = traitlets.Any(None)

    def __init__(self, corpus: Corpus, seed: int) -> None:
        super().__init__()
        rng = np.random.default_rng(seed)
        rows = [members(corpus.indicator, c) for c in range(len(corpus.categories))]
        large = [
            c
            for c, own in enumerate(rows)
            if len(own) >= _LEAST and 0 < corpus._is_test[own].sum() < len(own)
        ]
        if len(large) < 2:
            raise ValueError(
                f"The game needs two categories of {_LEAST} documents or more, each "
                "with "
                "training and test documents. Give the corpus a split, or use the "
                "default."
            )
        first, home = rng.choice(large, 2, replace=False)
        self.plane = CategoryState(
            Selection(corpus), corpus.categories[first], None, seed
        )
        self.plane.show_part("train")
        self.plane.place(DIAGONAL)

        self.home = corpus.categories[home]
        abroad = np.setdiff1d(np.flatnonzero(self.plane.labelled), rows[home])
        natives, strangers = (
            rng.permutation(rows[home])[:_NATIVES],
            rng.permutation(abroad)[:_STRANGERS],
        )
        drawn = rng.permutation(np.append(natives, strangers))
        # Ids and labels would give the strangers away.
        hidden = corpus._rows(drawn)
        hidden.ids, hidden.labels = tuple(range(1, len(drawn) + 1)), ((),) * len(drawn)
        self._planted = np.isin(drawn, strangers)
        self.hunt = SearchState(
            Selection(hidden), Settings(EVERYTHING), seed, verdicts=False
        )

    def commit(self) -> None:
        """Mark the current round, and reveal its answer."""
        if (self.line_marks, self.hunt_marks)[self.round - 1] is not None:
            raise ValueError("This round is marked. Another seed gives another puzzle.")
        if self.round == 1:
            self._mark_line()
        else:
            self._mark_hunt()

    def _mark_line(self) -> None:
        state = self.plane
        result: Placed = state.result
        train, test = (result.at(state.rows(part)) for part in ("train", "test"))
        far, _ = fit_line(
            "far", result.space, *train, state._generator(result.category)
        )
        lines = {"yours": state.line, "far": far, "best": best_line(*test)}
        marks = {
            name: Scores._of(test[2], line.accepts(*test[:2])).f1
            for name, line in lines.items()
        }
        state.show_part("all")
        # The search over angles is fine but finite, so a player could edge past it.
        self.line_marks = marks | {"best": max(marks.values())}

    def _mark_hunt(self) -> None:
        selection = self.hunt.selection
        if not selection.ids:
            raise ValueError("Select your suspects first.")
        accused = np.isin(np.arange(len(self._planted)), selection._rows)
        ids_at = selection.corpus._ids_at
        selection.groups = {
            "wrongly accused": ids_at(np.flatnonzero(accused & ~self._planted))
        }
        selection.ids = ids_at(np.flatnonzero(self._planted))
        self.hunt_marks = Scores._of(self._planted, accused)
