"""The outlier problems on sentence embeddings."""

from sklearn.metrics import roc_auc_score

import corpuscope as cs
from benchmarks import labelled, problems, quality

COLUMNS = ("Problem", "Corpus", "Vectors", "ROC AUC", "Flagged: clean, strangers")


def trial(rng, topics, clustered, embedded):
    texts, truth = problems.strangers(topics, rng, clustered)
    corpus = problems.corpus_of(texts)
    found = cs.find_outliers(cs.embed(corpus) if embedded else corpus, random_state=0)
    return roc_auc_score(truth, found.score), *found.outlier.groupby(truth).mean()


def rows():
    news = labelled.ag_news()
    for name, corpus in (
        ("Reuters†", cs.datasets.fetch_reuters(top=None)),
        ("AG News†", problems.corpus_of(news.text, news.true)),
    ):
        topics = problems.pool(corpus)
        for problem, clustered in (("Scattered", False), ("Clustered", True)):
            for vectors, embedded in (("tf-idf", False), ("MiniLM", True)):
                area, clean, caught = quality.mean(trial, topics, clustered, embedded)
                figures = f"{area:.3f}", f"{clean:.1%}, {caught:.1%}"
                yield f"{problem} strangers", name, vectors, *figures
