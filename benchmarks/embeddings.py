"""The outlier problems on sentence embeddings."""

from sklearn.metrics import roc_auc_score

import corpuscope as cs
from benchmarks import problems, quality

COLUMNS = ("Problem", "Vectors", "ROC AUC", "Clean flagged", "Strangers flagged")


def rows():
    topics = problems.pool(cs.datasets.fetch_reuters(top=None))
    # All at once, so that the trials find them in the cache and load no model.
    cs.embed(problems.corpus_of([text for own in topics.values() for text in own]))

    def embedded(texts):
        return cs.embed(problems.corpus_of(texts))

    def trial(rng, clustered, corpus_of):
        texts, truth = problems.strangers(topics, rng, clustered)
        found = cs.find_outliers(corpus_of(texts), random_state=0)
        return roc_auc_score(truth, found.score), *found.outlier.groupby(truth).mean()

    for problem, clustered in (
        ("Scattered strangers", False),
        ("Clustered strangers", True),
    ):
        for name, corpus_of in (("tf-idf", problems.corpus_of), ("MiniLM", embedded)):
            area, clean, caught = quality.mean(trial, clustered, corpus_of)
            yield problem, name, f"{area:.3f}", f"{clean:.1%}", f"{caught:.1%}"
