"""The out-of-fold models that measure the margins.

A batch of similar documents with one wrong label fools cross-validation, since they
vouch for each other. A Forward Search core leaves them out. So each category gets
three out-of-fold models: on all documents; on those nearer their own core than a
rival's; and on those that the first two both accept.
"""

from functools import partial

import numpy as np
from sklearn import config_context
from sklearn.svm import LinearSVC

from corpuscope.findings.category_searches import (
    MIN_SIZE,
    CategorySearch,
    search_category,
    well_separated,
)
from corpuscope.findings.evidence import Margins
from corpuscope.findings.parallel import Mapper
from corpuscope.utils.matrices import (
    blocks,
    entry_rows,
    members,
    membership,
    norms,
    products,
    top_columns,
    unit_rows,
    used_columns,
)
from corpuscope.utils.progress import track
from corpuscope.utils.sampling import sample, stratified_folds
from corpuscope.utils.svm import fit_locked
from corpuscope.utils.typing import Bools, Floats, Ints, Matrix

# These bound the work for one category, so that an audit grows with their number.
_RIVALS = 4
_FOLDS = 4
_MOST_EXAMPLES = 1500  # Of each side, for one model.
# Random documents that show each model what lies beyond its rivals.
_BACKGROUND = 150
# A soft margin, since some labels are wrong, and a rough one: only the order matters.
_SVM = {"C": 0.3, "tol": 0.1, "dual": True, "class_weight": "balanced"}
_NO_COSINE = -2  # Below any real one.


def measure(
    units: Matrix,
    indicator: Matrix,
    probabilities: Floats | None,
    seed: int,
    run: Mapper,
) -> Margins:
    """Search and model every category that is large enough.

    The other category with the highest of a document's `probabilities` is a rival too.
    """
    filled = norms(units) > 0
    n_labels = np.diff(indicator.tocsr().indptr)
    rows_of = {c: members(indicator, c) for c in range(indicator.shape[1])}
    judged = {
        c: rows[filled[rows]]
        for c, rows in rows_of.items()
        if filled[rows].sum() >= MIN_SIZE
    }
    found = run(
        search_category,
        [(rows, (seed, c)) for c, rows in judged.items()],
        "Searching categories",
    )
    searches = dict(zip(judged, found, strict=True))
    row, category, own, nearness = _candidates(units, searches, filled, probabilities)
    margins = Margins(searches, row, category, own, nearness, nearness, n_labels)
    model = partial(_modelled, margins, filled, seed, run)
    by_core = _trusted(margins, margins.best_rival(nearness)[0][row] - nearness)
    margins.plain, second = model([n_labels[row] > 0, by_core], "Checking labels")
    by_both = _trusted(
        margins, np.maximum(margins.deficit(margins.plain), margins.deficit(second))
    )
    [margins.trusting] = model([by_both], "Checking labels again")
    margins.searches = well_separated(units, searches, np.random.default_rng(seed))
    return margins


def margins_of(
    units: Matrix, candidates: Matrix, labels: Ints, seed: int, run: Mapper
) -> Floats:
    """Return out-of-fold margins for the entries of documents by categories.

    The models learn from each document's category in `labels`. An entry has zero if its
    category is too small to judge, or its document is empty.
    """
    filled = norms(units) > 0
    rows, categories = entry_rows(candidates), candidates.indices
    is_own = categories == labels[rows]
    sizes = np.bincount(categories, is_own & filled[rows])
    judged = np.flatnonzero(filled[rows] & (sizes >= MIN_SIZE)[categories])
    judged = judged[np.argsort(categories[judged], kind="stable")]
    n_labels = np.bincount(rows[is_own], minlength=len(filled))
    found = np.zeros(candidates.nnz)
    entries = rows[judged], categories[judged], is_own[judged]
    margins = Margins({}, *entries, found[judged], found[judged], n_labels)
    everything = np.ones(len(judged), dtype=bool)
    what = "Learning from the votes"
    [found[judged]] = _modelled(margins, filled, seed, run, [everything], what)
    return found


def nearest_rivals(units: Matrix, weights: Matrix, n_rivals: int) -> tuple[Ints, Ints]:
    """Pair each document that has weights with the nearest categories that it lacks."""
    centroids = unit_rows(weights.T.tocsr() @ units)
    rows = np.flatnonzero(weights.getnnz(axis=1))
    k = min(n_rivals, weights.shape[1])
    nearest: list[Ints] = [rows[:0]]
    for part in blocks(len(rows), weights.shape[1]):
        cosines = products(units[rows[part]], centroids)
        cosines[weights[rows[part]].nonzero()] = _NO_COSINE
        nearest.append(top_columns(cosines, k).ravel())
    return np.repeat(rows, k), np.concatenate(nearest)


