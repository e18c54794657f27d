"""The terms that a reason names."""

from functools import lru_cache

from corpuscope.corpus.corpus import Corpus
from corpuscope.corpus.terms import contrast, strongest
from corpuscope.findings.margins import Shape
from corpuscope.utils.matrices import row_sum
from corpuscope.utils.typing import Floats, Ints

_MOST_NAMED = 5
_KEPT_CENTROIDS = 32  # Each has a number for every term.


class Terms:
    """Compares documents with the cores of categories. Vectors alone have no terms."""

    def __init__(self, corpus: Corpus, shapes: dict[int, Shape]) -> None:
        self._corpus = corpus
        self._shapes = shapes
        self._judged = {corpus.categories[column]: column for column in shapes}
        self._centroid = lru_cache(_KEPT_CENTROIDS)(self._mean_of_core)

    def of_document(
        self, row: int, toward: int | None, away: int | None
    ) -> tuple[int, ...]:
        """Return a document's terms that are usual in one category and not another."""
        if not self._corpus.has_terms:
            return ()
        units = self._corpus.word_units
        cells = slice(*units.indptr[row : row + 2])
        terms = units.indices[cells]
        weights = units.data[cells]
        pull = weights if toward is None else self._centroid(toward)[terms]
        push = 0 if away is None else self._centroid(away)[terms]
        return tuple(terms[strongest(weights * (pull - push), _MOST_NAMED)].tolist())

    def between(
        self, row: int, toward: str | None, away: str | None
    ) -> tuple[int, ...]:
        """Do the same for any two labels, even if they were not judged."""
        judged = self._judged
        return self.of_document(row, judged.get(toward or ""), judged.get(away or ""))

    def of_group(self, category: int, inside: Ints) -> tuple[int, ...]:
        """Return the terms that set some of a category's documents apart."""
        if not self._corpus.has_terms:
            return ()
        vectors = self._corpus.word_units[self._shapes[category].rows]
        return tuple(strongest(contrast(vectors, inside), _MOST_NAMED).tolist())

    def _mean_of_core(self, category: int) -> Floats:
        core = self._shapes[category].core
        return row_sum(self._corpus.word_units[core]) / len(core)
