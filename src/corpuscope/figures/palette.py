"""The colours and titles that figures and views share."""

import numpy as np

from corpuscope.utils.typing import Ints

#: The colour of the page's text, which the theme decides.
INK = "currentColor"
#: The colour of the page's background.
PAPER = "var(--paper)"

# Any two of these and of the groups' and bunches' colours stay apart under each kind
# of colour blindness, on a white page and a dark one. The earlier, the further.
PALETTE = {"rest": "#949494", "category": "#0072b2", "selected": INK}
GROUP_COLOURS = (
    "#e69f00",
    "#c2405f",
    "#1fc9ff",
    "#a2ca84",
    "#8e4277",
    "#4692fc",
    "#a67804",
    "#bd85bc",
    "#ec675d",
    "#715e06",
)
#: For the categories that a review makes. They stand out from `VALUE_COLOURS`.
NEW_COLOURS = ("#745bf1", "#6abb95", "#e5a0d2")
#: For bunches that match no group. No group has these, so none is mistaken for one.
BUNCH_COLOURS = (PALETTE["category"], *NEW_COLOURS, "#287241")
#: For the values of a column, and for the categories on the map.
VALUE_COLOURS = (PALETTE["category"], *GROUP_COLOURS, BUNCH_COLOURS[-1])
#: For the words that pull a document toward a category, and away from it.
TINTS = {"toward": PALETTE["category"], "away": "#d55e00"}
#: For the band of other categories' documents, which is always pale.
STRANGER_COLOUR = TINTS["away"]
#: So many values of a column have a colour in the plane, and the same one on the map.
N_COMMON_VALUES = 8
#: What a document on the map can be, other than in a category.
STATUS_COLOURS = {
    **dict.fromkeys(("suspect", "new topic", "dropped"), GROUP_COLOURS[1]),
    **dict.fromkeys(("doubtful", "unsure"), GROUP_COLOURS[0]),
    **dict.fromkeys(("decided", "kept"), NEW_COLOURS[1]),
    **dict.fromkeys(("relabelled", "familiar"), PALETTE["category"]),
}
UNLABELLED_COLOUR = NEW_COLOURS[1]
TRIED_COLOUR = NEW_COLOURS[0]
REGION_COLOUR = GROUP_COLOURS[0]

STEP = "Subset size m"
TRACE = "Dissimilarity from the centroid"
STATISTIC_TITLES = {
    "min_dissimilarity": "Minimum dissimilarity outside",
    "max_dissimilarity": "Largest dissimilarity inside",
    "gap": "Gap: outside minus inside",
}
AXIS_TITLES = {
    "energy": ("X: energy in the category", "Y: energy in the rest"),
    "likelihood": ("Log probability: category", "Log probability: the rest"),
    "evidence": ("Evidence for", "Evidence against"),
}
#: Where one other category stands in the place of the rest.
PAIR_TITLES = {
    "energy": ("X: energy in {:.36}", "Y: energy in {:.24}"),
    "likelihood": ("Log probability: {:.32}", "Log probability: {:.20}"),
    "evidence": ("Evidence for {:.36}", "Evidence for {:.24}"),
}


def on_white(colour: str) -> str:
    """Return a colour for matplotlib, whose figures have no theme."""
    return {INK: "black", PAPER: "white"}.get(colour, colour)


def group_colour(number: int) -> str:
    """Return the colour of a group."""
    return GROUP_COLOURS[number % len(GROUP_COLOURS)]


def commonest_first(sizes: Ints) -> list[int]:
    """Return the used values in the order in which they get `VALUE_COLOURS`."""
    by_size = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)].tolist()
    return [*sorted(by_size[:N_COMMON_VALUES]), *by_size[N_COMMON_VALUES:]]
