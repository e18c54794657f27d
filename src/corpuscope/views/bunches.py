"""The colours of a bundle's largest streams."""

from functools import lru_cache

import numpy as np

from corpuscope.figures.style import BUNCH_COLOURS, GROUP_COLOURS, group_colour
from corpuscope.search.streams import MOST_BUNCHES, Streams
from corpuscope.state.selection import Group
from corpuscope.utils.typing import Ints

# A bunch is like a group if they have this share of their mean size in common, or if
# the group holds this share of the bunch's subset.
_LEAST_SHARED = 0.5


class Likeness:
    """Matches the streams of one bundle with groups."""

    def __init__(self, streams: Streams, rows: Ints) -> None:
        """`rows` has each searched document's row in the whole corpus."""
        self._streams = streams
        self._rows = rows
        # The cursor moves far more often than a stream changes its run.
        self._search = lru_cache(2 * MOST_BUNCHES)(streams.bundle.search)

    def groups_at(self, step: int, groups: list[Group]) -> list[Group | None]:
        """Return the group that each of the largest streams is like, if any."""
        n_streams = min(MOST_BUNCHES, int(self._streams.stream.max()) + 1)
        # Beyond the palette a colour is used twice, and would name the wrong group.
        groups = [group for group in groups if group.number < len(GROUP_COLOURS)]
        pairs = []
        for stream in range(n_streams if groups else 0):
            run, nearest = self._streams.nearest(stream, step)
            subset = self._rows[self._search(run).subset(nearest)]
            for position, group in enumerate(groups):
                shared = np.isin(subset, group.rows, kind="table").sum()
                mean_size = (len(subset) + len(group.rows)) / 2
                if shared >= _LEAST_SHARED * min(len(subset), mean_size):
                    ended = nearest != step
                    pairs.append((ended, -shared / mean_size, stream, position))

        # Streams at the cursor choose first, then the closer, then the larger.
        matches: list[Group | None] = [None] * n_streams
        taken = set()
        for *_, stream, position in sorted(pairs):
            if matches[stream] is None and position not in taken:
                matches[stream] = groups[position]
                taken.add(position)
        return matches


def colours_of(matches: list[Group | None]) -> list[str]:
    """Give each stream its group's colour, or else one that no group has."""
    return [
        BUNCH_COLOURS[stream] if group is None else group_colour(group.number)
        for stream, group in enumerate(matches)
    ]
