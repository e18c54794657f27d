"""A new batch of questions to a bank, some on intents that have no label yet."""

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import roc_auc_score
from sklearn.neighbors import NearestNeighbors
from sklearn.svm import LinearSVC

import corpuscope as cs
from benchmarks.labelled import banking77
from benchmarks.problems import corpus_of

COLUMNS = ("Measure", "corpuscope", "Against", "Target")
N_LEFT_OUT = 5
N_DRAWS = 5
SURE = 0.9


def peers(train, batch, is_new):
    """Return the better of words and of words with pairs, for each measure."""
    found = []
    for longest in (1, 2):
        tfidf = TfidfVectorizer(ngram_range=(1, longest), sublinear_tf=True)
        known, new = tfidf.fit_transform(train.text), tfidf.transform(batch.text)
        svm = LinearSVC(random_state=0).fit(known, train.true)
        distances, _ = NearestNeighbors(metric="cosine").fit(known).kneighbors(new)
        areas = [roc_auc_score(is_new, distances[:, :k].mean(axis=1)) for k in (1, 5)]
        found.append((svm.score(new[~is_new], batch.true[~is_new]), max(areas)))
    return np.max(found, axis=0)


def draw(train, batch, seed):
    intents = np.unique(train.true)
    left_out = np.random.default_rng(seed).choice(intents, N_LEFT_OUT, replace=False)
    train = train[~train.true.isin(left_out)]
    is_new = batch.true.isin(left_out).to_numpy()
    labeller = cs.CategorySpaceExplorer(corpus_of(train.text, train.true)).classifier()
    found = labeller.suggest(batch.text)
    true = batch.true.to_numpy()
    is_right = (found.suggested == true).to_numpy()
    is_sure = (found.fits & (found.confidence >= SURE)).to_numpy()
    topics = pd.crosstab(found.topic, true)
    by_lines = zip(labeller.predict(batch.text[~is_new]), true[~is_new], strict=True)
    svm, neighbours = peers(train, batch, is_new)
    return {
        "right": is_right[~is_new].mean(),
        "svm": svm,
        "lines": np.mean([labels == (label,) for labels, label in by_lines]),
        "area": roc_auc_score(is_new, found.novelty.fillna(np.inf).rank()),
        "neighbours": neighbours,
        "new": 1 - found.fits[is_new].mean(),
        "old": 1 - found.fits[~is_new].mean(),
        "sure": is_sure.mean(),
        "sure and right": is_right[is_sure].mean(),
        "topics": len(topics),
        "intents": topics.idxmax(axis=1).drop_duplicates().isin(left_out).sum(),
    }


def table(train, batch):
    draws = pd.DataFrame(draw(train, batch, seed) for seed in range(N_DRAWS))

    def cell(name, form=".1%"):
        mean, low, high = draws[name].agg(["mean", "min", "max"])
        return f"{mean:{form}} ({low:{form}} to {high:{form}})"

    svm, neighbours = f"SVM {cell('svm')}", f"neighbours {cell('neighbours', '.3f')}"
    yield "Right label, on known intents", cell("right"), svm, "within 1 point"
    yield "That label alone, from `predict`", cell("lines"), "", ""
    yield "New intents ranked first, AUC", cell("area", ".3f"), neighbours, "as high"
    yield "Said to fit nowhere, of new intents", cell("new"), "", ""
    yield "The same, of known intents", cell("old"), "", ""
    yield f"Accepted at {SURE:.0%}, of the batch", cell("sure"), "", ""
    yield "Right, of those accepted", cell("sure and right"), "", ""
    yield "Topics proposed", cell("topics", ".1f"), "", ""
    yield "New intents that lead a topic, of 5", cell("intents", ".1f"), "", ""


def rows():
    yield from table(banking77("train"), banking77("test"))
