"""Labels for new documents: the likeliest, how likely, and whether any fits."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression

from corpuscope.category.contest import Contest
from corpuscope.category.topics import NO_TOPIC, company, nearness, topics_of
from corpuscope.category.unseen import UnseenWords
from corpuscope.corpus.corpus import Corpus
from corpuscope.corpus.matrix import as_matrix
from corpuscope.corpus.phrases import are_short, phrase_reader
from corpuscope.corpus.preprocess import Preprocessor
from corpuscope.corpus.values import clean_texts
from corpuscope.corpus.weighting import tidy, weigh
from corpuscope.utils.matrices import blocks, members, norms, unit_rows
from corpuscope.utils.sampling import sample
from corpuscope.utils.typing import Bools, Floats, Ints, Matrix

# Documents to learn from, shared among the categories. None is cut below the second.
_MOST_LEARNT = 100_000
_ENOUGH_EXAMPLES = 1500
# The labelled documents that are held out once, to learn what a margin is worth.
_HELD_SHARE = 0.2
_MOST_HELD = 2000
# A best margin and its lead, for a pick that is surely wrong and one that is surely
# right. With these two, a curve can be fitted even if every held-out pick was right.
_ANCHORS = np.array([[-1.0, 0.0], [1.0, 2.0]])
_CURVE_C = 10  # A light penalty, which matters only for a few held-out documents.
# So many of the documents of known categories may be said to fit nowhere.
_FALSE_ALARMS = 0.1
# A cosine varies about half as much as a margin.
_CROWDING_WEIGHT = 2


class Suggestions(NamedTuple):
    """One entry for each new document."""

    #: The column of the likeliest category; -1 for a document with nothing to read.
    best: Ints
    confidence: Floats
    #: Above zero, no category fits.
    novelty: Floats
    topic: Ints

    @property
    def fits(self) -> Bools:
        """Which documents are like those of their likeliest category."""
        return np.asarray((self.best >= 0) & (self.novelty <= 0))

    def to_frame(self, categories: tuple[str, ...], index: Any = None) -> pd.DataFrame:
        """Return the entries with the categories' names, and topics counted from 1."""
        columns = {
            "suggested": [categories[c] if c >= 0 else None for c in self.best],
            "confidence": self.confidence,
            "fits": self.fits,
            "novelty": self.novelty,
            "topic": pd.arrays.IntegerArray(self.topic + 1, self.topic == NO_TOPIC),
        }
        return pd.DataFrame(columns, index)


class _Trial(NamedTuple):
    """How labelled documents fare when they are held out and judged as new ones."""

    units: Matrix
    margins: Floats
    nearness: Floats
    #: From a margin and its lead to the chance that the pick is right.
    curve: LogisticRegression


def no_suggestions(n: int) -> Suggestions:
    """Return the entries of documents that cannot be judged."""
    return Suggestions(
        np.full(n, -1), np.zeros(n), np.full(n, np.nan), np.full(n, NO_TOPIC)
    )


