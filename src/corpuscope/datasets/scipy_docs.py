"""The docstrings of the installed SciPy."""

import importlib
import inspect
import re
import warnings
import zlib

from corpuscope.corpus.corpus import Corpus
from corpuscope.corpus.preprocess import Preprocessor
from corpuscope.datasets.archives import corpus_of
from corpuscope.utils.progress import busy

_SUBPACKAGES = (
    "fft", "integrate", "interpolate", "io", "linalg", "ndimage", "optimize", "signal",
    "sparse", "spatial", "special", "stats",
)  # fmt: skip
_TAIL = re.compile(r"^\s*(Examples|References)\n\s*-{3,}", re.M)
# One notice, repeated in hundreds of docstrings, would make them look alike.
_NOTICE = re.compile(r"\*\*Array API Standard Support\*\*.*", re.S)


@busy("Loading docstrings")
def load_scipy_docs(*, preprocessor: Preprocessor | None = None) -> Corpus:
    """Load SciPy's docstrings, labelled by subpackage. Nothing is downloaded.

    Each docstring is cut before its examples and references. The documents vary a
    little with the version of SciPy. About a quarter, chosen by name, are for testing.

    Parameters
    ----------
    preprocessor : Preprocessor, optional
        How texts become counts.

    Returns
    -------
    Corpus
        Ids are names such as ``"linalg.solve"``.
    """
    records = []
    seen = set()
    with warnings.catch_warnings(action="ignore"):
        for package in _SUBPACKAGES:
            module = importlib.import_module(f"scipy.{package}")
            for name in sorted(module.__all__):
                member = getattr(module, name)
                whole = inspect.getdoc(member) or "" if callable(member) else ""
                text = _NOTICE.sub("", _TAIL.split(whole)[0]).strip()
                if len(text.split()) < 20 or text in seen:
                    continue
                seen.add(text)
                id_ = f"{package}.{name}"
                records.append(
                    {
                        "id": id_,
                        "title": _summary(text, name),
                        "text": text,
                        "labels": package,
                        "split": "train" if zlib.crc32(id_.encode()) % 4 else "test",
                    }
                )
    return corpus_of(records, preprocessor, "load_scipy_docs")


def _summary(text: str, name: str) -> str:
    """Return the first paragraph that is not a signature."""
    paragraphs = (" ".join(part.split()) for part in text.split("\n\n"))
    return next((p for p in paragraphs if not re.match(r"\w+\(", p)), name)[:120]
