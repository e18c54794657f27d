"""The colour and the sign of each stream: those of the group that it is like."""

from functools import lru_cache
from itertools import product
from string import ascii_uppercase
from typing import NamedTuple

import numpy as np

from corpuscope.figures.group_names import short_name
from corpuscope.figures.palette import BUNCH_COLOURS, GROUP_COLOURS, group_colour
from corpuscope.search.streams import MOST_BUNCHES, Streams
from corpuscope.state.searches import nearest_step
from corpuscope.state.selection import Group
from corpuscope.utils.typing import Ints

# A bunch is like a group if they have this share of their mean size in common, or if
# the group holds this share of the bunch's subset.
_LEAST_SHARED = 0.5
# The subset's sizes at which they are compared, as shares of the group's. A bunch may
# leave its group before it has taken in all of it.
_SIZES = (1, 0.8, 0.6, 0.4)


class Look(NamedTuple):
    """How a stream is told from the others."""

    colour: str
    #: A group's number or name, or else a letter.
    sign: str
    group: str | None = None


class GroupMatcher:
    """Matches the streams of one bundle with groups, once for all steps."""

    def __init__(self, streams: Streams, rows: Ints) -> None:
        """`rows` has each searched document's row in the whole corpus."""
        self._streams = streams
        self._rows = rows
        self._search = lru_cache(2 * MOST_BUNCHES)(streams.bundle.search)
        self._numbers = range(min(MOST_BUNCHES, int(streams.stream.max()) + 1))

    def closest(self, stream: int, group: Group) -> tuple[float, int, int]:
        """Return how like a group a stream gets, and its run and its step then.

        The likeness is zero if they never share enough.
        """
        is_member = np.isin(self._rows, group.rows, kind="table")
        found = []
        for share in _SIZES:
            step = nearest_step(self._streams.bundle.steps, share * is_member.sum())
            run, step = self._streams.nearest(stream, step)
            shared = is_member[self._search(run).subset(step)].sum()
            mean_size = (step + len(group.rows)) / 2
            is_like = shared >= _LEAST_SHARED * min(step, mean_size)
            found.append((float(is_like * shared / mean_size), run, step))
        return max(found)

    def match(self, groups: list[Group]) -> dict[int, Group]:
        """Return the group that each of the largest streams is like, if any."""
        # Beyond the palette a colour is used twice, and would name the wrong group.
        groups = [group for group in groups if group.number < len(GROUP_COLOURS)]
        pairs = []
        for stream, (position, group) in product(self._numbers, enumerate(groups)):
            if likeness := self.closest(stream, group)[0]:
                pairs.append((-likeness, stream, position))

        # The closest pairs come first, and of those the larger stream.
        matches: dict[int, Group] = {}
        taken = set()
        for _, stream, position in sorted(pairs):
            if stream not in matches and position not in taken:
                matches[stream] = groups[position]
                taken.add(position)
        return matches

    def looks(self, groups: list[Group]) -> dict[int, Look]:
        """Give each stream its group's look, or else a letter and a spare colour."""
        looks = {
            stream: Look(group_colour(own.number), short_name(own.name), own.name)
            for stream, own in self.match(groups).items()
        }
        others = [stream for stream in self._numbers if stream not in looks]
        spare = map(Look, BUNCH_COLOURS, ascii_uppercase)
        return looks | dict(zip(others, spare, strict=False))
