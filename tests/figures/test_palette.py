from itertools import combinations

import numpy as np
import pytest
from matplotlib.colors import to_rgb

from corpuscope.figures import palette
from corpuscope.figures.group_names import colour_numbers

COLOURS = sorted(
    {palette.PALETTE["rest"], *palette.VALUE_COLOURS, *palette.BUNCH_COLOURS}
)


@pytest.mark.parametrize("kind", ["deuteranomaly", "protanomaly", "tritanomaly"])
def test_any_two_colours_differ_for_the_colour_blind(kind):
    convert = pytest.importorskip("colorspacious").cspace_convert
    blind = {"name": "sRGB1+CVD", "cvd_type": kind, "severity": 100}
    seen = convert([to_rgb(own) for own in COLOURS], blind, "sRGB1").clip(0, 1)
    places = convert(seen, "sRGB1", "CAM02-UCS")
    assert min(np.linalg.norm(a - b) for a, b in combinations(places, 2)) > 9
    assert 30 < places[:, 0].min() < places[:, 0].max() < 90  # On black and on white.


def test_a_numbered_group_has_its_numbers_colour_unless_that_is_in_use():
    assert colour_numbers(["mine", "2: ant", "0: bee"]) == {
        "mine": 1,
        "2: ant": 2,
        "0: bee": 0,
    }
    assert colour_numbers(["0: bee", "mine"], {"mine": 0}) == {"0: bee": 1, "mine": 0}
