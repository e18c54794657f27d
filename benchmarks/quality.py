"""Outliers, groups, label errors and classification, each beside its peer."""

from collections import Counter

import numpy as np
from sklearn.metrics import adjusted_rand_score, average_precision_score, roc_auc_score

import corpuscope as cs
from benchmarks import labelled, peers, problems

COLUMNS = ("Problem", "Corpus", "corpuscope", "Peer", "Target", "Met")
# Constants were chosen on the corpora with a dagger, on seeds from 100 up.
SEEDS = range(20)


def mean(trial, *arguments, seeds=SEEDS):
    return np.mean(
        [trial(np.random.default_rng(seed), *arguments) for seed in seeds], axis=0
    )


def met(condition):
    return "yes" if condition else "**no**"


def strangers(rng, topics, clustered, size):
    texts, truth = problems.strangers(topics, rng, clustered, size)
    found, vectors = (
        cs.find_outliers(problems.corpus_of(texts), random_state=0),
        problems.peer_vectors(texts),
    )
    areas = (
        roc_auc_score(truth, score)
        for score in (found.score, peers.neighbours(vectors), peers.lof(vectors))
    )
    return *areas, found.outlier[truth == 0].mean(), found.outlier[truth == 1].mean()


def groups(rng, topics):
    texts, truth = problems.groups(topics, rng)
    ours, vectors = (
        cs.find_groups(problems.corpus_of(texts), random_state=0),
        problems.peer_vectors(texts),
    )
    return [
        adjusted_rand_score(truth, found)
        for found in (ours, peers.kmeans(vectors), peers.hdbscan(vectors))
    ]


def label_errors(rng, topics, batched):
    texts, given, truth = problems.label_errors(topics, rng, batched)
    ours = cs.audit(problems.corpus_of(texts, given), random_state=0).scores
    return [
        average_precision_score(given != truth, s)
        for s in (ours, peers.cleanlab(problems.peer_vectors(texts), given))
    ]


def row(problem, corpus, ours, peer, lead, words):
    target = f"peer {lead:+.2f}"
    return problem, corpus, f"{ours:.3f}", words, target, met(ours >= peer + lead)


def stranger_rows(name, topics, size):
    for kind, lead in (("Scattered", 0), ("Clustered", 0.15)):
        figures = mean(strangers, topics, kind == "Clustered", size)
        ours, near, lof, clean, caught = figures
        words = f"10 neighbours {near:.3f}; LOF {lof:.3f}"
        yield row(f"{kind} strangers, ROC AUC", name, ours, near, lead, words)
        if kind == "Scattered":
            yield (
                "Flagged: clean, strangers",
                name,
                f"{clean:.1%}, {caught:.1%}",
                "",
                "≤ 2%, ≥ 30%",
                met(clean <= 0.02 and caught >= 0.3),
            )


def verdicts(name, topics, size):
    yield from stranger_rows(name, topics, size)
    ours, kmeans, hdbscan = mean(groups, topics)
    yield row(
        "Groups, adjusted Rand",
        name,
        ours,
        kmeans,
        0.1,
        f"k-means {kmeans:.3f}; HDBSCAN {hdbscan:.3f}",
    )
    for batched, lead in ((False, 0), (True, 0.25)):
        ours, cleanlab = mean(label_errors, topics, batched)
        kind = "Batched" if batched else "Scattered"
        yield row(
            f"{kind} label errors, average precision",
            f"{name.removesuffix('†')}†",  # The audit's were chosen on all.
            ours,
            cleanlab,
            lead,
            f"cleanlab {cleanlab:.3f}",
        )


def classification():
    reuters = cs.datasets.fetch_reuters()
    train, test = reuters.train, reuters.test

    def f1(model):
        predicted = model.fit(train.counts, train.indicator.toarray()).predict(
            test.counts
        )
        return cs.evaluate(test.indicator, predicted).f[["macro", "micro"]].to_numpy()

    def ours(space, line):
        return np.mean(
            [f1(cs.PlaneClassifier(space, line, seed)) for seed in range(10)], axis=0
        )

    pair = "{0[0]:.3f}, {0[1]:.3f}".format
    far, evidence = ours("energy", "far"), ours("evidence", "best")
    yield (
        "FAR, macro and micro F1",
        "Reuters†",
        pair(far),
        "the paper 0.807, 0.868",
        "within 0.015",
        met(np.abs(far - [0.807, 0.868]).max() <= 0.015),
    )
    yield (
        "Evidence plane, the same",
        "Reuters†",
        pair(evidence),
        f"LinearSVC {pair(f1(peers.svm()))}",
        "0.900, 0.945",
        met((evidence >= [0.9, 0.945]).all()),
    )


def rows():
    yield from verdicts(
        "Reuters†", problems.pool(cs.datasets.fetch_reuters(top=None)), 150
    )
    yield from classification()
    yield from verdicts(
        "SciPy†", problems.pool(cs.datasets.load_scipy_docs(), least=60), 70
    )
    news = labelled.ag_news()
    yield from verdicts(
        "AG News†", problems.pool(problems.corpus_of(news.text, news.true)), 150
    )
    acts = cs.datasets.fetch_eurlex()
    sizes = Counter(label for labels in acts.labels for label in labels)
    # Constants were chosen on the descriptors in between.
    names = [name for name, size in sizes.most_common(60) if size >= 35][::2]
    yield from stranger_rows("EUR-Lex", problems.long_pool(acts, names), 60)
