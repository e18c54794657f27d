"""Which colour each document of a plot has."""

from typing import NamedTuple

import numpy as np

from corpuscope.corpus.strata import Strata
from corpuscope.figures.style import GROUP_COLOURS, PALETTE, Key, group_colour
from corpuscope.state.selection import Selection
from corpuscope.utils.typing import Bools, Ints

#: The layers below the groups': the rest, and the category or the subset.
BASE_COLOURS = (PALETTE["rest"], PALETTE["category"])
_MOST_GROUPS = 100  # A layer's number must fit in seven bits.
# More could not be told apart, so a column's rarer values share the rest's grey.
_VALUE_COLOURS = (PALETTE["category"], *GROUP_COLOURS[:7])


class Colouring(NamedTuple):
    """How the groups and the selection colour some documents."""

    #: For each document, a position in `colours`.
    layers: Ints
    selected: Bools
    #: The base colours, those of the groups, and last the selection's.
    colours: list[str]
    #: The groups that have some of these documents.
    keys: list[Key]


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
    commonest = np.sort(np.argsort(-sizes, kind="stable")[: len(_VALUE_COLOURS)])
    layer_of = np.zeros(len(sizes), dtype=int)
    layer_of[commonest] = np.arange(len(commonest)) + 1
    colours = (PALETTE["rest"], *_VALUE_COLOURS)
    layers = layer_of[strata.codes[rows]]
    names = [f"other {strata.column}", *(strata.values[code] for code in commonest)]
    used = sorted(np.unique(layers).tolist(), key=lambda layer: layer == 0)
    keys = [Key(str(names[layer]), colours[layer], "●") for layer in used]
    return colouring(selection, rows, layers, colours, grouped=False)._replace(
        keys=keys
    )