def _modelled(
    margins: Margins,
    filled: Bools,
    seed: int,
    run: Mapper,
    trusts: list[Bools],
    what: str,
) -> Floats:
    """Return each entry's out-of-fold margin, for each choice of entries to trust."""
    usable = np.flatnonzero(filled & (margins.n_labels > 0))
    background = usable[sample(len(usable), _BACKGROUND, np.random.default_rng(seed))]
    jobs = []
    for category, part in margins.by_category():
        extra = np.setdiff1d(background, margins.row[part], assume_unique=True)
        rows = np.append(margins.row[part], extra)
        positive = np.append(margins.own[part], np.zeros(len(extra), dtype=bool))
        uses = [np.append(own[part], np.ones(len(extra), dtype=bool)) for own in trusts]
        jobs.append((rows, positive, uses, len(extra), (seed, category)))
    return np.hstack([np.empty((len(trusts), 0)), *run(_out_of_fold, jobs, what)])


def _candidates(
    units: Matrix,
    searches: dict[int, CategorySearch],
    filled: Bools,
    probabilities: Floats | None,
) -> tuple[Ints, Ints, Bools, Floats]:
    """List each document's labels and nearest other cores, with its cosine to each."""
    n = units.shape[0]
    names = np.array(list(searches), dtype=int)
    if not searches:
        return names, names, names > 0, names * 0.0
    centroids = unit_rows(
        membership([search.core for search in searches.values()], n) @ units
    )
    labelled = membership([search.rows for search in searches.values()], n).T.tocsr()
    entries = [
        (s.rows, np.full(len(s.rows), c), s.similarity) for c, s in searches.items()
    ]
    n_own = labelled.nnz
    parts = blocks(n, len(names))
    for part in track(parts, "Finding rivals", len(parts)):
        cosines = products(units[part], centroids)
        cosines[labelled[part].nonzero()] = _NO_COSINE
        cosines[~filled[part]] = _NO_COSINE
        top = top_columns(cosines, _RIVALS)
        if probabilities is not None:
            chances = np.where(cosines > _NO_COSINE, probabilities[part, names], -1)
            favourite = chances.argmax(axis=1)
            lacking = (top != favourite[:, None]).all(axis=1)
            top[lacking, -1] = favourite[lacking]  # It replaces the farthest rival.
        values = np.take_along_axis(cosines, top, axis=1)
        rows, ranks = np.nonzero(values > _NO_COSINE)
        entries.append(
            (rows + part.start, names[top[rows, ranks]], values[rows, ranks])
        )
    row, category, nearness = map(np.concatenate, zip(*entries, strict=True))
    order = np.argsort(category, kind="stable")
    return row[order], category[order], order < n_own, nearness[order]


def _trusted(margins: Margins, deficit: Floats) -> Bools:
    """Tell which entries to train on: labels that beat their rivals, and negatives.

    The better half of each category is trusted in any case.
    """
    trusted = margins.own & (deficit < 0)
    for _, part in margins.by_category():
        own = margins.own[part]
        trusted[part] |= own & (deficit[part] <= np.median(deficit[part][own]))
    # A document serves as a negative unless all its judged labels are in doubt.
    n = len(margins.n_labels)
    judged = np.bincount(margins.row[margins.own], minlength=n) > 0
    sound = np.bincount(margins.row[trusted], minlength=n) > 0
    negative = (margins.n_labels > 0) & (sound | ~judged)
    return np.where(margins.own, trusted, negative[margins.row])


def _out_of_fold(
    units: Matrix,
    rows: Ints,
    positive: Bools,
    uses: list[Bools],
    n_extra: int,
    seed: tuple[int, int],
) -> Floats:
    """Return out-of-fold margins, one set for each mask in `uses`."""
    vectors, _ = used_columns(units[rows])
    rng = np.random.default_rng(seed)
    folds = stratified_folds(positive, _FOLDS, rng)
    margins = np.zeros((len(uses), len(rows)))
    svm = LinearSVC(**_SVM, random_state=0)
    with config_context(assume_finite=True, skip_parameter_validation=True):
        for margin, use in zip(margins, uses, strict=True):
            for held in (folds == fold for fold in range(_FOLDS)):
                sides = [
                    np.flatnonzero(use & ~held & side) for side in (positive, ~positive)
                ]
                if not all(map(len, sides)):  # There is nothing to compare.
                    margin[held] = np.where(positive[held], 1, -1)
                    continue
                training = np.concatenate(
                    [s[sample(len(s), _MOST_EXAMPLES, rng)] for s in sides]
                )
                fit_locked(svm, vectors[training], positive[training])
                margin[held] = (vectors @ svm.coef_[0])[held] + svm.intercept_[0]
    return margins[:, : len(rows) - n_extra]
