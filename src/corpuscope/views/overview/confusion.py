"""The picture of which categories are taken for which."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from corpuscope.figures.legends import Key
from corpuscope.figures.marks import Boxes, Mark
from corpuscope.figures.palette import PALETTE
from corpuscope.findings import wording
from corpuscope.state import navigation
from corpuscope.state.overview_state import OverviewState
from corpuscope.state.workspace import Workspace
from corpuscope.utils.checks import count
from corpuscope.utils.typing import Ints
from corpuscope.views.core.channel import Scene
from corpuscope.views.core.plot import Plot

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_UPRIGHT = 36  # Columns whose names fit under them in a small window.
_MOST_LYING = 4  # Columns whose names fit under them without being turned.
# Pixels for a name, by its length, and around the square.
_LETTER = 7
_NAME_ROOM = (40, 200)
_MOST_UNDER = 100
_MARGIN = {"right": 8, "top": 4, "bottom": 22}
_LINES_OF_TYPE = 240  # Points down the side of a static figure.
_LARGEST_TYPE = 9
_PALEST = 0.15  # The opacity of a cell with a single document, which must be seen.


class ConfusionView(Plot):
    """A row for each label, and a column for each category that it was taken for."""

    name = "confusion"
    _script = "confusion"

    def __init__(self, workspace: Workspace) -> None:
        self._overview = workspace.state(OverviewState)
        self._selection = workspace.selection
        super().__init__(workspace)
        self._follow_lazily(self._selection, "ids")

    def _sources(self) -> tuple[Any, ...]:
        summary = self._overview.summary
        return summary.corpus, summary.current_names

    def _subject(self) -> object:
        return self._matrix.names

    def _describe(self) -> Scene:
        # Gestures are about what is on screen, even if a decision has come since.
        self._summary = summary = self._overview.summary
        self._matrix = matrix = summary.confusions.matrix
        if not (size := len(matrix.names)):
            return {"guide": summary.audit.why_unjudged or wording.NO_CONFUSION}
        cases = summary.confusions.cases
        place = pd.Index(matrix.categories).get_indexer
        cases = cases.assign(down=place(cases.label), across=place(cases.other))
        self._cases = cases[(cases.down >= 0) & (cases.across >= 0)]
        return {
            "extent": [0, size, 0, size],
            "names": matrix.names,
            "counts": matrix.counts,
            "marks": self._cells(),
        }

    def _cells(self) -> list[Mark]:
        """Return the diagonal, the cells that have documents, and the frames."""
        matrix = self._matrix
        size = len(matrix.names)
        grey = PALETTE["rest"]
        diagonal = np.arange(size)
        down, across = matrix.counts.nonzero()
        starts, ends = np.array([(0, size), *matrix.blocks]).T
        return [
            self._boxes(diagonal, diagonal, colour=grey, opacity=0.25),
            self._boxes(
                down,
                across,
                colour=PALETTE["category"],
                opacity=_PALEST + (1 - _PALEST) * matrix.shades[down, across],
                numbers=matrix.counts[down, across],
            ),
            Boxes(starts, size - starts, ends - starts, is_filled=False, colour=grey),
        ]

    def _boxes(self, down: Ints, across: Ints, **look: Any) -> Boxes:
        tops = len(self._matrix.names) - down
        return Boxes(across, tops, np.ones_like(down), **look)

    def _emphasise(self) -> Scene:
        emphasis = {"title": "Which categories clash?"}
        if not (size := len(self._matrix.names)):
            return emphasis
        chosen = self._cases[self._cases.row.isin(self._selection.rows)]
        down, across = np.divmod(np.unique(chosen.down * size + chosen.across), size)
        colour = PALETTE["selected"]
        marked = self._boxes(down, across, is_filled=False, colour=colour, width=1.5)
        bluest = f"bluest: {self._matrix.shares.max():.0%} of the row's documents"
        legend = [Key(bluest, PALETTE["category"], "■")]
        if self._matrix.blocks:
            legend.append(Key("a block of related categories", PALETTE["rest"], "□"))
        if len(chosen):
            legend.append(Key("has selected documents", PALETTE["selected"], "□"))
        n_categories = len(self._summary.corpus.categories)
        caption = "A row is a label, and a cell what its documents were taken for."
        if size < n_categories:
            caption += f" These are the {size} most confused of {n_categories:,}."
        if size > _MOST_UPRIGHT:
            caption += " Zoom in for more names."
        return emphasis | {"marks": [marked], "legend": legend, "caption": caption}

    def _refresh(self) -> None:
        super()._refresh()
        names = self._matrix.names
        longest = max(map(len, names), default=0)
        room = int(np.clip(_LETTER * (longest + 2), *_NAME_ROOM))
        margin = _MARGIN | {"left": room}
        if _MOST_LYING < len(names) <= _MOST_UPRIGHT:
            margin["bottom"] = min(room, _MOST_UNDER)
        self._frame.hide_axes(margin)

    def _set_ticks(self, ax: Axes) -> None:
        matrix = self._matrix
        if not (size := len(matrix.names)):
            return
        middles = np.arange(size) + 0.5
        points = min(_LINES_OF_TYPE / size, _LARGEST_TYPE)
        font: dict[str, Any] = {"size": points, "parse_math": False}
        ax.set_yticks(middles[::-1], matrix.names, **font)
        ax.set_xticks(middles, matrix.names, rotation=90, **font)

    def _on_hover(self, row: int, column: int) -> str:
        matrix = self._matrix
        documents = count(matrix.counts[row, column], "document")
        return (
            f"{matrix.names[row]}\ntaken for {matrix.names[column]}\n"
            f"{documents}, {matrix.shares[row, column]:.1%} of its own"
        )

    def _on_click(self, mode: str, row: int | None = None, column: int = 0) -> None:
        if row is None:
            self._selection.update((), mode)
        elif mode == "replace":
            navigation.open_pair(
                self._workspace, self._matrix.names[row], self._matrix.names[column]
            )
        else:
            self._select([row, row], [column, column], mode)

    def _on_brush(self, path: list[list[float]], mode: str) -> None:
        x, y = np.array(path).T
        down = len(self._matrix.names) - y
        self._select(np.floor(down), np.floor(x), mode)

    def _select(self, down: Any, across: Any, mode: str) -> None:
        cases = self._cases
        in_rows = cases.down.between(min(down), max(down))
        in_columns = cases.across.between(min(across), max(across))
        self._selection.update_rows(cases.row[in_rows & in_columns], mode)
        self._status.news = self._overview.selected()
