"""Fetching one file, with progress and a plain word on what went wrong."""

from pathlib import Path

from corpuscope.utils.progress import advance, busy

#: Seconds of silence after which a server counts as gone.
_TIMEOUT = 30


@busy("Downloading")
def download(url: str, sha256: str | None, path: Path, remedy: str) -> None:
    """Save a file whole, or raise an OSError that ends in `remedy`."""
    import pooch  # Slow to import.

    progress = _Progress(path.name)
    downloader = pooch.HTTPDownloader(progressbar=progress, timeout=_TIMEOUT)
    try:
        pooch.retrieve(url, sha256, path.name, path.parent, downloader=downloader)
    except (OSError, ValueError) as error:
        raise OSError(f"Could not download {url}: {_cause(error)}. {remedy}") from error


def _cause(error: Exception) -> str:
    import requests

    if isinstance(error, requests.HTTPError) and error.response is not None:
        response = error.response
        return f"the server answered {response.status_code} {response.reason}"
    if isinstance(error, requests.ConnectionError | requests.Timeout):
        return "no answer came, so you may be offline"
    if isinstance(error, ValueError | requests.exceptions.ChunkedEncodingError):
        return "it arrived corrupt"
    return str(error)


class _Progress:
    """What pooch expects of a progress bar. The total is 0 if the server gives none."""

    def __init__(self, name: str) -> None:
        self.total = 0
        self._name = name
        self._received = 0

    def update(self, size: int) -> None:
        self._received += size
        fraction = min(self._received / self.total, 1) if self.total else None
        advance(f"Downloading {self._name}, {self._received / 1e6:.1f} MB", fraction)

    def reset(self) -> None:
        """Take back the total, which pooch adds once more at the end."""
        self._received -= self.total

    def close(self) -> None:
        """Leave the line to the `busy` block."""
