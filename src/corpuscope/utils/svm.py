"""Fitting liblinear's models, with the same result on any number of threads."""

import threading
import warnings
from typing import Any

from sklearn.exceptions import ConvergenceWarning

from corpuscope.utils.typing import Bools, Matrix

# liblinear shuffles with one generator for the whole process, and lets other threads
# run meanwhile. Two fits at once would draw each other's numbers.
_GENERATOR = threading.Lock()


def fit_locked(svm: Any, vectors: Matrix, positive: Bools) -> None:
    """Fit a model under a lock, and ignore its warning about convergence."""
    with (
        _GENERATOR,
        warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
    ):
        svm.fit(vectors, positive)
