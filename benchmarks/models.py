"""The built-in sentence models, beside sentence-transformers on the same cores."""

import tempfile
from unittest.mock import patch

import joblib
import numpy as np
import torch
from sentence_transformers import SentenceTransformer
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from threadpoolctl import threadpool_limits

import corpuscope as cs
from benchmarks import labelled, problems
from benchmarks.speed import timed
from corpuscope.corpus import DEFAULT_MODEL, MULTILINGUAL

COLUMNS = ("Model", "Texts", "Time", "With torch", "Cosine: mean, least", "Vote")
ORIGINALS = {
    DEFAULT_MODEL: DEFAULT_MODEL,
    MULTILINGUAL: "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
}
N_TEXTS = 2000


def empty_cache():
    return patch.dict("os.environ", CORPUSCOPE_CACHE=tempfile.mkdtemp())


def vote(vectors, labels):
    voter = KNeighborsClassifier(10, metric="cosine")
    return f"{cross_val_score(voter, vectors, labels).mean():.3f}"


def row(model, name, table):
    corpus = problems.corpus_of(table.text)
    texts = list(corpus.texts)
    cs.embed(corpus.take(corpus.ids[:1]), model)  # The download is not timed.
    found = []
    with empty_cache():
        ours = timed(lambda: found.append(cs.embed(corpus, model).vectors()))
    theirs = timed(
        lambda: found.append(
            SentenceTransformer(ORIGINALS[model]).encode(
                texts, normalize_embeddings=True
            )
        )
    )
    cosines = (found[0] * found[1]).sum(axis=1)
    return (
        "default" if model == DEFAULT_MODEL else model,
        name,
        f"{ours:.1f} s",
        f"{theirs:.1f} s",
        f"{cosines.mean():.3f}, {np.min(cosines):.3f}",
        vote(found[0], table.true),
    )


def rows():
    torch.set_num_threads(joblib.cpu_count())
    with threadpool_limits(joblib.cpu_count()):
        for name in ("AG News", "Hausa"):
            table = labelled.REAL[name]().sample(N_TEXTS, random_state=0)
            words = problems.corpus_of(table.text).vectors()
            yield "words alone", name, "", "", "", vote(words, table.true)
            for model in ORIGINALS:
                yield row(model, name, table)
