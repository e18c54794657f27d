"""Files that keep nested tuples of arrays and plain values, and are never unpickled."""

import hashlib
import json
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from corpuscope.utils.disk import atomic

_ITEMS_AT_ONCE = 1000  # Of a long tuple, so that its spelling is never held whole.


def digest_of(values: Iterable[Any]) -> str:
    """Return a key for some arrays, CSR matrices, and values whose `repr` tells all."""
    digest = hashlib.sha256()
    for value in values:
        if sparse.issparse(value):
            parts = value.data, value.indices, value.indptr, value.shape
            digest.update(digest_of(parts).encode())
        elif isinstance(value, np.ndarray):
            digest.update(f"{value.dtype}{value.shape}".encode())
            digest.update(np.ascontiguousarray(value).data)
        else:
            items = value if isinstance(value, tuple) else (value,)
            for start in range(0, len(items) or 1, _ITEMS_AT_ONCE):
                spelled = repr(items[start : start + _ITEMS_AT_ONCE])
                digest.update(spelled.encode(errors="backslashreplace"))
        digest.update(b"\n")
    return digest.hexdigest()


def save_arrays(path: Path, key: str, content: tuple[Any, ...]) -> None:
    """Keep something under a key."""
    arrays: dict[str, Any] = {}

    def described(value: Any) -> Any:
        if isinstance(value, np.generic):
            return value.item()
        if sparse.issparse(value):
            return {"csr": (value.data, value.indices, value.indptr, value.shape)}
        arrays[name := str(len(arrays))] = value
        return {"array": name}

    outline = json.dumps(content, default=described).encode()
    arrays |= {"key": np.array(key), "outline": np.frombuffer(outline, np.uint8)}
    with atomic(path) as temporary, temporary.open("wb") as file:
        np.savez(file, **arrays)


def load_arrays(path: Path, key: str) -> Any:
    """Return what was kept under a key, with tuples for sequences; or else None."""
    # A damaged archive fails its checksums or its parsing, in a dozen different ways.
    with suppress(Exception), path.open("rb") as file:
        arrays = np.load(file, allow_pickle=False)

        def restored(value: Any) -> Any:
            match value:
                case list():
                    return tuple(map(restored, value))
                case {"array": name}:
                    return arrays[name]
                case {"csr": parts}:
                    *cells, shape = restored(parts)
                    return sparse.csr_matrix(tuple(cells), shape)
            return value

        if arrays["key"] == key:
            return restored(json.loads(arrays["outline"].tobytes()))
    return None
