"""Sentence embeddings for a corpus, each computed once."""

import hashlib
import warnings
from collections.abc import Iterator
from functools import cache, partial
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from corpuscope.corpus import DEFAULT_MODEL, MULTILINGUAL
from corpuscope.corpus.corpus import Corpus, indexed
from corpuscope.corpus.indexed import IndexedCorpus
from corpuscope.corpus.sentence_models import (
    ENGLISH,
    RELEASES,
    Encoder,
    SentenceModel,
    load_model,
)
from corpuscope.corpus.values import as_matrix
from corpuscope.utils.checks import count, some
from corpuscope.utils.disk import read_cache, write_cache
from corpuscope.utils.matrices import dense, norms, scaled_rows, unit_rows
from corpuscope.utils.progress import advance, busy
from corpuscope.utils.typing import Floats

#: A model reads so much of a text, about 3,000 words, which bounds a text's time.
MOST_CHARACTERS = 20_000
# Characters between two reports of progress, and two writes to the cache.
_BATCH = 50_000
_STORED = "<f4"  # As such models compute.


@busy("Embedding")
def embed(corpus: Corpus, model: Any = DEFAULT_MODEL) -> Corpus:
    """Return the corpus with sentence embeddings beside its words.

    Plots work on the vectors, and `audit` on both. Texts, counts, columns and source
    stay, as in `Corpus.with_vectors`. An empty text gets a vector of zeros.

    Parameters
    ----------
    corpus : Corpus
        With texts. A long one is embedded in pieces, whose vectors are averaged. Only
        its first 20,000 characters are read, and a warning names any longer ones.
    model : str, path-like or object, default="sentence-transformers/all-MiniLM-L6-v2"
        The default is for English, and "multilingual" for some fifty languages. Each
        is downloaded once. Or another model's name on the Hugging Face Hub, which needs
        the extra ``embed``, or a model's folder. The vectors of all these are cached.
        Or any object whose ``encode`` turns a list of whole texts into a row of numbers
        for each.

    Returns
    -------
    Corpus
    """
    # Texts of one length share a batch, which spares a model most of its padding.
    texts = sorted(dict.fromkeys(filter(str.strip, indexed(corpus).texts)), key=len)
    if not texts:
        raise ValueError("The corpus has no texts to embed. Use with_vectors instead.")
    name = None
    if isinstance(model, str | Path):
        folder = Path(model).expanduser()
        if isinstance(model, Path) and not folder.is_dir():
            raise FileNotFoundError(f"There is no model folder {folder}.")
        name = str(folder.resolve()) if folder.is_dir() else str(model)
        for note in _notes_on(indexed(corpus), name):
            warnings.warn(note, stacklevel=3)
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


def _notes_on(corpus: IndexedCorpus, name: str) -> Iterator[str]:
    """Yield a sentence on each way in which a model falls short of these texts."""
    language = corpus.preprocessor and corpus.preprocessor._language()
    if RELEASES.get(name) is ENGLISH and language not in (None, "english"):
        yield (
            f"The default model is for English, not {str(language).title()}. For other "
            f"languages, choose the model {MULTILINGUAL!r}."
        )
    pairs = zip(corpus.ids, corpus.texts, strict=True)
    if long := [id_ for id_, text in pairs if len(text) > MOST_CHARACTERS]:
        yield (
            f"The model reads only the first {MOST_CHARACTERS:,} characters of "
            f"{count(len(long), 'longer text')}: {some(long)}."
        )


def _encoded(encode: Encoder, texts: list[str]) -> Iterator[dict[str, Floats]]:
    """Yield the vectors by text, a batch at a time."""
    done = np.cumsum([min(len(text), MOST_CHARACTERS) for text in texts])
    starts = np.flatnonzero(np.diff(done // _BATCH, prepend=-1))
    for start, stop in pairwise([*starts, len(texts)]):
        batch = texts[start:stop]
        vectors = dense(as_matrix(encode(batch)))
        if len(vectors) != len(batch):
            raise ValueError(
                f"The model gave {len(vectors):,} vectors for {len(batch):,} texts."
            )
        advance("Embedding", done[stop - 1] / done[-1])
        yield dict(zip(batch, vectors, strict=True))


def _in_pieces(model: SentenceModel, texts: list[str]) -> Floats:
    """Return the mean of the vectors of each text's pieces, weighted by their sizes."""
    pieces = [_pieces_of(text, model) for text in texts]
    flat = [piece for own in pieces for piece in own]
    vectors = np.asarray(model.encode(flat), dtype=float)
    sizes = np.array([len(piece) for piece in flat])
    starts = np.cumsum([0, *map(len, pieces[:-1])])
    directions = unit_rows(np.add.reduceat(scaled_rows(vectors, sizes), starts))
    # A mean is shorter than its parts, and would make a long text weigh less.
    return dense(scaled_rows(directions, norms(vectors[starts])))


def _pieces_of(text: str, model: SentenceModel) -> list[str]:
    """Cut a text into runs of as many word pieces as the model reads at once."""
    # A tokenizer refuses the lone surrogates that broken files leave in a text.
    text = text.strip()[:MOST_CHARACTERS].encode(errors="replace").decode()
    if model.tokenizer is None:
        return [text]
    room = model.window - len(model.tokenizer.encode("").ids)
    offsets = model.tokenizer.encode(text, add_special_tokens=False).offsets
    cuts = [0, *(start for start, _ in offsets[room::room]), len(text)]
    return [text[start:stop] for start, stop in pairwise(cuts)]


def _cached(name: str, texts: list[str]) -> dict[str, Floats]:
    """Encode only what the cache lacks. An interrupted run keeps what it has done."""
    folder = f"vectors/{_version_of(name)}"
    stored = read_cache(folder, [_digest(text) for text in texts])
    vectors: dict[str, Floats] = {
        text: np.frombuffer(content, _STORED)
        for text, content in zip(texts, stored, strict=True)
        if content
    }
    model = cache(partial(load_model, name))
    lacking = [text for text in texts if text not in vectors]
    failure = None
    for batch in _encoded(lambda batch: _in_pieces(model(), batch), lacking):
        vectors |= {text: vector.astype(_STORED) for text, vector in batch.items()}
        entries = {_digest(text): vectors[text].tobytes() for text in batch}
        failure = failure or write_cache(folder, entries)
    if failure:
        warnings.warn(f"The vectors could not be cached: {failure}.", stacklevel=4)
    return vectors


def _version_of(name: str) -> str:
    """Return a digest of a model's release, or of its name and any files' stamps."""
    files = sorted(filter(Path.is_file, Path(name).rglob("*")))
    stamps = [(str(f), f.stat().st_size, f.stat().st_mtime_ns) for f in files]
    return _digest(repr([RELEASES.get(name, name), stamps, MOST_CHARACTERS])).hex()


def _digest(text: str) -> bytes:
    return hashlib.sha256(text.encode(errors="backslashreplace")).digest()[:16]
