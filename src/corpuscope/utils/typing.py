"""Names for the kinds of value that pass between layers."""

from os import PathLike
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Bools: TypeAlias = NDArray[np.bool_]
#: A CSR matrix or a two-dimensional array. SciPy has no common type for the two.
Matrix: TypeAlias = Any
Id: TypeAlias = str | int
Labels: TypeAlias = tuple[str, ...]
Seed: TypeAlias = int | np.random.Generator | np.random.RandomState | None
FilePath: TypeAlias = str | PathLike[str]