class Suggester:
    """Learns from some labelled rows of a corpus. It can be pickled."""

    def __init__(self, corpus: Corpus, rows: Ints, seed: int) -> None:
        rows = rows[_examples(corpus.indicator[rows], np.random.default_rng(seed))]
        self._seed = seed
        self._indicator = corpus.indicator[rows]
        self._idf = corpus.idf if corpus.counted else None
        self._preprocessor = corpus.preprocessor if corpus.counted else None
        self._phrases = None
        counts = corpus.matrix[rows]
        if self._preprocessor is not None:
            self._unseen = UnseenWords(self._preprocessor, counts)
        if self._preprocessor is not None and counts.nnz and are_short(counts):
            self._phrases = phrase_reader(self._preprocessor)
            self._units = self._phrases.fit_transform([corpus.texts[r] for r in rows])
        else:
            self._units = self._weighed(counts)

    def of_rows(self, corpus: Corpus, rows: Ints) -> Suggestions:
        """Judge some other documents of the corpus that was learnt from."""
        if self._phrases is None:
            return self._judge(self._weighed(corpus.matrix[rows]))
        return self.of_documents([corpus.texts[row] for row in rows])

    def of_documents(self, documents: Any) -> Suggestions:
        """Judge raw texts, or rows of a matrix if the corpus had no preprocessor."""
        return self._judge(self._read(documents))

    def margins(self, documents: Any) -> Iterator[tuple[slice, Floats]]:
        """Yield some of the same documents at a time, with each category's margins."""
        seen = self._read(documents)[:, : self._units.shape[1]]
        for part in blocks(seen.shape[0], self._indicator.shape[1]):
            yield part, self._contest.margins(seen[part])

    def _read(self, documents: Any) -> Matrix:
        if self._preprocessor is not None:
            return self._read_texts(clean_texts(documents), self._preprocessor)
        matrix = as_matrix(documents)
        if (width := matrix.shape[1]) != self._units.shape[1]:
            raise ValueError(
                f"The rows have {width:,} columns, and the corpus had "
                f"{self._units.shape[1]:,}."
            )
        return self._weighed(matrix)

    def _read_texts(self, texts: Sequence[str], reader: Preprocessor) -> Matrix:
        if not texts:
            return self._units[:0]
        if self._phrases is None:
            units = self._weighed(reader.transform(texts))
        else:
            units = self._phrases.transform(texts)
        return self._unseen.beside(units, texts)

    def _weighed(self, matrix: Matrix) -> Matrix:
        if self._idf is None:
            return unit_rows(matrix)
        return weigh(tidy(matrix), "tfidf", self._idf)

    def _judge(self, units: Matrix) -> Suggestions:
        """Judge rows of length one, which may have more columns than were learnt."""
        found = no_suggestions(units.shape[0])
        filled = np.flatnonzero(norms(units) > 0)
        if not len(filled) or np.count_nonzero(self._indicator.getnnz(axis=0)) < 2:
            return found
        units = units[filled]
        seen = units[:, : self._units.shape[1]]
        best, margins = self._contest.winners(seen)
        novelty = self._novelty(units, seen, margins[:, 0])
        found.best[filled] = best
        found.confidence[filled] = self._trial.curve.predict_proba(margins)[:, 1]
        found.novelty[filled] = novelty
        unfit = np.argsort(-novelty, kind="stable")[: np.count_nonzero(novelty > 0)]
        known = self._units, self._indicator
        found.topic[filled[unfit]] = topics_of(units[unfit], *known)
        return found

    def _novelty(self, units: Matrix, seen: Matrix, margins: Floats) -> Floats:
        """Tell how poorly rows fit, and how much they keep to each other.

        Both are held against the trial, taken as a batch of the same size.
        """
        trial = self._trial
        rng = np.random.default_rng(self._seed)
        n_peers = min(len(margins), len(trial.margins))
        crowding = company(units, n_peers, rng) - nearness(seen, self._units, rng)
        usual = company(trial.units, n_peers, rng) - trial.nearness
        fit = margins - _CROWDING_WEIGHT * (crowding - np.median(usual))
        known_fit = trial.margins - _CROWDING_WEIGHT * (usual - np.median(usual))
        # What a category accepts fits, however sure it is of its other documents.
        return np.asarray(min(np.quantile(known_fit, _FALSE_ALARMS), 0) - fit)

    @cached_property
    def _contest(self) -> Contest:
        return Contest(self._units, self._indicator, self._seed)

    @cached_property
    def _trial(self) -> _Trial:
        rng = np.random.default_rng(self._seed)
        n = self._units.shape[0]
        n_held = min(int(np.ceil(_HELD_SHARE * n)), _MOST_HELD)
        held = sample(n, n_held, rng)
        rest = np.setdiff1d(np.arange(n), held)
        units = self._units[held]
        known = self._units[rest]
        best, margins = Contest(known, self._indicator[rest], self._seed).winners(units)
        is_right = np.asarray(self._indicator[held, best]).ravel() > 0
        curve = LogisticRegression(C=_CURVE_C)
        curve.fit(np.vstack([margins, _ANCHORS]), [*is_right, False, True])
        return _Trial(units, margins[:, 0], nearness(units, known, rng), curve)


def _examples(indicator: Matrix, rng: np.random.Generator) -> Ints:
    """Return the rows to learn from: all, unless some categories are very large."""
    n_categories = indicator.shape[1]
    most = max(_MOST_LEARNT // n_categories, _ENOUGH_EXAMPLES)
    rows_of = (members(indicator, column) for column in range(n_categories))
    kept = [rows[sample(len(rows), most, rng)] for rows in rows_of]
    return np.unique(np.concatenate(kept))
