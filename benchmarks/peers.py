"""What corpuscope is compared with."""

from cleanlab.rank import get_label_quality_scores
from sklearn.cluster import HDBSCAN, KMeans
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import silhouette_score
from sklearn.model_selection import cross_val_predict
from sklearn.multiclass import OneVsRestClassifier
from sklearn.neighbors import LocalOutlierFactor, NearestNeighbors
from sklearn.pipeline import make_pipeline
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


def cleanlab(vectors, labels):
    chances = cross_val_predict(
        LogisticRegression(C=10), vectors, labels, cv=5, method="predict_proba"
    )
    return 1 - get_label_quality_scores(labels, chances, method="self_confidence")


def svm():
    """Return a classifier of counts: one LinearSVC a category, on tf-idf."""
    return make_pipeline(
        TfidfTransformer(sublinear_tf=True),
        OneVsRestClassifier(LinearSVC(random_state=0)),
    )
