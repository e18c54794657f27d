"""What corpuscope is compared with."""

import numpy as np
from cleanlab.filter import find_label_issues
from cleanlab.rank import get_label_quality_scores
from sklearn.cluster import HDBSCAN, KMeans
from sklearn.feature_extraction.text import TfidfTransformer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import silhouette_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.multiclass import OneVsRestClassifier
from sklearn.neighbors import LocalOutlierFactor, NearestNeighbors
from sklearn.pipeline import make_pipeline, make_union
from sklearn.svm import LinearSVC


def neighbours(vectors):
    return (
        NearestNeighbors(n_neighbors=10, metric="cosine")
        .fit(vectors)
        .kneighbors()[0]
        .mean(axis=1)
    )


def lof(vectors):
    return -LocalOutlierFactor(metric="cosine").fit(vectors).negative_outlier_factor_


def kmeans(vectors):
    splits = (
        KMeans(k, n_init=10, random_state=0).fit_predict(vectors) for k in range(2, 9)
    )
    return max(
        splits, key=lambda groups: silhouette_score(vectors, groups, metric="cosine")
    )


def hdbscan(vectors):
    return HDBSCAN(metric="cosine", copy=True).fit_predict(vectors.toarray())


def probabilities(vectors, labels, seed=None):
    """Return out-of-fold probabilities. With a seed, the folds are shuffled."""
    folds = StratifiedKFold(5, shuffle=seed is not None, random_state=seed)
    model = LogisticRegression(C=10)
    return cross_val_predict(model, vectors, labels, cv=folds, method="predict_proba")


def self_confidence(labels, chances):
    classes = np.unique(labels, return_inverse=True)[1]
    return 1 - get_label_quality_scores(classes, chances, method="self_confidence")


def cleanlab(vectors, labels, seed=None):
    return self_confidence(labels, probabilities(vectors, labels, seed))


def relabelled(labels, chances, is_read):
    """Give each unread document that cleanlab flags its predicted label."""
    names, classes = np.unique(labels, return_inverse=True)
    flagged = find_label_issues(classes, chances, n_jobs=1) & ~is_read
    return np.where(flagged, names[chances.argmax(axis=1)], labels)


def svm():
    """Return a classifier of counts: one LinearSVC a category, on tf-idf."""
    return make_pipeline(
        TfidfTransformer(sublinear_tf=True),
        OneVsRestClassifier(LinearSVC(random_state=0)),
    )


def ngrams(texts):
    """Return the tf-idf of words and word pairs, beside that of character n-grams."""
    kinds = ({"ngram_range": (1, 2)}, {"analyzer": "char_wb", "ngram_range": (2, 5)})
    vectorizers = [TfidfVectorizer(sublinear_tf=True, min_df=2, **k) for k in kinds]
    return make_union(*vectorizers).fit_transform(texts)


def unigrams(texts):
    return TfidfVectorizer(sublinear_tf=True, min_df=2).fit_transform(texts)
