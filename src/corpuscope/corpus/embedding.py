"""Sentence embeddings for a corpus, each computed once."""

import hashlib
import warnings
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from corpuscope.corpus import DEFAULT_MODEL
from corpuscope.corpus.corpus import Corpus, indexed
from corpuscope.corpus.values import as_matrix
from corpuscope.utils.disk import read_cache, write_cache
from corpuscope.utils.matrices import dense
from corpuscope.utils.progress import busy, track
from corpuscope.utils.typing import Floats

_BATCH = 512  # Texts between two reports of progress, and two writes to the cache.
_STORED = "<f4"  # As such models compute.

Encoder: TypeAlias = Callable[[list[str]], Any]


@busy("Embedding")
def embed(corpus: Corpus, model: Any = DEFAULT_MODEL) -> Corpus:
    """Return the corpus with sentence embeddings beside its words.

    Plots work on the vectors, and `audit` on both. Texts, counts, columns and source
    stay, as in `Corpus.with_vectors`. An empty text gets a vector of zeros.

    Parameters
    ----------
    corpus : Corpus
        With texts. A model reads only the start of a long one.
    model : str, path-like or object, default="sentence-transformers/all-MiniLM-L6-v2"
        A model's name on the Hugging Face Hub, or its folder. These need the extra
        ``embed``, and their vectors are cached. Or any object whose ``encode`` turns a
        list of texts into a row of numbers for each.

    Returns
    -------
    Corpus
    """
    # Texts of one length share a batch, which spares the model most of its padding.
    texts = sorted(dict.fromkeys(filter(str.strip, indexed(corpus).texts)), key=len)
    if not texts:
        raise ValueError("The corpus has no texts to embed. Use with_vectors instead.")
    name = None
    if isinstance(model, str | Path):
        folder = Path(model).expanduser()
        if isinstance(model, Path) and not folder.is_dir():
            raise FileNotFoundError(f"There is no model folder {folder}.")
        name = str(folder.resolve()) if folder.is_dir() else str(model)
        vectors = _cached(name, texts)
    elif hasattr(model, "encode"):
        vectors = {}
        for batch in _encoded(model.encode, texts):
            vectors |= batch
    else:
        raise TypeError(
            "model must be a name, a folder or an object with an encode method, not a "
            f"{type(model).__name__}."
        )
    blank = np.zeros_like(vectors[texts[0]])
    rows = [vectors.get(text, blank) for text in corpus.texts]
    embedded = corpus.with_vectors(np.array(rows))
    indexed(embedded).origin.model = name
    return embedded


def _encoded(encode: Encoder, texts: list[str]) -> Iterator[dict[str, Floats]]:
    """Yield the vectors by text, a batch at a time."""
    starts = range(0, len(texts), _BATCH)
    for start in track(starts, "Embedding", len(starts)):
        batch = texts[start : start + _BATCH]
        vectors = dense(as_matrix(encode(batch)))
        if len(vectors) != len(batch):
            raise ValueError(
                f"The model gave {len(vectors):,} vectors for {len(batch):,} texts."
            )
        yield dict(zip(batch, vectors, strict=True))


def _cached(name: str, texts: list[str]) -> dict[str, Floats]:
    """Encode only what the cache lacks. An interrupted run keeps what it has done."""
    folder = f"vectors/{_version_of(name)}"
    stored = read_cache(folder, [_digest(text) for text in texts])
    vectors: dict[str, Floats] = {
        text: np.frombuffer(content, _STORED)
        for text, content in zip(texts, stored, strict=True)
        if content
    }
    model = cache(partial(_load, name))
    lacking = [text for text in texts if text not in vectors]
    failure = None
    for batch in _encoded(lambda some: model().encode(some), lacking):
        vectors |= {text: vector.astype(_STORED) for text, vector in batch.items()}
        entries = {_digest(text): vectors[text].tobytes() for text in batch}
        failure = failure or write_cache(folder, entries)
    if failure:
        warnings.warn(f"The vectors could not be cached: {failure}.", stacklevel=4)
    return vectors


def _version_of(name: str) -> str:
    """Return a digest of a model's name, and of its files' sizes and times if any."""
    files = sorted(filter(Path.is_file, Path(name).rglob("*")))
    stamps = [(str(f), f.stat().st_size, f.stat().st_mtime_ns) for f in files]
    return _digest(repr([name, stamps])).hex()


def _digest(text: str) -> bytes:
    return hashlib.sha256(text.encode(errors="backslashreplace")).digest()[:16]


@busy("Loading the model")
def _load(name: str) -> Any:
    try:
        from sentence_transformers import SentenceTransformer  # Optional, and slow.
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            "A model's name or folder needs the extra 'embed': pip install "
            "sentence-transformers."
        ) from error
    try:
        return SentenceTransformer(name)
    except (OSError, ValueError) as error:
        cause = str(error).partition("\n")[0]
        raise OSError(
            f"Could not load the model {name!r} ({cause:.200}). Check its name and the "
            "connection, or give a folder that holds it."
        ) from error
