"""Problems with a known answer, drawn from any corpus with one label a document."""

import warnings
from collections import Counter, defaultdict
from itertools import islice, product

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics.pairwise import cosine_similarity

from corpuscope import Corpus

N_TERMS = 50_000  # In generated documents.


def pool(corpus, least=190):
    """Return the distinct texts of twenty words or more with one label, by label."""
    texts, seen = defaultdict(list), set()
    for text, labels in zip(corpus.texts, corpus.labels, strict=True):
        if len(labels) == 1 and len(text.split()) >= 20 and text not in seen:
            seen.add(text)
            texts[labels[0]].append(text)
    return {label: own for label, own in sorted(texts.items()) if len(own) >= least}


def long_pool(corpus, names, n_words=1000, least=25):
    """Return the beginnings of the texts that have just one of `names`, by that one."""
    texts = {name: [] for name in names}
    for text, labels in zip(corpus.texts, corpus.labels, strict=True):
        if len(own := texts.keys() & labels) == 1:
            texts[own.pop()].append(" ".join(text.split()[:n_words]))
    return {name: own for name, own in texts.items() if len(own) >= least}


def corpus_of(texts, labels=None):
    with warnings.catch_warnings(action="ignore"):
        return Corpus(texts, labels)


def peer_vectors(texts):
    return TfidfVectorizer(sublinear_tf=True, stop_words="english").fit_transform(texts)


def _draw(texts, size, rng):
    return [texts[i] for i in rng.permutation(len(texts))[:size]]


def _shuffled(parts, rng):
    texts = [text for part in parts for text in part]
    truth = np.repeat(np.arange(len(parts)), [len(part) for part in parts])
    order = rng.permutation(len(texts))
    return [texts[i] for i in order], truth[order]


def strangers(topics, rng, clustered, size=150):
    """Return `size` texts of one topic with strangers, and which those are."""
    home, *others = rng.permutation(list(topics))
    own = _draw(topics[home], size, rng)
    number = round(len(own) * (37 if clustered else 8) / 150)
    # Topics have equal chances, or the largest would give strangers that cluster.
    origins = Counter(rng.choice(others[: 1 if clustered else None], number))
    abroad = [
        text for name, n in origins.items() for text in _draw(topics[name], n, rng)
    ]
    return _shuffled([own, abroad], rng)


def groups(topics, rng):
    """Return 30 to 70 texts from each of two to four topics, and their topics."""
    names = rng.permutation(list(topics))[: rng.integers(2, 5)]
    return _shuffled([_draw(topics[n], rng.integers(30, 71), rng) for n in names], rng)


def label_errors(topics, rng, batched):
    """Return up to 300 texts a topic, labels with 5% wrong, and the true labels."""
    texts, truth = _shuffled([_draw(own, 300, rng) for own in topics.values()], rng)
    given, k, wanted = truth.copy(), len(topics), round(0.05 * len(texts))
    if not batched:
        wrong = rng.choice(len(texts), wanted, replace=False)
        given[wrong] = (truth[wrong] + rng.integers(1, k, wanted)) % k
    vectors = peer_vectors(texts)
    while (given != truth).sum() < wanted:
        first = rng.choice(np.flatnonzero(given == truth))
        kin = np.flatnonzero((truth == truth[first]) & (given == truth))
        nearness = (vectors[kin] @ vectors[first].T).toarray().ravel()
        batch = kin[np.argsort(-nearness, kind="stable")[:25]]
        given[batch] = (truth[first] + rng.integers(1, k)) % k
    return texts, given, truth


def generated(n, n_categories, seed=0, length=80):
    """Return Zipf words in Zipf-sized categories, with 2% of the labels swapped."""
    words, labels = _generated_words(n, n_categories, seed, length)
    parts = (np.ones(words.size), words.ravel(), np.arange(n + 1) * length)
    return Corpus.from_matrix(
        sparse.csr_matrix(parts, (n, N_TERMS)), labels, kind="counts"
    )


def generated_texts(n, n_categories, seed=0, length=24):
    """Return the same as texts, with their labels."""
    words, labels = _generated_words(n, n_categories, seed, length)
    syllables = [first + second for first in "bcdfgkmnprtvz" for second in "aou"]
    spellings = islice(product(syllables, repeat=4), N_TERMS)
    names = np.array(["".join(parts) for parts in spellings], dtype=object)
    return [" ".join(row) for row in names[words]], labels


def _generated_words(n, n_categories, seed, length):
    rng = np.random.default_rng(seed)

    def zipf(size, shape):
        weights = 1 / np.arange(1, size + 1)
        return rng.choice(size, shape, p=weights / weights.sum())

    truth = np.concatenate(
        [np.arange(n_categories), zipf(n_categories, n - n_categories)]
    )
    jargon = rng.integers(N_TERMS, size=(n_categories, 200))
    own = jargon[truth[:, None], zipf(200, (n, length // 4))]
    words = np.hstack([own, zipf(N_TERMS, (n, length - length // 4))])
    return words, np.where(rng.random(n) < 0.02, rng.permutation(truth), truth)


def near_misses(rows, rng):
    """Return the texts of 30 intents, with 5% given one of the three nearest."""
    rows = rows[rows.true.isin(rng.choice(rows.true.unique(), 30, replace=False))]
    rows = rows.iloc[rng.permutation(len(rows))]
    truth = np.unique(rows.true, return_inverse=True)[1]
    vectors = TfidfVectorizer(sublinear_tf=True).fit_transform(rows.text)
    centroids = [np.asarray(vectors[truth == k].mean(axis=0))[0] for k in range(30)]
    nearest = np.argsort(-cosine_similarity(centroids), axis=1)[:, 1:4]
    wrong = rng.choice(len(truth), round(0.05 * len(truth)), replace=False)
    given = truth.copy()
    given[wrong] = nearest[truth[wrong], rng.integers(3, size=len(wrong))]
    return list(rows.text), given, truth
