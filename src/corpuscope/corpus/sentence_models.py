"""Loading a sentence model. The two built in, and ONNX folders, need no torch."""

from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import joblib
import numpy as np
from threadpoolctl import threadpool_limits
from tokenizers import Tokenizer

from corpuscope.corpus import DEFAULT_MODEL, MULTILINGUAL
from corpuscope.corpus.bert import Bert
from corpuscope.utils.matrices import blocks, unit_rows
from corpuscope.utils.progress import busy
from corpuscope.utils.typing import Floats

Encoder: TypeAlias = Callable[[list[str]], Any]
#: Takes the ids of each text's word pieces, and returns a vector for each text.
_Network: TypeAlias = Callable[[list[list[int]]], list[Floats]]

_TOKENIZER = "tokenizer.json"
#: Where a folder may have its graph. The first that exists is taken.
_GRAPHS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_PIECES_AT_ONCE = 1024  # Word pieces in a pass of `Bert`, which then stays in cache.


class Release(NamedTuple):
    """One revision of a model on the Hugging Face Hub."""

    repository: str
    revision: str
    files: tuple[str, ...]
    #: The most word pieces that it was trained to read at once.
    window: int


ENGLISH = Release(
    "Xenova/all-MiniLM-L6-v2",
    "751bff37182d3f1213fa05d7196b954e230abad9",
    (_TOKENIZER, _GRAPHS[0]),
    window=256,
)
_MANY_LANGUAGES = Release(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    (_TOKENIZER, "config.json", "model.safetensors"),
    window=128,
)
#: The models that are built in, by each name that they go by.
RELEASES = {
    DEFAULT_MODEL: ENGLISH,
    ENGLISH.repository: ENGLISH,
    MULTILINGUAL: _MANY_LANGUAGES,
    _MANY_LANGUAGES.repository: _MANY_LANGUAGES,
}


class SentenceModel(NamedTuple):
    """A model, with what tells how much of a text it reads at once."""

    encode: Encoder
    #: It neither cuts nor pads. None if the model has no such tokenizer.
    tokenizer: Tokenizer | None
    window: int


@busy("Loading the model")
def load_model(name: str) -> SentenceModel:
    """Load a model by its name on the Hub, or from its folder."""
    if release := RELEASES.get(name):
        return _from_folder(_fetch(release), release.window)
    folder = Path(name)
    has_graph = any((folder / graph).is_file() for graph in _GRAPHS)
    # That file lists the layers after the transformer, which its graph does not hold.
    if has_graph and not (folder / "modules.json").exists():
        return _from_folder(folder, ENGLISH.window)
    return _from_sentence_transformers(name)


def _fetch(release: Release) -> Path:
    """Return a release's folder. With a pinned revision, a second call is offline."""
    from huggingface_hub import constants, hf_hub_download  # Slow to import.

    download = partial(hf_hub_download, release.repository, revision=release.revision)
    try:
        first, *_ = [download(file) for file in release.files]
    except Exception as error:  # The Hub's HTTP client has errors of its own.
        stored = f"models--{release.repository.replace('/', '--')}"
        raise OSError(
            f"Could not download the model {release.repository} from the Hugging Face "
            f"Hub ({type(error).__name__}). It needs the network once: connect and try "
            f"again, or copy the folder {stored} from a machine that has it into "
            f"{constants.HF_HUB_CACHE}."
        ) from error
    return Path(first).parent


def _from_folder(folder: Path, window: int) -> SentenceModel:
    """Return the model that gives the mean of a text's word pieces, at length one."""
    graphs = [folder / graph for graph in _GRAPHS if (folder / graph).is_file()]
    try:
        tokenizer = _uncut((folder / _TOKENIZER).read_text(encoding="utf-8"))
        network = _onnx(graphs[0]) if graphs else partial(_by_length, Bert(folder))
    except Exception as error:  # These libraries raise no more specific kind.
        raise OSError(
            f"Could not load the model in {folder} ({_cause(error)}). Fetch it again."
        ) from error
    cutting = Tokenizer.from_str(tokenizer.to_str())
    cutting.enable_truncation(window)

    def encode(texts: list[str]) -> Any:
        ids = [cutting.encode(text).ids for text in texts]
        return unit_rows(np.array(network(ids)))

    return SentenceModel(encode, tokenizer, window)


def _onnx(graph: Path) -> _Network:
    import onnxruntime  # Slow to import.

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
    names = [given.name for given in session.get_inputs()]

    def run(ids: list[int]) -> Floats:
        row = np.array([ids], dtype=np.int64)
        inputs = {
            "input_ids": row,
            "attention_mask": np.ones_like(row),
            "token_type_ids": np.zeros_like(row),
        }
        [hidden], *_ = session.run(None, {name: inputs[name] for name in names})
        return np.asarray(hidden.mean(axis=0))

    # A quantized graph scales a batch as a whole. Alone, a text gets the same vector
    # in any corpus.
    return partial(_on_all_cores, run)


def _on_all_cores(
    run: Callable[[list[int]], Floats], jobs: list[list[int]]
) -> list[Floats]:
    with ThreadPoolExecutor(joblib.cpu_count()) as pool:
        return list(pool.map(run, jobs))


def _by_length(bert: Bert, texts: list[list[int]]) -> list[Floats]:
    """Run texts of the same length together, so that none needs padding."""
    of_length = defaultdict(list)
    for at, ids in enumerate(texts):
        of_length[len(ids)].append(at)
    batches = [
        alike[part]
        for length, alike in of_length.items()
        for part in blocks(len(alike), length, _PIECES_AT_ONCE)
    ]

    def run(batch: list[int]) -> Floats:
        return np.asarray(bert(np.array([texts[at] for at in batch])).mean(axis=1))

    # BLAS's own threads would share the products alone, which are half of the work.
    with threadpool_limits(1):
        found = chain.from_iterable(_on_all_cores(run, batches))
    vectors = dict(zip(chain.from_iterable(batches), found, strict=True))
    return [vectors[at] for at in range(len(texts))]


def _from_sentence_transformers(name: str) -> SentenceModel:
    try:
        from sentence_transformers import SentenceTransformer  # Optional, and slow.
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            f"The model {name!r} needs the extra 'embed': pip install "
            f"sentence-transformers. The default model and {MULTILINGUAL!r} do not."
        ) from error
    try:
        model = SentenceTransformer(name)
    except (OSError, ValueError) as error:
        raise OSError(
            f"Could not load the model {name!r} ({_cause(error)}). Check its name and "
            "the connection, or give a folder that holds it."
        ) from error
    backend = getattr(getattr(model, "tokenizer", None), "backend_tokenizer", None)
    if backend is None or not model.max_seq_length:
        return SentenceModel(model.encode, None, 0)
    return SentenceModel(model.encode, _uncut(backend.to_str()), model.max_seq_length)


def _uncut(definition: str) -> Tokenizer:
    tokenizer = Tokenizer.from_str(definition)
    tokenizer.no_truncation()
    tokenizer.no_padding()
    return tokenizer


def _cause(error: Exception) -> str:
    return str(error).partition("\n")[0][:200]
