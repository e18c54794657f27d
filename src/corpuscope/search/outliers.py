"""Which documents do not belong with the others."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse, special

from corpuscope.corpus.corpus import Corpus, indexed, vectors_of
from corpuscope.corpus.indexed import IndexedCorpus
from corpuscope.corpus.phrases import Phrases
from corpuscope.corpus.weighting import inverse_frequency, weigh
from corpuscope.search.forward import forward_search, grow, robust_start
from corpuscope.search.results import quantile_frame
from corpuscope.utils.checks import check_integer
from corpuscope.utils.matrices import (
    blocks,
    entry_rows,
    filled_units,
    products,
    reciprocal,
    row_sum,
    sums_by,
)
from corpuscope.utils.progress import busy, quietly, track
from corpuscope.utils.sampling import generator, sample
from corpuscope.utils.typing import Bools, Floats, Ints, Matrix, Seed

#: Fewer documents leave no core to measure against.
MIN_DOCUMENTS = 6
_CORE_SHARE = 0.6  # So up to two fifths may be strangers without entering the core.
_NEIGHBOURS = 10
_CORE_NEIGHBOURS = 5
# Neighbours are sought among all documents, or a sample that keeps to so many cosines.
_MOST_COSINES = 50_000_000
# Within one category, the full idf would mute the very words that make it one.
_IDF_POWER = 0.5
_SPECIFICITY_POWER = 2  # Words that other categories lack say most about belonging.
_PAIR_WEIGHT = 0.6  # Pairs of words tell long texts apart, and are noise in short ones.
_SEARCHED = 1000  # Documents. A larger collection is sampled down to this.
_FLOOR = 1e-4  # Replaces a cosine of zero or less, which has no logarithm.
# A term counts by this power of the number of core documents that use it. The centroid
# gives the many rare terms a say, and strangers share those by chance.
_COMMONNESS_POWER = 2
# Each document is smoothed with this many typical terms, since a short one can
# miss all of the core's words by chance.
_PRIOR_TERMS = 2
# A median deviation is as sure as a standard deviation from this share of the rows.
_MAD_EFFICIENCY = 0.37
_LEAST_SPREAD = 1e-3  # Equal documents differ by rounding alone.


class Judgement(NamedTuple):
    """The core's rows; then each row's cosine with its centroid, and its flag."""

    core: Ints
    similarity: Floats
    outlier: Bools


@busy("Finding outliers")
def find_outliers(
    data: Any,
    *,
    alpha: float = 0.01,
    weighting: str = "tfidf",
    random_state: Seed = None,
) -> pd.DataFrame:
    """Score and flag the documents that lie far from a collection's core.

    The core is the first 60% of a Forward Search, so strangers that resemble each
    other cannot vouch for each other. The score is high for a document that is unlike
    its ten nearest neighbours, unlike the core's five nearest members, and written in
    words that the core seldom uses. The flag is a test of its own, which allows for a
    document's length, so the flagged need not be exactly those with the highest scores.

    Parameters
    ----------
    data : Corpus or matrix
        Usually one category, of at least six documents.
    alpha : float, default=0.01
        The share of ordinary documents that may be flagged, on average over
        collections. It assumes that they are one group.
    weighting : {"tfidf", "tf", "binary"}, default="tfidf"
        How a corpus's counts become vectors. Under "tfidf", the score also reads the
        texts' unstemmed words and their pairs.
    random_state : int or None
        Seeds the samples that stand for a large collection.

    Returns
    -------
    DataFrame
        By id: `score` (high is odd) and `outlier`. Empty documents are outliers.
    """
    if not 0 < alpha < 1:
        raise ValueError(f"alpha must be between 0 and 1, not {alpha!r}.")
    vectors, ids = vectors_of(data, weighting)
    filled, units = filled_units(vectors)
    if len(filled) < MIN_DOCUMENTS:
        raise ValueError(
            f"Finding outliers needs at least {MIN_DOCUMENTS} documents with words, "
            f"but got {len(filled)}. Choose a larger category."
        )
    score = np.ones(len(ids))
    outlier = np.ones(len(ids), dtype=bool)
    rng = generator(random_state)
    outlier[filled] = judge(units, alpha, rng).outlier
    if isinstance(data, Corpus) and indexed(data).counted and weighting == "tfidf":
        _, units = filled_units(_fine_weights(indexed(data), filled))
    score[filled] = _scores(units, rng)
    return pd.DataFrame({"score": score, "outlier": outlier}, ids)


@busy("Simulating")
def envelopes(
    corpus: Corpus,
    quantiles: tuple[float, ...] = (0.01, 0.5, 0.99),
    *,
    n_simulations: int = 100,
    m0: int = 5,
    weighting: str = "tfidf",
    random_state: Seed = None,
) -> pd.DataFrame:
    """Simulate the minimum dissimilarity of a homogeneous collection.

    Each simulation deals the corpus's words out again at random, keeping the length
    of every document. That assumes independent words from one distribution. It
    suits `make_zipf`; real text repeats its words, and leaves the envelopes even
    when nothing is wrong, so judge it with `find_outliers`.

    Parameters
    ----------
    corpus : Corpus
        With term counts.
    quantiles : tuple of float, default=(0.01, 0.5, 0.99)
        They hold for each step alone, not for a whole curve.
    n_simulations : int, default=100
        The number of searches.
    m0, weighting, random_state
        As in `forward_search`.

    Returns
    -------
    DataFrame
        One row a step and one column a quantile. Its `attrs` tell what it is for:
        the `statistic`, the `weighting` and the number of `documents`.
    """
    check_integer("n_simulations", n_simulations, 2, 10_000)
    counts = indexed(corpus).own_counts()
    rng = generator(random_state)
    curves = []
    rows = np.repeat(entry_rows(counts), counts.data)
    words = np.repeat(counts.indices, counts.data)
    for _ in track(range(n_simulations), "Simulating", n_simulations):
        cells = (np.ones(len(words)), (rows, rng.permutation(words)))
        dealt = weigh(
            sparse.csr_matrix(cells, counts.shape), weighting, indexed(corpus).idf
        )
        with quietly():
            search = forward_search(dealt, m0=m0, random_state=rng)
        curves.append(search.min_dissimilarity)
    bounds = quantile_frame(np.array(curves), quantiles, search.steps)
    bounds.attrs = {"statistic": "min_dissimilarity", "weighting": weighting}
    bounds.attrs["documents"] = len(corpus)
    return bounds


def _find_core(units: Matrix, rng: np.random.Generator) -> Ints:
    """Return the rows that a search from a robust start takes in first."""
    rows = sample(units.shape[0], _SEARCHED, rng)
    size = round(_CORE_SHARE * len(rows))
    part = units[rows]
    start = robust_start(part, min(5, size), rng)
    bundle = grow(part, pd.RangeIndex(len(rows)), start[None], growth=0, last=size)
    return rows[bundle.search(0).subset(size)]


def _similarity_to(units: Matrix, members: Ints) -> Floats:
    """Return each row's cosine with the centroid of the members other than itself."""
    total = row_sum(units[members])
    inside = np.bincount(members, minlength=units.shape[0])
    product = units @ total
    # The squared length of the sum, less a member's own unit vector.
    squared = total @ total - inside * (2 * product - 1)
    return np.asarray(
        (product - inside) * reciprocal(np.sqrt(squared * (squared > 1e-9)))
    )


