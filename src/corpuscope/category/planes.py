"""Three ways to give a document two coordinates: x for a category, y for the rest.

Each is a sum over the document's terms, so a reader can be shown every word's part.
A plane computes its weights when asked, since thousands of categories cannot each
hold a value for every term.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from sklearn.svm import LinearSVC

from corpuscope.category.presence import Occurrences, energy_coordinates, presence_of
from corpuscope.corpus.weighting import weigh
from corpuscope.utils.checks import check_option
from corpuscope.utils.matrices import dense, members, norms, row_sum, with_data
from corpuscope.utils.progress import quietly, track
from corpuscope.utils.sampling import stratified_folds
from corpuscope.utils.svm import fit_locked
from corpuscope.utils.typing import Bools, Floats, Matrix

SPACES = ("energy", "likelihood", "evidence")
_FOLDS = 5
_FEW_CATEGORIES = 100  # For more, it pays to prepare the documents for many products.


def default_space(counted: bool) -> str:
    """Return the paper's space for counts, and the only one for other vectors."""
    return "energy" if counted else "evidence"


class Plane(ABC):
    """The space of one category."""

    @abstractmethod
    def parts(self, matrix: Matrix) -> tuple[Matrix, Matrix, float, float]:
        """Return what each cell adds to x and to y, and where a document starts."""

    def place(self, matrix: Matrix) -> tuple[Floats, Floats]:
        """Return the x and y of each row."""
        for_x, for_y, x, y = self.parts(matrix)
        ones = np.ones(matrix.shape[1])
        return for_x @ ones + x, for_y @ ones + y


@dataclass(frozen=True)
class _PresencePlane(Plane):
    occurrences: Occurrences
    category: int

    @abstractmethod
    def weights(self) -> tuple[Floats, Floats, float, float]:
        """Return what each term adds to x and to y, and where a document starts."""

    def parts(self, matrix: Matrix) -> tuple[Matrix, Matrix, float, float]:
        for_x, for_y, x, y = self.weights()
        present = presence_of(matrix)
        return present.multiply(for_x).tocsr(), present.multiply(for_y).tocsr(), x, y

    def place(self, matrix: Matrix) -> tuple[Floats, Floats]:
        return self.place_present(presence_of(matrix))

    def place_present(self, present: Matrix) -> tuple[Floats, Floats]:
        for_x, for_y, x, y = self.weights()
        return present @ for_x + x, present @ for_y + y


class EnergyPlane(_PresencePlane):
    """The paper's equations 1 to 6: shares of the local and the global energy."""

    def weights(self) -> tuple[Floats, Floats, float, float]:
        """Return the local and global weights, each divided by its energy."""
        here, there = self.occurrences.presence(self.category)
        local = here * (1 - there)
        rest = there * (1 - here)
        return local / (local.sum() or 1), rest / (rest.sum() or 1), 0.0, 0.0


class LikelihoodPlane(_PresencePlane):
    """Log probabilities under Bernoulli naive Bayes, which decides on the diagonal."""

    def weights(self) -> tuple[Floats, Floats, float, float]:
        """Return Laplace-smoothed log odds, and the log probability of no terms."""
        seen = self.occurrences
        size = self.occurrences.sizes[self.category]
        inside = seen.inside(self.category)
        known = seen.total > 0

        def side(documents: Floats, size: float) -> tuple[Floats, float]:
            chance = (documents + 1) / (size + 2)
            absent = np.log1p(-chance) * known
            prior = np.log(max(size, 0.5) / seen.n_documents)
            return np.log(chance) * known - absent, float(absent.sum() + prior)

        for_x, x = side(inside, size)
        for_y, y = side(seen.total - inside, seen.n_documents - size)
        return for_x, for_y, x, y


