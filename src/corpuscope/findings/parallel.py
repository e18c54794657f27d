"""Running one function over many categories: here, on many cores, or on a cluster."""

import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeAlias

import joblib

from corpuscope.utils.progress import quietly, track
from corpuscope.utils.typing import Matrix

Mapper: TypeAlias = Callable[
    [Callable[..., Any], Sequence[tuple[Any, ...]], str], list[Any]
]

#: On a Dask worker, the matrices that it has been sent.
_received: dict[str, Matrix] = {}


@contextmanager
def workers(matrix: Matrix, n_jobs: int | None) -> Iterator[Mapper]:
    """Yield a map that calls ``function(matrix, *job)`` for each job, in order."""
    client = getattr(joblib.parallel.get_active_backend()[0], "client", None)
    with (
        _shared(matrix, client) as shared,
        joblib.Parallel(n_jobs, return_as="generator") as parallel,
    ):

        def run(
            function: Callable[..., Any], jobs: Sequence[tuple[Any, ...]], what: str
        ) -> list[Any]:
            results = parallel(
                joblib.delayed(_call)(function, shared, job) for job in jobs
            )
            return list(track(results, what, len(jobs)))

        yield run


def _call(function: Callable[..., Any], shared: Matrix, job: tuple[Any, ...]) -> Any:
    with quietly():
        return function(_received[shared] if isinstance(shared, str) else shared, *job)


def _keep(name: str, matrix: Matrix | None) -> None:
    if matrix is None:
        _received.pop(name, None)
    else:
        _received[name] = matrix


@contextmanager
def _shared(matrix: Matrix, client: Any) -> Iterator[Matrix]:
    """Yield the matrix, or the name under which every Dask worker holds it."""
    if client is None:
        yield matrix
        return
    from distributed import WorkerPlugin

    name = f"corpuscope-{uuid.uuid4().hex}"

    # Scattered data dies with its worker. A plugin reaches the replacement too.
    class Delivery(WorkerPlugin):
        def setup(self, worker: object) -> None:
            _keep(name, matrix)

        def teardown(self, worker: object) -> None:
            _keep(name, None)

    client.register_plugin(Delivery(), name=name)
    _keep(name, matrix)  # joblib works here while the cluster is down to one thread.
    try:
        yield name
    finally:
        _keep(name, None)
        client.unregister_worker_plugin(name)
