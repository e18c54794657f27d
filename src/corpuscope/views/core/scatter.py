"""Plots that have a dot for each document, and the colours of documents in any plot."""

from typing import Any, ClassVar, NamedTuple

import numpy as np

from corpuscope.corpus.strata import Strata
from corpuscope.figures.legends import Key
from corpuscope.figures.marks import Cloud
from corpuscope.figures.palette import (
    N_COMMON_VALUES,
    PALETTE,
    VALUE_COLOURS,
    commonest_first,
    group_colour,
)
from corpuscope.review.step import spelled
from corpuscope.state.selection import Selection, inside_polygon
from corpuscope.state.workspace import Derived, Workspace
from corpuscope.utils.typing import Bools, Floats, Ints
from corpuscope.views.core.channel import Scene
from corpuscope.views.core.plot import Plot, padded

#: The layers below the groups': the rest, and the category or the subset.
BASE_COLOURS = (PALETTE["rest"], PALETTE["category"])
_MOST_GROUPS = 100  # A layer's number must fit in seven bits.
MOST_RINGS = 40  # More would blur, so they take the selection's colour instead.


class Colouring(NamedTuple):
    """How the groups and the selection colour some documents."""

    #: For each document, a position in `colours`.
    layers: Ints
    selected: Bools
    #: The base colours, those of the groups, and last the selection's.
    colours: list[str]
    #: The groups that have some of these documents.
    keys: list[Key]

    def cloud(self, x: Floats, y: Floats, most_rings: int = MOST_RINGS) -> Cloud:
        """Return the documents as dots in these colours."""
        ringed = bool(np.count_nonzero(self.selected) <= most_rings)
        return Cloud(x, y, self.layers, self.colours, self.selected, ringed)

    def legend(self, cloud: Cloud) -> list[Key]:
        """Return `keys`, and the selection's key if any of the dots are selected."""
        selected = Key("selected", PALETTE["selected"], "○" if cloud.ringed else "●")
        return [*self.keys, selected] if self.selected.any() else self.keys


def colouring(
    selection: Selection,
    rows: Ints,
    base: Bools | Ints,
    base_colours: tuple[str, ...] = BASE_COLOURS,
    *,
    grouped: bool = True,
) -> Colouring:
    """Colour some rows by their groups, or else by their layer in `base`."""
    layers = np.zeros(len(selection.corpus), dtype=np.uint8)
    layers[rows] = base
    shown = np.zeros(len(layers), dtype=bool)
    shown[rows] = True
    colours = list(base_colours)
    keys = []
    for group in selection.kept[:_MOST_GROUPS] if grouped else ():
        if shown[group.rows].any():
            layers[group.rows] = len(colours)
            colours.append(group_colour(group.number))
            keys.append(Key(group.name, colours[-1], "■"))
    selected = np.zeros(len(layers), dtype=bool)
    selected[selection.rows] = True
    return Colouring(
        layers[rows], selected[rows], [*colours, PALETTE["selected"]], keys
    )


def colouring_by(selection: Selection, rows: Ints, strata: Strata) -> Colouring:
    """Colour some rows by a column. A value has the same colour in every plot."""
    sizes = np.bincount(strata.codes, minlength=len(strata.values))
    # More could not be told apart, so the rarer values share the rest's grey.
    commonest = commonest_first(sizes)[:N_COMMON_VALUES]
    layer_of = np.zeros(len(sizes), dtype=int)
    layer_of[commonest] = np.arange(len(commonest)) + 1
    colours = (PALETTE["rest"], *VALUE_COLOURS[:N_COMMON_VALUES])
    layers = layer_of[strata.codes[rows]]
    names = [f"other {strata.column}", *(strata.values[code] for code in commonest)]
    used = sorted(np.unique(layers).tolist(), key=lambda layer: layer == 0)
    keys = [Key(str(names[layer]), colours[layer], "●") for layer in used]
    return colouring(selection, rows, layers, colours, grouped=False)._replace(
        keys=keys
    )


class Scatter(Plot):
    """A dot for each of some documents, to brush, click and hover over.

    Its scene has their "x" and "y", and `_rows` tells which documents they are.
    """

    _tools = ("box", "lasso", "pan")
    _rows: Ints

    def _on_brush(self, path: list[list[float]], mode: str) -> None:
        is_inside = inside_polygon(self.scene["x"], self.scene["y"], np.array(path))
        self._workspace.selection.update_rows(self._rows[is_inside], mode)

    def _on_click(self, mode: str, point: int | None = None) -> None:
        rows = self._rows[[] if point is None else [point]]
        self._workspace.selection.update_rows(rows, mode)

    def _on_hover(self, point: int) -> str:
        corpus = self._workspace.corpus
        row = int(self._rows[point])
        labels = spelled(self._workspace.shown.outcome(row))
        return (
            f"{corpus.ids[row]}: {corpus.heading(row)}\n{labels} ({corpus.split[row]})"
        )


class CollectionPlot(Scatter):
    """Every document, at the x and y that a state computes.

    A subclass gives its `name`, its `title`, its `axis_titles` and its `state`.
    """

    title: ClassVar[str]
    axis_titles: ClassVar[tuple[str, str]]
    state: ClassVar[type[Derived[tuple[Floats, Floats]]]]

    def __init__(self, workspace: Workspace) -> None:
        self._state = workspace.state(self.state)
        self._rows = np.arange(len(workspace.corpus))
        followed = (
            (self._state, "version"),
            (workspace.selection, "ids groups"),
            (workspace, "column"),
        )
        super().__init__(workspace, *followed)

    def _sources(self) -> tuple[Any, ...]:
        return (self._state.version,)

    def _describe(self) -> Scene:
        x, y = (np.array(values, dtype=float) for values in self._state.result)
        extent = padded(x) + padded(y)
        return {"extent": extent, "titles": self.axis_titles, "x": x, "y": y}

    def _emphasise(self) -> Scene:
        workspace = self._workspace
        if column := workspace.column:
            strata = workspace.strata(column)
            coloured = colouring_by(workspace.selection, self._rows, strata)
        else:
            is_kept = ~workspace.shown.dropped
            coloured = colouring(workspace.selection, self._rows, is_kept)
        cloud = coloured.cloud(self.scene["x"], self.scene["y"])
        return {"title": self.title, "marks": [cloud], "legend": coloured.legend(cloud)}
