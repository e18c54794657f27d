"""The selected documents, and which points or curves a brush selects."""

import warnings
from collections.abc import Callable, Iterable, Mapping
from itertools import count
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np
import traitlets
from numpy.typing import ArrayLike

from corpuscope.corpus.corpus import Corpus, indexed
from corpuscope.figures.group_names import colour_numbers, numbered_name, short_name
from corpuscope.utils.checks import check_option, quoted
from corpuscope.utils.typing import Bools, Floats, Id, Ints

T = TypeVar("T")


class Group(NamedTuple):
    """A kept selection, as the plots need it."""

    name: str
    rows: Ints
    #: Chooses the colour. It stays the same for as long as the group is kept.
    number: int


class Selection(traitlets.HasTraits):
    """Selected documents. Give one selection to several explorers to link them.

    The attributes are traits: set them, or `observe` them.

    Parameters
    ----------
    corpus : Corpus
        The documents to choose from.

    Attributes
    ----------
    ids : tuple
        The selected documents.
    focus : str, int or None
        The document in the reader.
    groups : dict of str to tuple
        Selections that were kept under a name. Each has a colour in the plots.
    """

    # They take any iterable or mapping, which `_check` turns into these types.
    ids = cast(tuple[Id, ...], traitlets.Any(()))
    focus = cast(Id | None, traitlets.Any(None))
    groups = cast(dict[str, tuple[Id, ...]], traitlets.Any({}))

    def __init__(self, corpus: Corpus) -> None:
        super().__init__()
        self._numbers: dict[str, int] = {}
        self.corpus = corpus
        self._indexed = indexed(corpus)
        self.groups = {}
        self._memory: dict[str, tuple[Any, Any]] = {}

    def __repr__(self) -> str:
        return f"<Selection: {len(self.ids):,} of {len(self.corpus):,} documents>"

    def update(self, ids: Iterable[Id], mode: str = "replace") -> None:
        """Change the selection; `mode` is "replace", "add" or "subtract"."""
        check_option("mode", mode, ("replace", "add", "subtract"))
        ids = self.known(ids)
        if mode == "subtract":
            unwanted = set(ids)
            self.ids = tuple(id_ for id_ in self.ids if id_ not in unwanted)
        else:
            self.ids = (*self.ids, *ids) if mode == "add" else ids

    def update_rows(self, rows: ArrayLike, mode: str = "replace") -> None:
        """Change the selection as `update` does, by the documents' positions."""
        self.update(self._indexed.ids_at(rows), mode)

    def keep(self, name: str | None = None) -> None:
        """Keep the selection as a named group, and start an empty one.

        A group that has this name already is replaced, with a warning.
        """
        if not self.ids:
            raise ValueError("Select some documents first, then keep them as a group.")
        taken = set(map(short_name, self.groups))
        spare = next(number for number in count(1) if str(number) not in taken)
        name = (name or "").strip() or numbered_name(spare, ())
        if self.groups.get(name, self.ids) != self.ids:
            warnings.warn(f"Replaced the group {quoted(name)}.", stacklevel=2)
        self.groups = self.groups | {name: self.ids}
        self.ids = ()

    def forget(self, name: str) -> None:
        """Remove a group."""
        check_option("group", name, self.groups)
        self.groups = {key: ids for key, ids in self.groups.items() if key != name}

    @property
    def rows(self) -> Ints:
        """The positions of the selected documents."""
        return self._remembered("ids", self._indexed.rows_of)

    @property
    def kept(self) -> list[Group]:
        """The groups, as the plots need them."""
        return self._remembered("groups", self._numbered)

    def _numbered(self, groups: dict[str, tuple[Id, ...]]) -> list[Group]:
        """Give each group its colour, which it gets again if it is brought back."""
        numbers = colour_numbers(groups, self._numbers)
        # The latest go last, so that they keep a number that an older name had too.
        older = {name: n for name, n in self._numbers.items() if name not in numbers}
        self._numbers = older | numbers
        return [
            Group(name, self._indexed.rows_of(ids), numbers[name])
            for name, ids in groups.items()
        ]

    def _remembered(self, name: str, compute: Callable[[Any], T]) -> T:
        """Look rows up once for all views, and not once for each."""
        value = getattr(self, name)
        if name not in self._memory or self._memory[name][0] is not value:
            self._memory[name] = (value, compute(value))
        return self._memory[name][1]  # type: ignore[no-any-return]

    def known(self, ids: Iterable[Id] | None) -> tuple[Id, ...]:
        """Return some ids without repeats, and refuse unknown ones."""
        rows = self._indexed.rows_of(() if ids is None else ids)
        return tuple(dict.fromkeys(self._indexed.ids_at(rows)))

    @traitlets.validate("ids", "focus", "groups")
    def _check(self, proposal: Any) -> Any:
        name = proposal["trait"].name
        value = proposal["value"]
        if name == "focus":
            return None if value is None else self.known([value])[0]
        if name == "ids":
            return self.known(value)
        if not isinstance(value, Mapping):
            raise TypeError("groups must be a dict from names to ids.")
        return {str(key): self.known(ids) for key, ids in value.items()}

    @traitlets.observe("ids")
    def _read_first(self, change: Any) -> None:
        if self.ids and self.focus not in self.ids:
            self.focus = self.ids[0]


def inside_polygon(x: Floats, y: Floats, polygon: Floats) -> Bools:
    """Tell which points a closed path surrounds, by the even-odd rule."""
    (left, low), (right, high) = polygon.min(axis=0), polygon.max(axis=0)
    inside: Bools = (x >= left) & (x <= right) & (y >= low) & (y <= high)
    x, y = x[inside], y[inside]
    odd = np.zeros(len(x), dtype=bool)
    for (x0, y0), (x1, y1) in zip(polygon, np.roll(polygon, 1, axis=0), strict=True):
        if y0 != y1:
            odd ^= ((y0 > y) != (y1 > y)) & (x < x0 + (y - y0) * (x1 - x0) / (y1 - y0))
    inside[inside] = odd
    return inside


def crossing_box(steps: Ints, curves: Floats, corners: Floats) -> Bools:
    """Tell which curves pass through a box, between their vertices too."""
    (left, low), (right, high) = corners.min(axis=0), corners.max(axis=0)
    if right < steps[0] or left > steps[-1]:
        return np.zeros(len(curves), dtype=bool)
    start, stop = np.interp([left, right], steps, np.arange(len(steps)))
    ends = [
        curves[:, int(at)] * (1 - at % 1) + curves[:, int(np.ceil(at))] * (at % 1)
        for at in (start, stop)
    ]
    values = np.column_stack([*ends, curves[:, int(np.ceil(start)) : int(stop) + 1]])
    return np.asarray((values.min(axis=1) <= high) & (values.max(axis=1) >= low))