def _fine_weights(corpus: IndexedCorpus, rows: Ints) -> Matrix:
    """Weigh some documents' terms, with their unstemmed words and pairs beside them."""
    counts = corpus.counts[rows]
    # About one, unless they were cut from a corpus in which the term is rarer.
    specificity = (
        np.asarray(corpus.idf) / inverse_frequency(counts)
    ) ** _SPECIFICITY_POWER
    parts = [(counts, specificity)]
    if corpus.preprocessor is not None:
        texts = [corpus.texts[row] for row in rows]
        phrases = Phrases(texts, corpus.preprocessor, every_word=False)
        by_word, by_pair = phrases.inherited(pd.Series(specificity, corpus.vocabulary))
        parts.append((phrases.unstemmed(), by_word))
        parts.append((phrases.pairs(), _PAIR_WEIGHT * by_pair))
    weights = [factor * inverse_frequency(own) ** _IDF_POWER for own, factor in parts]
    counts = sparse.hstack([own for own, _ in parts], format="csr")
    return weigh(counts, "tfidf", np.concatenate(weights))


def _scores(units: Matrix, rng: np.random.Generator) -> Floats:
    """Return one minus the geometric mean of three measures of belonging.

    Neighbours find a lone stranger, also in a category of several groups. The two
    measures against the core find strangers that are each other's neighbours.
    """
    n = units.shape[0]
    core = _find_core(units, rng)
    compared = sample(n, max(_SEARCHED, _MOST_COSINES // n), rng)
    measures = [
        _nearness(units, compared, _NEIGHBOURS),
        _nearness(units, core, _CORE_NEIGHBOURS),
        _familiarity(units, core) if _are_words(units) else _similarity_to(units, core),
    ]
    return np.asarray(1 - np.cbrt(np.maximum(measures, _FLOOR).prod(axis=0)))


def _nearness(units: Matrix, members: Ints, k: int) -> Floats:
    """Return each row's mean cosine with the k nearest members other than itself."""
    n = units.shape[0]
    k = min(k, len(members) - 1)
    others = units[members]
    nearness = np.empty(n)
    parts = blocks(n, len(members))
    for part in track(parts, "Scoring outliers", len(parts)):
        cosines = products(units[part], others)
        cosines[np.arange(n)[part, None] == members] = -1
        nearness[part] = np.partition(cosines, -k, axis=1)[:, -k:].mean(axis=1)
    return nearness


def _familiarity(units: Matrix, core: Ints) -> Floats:
    """Return the length of each row, with its terms damped as the core lacks them."""
    terms = sparse.csr_matrix(units)
    users, _ = _core_users(terms, core)
    shares = np.log1p(users) / np.log1p(len(core))
    return np.sqrt(sums_by(entry_rows(terms), terms.data**2 * shares, terms.shape[0]))


def judge(units: Matrix, alpha: float, rng: np.random.Generator) -> Judgement:
    """Find the core of some unit vectors, and test each against it."""
    core = _find_core(units, rng)
    n = units.shape[0]
    similarity = _similarity_to(units, core)
    # Student's t, since the spread is only estimated, and roughly so from few rows.
    limit = -special.stdtrit(_MAD_EFFICIENCY * n, alpha)
    if _are_words(units):
        terms = sparse.csr_matrix(units)
        outlier = _shortfall(terms, core, similarity) > limit
        outlier |= _chance_of_sharing_no_term(terms) < alpha
    else:
        # A cosine of signed vectors may well be zero, where a logit has no floor.
        outlier = _z_scores(np.arccos(np.clip(similarity, -1, 1))) > limit
    return Judgement(core, similarity, outlier)


def _shortfall(units: sparse.csr_matrix, core: Ints, similarity: Floats) -> Floats:
    """Return a robust z-score of how much less like the core each text is than most."""
    n_terms = units.getnnz(axis=1)
    trust = n_terms / (n_terms + _PRIOR_TERMS)
    z_scores = []
    for cosines in (similarity, _common_words_cosine(units, core)):
        cosines = np.maximum(cosines, _FLOOR)
        shrunk = trust * cosines + (1 - trust) * np.median(cosines)
        z_scores.append(_z_scores(-special.logit(np.minimum(shrunk**2, 1 - 1e-9))))
    return np.asarray(np.mean(z_scores, axis=0))


def _z_scores(values: Floats) -> Floats:
    """Standardise by the median and the median deviation, to resist outliers."""
    deviations = values - np.median(values)
    spread = np.median(np.abs(deviations)) / special.ndtri(0.75)
    return np.asarray(deviations / max(spread, _LEAST_SPREAD))


def _are_words(units: Matrix) -> bool:
    """Tell whether rows are term weights: mostly zero, and never negative."""
    n_filled = (units != 0).sum()
    return bool(units.min() >= 0 and 2 * n_filled < np.prod(units.shape))


def _core_users(units: sparse.csr_matrix, core: Ints) -> tuple[Floats, Floats]:
    """Count each term's users in the core: for each entry without its row, and all."""
    is_in_core = np.isin(entry_rows(units), core, kind="table")
    users = sums_by(units.indices, is_in_core, units.shape[1])
    return users[units.indices] - is_in_core, users


def _common_words_cosine(units: sparse.csr_matrix, core: Ints) -> Floats:
    """Return each row's cosine with the terms that most of the core's others use."""
    others, users = _core_users(units, core)
    weights = units.data * others**_COMMONNESS_POWER
    product = sums_by(entry_rows(units), weights, units.shape[0])
    return np.asarray(product / np.linalg.norm(users**_COMMONNESS_POWER))


def _chance_of_sharing_no_term(units: sparse.csr_matrix) -> Floats:
    """Return how likely a row is to share no term by chance, or 1 if it shares one.

    Such a row must stand out even where several groups widen the spread. The chance
    that a term is new is Good and Turing's estimate: the share of terms used once.
    """
    is_used_once = units.getnnz(axis=0)[units.indices] == 1
    n_shared = np.bincount(entry_rows(units), ~is_used_once, units.shape[0])
    return np.where(n_shared > 0, 1.0, is_used_once.mean() ** units.getnnz(axis=1))
