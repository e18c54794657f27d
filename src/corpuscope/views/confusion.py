"""The picture of which categories are taken for which."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from corpuscope.figures.style import PALETTE, Key
from corpuscope.findings import wording
from corpuscope.state.overview import OverviewState
from corpuscope.state.status import Status
from corpuscope.utils.checks import count
from corpuscope.views.channel import Scene, binary
from corpuscope.views.plot import Plot

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_ON_ONE_SIDE = 36  # Names that fit down the side of a small window.
_MOST_LYING = 4  # Columns whose names fit under them without being turned.
# Pixels for a name, by its length, and around the square.
_LETTER = 7
_NAME_ROOM = (40, 165)
_MOST_UNDER = 100
_MARGIN = {"right": 8, "top": 4, "bottom": 22}
_LINES_OF_TYPE = 240  # Points down the side of a static figure.
_LARGEST_TYPE = 9


class ConfusionView(Plot):
    """A row for each label, and a column for each category that it was taken for."""

    _module = "confusion.js"

    def __init__(
        self,
        overview: OverviewState,
        status: Status,
        open_pair: Callable[[str, str], None],
    ) -> None:
        self._overview = overview
        self._selection = overview.workspace.selection
        self._open = open_pair
        super().__init__("confusion", status, workspace=overview.workspace)
        self._put_off(self._selection, "ids")

    def _sources(self) -> tuple[Any, ...]:
        survey = self._overview.survey
        return survey.corpus, survey.heirs

    def _subject(self) -> object:
        return self._square.names

    def _describe(self) -> Scene:
        # Gestures are about what is on screen, even if a decision has come since.
        self._survey = survey = self._overview.survey
        self._square = square = survey.square
        if not (size := len(square.names)):
            return {"guide": survey.basis.why_unjudged or wording.NO_CONFUSION}
        cases = survey.confusions.cases
        place = pd.Index(square.categories).get_indexer
        cases = cases.assign(down=place(cases.label), across=place(cases.other))
        self._cases = cases[(cases.down >= 0) & (cases.across >= 0)]
        return {
            "extent": [0, size, 0, size],
            "names": square.names,
            "counts": binary(square.counts, "i4"),
            "depths": binary(square.depths, "f4"),
            "blocks": square.blocks,
        }

    def _emphasise(self) -> Scene:
        emphasis = {"title": "Which categories clash?"}
        if not (size := len(self._square.names)):
            return emphasis
        chosen = self._cases[self._cases.row.isin(self._selection.rows)]
        marked = np.unique(chosen.down * size + chosen.across).tolist()
        bluest = f"bluest: {self._square.shares.max():.0%} of the row's documents"
        legend = [Key(bluest, PALETTE["category"], "■")]
        if self._square.blocks:
            legend.append(Key("a block of related categories", PALETTE["rest"], "□"))
        if marked:
            legend.append(Key("has selected documents", PALETTE["selected"], "□"))
        n_categories = len(self._survey.corpus.categories)
        caption = "A row is a label, and a cell what its documents were taken for."
        if size < n_categories:
            caption += f" These are the {size} most confused of {n_categories:,}."
        return emphasis | {"marked": marked, "legend": legend, "caption": caption}

    def _refresh(self) -> None:
        super()._refresh()
        names = self._square.names
        longest = max(map(len, names), default=0)
        room = int(np.clip(_LETTER * (longest + 2), *_NAME_ROOM))
        margin = _MARGIN | {"left": room}
        if len(names) > _MOST_ON_ONE_SIDE:
            margin["right"] = room
        elif len(names) > _MOST_LYING:
            margin["bottom"] = min(room, _MOST_UNDER)
        self._frame.hide_axes(margin)

    def _draw(self, ax: Axes, sketch: bool) -> None:
        square = self._square
        size = len(square.names)
        limits = ax.axis()
        ax.imshow(square.depths, "Blues", extent=(0, size, 0, size), aspect="auto")
        for start, end in square.blocks:
            x = np.array([start, end, end, start, start])
            ax.plot(x, size - np.array([start, start, end, end, start]), color="grey")
        middles = np.arange(size) + 0.5
        points = min(_LINES_OF_TYPE / size, _LARGEST_TYPE)
        font: dict[str, Any] = {"size": points, "parse_math": False}
        ax.set_yticks(middles[::-1], square.names, **font)
        ax.set_xticks(middles, square.names, rotation=90, **font)
        ax.axis(limits)

    def _on_hover(self, row: int, column: int) -> str:
        square = self._square
        documents = count(square.counts[row, column], "document")
        return (
            f"{square.names[row]}\ntaken for {square.names[column]}\n"
            f"{documents}, {square.shares[row, column]:.1%} of its own"
        )

    def _on_click(self, mode: str, row: int | None = None, column: int = 0) -> None:
        if row is None:
            self._selection.update((), mode)
        elif mode == "replace":
            self._open(self._square.names[row], self._square.names[column])
        else:
            self._select([row, row], [column, column], mode)

    def _on_brush(self, path: list[list[float]], mode: str) -> None:
        x, y = np.array(path).T
        down = len(self._square.names) - y
        self._select(np.floor(down), np.floor(x), mode)

    def _select(self, down: Any, across: Any, mode: str) -> None:
        cases = self._cases
        in_rows = cases.down.between(min(down), max(down))
        in_columns = cases.across.between(min(across), max(across))
        ids = self._selection.corpus.ids_at(cases.row[in_rows & in_columns])
        self._selection.update(ids, mode)
        self._status.news = self._overview.selected()
