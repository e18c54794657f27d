"""How often `check` passes clean batches, and fails those with planted errors."""

import time

import numpy as np
from sklearn.preprocessing import normalize

import corpuscope as cs
from benchmarks import labelled, problems
from benchmarks.quality import met

COLUMNS = (
    *("Trusted labels", "Clean pass", "15% wrong fail", "Estimate", "Covers"),
    *("Time against the audit", "Met"),
)
SEEDS = range(40)
SIZE = 200
WRONG = 0.15
N_TIMED = 3


def nearest_categories(rows, labels):
    """Return each category's nearest other, by the centroids of its tf-idf."""
    names = np.unique(labels)
    vectors = problems.peer_vectors(rows.text)
    centroids = normalize((labels[None, :] == names[:, None]).astype(float) @ vectors)
    cosines = centroids @ centroids.T - 2 * np.eye(len(names))
    return dict(zip(names, names[cosines.argmax(axis=1)], strict=True))


def spoiled(labels, nearest, rng):
    """Give some another label: half of them at random, and half the nearest."""
    labels = labels.copy()
    chosen = rng.choice(len(labels), round(WRONG * len(labels)), replace=False)
    for turn, row in enumerate(chosen):
        others = [name for name in nearest if name != labels[row]]
        labels[row] = nearest[labels[row]] if turn % 2 else rng.choice(others)
    return labels


def seconds(work, *arguments, **options):
    began = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - began


def figures(rows, column):
    labels = rows[column].to_numpy(object)
    nearest = nearest_categories(rows, labels)
    found, ratios = [], []
    for seed in SEEDS:
        rng = np.random.default_rng(seed)
        held, rest = np.split(rng.permutation(len(rows)), [SIZE])
        trusted = cs.Corpus(rows.text[rest], labels[rest])
        texts = rows.text[held]
        clean, bad = (
            cs.Corpus(texts, own)
            for own in (labels[held], spoiled(labels[held], nearest, rng))
        )
        verdict = cs.check(bad, against=trusted)
        wrong = verdict.wrong
        passes = cs.check(clean, against=trusted).passed
        covers = wrong.low <= WRONG <= wrong.high
        found.append((passes, not verdict.passed, wrong.value, covers))
        if len(ratios) < N_TIMED:
            checking = seconds(cs.check, bad, against=trusted)
            ratios.append(checking / seconds(cs.audit, trusted, random_state=0))
    return *np.mean(found, axis=0), np.median(ratios)


def rows():
    sets = {name: load() for name, load in labelled.REAL.items()}
    cases = [("Banking77", labelled.banking77("train", "test"), "true")]
    cases += [(f"{name}, true", own, "true") for name, own in sets.items()]
    cases += [(f"{name}, noisy", own, "given") for name, own in sets.items()]
    for name, own, column in cases:
        passes, fails, value, covers, ratio = figures(own, column)
        has_target = name in ("Banking77", "AG News, true", "SemEval, true")
        is_met = min(passes, fails) >= 0.95 and ratio <= 1
        yield (
            *(name, f"{passes:.1%}", f"{fails:.1%}", f"{value:.1%}", f"{covers:.1%}"),
            *(f"{ratio:.2f}×", met(is_met) if has_target else ""),
        )
