"""The outlier problems on sentence embeddings. Needs sentence-transformers."""

from sentence_transformers import SentenceTransformer
from sklearn.metrics import roc_auc_score

import corpuscope as cs
from benchmarks import problems, quality

COLUMNS = ("Problem", "Vectors", "ROC AUC", "Clean flagged", "Strangers flagged")


def rows():
    model = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2")
    topics, known = problems.pool(cs.datasets.fetch_reuters(top=None)), {}

    def embedded(texts):
        new = [text for text in texts if text not in known]
        known.update(zip(new, model.encode(new), strict=True))
        return cs.Corpus.from_matrix([known[text] for text in texts])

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
