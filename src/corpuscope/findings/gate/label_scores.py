"""How doubtful labels are, by models of the trusted documents that have not seen them.

Held-out trusted documents are scored with their own labels and with planted wrong ones.
That gives the scale on which a batch's scores are read.
"""

from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from corpuscope.category.one_vs_rest import OneVsRest
from corpuscope.utils.matrices import blocks, dense, products, top_columns, unit_rows
from corpuscope.utils.progress import quietly, track
from corpuscope.utils.typing import Bools, Floats, Ints, Matrix

N_FOLDS = 5
# Folds are held out in turn, until so many documents are scored or so many categories
# learnt. More would take longer than an audit, and hardly narrow the interval.
_ENOUGH_HELD = 4000
_MOST_LEARNT = 400
_WORK = 45_000_000  # For the same reason, a fold gets less than `OneVsRest` would take.
#: A score is the chance of an error, were this share of all labels wrong.
PRIOR = 0.1
_RIVALS = 4  # For each document of the batch, as in the audit.
_NO_RIVAL = -2.0  # The margin of a rival that does not exist.


class Scored(NamedTuple):
    """Some documents' most doubtful labels, as columns, and their scores."""

    labels: Ints
    scores: Floats

    def take(self, chosen: Bools) -> "Scored":
        """Return some of the documents."""
        return Scored(self.labels[chosen], self.scores[chosen])


class Judged(NamedTuple):
    """New documents' scores, and an entry for each of their labels and rivals."""

    scored: Scored
    rows: Ints
    columns: Ints
    is_own: Bools
    margins: Floats


class Scale(NamedTuple):
    """The scores of held-out trusted documents."""

    own: Scored
    #: With a label replaced by a random other, and by the nearest category.
    at_random: Floats
    near_miss: Floats


class LabelScorer:
    """One model for each held-out fold, and a curve from their margins to scores."""

    def __init__(self, units: Matrix, labels: Matrix, folds: Ints, seed: int) -> None:
        """Each row of `units` has a fold, and at least one of `labels`."""
        rng = np.random.default_rng(seed)
        nearest = _nearest_categories(units, labels)
        n_needed = np.searchsorted(np.bincount(folds).cumsum(), _ENOUGH_HELD) + 1
        n_affordable = max(_MOST_LEARNT // labels.shape[1], 1)
        used = np.unique(folds)[: min(n_needed, n_affordable)]
        self._models = []
        tried = []
        for fold in track(used, "Learning the trusted labels", len(used)):
            rest = folds != fold
            with quietly():
                model = OneVsRest(units[rest], labels[rest].tocsc(), seed, _WORK)
            self._models.append(model)
            held = rng.permutation(np.flatnonzero(folds == fold))[:_ENOUGH_HELD]
            for part in blocks(len(held), labels.shape[1]):
                margins = model.margins(units[held[part]])
                is_own = dense(labels[held[part]]) > 0
                tried.append(_with_errors(margins, is_own, nearest, rng))
        weakest, own, at_random, near_miss = map(
            np.concatenate, zip(*tried, strict=True)
        )

        weights = np.repeat([1 - PRIOR, PRIOR / 2, PRIOR / 2], len(own))
        is_wrong = np.repeat([False, True, True], len(own))
        features = np.vstack([own, at_random, near_miss])
        self._curve = LogisticRegression(C=10).fit(features, is_wrong, weights)
        self.scale = Scale(
            Scored(weakest, self._scores(own)),
            self._scores(at_random),
            self._scores(near_miss),
        )

    def judge(self, units: Matrix, labels: Matrix) -> Judged:
        """Score new documents. One with no label gets a score that means nothing."""
        found = []
        for part in blocks(units.shape[0], labels.shape[1] * len(self._models)):
            is_own = dense(labels[part]) > 0
            each = [model.margins(units[part]) for model in self._models]
            # A mean of the models would be more accurate than those on the scale.
            scores = [self._scores(_features(own, is_own)) for own in each]
            margins = np.mean(each, axis=0)
            cells = np.nonzero(is_own | _are_rivals(margins, is_own))
            entries = cells[0] + part.start, cells[1], is_own[cells], margins[cells]
            found.append((_weakest(margins, is_own), np.mean(scores, axis=0), *entries))
        weakest, means, *joined = map(np.concatenate, zip(*found, strict=True))
        return Judged(Scored(weakest, means), *joined)

    def _scores(self, features: Floats) -> Floats:
        return np.asarray(self._curve.predict_proba(features)[:, 1])


def _nearest_categories(units: Matrix, labels: Matrix) -> Ints:
    """Return, for each category, the other one with the nearest centroid."""
    centroids = unit_rows(labels.T.tocsr() @ units)
    n = centroids.shape[0]
    nearest = np.empty(n, dtype=int)
    for part in blocks(n, n):
        cosines = products(centroids[part], centroids)
        np.fill_diagonal(cosines[:, part], -np.inf)
        nearest[part] = cosines.argmax(axis=1)
    return nearest


def _with_errors(
    margins: Floats, is_own: Bools, nearest: Ints, rng: np.random.Generator
) -> tuple[Ints, Floats, Floats, Floats]:
    """Return the weakest labels, and the features with no error and with each kind."""
    lots = rng.random(is_own.shape)
    old = np.where(is_own, lots, -1).argmax(axis=1)
    at_random = np.where(is_own, -1, lots).argmax(axis=1)
    rows = np.arange(len(old))
    near = np.where(is_own[rows, nearest[old]], at_random, nearest[old])
    features = []
    for new in (old, at_random, near):
        is_given = is_own.copy()
        is_given[rows, old] = False
        is_given[rows, new] = True
        features.append(_features(margins, is_given))
    return _weakest(margins, is_own), features[0], features[1], features[2]


def _weakest(margins: Floats, is_own: Bools) -> Ints:
    return np.asarray(np.where(is_own, margins, np.inf).argmin(axis=1))


def _are_rivals(margins: Floats, is_own: Bools) -> Bools:
    others = np.where(is_own, -np.inf, margins)
    found = np.zeros_like(is_own)
    np.put_along_axis(found, top_columns(others, _RIVALS), True, axis=1)
    return found


def _features(margins: Floats, is_own: Bools) -> Floats:
    """Return the weakest label's margin, the best rival's, and how far that leads."""
    own = margins[np.arange(len(margins)), _weakest(margins, is_own)]
    rival = np.where(is_own, _NO_RIVAL, margins).max(axis=1)
    return np.column_stack([own, rival, np.maximum(rival - own, 0)])
