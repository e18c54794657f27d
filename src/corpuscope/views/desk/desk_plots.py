"""The two small plots beside the desk: the suspect's place, and the progress."""

from typing import Any

import numpy as np

from corpuscope.category.planes import default_space
from corpuscope.figures.legends import Key
from corpuscope.figures.marks import Band, Cloud, Mark, Polyline
from corpuscope.figures.palette import GROUP_COLOURS, PALETTE
from corpuscope.figures.plane_plots import DIAGONAL_MARK, ring_mark
from corpuscope.review.queue import SAMPLES
from corpuscope.review.sample import described, draw_in_force, read_part
from corpuscope.state.desk_state import DeskState
from corpuscope.state.suspect import Place
from corpuscope.state.workspace import Workspace
from corpuscope.utils.typing import Ints
from corpuscope.views.core.channel import Scene
from corpuscope.views.core.plot import Plot, padded

_COLOURS = (PALETTE["category"], GROUP_COLOURS[0])
_ROOM = 0.08  # Of the range, so that the ring is whole.
# Labels are in the legend, since an axis has no room for a long one.
_TITLES = {
    "energy": ("Energy in the blue label", "In the amber"),
    "evidence": ("Evidence for the blue label", "For the amber"),
}

_MOST_POINTS = 400  # More than the plot has pixels.
# The axes grow by doubling from here, so that they seldom change under a reviewer.
_SHORTEST_AXIS = 20
_LATELY = 40  # Documents. The errors among fewer would be mostly chance.
_PAYING = 4  # With fewer errors among those, each takes over ten readings to find.
_LEFT_COLOUR = PALETTE["category"]


class PlaceView(Plot):
    """A sample of the suspect's label against a sample of its nearest rival."""

    name = "place"
    _tools = ()

    def __init__(self, workspace: Workspace) -> None:
        self._desk = workspace.state(DeskState)
        self._place: Place | None = None
        self._sides: list[str] = []
        super().__init__(workspace)
        self._follow_lazily(self._desk, "cursor listing")

    def _sources(self) -> tuple[object, ...]:
        suspect = self._desk.suspect
        sizes = suspect and [suspect.ledger.size(label) for label in suspect.sides()]
        return self._desk.cursor, self._desk.listing in SAMPLES, sizes

    def _describe(self) -> Scene:
        self._place = None
        if (suspect := self._desk.suspect) is None:
            return {"guide": "No suspect is open."}
        if self._desk.listing in SAMPLES:
            return {"guide": "Hidden in a random sample, where it would sway you."}
        self._sides = suspect.sides()
        workspace = self._workspace
        self._place = found = suspect.place(workspace.seed)
        if found is None:
            return {"guide": "There are no two labels to place it between."}
        layers = (~found.first).astype(np.uint8)
        selected = np.zeros_like(found.first)
        cloud = Cloud(found.x, found.y, layers, _COLOURS, selected, largest=2.2)
        x, y = np.array(found.suspect)[:, None]
        limits = padded(np.concatenate([found.x, found.y, found.suspect]), _ROOM)
        return {
            "extent": limits + limits,
            "titles": _TITLES[default_space(workspace.corpus.counted)],
            "marks": [cloud, DIAGONAL_MARK, ring_mark(x, y, radius=7)],
        }

    def _emphasise(self) -> Scene:
        title = {"title": "Its place in the plane"}
        if self._place is None:
            return title
        keys = [Key(*side, "●") for side in zip(self._sides, _COLOURS, strict=True)]
        return title | {"legend": [*keys, Key("the suspect", PALETTE["selected"], "○")]}

    def _on_hover(self, point: int) -> str:
        suspect = self._desk.suspect
        if suspect is None or self._place is None or point >= len(self._place.rows):
            return ""
        corpus = suspect.compared.corpus
        row = self._place.rows[point]
        return f"{corpus.ids[row]}: {corpus.heading(row)}"


class ProgressView(Plot):
    """The errors found, under a dashed line at which none would be left."""

    name = "progress"
    _tools = ()

    def __init__(self, workspace: Workspace) -> None:
        self._desk = workspace.state(DeskState)
        #: The number of errors after each document, from none on.
        self._found = np.zeros(1, dtype=int)
        super().__init__(workspace)
        self._follow_lazily(self._desk, "version")

    def _sources(self) -> tuple[Any, ...]:
        queue = self._desk.queue
        return queue.ledger.revision, len(queue.draws), queue.order, queue.split

    def _describe(self) -> Scene:
        queue = self._desk.queue
        self._found = np.append(0, queue.errors_found())
        n_read = len(self._found) - 1
        read = np.unique(np.linspace(0, n_read, _MOST_POINTS).round().astype(int))
        top = found = self._found[-1]
        across = np.array([0, _room_for(n_read)])
        marks: list[Mark] = []
        left = queue.guess
        if (estimate := queue.estimate()) and estimate.read:
            left = estimate.remaining
            low, high = np.full((2, 2), [[estimate.low], [estimate.high]]) + found
            marks.append(Band(across, low, high, colour=_LEFT_COLOUR, opacity=0.2))
            top = high[0]
        if left is not None:
            level = np.full(2, found + left)
            marks.append(Polyline(across, level, colour=_LEFT_COLOUR, dashes="dashed"))
            top = max(top, level[0])
        colour = PALETTE["selected"]
        return {
            "extent": [*across, 0, _room_for(top)],
            "titles": ("Suspects read", "Wrong"),
            "hasWholeX": True,
            "marks": [
                *marks,
                Polyline(read, self._found[read], colour=colour, width=2),
            ],
        }

    def _emphasise(self) -> Scene:
        return {"title": "When can I stop?", "caption": self._caption()}

    def _caption(self) -> str:
        found = self._found
        queue = self._desk.queue
        store = self._workspace.store
        has_stopped = len(found) > _LATELY and _lately(found) < _PAYING
        verdict = "Reading has stopped paying: try Finish. " if has_stopped else ""
        if (estimate := queue.estimate()) is None:
            return (
                f"{verdict}{_progress_in_words(found)} {_guess_in_words(queue.guess)}"
            )
        latest = queue.draws[-1]
        verdict += described(estimate, queue.split)
        if draw_in_force(queue.draws, store.ledger) is latest:
            return verdict
        n_read = len(read_part(latest.rows, store.ledger))
        return f"{verdict} The next has {n_read:,} read."


def _room_for(number: float) -> float:
    doublings = np.ceil(np.log2(max((number + 1) / _SHORTEST_AXIS, 1)))
    return float(_SHORTEST_AXIS * 2**doublings)


def _progress_in_words(found: Ints) -> str:
    """Say how many errors were found, and lately, from their count after each read."""
    n_read = len(found) - 1
    if not n_read:
        return "The curve flattens as errors run out."
    words = f"{found[-1]:,} wrong in {n_read:,} read"
    if n_read >= _LATELY:
        words += f", {_lately(found)} in the last {_LATELY}"
    return f"{words}."


def _lately(found: Ints) -> int:
    return int(found[-1] - found[-1 - _LATELY])


def _guess_in_words(guess: int | None) -> str:
    if guess is None:
        return "A spot check tells what is left."
    # More than two digits would claim more than a guess can.
    return f"The model guesses that {float(f'{guess:.2g}'):,.0f} more are wrong."
