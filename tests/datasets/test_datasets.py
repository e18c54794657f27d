import hashlib
import threading
from dataclasses import replace
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import numpy as np
import pytest
from sklearn.metrics.pairwise import cosine_similarity

import corpuscope as cs
from corpuscope.datasets.archives import Archive


def test_scipys_docstrings(docs):
    assert {"linalg", "signal", "stats"} <= set(docs.categories)
    assert docs.take(["linalg.solve"]).labels == (("linalg",),)
    assert 0.15 < len(docs.test) / len(docs) < 0.35


def test_zipf_has_the_papers_shape_and_cosine():
    counts = cs.datasets.make_zipf(shuffled=5).counts
    cosines = cosine_similarity(counts)
    assert counts.shape == (100, 119_112)
    assert np.median(cosines[:95, :95]) == pytest.approx(0.8, abs=0.02)
    assert cosines[95:, :95].max() < 0.1


def test_reuters_is_modapte(reuters):
    assert (
        len(reuters.train),
        len(reuters.test),
        len(reuters.train.category("crude")),
    ) == (6490, 2545, 389)
    everything = cs.datasets.fetch_reuters(top=None)
    assert (len(everything.train), len(everything.test)) == (9603, 3299)


def test_eurlex(eurlex):
    assert (
        len(eurlex),
        len(eurlex.categories),
        len(eurlex.category("motor vehicle")),
    ) == (1504, 2285, 29)


def test_banking77_has_the_published_split(banking77):
    assert (len(banking77.train), len(banking77.test)) == (10_003, 3080)
    assert {len(banking77.test.category(name)) for name in banking77.categories} == {40}
    assert banking77.texts[0] == "I am still waiting on my card?"


@pytest.fixture
def folders(tmp_path, monkeypatch):
    monkeypatch.setenv("CORPUSCOPE_DATA", str(tmp_path))
    monkeypatch.setenv("CORPUSCOPE_CACHE", str(tmp_path / "cache"))
    return tmp_path


def test_a_download_is_checked_cached_and_explained_when_offline(folders):
    (folders / "served").write_text("oil")
    server = HTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folders)
    )
    threading.Thread(target=server.serve_forever, daemon=True).start()
    url, digest = (
        f"http://127.0.0.1:{server.server_port}/served",
        hashlib.sha256(b"oil").hexdigest(),
    )
    archive = Archive("a.zip", url, digest, lambda path: [{"text": path.read_text()}])
    with pytest.raises(OSError, match="arrived corrupt"):
        replace(archive, sha256="0" * 64).records()
    assert archive.records() == [{"text": "oil"}]
    with pytest.raises(OSError, match="the server answered 404") as failure:
        replace(archive, name="b.zip", url=f"{url}-not").records()
    assert "offline" not in str(failure.value)
    server.shutdown()
    server.server_close()
    assert archive.records() == [{"text": "oil"}]
    with pytest.raises(OSError, match=f"offline.*save it as {folders / 'b.zip'}"):
        replace(archive, name="b.zip").records()


@pytest.mark.parametrize("sized", [True, False])
def test_a_download_advances_with_or_without_a_stated_length(folders, stages, sized):
    class Handler(SimpleHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            if sized:
                self.send_header("Content-Length", "2048000")
            self.end_headers()
            self.wfile.write(bytes(2_048_000))

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        Archive("a.zip", url, None, lambda path: []).records()
    assert stages[0].description == "Downloading a.zip, 2.0 MB"
    assert stages[0].fraction == (1 if sized else None)


@pytest.mark.parametrize(
    ("name", "fetch"),
    [
        ("reuters21578.tar.gz", cs.datasets.fetch_reuters),
        ("eurlex-triples.zip", cs.datasets.fetch_eurlex),
        ("labels/banking77/train.csv", cs.datasets.fetch_banking77),
    ],
)
def test_a_corrupt_archive(folders, name, fetch):
    (folders / name).parent.mkdir(parents=True, exist_ok=True)
    (folders / name).write_bytes(b"\x1f\x8b\x08 cut short")
    with pytest.raises(ValueError, match=r"is corrupt.*Delete it"):
        fetch()