@dataclass(frozen=True)
class EvidencePlane(Plane):
    """A linear SVM's evidence for (x) and against (y); it decides on the diagonal."""

    coefficients: Matrix
    bias: float
    #: For counts: how many positives, and how many documents, hold each term.
    frequencies: tuple[Matrix, Floats] | None

    @classmethod
    def fit(
        cls, matrix: Matrix, positive: Bools, total: Floats | None
    ) -> "EvidencePlane":
        """Fit on vectors, or on counts if `total` gives their document frequencies."""
        frequencies = None
        if total is not None:
            frequencies = (
                sparse.csr_matrix(row_sum(presence_of(matrix[positive]))),
                total,
            )
        if positive.all() or not positive.any():
            nothing = sparse.csr_matrix((1, matrix.shape[1]))
            return cls(nothing, 1.0 if positive.any() else -1.0, frequencies)
        vectors = matrix if frequencies is None else _weigh(matrix, *frequencies)
        coefficients, bias = _fit_svm(vectors, positive)
        return cls(sparse.csr_matrix(coefficients), bias, frequencies)

    def parts(self, matrix: Matrix) -> tuple[Matrix, Matrix, float, float]:
        """Split each cell's contribution, and the bias, by sign."""
        if self.frequencies is not None:
            matrix = _weigh(matrix, *self.frequencies)
        coefficients = dense(self.coefficients)[0]
        start = max(self.bias, 0.0), max(-self.bias, 0.0)
        if not sparse.issparse(matrix):
            pull = matrix * coefficients
            return np.maximum(pull, 0), np.maximum(-pull, 0), *start
        pull = matrix.data * coefficients[matrix.indices]
        return (
            with_data(matrix, np.maximum(pull, 0)),
            with_data(matrix, np.maximum(-pull, 0)),
            *start,
        )


def _fit_svm(vectors: Matrix, positive: Bools) -> tuple[Floats, float]:
    """Return the weights and bias of a linear SVM, whatever the vectors' scale."""
    scale = float(np.sqrt(np.mean(norms(vectors) ** 2))) or 1.0
    scale = 1.0 if 0.9 < scale < 1.1 else scale
    svm = LinearSVC(dual=True, tol=1e-2, random_state=0)
    fit_locked(svm, vectors if scale == 1 else vectors / scale, positive)
    return svm.coef_[0] / scale, float(svm.intercept_[0])


def _weigh(counts: Matrix, inside: Matrix, total: Floats) -> Matrix:
    """Weight terms by the root of their absolute naive Bayes log ratio."""
    here = dense(inside)[0] + 1
    there = total + 2 - here
    known = total > 0
    ratio = here / there * (there @ known or 1) / (here @ known or 1)
    return weigh(counts, "tfidf", np.sqrt(np.abs(np.log(ratio))) * known)


class Planes:
    """Training documents, ready to be placed in any category's plane."""

    def __init__(
        self, space: str, matrix: Matrix, indicator: Matrix, counted: bool
    ) -> None:
        check_option("space", space, SPACES)
        self.space = space
        self.matrix = matrix
        self.indicator = indicator.tocsc()
        self._present = presence_of(matrix) if counted else None
        self._total = row_sum(self._present) if counted else None
        if space != "evidence":
            self._occurrences = Occurrences(matrix, self.indicator)

    def positive(self, category: int) -> Bools:
        """Tell which training documents are in a category."""
        positive = np.zeros(self.matrix.shape[0], dtype=bool)
        positive[members(self.indicator, category)] = True
        return positive

    def fit_all(
        self, rngs: Sequence[np.random.Generator]
    ) -> Iterator[tuple[Plane, Floats, Floats]]:
        """Yield what `fit` gives for each category, each with its own generator."""
        if self.space == "energy" and len(rngs) > _FEW_CATEGORIES:
            placed = energy_coordinates(self._occurrences, self._present)
            for category, (x, y) in enumerate(placed):
                yield EnergyPlane(self._occurrences, category), x, y
            return
        for category, rng in enumerate(rngs):
            with quietly():
                fitted = self.fit(category, rng)
            yield fitted

    def fit(
        self, category: int, rng: np.random.Generator
    ) -> tuple[Plane, Floats, Floats]:
        """Return a category's plane, and the training documents' places in it."""
        if self.space != "evidence":
            kind = EnergyPlane if self.space == "energy" else LikelihoodPlane
            plane = kind(self._occurrences, category)
            return plane, *plane.place_present(self._present)
        # An SVM is nearly always right about its own training documents, so each is
        # placed by a model that has not seen it.
        positive = self.positive(category)
        present = self._present
        folds = stratified_folds(positive, _FOLDS, rng)
        x, y = np.empty((2, len(positive)))
        for fold in track(np.unique(folds), "Weighing the evidence", _FOLDS):
            held = folds == fold
            rest = None if present is None else row_sum(present[~held])
            model = EvidencePlane.fit(self.matrix[~held], positive[~held], rest)
            x[held], y[held] = model.place(self.matrix[held])
        return EvidencePlane.fit(self.matrix, positive, self._total), x, y
