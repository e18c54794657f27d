"""The two small plots beside the desk: the suspect's place, and the progress."""

from typing import Any

import numpy as np

from corpuscope.category.planes import default_space
from corpuscope.figures.marks import Cloud, Polyline
from corpuscope.figures.palette import GROUP_COLOURS, PALETTE, Key
from corpuscope.figures.plane_plots import DIAGONAL_MARK, ring_mark
from corpuscope.findings.finding import SPOT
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
    "energy": ("Energy in the blue label", "In the green"),
    "evidence": ("Evidence for the blue label", "For the green"),
}

_MOST_POINTS = 400  # More than the plot has pixels.
# The axes grow by doubling from here, so that they seldom change under a reviewer.
_SHORTEST_AXIS = 20
_LATELY = 20  # Documents. The errors among fewer would be mostly chance.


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
        return self._desk.cursor, self._desk.listing == SPOT, sizes

    def _describe(self) -> Scene:
        self._place = None
        if (suspect := self._desk.suspect) is None:
            return {"guide": "No suspect is open."}
        if suspect.finding.kind == SPOT:
            return {"guide": "Hidden in a spot check, where it would sway you."}
        self._sides = suspect.sides()
        workspace = self._workspace
        self._place = found = suspect.place(workspace.corpus, workspace.seed)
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
        corpus = self._desk.workspace.corpus
        if self._place is None or point >= len(self._place.rows):
            return ""
        row = self._place.rows[point]
        return f"{corpus.ids[row]}: {corpus.heading(row)}"


class ProgressView(Plot):
    """A curve that flattens when reading on no longer pays."""

    name = "progress"
    _tools = ()

    def __init__(self, workspace: Workspace) -> None:
        self._desk = workspace.state(DeskState)
        #: The number of errors after each document, from none on.
        self._found = np.zeros(1, dtype=int)
        super().__init__(workspace)

    def _sources(self) -> tuple[Any, ...]:
        return self._workspace.ledger.revision, len(self._workspace.store.draws)

    def _describe(self) -> Scene:
        self._found = np.append(0, self._desk.queue.errors_found())
        n_read = len(self._found) - 1
        read = np.unique(np.linspace(0, n_read, _MOST_POINTS).round().astype(int))
        colour = PALETTE["selected"]
        return {
            "extent": [0, _room_for(n_read), 0, _room_for(self._found[-1])],
            "titles": ("Suspects read", "Wrong"),
            "hasWholeX": True,
            "marks": [Polyline(read, self._found[read], colour=colour, width=2)],
        }

    def _emphasise(self) -> Scene:
        store = self._desk.workspace.store
        estimate = self._desk.queue.estimate()
        words = (
            _progress_in_words(self._found) if estimate is None else described(estimate)
        )
        if (
            store.draws
            and draw_in_force(store.draws, store.ledger) is not store.draws[-1]
        ):
            n_read = len(read_part(store.draws[-1], store.ledger))
            words += f" The next has {n_read:,} read."
        return {"title": "When can I stop?", "caption": words}


def _room_for(number: int) -> float:
    doublings = np.ceil(np.log2(max((number + 1) / _SHORTEST_AXIS, 1)))
    return float(_SHORTEST_AXIS * 2**doublings)


def _progress_in_words(found: Ints) -> str:
    """Say how many errors were found, and lately, from their count after each read."""
    n_read = len(found) - 1
    if not n_read:
        return "The curve flattens as errors run out. A spot check tells what is left."
    words = f"{found[-1]:,} wrong in {n_read:,} read"
    if n_read > _LATELY:
        words += f", and {found[-1] - found[-1 - _LATELY]} in the last {_LATELY}"
    return f"{words}. A spot check tells what is left."
