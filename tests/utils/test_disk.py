from pathlib import Path

import diskcache

from corpuscope.utils.disk import read_cache, write_cache


class Touches:
    """Makes a file when it is unpickled."""

    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


def test_the_cache_returns_bytes_and_never_unpickles(tmp_path, monkeypatch):
    monkeypatch.setenv("CORPUSCOPE_CACHE", str(tmp_path))
    large = bytes(100_000)  # diskcache keeps this in a file of its own.
    assert write_cache("own", {b"a": b"1", b"b": large}) is None
    assert read_cache("own", [b"b", b"c", b"a"]) == [large, None, b"1"]
    with diskcache.Cache(tmp_path / "own") as cache:
        cache[b"a"] = Touches(tmp_path / "ran")
    assert read_cache("own", [b"a"]) == [None]
    assert not (tmp_path / "ran").exists()
